package scope

import (
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// use is a set of the ways in which one scope mentions a name.
type use uint16

const (
	read use = 1 << iota
	assigned
	imported
	parameter
	annotated
	declaredGlobal
	declaredNonlocal
	typeParameter
	iterated // the target of a comprehension's for
	emitted  // some instruction mentions it

	bound = assigned | imported | parameter
)

// emission is a step of code generation that gives names their place in
// co_varnames: a first mention, or the start of an inlined comprehension.
type emission struct {
	symbol  *Symbol
	inlined *Scope
}

// stage orders faults as CPython does, which finishes one stage before the next.
type stage uint8

const (
	readingFutures stage = iota
	collecting
	linking
	generating
	stages
)

// builder holds the state of the walk that collects names.
type builder struct {
	tree  *dom.Tree
	minor int
	// checksOnly is set for [Check], and dependsOnVersion if a newer Python may refuse more.
	checksOnly, dependsOnVersion bool
	// faults holds the first fault of each stage.
	faults [stages]*dom.Error
	// futuresEnd is the offset at which the leading __future__ imports end.
	futuresEnd        int32
	futureAnnotations bool
	scopes            []*Scope // parents first
	symbols           int32
	context
}

// context is the part of the walk's state that each scope has to itself.
type context struct {
	scope  *Scope
	blocks []block
	// within names a scope that forbids yield, await and :=, for messages.
	within string
	// annotations is the scope of the variable annotations seen so far.
	annotations *Scope
	// valueReturned is the first return statement with a value.
	valueReturned *python.Node
	inTarget      bool // of a comprehension's for
	inIterable    bool // of a comprehension's for, however deep
	inTry         bool
	// silent marks an expression for which no code is generated.
	silent bool
	// ignoresNames is set where [Check] need not record them.
	ignoresNames bool
	inAnnotation bool
}

func (b *builder) fail(when stage, at *python.Node, format string, args ...any) {
	b.failAt(when, at.Start, format, args...)
}

func (b *builder) failAt(when stage, offset int32, format string, args ...any) {
	if b.faults[when] == nil && !(when == generating && b.silent) {
		b.faults[when] = b.tree.Errorf(offset, format, args...)
	}
}

// open enters a new scope, and returns what to restore on leaving it.
func (b *builder) open(kind Kind, name string, n *python.Node) (outer context) {
	s := &Scope{Kind: kind, Name: name, Node: n, Parent: b.scope, FutureAnnotations: b.futureAnnotations}
	if parent := b.scope; parent != nil {
		s.private, s.onlyMangled = parent.private, parent.onlyMangled
		s.Unevaluated = parent.Unevaluated
	}
	b.scopes = append(b.scopes, s)
	outer = b.context
	b.context = context{scope: s, inIterable: outer.inIterable, silent: outer.silent, ignoresNames: b.mayIgnoreNames(n), inAnnotation: outer.inAnnotation}
	return outer
}

// setPrivate makes the current scope mangle names for a class.
func (b *builder) setPrivate(class string, only map[string]bool) {
	b.scope.private, b.scope.onlyMangled = strings.TrimLeft(class, "_"), only
}

// symbolIn returns the symbol for a mangled name, which it adds if need be.
func (b *builder) symbolIn(s *Scope, name string) *Symbol {
	symbol := s.byName[name]
	if symbol == nil {
		symbol = b.newSymbol(s, name)
		if s.byName == nil {
			s.byName = map[string]*Symbol{}
		}
		s.byName[name] = symbol
		s.Symbols = append(s.Symbols, symbol)
	}
	return symbol
}

func (b *builder) newSymbol(s *Scope, name string) *Symbol {
	symbol := &Symbol{Name: name, Scope: s, ID: b.symbols}
	symbol.Origin = symbol
	b.symbols++
	return symbol
}

func (b *builder) symbol(name string) *Symbol { return b.symbolIn(b.scope, b.scope.Mangle(name)) }

// mention records that code in the current scope uses a name.
func (b *builder) mention(n *python.Node, name string, how use) *Symbol {
	symbol := b.symbol(name)
	if b.inTarget {
		if symbol.uses&(declaredGlobal|declaredNonlocal) != 0 {
			b.fail(collecting, n, "comprehension inner loop cannot rebind assignment expression target '%s'", name)
		}
		how |= iterated
	}
	if !b.silent && symbol.uses&emitted == 0 {
		how |= emitted
		b.emit(emission{symbol: symbol})
	}
	symbol.uses |= how
	Bind(n, symbol)
	return symbol
}

func (b *builder) emit(e emission) {
	frame := b.scope.frame()
	frame.emitted = append(frame.emitted, e)
}

// frame returns the scope whose code object holds the code of s.
func (s *Scope) frame() *Scope {
	for s.Inlined {
		s = s.Parent
	}
	return s
}

func (b *builder) store(n *python.Node, name string, how use) *Symbol {
	b.checkAssignable(n, name)
	symbol := b.mention(n, name, how)
	symbol.Stores++
	return symbol
}

// define is store for a caller that has no use for the symbol.
func (b *builder) define(n *python.Node, name string, how use) {
	if !b.ignoresNames || name == "__debug__" {
		b.store(n, name, how)
	}
}

func (b *builder) checkAssignable(n *python.Node, name string) {
	if name == "__debug__" {
		b.fail(generating, n, "cannot assign to __debug__")
	}
}

// hidden adds a name that no node spells.
func (b *builder) hidden(name string, how use) *Symbol {
	symbol := b.symbolIn(b.scope, name)
	symbol.uses |= how
	if how&parameter != 0 {
		symbol.Param = true
		b.emit(emission{symbol: symbol})
	}
	return symbol
}

var futureFeatures = map[string]bool{
	"nested_scopes": true, "generators": true, "division": true, "absolute_import": true,
	"with_statement": true, "print_function": true, "unicode_literals": true,
	"barry_as_FLUFL": true, "generator_stop": true, "annotations": true,
}

func (b *builder) isFutureImport(n *python.Node) bool {
	return n.Kind == python.ImportFrom && n.Str(python.FModule) == "__future__" &&
		(n.Int(python.FLevel) == 0 || b.minor < 13)
}

func (b *builder) readFutures(module *python.Node) {
	for i, statement := range module.List(python.FBody) {
		if text := statement.Get(python.FValue); i == 0 && statement.Kind == python.Expr &&
			text.Is(python.Constant) && text.Str(python.FType) == "str" {
			continue
		}
		if !b.isFutureImport(statement) {
			return
		}
		b.futuresEnd = statement.End
		for _, alias := range statement.List(python.FNames) {
			at := statement
			if b.minor >= 12 {
				at = alias
			}
			switch feature := alias.Str(python.FName); {
			case feature == "annotations":
				b.futureAnnotations = true
			case feature == "braces":
				b.fail(readingFutures, at, "not a chance")
			case !futureFeatures[feature]:
				b.fail(readingFutures, at, "future feature %s is not defined", feature)
			}
		}
	}
}
