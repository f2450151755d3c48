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
	// reflective scopes may look at their own frame.
	reflective map[*scope.Scope]bool
	// readsFrames says that some function may look at the variables of its caller.
	readsFrames bool
	// inCell has the variables that a real function closes over. A variable that
	// only inline comprehensions share needs no cell.
	inCell map[*scope.Symbol]bool
	// imported has the globals that an import binds.
	imported map[string]bool
	// deferred has the annotations of each class and of the module, from 3.14.
	deferred map[*scope.Scope][]*python.Node
	// conditionals numbers those that count only once their statement has run.
	conditionals map[*python.Node]int
	futures      int
}

var futureFlags = map[string]int{"annotations": 0x1000000, "barry_as_FLUFL": 0x400000}

// Functions that can reach their caller's variables, as bare names and as attributes.
var (
	reflectiveNames      = []string{"locals", "vars", "dir", "eval", "exec", "breakpoint", "_getframe", "currentframe"}
	reflectiveAttributes = []string{"locals", "eval", "exec", "set_trace", "_getframe", "currentframe", "f_locals"}
)

func surveyModule(root *python.Node, minor int) *survey {
	s := &survey{
		target: minor, reflective: map[*scope.Scope]bool{}, inCell: map[*scope.Symbol]bool{},
		imported: map[string]bool{}, deferred: map[*scope.Scope][]*python.Node{}, conditionals: map[*python.Node]int{},
	}
	s.visit(root, nil, true)
	if s.readsFrames {
		s.reflectNested(scope.Of(root))
	}
	s.findCells(scope.Of(root))
	return s
}

func isNested(s *scope.Scope) bool {
	return s.Kind == scope.Comprehension || s.Kind == scope.GeneratorExp
}

func (s *survey) reflectNested(outer *scope.Scope) {
	for _, inner := range outer.Children {
		if isNested(inner) {
			s.reflective[inner] = true
		}
		s.reflectNested(inner)
	}
}

func (s *survey) visit(n *python.Node, within *scope.Scope, conditional bool) {
	switch n.Kind {
	case python.Name:
		s.visitName(n)
		return
	case python.Constant:
		return
	case python.Attribute:
		if slices.Contains(reflectiveAttributes, n.Str(python.FAttr)) {
			s.reflect(within)
		}
		s.readsFrames = s.readsFrames || n.Str(python.FAttr) == "f_locals"
	case python.Call:
		if args := n.List(python.FArgs); len(args) == 1 && args[0].Kind != python.Starred && isNamed(n.Get(python.FFunc), "vars", "dir") {
			s.visit(args[0], within, conditional)
			return
		}
	case python.Alias:
		if symbol := scope.SymbolOf(n); symbol != nil && within.Kind == scope.Module {
			s.imported[symbol.Name] = true
		}
	case python.ImportFrom:
		if n.Str(python.FModule) == "__future__" && n.Int(python.FLevel) == 0 {
			for _, alias := range n.List(python.FNames) {
				s.futures |= futureFlags[alias.Str(python.FName)]
			}
		}
	case python.Annotate:
		if n.Str(python.FName) != "" && scope.AnnotationsOf(within.Node) != nil && !within.IsFunction() {
			if conditional {
				s.conditionals[n] = len(s.deferred[within])
			}
			s.deferred[within] = append(s.deferred[within], n)
		}
	}
	if opened := scope.Of(n); opened != nil {
		within = opened
	}
	for _, child := range n.Children() {
		s.visit(child, within, n.Kind != python.ClassDef)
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
// gives it a frame, it gets one too, but that frame shows no variables and cannot
// be suspended.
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

// Bits of co_flags from 3.14.
const (
	flagHasDocstring = 0x4000000
	flagMethod       = 0x8000000
)

// flagsOf returns the bits of co_flags that a scope's place and body decide.
func (s *survey) flagsOf(of *scope.Scope) int {
	if !of.IsFunction() {
		return s.futures
	}
	flags := s.futures | ir.FlagOptimized | ir.FlagNewLocals
	for outer := of.Parent; outer != nil; outer = outer.Parent {
		if outer.IsFunction() {
			flags |= ir.FlagNested
			break
		}
	}
	switch {
	case of.Coroutine && of.Generator:
		flags |= ir.FlagAsyncGenerator
	case of.Coroutine:
		flags |= ir.FlagCoroutine
	case of.Generator:
		flags |= ir.FlagGenerator
	}
	if s.target >= 14 && of.Parent.Kind == scope.Class && of.Kind <= scope.GeneratorExp {
		flags |= flagMethod
	}
	return flags
}
