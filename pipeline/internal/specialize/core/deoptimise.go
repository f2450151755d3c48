package core

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// checkpoint is a place from which the general version can take over, and the state there.
type checkpoint struct {
	at       place
	snapshot *Path
	block    *ir.Block // made when a guard first needs it
}

// markCheckpoint starts one, unless the last still serves.
func (b *Builder) markCheckpoint(at place) {
	if b.checkpoint == nil {
		b.checkpoint = &checkpoint{at: at, snapshot: b.clone()}
	}
}

// deoptimisation returns the block that a failed guard goes to.
func (b *Builder) deoptimisation() *ir.Block {
	point := b.checkpoint
	if point == nil {
		if !b.mayInline {
			panic("specialize: a guard follows an effect in " + b.Body.QualName)
		}
		b.GaveUp = true
		return b.unwinder()
	}
	if point.block == nil {
		point.block = b.Body.NewBlock()
		point.block.Exit, point.block.State = ir.Transfer, b.frameState(point)
		b.checkpoints[point.block] = point
	}
	return point.block
}

// describer turns the values of a path into states that the runtime can materialise.
type describer struct {
	*Builder
	state  *Path
	states map[*Value]*ir.ValueState
	// needsBox has the numbers whose identity the program may yet observe.
	needsBox map[*Value]bool
}

// frameState describes a checkpoint. A local that nothing reads again is left
// out, which spares a register, since its shadow has its value.
func (b *Builder) frameState(point *checkpoint) *ir.FrameState {
	d := describer{Builder: b, state: point.snapshot, states: map[*Value]*ir.ValueState{}, needsBox: map[*Value]bool{}}
	frame, described := &d.state.frames[0], &ir.FrameState{}
	inTemps := map[*Value]bool{}
	for _, v := range frame.temps {
		v.descend(func(v *Value) { inTemps[v], d.needsBox[v] = true, true })
	}
	for slot, local := range frame.locals {
		if b.top.Escapes[slot] {
			local.value.descend(func(v *Value) { d.needsBox[v] = true })
		}
	}
	for slot, local := range frame.locals {
		if v := local.value; v != nil && local.slot != full && (b.top.mayRead(point.at, b.top.Locals[slot]) || v.Kind == VirtualInstance && inTemps[v]) {
			described.Locals = append(described.Locals, ir.LocalState{Slot: slot, Value: d.describe(v), Bound: local.bound})
		}
	}
	for _, temp := range frame.liveTemps() {
		if v := frame.temps[temp]; b.top.Values[temp].Type == ir.Object {
			described.Temps = append(described.Temps, d.describe(v))
		} else {
			described.Temps = append(described.Temps, asWord(v.Raw))
		}
	}
	return described
}

func asWord(v ir.Value) *ir.ValueState { return &ir.ValueState{Form: ir.AsWord, Words: []ir.Value{v}} }

func asConstant(c *ir.Constant) *ir.ValueState {
	return &ir.ValueState{Form: ir.AsConstant, Constants: []*ir.Constant{c}}
}

var formsOfKinds = map[Kind]ir.Form{
	Boolean: ir.BoxedBool, Integer: ir.BoxedInt, Float: ir.BoxedFloat, Mixed: ir.BoxedMixed, Char: ir.BoxedChar,
	VirtualTuple: ir.NewTuple, VirtualInstance: ir.NewInstance, VirtualRange: ir.NewRange, RangeIterator: ir.NewRangeIterator,
	SequenceIterator: ir.NewSequenceIterator, ReversedIterator: ir.NewReversedIterator, KeyIterator: ir.NewKeyIterator,
	ValueIterator: ir.NewValueIterator, ItemIterator: ir.NewItemIterator, Enumerator: ir.NewEnumerate, Zipper: ir.NewZip,
	VirtualWide: ir.NewWideInt, VirtualComplex: ir.NewComplex, DictView: ir.NewDictView, NativeMethod: ir.NativeMethod,
	NumPyInt: ir.BoxedNumPyInt, NumPyFloat: ir.BoxedNumPyFloat, VirtualRow: ir.NewRow,
}

func (d *describer) describe(v *Value) *ir.ValueState {
	if d.states[v] == nil {
		d.states[v] = d.describeAnew(v)
	}
	return d.states[v]
}

