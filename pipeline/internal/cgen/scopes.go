package cgen

import (
	"fmt"
	"strconv"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// An inline scope, such as a comprehension on 3.11, has a frame for tracebacks and callees
// to see, which lies among the words of the function's own. Its variables are locals of the
// function, and the scope's frame gets a copy of each whenever that is stored.

// scopeHeaderWords is the room for a frame without slots. frames.h checks it.
const scopeHeaderWords = 12

// placeScopes gives each inline scope its part of the frame, after the other words.
func (frame *frame) placeScopes(f *ir.Func) {
	for _, scope := range f.Scopes {
		frame.scopes = append(frame.scopes, frame.words)
		frame.words += scopeHeaderWords + len(scope.Shown)
	}
}

func bareVariables(scope *ir.Func) string {
	var bare []byte
	for _, isBare := range scope.Bare {
		mark := byte('0')
		if isBare {
			mark = '1'
		}
		bare = append(bare, mark)
	}
	return quote(bare)
}

// openScope is an inline scope that has been entered, in a list from the innermost.
type openScope struct {
	number int
	outer  *openScope
}

func scopeNumber(f *ir.Func, op *ir.Op) int { return int(f.Values[op.Args[0]].Int) }

// after returns the scopes that are open once an operation is done.
func (open *openScope) after(f *ir.Func, op *ir.Op) *openScope {
	switch {
	case op.Prim == ir.EnterScope:
		return &openScope{scopeNumber(f, op), open}
	case op.Prim == ir.LeaveScope && open != nil:
		return open.outer
	}
	return open
}

// findOpenScopes returns the scopes that are open at the start of each block. They
// nest, so every way into a block gives the same.
func findOpenScopes(f *ir.Func, order []*ir.Block) []*openScope {
	starts := make([]*openScope, len(f.Blocks))
	for _, b := range order {
		open := starts[b.Index]
		reach := func(next *ir.Block) {
			if next != nil && starts[next.Index] == nil {
				starts[next.Index] = open
			}
		}
		for i := range b.Ops {
			reach(b.Ops[i].OnFail)
			open = open.after(f, &b.Ops[i])
		}
		reach(b.Next[0])
		reach(b.Next[1])
	}
	return starts
}

func (w *bodyWriter) enterScope(op *ir.Op) {
	number := scopeNumber(w.f, op)
	scope := w.f.Scopes[number-1]
	w.line(w.mark(op.Pos), fmt.Sprintf("pl_scope_enter(ts, fr, scope%d, %s, %d);", number, w.codeOf(scope), len(scope.Shown)))
	for i, slot := range scope.Shown {
		if slot >= 0 {
			w.line(fmt.Sprintf("pl_scope_show(scope%d, %d, %s);", number, i, w.value(w.f.Locals[slot])))
		}
	}
	w.at = -1
}

// stepOutOfScope returns the statements to put around an operation that belongs to a frame
// outside the innermost scope, as the addition of sum() does to that of a generator expression.
// If it fails, the scope is left at once, which sets the current frame again.
func (w *bodyWriter) stepOutOfScope(op *ir.Op) (before, after string) {
	if w.open == nil || op.Prim.Effect != ir.RunsCode || op.OnFail == nil || op.Pos < 0 {
		return "", ""
	}
	own, frame := int(w.f.Positions[op.Pos].Scope), "fr"
	if own == w.open.number {
		return "", ""
	} else if own != 0 {
		frame = "scope" + strconv.Itoa(own)
	}
	return "PL_CURRENT_FRAME(ts) = &" + frame + "->base; ", fmt.Sprintf(" PL_CURRENT_FRAME(ts) = &scope%d->base;", w.open.number)
}

// mirror returns the statements that show a local's new value in the frames of the open scopes.
func (w *bodyWriter) mirror(local ir.Value, value string) (text string) {
	for open := w.open; open != nil; open = open.outer {
		for i, slot := range w.f.Scopes[open.number-1].Shown {
			if slot == int(w.f.Values[local].Slot) {
				text += fmt.Sprintf("pl_scope_show(scope%d, %d, %s); ", open.number, i, value)
			}
		}
	}
	return text
}
