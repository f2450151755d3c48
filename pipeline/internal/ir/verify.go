package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks the form of a function: edges, operands and results.
func (f *Func) Verify() error {
	if len(f.Blocks) == 0 || len(f.Locals) < f.NamedSlots() {
		return fmt.Errorf("%s: no entry block, or fewer slots than names", f.QualName)
	}
	for i, b := range f.Blocks {
		for j := range b.Ops {
			if err := f.verifyOp(&b.Ops[j]); err != nil {
				return fmt.Errorf("%s: b%d: %s: %w", f.QualName, i, f.describe(&b.Ops[j]), err)
			}
		}
		if err := f.verifyExit(b); err != nil {
			return fmt.Errorf("%s: b%d: %s: %w", f.QualName, i, exitNames[b.Exit], err)
		}
	}
	return nil
}

func (f *Func) verifyOp(op *Op) error {
	prim := op.Prim
	switch {
	case (op.OnFail != nil) != (prim.Fails != Never):
		return errors.New("a failure edge belongs on just the operations that can fail")
	case prim.Fails != Never && !prim.IsGuard() && int(op.Pos) >= len(f.Positions):
		return errors.New("no position")
	case prim.IsGuard() && !f.IsTyped:
		return errors.New("only a typed version has guards")
	case len(op.Args) < len(prim.Args):
		return errors.New("too few arguments")
	case len(op.Args) > len(prim.Args) && prim.Rest == Void:
		return errors.New("too many arguments")
	case prim == Yield && !f.Suspends():
		return errors.New("the function does not suspend")
	}
	for i, v := range op.Args {
		wanted := prim.Rest
		if i < len(prim.Args) {
			wanted = prim.Args[i]
		}
		if !f.holds(v) {
			return errors.New("an argument is no value")
		}
		if !f.Values[v].fits(wanted) {
			return fmt.Errorf("argument %d is no %s", i, wanted)
		}
	}
	result := prim.Result
	switch {
	case prim.Outs:
		result = Object
	case prim == Move && len(op.Out) == 1:
		result = f.Values[op.Args[0]].Type
	case prim == Receive && len(op.Out) == 1:
		result = f.Values[op.Out[0]].Type
	case len(op.Out) != min(int(result), 1):
		return errors.New("wrong number of results")
	}
	for _, v := range op.Out {
		if !f.holds(v) || f.Values[v].Class != Temp || f.Values[v].Type != result {
			return fmt.Errorf("a result must be a temporary %s", result)
		}
		if slices.Contains(op.Args, v) {
			return errors.New("it reads its own result")
		}
	}
	return nil
}

func (f *Func) holds(v Value) bool { return v > NoValue && int(v) < len(f.Values) }

// fits reports whether a value may be an operand of a type.
func (info *ValueInfo) fits(wanted Type) bool {
	if isLocal := info.Class == Local; isLocal || wanted == Slot {
		return isLocal && wanted == Slot
	}
	switch wanted {
	case Name:
		return info.Class == Const
	case Int:
		return info.Type == Int || info.Type == Bool
	case Scalar:
		return info.Type == Int || info.Type == Float || info.Type == Bool
	}
	return info.Type == wanted || wanted == Anything
}

func (f *Func) verifyExit(b *Block) (err error) {
	arg, targets := Void, 0
	switch b.Exit {
	case Unreachable:
		if len(b.Ops) == 0 || b.Ops[len(b.Ops)-1].Prim.Fails != Always {
			return errors.New("the last operation may succeed")
		}
	case Jump:
		targets = 1
	case Branch:
		arg, targets = Bool, 2
	case IfPresent:
		arg, targets = Object, 2
	case Return:
		arg = Object
	}
	if arg != Void && (!f.holds(b.Arg) || f.Values[b.Arg].Class == Local) || arg == Void && b.Arg != NoValue {
		return errors.New("wrong operand")
	}
	if returnsNumber := b.Exit == Return && f.IsTyped; arg != Void && f.Values[b.Arg].Type != arg && !returnsNumber {
		return fmt.Errorf("the operand is no %s", arg)
	}
	for i, next := range b.Next {
		if (next != nil) != (i < targets) {
			return errors.New("wrong number of targets")
		}
	}
	b.Successors(func(next *Block) {
		if next.Index == 0 || next.Index >= len(f.Blocks) || f.Blocks[next.Index] != next {
			err = errors.New("an edge leads to the entry, or out of the function")
		}
	})
	return err
}
