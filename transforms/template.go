package transforms

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/pattern"
	pythonsyntax "github.com/pleach/pleach/transforms/internal/python"
)

// Template is Python code with captures, for rules that are written in Go. It is
// safe for concurrent use.
//
// Each capture takes the context (load, store or delete) of its place, one that is
// used twice is copied, and an expression in a statement's place becomes a statement.
type Template struct {
	code   string
	once   sync.Once
	shapes []*pattern.Shape
	err    error
}

// Bindings gives each capture of a template, named without its dollars, a value:
// a string for an identifier, a dom.Node, a []dom.Node or a []*python.Node. A nil
// node is no node. No value may lie within another.
type Bindings map[string]any

// NewTemplate returns a template, which is parsed when it is first used.
func NewTemplate(code string) *Template { return &Template{code: code} }

// Statements fills in the template. The nodes that it makes have at's position.
func (t *Template) Statements(at dom.Node, bindings Bindings) ([]dom.Node, error) {
	return t.expand(at, bindings, "stmt")
}

// Expression fills in a template that is one expression.
func (t *Template) Expression(at dom.Node, bindings Bindings) (dom.Node, error) {
	nodes, err := t.expand(at, bindings, "expr")
	if err != nil {
		return nil, err
	}
	if len(nodes) != 1 {
		return nil, fmt.Errorf("template %q gives %d expressions, not one", t.code, len(nodes))
	}
	return nodes[0], nil
}

func (t *Template) expand(at dom.Node, bindings Bindings, kind string) ([]dom.Node, error) {
	t.once.Do(func() {
		var nodes []dom.Node
		if nodes, t.err = Python().Syntax.Fragment(t.code); t.err == nil {
			t.shapes, t.err = Python().patterns().Shapes(nodes)
		}
	})
	if t.err != nil {
		return nil, fmt.Errorf("template %q: %w", t.code, t.err)
	}
	e := pattern.Expander{Language: Python().patterns(), Start: at.Head().Start, End: at.Head().End}
	for name, value := range bindings {
		bound, err := bindValue(name, value)
		if err != nil {
			return nil, err
		}
		e.Captures = append(e.Captures, bound)
	}
	return e.List(t.shapes, kind, nil)
}

func bindValue(name string, value any) (pattern.Capture, error) {
	bound := pattern.Capture{Name: name}
	switch value := value.(type) {
	case nil:
	case string:
		bound.Text, bound.IsText = value, true
	case *python.Node:
		if value != nil {
			bound.Nodes = []dom.Node{value}
		}
	case []dom.Node:
		bound.Nodes = slices.Clone(value)
	case []*python.Node:
		bound.Nodes = pythonsyntax.AsNodes(value)
	default:
		return bound, fmt.Errorf("$%s cannot be bound to a %T", name, value)
	}
	return bound, nil
}
