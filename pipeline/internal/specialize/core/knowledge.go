package core

import "github.com/pleach/pleach/pipeline/internal/ir"

// Handler writes a better form of an operation and gives true, or gives false to leave it
// to the next. It must check all that it assumes before it has any effect.
type Handler func(*Builder, *ir.Op) bool

// Knowledge is what the optimiser knows of one kind of value.
type Knowledge struct {
	// Handlers is by primitive, and Operator is for all arithmetic and comparisons.
	Handlers map[*ir.Prim]Handler
	Operator Handler
	// Builtins has the forms that the table of builtins names.
	Builtins map[string]BuiltinForm
	// Finish, if set, is a pass over each typed version once that is complete and tidy.
	Finish func(*ir.Func)
}

// BuiltinForm builds the call of a builtin without making it.
type BuiltinForm struct {
	// Takes says whether it applies to arguments of their likely kinds.
	Takes func(args []*Value) bool
	Apply func(b *Builder, args []*Value) *Value
}

// EachLikely makes a test that holds if every argument is likely to be of a kind that passes another.
func EachLikely(test func(Kind) bool) func([]*Value) bool {
	return func(args []*Value) bool {
		for _, v := range args {
			if !test(v.Likely()) {
				return false
			}
		}
		return true
	}
}

// Tests for [BuiltinForm.Takes].
var (
	AnyArguments = EachLikely(func(Kind) bool { return true })
	AllNumbers   = EachLikely(Kind.IsNumber)
	AllInts      = EachLikely(func(k Kind) bool { return k == Integer })
)

// ownKnowledge is of what every kind of value goes through: variables, identity and polls.
func ownKnowledge() Knowledge {
	return Knowledge{Handlers: map[*ir.Prim]Handler{
		ir.Move: (*Builder).alias, ir.BoxBool: (*Builder).alias, ir.Keep: func(*Builder, *ir.Op) bool { return true },
		ir.Load: (*Builder).load, ir.LoadBound: (*Builder).load, ir.Peek: (*Builder).peek,
		ir.Store: (*Builder).store, ir.Init: (*Builder).store,
		ir.Poll: (*Builder).poll, ir.EnterScope: (*Builder).enterScope, ir.LeaveScope: (*Builder).leaveScope,
		ir.Is: (*Builder).is, ir.Not: (*Builder).not, ir.IsBuiltin: (*Builder).isBuiltin,
	}}
}

// operation offers an operation to each handler in turn, and else writes it as it is.
func (b *Builder) operation(op *ir.Op) {
	for i := range b.known {
		handle := b.known[i].Handlers[op.Prim]
		if op.Prim.Operator != 0 {
			handle = b.known[i].Operator
		}
		if handle != nil && (handle(b, op) || b.GaveUp) {
			return
		}
	}
	// A tiny function gains from a typed version even so: it needs no frame for plain operands.
	if op.Prim.PlainOnAtoms && b.top.Size() <= largestTiny {
		b.Saved()
	}
	b.Generic(op)
}

// builtinFormFor returns the first form of a name that takes some arguments, or nil.
func (b *Builder) builtinFormFor(name string, args []*Value) *BuiltinForm {
	for i := range b.known {
		if form, known := b.known[i].Builtins[name]; known && form.Takes(args) {
			return &form
		}
	}
	return nil
}
