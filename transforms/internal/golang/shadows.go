package golang

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
)

// shadowsFact says whether a name that new code uses will mean what its author thinks. On
// a file it has what the package declares and the file imports, but for standard packages
// under their own names. On a declaration at the top it has all that is declared inside.
const shadowsFact = "shadows"

// Facts returns some facts of Go with @shadows added.
func Facts(others dom.Facts) dom.Facts {
	return dom.Facts{
		Defs: append(slices.Clone(others.Defs), dom.FactDef{Name: shadowsFact, Set: true}),
		Compute: func(tree *dom.Tree, names []string) error {
			if i := slices.Index(names, shadowsFact); i >= 0 {
				computeShadows(tree)
				names = slices.Delete(slices.Clone(names), i, i+1)
			}
			if len(names) == 0 {
				return nil
			}
			return others.Compute(tree, names)
		},
	}
}

func computeShadows(tree *dom.Tree) {
	outer := slices.Collect(maps.Keys(declaredElsewhere(tree)))
	for _, spec := range importSpecs(tree) {
		if i := importOf(spec); i.alias != "" || !i.isStandard() {
			outer = append(outer, i.name(tree, tree.Source))
		}
	}
	for _, declaration := range (goNode{tree.Root}).list("decls") {
		for _, definition := range append(goNode{declaration}.list("specs"), declaration) {
			outer = append(outer, declaredNames(goNode{definition})...)
		}
		var inner []string
		dom.Walk(golang.Schema, declaration, func(n dom.Node) bool {
			inner = append(inner, declaredNames(goNode{n})...)
			return !goNode{n}.is("StructType", "InterfaceType")
		})
		setNames(declaration, inner)
	}
	setNames(tree.Root, outer)
}

func setNames(n dom.Node, names []string) {
	slices.Sort(names)
	n.Head().SetFact(shadowsFact, slices.Compact(names))
}

// declaredNames returns those that a node declares itself. A receiver's type parameters count too.
func declaredNames(n goNode) (names []string) {
	identifiers := n.list("names")
	switch {
	case n.is("FuncDecl") && n.list("recv") != nil:
		receiver := n.only("recv").only("list").only("type")
		if receiver.is("StarExpr") {
			receiver = receiver.only("x")
		}
		identifiers = append(receiver.list("index"), receiver.list("indices")...)
	case n.is("TypeSpec", "FuncDecl"):
		identifiers = n.list("name")
	case n.text("tok") == ":=":
		identifiers = slices.Concat(n.list("lhs"), n.list("key"), n.list("value"))
	}
	for _, identifier := range identifiers {
		if (goNode{identifier}).is("Ident") {
			names = append(names, goNode{identifier}.text("name"))
		}
	}
	return names
}
