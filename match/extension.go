package match

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// Function is an XPath function that the caller supplies, for what only a
// language knows. It has either Read or Condition.
type Function struct {
	Name string
	// Read makes a function of one node, by default the context node. It is called
	// for each tree before any rule runs. What it returns may look at a node's
	// header and scalars, but not at its children.
	Read func(*dom.Tree) (func(dom.Node) []string, error)
	// Set says that Read gives a set, for all the nodes of its argument. Otherwise
	// it gives one string, for the first.
	Set bool
	// Condition makes a test of the context node, from one argument in quotes.
	Condition func(argument string) (Condition, error)
}

// Condition is a test, written in Go, of a node and all that lies beneath it.
type Condition struct {
	// Implies lists XPath steps such as p:Call[func/p:Name/@id = 'f'], one of which
	// every node that passes must match. They let the rule be hashed.
	Implies []string
	// Holds is given the match under way only if UsesMatch is set, which a query
	// must not do. It may then read the captures that Lets names.
	Holds     func(dom.Node, *Match) bool
	UsesMatch bool
	Lets      []string
}

// reader is a [Function] with a Read, as the XPaths of one phase or query share it.
type reader struct {
	Function
	number int
}

// readers lists those that the XPaths call.
type readers []*reader

func (list *readers) add(f Function) *reader {
	if i := slices.IndexFunc(*list, func(r *reader) bool { return r.Name == f.Name }); i >= 0 {
		return (*list)[i]
	}
	*list = append(*list, &reader{f, len(*list)})
	return (*list)[len(*list)-1]
}

// open readies each reader for a tree.
func (list readers) open(tree *dom.Tree) ([]func(dom.Node) []string, error) {
	opened := make([]func(dom.Node) []string, len(list))
	for i, r := range list {
		var err error
		if opened[i], err = r.Read(tree); err != nil {
			return nil, err
		}
	}
	return opened, nil
}

// supplied returns the caller's function with a name.
func (c *compiler) supplied(name string) (function, bool) {
	switch i := slices.IndexFunc(c.functions, func(f Function) bool { return f.Name == name }); {
	case i < 0:
		return function{}, false
	case c.functions[i].Condition != nil:
		return function{1, 1, func(a arguments) *expr { return a.condition(c.functions[i]) }}, true
	default:
		return function{0, 1, func(a arguments) *expr { return a.read(c.readers.add(c.functions[i])) }}, true
	}
}

func (a arguments) read(r *reader) *expr {
	nodes := a.set(a.syntax(0), a.at, a.Name+"()")
	if !r.Set {
		return &expr{text: func(e *evaluation, f focus) string {
			it, exists := nodes.first(e, f)
			if exists && it.what == nodeItem {
				if texts := e.readers[r.number](it.at.node); len(texts) > 0 {
					return texts[0]
				}
			}
			return it.text
		}}
	}
	each := func(e *evaluation, f focus, yield func(item) bool) bool {
		var texts []string
		for _, it := range nodes.items(e, f) {
			if it.what != fieldItem && it.what != documentItem {
				texts = append(texts, e.readers[r.number](it.at.node)...)
			}
		}
		return yieldAll(newStringSet(texts).items, yield)
	}
	return &expr{each: each, order: order{sorted: true}, level: stringLevel}
}

// condition compiles a test that reads a whole subtree. Under fusion that is
// exact for the same reason as a rule's Test: the subtree first catches up.
func (a arguments) condition(f Function) *expr {
	literal, isLiteral := a.Args[0].(*xpath.Literal)
	if !isLiteral {
		xpath.Fail(a.Args[0], "%s() needs its argument in quotes", a.Name)
	}
	if a.at.text {
		xpath.Fail(a.Call, "%s() tests a node, not text", a.Name)
	}
	condition, err := f.Condition(literal.Value)
	if err != nil {
		xpath.Fail(literal, "%s(): %v", a.Name, err)
	}
	if a.scans++; a.at.depth < 0 {
		a.readsOutward("a node outside the match, with " + a.Name + "()")
	}
	if condition.UsesMatch {
		a.subjectUses++
	}
	for _, name := range condition.Lets {
		a.variable(&xpath.Variable{Offset: literal.Offset, Name: name})
	}
	var filters []booleanFunc
	for _, step := range condition.Implies {
		syntax, fault := xpath.Parse("self::" + step)
		if fault != nil {
			xpath.Fail(literal, "%s(): %s", a.Name, fault.Message)
		}
		filters = append(filters, asBoolean(a.compile(syntax, a.at)))
		if a.implied == nil {
			a.implied = map[*xpath.Call][]*xpath.Path{}
		}
		a.implied[a.Call] = append(a.implied[a.Call], syntax.(*xpath.Path))
	}
	return &expr{boolean: func(e *evaluation, f focus) bool {
		if f.what != nodeItem || filters != nil && !slices.ContainsFunc(filters, func(passes booleanFunc) bool { return passes(e, f) }) {
			return false
		}
		if e.catchUp(); condition.UsesMatch {
			return condition.Holds(f.at.node, e.currentMatch())
		}
		return condition.Holds(f.at.node, nil)
	}}
}
