package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// manyOperands is the most values that a display evaluates before it builds anything.
// CPython's limit is the same, which shows in when the items are hashed.
const manyOperands = 30

// sequenceForm has the primitives that build a list or a set.
type sequenceForm struct {
	build, add, extend *ir.Prim
	// frozen gives the constant that more than few constant items are copied from.
	frozen func(*ir.Pool, ...*ir.Constant) *ir.Constant
	few    int
}

var (
	listForm = sequenceForm{ir.BuildList, ir.ListAppend, ir.ListExtend, (*ir.Pool).Tuple, 8}
	// A set that is copied can iterate in another order than one built item by item.
	setForm = sequenceForm{ir.BuildSet, ir.SetAdd, ir.SetUpdate, (*ir.Pool).FrozenSet, 2}
)

func (f *frame) sequence(n *python.Node, items []*python.Node, form sequenceForm) ir.Value {
	if constants, ok := f.constants(items); ok && len(items) > form.few {
		result := f.value(n, form.build)
		f.op(f.at(n), form.extend, result, f.fn.Const(form.frozen(f.pool, constants...)))
		return result
	}
	leading := slices.IndexFunc(items, isStarred)
	if len(items) > manyOperands {
		leading = 0
	} else if leading < 0 {
		leading = len(items)
	}
	owner := n
	if !n.Is(python.List, python.Set) {
		owner = nil // only a step on the way to n's value
	}
	first := f.expressions(items[:leading])
	result := f.valueAt(owner, f.at(n), form.build, first...)
	for _, item := range items[leading:] {
		prim := form.add
		if isStarred(item) {
			prim, item = form.extend, item.Get(python.FValue)
		}
		value := f.expression(item)
		f.op(f.at(n), prim, result, value)
	}
	return result
}

// tuple builds the value of a display, or the arguments of a call.
func (f *frame) tuple(n *python.Node, items []*python.Node) ir.Value {
	if constants, ok := f.constants(items); ok {
		return f.fn.Const(f.pool.Tuple(constants...))
	}
	prim, operands := ir.BuildTuple, []ir.Value(nil)
	if len(items) > manyOperands || slices.ContainsFunc(items, isStarred) {
		prim, operands = ir.ListToTuple, []ir.Value{f.sequence(n, items, listForm)}
	} else {
		operands = f.expressions(items)
	}
	if n.Is(python.Tuple, python.List) {
		return f.value(n, prim, operands...)
	}
	return f.op(f.at(n), prim, operands...)
}

func (f *frame) tupleOf(at int32, values []ir.Value) ir.Value {
	items := make([]*ir.Constant, len(values))
	for i, v := range values {
		if items[i] = f.fn.Values[v].Constant; items[i] == nil {
			return f.op(at, ir.BuildTuple, values...)
		}
	}
	return f.fn.Const(f.pool.Tuple(items...))
}

// readOnly evaluates what is only iterated over or searched, so that a display of
// constants need not be built.
func (f *frame) readOnly(n *python.Node) ir.Value {
	if n.Is(python.List, python.Set) {
		items, ok := f.constants(n.List(python.FElts))
		switch {
		case ok && n.Kind == python.Set:
			return f.fn.Const(f.pool.FrozenSet(items...))
		case ok:
			return f.fn.Const(f.pool.Tuple(items...))
		}
	}
	return f.expression(n)
}

// entry is a key and its value, or with no key a mapping to be merged.
type entry struct{ key, value *python.Node }

// dictRun is the most entries that CPython adds to one dict before merging it into the result.
const dictRun = 17

func (f *frame) dict(n *python.Node) ir.Value {
	var entries []entry
	for i, key := range n.List(python.FKeys) {
		if key.Kind == python.Item {
			key = nil
		}
		entries = append(entries, entry{key, n.List(python.FValues)[i]})
	}
	return f.mergeEntries(n, entries, func(result, mapping ir.Value) { f.op(f.at(n), ir.DictUpdate, result, mapping) })
}

// mergeEntries builds a dict from each run of plain entries, and merges those and
// the mappings between them into the first.
func (f *frame) mergeEntries(n *python.Node, entries []entry, merge func(result, mapping ir.Value)) ir.Value {
	plain := func() []entry {
		count := 0
		for count < len(entries) && entries[count].key != nil {
			count++
		}
		run := entries[:count]
		entries = entries[count:]
		return run
	}
	result := f.plainDict(n, plain())
	for len(entries) > 0 {
		if first := entries[0]; first.key == nil {
			merge(result, f.expression(first.value))
			entries = entries[1:]
		} else {
			merge(result, f.plainDict(n, plain()))
		}
	}
	return result
}

func (f *frame) plainDict(n *python.Node, entries []entry) ir.Value {
	owner := n
	if n.Kind != python.Dict {
		owner = nil
	}
	var flat []*python.Node
	for _, e := range entries {
		flat = append(flat, e.key, e.value)
	}
	if len(flat) <= manyOperands {
		values := f.expressions(flat)
		return f.valueAt(owner, f.at(n), ir.BuildDict, values...)
	}
	if constants, ok := f.constants(flat); ok {
		return f.valueAt(owner, f.at(n), ir.DictOfPairs, f.fn.Const(f.pool.Tuple(constants...)))
	}
	// Each key is hashed as it comes, but for those of a short last run.
	late := len(entries) % dictRun
	if 2*late > manyOperands {
		late = 0
	}
	result := f.valueAt(owner, f.at(n), ir.BuildDict)
	for _, e := range entries[:len(entries)-late] {
		key, value := f.expression(e.key), f.expression(e.value)
		f.op(f.at(n), ir.DictAdd, result, key, value)
	}
	for pair := range slices.Chunk(f.expressions(flat[len(flat)-2*late:]), 2) {
		f.op(f.at(n), ir.DictAdd, result, pair[0], pair[1])
	}
	return result
}
