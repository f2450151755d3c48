// Package ir is the typed register form between the syntax tree and C.
//
// A function is a graph of blocks. A block is a run of operations and one exit.
// Each operation applies a [Prim], which is a row of a table, and names the block
// that control goes to if it fails. For `return x + 1`:
//
//	b0:
//		o3 = load_bound(%x)
//		o5 = add(o3, 1) else b1
//		return o5
//	b1:
//		traceback()
//		unwind
//
// An operand is a local (%x), a temporary whose letter gives its type, a constant, an
// immediate or a [Symbol]. [Func.Verify] checks each against the primitive's row.
//
// Lowering never counts references: a temporary holds its object until its last use,
// and a local until it is overwritten or the call ends, as in CPython.
//
// A function has one general version, and any number of typed ones; see [Version].
// Each place where a typed version may deoptimise has a [FrameState].
package ir

import (
	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"slices"
)

// Module is one source file.
type Module struct {
	Name  string // dotted
	Minor int    // of the target CPython
	// Funcs starts with the module's body.
	Funcs     []*Func
	Constants Pool
	// Methods and Slots have the names that the module's classes define as such.
	Methods, Slots map[string]bool
}

// FuncKind says what sort of block of source a function is.
type FuncKind uint8

// The kinds of function.
const (
	Function FuncKind = iota
	ModuleBody
	// Auxiliary is a class body, or the scope of type parameters, annotations or an
	// alias's value. It is always interpreted.
	Auxiliary
	// InlineScope describes a frame, such as a comprehension's, whose code is
	// part of another function. It has no blocks and no locals.
	InlineScope
)

// Bits of Func.Flags. They are those of a code object's co_flags.
const (
	FlagVarArgs        = 0x4
	FlagVarKeywords    = 0x8
	FlagGenerator      = 0x20
	FlagCoroutine      = 0x80
	FlagAsyncGenerator = 0x200
)

// Func is a function, a class body or a module body.
type Func struct {
	Module *Module
	Index  int // in Module.Funcs
	Kind   FuncKind
	// Hints is what is likely of it. It is nil in tests.
	Hints          *hints.Function
	Name, QualName string
	FirstLine      int
	// Code is the target's own code object. It is nil for unreachable code, and in tests.
	Code *bytecode.Code
	// Interpreted says why the code object runs in place of native code, or is empty.
	// Such a function has no blocks, but for a module's body, which other passes learn from.
	Interpreted string
	// Reserved is the operand of ReserveAttributes for the class of a class body, or nil.
	Reserved *Constant
	Flags    int
	// ArgCount includes the PosOnlyCount parameters.
	ArgCount, PosOnlyCount, KwOnlyCount int
	// The names that the code object lists. The frame's first slots are theirs:
	// VarNames, the CellVars that are not in VarNames, then FreeVars. On entry
	// the parameters' slots hold the arguments and the FreeVars' hold cells.
	VarNames, CellVars, FreeVars []string
	// Reflective functions name a builtin that looks at their frame as a whole,
	// and that may fill a slot which their own code has not assigned.
	Reflective bool

	// Locals has one value for each slot: the named ones, then hidden ones.
	Locals []Value
	Values []ValueInfo
	// Blocks starts with the entry, to which nothing may jump.
	Blocks    []*Block
	Positions []Position
	// Scopes are the frames that EnterScope pushes; see [Position].
	Scopes []*Func
	// Shown has, for each variable of an InlineScope, the slot that holds it in the function
	// around, or -1. Bare says which of its FreeVars are there without a cell.
	Shown []int
	Bare  []bool

	// Versions are its speculative versions. A call starts in the first that accepts its arguments.
	Versions []*Version
	// Fingerprint is how other modules know it, or 0 if none of them asks; see [Func.Digest].
	Fingerprint uint64
	// Untyped says why it has none.
	Untyped string
	// IsTyped marks the body of such a version.
	IsTyped bool
	// Shadows are the forms in which such a body keeps locals out of their slots; see [Shadow].
	Shadows []*ValueState
	// Kernels are the copies of such a body's loops over arrays.
	Kernels []*Kernel

	interned map[valueKey]Value
}

// Position is a span of source. Lines start at 1 and columns are in bytes.
type Position struct {
	Line, EndLine, Col, EndCol int32
	// Scope is 0 for the function's own frame, or 1 + an index into Scopes.
	Scope int32
}

// Op is one operation.
type Op struct {
	Prim *Prim
	Out  []Value
	Args []Value
	// OnFail is set exactly when the primitive can fail. No result is assigned
	// on that edge, and stolen arguments are gone on both.
	OnFail *Block
	// Pos is an index into Func.Positions.
	Pos int32
	// Glued forbids releasing anything between the operation before and this
	// one, which relies on what that one checked.
	Glued bool
}

