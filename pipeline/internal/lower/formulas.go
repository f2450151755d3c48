package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A fused expression is lowered twice: as a program that the runtime tries first, and as usual,
// for when that declines. The program is in postfix, with a character for each step:
//
//	v  g      push the next operand, or the global that it names
//	c  .      read a cell, or the attribute that the next operand names
//	[i:]      subscript by the keys on the stack: one for each i, and three for each slice
//	1 2 3     call with so many arguments
//
// The tables below have the other steps. So `2 * np.sqrt(x[1:])` is "vg.vvvv[:]1*", with the
// operands 2, "np", "sqrt", x, 1, None and None.
var (
	operatorSteps = map[ir.Operator]byte{
		ir.Add: '+', ir.Sub: '-', ir.Mul: '*', ir.TrueDiv: '/', ir.FloorDiv: 'f', ir.Mod: '%', ir.Pow: 'p',
		ir.And: '&', ir.Or: '|', ir.Xor: '^', ir.Neg: 'm', ir.Invert: '~',
		ir.Lt: '<', ir.Le: 'l', ir.Eq: '=', ir.Ne: 'n', ir.Gt: '>', ir.Ge: 'h',
	}
	reductionSteps = map[string]byte{"sum": 'S', "mean": 'M', "max": 'X', "min": 'N', "any": 'Y', "all": 'L'}
)

// The runtime has room for no more; see formulas/private.h.
const (
	deepestFormula = 20
	mostLookups    = 16
	longestFormula = 120
)

// formula is a program being written.
type formula struct {
	*frame
	steps []byte
	// operands are the nodes of constants and variables, and of the names to look up.
	operands       []func() ir.Value
	depth, lookups int
	isImpossible   bool
	// The variables that are used whole, and whether anything else is likely to be an array.
	variables []ir.Value
	hasOthers bool
}

func (f *frame) fused(n *python.Node) ir.Value {
	p := &formula{frame: f}
	if p.term(n, true); p.isImpossible {
		return f.expression(n)
	}
	// The number gives each place a cache of its own.
	program := f.fn.Str(string(p.steps) + " " + strconv.Itoa(len(f.placed)))
	result, ordinary, done := f.temp(ir.Object, n), f.newBlock(), f.newBlock()

	operands := []ir.Value{program, f.fn.Bool(p.hasOthers)}
	for _, slot := range p.variables {
		operands = append(operands, f.pure(ir.Peek, slot))
	}
	f.when(f.value(n, ir.MayFuse, operands...), ordinary)

	operands = []ir.Value{program}
	for _, operand := range p.operands {
		operands = append(operands, operand())
	}
	attempt, succeeded := f.value(n, ir.Formula, operands...), f.newBlock()
	f.block.BranchOn(ir.IfPresent, attempt, succeeded, ordinary)
	f.start(succeeded)
	f.move(result, attempt)
	f.block.JumpTo(done)

	f.start(ordinary)
	f.move(result, f.expression(n))
	f.leadTo(done)
	return result
}

// step appends a step that takes some values off the stack and leaves one.
func (p *formula) step(letter byte, takes int) {
	p.steps, p.depth = append(p.steps, letter), p.depth+1-takes
	if letter == 0 || p.depth >= deepestFormula || p.lookups > mostLookups || len(p.steps) > longestFormula {
		p.isImpossible = true
	}
}

func (p *formula) push(v ir.Value) {
	p.operands = append(p.operands, func() ir.Value { return v })
	p.step('v', 0)
}

func (p *formula) lookUp(letter byte, takes int, name ir.Value) {
	p.operands, p.lookups = append(p.operands, func() ir.Value { return name }), p.lookups+1
	p.step(letter, takes)
}

