package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// Widen lets each def or class of a pattern match one with decorators, type parameters
// or a return type that it does not mention, and hands those on to its heir in the template.
// One without an heir is widened only if the rule deletes or reports, as else they would be lost.
func (Syntax) Widen(code, template []dom.Node) {
	readBracesAsDicts(code, template)
	definitions, candidates := definitionsIn(code), definitionsIn(template)
	for i, heir := range findHeirs(definitions, candidates) {
		if len(template) == 0 {
			heir = python.New(definitions[i].Kind)
		}
		if heir != nil {
			widenDefinition(definitions[i], heir, i)
		}
	}
}

func definitionsIn(roots []dom.Node) (definitions []*python.Node) {
	eachNode(roots, func(n *python.Node) {
		if n.Has(python.FDecoratorList) {
			definitions = append(definitions, n)
		}
	})
	return definitions
}

// findHeirs returns for each definition of a pattern the one of the template that carries
// it on, or nil. That has its name; or else its body; or else is the first that is left.
func findHeirs(definitions, candidates []*python.Node) []*python.Node {
	heirs := make([]*python.Node, len(definitions))
	for _, carriesOn := range []func(old, heir *python.Node) bool{
		func(old, heir *python.Node) bool { return old.Str(python.FName) == heir.Str(python.FName) },
		sharesCapturedStatements,
		func(_, _ *python.Node) bool { return true },
	} {
		for i, old := range definitions {
			for _, candidate := range candidates {
				if heirs[i] == nil && !slices.Contains(heirs, candidate) && carriesOn(old, candidate) {
					heirs[i] = candidate
				}
			}
		}
	}
	return heirs
}

func sharesCapturedStatements(a, b *python.Node) bool {
	return slices.ContainsFunc(a.List(python.FBody), func(statement *python.Node) bool {
		name, _ := Syntax{}.Identifier(statement)
		return strings.HasPrefix(name, "$") && slices.ContainsFunc(b.List(python.FBody), func(other *python.Node) bool { return python.Equal(statement, other) })
	})
}

// widenDefinition adds implied captures to a definition and its heir. number tells them
// from those of the pattern's other definitions.
func widenDefinition(old, heir *python.Node, number int) {
	gap := func(field python.Field, index int) *python.Node {
		return python.NewName(pattern.ImpliedGap(fmt.Sprint(field, " ", number, " ", index)), python.Load)
	}
	if mentioned := old.List(python.FDecoratorList); !slices.ContainsFunc(mentioned, isGap) {
		// With as many on both sides, each new decorator has the place of an old one.
		// Otherwise they all have that of the first, or go innermost.
		added := heir.List(python.FDecoratorList)
		var wide, inherited []*python.Node
		for i := range len(mentioned) + 1 {
			wide = append(append(wide, gap(python.FDecoratorList, i)), mentioned[i:min(i+1, len(mentioned))]...)
			inherited = append(inherited, gap(python.FDecoratorList, i))
			if len(added) == len(mentioned) {
				inherited = append(inherited, added[i:min(i+1, len(added))]...)
			} else if i == 0 {
				inherited = append(inherited, added...)
			}
		}
		old.SetList(python.FDecoratorList, wide)
		heir.SetList(python.FDecoratorList, inherited)
	}
	if len(old.List(python.FTypeParams)) == 0 {
		old.SetList(python.FTypeParams, []*python.Node{gap(python.FTypeParams, 0)})
		heir.SetList(python.FTypeParams, slices.Insert(heir.List(python.FTypeParams), 0, gap(python.FTypeParams, 0)))
	}
	lacksReturnType := func(n *python.Node) bool { return n.Has(python.FReturns) && n.Get(python.FReturns) == nil }
	if lacksReturnType(old) && lacksReturnType(heir) {
		old.Set(python.FReturns, gap(python.FReturns, 0))
		heir.Set(python.FReturns, gap(python.FReturns, 0))
	}
}

// readBracesAsDicts settles what {$$$XS} is, which parses as a set. In a pattern it is a
// dict, as {} is. In a template it is one if the pattern has $$$XS in a dict or a call.
func readBracesAsDicts(code, template []dom.Node) {
	entries := map[string]bool{}
	eachNode(code, func(n *python.Node) {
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
