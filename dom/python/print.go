package python

import (
	"bytes"
	"cmp"
	"errors"
	"sort"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
)

// Print returns the file for a tree. What did not change keeps its bytes. New code
// follows the file's indentation, line ends and encoding, and gets the parentheses
// that it needs. Every comment is kept: one whose code is gone gets a line of its own.
//
// Nodes that are not made must come from this tree; [ParseFragment] gives new ones.
//
// Print parses what it printed. It returns a *dom.Error at the node at fault unless
// that equals the tree, and is valid on Python 3.11 if the source was.
func Print(tree *dom.Tree) ([]byte, error) {
	root, ok := tree.Root.(*Node)
	if !ok || !root.Is(Module) {
		return nil, tree.Errorf(0, "only a Python module can be printed as a file")
	}
	format, parsed := tree.Layout.(*fileFormat)
	if !parsed {
		return verified(tree, []byte(Unparse(root)+"\n"), nil)
	}
	changed := map[*Node]bool{}
	if !markChanges(root, changed) {
		if format.data != nil {
			return bytes.Clone(format.data), nil
		}
		return format.encode(tree.Source)
	}
	return printChanges(tree, format, changed)
}

func printChanges(tree *dom.Tree, format *fileFormat, changed map[*Node]bool) ([]byte, error) {
	if format.data != nil {
		if data, _ := format.encode(tree.Source); !bytes.Equal(data, format.data) {
			return nil, tree.Errorf(0, "writing the file as %s would change bytes that no rule touched; save it as UTF-8", format.coding)
		}
	}
	source := newSourceMap(tree)
	p := &printer{
		source: source, format: format, changed: changed,
		out: make([]byte, 0, len(tree.Source)), written: make([]bool, len(source.comments)), reused: map[int32]bool{},
	}
	p.statements(tree.Root.(*Node).List(FBody), margin{"", source.indentStep}, false)
	text := p.assemble()
	data, err := format.encode(text)
	if err != nil {
		offset := strings.IndexFunc(text, func(r rune) bool { return !format.canEncode(string(r)) })
		return nil, tree.Errorf(p.sourceOffset(offset), "the result has a character that the file's encoding, %s, lacks", format.coding)
	}
	return verified(tree, data, p)
}

// verified returns the file if it reads back as the tree. The printer may be nil.
func verified(tree *dom.Tree, data []byte, p *printer) ([]byte, error) {
	result, err := Parse(tree.Name, data)
	if fault := (*dom.Error)(nil); errors.As(err, &fault) {
		return nil, tree.Errorf(p.sourceOffset(offsetOfLine(p, fault.Line)), "the result is not Python: %s", fault.Message)
	}
	if n := misprinted(tree.Root.(*Node), result.Root.(*Node)); n != nil {
		return nil, tree.Errorf(n.Start, "the result is not Python: no code stands for this %s where it is", n.KindName())
	}
	if p == nil {
		return data, nil
	}
	// What the file had already is no fault of the edits. It is parsed again, as the tree has them.
	original := sync.OnceValue(func() *dom.Tree {
		old, _ := parseTree(&dom.Tree{Schema: Schema, Source: tree.Source}, false)
		return cmp.Or(old, result)
	})
	if star := firstLoneStar(result); star != nil && firstLoneStar(original()) == nil {
		return nil, tree.Errorf(p.sourceOffset(int(star.Start)), "the result is not Python: can't use starred expression here")
	}
	if newer := firstNewerSyntax(result, oldestMinor); newer != nil && firstNewerSyntax(original(), oldestMinor) == nil {
		return nil, tree.Errorf(p.sourceOffset(int(newer.offset)), "the result would need Python 3.%d, which the file does not: it has %s",
			newer.minor, newer.what)
	}
	return data, nil
}

// firstLoneStar finds the likes of `x = *a` and f"{*a}", which parse, but which no Python compiles.
func firstLoneStar(tree *dom.Tree) (star *Node) {
	tree.Root.(*Node).Walk(func(n *Node) bool {
		for _, child := range n.Children() {
			if star == nil && child.Is(Starred) &&
				(child == n.Get(FValue) || child == n.Get(FIter) || child == n.Get(FTarget) || n.Kind == Assign) {
				star = child
			}
		}
		return star == nil
	})
	return star
}

// offsetOfLine returns where a physical line of the output ends.
func offsetOfLine(p *printer, line int) int {
	if p == nil {
		return 0
	}
	text := string(p.out)
	end := endOfLine(text, 0)
	for range line - 1 {
		end = endOfLine(text, end+lineEndLength(text, end))
	}
	return end
}

// sourceOffset returns the position of the statement at an offset in the output.
func (p *printer) sourceOffset(offset int) int32 {
	if p == nil || len(p.lines) == 0 {
		return 0
	}
	after := sort.Search(len(p.lines), func(i int) bool { return p.lines[i].offset > offset })
	return p.lines[max(after-1, 0)].node.Start
}

// Unparse returns code for a node of any kind, with no final line end. It depends
// on the tree alone: comments and layout are left out.
func Unparse(n *Node) string {
	p := printer{style: plainStyle}
	switch {
	case n == nil:
	case n.Kind == Module:
		p.statements(n.List(FBody), margin{"", "    "}, false)
	case n.IsStmt() || isCompound(n):
		p.statements([]*Node{n}, margin{"", "    "}, false)
	default:
		p.child(&piece{child: n, at: position{precTest, allowNamed | allowYield | allowLooseStar}}, nil)
		return string(p.out)
	}
	var code strings.Builder
	for i, line := range p.lines {
		end := len(p.out)
		if i+1 < len(p.lines) {
			end = p.lines[i+1].offset
		}
		if i > 0 {
			code.WriteByte('\n')
		}
		code.WriteString(line.indent)
		code.Write(p.out[line.offset:end])
	}
	return code.String()
}

// AnnotationText returns the string that stands for an annotation under
// "from __future__ import annotations".
func AnnotationText(n *Node) string {
	p := printer{style: annotationStyle}
	p.child(&piece{child: n, at: anExpression}, nil)
	return string(p.out)
}
