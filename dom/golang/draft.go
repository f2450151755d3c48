package golang

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleach/pleach/dom"
)

// printer writes a draft for gofmt to tidy. go/printer is no use for that: it
// places comments by position, and so scatters them once nodes have moved.
type printer struct {
	out []byte
	// changed holds the nodes whose source text no longer stands for them.
	changed map[*Node]bool
	// claimed holds the offsets of the list members whose line breaks some list has taken.
	claimed map[int32]bool
	// hasRemarks means that some node has comments of a template.
	hasRemarks bool
	commentKeeper
}

func newPrinter(source string, comments []span, root *Node) *printer {
	p := &printer{changed: map[*Node]bool{}, claimed: map[int32]bool{}}
	p.commentKeeper = commentKeeper{sourceText: sourceText{source, comments}, written: make([]bool, len(comments)), openings: map[int32]int{}}
	p.findChanges(root)
	return p
}

func (p *printer) findChanges(n *Node) bool {
	changed := !p.keepsShape(n) || n.remarks != nil
	p.hasRemarks = p.hasRemarks || n.remarks != nil
	for i, s := range n.slots {
		for j, child := range s.nodes {
			changed = p.findChanges(child) || changed || !samePlace(child, n.parsed[i].nodes[j])
		}
	}
	if changed {
		p.changed[n] = true
	}
	return changed
}

func samePlace(a, b *Node) bool { return a.Start == b.Start && a.End == b.End }

// keepsShape reports whether the source between a node's children still holds.
func (p *printer) keepsShape(n *Node) bool {
	return !n.Made && p.source != "" &&
		slices.EqualFunc(n.slots, n.parsed, func(a, b slot) bool { return a.text == b.text && len(a.nodes) == len(b.nodes) })
}

// setting is where a node stands.
type setting struct {
	parent *Node
	field  string
	// inHeader is set between a keyword and its block, outside any brackets.
	inHeader bool
	// inInterface is set from an interface's list of methods down to their types.
	inInterface bool
}

// write puts a space between tokens that might otherwise be read as one.
func (p *printer) write(texts ...string) {
	for _, text := range texts {
		if len(p.out) > 0 && text != "" && mightJoin(p.out[len(p.out)-1], text[0]) {
			p.out = append(p.out, ' ')
		}
		p.out = append(p.out, text...)
	}
}

