package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// survey is what must be known of a whole module before any of it is lowered.
type survey struct {
	target int // minor version
	// reflective scopes name a builtin that looks at their frame as a whole.
	reflective map[*scope.Scope]bool
	// startsDebugger has the scopes that name a way to start one.
	startsDebugger map[*scope.Scope]bool
	// moduleLoops says that the module's body has a loop of its own.
	moduleLoops bool
	// inCell has the variables that a real function closes over. A variable that
	// only inline comprehensions share needs no cell.
	inCell map[*scope.Symbol]bool
	// imported has the globals that an import binds.
	imported map[string]bool
	// deferred numbers the annotations of the module's variables, from 3.14.
	deferred map[*python.Node]int
	// annotatesInFinally says that one of them is in a clause that the target compiles twice,
	// and so numbers in another way.
	annotatesInFinally bool
}

var reflectiveNames = []string{"locals", "vars", "dir", "eval", "exec"}

func surveyModule(root *python.Node, minor int) *survey {
	s := &survey{
		target: minor, reflective: map[*scope.Scope]bool{}, inCell: map[*scope.Symbol]bool{},
		imported: map[string]bool{}, startsDebugger: map[*scope.Scope]bool{}, deferred: map[*python.Node]int{},
	}
	s.visit(root, nil, false)
	s.findCells(scope.Of(root))
	return s
}

func isNested(s *scope.Scope) bool {
	return s.Kind == scope.Comprehension || s.Kind == scope.GeneratorExp
}

func (s *survey) visit(n *python.Node, within *scope.Scope, inFinally bool) {
	switch n.Kind {
	case python.Name:
		s.visitName(n)
		return
	case python.Constant:
		return
	case python.Attribute:
		if name := n.Str(python.FAttr); name == "set_trace" || name == "f_trace" && n.Ctx() == python.Store {
			s.startsDebugger[within.Host()] = true
		}
	case python.For, python.ForRange, python.While, python.Nested:
		s.moduleLoops = s.moduleLoops || within.Kind == scope.Module
	case python.Call:
		if args := n.List(python.FArgs); len(args) == 1 && args[0].Kind != python.Starred && isNamed(n.Get(python.FFunc), "vars", "dir") {
			s.visit(args[0], within, inFinally)
			return
		}
	case python.Alias:
		if symbol := scope.SymbolOf(n); symbol != nil && within.Kind == scope.Module {
			s.imported[symbol.Name] = true
		}
	case python.Annotate:
		if n.Str(python.FName) != "" && within.Kind == scope.Module && scope.AnnotationsOf(within.Node) != nil {
			s.deferred[n], s.annotatesInFinally = len(s.deferred), s.annotatesInFinally || inFinally
		}
	}
	if opened := scope.Of(n); opened != nil {
		within = opened
	}
	for field, child := range n.Children() {
		s.visit(child, within, inFinally || field == python.FFinalbody)
	}
}

func isNamed(n *python.Node, ids ...string) bool {
	return n.Is(python.Name) && slices.Contains(ids, n.Str(python.FID))
}

func (s *survey) visitName(n *python.Node) {
	symbol := scope.SymbolOf(n)
	if symbol == nil || !symbol.IsGlobal() {
		return
	}
	if symbol.Name == "breakpoint" || symbol.Name == "set_trace" {
		s.startsDebugger[symbol.Scope.Host()] = true
	}
	if slices.Contains(reflectiveNames, symbol.Name) || symbol.Name == "super" && isNested(symbol.Scope) {
		s.reflect(symbol.Scope)
	}
}

// reflect marks a scope and, for a comprehension, those whose frame it might share.
func (s *survey) reflect(within *scope.Scope) {
	for s.reflective[within] = true; within.Kind == scope.Comprehension; s.reflective[within] = true {
		within = within.Parent
	}
}

// runsInline reports whether a scope's code is part of its parent's. Where CPython
// gives it a frame, it gets one too, but that frame cannot be suspended.
func (s *survey) runsInline(inner *scope.Scope) bool {
	return inner.Inlined || inner.Kind == scope.Comprehension && s.target == 11 && !inner.Coroutine && !s.reflective[inner]
}

func (s *survey) findCells(outer *scope.Scope) {
	for _, symbol := range outer.Symbols {
		// super() takes its first argument out of the cell that the code object promises.
		if symbol.Binding == scope.Cell && (s.reflective[outer] || symbol == outer.Symbols[0] && slices.Contains(outer.FreeVars, "__class__")) {
			s.inCell[symbol] = true
		}
	}
	for _, cell := range [...]*scope.Symbol{outer.ClassCell, outer.ClassDict} {
		if cell != nil {
			s.inCell[cell] = true
		}
	}
	for _, inner := range outer.Children {
		if !s.runsInline(inner) {
			for _, origin := range inner.Closure {
				s.inCell[origin] = true
			}
		}
		s.findCells(inner)
	}
}

// flagsOf returns the kind of function that a scope's body makes it.
func flagsOf(s *scope.Scope) int {
	switch {
	case s.Coroutine && s.Generator:
		return ir.FlagAsyncGenerator
	case s.Coroutine:
		return ir.FlagCoroutine
	case s.Generator:
		return ir.FlagGenerator
	}
	return 0
}
