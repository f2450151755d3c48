// Package golang is what code patterns, templates and the end of a phase need to know of Go.
//
// For patterns it says how a fragment parses and what it may stand for: `next *Node` is a
// product by itself, but a field in the place of one (syntax.go).
//
// The rest needs to know what names mean. The edited tree is written out as a draft, and
// go/types checks that one file with nothing imported (resolve.go). That gives exact scopes
// at the cost of a parse, and cannot be misled by other files that the run has yet to rewrite.
// With those scopes, imports are added and removed (imports.go), and a result is refused
// that cannot compile whatever the other files hold (check.go). If a rule deletes the call in
//
//	n := count()
//	log.Print(n)
//
// the import of log has lost its last use and would go. But n has too, so the file is left alone.
package golang

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

var language = &pattern.Language{Schema: golang.Schema, Syntax: Syntax{}}

// Syntax implements [pattern.Syntax].
type Syntax struct{}

// goNode reads and writes a node's fields by name. A missing node has none.
type goNode struct{ dom.Node }

func newGoNode(kind string, at dom.Node) goNode {
	n := golang.Schema.New(dom.Kind(slices.IndexFunc(golang.Schema.Kinds, func(k dom.KindInfo) bool { return k.Name == kind })))
	if at != nil {
		n.Head().Start, n.Head().End = at.Head().Start, at.Head().End
	}
	return goNode{n}
}

func (n goNode) is(kinds ...string) bool {
	return n.Node != nil && slices.ContainsFunc(kinds, golang.Schema.Kinds[n.Head().Kind].Is)
}

func (n goNode) slot(field string) int {
	if n.Node == nil {
		return -1
	}
	return slices.IndexFunc(golang.Schema.Kinds[n.Head().Kind].Fields, func(f dom.Field) bool { return f.Name == field })
}

func (n goNode) list(field string) (nodes []dom.Node) {
	if slot := n.slot(field); slot >= 0 {
		for i := range n.Len(slot) {
			nodes = append(nodes, n.Child(slot, i))
		}
	}
	return nodes
}

// only returns the node in a field, if that holds just one.
func (n goNode) only(field string) goNode {
	if slot := n.slot(field); slot >= 0 && n.Len(slot) == 1 {
		return goNode{n.Child(slot, 0)}
	}
	return goNode{}
}

func (n goNode) text(field string) (text string) {
	if slot := n.slot(field); slot >= 0 {
		text, _ = n.Scalar(slot)
	}
	return text
}

func (n goNode) set(field string, nodes ...dom.Node) goNode {
	slot := n.slot(field)
	n.Splice(slot, 0, n.Len(slot), nodes...)
	return n
}

func (n goNode) setText(field, text string) goNode {
	_ = n.SetScalar(n.slot(field), text, text != "") // only printing judges Go's scalars
	return n
}

func (n goNode) isGap() bool { return n.is("Ident") && strings.HasPrefix(n.text("name"), "$$$") }

func (Syntax) StatementKind() string  { return "Stmt" }
func (Syntax) ExpressionKind() string { return "Expr" }

var (
	goSignature    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bfunc\b[^{\n]*`) })
	goParameterGap = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([(,]\s*\$\$\$\w*)(\s*[,)])`) })
)

// Fragment first tries each $$$ in a signature with the type $_, since Go does not
// mix named parameters with unnamed ones.
func (s Syntax) Fragment(code string) ([]dom.Node, error) {
	if strings.Contains(code, "func") {
		nodes, err := golang.ParseFragment(goSignature().ReplaceAllStringFunc(code, func(signature string) string {
			return goParameterGap().ReplaceAllString(signature, "$1 $$_$2")
		}))
		if err == nil && !slices.ContainsFunc(nodes, sharesTypeWithGap) {
			return nodes, nil
		}
	}
	nodes, err := golang.ParseFragment(code)
	// Several declarations are a run of statements, unless one is a func.
	if len(nodes) > 1 && !slices.ContainsFunc(nodes, func(n dom.Node) bool { return !goNode{n}.is("GenDecl") }) {
		for i, n := range nodes {
			nodes[i] = s.Convert(n, "Stmt")
		}
	}
	return nodes, err
}

// sharesTypeWithGap finds func(int, $$$P $_), in which int has become a name.
func sharesTypeWithGap(root dom.Node) (found bool) {
	dom.Walk(golang.Schema, root, func(n dom.Node) bool {
		names := goNode{n}.list("names")
		found = found || len(names) > 1 && goNode{names[len(names)-1]}.isGap() && goNode{n}.only("type").text("name") == "$_"
		return !found
	})
	return found
}

func (Syntax) Identifier(node dom.Node) (string, bool) {
	n := goNode{node}
	switch {
	case n.is("ExprStmt"):
		n = n.only("x")
	case n.is("Field") && n.only("names").isGap() && n.only("type").text("name") == "$_":
		n = n.only("names")
	case n.is("ValueSpec") && n.only("names").isGap() && n.list("type") == nil && n.list("values") == nil:
		n = n.only("names")
	case n.is("Field") && n.list("names") == nil && n.list("tag") == nil:
		n = n.only("type")
	}
	return n.text("name"), n.is("Ident")
}

func (Syntax) Named(text string) (dom.Node, error) {
	if token.IsIdentifier(text) {
		return newGoNode("Ident", nil).setText("name", text).Node, nil
	}
	if nodes, _ := golang.ParseFragment(text); len(nodes) == 1 {
		if n := (goNode{nodes[0]}); n.is("BasicLit") || n.is("SelectorExpr") && n.only("x").is("Ident") {
			return n.Node, nil
		}
	}
	return nil, fmt.Errorf("%q is neither a name nor a literal", text)
}

