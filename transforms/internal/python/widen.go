package python

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

func (Syntax) Widen(pattern, template []dom.Node) {
	readBracesAsDicts(pattern, template)
	isDefinition := func(n dom.Node) bool { return n.(*python.Node).Has(python.FDecoratorList) }
	if len(pattern) != 1 || !isDefinition(pattern[0]) {
		return
	}
	if heir := slices.IndexFunc(template, isDefinition); heir >= 0 {
		widenDefinition(pattern[0].(*python.Node), template[heir].(*python.Node))
	} else if len(template) == 0 {
		widenDefinition(pattern[0].(*python.Node), python.New(pattern[0].Head().Kind))
	}
}

// widenDefinition lets a def or class match one with decorators, type parameters or
// a return type that it does not mention, and hands those on to its heir.
func widenDefinition(pattern, heir *python.Node) {
	gap := func(field python.Field) *python.Node { return python.NewName("$$$("+field.String()+")", python.Load) }
	for _, field := range []python.Field{python.FDecoratorList, python.FTypeParams} {
		if len(pattern.List(field)) == 0 {
			pattern.SetList(field, []*python.Node{gap(field)})
			heir.SetList(field, slices.Insert(heir.List(field), 0, gap(field)))
		}
	}
	lacksReturnType := func(n *python.Node) bool { return n.Has(python.FReturns) && n.Get(python.FReturns) == nil }
	if lacksReturnType(pattern) && lacksReturnType(heir) {
		pattern.Set(python.FReturns, gap(python.FReturns))
		heir.Set(python.FReturns, gap(python.FReturns))
	}
}

// readBracesAsDicts settles what {$$$XS} is, which parses as a set. In a pattern it is a
// dict, as {} is. In a template it is one if the pattern has $$$XS in a dict or a call.
func readBracesAsDicts(pattern, template []dom.Node) {
	entries := map[string]bool{}
	eachNode(pattern, func(n *python.Node) {
		if isBracedGaps(n) {
			turnIntoDict(n)
		}
		if n.Is(python.Dict, python.Call) {
			for _, child := range n.Children() {
				entries[child.Str(python.FID)] = true
			}
		}
	})
	eachNode(template, func(n *python.Node) {
		if isBracedGaps(n) && entries[n.List(python.FElts)[0].Str(python.FID)] {
			turnIntoDict(n)
		}
	})
}

func eachNode(roots []dom.Node, visit func(*python.Node)) {
	for _, root := range roots {
		root.(*python.Node).Walk(func(n *python.Node) bool {
			visit(n)
			return true
		})
	}
}

func isBracedGaps(n *python.Node) bool {
	return n.Kind == python.Set && !slices.ContainsFunc(n.List(python.FElts), func(element *python.Node) bool { return !isGap(element) })
}

func turnIntoDict(set *python.Node) {
	gaps := set.List(python.FElts)
	keys := make([]*python.Node, len(gaps))
	for i := range keys {
		keys[i] = python.New(python.Item)
	}
	*set = *python.New(python.Dict).At(set).SetList(python.FKeys, keys).SetList(python.FValues, gaps)
}
