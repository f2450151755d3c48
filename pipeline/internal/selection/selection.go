// Package selection replaces general primitives by cheaper ones, where the
// code around an operation shows which will do: a constant operand, the name
// of a builtin, the count of arguments. It knows no types, so each replacement
// tests what it expects and otherwise does what the original did.
package selection

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A choice may rewrite the i-th operation of a block, and reports whether it did.
type choice func(s *selector, b *ir.Block, i int) bool

// choices are tried in order, for the primitive that each is about.
var choices = map[*ir.Prim][]choice{
	ir.Call:            {(*selector).explicitSuper, (*selector).instanceTest, (*selector).builtinCall, (*selector).shortCall},
	ir.CallMethod:      {(*selector).builtinMethod, (*selector).shortMethodCall},
	ir.LoadGlobal:      {(*selector).builtinName},
	ir.GetAttr:         {(*selector).attributePlace},
	ir.Contains:        {(*selector).constantText},
	ir.GetItem:         {(*selector).constantIndex},
	ir.Binary[ir.Add]:  {(*selector).growingText, (*selector).constantStep},
	ir.InPlace[ir.Add]: {(*selector).growingText, (*selector).constantStep},
	ir.Binary[ir.Sub]:  {(*selector).constantStep},
	ir.InPlace[ir.Sub]: {(*selector).constantStep},
	ir.Test[ir.Lt]:     {(*selector).constantTest},
	ir.Test[ir.Le]:     {(*selector).constantTest},
	ir.Test[ir.Eq]:     {(*selector).constantTest},
	ir.Test[ir.Ne]:     {(*selector).constantTest},
	ir.Test[ir.Gt]:     {(*selector).constantTest},
	ir.Test[ir.Ge]:     {(*selector).constantTest},
}

type selector struct {
	f     *ir.Func
	names names
	temps []temp // by value
}

// temp is what is known of a value's assignments and uses.
type temp struct {
	source        *ir.Op // one that assigns it, and the first that is no Receive
	sources, uses int
}

// For returns the pass for a module's functions. It rewrites each in place, before its references are counted.
func For(module *ir.Module) func(*ir.Func) {
	names := surveyNames(module)
	return func(f *ir.Func) {
		(&selector{f: f, names: names, temps: make([]temp, len(f.Values))}).run()
	}
}

func (s *selector) run() {
	f := s.f
	for _, b := range f.Blocks {
		s.note(b)
	}
	for _, b := range f.Blocks {
		for i := range b.Ops {
			for _, choose := range choices[b.Ops[i].Prim] {
				if choose(s, b, i) {
					break
				}
			}
		}
	}
	for _, b := range f.Blocks {
		b.Ops = slices.DeleteFunc(b.Ops, func(op ir.Op) bool { return op.Prim == nil })
	}
}

func (s *selector) note(b *ir.Block) {
	for i := range b.Ops {
		op := &b.Ops[i]
		for _, v := range op.Args {
			s.temps[v].uses++
		}
		for _, v := range op.Out {
			t := &s.temps[v]
			if t.sources++; t.source == nil || t.source.Prim == ir.Receive {
				t.source = op
			}
		}
	}
	b.ExitUses(func(v ir.Value) { s.temps[v].uses++ })
}

// madeBy returns an operation that assigns a value, if it applies the primitive.
func (s *selector) madeBy(v ir.Value, prim *ir.Prim) *ir.Op {
	if source := s.temps[v].source; source != nil && source.Prim == prim {
		return source
	}
	return nil
}

// private reports whether a value only passes from one operation to one other.
func (s *selector) private(v ir.Value) bool { return s.temps[v].sources == 1 && s.temps[v].uses == 1 }

func (s *selector) constant(v ir.Value, kind ir.ConstantKind) *ir.Constant {
	if c := s.f.Values[v].Constant; c != nil && c.Kind == kind {
		return c
	}
	return nil
}

// opAt returns an operation of a block, or one without a primitive past either end.
func opAt(b *ir.Block, i int) *ir.Op {
	if i < 0 || i >= len(b.Ops) {
		return &ir.Op{}
	}
	return &b.Ops[i]
}

// remove marks an operation whose work another has taken over.
func remove(op *ir.Op) { op.Prim = nil }
