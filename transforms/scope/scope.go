// Package scope works out which variable each name of a Python module means, as
// CPython's symbol table does, and reports the syntax errors that CPython raises
// after parsing.
//
// It serves pleach's own packages and is unstable: any release may change it.
//
// [Analyze] walks the tree once, in the order in which CPython emits code, and
// records in each scope how every name is used. It then links each name that a
// scope does not bind to the variable that it means. The results hang on the
// nodes as notes, so they stay with a node that a rule moves or copies.
package scope

import (
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// Kind says what opens a scope.
type Kind uint8

// The kinds of scope.
const (
	Module Kind = iota
	Class
	Function
	Lambda
	Comprehension // of a list, set or dict
	GeneratorExp
	TypeParams  // holds the parameters of a generic function, class or alias
	Annotations // an __annotate__ function
	Lazy        // the value of an alias, or the bound or default of a type parameter
)

// Binding says where a scope finds a name.
type Binding uint8

// The bindings. Local in a module or a class means its namespace.
const (
	Local Binding = iota
	Cell
	Free
	GlobalExplicit
	GlobalImplicit
)

// Scope is one block of code with names of its own. A comprehension has its own
// Scope and Symbols even where CPython inlines it.
type Scope struct {
	Kind           Kind
	Name, QualName string
	Node           *python.Node
	Parent         *Scope
	Children       []*Scope
	// Symbols are in order of first use, parameters first.
	Symbols []*Symbol
	// VarNames, CellVars and FreeVars are the co_ tuples of the scope's code.
	VarNames, CellVars, FreeVars []string
	// Closure holds the variable behind each of FreeVars. A class may pass a
	// variable on to its methods while binding the same name itself.
	Closure []*Symbol

	Generator, Coroutine bool
	// Inlined marks a comprehension that runs in its parent's frame (PEP 709).
	Inlined bool
	// SeesClass marks a scope that looks in __classdict__ before anywhere else.
	SeesClass bool
	// Unevaluated marks annotations that never run, and the scopes in them.
	// Such a scope is no child of its parent and captures nothing.
	Unevaluated bool
	// FutureAnnotations is set under "from __future__ import annotations".
	FutureAnnotations bool
	// ImportsStar marks a module with "from ... import *".
	ImportsStar bool
	// ClassCell and ClassDict are a class's __class__ and __classdict__ cells,
	// or nil if nothing needs them.
	ClassCell, ClassDict *Symbol
	// StaticAttributes is a class's __static_attributes__.
	StaticAttributes []string

	byName  map[string]*Symbol
	private string
	// isAliasValue tells the value of a type alias from the other Lazy scopes.
	isAliasValue bool
	// onlyMangled, if not nil, limits mangling to a class's type parameters.
	onlyMangled map[string]bool
	emitted     []emission
	closed      map[*Symbol]bool
}

// Symbol is a name in one scope.
type Symbol struct {
	Name    string // mangled
	Scope   *Scope
	Binding Binding
	// Origin is the variable itself: the symbol of the scope that owns it, which
	// for a global or builtin is the module. It is never nil.
	Origin *Symbol
	Param  bool

	// The rest is set on an Origin, and covers every scope that uses it.

	// Captured says that a function, class or generator expression closes over
	// the variable. List, set and dict comprehensions do not count.
	Captured bool
	// Shared says that such a scope also assigns or deletes it.
	Shared bool
	// Deleted says that del, or the end of an except clause, unbinds it.
	Deleted bool
	// Stores counts the places that bind it, a parameter included.
	Stores, Loads int32
	// ID numbers a module's symbols from 0, for tables on the side.
	ID int32

	uses       use
	declaredAt int32 // the offset of its global or nonlocal statement
}

// IsGlobal reports whether the name means a global or a builtin.
func (s *Symbol) IsGlobal() bool { return s.Origin.Scope.Kind == Module }

// Lookup returns the symbol for a mangled name, or nil if the scope never uses it.
func (s *Scope) Lookup(name string) *Symbol { return s.byName[name] }

// Mangle returns a private name as code in this scope stores it.
func (s *Scope) Mangle(name string) string {
	if s.private == "" || !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") || strings.Contains(name, ".") {
		return name
	}
	if s.onlyMangled != nil && !s.onlyMangled[name] {
		return name
	}
	return "_" + s.private + name
}

// IsFunction reports whether the scope's variables live in its frame, not in a namespace.
func (s *Scope) IsFunction() bool { return s.Kind != Module && s.Kind != Class }

// Host returns the nearest scope, from s outward, that is not a list, set or
// dict comprehension.
func (s *Scope) Host() *Scope {
	for s.Kind == Comprehension {
		s = s.Parent
	}
	return s
}

const (
	scopeNote       = "scope"
	typeParamsNote  = "scope.typeParams"
	annotationsNote = "scope.annotations"
	lazyNote        = "scope.lazy"
	symbolNote      = "symbol"
)

// Of returns the scope that a module, def, lambda, class, comprehension or
// generator expression opens.
func Of(n *python.Node) *Scope { return noted[*Scope](n, scopeNote) }

// TypeParamsOf returns the scope around a generic def, class or alias, or nil.
// For a class it holds the cell ".type_params", which the body closes over.
func TypeParamsOf(n *python.Node) *Scope { return noted[*Scope](n, typeParamsNote) }

// AnnotationsOf returns the scope of the __annotate__ function of a def, class
// or module. It is nil before 3.14, without annotations, and where they are
// kept as strings.
func AnnotationsOf(n *python.Node) *Scope { return noted[*Scope](n, annotationsNote) }

// LazyOf returns the scope in which an alias's value, or the bound or default of
// a type parameter, is evaluated.
func LazyOf(expr *python.Node) *Scope { return noted[*Scope](expr, lazyNote) }

// SymbolOf returns the symbol that a node names or binds, or nil. Such nodes are
// names, parameters, defs, classes, import aliases, handlers, capture patterns
// and type parameters.
func SymbolOf(n *python.Node) *Symbol { return noted[*Symbol](n, symbolNote) }

// Attach makes a new node open a scope.
func Attach(n *python.Node, s *Scope) { n.SetNote(scopeNote, s) }

// Bind makes a new node name a symbol.
func Bind(n *python.Node, s *Symbol) { n.SetNote(symbolNote, s) }

func noted[T any](n *python.Node, key string) (value T) {
	if n != nil {
		value, _ = n.Note(key).(T)
	}
	return value
}

// Analyze finds the scopes of a module as Python 3.minor does, and notes them on
// its nodes. The error is a *dom.Error for the fault that CPython would report.
// Even then the scopes are complete, so that a faulty file can still be searched.
func Analyze(tree *dom.Tree, minor int) (*Scope, error) {
	return (&builder{tree: tree, minor: minor}).analyze()
}

func (b *builder) analyze() (*Scope, error) {
	root := b.tree.Root.(*python.Node)
	b.readFutures(root)
	b.open(Module, "<module>", root)
	module := b.scope
	Attach(root, module)
	b.statements(root.List(python.FBody))
	b.link()
	for _, fault := range b.faults {
		if fault != nil {
			return module, fault
		}
	}
	return module, nil
}
