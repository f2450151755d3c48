package golang

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

const (
	// dollar is a letter that stands for $ while go/parser reads a fragment.
	dollar = "\u1564"
	// maxAttempts bounds the search for the disguises of a fragment's captures.
	maxAttempts = 2000
)

// fragmentForm is a place in which a fragment is tried, and the way down to it from the file.
type fragmentForm struct {
	before, after string
	path          []string
	// fits, if set, must hold of the first node.
	fits func(*Node) bool
}

var (
	inFunction = []string{"decls", "body", "list"}
	inClauses  = []string{"decls", "body", "list", "body", "list"}
	inLiteral  = []string{"decls", "specs", "values", "elts"}
)

var fragmentForms = []fragmentForm{
	{"package p;var _=", "\n", []string{"decls", "specs", "values"}, nil},
	{"package p;", "\n", []string{"decls"}, nil},
	{"package p;var _=T{", "}", inLiteral, func(n *Node) bool { return !couldBeBlock(n) }},
	{"package p;func _(){", "\n}", inFunction, nil},
	{"package p;func _(){select{", "\n}}", inClauses, func(n *Node) bool { return n.get("comm") != nil && communicates(n.get("comm")) }},
	{"package p;func _(){switch{", "\n}}", inClauses, nil},
	{"package p;func _(){select{", "\n}}", inClauses, nil},
	{"package p;type _ struct{", "\n}", []string{"decls", "specs", "type", "fields", "list"}, nil},
	{"package p;type _ interface{", "\n}", []string{"decls", "specs", "type", "methods", "list"}, nil},
	{"package p;func _(", ")", []string{"decls", "type", "params", "list"}, nil},
	{"package p;var(", "\n)", []string{"decls", "specs"}, nil},
	{"package p;import(", "\n)", []string{"decls", "specs"}, nil},
}

// couldBeBlock recognises {f()}, which also reads as an element of a literal.
func couldBeBlock(n *Node) bool {
	elements := n.field("elts").nodes
	return n.is("CompositeLit") && n.get("type") == nil && len(elements) < 2 && !n.get("elts").is("KeyValueExpr")
}

func communicates(statement *Node) bool {
	return !statement.is("ExprStmt") || statement.get("x").field("op").text == "<-"
}

// A capture is an identifier, and Go has places that take none. There the parser is shown a
// disguise: code of the kind that it expects, with the capture in the place of the @.
const clauseDisguise = "case <-@:"

var disguises = []string{
	"`@`",          // a tag or an import path
	clauseDisguise, // the clauses of a switch or a select
	"@()",          // the call of a go or a defer
	"{@}",          // a block
	"@ _",          // the specs of a declaration
}

// fragment is the code of a pattern or template, with spaces in the place of its comments.
type fragment struct {
	code     string
	comments []span
	captures []span
	// worn has the disguise of each capture, or "".
	worn     []string
	attempts int
	// The fault that was met furthest into the code.
	faultAt int
	fault   string
}

// ParseFragment reads the code of a pattern or template, in which identifiers may hold $.
// That is the first that fits of: expressions, declarations, elements of a literal,
// statements, case clauses, struct fields, methods, parameters and specs. Such an
// identifier may also stand for a tag, an import path, a block, a clause, a spec or
// the call of a go or defer, and is then an Ident in that place.
//
// The nodes count as made, and [Print] keeps their comments. A fault is a [*dom.Error].
func ParseFragment(code string) ([]dom.Node, error) {
	tree := &dom.Tree{Source: strings.ReplaceAll(code, "$", dollar)}
	f := scanFragment(tree.Source)
	for _, disguising := range []bool{false, true} {
		for _, form := range fragmentForms {
			f.attempts = 0
			if nodes, found := f.parse(form, disguising, 0); found {
				attachRemarks(tree.Source, f.comments, nodes)
				return detach(nodes), nil
			}
		}
	}
	return nil, tree.Errorf(int32(max(f.faultAt, 0)), "%s", f.fault)
}

func scanFragment(code string) *fragment {
	f := &fragment{faultAt: -1, fault: "this is not one piece of Go code"}
	blanked := []byte(code)
	eachToken(code, func(kind token.Token, at span) {
		switch {
		case kind == token.COMMENT:
			f.comments = append(f.comments, at)
			for i := at.start; i < at.end; i++ {
				if blanked[i] != '\n' {
					blanked[i] = ' '
				}
			}
		case kind == token.IDENT && strings.HasPrefix(code[at.start:], dollar):
			f.captures = append(f.captures, at)
		}
	})
	f.code = strings.TrimRight(string(blanked), " \t\r\n")
	f.worn = make([]string, len(f.captures))
	for i, at := range f.captures {
		if followsClause(f.code, at) {
			f.worn[i] = clauseDisguise
		}
	}
	return f
}

// eachToken visits the tokens and comments of some code, but not the semicolons that it leaves out.
func eachToken(code string, visit func(token.Token, span)) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", fileBase, len(code)), []byte(code), nil, scanner.ScanComments)
	for position, kind, text := s.Scan(); kind != token.EOF; position, kind, text = s.Scan() {
		start, length := int(position-fileBase), len(text)
		switch {
		case kind == token.SEMICOLON && text != ";":
			continue
		case kind == token.COMMENT:
			length = commentLength(code[start:])
		case kind == token.STRING && code[start] == '`': // the text lacks its carriage returns
			length = strings.IndexByte(code[start+1:], '`') + 2
		case text == "":
			length = len(kind.String())
		}
		visit(kind, span{int32(start), int32(min(start+length, len(code)))})
	}
}

