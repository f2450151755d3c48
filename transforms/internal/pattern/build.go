package pattern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// blueprint is one element in the XML of a `build`. The [Shape] that has it holds
// the content of its fields, and an empty node of its kind.
type blueprint struct {
	form form
	// of names the captures of a <copy> or an <at>. The first that has a node counts.
	of         []string
	attributes []attribute
	notes      []carriedNote
	// fields names each of the shape's lists.
	fields []string
}

type form uint8

const (
	nodeForm  form = iota // <p:Kind>: a new node
	copyForm              // <copy>: a node like a captured one, but for the fields given
	placeForm             // <at>: its content, at the position of a capture
)

// attribute is the value of a scalar: texts, with a capture between each two.
type attribute struct {
	name            string
	texts, captures []string
}

// carriedNote is a fact that a new node takes from a captured one.
type carriedNote struct {
	carry func(to, from dom.Node)
	from  []string
}

func slotNamed(info *dom.KindInfo, name string) int {
	return slices.IndexFunc(info.Fields, func(f dom.Field) bool { return f.Name == name })
}

// referent returns the nodes of the first of some captures that has any.
func (e *Expander) referent(names []string) []dom.Node {
	for _, name := range names {
		if bound := e.Captures.Find(name); bound != nil && len(bound.Nodes) > 0 {
			return bound.Nodes
		}
	}
	return nil
}

func (e *Expander) appendBuilt(nodes []dom.Node, s *Shape, kind string) ([]dom.Node, error) {
	l, b := e.Language, s.built
	of := e.referent(b.of)
	var n dom.Node
	switch b.form {
	case placeForm:
		defer func(start, end int32) { e.Start, e.End = start, end }(e.Start, e.End)
		if len(of) > 0 {
			e.Start, e.End = of[0].Head().Start, of[len(of)-1].Head().End
		}
		placed, err := e.List(s.lists[0].items, kind, nil)
		return append(nodes, placed...), err
	case copyForm:
		if len(of) != 1 {
			return nil, fmt.Errorf("<copy> needs one node, not %d", len(of))
		}
		n = of[0].Copy()
		n.Head().Progress = [2]uint32{}
	default:
		n = l.Schema.New(s.node.Head().Kind)
		n.Head().Made, n.Head().Start, n.Head().End = true, e.Start, e.End
	}
	for _, step := range []func(dom.Node, *Shape) error{e.setAttributes, e.setFields} {
		if err := step(n, s); err != nil {
			return nil, err
		}
	}
	for _, note := range b.notes {
		if from := e.referent(note.from); len(from) > 0 {
			note.carry(n, from[0])
		}
	}
	return e.appendFitted(nodes, n, kind, "the new code")
}

// setAttributes goes in the order of the slots, since one scalar can say how to read the next.
func (e *Expander) setAttributes(n dom.Node, s *Shape) error {
	info, set := e.Language.Info(n), 0
	for slot := range max(len(info.Fields), 1) {
		for _, a := range s.built.attributes {
			if n.Head().Kind != dom.Item && (slot >= len(info.Fields) || info.Fields[slot].Name != a.name) {
				continue
			}
			text, present := e.attributeText(a)
			if err := n.SetScalar(slot, text, present); err != nil {
				return err
			}
			set++
		}
	}
	if set < len(s.built.attributes) {
		return fmt.Errorf("%s lacks an attribute that <copy> sets", info.Name)
	}
	return nil
}

// attributeText leaves out an attribute that is only a capture, if that is empty.
func (e *Expander) attributeText(a attribute) (text string, present bool) {
	var out strings.Builder
	out.WriteString(a.texts[0])
	for i, name := range a.captures {
		bound := e.Captures.Find(name)
		present = present || bound.IsText || len(bound.Nodes) > 0
		out.WriteString(e.Language.textOf(*bound))
		out.WriteString(a.texts[i+1])
	}
	return out.String(), present || out.Len() > 0 || len(a.captures) == 0
}

// textOf returns the text that a capture gives in an attribute: a name, the value
// of a literal, or else its code.
func (l *Language) textOf(c Capture) string {
	if name, isName := l.identifierOf(c); isName {
		return name
	}
	texts := make([]string, len(c.Nodes))
	for i, n := range c.Nodes {
		if slot := l.Syntax.LiteralSlot(n); slot >= 0 {
			texts[i], _ = n.Scalar(slot)
		} else {
			texts[i] = l.Code(n)
		}
	}
	return strings.Join(texts, ", ")
}

// Code returns source text for a node or, in a language with no printer, its outline.
func (l *Language) Code(n dom.Node) string {
	if code := l.Syntax.Code(n); code != "" {
		return code
	}
	return dom.Code(l.Schema, n)
}

func (e *Expander) setFields(n dom.Node, s *Shape) error {
	l := e.Language
	info := l.Info(n)
	for i, name := range s.built.fields {
		slot := slotNamed(info, name)
		if slot < 0 || info.Fields[slot].Shape == dom.Scalar {
			return fmt.Errorf("%s has no field <%s> for <copy> to set", info.Name, name)
		}
		children, err := e.List(s.lists[i].items, info.Fields[slot].Of, nil)
		if err == nil {
			err = l.setField(n, slot, children)
		}
		if err != nil {
			return err
		}
	}
	if completer, completes := l.Syntax.(Completer); completes {
		if err := completer.Complete(n); err != nil {
			return err
		}
	}
	return l.checkPairs(n)
}

// setField refuses a number of nodes that the field cannot hold.
func (l *Language) setField(n dom.Node, slot int, children []dom.Node) error {
	info := l.Info(n)
	field := info.Fields[slot]
	if field.Shape == dom.One && len(children) != 1 || field.Shape == dom.Optional && len(children) > 1 {
		return fmt.Errorf("<%s> of %s takes one node, not %d", field.Name, info.Name, len(children))
	}
	isItem := func(child dom.Node) bool { return child.Head().Kind == dom.Item }
	if !field.TakesItems() && slices.ContainsFunc(children, isItem) {
		return fmt.Errorf("<%s> of %s takes %s, not an item", field.Name, info.Name, field.Of)
	}
	n.Splice(slot, 0, n.Len(slot), children...)
	return nil
}

func (l *Language) checkPairs(n dom.Node) error {
	info := l.Info(n)
	for slot, field := range info.Fields {
		if field.Paired != "" && n.Len(slot) != n.Len(slotNamed(info, field.Paired)) {
			return fmt.Errorf("%s needs as many %s as %s", info.Name, field.Name, field.Paired)
		}
	}
	return nil
}
