// Package iterators runs loops without iterator objects.
//
// A virtual iterator is its state in registers. In `for i, x in enumerate(xs)` that is the
// list, an index and a count, and each step is a comparison and a load. The tuple that it
// gives is virtual too. If the loop deoptimises, real iterators are made in the same state.
package iterators

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/arrays"
	"github.com/pleach/pleach/pipeline/internal/specialize/containers"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/pipeline/internal/specialize/numbers"
	"github.com/pleach/pleach/transforms/interval"
)

// Knowledge is of loops over ranges, sequences and dicts, and of enumerate, zip and reversed.
var Knowledge = core.Knowledge{
	Handlers: map[*ir.Prim]core.Handler{ir.GetIter: getIter, ir.Next: next},
	Builtins: map[string]core.BuiltinForm{
		"range":     {Takes: core.AllInts, Apply: makeRange},
		"enumerate": {Takes: func(args []*core.Value) bool { return core.AllInts(args[1:]) }, Apply: makeEnumerate},
		"zip": {Takes: core.AnyArguments, Apply: func(b *core.Builder, args []*core.Value) *core.Value {
			return b.NewVirtual(core.Zipper, iteratorsOf(b, args)...)
		}},
		"reversed": {Takes: func(args []*core.Value) bool { return canReverse(args[0]) }, Apply: makeReversed},
	},
}

var (
	// rangeGoesOn(next, stop, step) and isInside(index, size).
	rangeGoesOn     = ir.Computation("range_goes_on", ir.Bool, ir.Int, ir.Int, ir.Int)
	isInside        = ir.Computation("is_inside", ir.Bool, ir.Int, ir.Int)
	nextOfGenerator = &ir.Prim{
		Name: "next_of_generator", Args: ir.Takes(ir.Object), Needs: ir.Thread, Result: ir.Object, Nullable: true, Fails: ir.IfNullSet, Direct: true,
	}
)

func getIter(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	if isGenerator(v) && !b.IsInlining() {
		b.DefineAsIs(op.Out[0], iteratorsOf(b, []*core.Value{v})[0])
		return true
	}
	iterator := virtualIterator(b, v)
	if iterator != nil && reusesTuple(iterator) && !keepsItemsInVariables(b.Walked(), op.Out[0], iterator) {
		b.Materialise(iterator)
	}
	return iterator != nil && b.Answer(op, iterator)
}

// virtualIterator returns iter() of a value if that needs no object, or else nil.
func virtualIterator(b *core.Builder, v *core.Value) *core.Value {
	if v.Kind == core.VirtualTuple || v.Kind == core.VirtualRow {
		b.Materialise(v)
	}
	switch k := v.Likely(); {
	case k == core.VirtualRange:
		return b.NewVirtual(core.RangeIterator, b.Bare(v.Parts[0]), b.Bare(v.Parts[1]), b.Bare(v.Parts[2]))
	case k.IsIterator():
		return v
	case k.IsSequence():
		b.Expect(v, k)
		return b.NewVirtual(core.SequenceIterator, v, b.KnownInt(0))
	case arrays.IsIterable(v):
		arrays.Length(b, v)
		return b.NewVirtual(core.SequenceIterator, v, b.KnownInt(0))
	case k == core.DictView:
		return dictIterator(b, iteratorsOfViews[v.Names[0]], v.Parts[0])
	case k == core.Dict && core.IsHomeMade(v):
		return dictIterator(b, core.KeyIterator, v)
	}
	return nil
}

// iteratorsOf returns iter() of each value, in order. Those that may run code
// come after all the guards.
func iteratorsOf(b *core.Builder, values []*core.Value) []*core.Value {
	iterators := make([]*core.Value, len(values))
	for i, v := range values {
		// A step through a dict or an array has guards, which cannot follow another iterator's effect.
		if iterators[i] = virtualIterator(b, v); iterators[i] != nil && hasGuardedStep(iterators[i]) && slices.ContainsFunc(iterators[:i], mayRunCode) {
			b.Materialise(iterators[i])
		}
	}
	for i, v := range values {
		if iterators[i] == nil {
			object := b.Object(v)
			if !b.RunsCode() {
				return values
			}
			iterators[i] = b.Owned(core.Unknown, b.Emit(ir.GetIter, object))
			iterators[i].Hint = v.Hint
		}
	}
	return iterators
}

// mayRunCode reports whether a step of an iterator, which is nil if it has yet to be made, may have an effect.
func mayRunCode(iterator *core.Value) bool {
	if iterator == nil || !iterator.Kind.IsIterator() {
		return true
	}
	return iterator.Kind == core.Enumerator && mayRunCode(iterator.Parts[0]) || iterator.Kind == core.Zipper && slices.ContainsFunc(iterator.Parts, mayRunCode)
}

// next also takes the exit of its block on each path where the iterator is exhausted.
func next(b *core.Builder, op *ir.Op) bool {
	iterator := b.Operand(op.Args[0])
	isKnown := iterator.Kind.IsIterator() || isGenerator(iterator)
	// A generator is as likely to draw on another.
	if !isKnown && b.Walked().Suspends() {
		return false
	}
	if b.Define(op.Out[0], advance(b, iterator, b.LoopExit())); isKnown {
		b.Saved()
	}
	b.ForgetHeapAfterEffect()
	return true
}

