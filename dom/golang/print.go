package golang

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/imports"

	"github.com/pleach/pleach/dom"
)

// Print returns the file for a tree. If nothing has changed, that is the file
// that was parsed. Otherwise it is formatted as by gofmt, but keeps its byte
// order mark and its line ends. Print parses what it has written, and returns a
// [*dom.Error] at the node at fault unless that gives the tree.
func Print(tree *dom.Tree) ([]byte, error) { return PrintChecked(tree, nil) }

// PrintChecked is [Print], but a changed file must also pass a check, unless that is nil.
func PrintChecked(tree *dom.Tree, check func(*Draft) error) ([]byte, error) {
	p := printerFor(tree)
	text := []byte(p.source)
	if p.changed[tree.Root.(*Node)] {
		draft, err := p.draft(tree)
		if err == nil && check != nil {
			err = check(draft)
		}
		if err != nil {
			return nil, err
		}
		if p.hasRemarks || slices.ContainsFunc(p.comments, p.isTied) {
			draft.text = p.placeComments(draft.text, draft.landings)
		}
		if text, err = tidy([]byte(draft.text), tree.Root.(*Node)); err != nil {
			return nil, tree.Errorf(0, "the result cannot be formatted: %v", err)
		}
		if firstLine, _, _ := strings.Cut(p.source, "\n"); strings.HasSuffix(firstLine, "\r") {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
	}
	if saved, isParsed := tree.Layout.(*layout); isParsed && saved.hasByteOrderMark {
		text = append([]byte(byteOrderMark), text...)
	}
	return text, nil
}

func printerFor(tree *dom.Tree) *printer {
	if saved, isParsed := tree.Layout.(*layout); isParsed {
		return newPrinter(tree.Source, saved.comments, tree.Root.(*Node))
	}
	return newPrinter("", nil, tree.Root.(*Node))
}

// tidy formats a draft as gofmt does. If the file's one import declaration has gained a member,
// it does so as goimports does, which also sets the standard library's packages apart.
func tidy(draft []byte, file *Node) ([]byte, error) {
	declarations := slices.DeleteFunc(slices.Clone(file.field("decls").nodes), func(n *Node) bool { return n.field("tok").text != "import" })
	if len(declarations) == 1 && !file.Made && slices.ContainsFunc(declarations[0].field("specs").nodes, func(n *Node) bool { return n.Made }) {
		return imports.Process("", draft, &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
	}
	return format.Source(draft)
}

// Draft is a tree with all its edits as go/parser reads it, for analyses that need go/ast.
type Draft struct {
	Files *token.FileSet
	File  *ast.File

	text     string
	landings []landing
	nodes    map[ast.Node]*Node
}

// NewDraft writes a tree out and parses it. It fails as [Print] does.
func NewDraft(tree *dom.Tree) (*Draft, error) { return printerFor(tree).draft(tree) }

// NodeOf returns the node of the tree that a node of File stands for. Parentheses stand for none.
func (d *Draft) NodeOf(syntax ast.Node) *Node {
	if d.nodes == nil {
		d.nodes = make(map[ast.Node]*Node, len(d.landings))
		for _, l := range d.landings {
			d.nodes[l.printed.syntax] = l.node
		}
	}
	return d.nodes[syntax]
}

// Origin returns the offset in the tree's source of the innermost node at a position of File.
func (d *Draft) Origin(position token.Pos) (origin int32) {
	offset := int32(position - fileBase)
	for _, l := range d.landings {
		if l.printed.Start <= offset && offset < l.printed.End && l.node.End > 0 {
			origin = l.node.Start
		}
	}
	return origin
}

// Unparse returns code for a node, without comments.
func Unparse(n dom.Node) string {
	p := newPrinter("", nil, n.(*Node))
	p.node(n.(*Node), setting{})
	text, err := format.Source(bytes.ReplaceAll(p.out, []byte("$"), []byte(dollar)))
	if err != nil || n.(*Node).is("KeyValueExpr") {
		// By itself a field is not code, and a key is taken for a label.
		text = p.out
	}
	return strings.TrimSpace(strings.ReplaceAll(string(text), dollar, "$"))
}

// checkSlots finds a node that is missing, or that stands where its kind cannot.
func checkSlots(tree *dom.Tree, root *Node) (err error) {
	if !root.is("File") {
		return tree.Errorf(root.Start, "the root must be a File, not a %s", root.info().Name)
	}
	dom.Walk(Schema, root, func(node dom.Node) bool {
		n := node.(*Node)
		for i, f := range n.info().Fields {
			nodes := n.slots[i].nodes
			if misfit := slices.IndexFunc(nodes, func(child *Node) bool { return !child.is(f.Of) }); misfit >= 0 {
				err = tree.Errorf(nodes[misfit].Start, "the %s of %s must be %s, not %s", f.Name, n.info().Name, f.Of, nodes[misfit].info().Name)
			} else if f.Shape == dom.One && len(nodes) != 1 {
				err = tree.Errorf(n.Start, "%s needs its %s", n.info().Name, f.Name)
			}
		}
		return err == nil
	})
	return err
}

// draft writes a tree with its prose, and requires that this parses to the tree.
func (p *printer) draft(tree *dom.Tree) (*Draft, error) {
	root := tree.Root.(*Node)
	if err := checkSlots(tree, root); err != nil {
		return nil, err
	}
	p.node(root, setting{})
	p.dropDeletedDefinitions(root)
	d := &Draft{Files: token.NewFileSet(), text: string(p.withLostComments()) + "\n"}
	file, fault := parseFile(d.Files, d.text)
	if fault != nil {
		if _, fault := parseFile(token.NewFileSet(), string(p.out)); fault != nil {
			return nil, tree.Errorf(p.origin(fault.Pos.Offset), "the result is not valid Go: %s", fault.Msg)
		}
		return nil, tree.Errorf(0, "the result has no room for a comment: %s", fault.Msg)
	}
	d.File = file
	if wanted, got := d.firstDifference(root, adapt(file)); wanted != nil {
		return nil, tree.Errorf(wanted.Start, "this %s cannot be written as Go: it would be read as another %s", wanted.info().Name, got.info().Name)
	}
	return d, nil
}

// firstDifference compares the tree with its draft, parentheses aside, and collects the landings.
func (d *Draft) firstDifference(a, b *Node) (inA, inB *Node) {
	for ; a.is("ParenExpr"); a = a.get("x") {
		d.landings = append(d.landings, landing{a, &Node{Header: b.Header}})
	}
	// A default clause reads alike in a switch and in a select.
	if b = unparen(b); a.Kind != b.Kind && !(a.is("CaseClause", "CommClause") && b.is("CaseClause", "CommClause") && a.Len(0) == 0) {
		return a, b
	}
	d.landings = append(d.landings, landing{a, b})
	for i, s := range a.slots {
		// A literal's kind follows from its value, which is all that a rule need set.
		if s.text != b.slots[i].text && a.info().Fields[i].Name != "kind" || len(s.nodes) != len(b.slots[i].nodes) {
			return a, b
		}
		for j, child := range s.nodes {
			if inA, inB = d.firstDifference(child, b.slots[i].nodes[j]); inA != nil {
				return inA, inB
			}
		}
	}
	return nil, nil
}

func unparen(n *Node) *Node {
	for n.is("ParenExpr") {
		n = n.get("x")
	}
	return n
}
