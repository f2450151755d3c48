package golang

import (
	"cmp"
	"errors"
	"go/ast"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
	"github.com/pleach/pleach/transforms/internal/pattern"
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

func parseGoImport(text string) (goNode, error) {
	if nodes, _ := golang.ParseFragment(text); len(nodes) == 1 && !strings.Contains(text, "$") {
		if declaration := (goNode{nodes[0]}); declaration.only("specs").is("ImportSpec") {
			return declaration, nil
		}
	}
	return goNode{}, errors.New("each entry must be one import, such as `import \"os\"`")
}

func (Syntax) CheckImport(text string) error {
	_, err := parseGoImport(text)
	return err
}

// goImport is an import's path, and the name that it most likely binds.
type goImport struct{ name, path string }

func importOf(spec dom.Node) goImport {
	location, _ := strconv.Unquote(goNode{spec}.only("path").text("value"))
	name := path.Base(location)
	if _, err := strconv.Atoi(strings.TrimPrefix(name, "v")); err == nil {
		name = path.Base(path.Dir(location))
	}
	return goImport{cmp.Or(goNode{spec}.only("name").text("name"), name), location}
}

func (i goImport) isStandard() bool {
	host, _, _ := strings.Cut(i.path, "/")
	return !strings.Contains(host, ".")
}

func (Syntax) AddImports(tree *dom.Tree, imports []pattern.Import) error {
	for _, needed := range imports {
		declaration, err := parseGoImport(needed.Text)
		if err != nil {
			return err
		}
		wanted := importOf(declaration.only("specs").Node)
		if clash := findGoClash(goNode{tree.Root}, wanted, needed.Uses); clash != nil {
			return tree.Errorf(clash.Head().Start, "rule %s needs `%s`, but %s is bound to something else here", needed.Rule, needed.Text, wanted.name)
		}
		insertGoImport(goNode{tree.Root}, declaration, wanted)
	}
	return nil
}

// findGoClash returns a declaration of an import's name: at the top of the file, or
// before a use in the same function.
func findGoClash(file goNode, wanted goImport, uses []int32) (clash dom.Node) {
	for _, declaration := range file.list("decls") {
		next, _ := slices.BinarySearch(uses, declaration.Head().End)
		dom.Walk(golang.Schema, declaration, func(node dom.Node) bool {
			n := goNode{node}
			if n.is("ImportSpec") {
				if other := importOf(node); other.name == wanted.name && other != wanted {
					clash = node
				}
				return false
			}
			for _, name := range declaredNames(n) {
				if (goNode{name}).is("Ident") && (goNode{name}).text("name") == wanted.name {
					clash = name
				}
			}
			isLocal := n.is("FuncDecl", "Expr")
			return !n.is("StructType", "InterfaceType") && (!isLocal || next > 0 && uses[next-1] > node.Head().Start && uses[next-1] >= declaration.Head().Start)
		})
	}
	if wanted.name == "_" || wanted.name == "." {
		return nil
	}
	return clash
}

func declaredNames(n goNode) []dom.Node {
	switch {
	case n.is("TypeSpec"), n.is("FuncDecl") && n.list("recv") == nil:
		return n.list("name")
	case n.text("tok") == ":=":
		return slices.Concat(n.list("lhs"), n.list("key"), n.list("value"))
	}
	return n.list("names")
}

// insertGoImport adds a missing import beside the last of its sort, standard or not.
// gofmt then puts it in order.
func insertGoImport(file, declaration goNode, wanted goImport) {
	var owner goNode
	index, alike, leading := 0, false, 0
	for _, other := range file.list("decls") {
		if (goNode{other}).text("tok") != "import" {
			break
		}
		leading++
		for i, spec := range (goNode{other}).list("specs") {
			switch existing := importOf(spec); {
			case existing == wanted:
				return
			case existing.path == "C": // its comment is code, and must stay with it alone
			case existing.isStandard() == wanted.isStandard():
				owner, index, alike = goNode{other}, i+1, true
			case !alike && !wanted.isStandard():
				owner, index = goNode{other}, i+1
			case owner.Node == nil:
				owner = goNode{other}
			}
		}
	}
	if owner.Node == nil {
		file.Splice(file.slot("decls"), leading, leading, declaration.Node)
	} else {
		owner.Splice(owner.slot("specs"), index, index, declaration.only("specs").Node)
	}
}
