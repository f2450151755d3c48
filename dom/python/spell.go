package python

import "strings"

// position is what the grammar takes in the place of a child without parentheses.
type position struct {
	lowest precedence
	allows allowance
}

// allowance names what precedence alone does not decide.
type allowance uint8

const (
	allowNamed     allowance = 1 << iota // x := y
	allowTuple                           // a tuple or sequence pattern without brackets
	allowYield                           // yield and yield from
	allowLooseStar                       // a star before any expression, as in f(*a or b)
	preferBare                           // a new tuple goes without parentheses
	inSubscript
	beforeDot   // where an integer would take the dot for its own
	neverGroups // where parentheses would change the meaning
)

var (
	anExpression = position{precTest, 0}
	anElement    = position{precTest, allowNamed}
	anArgument   = position{precTest, allowNamed | allowLooseStar}
	aTuple       = position{precTest, allowTuple}
	aLoopTarget  = position{precTest, allowTuple | preferBare}
	aValue       = position{precTest, allowTuple | allowYield}
	aPrimary     = position{precAtom, 0}
)

// commaRule says whether a comma comes before a piece.
type commaRule uint8

const (
	noComma commaRule = iota
	optionalComma
	requiredComma
)

// piece is a token or a child in the spelling of a node. A spelling ends with an
// empty piece, which can carry a trailing comma.
type piece struct {
	text  string
	child *Node
	at    position
	name  bool // an identifier, which may take the place of another
	space bool // whether a space comes before it in new code
	comma commaRule

	entry int // which one of a list it is part of, from 1; or 0
	// before and after index the old pieces whose surroundings it inherits, or are -1.
	before, after int
	// exact means that it also inherits their spacing, not just their line breaks.
	exact bool
	// was is the child that stood in its place in the source.
	was *Node
}

func (c *piece) opens() bool  { return c.text == "(" || c.text == "[" || c.text == "{" }
func (c *piece) closes() bool { return c.text == ")" || c.text == "]" || c.text == "}" }

// speller lists the pieces of one node or header. Both new and edited code are
// written from such a list, so the grammar is stated only here.
type speller struct {
	pieces []piece
	next   piece // the spacing and comma of the next piece

	// old is the node as parsed and oldPieces its text, which settle the choices
	// that the tree leaves open. A made node has neither.
	old       *Node
	oldPieces []oldPiece
	style     style
}

// style says what the printer is writing.
type style uint8

const (
	fileStyle       style = iota // keeps the choices of the source and of templates
	plainStyle                   // depends on the tree alone
	annotationStyle              // plain, with the quirks of CPython's compiler
)

func (s *speller) add(c piece) {
	c.space, c.comma, c.before, c.after = s.next.space, s.next.comma, -1, -1
	s.pieces, s.next = append(s.pieces, c), piece{}
}

// text adds tokens. A space parts two of them, or stands for itself at either end.
func (s *speller) text(text string) {
	for text != "" {
		word, rest, spaced := strings.Cut(text, " ")
		if word != "" {
			s.add(piece{text: word})
		}
		s.next.space, text = spaced, rest
	}
}

func (s *speller) name(name string) {
	if name != "" {
		s.add(piece{text: name, name: true})
	}
}

func (s *speller) dottedName(name string) {
	for i, part := range strings.Split(name, ".") {
		if i > 0 {
			s.text(".")
		}
		s.name(part)
	}
}

// nameAfter adds an optional name with the tokens that introduce it.
func (s *speller) nameAfter(text, name string) {
	if name != "" {
		s.text(text)
		s.name(name)
	}
}

func (s *speller) child(n *Node, at position) {
	if n != nil {
		s.add(piece{child: n, at: at})
	}
}

// childAfter adds an optional child with the tokens that introduce it.
func (s *speller) childAfter(text string, n *Node, at position) {
	if n != nil && n.Kind != Item {
		s.text(text)
		s.child(n, at)
	}
}

// entry begins a member of a list that commas separate.
func (s *speller) entry(listStart int) {
	if len(s.pieces) > listStart {
		s.next = piece{comma: requiredComma, space: true}
	}
}

// endList allows a trailing comma, unless the list is empty.
func (s *speller) endList(listStart int) {
	if len(s.pieces) > listStart {
		s.next = piece{comma: optionalComma}
	}
}

// list adds children with commas between them, and returns where they begin.
func (s *speller) list(nodes []*Node, at position) (listStart int) {
	listStart = len(s.pieces)
	for _, n := range nodes {
		s.entry(listStart)
		s.child(n, at)
	}
	return listStart
}

func (s *speller) bracketed(opener string, nodes []*Node, at position, closer string) {
	s.text(opener)
	s.endList(s.list(nodes, at))
	s.text(closer)
}

// joined adds children with an operator between them.
func (s *speller) joined(nodes []*Node, operator string, at position) {
	for i, n := range nodes {
		if i > 0 {
			s.operator(operator)
		}
		s.child(n, at)
	}
}

func (s *speller) operator(text string) {
	s.next.space = true
	s.text(text)
	s.next.space = true
}

// had reports whether a token was the node's own in the source.
func (s *speller) had(kind tokenKind) bool {
	for _, old := range s.oldPieces {
		if old.kind == kind {
			return true
		}
	}
	return false
}

// nth returns a member of a list that pairs with another, which an edit may have left short.
func nth(nodes []*Node, i int) *Node {
	if i < 0 || i >= len(nodes) {
		return nil
	}
	return nodes[i]
}
