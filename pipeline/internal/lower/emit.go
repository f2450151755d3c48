package lower

import (
	"unicode/utf8"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// newBlock returns a block that joins the function when it is started.
func (f *frame) newBlock() *ir.Block { return &ir.Block{} }

func (f *frame) start(b *ir.Block) {
	f.block, f.placed = b, append(f.placed, b)
}

// leadTo ends the current block with a jump, and goes on in the target.
func (f *frame) leadTo(b *ir.Block) {
	f.block.JumpTo(b)
	f.start(b)
}

// aside fills another block, and returns to the current one.
func (f *frame) aside(b *ir.Block, fill func()) {
	current := f.block
	f.start(b)
	fill()
	f.block = current
}

// when goes on only if a Bool is true, and otherwise jumps.
func (f *frame) when(condition ir.Value, otherwise *ir.Block) {
	next := f.newBlock()
	f.block.BranchOn(ir.Branch, condition, next, otherwise)
	f.start(next)
}

func (f *frame) span(n *python.Node) ir.Position {
	span := bytecode.SpanOf(f.tree, n)
	return ir.Position{Line: span[0], EndLine: span[1], Col: span[2], EndCol: span[3]}
}

func (l *lowering) lineOf(n *python.Node) int {
	line, _ := l.tree.Position(n.Start)
	return line
}

func (f *frame) position(p ir.Position) int32 {
	p.Scope = f.inlineFrame
	f.lastPosition = f.fn.At(p)
	return f.lastPosition
}

// at returns the position of a node.
func (f *frame) at(n *python.Node) int32 { return f.position(f.span(n)) }

// atName is at, but for a chain that spans lines it starts at the attribute's name.
func (f *frame) atName(n, attribute *python.Node) int32 {
	p, name := f.span(n), f.span(attribute)
	if p.Line != name.EndLine {
		p.Line, p.Col = name.EndLine, max(0, name.EndCol-int32(utf8.RuneCountInString(attribute.Str(python.FAttr))))
	}
	return f.position(p)
}

// blame returns the node at which CPython reports a step that 3.11 gives to a
// whole construct, and later versions to the part that it works on.
func (f *frame) blame(whole, part *python.Node) *python.Node {
	if f.minor == 11 {
		return whole
	}
	return part
}

func (f *frame) temp(t ir.Type, n *python.Node) ir.Value {
	if n == nil {
		return f.fn.NewTemp(t, nil)
	}
	return f.fn.NewTemp(t, f.hintAt(n))
}

func (f *frame) hintAt(n *python.Node) *hints.Type {
	return f.options.Hints.TypeAt(n, f.host, func() hints.Site {
		span, first := f.span(n), int32(f.fn.FirstLine)
		return hints.Site{Line: span.Line - first, EndLine: span.EndLine - first, Col: span.Col, EndCol: span.EndCol}
	})
}

func (f *frame) nullableTemp() ir.Value {
	v := f.temp(ir.Object, nil)
	f.fn.Values[v].Nullable = true
	return v
}

func (f *frame) emit(op ir.Op) {
	if op.Prim.Fails != ir.Never && op.OnFail == nil {
		op.OnFail = f.raised()
	}
	f.block.Ops = append(f.block.Ops, op)
	if op.Prim.Fails == ir.Always {
		f.start(f.newBlock())
	}
}

// result emits an operation whose result, if it has one, is the value of n.
func (f *frame) result(n *python.Node, op ir.Op) ir.Value {
	v := ir.NoValue
	if op.Prim.Result != ir.Void {
		v = f.temp(op.Prim.Result, n)
		f.fn.Values[v].Nullable = op.Prim.Nullable
		op.Out = []ir.Value{v}
	}
	f.emit(op)
	return v
}

// op emits a step whose result is not the value of any node.
func (f *frame) op(at int32, prim *ir.Prim, args ...ir.Value) ir.Value {
	return f.result(nil, ir.Op{Prim: prim, Args: args, Pos: at})
}

// value emits the operation that gives a node its value.
func (f *frame) value(n *python.Node, prim *ir.Prim, args ...ir.Value) ir.Value {
	return f.valueAt(n, f.at(n), prim, args...)
}

func (f *frame) valueAt(n *python.Node, at int32, prim *ir.Prim, args ...ir.Value) ir.Value {
	return f.result(n, ir.Op{Prim: prim, Args: args, Pos: at})
}

// pure emits a step that can neither fail nor be observed, so needs no position of its own.
func (f *frame) pure(prim *ir.Prim, args ...ir.Value) ir.Value {
	return f.op(f.lastPosition, prim, args...)
}

// tidy emits a step of cleaning up, which leaves the frame where it is.
func (f *frame) tidy(prim *ir.Prim, args ...ir.Value) ir.Value {
	return f.op(ir.NoPosition, prim, args...)
}

// results emits an operation with a result for each node. A node may be nil.
func (f *frame) results(nodes []*python.Node, at int32, prim *ir.Prim, args ...ir.Value) []ir.Value {
	out := make([]ir.Value, len(nodes))
	for i, n := range nodes {
		out[i] = f.temp(ir.Object, n)
		// The one result that can be null is the self of a method.
		f.fn.Values[out[i]].Nullable = prim.Nullable && i == 1
	}
	f.emit(ir.Op{Prim: prim, Args: args, Out: out, Pos: at})
	return out
}

func (f *frame) move(to, from ir.Value) {
	f.emit(ir.Op{Prim: ir.Move, Out: []ir.Value{to}, Args: []ir.Value{from}, Pos: f.lastPosition})
}

func (f *frame) none() ir.Value { return f.fn.Const(f.pool.None()) }

func (f *frame) integer(n int) ir.Value { return f.fn.Const(f.pool.Int(int64(n))) }

// mangled returns an identifier of a node as the current scope spells it.
func (f *frame) mangled(n *python.Node, field python.Field) ir.Value {
	return f.fn.Str(f.scope.Mangle(n.Str(field)))
}
