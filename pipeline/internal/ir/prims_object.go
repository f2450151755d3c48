package ir

// The operations on objects that hot code is made of. The specialiser replaces
// them where it knows types, so their operands keep this order.
var (
	// LoadGlobal(name) and StoreGlobal(name, value).
	LoadGlobal  = &Prim{Name: "load_global", C: "pl_load_global(fr, $0, $@Global0)", Quick: "pl_quick_global(fr, $@Global0, &$r)", Result: Object, Fails: IfNull}
	StoreGlobal = &Prim{Name: "store_global", C: "pl_store_global(fr, $0, $1, $@Global0)", Fails: IfNegative, Steals: 2}
	// IsBuiltin(value, Builtin(name)) tests for the original builtin.
	IsBuiltin = &Prim{Name: "is_builtin", C: "($0 == $1)", Result: Bool, Effect: Pure}

	// LoadCell(cell, name, Bool free) and StoreCell(cell, value or null).
	LoadCell  = &Prim{Name: "load_cell", C: "pl_load_cell($0, $1, $2)", Result: Object, Fails: IfNull, Lends: FromHeap, Effect: Pure}
	StoreCell = &Prim{Name: "store_cell", C: "pl_store_cell($0, $1)", Steals: 2}

	// Truth(value) and Contains(container, item).
	Truth    = &Prim{Name: "truth", C: "pl_truth($0)", Quick: "(($r = $0 == Py_True) || $0 == Py_False)", Result: Bool, Fails: IfNegative}
	Contains = &Prim{Name: "contains", C: "pl_contains($0, $1)", Result: Bool, Fails: IfNegative}

	// GetAttr(owner, name) and SetAttr(owner, name, value).
	GetAttr = &Prim{Name: "get_attr", C: "pl_get_attr($0, $1, $@Attr1)", Quick: "pl_quick_value($0, $@Attr1, &$r)", Result: Object, Fails: IfNull}
	SetAttr = &Prim{Name: "set_attr", C: "pl_set_attr($0, $1, $2, $@Store1)", Fails: IfNegative, Steals: 4}

	// GetItem(container, key) and SetItem(container, key, value).
	GetItem = &Prim{Name: "get_item", C: "pl_get_item($0, $1)", Result: Object, Fails: IfNull}
	SetItem = &Prim{Name: "set_item", C: "pl_set_item($0, $1, $2)", Fails: IfNegative, Steals: 4}
	// GetSlice(container, lower, upper, step) and SetSlice(..., value) take
	// None for a missing bound.
	GetSlice = &Prim{Name: "get_slice", C: "pl_get_slice($0, $1, $2, $3)", Result: Object, Fails: IfNull}
	SetSlice = &Prim{Name: "set_slice", C: "pl_set_slice($0, $1, $2, $3, $4)", Fails: IfNegative, Steals: 16}

	// Call(callee, keywords, arguments...) takes a constant tuple of the names
	// of the last arguments, or null.
	Call = &Prim{Name: "call", C: "pl_call(ts, $0, $1, $*2, $#2)", Result: Object, Fails: IfNull, Steals: StealsFrom(2)}
	// LoadMethod(owner, name) gives a callee and either the owner or null, and
	// CallMethod(callee, keywords, owner or null, arguments...) calls them.
	LoadMethod = &Prim{Name: "load_method", C: "pl_load_method($0, $1, $@Method1, $out)", Outs: true, Nullable: true, Fails: IfNegative, Steals: 1}
	CallMethod = &Prim{Name: "call_method", C: "pl_call_method(ts, $0, $1, $*2, $#2)", Result: Object, Fails: IfNull, Steals: StealsFrom(2)}
	// LoadSuperMethod(super, class, self, name) is LoadMethod on super().
	LoadSuperMethod = &Prim{Name: "load_super_method", C: "pl_load_super_method($0, $1, $2, $3, $@Super, $out)", Outs: true, Nullable: true, Fails: IfNegative}

	// BuildTuple(items...), BuildList(items...) and BuildDict(key, value, ...).
	BuildTuple = &Prim{Name: "build_tuple", C: "pl_build_tuple($*0, $#0)", Result: Object, Fails: IfNull, Steals: StealsFrom(0), Effect: Allocates}
	BuildList  = &Prim{Name: "build_list", C: "pl_build_list($*0, $#0)", Result: Object, Fails: IfNull, Steals: StealsFrom(0), Effect: Allocates}
	BuildDict  = &Prim{Name: "build_dict", C: "pl_build_dict($*0, $#0)", Result: Object, Fails: IfNull}
	// ListAppend(list, item) is for a list that a display or comprehension builds.
	ListAppend = &Prim{Name: "list_append", C: "pl_list_append($0, $1)", Fails: IfNegative, Steals: 2, Effect: Writes}
	// Unpack(iterable) gives exactly as many items as it has results.
	Unpack = &Prim{Name: "unpack", C: "pl_unpack($0, $n, $out)", Hot: "pl_unpack_hot($0, $n, $out)", Outs: true, Fails: IfNegative}

	// GetIter(iterable). Next(iterator) gives null at the end; it is the last
	// operation of its block, whose exit is IfPresent.
	GetIter = &Prim{Name: "get_iter", C: "pl_get_iter($0)", Result: Object, Fails: IfNull}
	Next    = &Prim{Name: "next", C: "pl_next(ts, $0)", Result: Object, Nullable: true, Fails: IfNullSet}

	// Format(value, Int conversion, spec or null) takes 0, 's', 'r' or 'a', and
	// Concat(strs...) joins the pieces of an f-string.
	Format = &Prim{Name: "format", C: "pl_format($0, $1, $2)", Result: Object, Fails: IfNull}
	Concat = &Prim{Name: "concat", C: "pl_concat($*0, $#0)", Result: Object, Fails: IfNull, Effect: Pure}
)

// The operators. Binary has arithmetic and comparisons, and Test is the truth
// of a comparison.
var (
	Binary  = operatorRows(Add, Ge, "", "($0, $1)", Prim{Result: Object, Fails: IfNull})
	InPlace = operatorRows(Add, Xor, "inplace_", "($0, $1)", Prim{Result: Object, Fails: IfNull})
	Test    = operatorRows(Lt, Ge, "test_", "($0, $1)", Prim{Result: Bool, Fails: IfNegative})
	Unary   = operatorRows(Neg, Invert, "", "($0)", Prim{Result: Object, Fails: IfNull})
)

func operatorRows(first, last Operator, prefix, args string, shape Prim) (rows [operatorCount]*Prim) {
	for operator := first; operator <= last; operator++ {
		row := shape
		row.Name, row.Operator = prefix+operator.String(), operator
		row.C = "pl_" + row.Name + args
		if operator < Neg {
			row.Plain = "pl_is_atom($0) && pl_is_atom($1)"
		}
		rows[operator] = &row
	}
	return rows
}

// Builtin returns the original builtin of a name, whatever has been patched
// since. The runtime lists the names that it knows.
func (f *Func) Builtin(name string) Value { return f.Literal(Object, "PL_BUILTIN("+name+")") }
