package ir

// The second argument of Reword.
const (
	// UnboundFree turns an UnboundLocalError into the NameError of a free variable.
	UnboundFree = iota
	// EmptyClassCell turns a NameError into the RuntimeError of super().
	EmptyClassCell
)

// What lowering needs beyond the object model.
var (
	// Debug() is __debug__.
	Debug = &Prim{Name: "debug", Needs: Thread, Result: Bool, Effect: Pure}
	// ModuleDoc() is the docstring of the running module, or None under -OO.
	ModuleDoc = &Prim{Name: "module_doc", Needs: Frame, Result: Object, Effect: Pure}
	// Reword(name, Int how) replaces the pending exception with the one that CPython
	// raises, where it reads a variable by other means than we do.
	Reword = &Prim{Name: "reword", Args: Takes(Name, Int)}
	// Resume(exception) is Reraise, after moving the frame back to where it was raised.
	Resume = &Prim{Name: "resume", Args: Takes(Object), Needs: Thread | Frame, Fails: Always, Steals: 1}
	// SumStep(total, correction, item) gives the next total and correction of sum(), which
	// start as 0 and 0.0, and SumEnd(total, correction) gives its result.
	SumStep = &Prim{Name: "sum_step", Args: Takes(Object, Object, Object), Outs: true, Fails: IfNegative}
	SumEnd  = &Prim{Name: "sum_end", Args: Takes(Object, Object), Result: Object, Fails: IfNull, Effect: Pure}
	// DictOfPairs(tuple) takes keys and values in turn.
	DictOfPairs = &Prim{Name: "dict_of_pairs", Args: Takes(Object), Result: Object, Fails: IfNull, Effect: Allocates}
)

// The attempt at a fused expression, whose program package lower describes.
var (
	// MayFuse(program, Bool, variables...) says whether to make it. Either answer is right. The
	// variables are those used whole, and the Bool says that something else is likely to be an array.
	MayFuse = &Prim{Name: "may_fuse", Args: Takes(Name, Bool), Rest: Object, Result: Bool, Effect: Pure, Cache: formulaCache}
	// Formula(program, operands...) gives the value, or null if it declines. Other threads may run.
	Formula = &Prim{Name: "formula", Args: Takes(Name), Rest: Object, Needs: Frame, Result: Object, Nullable: true, Cache: formulaCache}

	formulaCache = Cache{Kind: "Formula"}.By(0)
)

// NoPosition is the Pos of an operation that leaves the frame where it is.
const NoPosition int32 = -1
