package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

const (
	byteOrderMark = "\uFEFF"
	maxFileSize   = 256 << 20
	// fileBase is the position of offset 0 in the first file of a token.FileSet.
	fileBase = 1
)

// layout is the Layout of a parsed tree.
type layout struct {
	hasByteOrderMark bool
	comments         []span
}

type span struct{ start, end int32 }

// Parse reads a Go file. A fault in it is a [*dom.Error].
func Parse(name string, data []byte) (*dom.Tree, error) {
	if len(data) > maxFileSize {
		return nil, &dom.Error{File: name, Line: 1, Col: 1, Message: "the file is larger than 256 MiB"}
	}
	source, marked := strings.CutPrefix(string(data), byteOrderMark)
	tree := &dom.Tree{Name: name, Schema: Schema, Source: source}
	file, fault := parseFile(source)
	if fault != nil {
		return nil, tree.Errorf(int32(fault.Pos.Offset), "%s", fault.Msg)
	}
	root := adapt(file)
	root.Start, root.End = 0, int32(len(source))
	tree.Root, tree.Layout = root, &layout{marked, commentSpans(file, source)}
	return tree, nil
}

func parseFile(source string) (*ast.File, *scanner.Error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments|parser.SkipObjectResolution)
	if faults, failed := errors.AsType[scanner.ErrorList](err); failed {
		// The list is sorted by line, which a //line comment can falsify.
		return nil, slices.MinFunc(faults, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
	}
	return file, nil
}

// commentSpans measures comments in the source, since go/ast drops their carriage returns.
func commentSpans(file *ast.File, source string) (spans []span) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			start := int(comment.Slash - fileBase)
			text, _, _ := strings.Cut(source[start:], "\n")
			length := len(strings.TrimSuffix(text, "\r"))
			if strings.HasPrefix(text, "/*") {
				length = len("/**/") + strings.Index(source[start+2:], "*/")
			}
			spans = append(spans, span{int32(start), int32(start + length)})
		}
	}
	return spans
}

// adapt wraps a node and all beneath it.
func adapt(syntax ast.Node) *Node {
	value := reflect.ValueOf(syntax)
	n := newNode(kindOfType[value.Type()])
	n.Made, n.syntax, n.parsed = false, syntax, n.slots
	var children []*Node
	for i, index := range layouts[n.Kind].members {
		member, first := value.Elem().Field(index), len(children)
		switch shape := n.info().Fields[i].Shape; {
		case shape == dom.Scalar:
			n.slots[i].text = scalarText(member.Interface())
		case shape == dom.List:
			for j := range member.Len() {
				children = append(children, adapt(member.Index(j).Interface().(ast.Node)))
			}
		case !member.IsNil():
			children = append(children, adapt(member.Interface().(ast.Node)))
		}
		n.slots[i].nodes = slices.Clip(children[first:])
	}
	n.measure()
	return n
}

// measure sets the node's offsets, once its children have theirs.
func (n *Node) measure() {
	// go/ast finds these ends by descending, which down a long chain is quadratic.
	if first := n.get("x"); n.is("BinaryExpr", "SelectorExpr", "IndexExpr") {
		n.Start = first.Start
	} else if n.is("CallExpr") {
		n.Start = n.get("fun").Start
	} else {
		n.Start = int32(n.syntax.Pos() - fileBase)
	}
	if last := n.get("else"); last != nil {
		n.End = last.End
	} else {
		n.End = int32(n.syntax.End() - fileBase)
	}
	if n.is("FuncDecl") {
		// To go/ast the type starts at "func", and so overlaps the receiver and the name.
		signature := n.get("type")
		signature.Start = slices.Concat(signature.field("typeparams").nodes, signature.field("params").nodes)[0].Start
	}
}

// dollar is a letter that stands for $ while go/parser reads a fragment.
const dollar = "\u1564"

// fragmentForms are the places in which a fragment is tried, and the way down to
// it from the file. The line breaks end any comment.
var fragmentForms = []struct {
	before, after string
	path          []string
}{
	{"package p;var _=", "\n", []string{"decls", "specs", "values"}},
	{"package p;", "\n", []string{"decls"}},
	{"package p;var _=T{", ",\n}", []string{"decls", "specs", "values", "elts"}},
	{"package p;func _(){", "\n}", []string{"decls", "body", "list"}},
	{"package p;func _(){switch{", "\n}}", []string{"decls", "body", "list", "body", "list"}},
	{"package p;func _(){select{", "\n}}", []string{"decls", "body", "list", "body", "list"}},
	{"package p;type _ struct{", "\n}", []string{"decls", "specs", "type", "fields", "list"}},
}

// ParseFragment reads the code of a pattern or template, in which identifiers may
// hold $. That is the first that fits of: expressions, declarations, key-value
// pairs, statements, case clauses and struct fields. The nodes count as made. A
// fault is a [*dom.Error].
func ParseFragment(code string) ([]dom.Node, error) {
	tree := &dom.Tree{Source: strings.ReplaceAll(code, "$", dollar)}
	furthest, message := -1, "this is not one piece of Go code"
	for _, form := range fragmentForms {
		file, fault := parseFile(form.before + tree.Source + form.after)
		if fault != nil {
			if offset := min(fault.Pos.Offset-len(form.before), len(tree.Source)); offset > furthest {
				furthest, message = offset, strings.ReplaceAll(fault.Msg, dollar, "$")
			}
		} else if nodes, found := descend(adapt(file), form.path); found && !isBareLiteral(nodes) {
			return detach(nodes), nil
		}
	}
	return nil, tree.Errorf(int32(max(furthest, 0)), "%s", message)
}

// isBareLiteral recognises a block that was read as an element of a literal.
func isBareLiteral(nodes []*Node) bool {
	return len(nodes) == 1 && nodes[0].is("CompositeLit") && nodes[0].get("type") == nil
}

// descend follows fields that each hold one node, and returns what the last holds.
func descend(n *Node, path []string) (nodes []*Node, found bool) {
	nodes = []*Node{n}
	for _, name := range path {
		if len(nodes) != 1 {
			return nil, false
		}
		nodes = nodes[0].field(name).nodes
	}
	return nodes, true
}

// detach makes the nodes of a fragment forget their source.
func detach(nodes []*Node) (detached []dom.Node) {
	for _, n := range nodes {
		n.Made, n.Start, n.End, n.syntax, n.parsed = true, 0, 0, nil, nil
		for i, s := range n.slots {
			n.slots[i].text = strings.ReplaceAll(s.text, dollar, "$")
			detach(s.nodes)
		}
		detached = append(detached, n)
	}
	return detached
}