func isGenerator(v *core.Value) bool {
	likely := v.Hint.Present()
	return len(likely) > 0 && !slices.ContainsFunc(likely, func(hint *hints.Type) bool { return hint.Kind != hints.Generator })
}

func advance(b *core.Builder, iterator *core.Value, done *ir.Block) *core.Value {
	parts := iterator.Parts
	switch iterator.Kind {
	case core.RangeIterator:
		next, stop, step := parts[0], parts[1], parts[2]
		b.GoOnIf(ir.Branch, b.Emit(rangeGoesOn, next.Raw, stop.Raw, step.Raw), done)
		bounds := next.Bounds
		if step.Bounds.Low > 0 {
			bounds = bounds.Clip(interval.Of(interval.Any.Low, max(stop.Bounds.High, interval.RangeBounds.Low)-1))
		} else if step.Bounds.High < 0 {
			bounds = bounds.Clip(interval.Of(min(stop.Bounds.Low, interval.RangeBounds.High)+1, interval.Any.High))
		}
		item := b.NewInt(next.Raw, bounds.Clip(interval.Of(interval.RangeBounds.Low-1, interval.RangeBounds.High+1)))
		parts[0] = numbers.Stepped(b, item, step)
		return item
	case core.SequenceIterator, core.ReversedIterator:
		sequence, index := parts[0], parts[1]
		b.GoOnIf(ir.Branch, b.Emit(isInside, index.Raw, lengthOf(b, sequence).Raw), done)
		step := int64(1)
		if iterator.Kind == core.ReversedIterator {
			step = -1
		}
		parts[1] = numbers.Stepped(b, b.NewInt(index.Raw, index.Bounds.Clip(interval.Of(0, interval.Sizes.High-1))), b.KnownInt(step))
		if sequence.Kind == core.Unknown {
			return arrays.ItemOf(b, sequence, index.Raw)
		}
		return containers.ItemOf(b, sequence, index.Raw)
	case core.KeyIterator, core.ValueIterator, core.ItemIterator:
		return advanceInDict(b, iterator, done)
	case core.Enumerator:
		item := advance(b, parts[0], done)
		count := b.NewInt(parts[1].Raw, parts[1].Bounds.Clip(interval.RangeBounds))
		parts[1] = numbers.Stepped(b, count, b.KnownInt(1))
		return b.NewVirtual(core.VirtualTuple, count, item)
	case core.Zipper:
		items := make([]*core.Value, len(parts))
		for i, part := range parts {
			items[i] = advance(b, part, done)
		}
		return b.NewVirtual(core.VirtualTuple, items...)
	}
	object, prim := b.Object(iterator), ir.Next
	if isGenerator(iterator) {
		prim = nextOfGenerator
	}
	if prim == ir.Next && !b.HasVirtualInstance() {
		b.SeldomRunsCode()
	} else {
		b.RunsCode()
	}
	item := b.Owned(core.Unknown, b.Emit(prim, object))
	b.GoOnIf(ir.IfPresent, item.Object, done)
	item.MayLack = false
	return item
}

// lengthOf is for what a virtual iterator goes through. That is an array if it has no kind.
func lengthOf(b *core.Builder, sequence *core.Value) *core.Value {
	if sequence.Likely().IsSequence() {
		return containers.Size(b, sequence, sequence.Likely())
	}
	return arrays.Length(b, sequence)
}

func makeRange(b *core.Builder, args []*core.Value) *core.Value {
	parts := []*core.Value{b.KnownInt(0), nil, b.KnownInt(1)}
	if len(args) == 1 {
		parts[1] = args[0]
	} else {
		copy(parts, args)
	}
	for i, part := range parts {
		b.Within(b.Number(part), interval.RangeBounds)
		parts[i] = b.Bare(part)
	}
	if parts[2].Bounds.Has(0) {
		b.Emit(core.Require, b.Emit(core.IsNonZero, parts[2].Raw))
	}
	return b.NewVirtual(core.VirtualRange, parts...)
}

func makeEnumerate(b *core.Builder, args []*core.Value) *core.Value {
	// A count that starts here cannot reach the end of a word in any lifetime.
	start := b.KnownInt(0)
	if len(args) == 2 {
		b.Within(b.Number(args[1]), interval.ExactInDouble)
		start = b.Bare(args[1])
	}
	return b.NewVirtual(core.Enumerator, iteratorsOf(b, args[:1])[0], start)
}

func canReverse(v *core.Value) bool {
	return v.Likely().IsSequence() || v.Kind == core.Unknown && arrays.IsIterable(v) || v.Kind == core.VirtualRange && v.Parts[2].Bounds == interval.Exactly(1)
}

func makeReversed(b *core.Builder, args []*core.Value) *core.Value {
	v, back := args[0], b.KnownInt(-1)
	if v.Kind == core.VirtualRange {
		return b.NewVirtual(core.RangeIterator, numbers.Stepped(b, v.Parts[1], back), numbers.Stepped(b, v.Parts[0], back), back)
	}
	return b.NewVirtual(core.ReversedIterator, v, numbers.Stepped(b, lengthOf(b, v), back))
}