func (s Syntax) Convert(node dom.Node, kind string) dom.Node {
	n := goNode{node}
	wrap := func(kind, field string) dom.Node { return newGoNode(kind, node).set(field, node).Node }
	var inner goNode
	switch {
	case kind == "Stmt" && n.is("Expr"):
		return wrap("ExprStmt", "x")
	case kind == "Stmt" && n.is("GenDecl"):
		return wrap("DeclStmt", "decl")
	case kind == "Field" && n.text("op") == "*" && n.only("x").is("Ident"): // next *Node
		pointer := newGoNode("StarExpr", node).set("x", n.only("y").Node)
		return withComments(newGoNode("Field", node).set("names", n.only("x").Node).set("type", pointer.Node), node)
	case kind == "Field" && n.is("Expr"):
		return wrap("Field", "type")
	case kind == "Spec" && n.is("BasicLit"):
		return wrap("ImportSpec", "path")
	case kind == "Spec" && n.is("AssignStmt") && n.text("tok") == "=":
		return withComments(newGoNode("ValueSpec", node).set("names", n.list("lhs")...).set("values", n.list("rhs")...), node)
	case kind == "Spec" && n.is("Field") && n.list("names") == nil && n.list("tag") != nil: // name "path"
		return withComments(newGoNode("ImportSpec", node).set("name", n.list("type")...).set("path", n.list("tag")...), node)
	case kind == "Spec" && n.is("Field") && n.list("names") != nil && n.list("tag") == nil:
		return withComments(newGoNode("ValueSpec", node).set("names", n.list("names")...).set("type", n.list("type")...), node)
	case n.is("ExprStmt"):
		inner = n.only("x")
	case n.is("DeclStmt"):
		inner = n.only("decl")
	case n.is("GenDecl"):
		inner = n.only("specs")
	case n.is("Field") && n.list("names") == nil:
		inner = n.only("type")
	}
	if inner.Node == nil || inner.is(kind) {
		return inner.Node
	}
	return s.Convert(inner.Node, kind)
}

// withComments gives a node the comments of a template's node that it stands for.
func withComments(n goNode, from dom.Node) dom.Node {
	n.Node.(*golang.Node).AdoptComments(from.(*golang.Node), true)
	return n.Node
}

func (Syntax) LiteralSlot(node dom.Node) int {
	if n := (goNode{node}); n.is("BasicLit") {
		return n.slot("value")
	}
	return -1
}

// Go has one joint list: a call's arguments, of which one that is spread, as xs...,
// is wrapped in an Ellipsis.
func (Syntax) Joined(n dom.Node, field string) bool {
	return goNode{n}.is("CallExpr") && (field == "args" || field == "ellipsis")
}

func (Syntax) JointList(node dom.Node) []dom.Node {
	arguments := goNode{node}.list("args")
	if last := len(arguments) - 1; last >= 0 && (goNode{node}).text("ellipsis") != "" {
		arguments[last] = newGoNode("Ellipsis", arguments[last]).set("elt", arguments[last]).Node
	}
	return arguments
}

func (Syntax) SetJointList(node dom.Node, entries []dom.Node) error {
	arguments, spread := make([]dom.Node, len(entries)), ""
	for i, entry := range entries {
		if spread != "" {
			return errors.New("only the last argument can be spread with `...`")
		}
		if n := (goNode{entry}); n.is("Ellipsis") {
			entry, spread = n.only("elt").Node, "true"
		}
		if entry != nil {
			arguments[i] = language.Fit(entry, "Expr")
		}
		if arguments[i] == nil {
			return fmt.Errorf("a node of kind %s cannot be an argument", language.Info(entries[i]).Name)
		}
	}
	goNode{node}.set("args", arguments...).setText("ellipsis", spread)
	return nil
}

func (Syntax) JointPath(_, entry dom.Node, position string) string {
	if position == "" || (goNode{entry}).is("Ellipsis") {
		return ""
	}
	return "args/*[" + position + "]"
}

func (Syntax) Holder(dom.Node) string        { return "" }
func (Syntax) Positional(dom.Node) bool      { return true }
func (Syntax) Plain(entry dom.Node) bool     { return !goNode{entry}.is("Ellipsis") }
func (Syntax) Ignores(dom.Kind, string) bool { return false }
func (Syntax) Inherits(_, _ dom.Node) bool   { return true }
func (Syntax) Code(n dom.Node) string        { return golang.Unparse(n) }

func (Syntax) StandIn(n, model dom.Node, first bool) error {
	n.(*golang.Node).AdoptComments(model.(*golang.Node), first)
	return nil
}

func (Syntax) Finish(n, template dom.Node) dom.Node { return withComments(goNode{n}, template) }

// Widen lets a func match one with type parameters or results that it does not mention.
func (Syntax) Widen(code, template []dom.Node) {
	isFunction := func(n dom.Node) bool { return goNode{n}.is("FuncDecl") }
	if len(code) != 1 || !isFunction(code[0]) {
		return
	}
	signatures := []goNode{goNode{code[0]}.only("type")}
	if heir := slices.IndexFunc(template, isFunction); heir >= 0 {
		signatures = append(signatures, goNode{template[heir]}.only("type"))
	} else if len(template) > 0 {
		return
	}
	for _, field := range []string{"typeparams", "results"} {
		if !slices.ContainsFunc(signatures, func(n goNode) bool { return n.list(field) != nil }) {
			for _, signature := range signatures {
				signature.set(field, newGoNode("Ident", nil).setText("name", pattern.ImpliedGap(field)).Node)
			}
		}
	}
}
