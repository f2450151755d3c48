package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

func isStarred(n *python.Node) bool { return n.Kind == python.Starred }

func (f *frame) assignment(n *python.Node) {
	targets, source := n.List(python.FTargets), n.Get(python.FValue)
	if len(targets) == 1 && targets[0].Is(python.Tuple, python.List) {
		parts := targets[0].List(python.FElts)
		if prim := intrinsics[intrinsicName(source)].prim; prim != nil && prim.Outs {
			f.assignEach(parts, f.intrinsicResults(source, len(parts)))
			return
		}
		if items := source.List(python.FElts); source.Is(python.Tuple, python.List) && len(items) == len(parts) &&
			!slices.ContainsFunc(items, isStarred) && !slices.ContainsFunc(parts, isStarred) {
			f.parallelAssignment(parts, source)
			return
		}
	}
	value := f.expression(source)
	for _, target := range targets {
		f.assign(target, value)
	}
}

// parallelAssignment builds no tuple.
func (f *frame) parallelAssignment(targets []*python.Node, source *python.Node) {
	values := f.expressions(source.List(python.FElts))
	if source.Kind == python.Tuple && f.storesBackwards(targets, values) {
		targets = slices.Clone(targets)
		slices.Reverse(targets)
		slices.Reverse(values)
	}
	f.assignEach(targets, values)
}

// storesBackwards reports whether CPython binds the last target first, as it does to
// save swapping two or three plain locals. That decides which old value dies first.
func (f *frame) storesBackwards(targets []*python.Node, values []ir.Value) bool {
	if len(targets) > 3 || !slices.ContainsFunc(values, func(v ir.Value) bool { return f.fn.Values[v].Class != ir.Const }) {
		return false
	}
	var seen []*scope.Symbol
	for _, target := range targets {
		symbol := scope.SymbolOf(target)
		if symbol == nil || symbol.Binding != scope.Local || !symbol.Scope.IsFunction() ||
			slices.Contains(seen, symbol) || f.lineOf(target) != f.lineOf(targets[0]) {
			return false
		}
		seen = append(seen, symbol)
	}
	return true
}

func (f *frame) assignEach(targets []*python.Node, values []ir.Value) {
	for i, target := range targets {
		f.assign(target, values[i])
	}
}

func (f *frame) assign(target *python.Node, value ir.Value) {
	switch target.Kind {
	case python.Name:
		f.store(f.at(target), f.symbolOf(target), value)
	case python.Temp:
		f.temps[target.Str(python.FID)] = value
	case python.Variable:
		id := target.Str(python.FID)
		if f.temps[id] == ir.NoValue {
			f.temps[id] = f.temp(ir.Object, nil)
		}
		f.move(f.temps[id], value)
	case python.Attribute:
		owner := f.expression(target.Get(python.FValue))
		f.op(f.atName(target, target), ir.SetAttr, owner, f.mangled(target, python.FAttr), value)
	case python.Subscript:
		operands := f.subscriptOperands(target)
		f.op(f.at(target), bySlicing(target, ir.SetItem, ir.SetSlice), append(operands, value)...)
	case python.Tuple, python.List:
		f.unpack(target, value)
	default:
		f.refuse(target, "cannot assign to %s", target.KindName())
	}
}

func (f *frame) unpack(target *python.Node, value ir.Value) {
	parts := slices.Clone(target.List(python.FElts))
	star := slices.IndexFunc(parts, isStarred)
	if star < 0 {
		f.assignEach(parts, f.results(parts, f.at(target), ir.Unpack, value))
		return
	}
	parts[star] = parts[star].Get(python.FValue)
	f.assignEach(parts, f.results(parts, f.at(target), ir.UnpackStar, value, f.fn.Int(star)))
}

// subscriptOperands evaluates the container, and then the key or the three bounds.
func (f *frame) subscriptOperands(n *python.Node) []ir.Value {
	container, key := f.expression(n.Get(python.FValue)), n.Get(python.FSlice)
	if key.Kind == python.Slice {
		return append([]ir.Value{container}, f.bounds(key)...)
	}
	return []ir.Value{container, f.expression(key)}
}

func bySlicing(subscript *python.Node, item, slice *ir.Prim) *ir.Prim {
	if subscript.Get(python.FSlice).Kind == python.Slice {
		return slice
	}
	return item
}

func (f *frame) bounds(slice *python.Node) []ir.Value {
	return []ir.Value{f.orNone(slice.Get(python.FLower)), f.orNone(slice.Get(python.FUpper)), f.orNone(slice.Get(python.FStep))}
}

func (f *frame) augmentedAssignment(n *python.Node) {
	update := func(old ir.Value) ir.Value {
		return f.value(n, ir.InPlace[operators[n.Op()]], old, f.expression(n.Get(python.FValue)))
	}
	switch target := n.Get(python.FTarget); target.Kind {
	case python.Name:
		f.assign(target, update(f.load(target, f.at(target), f.symbolOf(target))))
	case python.Attribute:
		owner, name := f.expression(target.Get(python.FValue)), f.mangled(target, python.FAttr)
		at := f.atName(target, target)
		f.op(at, ir.SetAttr, owner, name, update(f.valueAt(target, at, ir.GetAttr, owner, name)))
	case python.Subscript:
		container, key := f.expression(target.Get(python.FValue)), f.expression(target.Get(python.FSlice))
		f.op(f.at(target), ir.SetItem, container, key, update(f.value(target, ir.GetItem, container, key)))
	default:
		f.refuse(target, "cannot assign to %s", target.KindName())
	}
}

func (f *frame) deleteTargets(targets []*python.Node) {
	for _, target := range targets {
		switch target.Kind {
		case python.Name:
			f.delete(f.at(target), f.symbolOf(target))
		case python.Attribute:
			owner := f.expression(target.Get(python.FValue))
			f.op(f.atName(target, target), ir.DeleteAttr, owner, f.mangled(target, python.FAttr))
		case python.Subscript:
			container, key := f.expression(target.Get(python.FValue)), f.expression(target.Get(python.FSlice))
			f.op(f.at(target), ir.DeleteItem, container, key)
		case python.Tuple, python.List:
			f.deleteTargets(target.List(python.FElts))
		default:
			f.refuse(target, "cannot delete %s", target.KindName())
		}
	}
}
