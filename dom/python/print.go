package python

import (
	"bytes"
	"strings"

	"github.com/pleach/pleach/dom"
)

// Print returns the file for a tree. What did not change keeps its bytes. New code
// follows the file's indentation, line ends and encoding, and gets the parentheses
// that it needs. A pragma goes wherever the code that it covered does. Every other
// comment is kept, unless it was inside a deleted definition: one whose code is gone
// gets a line of its own.
//
// Nodes that are not made must come from this tree; [ParseFragment] gives new ones.
//
// Print parses what it printed. It returns a *dom.Error at the node at fault unless
// that equals the tree, and is valid on Python 3.11 if the source was.
func Print(tree *dom.Tree) ([]byte, error) { return PrintChecked(tree, nil) }

// PrintChecked is [Print], but also refuses a result that fails a check which the source
// passes. The check is meant for what Python's compiler refuses after parsing. In the
// tree that it is given, an untouched definition with no nonlocal has pass for its body.
func PrintChecked(tree *dom.Tree, check func(*dom.Tree) error) ([]byte, error) {
	root, ok := tree.Root.(*Node)
	if !ok || !root.Is(Module) {
		return nil, tree.Errorf(0, "only a Python module can be printed as a file")
	}
	format, parsed := tree.Layout.(*fileFormat)
	if !parsed {
		text := Unparse(root) + "\n"
		if _, err := (&verifier{tree: tree}).readBack(text); err != nil {
			return nil, err
		}
		return []byte(text), nil
	}
	changed := map[*Node]bool{}
	if !markChanges(root, changed) {
		if format.data != nil {
			return bytes.Clone(format.data), nil
		}
		return format.encode(tree.Source)
	}
	return printChanges(tree, format, changed, check)
}

func printChanges(tree *dom.Tree, format *fileFormat, changed map[*Node]bool, check func(*dom.Tree) error) ([]byte, error) {
	if format.data != nil {
		if data, _ := format.encode(tree.Source); !bytes.Equal(data, format.data) {
			return nil, tree.Errorf(0, "writing the file as %s would change bytes that no rule touched; save it as UTF-8", format.coding)
		}
	}
	memory := scratches.Get().(*scratch)
	defer memory.release()
	source := memory.sourceMap(tree)
	p := &printer{
		source: source, format: format, changed: changed, memory: memory, out: memory.code[:0], lines: memory.output[:0],
		written: make([]bool, len(source.comments)), lifted: map[int]pragma{}, reused: map[int32]bool{},
	}
	p.statements(tree.Root.(*Node).List(FBody), margin{"", source.indentStep}, false)
	text := p.assemble()
	v := verifier{tree: tree, printer: p, tracks: len(p.lifted) > 0 || p.owesRemarks}
	v.skipped, v.skips = p.copiedBodies()
	result, err := v.readBack(text)
	if err == nil {
		defer result.Release()
		err = v.checkNoWorse(result, check)
	}
	if err == nil && v.tracks {
		text = p.placePragmas(result, v.landings)
		_, err = (&verifier{tree: tree, printer: p}).readBack(text)
	}
	if err != nil {
		return nil, err
	}
	return p.encoded(text)
}

// encoded returns the bytes of the file for a text, if Python reads them as that text.
func (p *printer) encoded(text string) ([]byte, error) {
	tree := p.source.tree
	data, err := p.format.encode(text)
	if err != nil {
		offset := strings.IndexFunc(text, func(r rune) bool { return !p.format.canEncode(string(r)) })
		return nil, tree.Errorf(p.sourceOffset(offset), "the result has a character that the file's encoding, %s, lacks", p.format.coding)
	}
	if start, end := findCoding(text); text[start:end] == p.format.coding && p.format.encoding == nil {
		return data, nil
	}
	if read, _, err := decodeSource(tree.Name, data); err != nil || read != text {
		return nil, tree.Errorf(0, "the result would not be read in the file's encoding, which a comment on the first two lines decides")
	}
	return data, nil
}

// Unparse returns code for a node of any kind, with no final line end. It depends
// on the tree alone: comments and layout are left out.
func Unparse(n *Node) string {
	p := printer{style: plainStyle, memory: new(scratch)}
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
	p := printer{style: annotationStyle, memory: new(scratch)}
	p.child(&piece{child: n, at: anExpression}, nil)
	return string(p.out)
}
