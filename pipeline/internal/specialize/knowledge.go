package specialize

import "github.com/pleach/pleach/pipeline/internal/ir"

// handler writes a better form of an operation and gives true, or gives false to leave it
// to the next. It must check all that it assumes before it has any effect.
type handler func(*builder, *ir.Op) bool

// knowledge is what the optimiser knows of one kind of value.
type knowledge struct {
	// Handlers is by primitive, and Operator is for all arithmetic and comparisons.
	Handlers map[*ir.Prim]handler
	Operator handler
	// Builtins has the forms that the table of builtins names.
	Builtins map[string]builtinForm
}

// builtinForm builds the call of a builtin without making it.
type builtinForm struct {
	// Takes says whether it applies to arguments of their likely kinds.
	Takes func(args []*value) bool
	Apply func(b *builder, args []*value) *value
}

// eachLikely makes a test that holds if every argument is likely to be of a kind that passes another.
func eachLikely(test func(kind) bool) func([]*value) bool {
	return func(args []*value) bool {
		for _, v := range args {
			if !test(v.likely()) {
				return false
			}
		}
		return true
	}
}

// Tests for [builtinForm.Takes].
var (
	anyArguments = eachLikely(func(kind) bool { return true })
	allNumbers   = eachLikely(kind.isNumber)
	allInts      = eachLikely(func(k kind) bool { return k == integer })
)

// ownKnowledge is of what every kind of value goes through: variables, identity and polls.
func ownKnowledge() knowledge {
	return knowledge{Handlers: map[*ir.Prim]handler{
		ir.Move: (*builder).alias, ir.BoxBool: (*builder).alias, ir.Keep: func(*builder, *ir.Op) bool { return true },
		ir.Load: (*builder).load, ir.LoadBound: (*builder).load, ir.Peek: (*builder).peek,
		ir.Store: (*builder).store, ir.Init: (*builder).store,
		ir.Poll: (*builder).poll, ir.EnterScope: (*builder).enterScope, ir.LeaveScope: (*builder).leaveScope,
		ir.Is: (*builder).is, ir.Not: (*builder).not, ir.IsBuiltin: (*builder).isBuiltin,
	}}
}

// operation offers an operation to each handler in turn, and else writes it as it is.
func (b *builder) operation(op *ir.Op) {
	for i := range b.known {
		handle := b.known[i].Handlers[op.Prim]
		if op.Prim.Operator != 0 {
			handle = b.known[i].Operator
		}
		if handle != nil && (handle(b, op) || b.gaveUp) {
			return
		}
	}
	// A tiny function gains from a typed version even so: it needs no frame for plain operands.
	if op.Prim.PlainOnAtoms && b.top.Size() <= largestTiny {
		b.saved()
	}
	b.generic(op)
}

// builtinFormFor returns the first form of a name that takes some arguments, or nil.
func (b *builder) builtinFormFor(name string, args []*value) *builtinForm {
	for i := range b.known {
		if form, known := b.known[i].Builtins[name]; known && form.Takes(args) {
			return &form
		}
	}
	return nil
}