func mightJoin(last, first byte) bool {
	const operators = "+-*/&|^<>=!."
	inWord := func(c byte) bool {
		return c >= utf8.RuneSelf || c == '_' || c == '$' || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return inWord(last) && inWord(first) || unicode.IsDigit(rune(last)) && first == '.' ||
		strings.IndexByte(operators, last) >= 0 && strings.IndexByte(operators, first) >= 0
}

func (p *printer) copySource(start, end int32) {
	p.write(p.source[start:end])
	p.markWritten(start, end)
}

func (p *printer) node(n *Node, at setting) {
	// An unchanged node may still need parentheses put into it.
	exposed := at.inHeader && exposesLiteral(n)
	if needsParentheses(n, at) || exposed && n.is("CompositeLit") {
		p.write("(")
		defer p.write(")")
		exposed = false
	}
	at.inHeader = exposed
	switch {
	case !p.keepsShape(n) || !p.opensRightly(n, at):
		p.generate(n, at)
	case !p.changed[n] && !exposed:
		p.copySource(n.Start, n.End)
	case p.movesComments(n):
		p.generate(n, at)
	default:
		p.splice(n, at)
	}
}

// opensRightly checks the two kinds whose spelling depends on where they stand.
func (p *printer) opensRightly(n *Node, at setting) bool {
	text := p.source[n.Start:n.End]
	switch {
	case n.is("FuncType"):
		return strings.HasPrefix(text, "func") == needsFunc(at)
	case n.is("FieldList"):
		open, _ := brackets(n, at)
		bracketed := len(n.parsed[0].nodes) == 0 || n.parsed[0].nodes[0].Start > n.Start
		return open == "" || bracketed && strings.HasPrefix(text, open)
	}
	return true
}

// movesComments reports whether a node's lists hold nodes from elsewhere, which
// should bring their comments along.
func (p *printer) movesComments(n *Node) bool {
	holdsLines := n.is("File", "BlockStmt", "CaseClause", "CommClause", "GenDecl") || n.is("FieldList") && p.source[n.Start] == '{'
	if !holdsLines && p.firstCommentFrom(n.Start) == p.firstCommentFrom(n.End) {
		return false
	}
	for i, f := range n.info().Fields {
		for j, child := range n.slots[i].nodes {
			old := n.parsed[i].nodes[j]
			elsewhere := child.Start < old.Start || child.End > old.End
			if child.Made { // it may have the extent of a whole match
				elsewhere = child.End <= old.Start || child.Start >= old.End
			}
			if f.Shape == dom.List && elsewhere {
				return true
			}
		}
	}
	return false
}

// splice writes a node's own source around its present children.
func (p *printer) splice(n *Node, at setting) {
	from, previousStays := n.Start, true
	for i, s := range n.slots {
		within := at.enter(n, i)
		for j, child := range s.nodes {
			old := n.parsed[i].nodes[j]
			stays := !p.changed[child] && samePlace(child, old)
			p.copyGap(span{from, old.Start}, previousStays && stays)
			if within.holdsLines() {
				p.addAnchor(old.Start, old.End)
			}
			p.node(child, within)
			from, previousStays = old.End, stays
		}
	}
	p.copyGap(span{from, n.End}, previousStays)
}

// copyGap copies the source between two children. Unless both are as they were, it leaves
// out the directives, each with its line if it has one to itself.
func (p *printer) copyGap(gap span, untouched bool) {
	for i := p.firstCommentFrom(gap.start); !untouched && i < len(p.comments) && p.comments[i].end <= gap.end; i++ {
		if c := p.comments[i]; p.isTied(c) {
			p.copySource(gap.start, c.start)
			if gap.start = c.end; p.breaksBefore(c.start) > 0 {
				gap.start += int32(strings.IndexByte(p.source[c.end:], '\n') + 1)
			}
		}
	}
	p.copySource(gap.start, gap.end)
}

// generate writes a node from its kind's form.
func (p *printer) generate(n *Node, at setting) {
	pieces := layouts[n.Kind].pieces
	switch {
	case n.is("FuncType") && needsFunc(at):
		p.write("func")
	case n.is("CaseClause", "CommClause") && n.Len(0) == 0:
		p.write("default")
	case n.is("FieldList"):
		open, close := brackets(n, at)
		p.write(open)
		defer p.write(close)
	case n.is("File") && !n.Made && p.source != "":
		// Build constraints and the package's comment stay where they are.
		p.copySource(0, n.parsed[0].nodes[0].Start)
		pieces = slices.Concat([]piece{{field: "name"}}, pieces[1:])
	}
	for i, part := range pieces {
		if p.write(part.text); part.field == "" {
			continue
		}
		s := n.slots[i]
		switch {
		case part.optional && s.text == "" && len(s.nodes) == 0:
			if n.is("TypeAssertExpr") {
				p.write("type")
			}
			continue
		case n.info().Fields[i].Shape == dom.Scalar:
			p.write(part.before, spelling(part.field, s.text))
		case n.info().Fields[i].Shape == dom.List:
			p.write(part.before)
			p.list(s.nodes, at.enter(n, i), at)
		case len(s.nodes) > 0:
			p.write(part.before)
			p.node(s.nodes[0], at.enter(n, i))
		}
		p.write(part.after)
	}
}

// spelling returns the code for a scalar.
func spelling(field, text string) string {
	switch field {
	case "kind", "ellipsis": // the first is implied, and list writes the second
		return ""
	case "assign":
		return "="
	case "dir":
		return map[string]string{"send": "chan<-", "recv": "<-chan", "both": "chan"}[text]
	}
	return text
}

// enter returns the setting of the nodes in a slot of n, which itself stands at s.
func (s setting) enter(n *Node, slot int) setting {
	field := n.info().Fields[slot].Name
	header := n.is("IfStmt", "ForStmt", "RangeStmt", "SwitchStmt", "TypeSwitchStmt") && field != "body" && field != "else"
	inInterface := field == "methods" || s.inInterface && n.is("FieldList", "Field")
	return setting{n, field, header || s.inHeader && !isBracketed(n, field), inInterface}
}

// holdsLines reports whether each node there starts a line, so that a comment can stand before it.
func (s setting) holdsLines() bool {
	return s.field == "decls" || s.field == "list" && s.parent.is("BlockStmt") || s.field == "body" && s.parent.is("CaseClause", "CommClause")
}

func needsFunc(at setting) bool {
	if at.parent.is("Field") && len(at.parent.field("names").nodes) > 0 {
		return !at.inInterface
	}
	return !at.parent.is("FuncDecl")
}

// brackets returns those of a field list.
func brackets(n *Node, at setting) (open, close string) {
	fields := n.field("list").nodes
	switch {
	case at.field == "fields" || at.field == "methods":
		return "{", "}"
	case at.field == "typeparams":
		return "[", "]"
	case at.field == "results" && len(fields) == 1 && fields[0].get("names") == nil:
		return "", ""
	}
	return "(", ")"
}
