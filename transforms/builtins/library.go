package builtins

import "github.com/pleach/pleach/transforms/interval"

// libm is a function of the C library, which CPython calls too. pl_opaque keeps the C
// compiler from computing it with other rounding. A result that is not finite may be an error.
func libm(name string) Typed { return guardedOnFloats(1, "math_"+name) }

// library has the common parts of the standard library.
var library = []section{
	{"math", []Row{
		{
			Name: "sqrt", Returns: "float|suspect[$*, float]",
			Pure:  Purity{Takes: Finite, Domain: &interval.NotNegative, Gives: Float},
			Typed: guardedOnFloats(1, "math_sqrt"),
		},
		{Name: "exp", Returns: "float|suspect[$*, float]", Typed: libm("exp")},
		{Name: "log", Returns: "float|suspect[$*, float]", Typed: libm("log")},
		{Name: "log2", Returns: "float|suspect[$*, float]", Typed: libm("log2")},
		{Name: "log10", Returns: "float|suspect[$*, float]", Typed: libm("log10")},
		{
			Name:    "log1p exp2 cbrt asinh acosh atanh hypot fmod remainder degrees radians erf erfc gamma lgamma",
			Returns: "float|suspect[$*, float]",
		},
		{Name: "expm1", Returns: "float|suspect[$*, float]", Typed: libm("expm1")},
		{Name: "sin", Returns: "float|suspect[$*, float]", Pure: Purity{Takes: Finite, Gives: Float}, Typed: libm("sin")},
		{Name: "cos", Returns: "float|suspect[$*, float]", Pure: Purity{Takes: Finite, Gives: Float}, Typed: libm("cos")},
		{Name: "tan", Returns: "float|suspect[$*, float]", Typed: libm("tan")},
		{Name: "asin", Returns: "float|suspect[$*, float]", Typed: libm("asin")},
		{Name: "acos", Returns: "float|suspect[$*, float]", Typed: libm("acos")},
		{Name: "atan", Returns: "float|suspect[$*, float]", Typed: libm("atan")},
		{
			Name: "atan2", Returns: "float|suspect[$*, float]",
			Typed: guardedOnFloats(2, "math_atan2"),
		},
		{Name: "sinh", Returns: "float|suspect[$*, float]", Typed: libm("sinh")},
		{Name: "cosh", Returns: "float|suspect[$*, float]", Typed: libm("cosh")},
		{Name: "tanh", Returns: "float|suspect[$*, float]", Typed: libm("tanh")},
		{Name: "pow", Returns: "float|suspect[$*, float]", Typed: guardedOnFloats(2, "math_pow")},
		{Name: "fabs", Returns: "float|suspect[$*, float]", Pure: Purity{Takes: Float, Gives: Float}, Typed: onFloats(1, Float, "math_fabs")},
		{Name: "copysign", Returns: "float|suspect[$*, float]", Typed: onFloats(2, Float, "math_copysign")},
		{Name: "ldexp dist fsum fma nextafter ulp", Returns: "float"},
		{Name: "floor", Returns: "int|suspect[$0, float]", Pure: Purity{Model: Rounds}, Typed: rounding("float_floor")},
		{Name: "ceil", Returns: "int|suspect[$0, float]", Pure: Purity{Model: Rounds}, Typed: rounding("float_ceil")},
		{Name: "trunc", Returns: "int|suspect[$0, float]", Typed: rounding("float_to_int")},
		{
			Name: "gcd", Returns: "int|expect[$*, int]", Pure: Purity{Takes: Int, Variadic: true, Gives: Int},
			Typed: onInts(2, interval.RangeBounds, interval.NotNegative, "int_gcd"),
		},
		{Name: "lcm factorial comb perm", Returns: "int|expect[$*, int]"},
		{
			Name: "isqrt", Returns: "int|expect[$*, int]", Pure: Purity{Takes: Int, Domain: &interval.NotNegative, Gives: Int},
			Typed: onInts(1, interval.NotNegative, interval.NotNegative, "int_isqrt"),
		},
		{Name: "isnan", Returns: "bool", Typed: onFloats(1, Bool, "math_isnan")},
		{Name: "isinf", Returns: "bool", Typed: onFloats(1, Bool, "math_isinf")},
		{Name: "isfinite", Returns: "bool", Typed: onFloats(1, Bool, "math_isfinite")},
		{Name: "isclose", Returns: "bool"},
		{Name: "modf", Returns: "pair[float, float]"},
		{Name: "frexp", Returns: "pair[float, int]"},
		{Name: "prod", Returns: "each[$0]"},
		{Name: "pi e tau", Is: "float", Pure: Purity{Gives: Float, Range: new(interval.Of(2, 7))}},
		{Name: "inf nan", Is: "float", Pure: Purity{Gives: Float}},
	}},
	{"cmath", []Row{
		{Name: "sqrt exp log sin cos tan rect", Returns: "complex"},
		{Name: "phase", Returns: "float"},
		{Name: "pi e", Is: "float"},
	}},
	{"random", []Row{
		{Name: "random uniform gauss normalvariate expovariate triangular betavariate gammavariate lognormvariate", Returns: "float"},
		{Name: "randint randrange getrandbits", Returns: "int|expect[$*, int]"},
		{Name: "choice", Returns: "each[$0]"},
		{Name: "sample choices", Returns: "list[each[$0]]"},
		{Name: "seed shuffle", Returns: "None"},
		{Name: "Random", Returns: "random.Random"},
	}},
	{"random.Random", []Row{
		{Name: "random uniform gauss normalvariate expovariate triangular betavariate gammavariate lognormvariate", Returns: "float"},
		{Name: "randint randrange getrandbits", Returns: "int"},
		{Name: "choice", Returns: "each[$1]"},
		{Name: "sample choices", Returns: "list[each[$1]]"},
		{Name: "seed shuffle", Returns: "None"},
	}},
	{"time", []Row{
		{Name: "time perf_counter monotonic process_time", Returns: "float"},
		{Name: "time_ns perf_counter_ns monotonic_ns process_time_ns", Returns: "int"},
	}},
	{"sys", []Row{
		{Name: "argv path", Is: "list[str]"},
		{Name: "maxsize maxunicode", Is: "int"},
		{Name: "platform version byteorder", Is: "str"},
		{Name: "stdin stdout stderr", Is: "file[str]"},
		{Name: "intern", Returns: "str"},
	}},
	{"os", []Row{
		{Name: "getcwd", Returns: "str"},
		{Name: "listdir", Returns: "list[str]"},
		{Name: "sep linesep name", Is: "str"},
	}},
	{"os.path", []Row{
		{Name: "join basename dirname abspath normpath realpath relpath expanduser", Returns: "str"},
		{Name: "split splitext", Returns: "pair[str, str]"},
		{Name: "exists isfile isdir isabs", Returns: "bool"},
	}},
	{"string", []Row{
		{Name: "ascii_letters ascii_lowercase ascii_uppercase digits hexdigits octdigits punctuation printable whitespace", Is: "str"},
	}},
	{"io", []Row{
		{Name: "StringIO", Returns: "file[str]"},
	}},
	{"collections", []Row{
		{Name: "deque", IsClass: true, Returns: "collections.deque[each[$0]]"},
		{Name: "defaultdict", IsClass: true, Returns: "update[collections.defaultdict[drop, call[$0]], $1]"},
		{Name: "Counter", Returns: "collections.Counter[each[$0], int]"},
		{Name: "OrderedDict", Returns: "update[collections.OrderedDict[drop, drop], $0]"},
		{Name: "namedtuple", Returns: "?"},
	}},
	{"collections.deque", []Row{
		{Name: "appendleft", Returns: "None|put[$0, $1]"},
		{Name: "extendleft", Returns: "None|put[$0, each[$1]]"},
		{Name: "popleft", Returns: "values[$0]"},
		{Name: "copy", Returns: "$0"},
		{Name: "rotate", Returns: "None"},
	}},
	{"collections.Counter", []Row{
		{Name: "update subtract", Returns: "None|putkey[$0, each[$1]]"},
		{Name: "most_common", Returns: "list[pair[each[$0], int]]"},
		{Name: "elements", Returns: "iterator[each[$0]]"},
		{Name: "total", Returns: "int"},
	}},
	{"collections.OrderedDict", []Row{
		{Name: "move_to_end", Returns: "None"},
	}},
	{"array", []Row{
		{Name: "array", IsClass: true, Returns: "array.array[int]"},
	}},
	{"memoryview", []Row{
		{Name: "cast", Returns: "memoryview[int]"},
	}},
	{"heapq", []Row{
		{Name: "heappush", Returns: "None|put[$0, $1]"},
		{Name: "heappop", Returns: "values[$0]"},
		{Name: "heapreplace heappushpop", Returns: "put[$0, $1]|values[$0]"},
		{Name: "heapify", Returns: "None"},
		{Name: "nsmallest nlargest", Returns: "list[each[$1]]|drop[call[$key, each[$1]]]"},
		{Name: "merge", Returns: "iterator[each[$*]]"},
	}},
	{"bisect", []Row{
		{Name: "bisect bisect_left bisect_right", Returns: "int"},
		{Name: "insort insort_left insort_right", Returns: "None|put[$0, $1]"},
	}},
	{"itertools", []Row{
		{Name: "count", Returns: "iterator[or[$0, int]]"},
		{Name: "repeat", Returns: "iterator[$0]"},
		{Name: "chain", Returns: "iterator[each[$*]]"},
		{Name: "islice cycle compress accumulate", Returns: "iterator[each[$0]]"},
		{Name: "takewhile dropwhile filterfalse", Returns: "iterator[each[$1]]|drop[call[$0, each[$1]]]"},
		{Name: "permutations combinations combinations_with_replacement batched", Returns: "iterator[tuple[each[$0]]]"},
		{Name: "product", Returns: "iterator[across]", ReturnsWith: map[int]string{1: "iterator[tuple[each[$0]]]"}},
		{Name: "zip_longest", Returns: "iterator[across]"},
		{Name: "pairwise", Returns: "iterator[pair[each[$0], each[$0]]]"},
		{Name: "groupby", Returns: "iterator[pair[call[or[$1, or[$key, identity]], each[$0]], iterator[each[$0]]]]"},
		{Name: "tee", Returns: "tuple[iterator[each[$0]]]"},
	}},
	{"itertools.chain", []Row{
		{Name: "from_iterable", Returns: "iterator[each[each[$0]]]"},
	}},
	{"functools", []Row{
		{Name: "reduce", Returns: "call[$0, or[$2, each[$1]], each[$1]]"},
		{Name: "wraps", Returns: "identity"},
		{Name: "total_ordering update_wrapper", Returns: "$0"},
		{Name: "cached_property", Returns: "property[$0]"},
		{Name: "cmp_to_key partial", Returns: "?"},
	}},
	{"operator", []Row{
		{Name: "add sub mul", Returns: "add[$0, $1]"},
		{Name: "floordiv mod", Returns: "floordiv[$0, $1]"},
		{Name: "truediv", Returns: "float"},
		{Name: "index and_ or_ xor lshift rshift", Returns: "int"},
		{Name: "lt le gt ge eq ne not_", Returns: "bool"},
		{Name: "neg", Returns: "abs[$0]"},
	}},
	{"copy", []Row{
		{Name: "copy deepcopy", Returns: "$0"},
	}},
	{"dataclasses", []Row{
		{Name: "replace", Returns: "$0"},
		{Name: "field", Returns: "$default|call[$default_factory]"},
	}},
	{"abc", []Row{
		{Name: "abstractmethod", Returns: "$0"},
	}},
	{"typing", []Row{
		{Name: "cast", Returns: "$1"},
		{Name: "final override no_type_check", Returns: "$0"},
	}},
	{"re", []Row{
		{Name: "compile", Returns: "re.Pattern"},
		{Name: "match search fullmatch", Returns: "re.Match|None"},
		{Name: "finditer", Returns: "iterator[re.Match]"},
		{Name: "findall split", Returns: "list[str]"},
		{Name: "sub escape", Returns: "str"},
	}},
	{"re.Pattern", []Row{
		{Name: "match search fullmatch", Returns: "re.Match|None"},
		{Name: "finditer", Returns: "iterator[re.Match]"},
		{Name: "findall split", Returns: "list[str]"},
		{Name: "sub", Returns: "str|drop[call[$1, re.Match]]"},
	}},
	{"re.Match", []Row{
		{Name: "group", Returns: "str"},
		{Name: "groups", Returns: "tuple[str]"},
		{Name: "start end", Returns: "int"},
		{Name: "span", Returns: "pair[int, int]"},
		{Name: "lastgroup", Is: "str"},
	}},
	{"datetime", []Row{
		{Name: "date time datetime timedelta timezone", IsClass: true},
	}},
	{"socket", []Row{
		{Name: "socket", IsClass: true},
	}},
	{"uuid", []Row{
		{Name: "UUID", IsClass: true},
	}},
	{"tempfile.TemporaryDirectory", []Row{
		{Name: "__enter__", Returns: "str"},
	}},
	{"json", []Row{
		{Name: "dumps", Returns: "str"},
	}},
	{"struct", []Row{
		{Name: "pack", Returns: "bytes"},
		{Name: "calcsize", Returns: "int"},
	}},
	{"zlib", []Row{
		{Name: "crc32 adler32", Returns: "int"},
		{Name: "compress decompress", Returns: "bytes"},
	}},
	{"statistics", []Row{
		{Name: "fmean stdev pstdev", Returns: "float"},
	}},
}
