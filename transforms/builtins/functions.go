package builtins

import (
	"github.com/pleach/pleach/transforms/builtins/fold"
	"github.com/pleach/pleach/transforms/interval"
)

// functions has every name in the builtins module of any supported Python.
var functions = []Row{
	{
		Name: "len", Returns: "int|sized[$0]", Pure: Purity{Model: Measures}, Aliasing: Inspects, Fold: fold.Len,
		Typed: form("len", 1, 1), Shortcuts: map[int]string{1: "call_len"},
	},
	{Name: "range", IsClass: true, Returns: "range|expect[$*, int]", Pure: Purity{Model: MakesRange}, Aliasing: Inspects, Typed: form("range", 1, 3)},
	{
		Name: "ord", Returns: "int|expect[$0, str]", Pure: Purity{Model: Decodes}, Fold: fold.Ord, Typed: form("ord", 1, 1),
		Shortcuts: map[int]string{1: "call_ord"},
	},
	{
		Name: "chr", Returns: "str|expect[$0, int]", Pure: Purity{Takes: Int, Domain: &interval.CodePoints, Gives: Char},
		Fold: fold.Chr, Typed: form("chr", 1, 1),
	},
	{Name: "bin hex oct", Returns: "str|expect[$0, int]", Pure: Purity{Takes: Int, Gives: Str}},
	{
		Name: "int", IsClass: true, Returns: "int", Pure: Purity{Model: MakesInt}, Fold: fold.Int, Typed: rounding("float_to_int"),
		Shortcuts: map[int]string{1: "call_int"}, PlainClass: true,
	},
	{Name: "id", Returns: "int", Aliasing: Inspects, Shortcuts: map[int]string{1: "call_id"}},
	{Name: "hash", Returns: "int", Aliasing: Inspects},
	{
		Name: "float", IsClass: true, Returns: "float", Pure: Purity{Takes: Float, Gives: Float}, Fold: fold.Float, Typed: form("float", 1, 1),
		PlainClass: true,
	},
	{Name: "complex", IsClass: true, Returns: "complex", Typed: form("complex", 2, 2), PlainClass: true},
	{
		Name: "str", IsClass: true, Returns: "str", Pure: Purity{Model: Prints}, Typed: form("str", 1, 1),
		Shortcuts: map[int]string{1: "call_str"}, PlainClass: true,
	},
	{Name: "repr", Returns: "str", Pure: Purity{Model: Prints}, Aliasing: Inspects},
	{Name: "ascii", Returns: "str", Aliasing: Inspects},
	{Name: "format input", Returns: "str"},
	{Name: "bytes", IsClass: true, Returns: "bytes", PlainClass: true},
	{Name: "bytearray", IsClass: true, Returns: "bytearray"},
	{Name: "memoryview", IsClass: true, Returns: "memoryview[int]"},
	{
		Name: "bool", IsClass: true, Returns: "bool", Pure: Purity{Takes: Testable, Gives: Bool}, Aliasing: Inspects, Fold: fold.Bool,
		Typed: form("bool", 1, 1), PlainClass: true,
	},
	{Name: "isinstance", Returns: "bool", Pure: Purity{Model: TestsClass}, Aliasing: InspectsByClass, Typed: form("isinstance", 2, 2)},
	{Name: "issubclass hasattr", Returns: "bool"},
	{Name: "callable", Returns: "bool", Pure: Purity{Takes: Object, Gives: Bool}, Aliasing: Inspects},
	{Name: "any all", Returns: "bool|drop[each[$0]]", Pure: Purity{Model: TestsItems}, Aliasing: Inspects, Consumes: true},
	{Name: "print", Returns: "None", Aliasing: Inspects},
	{Name: "setattr delattr", Returns: "None"},
	{
		Name: "abs", Returns: "abs[$0]", Pure: Purity{Model: DropsSign}, Fold: fold.Abs, Typed: form("abs", 1, 1),
		Shortcuts: map[int]string{1: "call_abs"},
	},
	{
		Name: "round", Returns: "abs[$0]", ReturnsWith: map[int]string{1: "int|suspect[$0, float]"}, Pure: Purity{Model: Rounds},
		Typed: rounding("round_to_int"),
	},
	{
		Name: "pow", Returns: "add[$0, $1]", ReturnsWith: map[int]string{3: "int|expect[$*, int]"},
		Pure: Purity{Model: Exponentiates}, Fold: fold.Pow,
	},
	{
		Name: "divmod", Returns: "pair[floordiv[$0, $1], floordiv[$0, $1]]", Pure: Purity{Model: Divides},
		Typed: form("divmod", 2, 2), Shortcuts: map[int]string{2: "call_divmod"},
	},
	{
		Name: "min", Returns: "$*|drop[call[$key, $*]]",
		ReturnsWith: map[int]string{1: "each[$0]|$default|drop[call[$key, each[$0]]]"}, Pure: Purity{Model: Least},
		Aliasing: SelectsOne, Fold: fold.Min, Consumes: true, Typed: form("min", 2, 8), Shortcuts: map[int]string{2: "call_min"},
	},
	{
		Name: "max", Returns: "$*|drop[call[$key, $*]]",
		ReturnsWith: map[int]string{1: "each[$0]|$default|drop[call[$key, each[$0]]]"}, Pure: Purity{Model: Greatest},
		Aliasing: SelectsOne, Fold: fold.Max, Consumes: true, Typed: form("max", 2, 8), Shortcuts: map[int]string{2: "call_max"},
	},
	{Name: "sum", Returns: "add[or[$1, int], each[$0]]", Pure: Purity{Model: Sums}, Consumes: true},
	{Name: "sorted", Returns: "list[each[$0]]|drop[call[$key, each[$0]]]", Pure: Purity{Model: Sorts}, Aliasing: SortsToList},
	{Name: "list", IsClass: true, Returns: "list[each[$0]]", Pure: Purity{Model: MakesList}, Aliasing: CopiesToList, Consumes: true, PlainClass: true, Typed: form("list", 1, 1)},
	{
		Name: "tuple", IsClass: true, Returns: "tuple[each[$0]]", Pure: Purity{Model: MakesTuple}, Aliasing: CopiesToTuple, Consumes: true,
		PlainClass: true,
	},
	{Name: "set", IsClass: true, Returns: "set[each[$0]]", Aliasing: CopiesToSet, Consumes: true, PlainClass: true},
	{Name: "frozenset", IsClass: true, Returns: "frozenset[each[$0]]"},
	{Name: "enumerate", IsClass: true, Returns: "enumerate[pair[int, each[$0]]]", Aliasing: ExposesItems, Typed: form("enumerate", 1, 2)},
	{Name: "zip", IsClass: true, Returns: "zip[across]", Typed: form("zip", 1, 6)},
	{Name: "map", IsClass: true, Returns: "map[call[$0, each[$1]]]", ReturnsWith: map[int]string{3: "map[call[$0, each[$1], each[$2]]]"}},
	{Name: "filter", IsClass: true, Returns: "filter[each[$1]]|drop[call[$0, each[$1]]]"},
	{Name: "reversed", Returns: "reversed[each[$0]]", Aliasing: ExposesItems, Typed: form("reversed", 1, 1)},
	{Name: "iter", Returns: "iterator[each[$0]]"},
	{Name: "next", Returns: "each[$0]|$1", Aliasing: GivesItemOrElse, Shortcuts: map[int]string{1: "call_next"}},
	{Name: "slice", IsClass: true, Returns: "slice"},
	{Name: "open", Returns: "file[str]"},
	{Name: "object", IsClass: true, Returns: "object"},
	{Name: "type", Returns: "type[$0]", Pure: Purity{Takes: Object, Gives: Object}, Typed: form("type", 1, 1), Shortcuts: map[int]string{1: "call_type"}},
	{Name: "staticmethod", Returns: "staticmethod[$0]"},
	{Name: "classmethod", Returns: "classmethod[$0]"},
	{Name: "property", Returns: "property[$0]"},
	{Name: "getattr", Aliasing: GivesAttribute},
	{Name: "dict", IsClass: true, PlainClass: true},
	{Name: "locals vars eval exec globals breakpoint", Introspective: true},
	{Name: `ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
		BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
		ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception
		ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError
		ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError
		KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplemented
		NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError
		RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration
		SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError TypeError UnboundLocalError
		UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError
		Warning ZeroDivisionError aiter anext compile dir super`},
	{
		Name: `ImportCycleError PythonFinalizationError WindowsError _IncompleteInputError __build_class__ __import__
		__lazy_import__ copyright credits exit frozendict help license quit sentinel`,
		Optional: true,
	},
}