// Exit is the way in which a block ends.
type Exit uint8

// The exits of a block.
const (
	Unreachable Exit = iota // after an operation that always fails
	Jump                    // to Next[0]
	Branch                  // to Next[0] if the Bool Arg is true, else Next[1]
	IfPresent               // to Next[0] unless the object Arg is null, else Next[1]
	Return                  // Arg
	Unwind                  // leave with the pending exception
	Transfer                // continue in the function's other version; see [FrameState]
)

// Block is a run of operations. Only a failure leaves it early.
type Block struct {
	Index int // in Func.Blocks
	Ops   []Op
	Exit  Exit
	Arg   Value
	Next  [2]*Block
	// State describes a Transfer.
	State *FrameState
	// Point, if not 0, is the number by which the other version enters here.
	Point int
	// Hot blocks get inline fast paths.
	Hot bool
}

// NewFunc adds an empty function to the module.
func (m *Module) NewFunc(kind FuncKind, likely *hints.Function) *Func {
	f := &Func{Module: m, Index: len(m.Funcs), Kind: kind, Hints: likely, Values: make([]ValueInfo, 1)}
	m.Funcs = append(m.Funcs, f)
	return f
}

// HasBlocks reports whether a function has been lowered.
func (f *Func) HasBlocks() bool { return len(f.Blocks) > 0 }

// IsNative reports whether a function gets C of its own.
func (f *Func) IsNative() bool { return f.HasBlocks() && f.Interpreted == "" }

// IsShownByScope reports whether the frame of an inline scope shows a slot too.
func (f *Func) IsShownByScope(slot int) bool {
	return slices.ContainsFunc(f.Scopes, func(scope *Func) bool { return slices.Contains(scope.Shown, slot) })
}

// NewBlock adds an empty block.
func (f *Func) NewBlock() *Block {
	b := &Block{Index: len(f.Blocks)}
	f.Blocks = append(f.Blocks, b)
	return b
}

// At returns an index of a position, for [Op.Pos]. Equal positions may have different ones.
func (f *Func) At(p Position) int32 {
	if len(f.Positions) == 0 || f.Positions[len(f.Positions)-1] != p {
		f.Positions = append(f.Positions, p)
	}
	return int32(len(f.Positions) - 1)
}

// ParamCount counts the slots that arguments fill, *args and **kwargs included.
func (f *Func) ParamCount() int {
	count := f.ArgCount + f.KwOnlyCount
	if f.Flags&FlagVarArgs != 0 {
		count++
	}
	if f.Flags&FlagVarKeywords != 0 {
		count++
	}
	return count
}

// Suspends reports whether a call makes a generator or a coroutine.
func (f *Func) Suspends() bool {
	return f.Flags&(FlagGenerator|FlagCoroutine|FlagAsyncGenerator) != 0
}

// JumpTo ends the block with a jump.
func (b *Block) JumpTo(target *Block) {
	b.Exit, b.Arg, b.Next = Jump, NoValue, [2]*Block{target}
}

// BranchOn ends the block with a Branch or an IfPresent.
func (b *Block) BranchOn(exit Exit, arg Value, yes, no *Block) {
	b.Exit, b.Arg, b.Next = exit, arg, [2]*Block{yes, no}
}

// Successors calls visit for the target of every edge, failures included.
func (b *Block) Successors(visit func(*Block)) {
	var last *Block
	for i := range b.Ops {
		if target := b.Ops[i].OnFail; target != nil && target != last {
			last = target
			visit(target)
		}
	}
	for _, target := range b.Next {
		if target != nil {
			visit(target)
		}
	}
}

// ExitUses calls visit for each value that the block's exit reads.
func (b *Block) ExitUses(visit func(Value)) {
	if b.Arg != NoValue {
		visit(b.Arg)
	}
	if b.State != nil {
		for _, v := range b.State.Carried() {
			visit(v)
		}
	}
}

// Binds reports whether the operation assigns the local that is its first argument.
func (op *Op) Binds() bool { return op.Prim.Binds }

// Shadows reports whether the operation puts off assigning the local that is its first argument.
func (op *Op) Shadows() bool { return op.Prim == Shadow || op.Prim == ShadowIfEmpty }

// ShadowOf returns the form in which such an operation keeps the value.
func (f *Func) ShadowOf(op *Op) *ValueState {
	return f.Shadows[f.Values[op.Args[1]].Int]
}

// Size counts the function's operations.
func (f *Func) Size() (count int) {
	for _, b := range f.Blocks {
		count += len(b.Ops)
	}
	return count
}
