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
	file, fault := parseFile(token.NewFileSet(), source)
	if fault != nil {
		return nil, tree.Errorf(int32(fault.Pos.Offset), "%s", fault.Msg)
	}
	root := adapt(file)
	root.Start, root.End = 0, int32(len(source))
	tree.Root, tree.Layout = root, &layout{marked, commentSpans(file, source)}
	return tree, nil
}

// parseFile parses the first file of a set.
func parseFile(files *token.FileSet, source string) (*ast.File, *scanner.Error) {
	file, err := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if faults, failed := errors.AsType[scanner.ErrorList](err); failed {
		// The list is sorted by line, which a //line comment can falsify.
		return nil, slices.MinFunc(faults, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
	}
	return file, nil
}

func commentSpans(file *ast.File, source string) (spans []span) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			start := int(comment.Slash - fileBase)
			spans = append(spans, span{int32(start), int32(start + commentLength(source[start:]))})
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
