package infer

import (
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins/dtype"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// Where an array comes from a file or from another module, only its uses tell how many
// dimensions it has, and often that it is an array at all: `rows, columns = a.shape` says both.

// arrayUse is what the uses of a variable or an attribute say of it.
type arrayUse struct {
	// dimensions is the most that any use needs.
	dimensions int
	// weight is how sure it is to be an array, if nothing else is known of it.
	weight weight
	// rows are the variables that are assigned its items.
	rows []any
}

// arrayGuesser is the part of the inferrer that reads such uses.
type arrayGuesser struct {
	// arrayUses is by a variable's symbol, or by an attribute's name.
	arrayUses map[any]*arrayUse
}

func holderOf(n *python.Node) any {
	switch {
	case n.Is(python.Attribute):
		return n.Str(python.FAttr)
	case n.Is(python.Name) && scope.SymbolOf(n) != nil:
		return scope.SymbolOf(n).Origin
	}
	return nil
}

// importsNumPy reports whether a binding is that of the numpy module or of something in it.
func importsNumPy(d *reach.Def) bool {
	name := d.Source.Str(python.FModule)
	if d.Source.Is(python.Import) {
		name = d.Node.Str(python.FName)
	}
	return d.Source.Is(python.Import, python.ImportFrom) && (name == "numpy" || strings.HasPrefix(name, "numpy."))
}

func (in *inferrer) indexArrayUses() {
	withNumPy := map[*module]bool{}
	for _, d := range in.graph.Defs {
		if d.Symbol != nil && importsNumPy(d) {
			withNumPy[in.graph.moduleOf(d.Symbol.Scope)] = true
		}
	}
	if len(withNumPy) == 0 && (!in.loaded["shape"] || in.stored["shape"] || in.owners["shape"] != nil) {
		return
	}
	in.arrayUses = map[any]*arrayUse{}
	for _, m := range in.graph.modules {
		m.Graph.Module.Node.Walk(func(n *python.Node) bool {
			in.noteArrayUse(n, withNumPy[m])
			return true
		})
	}
	for changed := true; changed; {
		changed = false
		for _, use := range in.arrayUses {
			for _, row := range use.rows {
				if inner := in.arrayUses[row]; inner != nil && inner != use && inner.dimensions > 0 && use.dimensions <= min(inner.dimensions, dtype.MostDimensions) {
					use.dimensions, changed = use.dimensions+1, true
				}
			}
		}
	}
	for _, m := range in.graph.modules {
		m.Graph.Module.Node.Walk(func(n *python.Node) bool {
			if n.Is(python.FunctionDef) {
				in.spreadSuspicion(n, withNumPy[m])
			}
			return !n.IsExpr()
		})
	}
}

func (in *inferrer) useOf(n *python.Node, dimensions int, w weight) *arrayUse {
	for ; n.Is(python.Subscript); n = n.Get(python.FValue) {
		if !n.Get(python.FSlice).Is(python.Slice) {
			dimensions += max(1, len(n.Get(python.FSlice).List(python.FElts)))
		}
		w = 0
	}
	holder := holderOf(n)
	if holder == nil {
		return &arrayUse{}
	}
	if in.arrayUses[holder] == nil {
		in.arrayUses[holder] = &arrayUse{}
	}
	use := in.arrayUses[holder]
	use.dimensions, use.weight = max(use.dimensions, dimensions), max(use.weight, w)
	return use
}

func (in *inferrer) noteArrayUse(n *python.Node, hasNumPy bool) {
	value := n.Get(python.FValue)
	isShape := value.Is(python.Attribute) && value.Str(python.FAttr) == "shape"
	switch n.Kind {
	case python.Attribute:
		if name := n.Str(python.FAttr); (name == "shape" || name == "ndim" || name == "dtype") && !in.stored[name] && in.owners[name] == nil {
			in.useOf(value, 0, certain)
		}
	case python.Subscript:
		index := n.Get(python.FSlice)
		if axis, ok := reach.SmallInteger(index); isShape && ok {
			in.useOf(value.Get(python.FValue), max(axis+1, -axis), 0)
		} else if count := len(index.List(python.FElts)); count > 1 && hasNumPy {
			in.useOf(value, count, likely)
		} else if !isShape && !index.Is(python.Slice) {
			in.useOf(value, max(count, 1), 0)
		}
	case python.Assign:
		target := n.List(python.FTargets)[0]
		if count := len(target.List(python.FElts)); isShape {
			in.useOf(value.Get(python.FValue), count, 0)
		} else if value.Is(python.Subscript) && count > 0 {
			in.useOf(value, 1, 0)
		} else if value.Is(python.Subscript) && !value.Get(python.FSlice).Is(python.Slice, python.Tuple) {
			use := in.useOf(value.Get(python.FValue), 1, 0)
			use.rows = append(use.rows, holderOf(target))
		}
	case python.For:
		in.noteLoop(n.Get(python.FTarget), n.Get(python.FIter))
	}
}

func (in *inferrer) noteLoop(target, iterable *python.Node) {
	items, args := target.List(python.FElts), iterable.List(python.FArgs)
	switch callee := iterable.Get(python.FFunc).Str(python.FID); {
	case callee == "enumerate" && len(items) == 2 && len(args) > 0:
		in.noteLoop(items[1], args[0])
	case callee == "zip" && len(items) == len(args):
		for i, item := range items {
			in.noteLoop(item, args[i])
		}
	case len(items) > 0:
		in.useOf(iterable, 2, 0)
	default:
		use := in.useOf(iterable, 1, 0)
		use.rows = append(use.rows, holderOf(target))
	}
}

// spreadSuspicion takes the parameters that a function indexes for arrays, if its module imports NumPy or it has one that is sure to be.
func (in *inferrer) spreadSuspicion(function *python.Node, hasNumPy bool) {
	usesArrays := false
	var indexed []*arrayUse
	function.Walk(func(n *python.Node) bool {
		if holder := holderOf(n); n.Is(python.Name) {
			use := in.arrayUses[holder]
			if usesArrays = usesArrays || use != nil && use.weight == certain; use != nil && use.dimensions > 0 && scope.SymbolOf(n).Origin.Param {
				indexed = append(indexed, use)
			}
		}
		return true
	})
	for _, use := range indexed {
		// The compiler makes a version for lists too, but not one for lists of lists.
		if usesArrays || hasNumPy && use.dimensions == 1 {
			use.weight = max(use.weight, plausible)
		}
	}
}

// asUsed gives the arrays among the values of a name or an attribute the dimensions
// that its uses need, where they are not known, and votes on the unknown values.
func (in *inferrer) asUsed(n *python.Node, values set) set {
	if in.arrayUses == nil {
		return values
	}
	use := in.arrayUses[holderOf(n)]
	if use == nil {
		return values
	}
	if use.weight != 0 {
		in.voteLike(values, in.shaped(dtype.None, dtype.SomeDimensions), use.weight)
	}
	var refined set
	for _, v := range values {
		if array, ok := v.asShaped(); ok && array.Dimensions == dtype.SomeDimensions && use.dimensions > 0 && !hasDimensions(values) {
			refined = in.union(refined, in.shaped(array.Type, use.dimensions))
		} else {
			refined = in.union(refined, v.alone)
		}
	}
	return refined
}

// hasDimensions reports whether any of some values is an array whose dimensions are known.
func hasDimensions(values set) bool {
	for _, array := range operandsIn(values) {
		if array.Dimensions > 0 {
			return true
		}
	}
	return false
}

// annotatedArray reads ndarray, NDArray[float32] and float32, or returns nil.
func (in *inferrer) annotatedArray(name string, parameters []*python.Node) set {
	t := dtype.None
	for _, parameter := range parameters {
		parameter.Walk(func(n *python.Node) bool {
			if named := dtype.Named(reach.LastName(n)); named != dtype.None && reach.LastName(n) != "int" {
				t = named
			}
			return true
		})
	}
	switch {
	case name == "ndarray" || name == "NDArray":
		return in.shaped(t, dtype.SomeDimensions)
	case dtype.Named(name) != dtype.None && strings.ContainsAny(name, "12468"):
		return in.shaped(dtype.Named(name), 0)
	}
	return nil
}
