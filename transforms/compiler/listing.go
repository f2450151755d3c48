package compiler

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// Listing writes the core language as Python, for people and for the rules' tests.
// What Python lacks is spelt with a dollar, much as in a template. An expression that
// holds compound statements is shown as a call of a def, which stands before it.
func Listing(n dom.Node) string {
	l := &lister{names: map[string]string{}, uses: map[string]int{}}
	var texts []string
	shown := l.show(n.(*python.Node).Clone())
	for _, part := range append(l.hoisted, shown) {
		texts = append(texts, strings.TrimRight(python.Unparse(part), "\n"))
	}
	return strings.Join(texts, "\n")
}

type lister struct {
	// names has the short name of each temporary, and uses counts those with one stem.
	names map[string]string
	uses  map[string]int
	// hoisted are the defs for the statement that is being shown.
	hoisted []*python.Node
}

// freshPart is what sets a fresh name apart from others with the same hint.
var freshPart = regexp.MustCompile(`[0-9_]*_[0-9a-z]{9}\b`)

func dollarName(name string) *python.Node { return python.NewName("$"+name, python.Load) }

// unique numbers a name from its second use on.
func (l *lister) unique(stem string) string {
	if l.uses[stem]++; l.uses[stem] > 1 {
		return stem + strconv.Itoa(l.uses[stem])
	}
	return stem
}

// show returns plain Python for a node, which it may change.
func (l *lister) show(n *python.Node) *python.Node {
	for slot, field := range python.Schema.Kinds[n.Kind].Fields {
		if field.Shape == dom.Scalar {
			continue
		}
		var children []dom.Node
		for i := range n.Len(slot) {
			outer, child := l.hoisted, n.Child(slot, i).(*python.Node)
			if !child.IsStmt() {
				children = append(children, l.show(child))
				continue
			}
			l.hoisted = nil
			shown := l.show(child)
			for _, statement := range append(l.hoisted, shown) {
				children = append(children, statement)
			}
			l.hoisted = outer
		}
		n.Splice(slot, 0, n.Len(slot), children...)
	}
	return l.respell(n)
}

func (l *lister) respell(n *python.Node) *python.Node {
	kind := strings.ToLower(n.KindName())
	switch n.Kind {
	case python.Temp, python.Variable:
		id := n.Str(python.FID)
		if l.names[id] == "" {
			l.names[id] = l.unique(freshPart.ReplaceAllString(id, ""))
		}
		return dollarName(l.names[id])
	case python.Intrinsic:
		return dollarName(n.Str(python.FName))
	case python.ForRange:
		loop := recast(n, python.For, python.FBody, python.FOrelse).Set(python.FTarget, n.Get(python.FTarget))
		return loop.Set(python.FIter, call(kind, n.Get(python.FIter)))
	case python.Managed:
		try := recast(n, python.Try, python.FBody, python.FHandlers, python.FFinalbody)
		item := python.New(python.WithItem).Set(python.FContextExpr, dollarName(kind))
		return python.New(python.With).SetList(python.FItems, []*python.Node{item}).SetList(python.FBody, []*python.Node{try})
	case python.Nested, python.Define:
		return l.hoist(n, l.unique(kind))
	case python.Block, python.Thunk, python.Consume:
		return call(kind, operands(n)...)
	case python.Annotate, python.Docstring:
		return python.New(python.Expr).Set(python.FValue, call(kind, operands(n)...))
	case python.Matcher:
		return python.New(python.MatchValue).Set(python.FValue, call(kind, operands(n)...))
	}
	return n
}

func (l *lister) hoist(n *python.Node, name string) *python.Node {
	body := n.List(python.FBody)
	if value := n.Get(python.FValue); value != nil {
		body = append(body, python.New(python.Return).Set(python.FValue, value))
	}
	definition := python.New(python.FunctionDef).SetStr(python.FName, "$"+name).Set(python.FArgs, python.New(python.Arguments))
	l.hoisted = append(l.hoisted, definition.SetList(python.FBody, body))
	if iterable := n.Get(python.FIter); iterable != nil {
		return call(name, iterable)
	}
	return call(name)
}

// operands lists a node's name and its children, with each assignment as a :=.
func operands(n *python.Node) (list []*python.Node) {
	if name := n.Str(python.FName); name != "" {
		list = append(list, python.NewConstant(name))
	}
	for _, child := range n.Children() {
		switch child.Kind {
		case python.Assign:
			child = python.New(python.NamedExpr).Set(python.FTarget, child.List(python.FTargets)[0]).Set(python.FValue, child.Get(python.FValue))
		case python.Expr:
			child = child.Get(python.FValue)
		}
		if child.IsExpr() {
			list = append(list, child)
		}
	}
	return list
}

func call(name string, args ...*python.Node) *python.Node {
	return python.New(python.Call).Set(python.FFunc, dollarName(name)).SetList(python.FArgs, args)
}

// recast returns a node of another kind with some of the lists of n.
func recast(n *python.Node, kind dom.Kind, fields ...python.Field) *python.Node {
	made := python.New(kind)
	for _, field := range fields {
		made.SetList(field, n.List(field))
	}
	return made
}
