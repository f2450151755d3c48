package annotate

import (
	"cmp"
	"fmt"
	"math"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

const (
	// tripsPerLoop is how often a loop is taken to go round when no profile says.
	tripsPerLoop = 8
	// deepestCall bounds the loops that are counted around calls, and so ends the search in a recursion.
	deepestCall = 3
)

type frequency struct {
	weight     float64
	words, tag string
}

// frequencyOf says how often an operation of a function runs. isStep is set if it takes a loop's next item.
func (m *module) frequencyOf(f *function, e *expression, isStep bool) frequency {
	if f.profile != nil {
		runs := f.profile.Lines[e.span.line-int32(f.Line)]
		switch runs {
		case 0:
			return frequency{0, "It never ran in the profile.", "never ran"}
		case 1:
			return frequency{1, "It ran once in the profile.", "ran once"}
		}
		// A loop's header runs once for each item, but most of what is in it runs only at the start.
		weight := float64(runs)
		if !isStep && e.isLoopSource() {
			weight = math.Ceil(weight / tripsPerLoop)
		}
		return frequency{weight, "It ran " + withCommas(runs) + " times in the profile.", withCommas(runs) + " runs"}
	}
	depth := e.depth
	if isStep {
		depth++
	}
	weight := math.Pow(tripsPerLoop, float64(min(depth+f.callDepth, 12)))
	switch {
	case e.inHandler:
		return frequency{weight / tripsPerLoop / tripsPerLoop, "It runs only for an exception.", "on exception"}
	case depth == 0 && f.scope.Kind == scope.Module:
		return frequency{0, "It runs once.", "runs once"}
	case depth == 0 && f.callDepth == 0:
		return frequency{weight, "It runs at most once in a call.", ""}
	case depth == 0:
		return frequency{weight, "Its function is called from a loop, or by itself.", "called in a loop"}
	}
	loops := "in a loop"
	if depth > 1 {
		loops = fmt.Sprintf("in %d loops", depth)
	}
	if f.callDepth > 0 {
		return frequency{weight, "It lies " + loops + ", and its function is called from a loop, or by itself.", loops}
	}
	return frequency{weight, "It lies " + loops + ".", loops}
}

// isLoopSource reports whether a node is a part of what a for statement iterates over.
func (e *expression) isLoopSource() bool {
	for ; e.parent != nil && !e.IsStmt(); e = e.parent {
		if e.parent.Get(python.FIter) == e.Node {
			return true
		}
	}
	return e.Has(python.FIter)
}

func withCommas(number int64) string { return message.NewPrinter(language.English).Sprint(number) }

// followCalls finds each function's callDepth. It goes by names alone, which is good enough for a weight.
func (m *module) followCalls() {
	named := map[string][]*function{}
	for _, f := range m.functions {
		name := f.scope.Name
		if name == "__init__" {
			name = f.scope.Parent.Name
		}
		named[name] = append(named[name], f)
	}
	// asked has the greatest depth that each name has been called at, so that the search settles quickly.
	asked := map[string]int{}
	for changed := true; changed; {
		changed = false
		for _, e := range m.expressions {
			callee := e.Get(python.FFunc)
			name, depth := cmp.Or(callee.Str(python.FID), callee.Str(python.FAttr)), e.depth+e.function.callDepth
			if name == e.function.scope.Name && name != "__init__" {
				depth = max(depth, 1)
			}
			if depth = min(depth, deepestCall); name == "" || e.inHandler || depth <= asked[name] {
				continue
			}
			asked[name], changed = depth, true
			for _, f := range named[name] {
				f.callDepth = max(f.callDepth, depth)
			}
		}
	}
}