func (d *describer) describeAnew(v *Value) *ir.ValueState {
	slot, home := d.state.homeOf(v)
	var object *ir.ValueState
	switch c := d.ConstantOf(v); {
	case c != nil:
		return asConstant(c)
	case home == full:
		return &ir.ValueState{Form: ir.InSlot, Slot: slot}
	case v.Kind.IsVirtual():
		return d.describeVirtual(v, d.describe)
	case v.Kind == Null || v.Object == ir.NoValue && home == empty:
		object = &ir.ValueState{Form: ir.AsNull}
	case v.Object == ir.NoValue:
		object = &ir.ValueState{Form: ir.InSlot, Slot: slot}
	default:
		// A new box serves as well as the old, but for a NaN, which equals only itself.
		if object = asWord(v.Object); v.IsSureScalar() && (v.Kind.rawType() != ir.Float || !d.needsBox[v]) {
			d.optionalBoxes[object] = true
		}
	}
	if v.Kind.isScalar() {
		return &ir.ValueState{Form: formsOfKinds[v.Kind], Parts: []*ir.ValueState{object}, Words: v.raws()}
	}
	return object
}

// describeVirtual is given the way to describe the parts that are objects.
func (b *Builder) describeVirtual(v *Value, describe func(*Value) *ir.ValueState) *ir.ValueState {
	state := &ir.ValueState{Form: formsOfKinds[v.Kind]}
	objects, numbers := v.splitParts()
	for _, part := range objects {
		state.Parts = append(state.Parts, describe(part))
	}
	for _, part := range numbers {
		state.Words = append(state.Words, part.Raw)
	}
	for _, name := range v.Names {
		state.Constants = append(state.Constants, b.Body.Module.Constants.Str(name))
	}
	return state
}

// openGeneral gives the general version a way in for each checkpoint that a typed
// version uses, and a way out at the head of each of some loops.
func (s *Source) openGeneral(used []*checkpoint, headers []*ir.Block) {
	for _, block := range s.Blocks {
		// Outside its loops the general version now runs seldom, if at all. Where those are mostly calls, fast paths would gain it little.
		block.Hot = block.Hot && s.loops[block.Index] != nil && !s.versions[0].built.isMostlyGeneric
		for i := range block.Ops {
			// A slot may hold a box that was made after the checkpoint.
			if block.Ops[i].Prim == ir.Init {
				block.Ops[i].Prim = ir.Store
			}
		}
	}
	for i, header := range headers {
		s.offerReentry(header, i+1)
	}
	// A block is split from its end, so that the earlier places stay valid.
	slices.SortStableFunc(used, func(x, y *checkpoint) int {
		return cmp.Or(x.at.block.Index-y.at.block.Index, y.at.op-x.at.op)
	})
	points := map[place]int{}
	for _, point := range used {
		if points[point.at] == 0 {
			points[point.at] = len(headers) + len(points) + 1
			s.addEntry(point, points[point.at])
		}
		point.block.State.Point = points[point.at]
	}
}

func (s *Source) addEntry(point *checkpoint, number int) {
	block, target := point.at.block, point.at.block
	if point.at.op > 0 || block.Index == 0 {
		target = s.NewBlock()
		index := target.Index
		*target = *block
		target.Index, target.Ops = index, block.Ops[point.at.op:]
		block.Ops = slices.Clip(block.Ops[:point.at.op])
		block.JumpTo(target)
	}
	entry := s.NewBlock()
	entry.Point = number
	for i, temp := range point.snapshot.frames[0].liveTemps() {
		entry.Ops = append(entry.Ops, ir.Op{Prim: ir.Receive, Out: []ir.Value{temp}, Args: []ir.Value{s.Int(i)}, Pos: ir.NoPosition})
	}
	for _, enter := range point.snapshot.scopes {
		entry.Ops = append(entry.Ops, *enter)
	}
	entry.JumpTo(target)
}

// offerReentry makes each turn of a loop ask whether to go back to the typed version.
func (s *Source) offerReentry(header *ir.Block, point int) {
	ask, leave := s.NewBlock(), s.NewBlock()
	for _, block := range s.order {
		for i, next := range block.Next {
			if next == header && s.loops[header.Index].Holds(s.loops[block.Index]) {
				block.Next[i] = ask
			}
		}
	}
	answer := s.NewTemp(ir.Bool, nil)
	ask.Hot, ask.Ops = true, []ir.Op{{Prim: shouldReenter, Out: []ir.Value{answer}, Pos: ir.NoPosition}}
	ask.BranchOn(ir.Branch, answer, leave, header)
	leave.Exit, leave.State = ir.Transfer, &ir.FrameState{Point: point}
	s.liveTemps.Each(header, func(temp ir.Value) { leave.State.Temps = append(leave.State.Temps, asWord(temp)) })
}
