package kernels

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/arrays"
)

// invariants finds what has one value on every turn of a loop, and moves it ahead of the loop.
// That needs no proof that the loop would reach it: a guard that fails there only fails the kernel.
type invariants struct {
	f    *ir.Func
	loop *region
	// definitions has the operations of the loop that assign each temporary.
	definitions map[ir.Value][]ir.Op
	// isCarried marks those that have a value on entry too.
	isCarried map[ir.Value]bool
	// origins has, for a temporary that only ever copies one other value, that value.
	origins map[ir.Value]ir.Value
	// hoisted has the new temporary of each that has moved, and byText those by their operations.
	hoisted map[ir.Value]ir.Value
	byText  map[string]ir.Value
}

// findInvariants is for a loop among some blocks.
func findInvariants(f *ir.Func, blocks []*ir.Block, loop *region) *invariants {
	in := &invariants{
		f: f, loop: loop, definitions: map[ir.Value][]ir.Op{}, isCarried: map[ir.Value]bool{},
		origins: map[ir.Value]ir.Value{}, hoisted: map[ir.Value]ir.Value{}, byText: map[string]ir.Value{},
	}
	for _, block := range blocks {
		for _, op := range block.Ops {
			for _, v := range op.Out {
				if loop.has[block] {
					in.definitions[v] = append(in.definitions[v], op)
				} else {
					in.isCarried[v] = true
				}
			}
		}
	}
	for v := range in.definitions {
		if sources := in.sourcesOf(v, map[ir.Value]bool{}, nil); len(sources) == 1 && in.isCopy(v) {
			in.origins[v] = sources[0]
		}
	}
	return in
}

func (in *invariants) isCopy(v ir.Value) bool {
	return len(in.definitions[v]) > 0 && !slices.ContainsFunc(in.definitions[v], func(op ir.Op) bool { return op.Prim != ir.Move })
}

// sourcesOf follows moves back to where a temporary's values come from.
func (in *invariants) sourcesOf(v ir.Value, seen map[ir.Value]bool, sources []ir.Value) []ir.Value {
	if seen[v] {
		return sources
	}
	if seen[v] = true; !in.isCopy(v) {
		return append(sources, v)
	}
	if in.isCarried[v] {
		sources = append(sources, v)
	}
	for _, op := range in.definitions[v] {
		sources = in.sourcesOf(op.Args[0], seen, sources)
	}
	return sources
}

// outside returns the value that a temporary equals ahead of the loop, or NoValue if it varies.
func (in *invariants) outside(v ir.Value) ir.Value {
	origin, isCopy := in.origins[v]
	switch {
	case len(in.definitions[v]) == 0, isCopy && origin == v:
		return v
	case isCopy && (!in.isCopy(origin) || in.origins[origin] == origin):
		return in.outside(origin)
	}
	return in.hoisted[v]
}

func (in *invariants) renamed(v ir.Value) ir.Value {
	if outside := in.outside(v); outside != ir.NoValue {
		return outside
	}
	return v
}

// isLeftToItsBranch reports a guard on numbers that may well fail where its branch is not taken.
// Nothing that moves can rely on it, since it gives a result or only checks a float.
func isLeftToItsBranch(f *ir.Func, op *ir.Op) bool {
	return op.Prim.IsGuard() && (len(op.Out) > 0 || op.Prim == arrays.RequireInRange) &&
		!slices.ContainsFunc(op.Args, func(v ir.Value) bool { return !isNumber(f, v) })
}

// hoist moves the invariant operations of a block to where place says, and renames the operands of the rest.
func (in *invariants) hoist(block *ir.Block, place func(op *ir.Op) (to writer, moves bool)) {
	var kept []ir.Op
	for _, op := range block.Ops {
		isInvariant := !op.Prim.ReadsNumbers && op.Prim != ir.Move && (op.Prim.IsGuard() || len(op.Out) == 1 && len(in.definitions[op.Out[0]]) == 1)
		op.Args = slices.Clone(op.Args)
		for i, v := range op.Args {
			isInvariant, op.Args[i] = isInvariant && in.outside(v) != ir.NoValue, in.renamed(v)
		}
		if op.Prim == ir.Move && in.outside(op.Out[0]) != ir.NoValue {
			continue
		}
		var to writer
		if isInvariant {
			to, isInvariant = place(&op)
		}
		if !isInvariant {
			kept = append(kept, op)
			continue
		}
		text := fmt.Sprint(op.Prim.Name, op.Args)
		result, isDone := in.byText[text]
		if original := op.Out; !isDone {
			if len(original) == 1 {
				result = twin(in.f, original[0])
			}
			to.append(ir.Op{Prim: op.Prim, Args: op.Args, Out: []ir.Value{result}[:len(original)]})
			in.byText[text] = result
		}
		if len(op.Out) == 1 {
			in.hoisted[op.Out[0]] = result
		}
	}
	if block.Ops = kept; block.Arg != ir.NoValue {
		block.Arg = in.renamed(block.Arg)
	}
}
