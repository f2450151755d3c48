package profile

import (
	"crypto/sha256"
	"fmt"
	"hash"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints/gather"
	"github.com/pleach/pleach/transforms/scope"
)

// outline lists the functions of a module as a profile knows them.
type outline struct {
	tree *dom.Tree
	// functions are in the order of the source, after the module's body.
	functions []*outlined
	keys      map[*scope.Scope]string
}

// outlined is a def, a lambda or a module's body. Its comprehensions are part of it.
type outlined struct {
	key, name string
	// firstLine is that of its code object: of its first decorator, if it has one.
	firstLine int
	// start and end are the offsets of its body.
	start, end int32
	// nodes are the statements and expressions of its body in preorder, less the bodies of inner functions.
	nodes []*python.Node
	hash  hash.Hash
}

func (f *outlined) shape() string { return fmt.Sprintf("%x", f.hash.Sum(nil)[:4]) }

// outlineOf parses a module for Python 3.minor.
func outlineOf(name string, text []byte, minor int) (*outline, error) {
	tree, err := python.Parse(name, text)
	if err != nil {
		return nil, err
	}
	module, err := scope.Analyze(tree, minor)
	if err != nil {
		return nil, err
	}
	o := &outline{tree: tree, keys: gather.Keys(module)}
	body := &outlined{key: "<module>", name: "<module>", firstLine: 1, end: int32(len(tree.Source)), hash: sha256.New()}
	o.functions = append(o.functions, body)
	o.visit(body, tree.Root.(*python.Node))
	return o, nil
}

// visit adds a node to the function that it lies in. The shape takes in kinds, names and
// structure, but not the values of constants, so that a new message or docstring spoils nothing.
func (o *outline) visit(in *outlined, n *python.Node) {
	if n.IsExpr() || n.IsStmt() {
		in.nodes = append(in.nodes, n)
	}
	fmt.Fprint(in.hash, "(", n.KindName(), " ", n.Str(python.FID), n.Str(python.FAttr), n.Str(python.FArg))
	inner := in
	// A lambda in an annotation that never runs has no key.
	if n.Is(python.FunctionDef, python.AsyncFunctionDef, python.Lambda) && o.keys[scope.Of(n)] != "" {
		inner = o.define(n)
	}
	for field, child := range n.Children() {
		if field != python.FBody {
			o.visit(in, child)
			continue
		}
		if inner != in {
			if inner.end == 0 {
				inner.start = child.Start
			}
			inner.end = child.End
		}
		o.visit(inner, child)
	}
	fmt.Fprint(in.hash, ")")
}

func (o *outline) define(n *python.Node) *outlined {
	s, first := scope.Of(n), n
	if decorators := n.List(python.FDecoratorList); len(decorators) > 0 {
		first = decorators[0]
	}
	f := &outlined{key: o.keys[s], name: s.Name, hash: sha256.New()}
	f.firstLine, _ = o.tree.Position(first.Start)
	for _, parameter := range scope.Parameters(n) {
		fmt.Fprint(f.hash, parameter.Str(python.FArg), ",")
	}
	o.functions = append(o.functions, f)
	return f
}

// place is a line, from 1, and a column in bytes, from 0.
type place struct{ line, column int }

func (o *outline) placeOf(offset int32) (p place) {
	p.line, p.column = o.tree.Position(offset)
	return p
}

func (p place) isBefore(q place) bool {
	return p.line < q.line || p.line == q.line && p.column < q.column
}
