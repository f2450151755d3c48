package compiler

import (
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/builtins/fold"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

// A rule file says which phase it belongs to by the language that its rules read.
const (
	// sugarLanguage is Python with its scopes and facts noted, which desugar reads.
	sugarLanguage = "python-sugar"
	// coreLanguage is what desugar leaves, and optimize reads.
	coreLanguage = "python-core"
)

// The languages are registered so that `pleach test` takes a rule file by itself.
func init() {
	for _, name := range []string{sugarLanguage, coreLanguage} {
		if err := transforms.Register(newLanguage(name, newestMinor)); err != nil {
			panic(err)
		}
	}
}

func newLanguage(name string, minor int) *transforms.Language {
	return &transforms.Language{
		Name:   name,
		Schema: python.Schema,
		Facts:  dom.Facts{Defs: append(derivedFacts(), facts.Prepared.Defs...), Compute: facts.Prepared.Compute},
		Syntax: notation{},
		Parse:  func(file string, data []byte) (*dom.Tree, error) { return parseExample(name, minor, file, data) },
		Print:  func(tree *dom.Tree) ([]byte, error) { return []byte(Listing(tree.Root)), nil },
		Vars: map[string][]string{
			"minor":     {strconv.Itoa(minor)},
			"foldable":  builtins.Names(func(row *builtins.Row) bool { return row.Fold != nil }),
			"consumers": builtins.Names(func(row *builtins.Row) bool { return row.Consumes }),
		},
		Computations: computations,
	}
}

// parseExample takes the code of a rule's test as far as the rule's phase would find
// it. The code may call intrinsics, as a template does.
func parseExample(language string, minor int, file string, data []byte) (*dom.Tree, error) {
	tree, err := python.Parse(file, data)
	if err != nil && strings.Contains(string(data), "$") {
		tree, err = python.ParseFragment(file, string(data))
	}
	if err != nil {
		return nil, err
	}
	options := Options{Minor: minor, Until: factsStage}
	if language == coreLanguage {
		options.Until = desugarPhase
	}
	err = Run(tree, options)
	readIntrinsics(tree.Root.(*python.Node))
	return tree, err
}

// derivedFacts shows rules what the analyses have noted in other forms.
func derivedFacts() []dom.FactDef {
	flag := func(name string, holds func(*python.Node) bool) dom.FactDef {
		return dom.FactDef{Name: name, Derive: func(n dom.Node) []string {
			if holds(n.(*python.Node)) {
				return []string{"true"}
			}
			return nil
		}}
	}
	return []dom.FactDef{
		{Name: "truth", Derive: truth},
		{Name: "position", Derive: position},
		flag("integer", facts.IsInteger),
		flag("array_like", isArrayLike),
		flag("has_scope", func(n *python.Node) bool { return scope.Of(n) != nil }),
		flag("future_annotations", func(n *python.Node) bool { return n.Kind == python.Module && scope.Of(n).FutureAnnotations }),
	}
}

// truth gives that of a constant, or of an expression that is proved always to have the same.
func truth(node dom.Node) []string {
	n := node.(*python.Node)
	isTrue, known := facts.Truth(n)
	if n.Kind == python.Constant {
		isTrue, known = fold.Truth(n.Value()), true
	}
	if !known {
		return nil
	}
	return []string{strconv.FormatBool(isTrue)}
}

// position gives that of the parameter which a keyword argument is proved to fill.
func position(keyword dom.Node) []string {
	if index, known := facts.PositionOf(keyword.(*python.Node)); known {
		return []string{strconv.Itoa(index)}
	}
	return nil
}
