package golang

import (
	"go/ast"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
)

// Repair removes each declaration whose last spec was deleted.
func (Syntax) Repair(tree *dom.Tree) {
	emptied := func(node dom.Node) bool {
		n := goNode{node}
		if n.is("DeclStmt") {
			n = n.only("decl")
		}
		parsed, _ := n.Node.(*golang.Node).Syntax().(*ast.GenDecl)
		return n.is("GenDecl") && n.list("specs") == nil && (parsed == nil || len(parsed.Specs) > 0)
	}
	dom.Walk(golang.Schema, tree.Root, func(n dom.Node) bool {
		for slot, field := range language.Info(n).Fields {
			if field.Shape != dom.List || field.Of != "Stmt" && field.Of != "Decl" {
				continue
			}
			if nodes := language.List(n, slot); slices.ContainsFunc(nodes, emptied) {
				n.Splice(slot, 0, len(nodes), slices.DeleteFunc(nodes, emptied)...)
			}
		}
		return true
	})
}
