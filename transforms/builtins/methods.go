package builtins

import "github.com/pleach/pleach/transforms/interval"

// charTest is the form of a method of str on one character.
func charTest(primitive string) Typed {
	return Typed{Least: 1, Most: 1, Takes: Char, Gives: Bool, Primitive: primitive}
}

// methods has the members of the builtin types. The owners generator and file are
// inference's names for any generator and any text stream.
var methods = []section{
	{"object", []Row{
		{Name: "__new__", Returns: "new[$0]"},
		{Name: "__setattr__", Returns: "None"},
	}},
	{"property", []Row{
		{Name: "setter deleter", Returns: "$0"},
	}},
	{"int", []Row{
		{
			Name: "bit_length", Returns: "int",
			Typed: onInts(1, interval.Any, interval.Of(0, 64), "int_bit_length"),
		},
		{
			Name: "bit_count", Returns: "int",
			Typed: onInts(1, interval.Any, interval.Of(0, 64), "int_bit_count"),
		},
		{Name: "from_bytes", Returns: "int"},
		{Name: "to_bytes", Returns: "bytes"},
		{Name: "real imag numerator denominator", Is: "int"},
	}},
	{"float", []Row{
		{Name: "is_integer", Returns: "bool"},
		{Name: "hex", Returns: "str"},
		{Name: "fromhex", Returns: "float"},
		{Name: "as_integer_ratio", Returns: "pair[int, int]"},
		{Name: "real imag", Is: "float"},
	}},
	{"complex", []Row{
		{Name: "conjugate", Returns: "complex"},
		{Name: "real imag", Is: "float"},
	}},
	{"str", []Row{
		{
			Name: `capitalize casefold center expandtabs format format_map ljust removeprefix removesuffix rjust swapcase title
			translate zfill`,
			Returns: "str",
		},
		{Name: "lower lstrip replace rstrip strip upper", Returns: "str", Direct: true},
		{Name: "join", Returns: "str|drop[each[$1]]", Direct: true},
		{Name: "split", Returns: "list[str]", Direct: true},
		{Name: "rsplit splitlines", Returns: "list[str]"},
		{Name: "partition", Returns: "pair[str, str, str]", Direct: true},
		{Name: "rpartition", Returns: "pair[str, str, str]"},
		{Name: "find rfind index count", Returns: "int", Direct: true},
		{Name: "rindex", Returns: "int"},
		{Name: "startswith", Returns: "bool", Shortcuts: map[int]string{1: "call_startswith1", 2: "call_startswith2"}, Direct: true},
		{Name: "endswith", Returns: "bool", Direct: true},
		{Name: "isalnum", Returns: "bool", Typed: charTest("char_isalnum"), Direct: true},
		{Name: "isalpha", Returns: "bool", Typed: charTest("char_isalpha"), Direct: true},
		{Name: "isascii isdecimal isidentifier isnumeric isprintable istitle", Returns: "bool"},
		{Name: "isdigit", Returns: "bool", Typed: charTest("char_isdigit"), Direct: true},
		{Name: "islower", Returns: "bool", Typed: charTest("char_islower"), Direct: true},
		{Name: "isspace", Returns: "bool", Typed: charTest("char_isspace"), Direct: true},
		{Name: "isupper", Returns: "bool", Typed: charTest("char_isupper"), Direct: true},
		{Name: "encode", Returns: "bytes"},
	}},
	{"bytes", []Row{
		{Name: "join lower upper strip lstrip rstrip replace translate ljust rjust fromhex removeprefix removesuffix", Returns: "bytes"},
		{Name: "split rsplit splitlines", Returns: "list[bytes]"},
		{Name: "partition rpartition", Returns: "pair[bytes, bytes, bytes]"},
		{Name: "find rfind index rindex count", Returns: "int"},
		{Name: "startswith endswith isalpha isdigit isspace", Returns: "bool"},
		{Name: "decode hex", Returns: "str"},
	}},
	{"bytearray", []Row{
		{Name: "append extend", Returns: "None", Direct: true},
		{Name: "clear reverse", Returns: "None"},
		{Name: "pop", Returns: "int"},
	}},
	{"list", []Row{
		{
			Name: "append", Returns: "None|put[$0, $1]", Aliasing: StoresFirst, Typed: form("append", 2, 2),
			Shortcuts: map[int]string{1: "call_append"}, Direct: true,
		},
		{Name: "insert", Returns: "None|put[$0, $2]|expect[$1, int]", Aliasing: StoresSecond, Direct: true},
		{Name: "extend", Returns: "None|put[$0, each[$1]]", Aliasing: StoresItems, Direct: true},
		{
			Name: "pop", Returns: "values[$0]|expect[$1, int]", Aliasing: GivesItem, Typed: form("pop", 1, 1),
			Shortcuts: map[int]string{0: "call_pop"}, Direct: true,
		},
		{Name: "copy", Returns: "list[values[$0]]", Aliasing: CopiesToList, Direct: true},
		{Name: "index count", Returns: "int", Aliasing: ExposesItems, Direct: true},
		{Name: "sort", Returns: "None|drop[call[$key, values[$0]]]", Aliasing: ExposesItems},
		{Name: "remove", Returns: "None", Aliasing: ExposesItems, Direct: true},
		{Name: "reverse clear", Returns: "None", Aliasing: Inspects, Direct: true},
	}},
	{"tuple", []Row{
		{Name: "index count", Returns: "int", Aliasing: ExposesItems},
	}},
	{"set", []Row{
		{Name: "add", Returns: "None|put[$0, $1]", Aliasing: StoresFirst, Direct: true},
		{Name: "update", Returns: "None|put[$0, each[$1]]", Aliasing: StoresItems},
		{Name: "symmetric_difference_update", Returns: "None|put[$0, each[$1]]"},
		{Name: "pop", Returns: "each[$0]", Aliasing: GivesItem, Direct: true},
		{Name: "copy", Returns: "set[each[$0]]", Aliasing: CopiesToSet},
		{Name: "intersection difference", Returns: "set[each[$0]]"},
		{Name: "union symmetric_difference", Returns: "set[each[$*]]"},
		{Name: "issubset issuperset isdisjoint", Returns: "bool"},
		{Name: "remove discard", Returns: "None", Aliasing: ExposesItems, Direct: true},
		{Name: "clear", Returns: "None", Aliasing: Inspects},
		{Name: "intersection_update difference_update", Returns: "None"},
	}},
	{"dict", []Row{
		{
			Name: "get", Returns: "values[$0]|or[$2, None]", Aliasing: GivesValueOrNone, Typed: form("get", 2, 3),
			Shortcuts: map[int]string{1: "call_get1", 2: "call_get2"}, Direct: true,
		},
		{Name: "pop", Returns: "values[$0]|$2", Aliasing: GivesValue, Direct: true},
		{Name: "setdefault", Returns: "putkey[$0, $1]|put[$0, or[$2, None]]|values[$0]", Aliasing: StoresDefault, Direct: true},
		{Name: "keys", Returns: "dict_keys[each[$0]]", Aliasing: ExposesItems, Typed: form("view", 1, 1), Direct: true},
		{Name: "values", Returns: "dict_values[values[$0]]", Aliasing: ExposesItems, Typed: form("view", 1, 1), Direct: true},
		{Name: "items", Returns: "dict_items[pair[each[$0], values[$0]]]", Aliasing: ExposesItems, Typed: form("view", 1, 1), Direct: true},
		{Name: "popitem", Returns: "pair[each[$0], values[$0]]", Aliasing: ExposesItems},
		{Name: "copy", Returns: "dict[each[$0], values[$0]]", Aliasing: ExposesItems, Direct: true},
		{Name: "fromkeys", Returns: "dict[each[$0], or[$1, None]]"},
		{Name: "update", Returns: "None|drop[update[$0, $1]]"},
		{Name: "clear", Returns: "None", Aliasing: Inspects, Direct: true},
	}},
	{"generator", []Row{
		{Name: "send", Returns: "each[$0]|send[$0, $1]"},
		{Name: "__next__ throw", Returns: "each[$0]"},
		{Name: "close", Returns: "None"},
	}},
	{"file", []Row{
		{Name: "read readline getvalue", Returns: "str"},
		{Name: "readlines", Returns: "list[str]"},
		{Name: "write tell seek", Returns: "int"},
	}},
}
