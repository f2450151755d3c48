package ir

// The operations on objects that hot code is made of. The specialiser replaces
// them where it knows types, so their operands keep this order.
var (
	// LoadGlobal(name) and StoreGlobal(name, value).
	LoadGlobal  = &Prim{Name: "load_global", Args: Takes(Name), Needs: Frame, Cache: GlobalCache.By(0), Quick: true, Result: Object, Fails: IfNull}
	StoreGlobal = &Prim{Name: "store_global", Args: Takes(Name, Object), Needs: Frame, Cache: GlobalCache.By(0), Fails: IfNegative, Steals: 2}
	// IsBuiltin(value, Builtin(name)) tests for the original builtin.
	IsBuiltin = &Prim{Name: "is_builtin", Args: Takes(Object, Object), Result: Bool, Effect: Pure}

	// LoadCell(cell, name, Bool free) and StoreCell(cell, value or null).
	LoadCell  = &Prim{Name: "load_cell", Args: Takes(Object, Name, Bool), Result: Object, Fails: IfNull, Lends: FromHeap, Effect: Pure}
	StoreCell = &Prim{Name: "store_cell", Args: Takes(Object, Object), Steals: 2}

	// Truth(value) and Contains(container, item).
	Truth    = &Prim{Name: "truth", Args: Takes(Object), Quick: true, Result: Bool, Fails: IfNegative, Try: true}
	Contains = &Prim{Name: "contains", Args: Takes(Object, Object), Result: Bool, Fails: IfNegative, Try: true}

	// GetAttr(owner, name) and SetAttr(owner, name, value).
	GetAttr = &Prim{Name: "get_attr", Args: Takes(Object, Name), Cache: AttrCache.By(1), Quick: true, Result: Object, Fails: IfNull, Try: true}
	SetAttr = &Prim{Name: "set_attr", Args: Takes(Object, Name, Object), Cache: StoreCache.By(1), Fails: IfNegative, Steals: 4, Try: true}

	// GetItem(container, key) and SetItem(container, key, value).
	GetItem = &Prim{Name: "get_item", Args: Takes(Object, Object), Result: Object, Fails: IfNull, Try: true}
	SetItem = &Prim{Name: "set_item", Args: Takes(Object, Object, Object), Fails: IfNegative, Steals: 4, Try: true}
	// GetSlice(container, lower, upper, step) and SetSlice(..., value) take
	// None for a missing bound.
	GetSlice = &Prim{Name: "get_slice", Args: Takes(Object, Object, Object, Object), Result: Object, Fails: IfNull}
	SetSlice = &Prim{Name: "set_slice", Args: Takes(Object, Object, Object, Object, Object), Fails: IfNegative, Steals: 16}

	// Call(callee, keywords, arguments...) takes a constant tuple of the names
	// of the last arguments, or null.
	Call = &Prim{Name: "call", Args: Takes(Object, Object), Rest: Object, Needs: Thread, Result: Object, Fails: IfNull, Steals: StealsFrom(2)}
	// LoadMethod(owner, name) gives a callee and either the owner or null, and
	// CallMethod(callee, keywords, owner or null, arguments...) calls them.
	LoadMethod = &Prim{Name: "load_method", Args: Takes(Object, Name), Cache: MethodCache.By(1), Outs: true, Nullable: true, Fails: IfNegative, Steals: 1, Try: true}
	CallMethod = &Prim{Name: "call_method", Args: Takes(Object, Object), Rest: Object, Needs: Thread, Result: Object, Fails: IfNull, Steals: StealsFrom(2)}
	// LoadSuperMethod(super, class, self, name) is LoadMethod on super().
	LoadSuperMethod = &Prim{Name: "load_super_method", Args: Takes(Object, Object, Object, Name), Cache: SuperCache, Outs: true, Nullable: true, Fails: IfNegative}

	// BuildTuple(items...), BuildList(items...) and BuildDict(key, value, ...).
	BuildTuple = &Prim{Name: "build_tuple", Rest: Object, Result: Object, Fails: IfNull, Steals: StealsFrom(0), Effect: Allocates, Hot: true}
	BuildList  = &Prim{Name: "build_list", Rest: Object, Result: Object, Fails: IfNull, Steals: StealsFrom(0), Effect: Allocates}
	BuildDict  = &Prim{Name: "build_dict", Rest: Object, Result: Object, Fails: IfNull}
	// ListAppend(list, item) is for a list that a display or comprehension builds.
	ListAppend = &Prim{Name: "list_append", Args: Takes(Object, Object), Fails: IfNegative, Steals: 2, Effect: Writes}
	// Unpack(iterable) gives exactly as many items as it has results.
	Unpack = &Prim{Name: "unpack", Args: Takes(Object), Needs: ResultCount, Hot: true, Outs: true, Fails: IfNegative}

	// GetIter(iterable). Next(iterator) gives null at the end; it is the last
	// operation of its block, whose exit is IfPresent.
	GetIter = &Prim{Name: "get_iter", Args: Takes(Object), Result: Object, Fails: IfNull}
	Next    = &Prim{Name: "next", Args: Takes(Object), Needs: Thread, Result: Object, Nullable: true, Fails: IfNullSet, Try: true}

	// AddToLocal(Int slot, a, b, general addition) is for a sum that the local which a was read from
	// is about to get. It lets a str grow in place, as CPython does.
	AddToLocal = &Prim{Name: "add_to_local", Args: Takes(Int, Object, Object, Address), Needs: Frame, Result: Object, Fails: IfNull, Steals: 2, PlainOnAtoms: true}
	// Format(value, Int conversion, spec or null) takes 0, 's', 'r' or 'a', and
	// Concat(strs...) joins the pieces of an f-string.
	Format = &Prim{Name: "format", Args: Takes(Object, Int, Object), Result: Object, Fails: IfNull}
	Concat = &Prim{Name: "concat", Rest: Object, Result: Object, Fails: IfNull, Effect: Pure}
)

// The operators. Binary has arithmetic and comparisons, and Test is the truth
// of a comparison.
var (
	Binary  = operatorRows(Add, Ge, "", Prim{Args: Takes(Object, Object), Result: Object, Fails: IfNull, PlainOnAtoms: true})
	InPlace = operatorRows(Add, Xor, "inplace_", Prim{Args: Takes(Object, Object), Result: Object, Fails: IfNull, PlainOnAtoms: true})
	Test    = operatorRows(Lt, Ge, "test_", Prim{Args: Takes(Object, Object), Result: Bool, Fails: IfNegative, PlainOnAtoms: true})
	Unary   = operatorRows(Neg, Invert, "", Prim{Args: Takes(Object), Result: Object, Fails: IfNull})
)

func operatorRows(first, last Operator, prefix string, shape Prim) (rows [operatorCount]*Prim) {
	for operator := first; operator <= last; operator++ {
		row := shape
		row.Name, row.Operator = prefix+operator.String(), operator
		row.Try = row.Result == Bool && (operator == Eq || operator == Ne)
		rows[operator] = &row
	}
	return rows
}