// followsClause reports whether a capture has a line to itself that is indented like the
// case above it, whose body is indented further. It then stands for later clauses.
func followsClause(code string, capture span) bool {
	lines := strings.Split(code[:capture.start], "\n")
	margin := lines[len(lines)-1]
	rest, _, _ := strings.Cut(code[capture.end:], "\n")
	if strings.TrimSpace(margin+rest) != "" || len(lines) == 1 || strings.HasSuffix(strings.TrimSpace(lines[len(lines)-2]), ":") {
		return false
	}
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		if code := strings.TrimLeft(line, " \t"); code != "" && len(line)-len(code) <= len(margin) {
			return len(line)-len(code) == len(margin) && (strings.HasPrefix(code, "case ") || strings.HasPrefix(code, "default:"))
		}
	}
	return false
}

// parse reads the fragment in one form. If that fails and disguising is set, it tries each
// disguise on the last capture before the fault, which must not come before the one at from.
func (f *fragment) parse(form fragmentForm, disguising bool, from int) (nodes []*Node, found bool) {
	if f.attempts++; f.attempts > maxAttempts {
		return nil, false
	}
	text, places := f.spell(form.before)
	file, fault := parseFile(token.NewFileSet(), text+form.after)
	if fault == nil {
		root := adapt(file)
		if !f.unmask(root, places) {
			// The next capture may have been taken for the body of a clause.
			for next := from; disguising && next < len(places); next++ {
				if nodes, found = f.disguise(form, next, clauseDisguise); found {
					return nodes, true
				}
			}
			return nil, false
		}
		if nodes, found = descend(root, form.path); !found || len(nodes) > 0 && form.fits != nil && !form.fits(nodes[0]) {
			return nil, false
		}
		f.relocate(nodes, places, len(form.before))
		return nodes, true
	}
	if offset := min(fault.Pos.Offset-len(form.before), len(f.code)); !disguising && offset > f.faultAt {
		f.faultAt, f.fault = offset, strings.ReplaceAll(fault.Msg, dollar, "$")
	}
	last := len(places) - 1
	for last >= 0 && int(places[last].start) > fault.Pos.Offset {
		last--
	}
	// The parser may have noticed only at the next capture.
	for i := last; disguising && i >= max(from, last-1); i-- {
		if nodes, found = f.disguise(form, i, disguises...); found {
			return nodes, true
		}
	}
	return nil, false
}

// disguise parses the fragment with one capture in each of some disguises, until that succeeds.
func (f *fragment) disguise(form fragmentForm, capture int, choices ...string) (nodes []*Node, found bool) {
	if capture >= len(f.worn) || f.worn[capture] != "" {
		return nil, false
	}
	for _, f.worn[capture] = range choices {
		if nodes, found = f.parse(form, true, capture+1); found {
			return nodes, true
		}
	}
	f.worn[capture] = ""
	return nil, false
}

// spell returns the code with its disguises after some text, and where each capture is in that.
func (f *fragment) spell(before string) (text string, places []span) {
	from := int32(0)
	text = before
	for i, at := range f.captures {
		text += f.code[from:at.start]
		start, name := len(text), f.code[at.start:at.end]
		if from = at.end; f.worn[i] != "" {
			name = strings.Replace(f.worn[i], "@", name, 1)
		}
		text += name
		places = append(places, span{int32(start), int32(len(text))})
		if f.worn[i] == clauseDisguise && strings.HasPrefix(f.code[from:], ";") {
			text, from = text+" ", from+1
		}
	}
	return text + f.code[from:], places
}

// unmask puts an Ident in the place of each disguise, and reports whether each was read as one node.
func (f *fragment) unmask(root *Node, places []span) bool {
	left := len(slices.DeleteFunc(slices.Clone(f.worn), func(worn string) bool { return worn == "" }))
	dom.Walk(Schema, root, func(node dom.Node) bool {
		n := node.(*Node)
		i := slices.Index(places, span{n.Start, n.End})
		// An import's path alone is a capture of that, unless it stands for many.
		if i < 0 || f.worn[i] == "" || n.is("ImportSpec") && !strings.HasPrefix(f.code[f.captures[i].start:], dollar+dollar) {
			return left > 0
		}
		name := newNode(kindNamed("Ident"))
		name.Start, name.End, name.slots[0].text = n.Start, n.End, f.code[f.captures[i].start:f.captures[i].end]
		*n = *name
		left--
		return false
	})
	return left == 0
}

// relocate turns the offsets of nodes into offsets of the fragment's own code.
func (f *fragment) relocate(nodes []*Node, places []span, prefix int) {
	own := func(offset int32) int32 {
		shift := int32(prefix)
		for i, place := range places {
			if place.end <= offset {
				shift = place.end - f.captures[i].end
			}
		}
		return offset - shift
	}
	for _, root := range nodes {
		dom.Walk(Schema, root, func(n dom.Node) bool {
			n.Head().Start, n.Head().End = own(n.Head().Start), own(n.Head().End)
			return true
		})
	}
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
