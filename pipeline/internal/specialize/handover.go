package specialize

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// checkpoint is a place from which the general version can take over, and the state there.
type checkpoint struct {
	at       place
	snapshot *path
	block    *ir.Block // made when a guard first needs it
}

// markCheckpoint starts one, unless the last still serves.
func (b *builder) markCheckpoint(at place) {
	if b.checkpoint == nil {
		b.checkpoint = &checkpoint{at: at, snapshot: b.clone()}
	}
}

// handoverBlock returns the block that a failed guard goes to.
func (b *builder) handoverBlock() *ir.Block {
	point := b.checkpoint
	if point == nil {
		if !b.mayInline {
			panic("specialize: a guard follows an effect in " + b.f.QualName)
		}
		b.gaveUp = true
		return b.unwinder()
	}
	if point.block == nil {
		point.block = b.f.NewBlock()
		point.block.Exit, point.block.Handover = ir.Transfer, b.writeRecipe(point)
		b.handovers[point.block] = point
	}
	return point.block
}

// recipe is a program for typed_handover.c, which describes the steps.
type recipe struct {
	*builder
	ir.Handover
	state      *path
	uses       map[*value]int
	remembered map[*value]int
	optional   []int
}

func (b *builder) writeRecipe(point *checkpoint) *ir.Handover {
	r := &recipe{builder: b, state: point.snapshot, uses: map[*value]int{}, remembered: map[*value]int{}}
	r.state.eachValue(func(v *value) { r.uses[v]++ })
	frame := &r.state.frames[0]
	inLoop := b.top.loops[point.at.block.Index] != nil
	for slot, local := range frame.locals {
		// In a loop, carrying dead numbers would keep them in registers.
		if local.value == nil || local.slot == full || inLoop && !b.top.mayRead(point.at, b.top.Locals[slot]) {
			continue
		}
		r.push(local.value)
		if local.bound != ir.NoValue {
			r.step('?', local.bound)
		}
		r.numbered('s', slot)
	}
	for _, temp := range frame.liveTemps() {
		if v := frame.temps[temp]; b.top.Values[temp].Type == ir.Object {
			r.push(v)
		} else {
			r.step('w', v.raw)
		}
	}
	handover := r.Handover
	b.optional[&handover] = r.optional
	return &handover
}

func (r *recipe) step(letter byte, words ...ir.Value) {
	r.Recipe, r.Carried = append(r.Recipe, letter), append(r.Carried, words...)
}

func (r *recipe) numbered(letter byte, n int) {
	for r.step(letter); n >= 64; n >>= 6 {
		r.step(byte(n&63 | 128))
	}
	r.step(byte(n | 64))
}

func (r *recipe) pushName(name string) { r.numbered('k', r.f.Module.Constants.Str(name).Index) }

var recipeLetters = map[kind]byte{
	boolean: 'b', integer: 'i', float: 'f', mixed: 'm', char: 'c', virtualTuple: 't', zipper: 'z',
	virtualRange: 'r', rangeIterator: 'R', sequenceIterator: 'q', reversedIterator: 'v', enumerator: 'e',
	virtualWide: 'W', virtualComplex: 'j', keyIterator: 'K', valueIterator: 'V', itemIterator: 'I', dictView: 'o', nativeMethod: 'a',
}

// push adds the steps that leave a value's object on the stack.
func (r *recipe) push(v *value) {
	slot, home := r.state.homeOf(v)
	if number, known := r.remembered[v]; known {
		r.numbered('d', number)
		return
	}
	switch c := r.constantOf(v); {
	case c != nil:
		r.numbered('k', c.Index)
		return
	case home == full:
		r.numbered('l', slot)
		return
	case v.kind.isVirtual():
		r.pushVirtual(v)
	case v.kind == null || v.object == ir.NoValue && home == empty:
		r.step('0')
	case v.object == ir.NoValue:
		r.numbered('l', slot)
	default:
		if v.isSureScalar() {
			r.optional = append(r.optional, len(r.Carried))
		}
		r.step('w', v.object)
	}
	if v.kind.isScalar() {
		r.step(recipeLetters[v.kind], v.raws()...)
	}
	if r.uses[v] > 1 {
		r.remembered[v] = len(r.remembered)
		r.step('=')
	}
}

func (r *recipe) pushVirtual(v *value) {
	letter := recipeLetters[v.kind]
	switch parts := v.parts; v.kind {
	case virtualTuple, zipper:
		for _, part := range parts {
			r.push(part)
		}
		r.numbered(letter, len(parts))
	case virtualRange, rangeIterator:
		r.step(letter, parts[0].raw, parts[1].raw, parts[2].raw)
	case virtualWide, virtualComplex:
		r.step(letter, parts[0].raw, parts[1].raw)
	case virtualInstance:
		r.push(parts[0])
		r.step('x')
		for i, name := range v.names {
			r.pushName(name)
			r.push(parts[i+1])
			r.step('.')
		}
	case keyIterator, valueIterator, itemIterator:
		r.push(parts[0])
		r.step(letter, parts[1].raw, parts[2].raw, parts[3].raw)
	case nativeMethod, dictView:
		r.push(parts[0])
		r.pushName(v.names[0])
		r.step(letter)
	default:
		r.push(parts[0])
		r.step(letter, parts[1].raw)
	}
}

// openGeneral gives the general version a way in for each checkpoint that is
// used, and a way out at each loop that the typed version can take back.
func (b *builder) openGeneral() {
	general := b.top
	var used []*checkpoint
	for _, block := range b.f.Blocks {
		if point := b.handovers[block]; point != nil {
			used = append(used, point)
		}
	}
	for _, block := range general.Blocks {
		// Outside its loops the general version now runs seldom, if at all.
		block.Hot = block.Hot && general.loops[block.Index] != nil
		for i := range block.Ops {
			// A slot may hold a box that was made after the checkpoint.
			if block.Ops[i].Prim == ir.Init {
				block.Ops[i].Prim = ir.Store
			}
		}
	}
	for i, header := range b.reentries {
		general.offerBack(header, i+1)
	}
	// A block is split from its end, so that the earlier places stay valid.
	slices.SortStableFunc(used, func(x, y *checkpoint) int {
		return cmp.Or(x.at.block.Index-y.at.block.Index, y.at.op-x.at.op)
	})
	points := map[place]int{}
	for _, point := range used {
		if points[point.at] == 0 {
			points[point.at] = len(b.reentries) + len(points) + 1
			general.addEntry(point, points[point.at])
		}
		point.block.Handover.Point = points[point.at]
	}
}

func (s *source) addEntry(point *checkpoint, number int) {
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

// offerBack makes each turn of a loop ask whether to hand the call back.
func (s *source) offerBack(header *ir.Block, point int) {
	ask, leave := s.NewBlock(), s.NewBlock()
	for _, block := range s.order {
		for i, next := range block.Next {
			if next == header && s.loops[header.Index].Holds(s.loops[block.Index]) {
				block.Next[i] = ask
			}
		}
	}
	answer := s.NewTemp(ir.Bool, nil)
	ask.Hot, ask.Ops = true, []ir.Op{{Prim: shouldHandBack, Out: []ir.Value{answer}, Pos: ir.NoPosition}}
	ask.BranchOn(ir.Branch, answer, leave, header)
	leave.Exit, leave.Handover = ir.Transfer, &ir.Handover{Point: point}
	s.liveTemps.Each(header, func(temp ir.Value) { leave.Handover.Carried = append(leave.Handover.Carried, temp) })
}
