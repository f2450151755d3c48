// Package names reads and writes globals and the cells of closures.
//
// Any code may rebind either, so a value is never taken for a constant. It is read through an
// inline cache, and read again only after an effect: `LIMIT * LIMIT` looks once.
package names

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/builtins"
)

// Knowledge is of globals and of the cells of closures.
var Knowledge = core.Knowledge{Handlers: map[*ir.Prim]core.Handler{
	ir.LoadGlobal: loadGlobal, ir.StoreGlobal: storeGlobal, ir.LoadCell: loadCell, ir.StoreCell: storeCell,
}}

var (
	peekGlobal  = ir.Guard("peek_global", ir.Object, ir.Name).Needing(ir.Namespaces).With(ir.GlobalCache.By(0)).AsSteady().Inlinable()
	peekBuiltin = ir.Guard("peek_builtin", ir.Object, ir.Name).Needing(ir.Namespaces).With(ir.GlobalCache.By(0)).AsSteady().Inlinable()
	// isOriginal(name, builtin) checks that a name means the original builtin.
	isOriginal    = ir.Guard("is_original", ir.Void, ir.Name, ir.Object).Needing(ir.Namespaces).With(originalCache.By(0)).AsSteady().Inlinable()
	originalCache = ir.Cache{Kind: "Original", ModuleWide: true}
	// ofFunction has their forms for inlined code of another module. Each takes the
	// function, the name, and the name qualified by that module, for the cache.
	ofFunction = map[*ir.Prim]*ir.Prim{
		peekGlobal:  ir.Guard("peek_global_of", ir.Object, ir.Object, ir.Name, ir.Name).With(ir.GlobalCache.By(2)).AsSteady(),
		peekBuiltin: ir.Guard("peek_builtin_of", ir.Object, ir.Object, ir.Name, ir.Name).With(ir.GlobalCache.By(2)).AsSteady(),
		isOriginal:  ir.Guard("is_original_of", ir.Void, ir.Object, ir.Name, ir.Name, ir.Object).With(originalCache.By(2)).AsSteady(),
	}
	// storeNumber(name, number, Bool that it is the first since an effect) gives the number's box.
	storeNumber = map[core.Kind]*ir.Prim{core.Integer: numberStore("store_global_int", ir.Int), core.Float: numberStore("store_global_float", ir.Float)}
	peekCell    = ir.Guard("peek_cell", ir.Object, ir.Object)
	cellPlace   = ir.Computation("cell_place", ir.Address, ir.Object)
)

// loadGlobal reads a global behind a guard where that can lead to something
// better than the general version has. Each guard makes the code longer.
func loadGlobal(b *core.Builder, op *ir.Op) bool {
	name, prim := b.NameArg(op, 0), peekGlobal
	hint := b.HintOf(op.Out[0])
	worthwhile := core.OperandKind(hint) != core.Unknown
	switch hint := hint.Sole(); hint.Kind {
	case hints.Builtin:
		row := builtins.Lookup(hint.Name)
		worthwhile = core.HasTypedForm(hint.Name) || row.PlainClass || hint.Name == "super" && isPlainSuper(b, op.Out[0])
		if hint.Name == name && (worthwhile || len(row.Shortcuts) > 0 && (b.IsInlining() || b.HasGuarded())) {
			prim, worthwhile = isOriginal, true
		} else if hint.Name == name {
			prim = peekBuiltin
		}
		worthwhile = worthwhile || b.InLoop() && strings.HasPrefix(hint.Name, "numpy.")
	case hints.Module:
		worthwhile = hint.Name == "math" || b.InLoop()
	case hints.Func, hints.ClassType, hints.Instance:
		worthwhile = true
	}
	if worthwhile = worthwhile || b.Read[b.Global(name)] != nil; b.Following().Prim == ir.IsBuiltin {
		worthwhile, prim = true, peekBuiltin
		if b.Walked().Values[b.Following().Args[1]].Symbol.Name == name {
			prim = isOriginal
		}
	}
	// Selection has its own forms for calls of the other builtins.
	if !worthwhile && !b.IsInlining() && (!b.HasGuarded() || prim == peekBuiltin) {
		return false
	}
	v := b.ReadOnce(b.Global(name), func() ir.Value { return lookUp(b, prim, name) })
	v.Expected = b.ConstantGlobal(name)
	return b.Define(op.Out[0], v)
}

// lookUp reads a global of the function being walked. A builtin that is found to be the original is a constant from then on.
func lookUp(b *core.Builder, prim *ir.Prim, name string) ir.Value {
	args, original := []ir.Value{b.Body.Str(name)}, []ir.Value(nil)
	if prim == isOriginal {
		original = append(original, b.Body.Builtin(name))
	}
	if function := b.ForeignFunction(); function != ir.NoValue {
		prim, args = ofFunction[prim], []ir.Value{function, args[0], b.Body.Str(b.Walked().Module.Name + ":" + name)}
	}
	if found := b.Emit(prim, append(args, original...)...); original == nil {
		return found
	}
	return original[0]
}

// isPlainSuper reports whether a value is the super of super().method. Selection has a form for super with arguments.
func isPlainSuper(b *core.Builder, super ir.Value) bool {
	return slices.ContainsFunc(b.Walked().Blocks, func(block *ir.Block) bool {
		return slices.ContainsFunc(block.Ops, func(op ir.Op) bool { return op.Prim == ir.LoadSuperMethod && op.Args[0] == super })
	})
}

func numberStore(name string, of ir.Type) *ir.Prim {
	prim := ir.Guard(name, ir.Object, ir.Name, of, ir.Bool).Needing(ir.Namespaces).With(ir.GlobalCache.By(0))
	prim.Effect = ir.Writes
	return prim
}

// storeGlobal writes a number into the box that the global has, and keeps it in a register for the next read.
func storeGlobal(b *core.Builder, op *ir.Op) bool {
	name, v := b.NameArg(op, 0), b.Operand(op.Args[1])
	if !v.IsSureScalar() || !v.Kind.IsIntOrFloat() || b.ForeignFunction() != ir.NoValue || b.Walked().Kind == ir.ModuleBody && !b.InLoop() {
		return false
	}
	// The global gets a box of its own, and a NaN equals only the very object.
	if v.Kind == core.Float && (!b.IsUnboxed(v) || b.IsInLocal(v) || b.IsUsedAgain(op, op.Args[1])) {
		b.Emit(core.RequireNotNaN, v.Raw)
	}
	box := b.Emit(storeNumber[v.Kind], b.Body.Str(name), v.Raw, b.Body.Bool(b.IsFirstSinceEffect(b.Global("<stored>"))))
	// A new global may move the entries of the dict.
	b.ForgetPlaces()
	b.StoredLeaf(b.Global(name), v, box)
	return b.Saved()
}

func loadCell(b *core.Builder, op *ir.Op) bool {
	cell := b.Operand(op.Args[0])
	if !b.IsInlining() && !b.HasGuarded() && b.HintOf(op.Out[0]).Sole() == hints.Nothing {
		return false
	}
	return b.Define(op.Out[0], b.ReadOnce(core.PartOf(cell, ""), func() ir.Value { return b.Emit(peekCell, b.Object(cell)) }))
}

func storeCell(b *core.Builder, op *ir.Op) bool {
	cell, v := b.Operand(op.Args[0]), b.Operand(op.Args[1])
	store := b.PrepareStore(v)
	store(b.Emit(cellPlace, b.Object(cell)), cell)
	return true
}
