package infer

import (
	"encoding/binary"
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// A small helper, such as one that makes a grid or picks an item, is often used
// on several types. Were its calls merged, each caller would get the others'
// types back, so it has a variant for each combination of arguments.
const (
	maxVariants    = 10
	maxHelperNodes = 160
)

// isHelper reports a small def that does not recur and defines no function.
func isHelper(s *scope.Scope) bool {
	signature := s.Node.Get(python.FArgs)
	if s.Kind != scope.Function || s.Name == "__init__" || signature.Get(python.FVararg) != nil || signature.Get(python.FKwarg) != nil {
		return false
	}
	size := 0
	for _, statement := range s.Node.List(python.FBody) {
		statement.Walk(func(n *python.Node) bool {
			if size++; n.Is(python.FunctionDef, python.AsyncFunctionDef, python.Lambda, python.ClassDef) || reach.LastName(n.Get(python.FFunc)) == s.Name {
				size += maxHelperNodes
			}
			return size <= maxHelperNodes && n.Kind != python.Name
		})
	}
	return size <= maxHelperNodes
}

// variantFor returns the variant of a function for the values of its parameters.
func (in *inferrer) variantFor(f *function, args []set) *function {
	if !f.isHelper {
		return f
	}
	key := in.key[:0]
	for _, values := range args {
		// The sum does not depend on the order, and a collision only merges two variants.
		sum := uint32(0)
		for _, v := range values.only(1<<List | 1<<Set | 1<<Dict | 1<<Tuple | 1<<Function | 1<<Generator | 1<<Other) {
			sum += uint32(v.id) * uint32(v.id+1)
		}
		key = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(key, sum), uint32(values.kinds()&^vague))
	}
	in.key = key
	at := slices.IndexFunc(f.variants, func(variant *function) bool { return variant.signature == string(key) })
	switch {
	case at >= 0:
		return f.variants[at]
	case len(f.variants) == maxVariants || in.recording && len(f.variants) > 0:
		return f.variants[len(f.variants)-1]
	}
	variant := f
	if len(f.variants) > 0 {
		variant = in.copyFunction(f)
	}
	variant.signature, f.variants = string(key), append(f.variants, variant)
	return variant
}

func (in *inferrer) copyFunction(f *function) *function {
	variant := &function{scope: f.scope, value: f.value, positional: f.positional, states: map[*reach.Def]*cell{}}
	variant.result = cell{into: []*cell{&variant.everyResult}, observed: f.result.observed}
	locals := in.localsOf(f.scope)
	for _, d := range locals {
		variant.states[d] = &cell{observed: in.states[d.ID].observed}
	}
	for _, d := range locals {
		in.linkState(d, variant)
	}
	for _, p := range f.parameters {
		variant.parameters = append(variant.parameters, &parameter{node: p.node, state: variant.states[in.graph.Writes.Of(p.node)]})
	}
	return variant
}

func (in *inferrer) localsOf(function *scope.Scope) []*reach.Def {
	if in.locals == nil {
		in.locals = map[*scope.Scope][]*reach.Def{}
		for _, d := range in.graph.Defs {
			if d.Symbol == nil {
				continue
			}
			owner := d.Symbol.Scope
			for owner.Kind == scope.Comprehension || owner.Kind == scope.GeneratorExp {
				owner = owner.Parent
			}
			if owner.Kind == scope.Function {
				in.locals[owner] = append(in.locals[owner], d)
			}
		}
	}
	return in.locals[function]
}

// stateIn returns the cell of a Def for code in a variant of a function, which may be nil.
func (in *inferrer) stateIn(f *function, d *reach.Def) *cell {
	if f != nil && f.states[d] != nil {
		return f.states[d]
	}
	return &in.states[d.ID]
}

// variantAround returns the copy of a function that is running, if a node lies in it.
func (in *inferrer) variantAround(n *python.Node) *function {
	if in.current == nil || in.current.function == nil || in.current.function.states == nil || n == nil {
		return nil
	}
	if f := in.current.function; f.scope.Node.Start < n.Start && n.End <= f.scope.Node.End {
		return f
	}
	return nil
}

// hasVariants reports whether a unit's code runs in more than one variant.
func (u *unit) hasVariants() bool {
	return u.function != nil && len(u.function.value.function.variants) > 1
}
