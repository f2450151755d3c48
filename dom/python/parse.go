package python

import (
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"golang.org/x/text/unicode/norm"
)

// Limits that keep every recursive walk of a tree within Go's stack.
const (
	maxFileSize = 256 << 20
	// maxRecursion bounds what nests to the right, such as powers and elifs.
	// CPython's parser stops at 6,000.
	maxRecursion = 10_000
	// maxLambdas is lower, as is CPython's limit, since each lambda's qualified
	// name holds those around it: their total size is quadratic.
	maxLambdas = 3_000
	// maxHeight bounds the tree, which chains such as a+b+c make high.
	maxHeight = 100_000
)

// Parse parses the bytes of a file. The root is a *Node of kind Module, and a
// fault in the file is a *dom.Error. It accepts what ast.parse does, so faults
// that Python finds later, such as a return outside a function, pass.
//
// It refuses a file over 256 MiB, constructs nested over 10,000 deep, a chain of
// over 100,000 operators, calls or attributes, and an integer of over a million digits.
func Parse(name string, data []byte) (*dom.Tree, error) {
	source, format, err := decodeSource(name, data)
	if err != nil {
		return nil, err
	}
	return parseTree(&dom.Tree{Name: name, Schema: Schema, Source: source, Layout: format}, scanner{})
}

// ParseFragment parses the code of a pattern or template into a Module whose
// nodes are all made. An expression is the value of a lone Expr. $X and $$$XS
// are identifiers, dollars included, wherever one may stand. $$$XS may also
// follow keyword arguments (it joins args) or parameters with defaults, and
// stand for entries of a dict (as a value whose key is an Item). [Print] keeps the
// fragment's comments and the spelling of its literals.
func ParseFragment(name, code string) (*dom.Tree, error) {
	if err := checkText(name, code); err != nil {
		return nil, err
	}
	return parseTree(&dom.Tree{Name: name, Schema: Schema, Source: code}, scanner{dollars: true})
}

// bytesPerToken is a little less than is usual.
const bytesPerToken = 4

// tokenBuffers saves growing a slice of tokens for each file.
var tokenBuffers = sync.Pool{New: func() any { return new([]token) }}

// parseTree gives a tree its root. The scanner brings only its settings.
func parseTree(tree *dom.Tree, s scanner) (*dom.Tree, error) {
	buffer := tokenBuffers.Get().(*[]token)
	defer tokenBuffers.Put(buffer)
	s.source, s.tokens = tree.Source, slices.Grow((*buffer)[:0], len(tree.Source)/bytesPerToken)
	p := parser{scanner: s, slabs: new(slabs)}
	p.scan()
	*buffer, p.tok = p.tokens, p.tokens[0]
	var root *Node
	if fault := catchFault(func() { root = p.module() }); fault != nil {
		return nil, tree.Errorf(int32(fault.offset), "%s", fault.message)
	}
	if s.dollars {
		root.Walk(func(n *Node) bool {
			if n.Made = true; n.Is(Constant, JoinedStr, TemplateStr) && !n.bare {
				n.overflow().spelling = &literalSpelling{tree.Source[n.Start:n.End], n.text, n.literal}
			}
			return true
		})
		if strings.Contains(tree.Source, "#") {
			attachRemarks(tree, root)
		}
	}
	tree.Root, tree.Recycle = root, p.slabs.release
	return tree, nil
}

// parser has a method for each rule of the grammar. One that meets a fault
// calls fail, which unwinds to parseTree.
type parser struct {
	scanner
	index   int
	tok     token // tokens[index]
	end     int32 // of the last token taken that was not layout
	depth   int
	lambdas int  // whose bodies are open
	barry   bool // whether the future import that swaps != for <> was seen

	// longDigits counts the digits of the integers so far that have more than maxDigits.
	longDigits int

	// pending holds the members of the lists that are being parsed. A list is
	// known by its mark, the length that pending had when it began.
	pending []*Node

	// Nodes and their lists are cut from larger allocations.
	slabs    *slabs
	nodeSlab []Node
	kidSlab  []*Node
	scratch  []byte
}

func (p *parser) next() {
	p.end = p.tok.end
	p.skip()
}

// skip passes a token of layout, which is no part of any node.
func (p *parser) skip() {
	p.index++
	p.tok = p.tokens[p.index]
}

func (p *parser) peek() tokenKind { return p.tokens[p.index+1].kind }

func (p *parser) accept(kind tokenKind) bool {
	if p.tok.kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind tokenKind, spelling string) {
	if !p.accept(kind) {
		p.unexpected("expected '" + spelling + "'")
	}
}

// closeBracket takes the bracket that ends a list separated by commas.
func (p *parser) closeBracket(kind tokenKind) {
	if p.accept(kind) {
		return
	}
	if startsExpression[p.tok.kind] {
		p.unexpected("invalid syntax. Perhaps you forgot a comma?")
	}
	p.unexpected("invalid syntax")
}

// unexpected fails at the current token, unless a fault that the scanner found
// is the likelier cause.
func (p *parser) unexpected(message string) {
	if p.tok.kind == tError || p.unclosed && endOfLine(p.source, p.fault.offset) < int(p.tok.start) {
		panic(p.fault)
	}
	if p.tok.kind == tIndent {
		message = "unexpected indent"
	}
	fail(p.tok.start, "%s", message)
}

