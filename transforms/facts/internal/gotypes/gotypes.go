// Package gotypes gives a Go tree the facts that the type checker finds.
//
// The go command says which files make up each package, and where its imports are.
// go/types then checks the file's own package in full, and what that imports from
// source but without function bodies. Nothing is compiled, and an error loses only the
// facts that depend on it. Each package is checked once in a run.
//
//	type page struct{ bytes.Buffer }
//	p.WriteString(s)     // @callee is (*bytes.Buffer).WriteString, and the @type of s is string
//
// The checker needs a syntax tree of its own, in one file set with the package's other
// files. Two parses of one text have their expressions in the same order, and so the
// facts pass from one tree to the other as a list.
package gotypes

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
)

// The facts of an expression, in the order of [Names].
const (
	resolvedFact = iota
	calleeFact
	typeFact
	underlyingFact
	constantFact
	factCount
)

// Names are the facts that the package sets. The last is on the file.
var Names = []string{"resolved", "callee", "type", "underlying", "constant", "go_version"}

// facts holds those of one expression, with "" for one that is absent.
type facts [factCount]string

// checkedFile is all that is kept of a file once its package has been checked.
type checkedFile struct {
	source  string
	version string
	// expressions has the facts of each, in the order of [eachExpression].
	expressions []*facts
}

// Annotate sets every fact on a tree, as earlier phases have left it.
func Annotate(tree *dom.Tree) error {
	text, err := golang.Print(tree)
	if err != nil {
		return err
	}
	printed, err := golang.Parse(tree.Name, text)
	if err != nil {
		return err
	}
	file, err := check(tree, printed.Source)
	if err != nil {
		return fmt.Errorf("%s: the types of Go code come from the go command: %w", tree.Name, err)
	}
	bySyntax, next := map[ast.Node]*facts{}, file.expressions
	eachExpression(printed.Root.(*golang.Node).Syntax(), func(e ast.Expr) { bySyntax[e], next = next[0], next[1:] })
	own, twins := expressions(tree), expressions(printed)
	if len(own) != len(twins) {
		return tree.Errorf(0, "internal error, a bug in pleach: the printed file has other expressions")
	}
	for i, n := range own {
		for _, wrapped := range n {
			for fact, value := range bySyntax[twins[i][0].Syntax()] {
				wrapped.SetFact(Names[fact], present(value))
			}
		}
	}
	tree.Root.Head().SetFact(Names[factCount], present(file.version))
	return nil
}

func present(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

// expressions lists each expression outside the imports, followed by the parentheses
// around it. Printing may add or drop parentheses and sort imports, but keeps this list.
func expressions(tree *dom.Tree) (all [][]*golang.Node) {
	var parentheses []*golang.Node
	dom.Walk(tree.Schema, tree.Root, func(node dom.Node) bool {
		switch n, kind := node.(*golang.Node), &tree.Schema.Kinds[node.Head().Kind]; {
		case kind.Name == "ImportSpec":
			return false
		case kind.Name == "ParenExpr":
			parentheses = append(parentheses, n)
		case kind.Is("Expr"):
			all, parentheses = append(all, slices.Insert(parentheses, 0, n)), nil
		}
		return true
	})
	return all
}

func eachExpression(file ast.Node, visit func(ast.Expr)) {
	for n := range ast.Preorder(file) {
		if e, isExpression := n.(ast.Expr); isExpression {
			visit(e)
		}
	}
}

// describer turns what the checker recorded of one package into facts.
type describer struct {
	info      *types.Info
	spellings map[types.Type]string
	shared    map[facts]*facts
}

func (d *describer) describe(e ast.Expr) *facts {
	found := facts{resolvedFact: d.resolved(e)}
	if call, isCall := e.(*ast.CallExpr); isCall {
		found[calleeFact] = d.callee(call)
	}
	if t := d.info.TypeOf(e); t != nil && t != types.Typ[types.Invalid] && !d.info.Types[e].IsVoid() && !d.info.Types[e].IsBuiltin() {
		found[typeFact], found[underlyingFact] = d.spell(types.Unalias(t)), d.underlying(t)
	}
	if value := d.info.Types[e].Value; value != nil {
		if text := value.ExactString(); len(text) <= maxConstant {
			found[constantFact] = text
		} else {
			found[constantFact] = value.String()
		}
	}
	if d.shared[found] == nil {
		d.shared[found] = &found
	}
	return d.shared[found]
}

// maxConstant is the length past which a constant's text is abridged.
const maxConstant = 1000

func (d *describer) spell(t types.Type) string {
	if _, known := d.spellings[t]; !known {
		d.spellings[t] = types.TypeString(t, nil)
	}
	return d.spellings[t]
}

// underlying leaves out the members of a struct or an interface, which can run to pages.
func (d *describer) underlying(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return "struct"
	case *types.Interface:
		return "interface"
	default:
		return d.spell(t)
	}
}

// resolved returns the full name of a function, a method, a package or whatever a package declares.
func (d *describer) resolved(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return fullName(d.info.ObjectOf(e))
	case *ast.SelectorExpr:
		// This holds even if the package could not be found.
		if qualifier, isName := e.X.(*ast.Ident); isName {
			if imported, isPackage := d.info.Uses[qualifier].(*types.PkgName); isPackage {
				return imported.Imported().Path() + "." + e.Sel.Name
			}
		}
		return d.resolved(e.Sel)
	}
	return ""
}

func fullName(object types.Object) string {
	switch object := object.(type) {
	case nil:
		return ""
	case *types.Func:
		return object.Origin().FullName()
	case *types.PkgName:
		return object.Imported().Path()
	}
	switch {
	case object.Parent() == types.Universe:
		return object.Name()
	case object.Pkg() != nil && object.Parent() == object.Pkg().Scope():
		return object.Pkg().Path() + "." + object.Name()
	}
	return ""
}

// callee looks through the type arguments of f[T](x), but not through the index of table[i](x).
func (d *describer) callee(call *ast.CallExpr) string {
	function := ast.Unparen(call.Fun)
	switch indexed := function.(type) {
	case *ast.IndexListExpr:
		function = indexed.X
	case *ast.IndexExpr:
		if d.info.Types[indexed.Index].IsType() {
			function = indexed.X
		}
	}
	return d.resolved(function)
}