// term writes an expression. It is whole unless it is a key, a callee, or what an item or attribute is taken from.
func (p *formula) term(n *python.Node, isWhole bool) {
	if p.isImpossible {
		return
	}
	if c := p.constant(n); c != nil {
		p.push(p.fn.Const(c))
		return
	}
	switch n.Kind {
	case python.Name:
		p.variable(n, isWhole)
	case python.Attribute:
		p.note(n, isWhole)
		p.term(n.Get(python.FValue), false)
		p.lookUp('.', 1, p.mangled(n, python.FAttr))
	case python.Subscript:
		p.subscript(n, isWhole)
	case python.BinOp:
		p.operation(operatorSteps[operators[n.Op()]], isWhole, n.Get(python.FLeft), n.Get(python.FRight))
	case python.UnaryOp:
		p.operation(operatorSteps[operators[n.Op()]], isWhole, n.Get(python.FOperand))
	case python.Compare:
		p.isImpossible = len(n.List(python.FOps)) != 1
		p.operation(operatorSteps[operators[n.List(python.FOps)[0].Kind]], isWhole, n.Get(python.FLeft), n.List(python.FComparators)[0])
	case python.Call:
		p.callOf(n, isWhole)
	default:
		p.isImpossible = true
	}
}

func (p *formula) operation(letter byte, isWhole bool, operands ...*python.Node) {
	for _, operand := range operands {
		p.term(operand, isWhole)
	}
	p.step(letter, len(operands))
}

// note takes account of an operand that is no variable in a slot.
func (p *formula) note(n *python.Node, isWhole bool) {
	hint := p.hintAt(n)
	p.hasOthers = p.hasOthers || isWhole && (hint.IsArray() || hint.Sole().Kind == hints.Unknown && n.Kind != python.Subscript)
}

func (p *formula) variable(n *python.Node, isWhole bool) {
	symbol := p.symbolOf(n)
	if p.storageOf(symbol) == inGlobals {
		p.note(n, isWhole)
		p.lookUp('g', 0, p.fn.Str(symbol.Name))
		return
	}
	slot := p.slotOf(symbol)
	p.operands = append(p.operands, func() ir.Value { return p.pure(ir.Peek, slot) })
	p.step('v', 0)
	if p.storageOf(symbol) == inCell {
		p.note(n, isWhole)
		p.step('c', 1)
	} else if isWhole && !slices.Contains(p.variables, slot) {
		p.variables = append(p.variables, slot)
	}
}

func (p *formula) subscript(n *python.Node, isWhole bool) {
	key := n.Get(python.FSlice)
	keys, axes := []*python.Node{key}, "["
	if key.Kind == python.Tuple {
		// The comma tells a tuple of one key from the key, which matters to a list.
		keys, axes = key.List(python.FElts), "[,"
	}
	p.note(n, isWhole)
	p.term(n.Get(python.FValue), isWhole && slices.ContainsFunc(keys, func(k *python.Node) bool { return k.Kind == python.Slice }))
	for _, key := range keys {
		if key.Kind != python.Slice {
			p.term(key, false)
			axes += "i"
			continue
		}
		for _, field := range []python.Field{python.FLower, python.FUpper, python.FStep} {
			if bound := key.Get(field); bound != nil {
				p.term(bound, false)
			} else {
				p.push(p.none())
			}
		}
		axes += ":"
	}
	p.steps = append(p.steps, axes...)
	p.step(']', 1+strings.Count(axes, "i")+3*strings.Count(axes, ":"))
}

func (p *formula) callOf(n *python.Node, isWhole bool) {
	callee, args := n.Get(python.FFunc), n.List(python.FArgs)
	switch {
	case intrinsicName(n) == "fused":
		p.term(args[0], isWhole)
	case len(n.List(python.FKeywords)) > 0 || len(args) > 3:
		p.isImpossible = true
	case len(args) == 0 && callee.Kind == python.Attribute:
		p.operation(reductionSteps[callee.Str(python.FAttr)], isWhole, callee.Get(python.FValue))
	default:
		p.isImpossible = len(args) == 0
		p.term(callee, false)
		for _, arg := range args {
			p.term(arg, isWhole && !isNamed(callee, "len"))
		}
		p.step('0'+byte(len(args)), len(args)+1)
	}
}