func (p *parser) spelling(t token) string { return p.source[t.start:t.end] }

// atWord reports whether the current token is a given soft keyword.
func (p *parser) atWord(word string) bool { return p.tok.kind == tName && p.spelling(p.tok) == word }

// atMany reports whether the current token is a $$$XS of a fragment.
func (p *parser) atMany() bool {
	return p.dollars && p.tok.kind == tName && strings.HasPrefix(p.spelling(p.tok), "$$$")
}

func (p *parser) identifier() string {
	if p.tok.kind != tName {
		p.unexpected("invalid syntax: expected a name")
	}
	name := p.spelling(p.tok)
	if p.tok.detail != 0 {
		name = norm.NFKC.String(name)
	}
	p.next()
	return name
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxRecursion {
		fail(p.tok.start, "too deeply nested: the limit is %d levels", maxRecursion)
	}
}

func (p *parser) leave() { p.depth-- }

// checkHeight refuses a tree that is too high for recursive walks.
func checkHeight(n *Node, depth int) {
	if depth > maxHeight {
		fail(n.Start, "too deeply nested: the limit is %d levels", maxHeight)
	}
	for _, child := range n.Children() {
		checkHeight(child, depth+1)
	}
}

// slabSize guesses from the tokens that are left how much more will be needed.
func (p *parser) slabSize() int { return (len(p.tokens)-p.index)*3/4 + 8 }

// leaf returns a node that runs from start to the last token taken.
func (p *parser) leaf(kind dom.Kind, start int32) *Node {
	if len(p.nodeSlab) == 0 {
		p.nodeSlab = takeSlab(&freeNodeSlabs, &p.slabs.nodes, p.slabSize())
	}
	n := &p.nodeSlab[0]
	p.nodeSlab = p.nodeSlab[1:]
	n.Kind, n.Start, n.End = kind, start, p.end
	return n
}

// tokenLeaf takes a token and returns a node for it.
func (p *parser) tokenLeaf(kind dom.Kind) *Node {
	start := p.tok.start
	p.next()
	return p.leaf(kind, start)
}

// node is leaf with children: one for each field that is not a list, in order.
func (p *parser) node(kind dom.Kind, start int32, singles ...*Node) *Node {
	n := p.leaf(kind, start)
	n.kids = p.cut(len(singles))
	copy(n.kids, singles)
	return n
}

// listNode is node with a first list, which is what is pending since mark.
func (p *parser) listNode(kind dom.Kind, start int32, mark int, singles ...*Node) *Node {
	n := p.leaf(kind, start)
	n.kids = p.cut(len(singles) + len(p.pending) - mark)
	copy(n.kids[copy(n.kids, singles):], p.pending[mark:])
	p.pending = p.pending[:mark]
	return n
}

// withLists gives a node its lists after the first.
func (n *Node) withLists(lists ...[]*Node) *Node {
	for i, list := range lists {
		if len(list) > 0 {
			*n.laterList(uint8(i + 1)) = list
		}
	}
	return n
}

// withTexts gives a node its scalars in order, where "" is an absent one.
func (n *Node) withTexts(texts ...string) *Node {
	for i, text := range texts {
		if text != "" {
			n.setText(uint8(i), text, true)
		}
	}
	return n
}

// withText gives a node its first scalar.
func (n *Node) withText(text string) *Node {
	n.text, n.present = text, n.present|1
	return n
}

func (p *parser) cut(count int) []*Node {
	if count > slabLength/4 {
		return make([]*Node, count)
	}
	if len(p.kidSlab) < count {
		p.kidSlab = takeSlab(&freeKidSlabs, &p.slabs.kids, max(count, p.slabSize()))
	}
	kids := p.kidSlab[:count:count]
	p.kidSlab = p.kidSlab[count:]
	return kids
}

func (p *parser) mark() int { return len(p.pending) }

func (p *parser) push(n *Node) { p.pending = append(p.pending, n) }

// take ends a list and returns it.
func (p *parser) take(mark int) []*Node {
	list := p.cut(len(p.pending) - mark)
	copy(list, p.pending[mark:])
	p.pending = p.pending[:mark]
	return list
}

// takeIf removes and returns some members of a list, and leaves the rest pending.
func (p *parser) takeIf(mark int, wanted func(i int, n *Node) bool) []*Node {
	members, count := p.pending[mark:], 0
	for i, n := range members {
		if wanted(i, n) {
			count++
		}
	}
	taken := p.cut(count)[:0]
	p.pending = p.pending[:mark]
	for i, n := range members {
		if wanted(i, n) {
			taken = append(taken, n)
		} else {
			p.push(n)
		}
	}
	return taken
}

// takeSeconds splits a list of pairs.
func (p *parser) takeSeconds(mark int) []*Node {
	return p.takeIf(mark, func(i int, _ *Node) bool { return i%2 == 1 })
}

// commaList parses members up to and including a closing bracket.
func (p *parser) commaList(closer tokenKind, member func() *Node) {
	for p.tok.kind != closer {
		p.push(member())
		if !p.accept(tComma) {
			break
		}
	}
	p.closeBracket(closer)
}
