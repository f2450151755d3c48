package golang

import (
	"bytes"
	"go/format"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// Print returns the file for a tree. If nothing has changed, that is the file
// that was parsed. Otherwise it is formatted as by gofmt, but keeps its byte
// order mark and its line ends. Print parses what it has written, and returns a
// [*dom.Error] at the node at fault unless that gives the tree.
func Print(tree *dom.Tree) ([]byte, error) {
	root := tree.Root.(*Node)
	source, saved := "", &layout{}
	if parsed, wasParsed := tree.Layout.(*layout); wasParsed {
		source, saved = tree.Source, parsed
	}
	p, text := newPrinter(source, saved.comments, root), []byte(source)
	if p.changed[root] {
		if err := checkSlots(tree, root); err != nil {
			return nil, err
		}
		p.node(root, setting{})
		draft, err := p.verified(tree)
		if err != nil {
			return nil, err
		}
		if text, err = format.Source(draft); err != nil {
			return nil, tree.Errorf(0, "the result cannot be formatted: %v", err)
		}
		if firstLine, _, _ := strings.Cut(source, "\n"); strings.HasSuffix(firstLine, "\r") {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
	}
	if saved.hasByteOrderMark {
		text = append([]byte(byteOrderMark), text...)
	}
	return text, nil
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

// verified returns the draft with every comment in it, if that parses to the tree.
func (p *printer) verified(tree *dom.Tree) ([]byte, error) {
	if _, fault := parseFile(string(p.out)); fault != nil {
		return nil, tree.Errorf(p.origin(fault.Pos.Offset), "the result is not valid Go: %s", fault.Msg)
	}
	draft := p.withLostComments()
	file, fault := parseFile(string(draft))
	if fault != nil {
		return nil, tree.Errorf(0, "the result has no room for a comment: %s", fault.Msg)
	}
	if wanted, got := firstDifference(tree.Root.(*Node), adapt(file)); wanted != nil {
		return nil, tree.Errorf(wanted.Start, "this %s cannot be written as Go: it would be read as another %s", wanted.info().Name, got.info().Name)
	}
	return draft, nil
}

// firstDifference compares two trees, parentheses aside.
func firstDifference(a, b *Node) (inA, inB *Node) {
	if a, b = unparen(a), unparen(b); a.Kind != b.Kind {
		return a, b
	}
	for i, s := range a.slots {
		// A literal's kind follows from its value, which is all that a rule need set.
		if s.text != b.slots[i].text && a.info().Fields[i].Name != "kind" || len(s.nodes) != len(b.slots[i].nodes) {
			return a, b
		}
		for j, child := range s.nodes {
			if inA, inB = firstDifference(child, b.slots[i].nodes[j]); inA != nil {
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
