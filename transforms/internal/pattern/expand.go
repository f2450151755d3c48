package pattern

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pleach/pleach/dom"
)

// Expander fills in a template for one match.
//
// Where a node of the template lines up with a node of the same kind that is being
// replaced, it edits a copy of that one rather than making its own. The printer
// then keeps the line breaks and comments inside the match.
type Expander struct {
	Language   *Language
	Captures   Captures
	Start, End int32
	// Takes is the kind, or abstract kind, that the field of the match holds, or "".
	Takes string
	// Clone, if set, copies a capture that is used again, in place of [dom.Clone].
	Clone    func(dom.Node) dom.Node
	used     NodeSet
	captured NodeSet
	// models has the old nodes that chooseModels paired with shapes, which are reserved.
	models   map[*Shape]dom.Node
	reserved NodeSet
}

// NodeSet searches a slice until it grows large, as few sets do.
type NodeSet struct {
	few  []dom.Node
	many map[dom.Node]bool
}

func (s *NodeSet) Has(n dom.Node) bool { return slices.Contains(s.few, n) || s.many[n] }

func (s *NodeSet) Add(n dom.Node) {
	if len(s.few) < 8 {
		s.few = append(s.few, n)
		return
	}
	if s.many == nil {
		s.many = map[dom.Node]bool{}
	}
	s.many[n] = true
}

// Replace returns the nodes that take the place of old.
func (e *Expander) Replace(shapes []*Shape, old []dom.Node) ([]dom.Node, error) {
	l := e.Language
	for _, c := range e.Captures {
		for _, n := range c.Nodes {
			e.captured.Add(n)
		}
	}
	info := l.Info(old[0])
	kind := info.Name
	if len(info.Abstract) == 1 {
		kind = info.Abstract[0]
	} else if e.Takes != "" && old[0].Head().Kind != dom.Item || len(info.Abstract) > 1 {
		kind = e.Takes
	}
	place := old[0].Copy() // as it is now: the template may use and change it
	e.chooseModels(shapes, old)
	nodes, err := e.List(shapes, kind, old)
	for i, n := range nodes {
		if err == nil {
			err = l.Syntax.StandIn(n, place, i == 0)
		}
	}
	return nodes, err
}

// List expands shapes into nodes of a kind, which is "" in a joint list.
func (e *Expander) List(shapes []*Shape, kind string, old []dom.Node) ([]dom.Node, error) {
	nodes := make([]dom.Node, 0, len(shapes))
	for _, s := range shapes {
		var err error
		if s.hole.exists() {
			nodes, err = e.appendCapture(nodes, s, kind)
		} else if s.built != nil {
			nodes, err = e.appendBuilt(nodes, s, kind)
		} else {
			var model dom.Node
			model, old = e.takeModel(s, old)
			nodes, err = e.appendMade(nodes, s, kind, model)
		}
		if err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func (e *Expander) appendMade(nodes []dom.Node, s *Shape, kind string, model dom.Node) ([]dom.Node, error) {
	l := e.Language
	if model != nil && !l.Syntax.Inherits(s.node, model) {
		model = nil
	}
	var n dom.Node
	if model == nil {
		n = s.node.Copy()
		n.Head().Made, n.Head().Lineage, n.Head().Start, n.Head().End = true, 0, e.Start, e.End
	} else {
		n = model.Copy()
		n.Head().ClearNotes()
		n.Head().Progress = [2]uint32{}
	}
	if err := e.fillScalars(n, s); err != nil {
		return nil, err
	}
	for _, list := range s.lists {
		if err := e.fillList(n, list, model); err != nil {
			return nil, err
		}
	}
	n = l.Syntax.Finish(n, s.node)
	return e.appendFitted(nodes, n, kind, "the new code")
}

func (e *Expander) appendFitted(nodes []dom.Node, n dom.Node, kind, what string) ([]dom.Node, error) {
	fitted := n
	if n.Head().Kind != dom.Item {
		fitted = e.Language.Fit(n, kind)
	}
	if fitted == nil {
		return nil, fmt.Errorf("%s is of kind %s, but its place takes %s", what, e.Language.Info(n).Name, kind)
	}
	return append(nodes, fitted), nil
}

func (e *Expander) fillScalars(n dom.Node, s *Shape) error {
	for _, scalar := range s.scalars {
		text := scalar.text
		if scalar.hole.exists() || scalar.parts != nil {
			var err error
			if text, err = e.dottedName(text); err != nil {
				return err
			}
		} else if scalar.slot == e.Language.Syntax.LiteralSlot(n) {
			if text = e.spellNames(text); text != scalar.text {
				n.Head().ClearNotes()
			}
		}
		if current, present := n.Scalar(scalar.slot); current != text || present != scalar.present {
			if err := n.SetScalar(scalar.slot, text, scalar.present); err != nil {
				return err
			}
		}
	}
	return nil
}

// dottedName fills in the captures among the parts of a name.
func (e *Expander) dottedName(name string) (string, error) {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		if captured, isCapture := strings.CutPrefix(part, "$"); isCapture {
			bound, isName := e.Captures.Find(captured), false
			if bound == nil {
				return "", fmt.Errorf("%s is not bound", part)
			}
			if parts[i], isName = e.Language.identifierOf(*bound); !isName {
				return "", fmt.Errorf("%s must be one name to stand where it does", part)
			}
		}
	}
	return strings.Join(parts, "."), nil
}

// spellNames puts captured names, but never captured code, into a string literal.
func (e *Expander) spellNames(text string) string {
	return Interpolate(text, func(name string) (string, bool) {
		if bound := e.Captures.Find(name); bound != nil && bound.IsText {
			return bound.Text, true
		}
		return "", false
	})
}

func (e *Expander) fillList(n dom.Node, list listShape, model dom.Node) error {
	l := e.Language
	var old []dom.Node
	if model != nil {
		old = l.List(model, list.slot)
	}
	var field dom.Field
	if list.slot != jointSlot {
		field = l.Info(n).Fields[list.slot]
	}
	children, err := e.List(list.items, field.Of, old)
	switch {
	case err != nil:
		return err
	case list.slot == jointSlot:
		return l.Syntax.SetJointList(n, children)
	case field.Shape == dom.One && len(children) != 1, field.Shape == dom.Optional && len(children) > 1:
		return fmt.Errorf("%s holds %d nodes, but its place takes one", list.items[0].hole, len(children))
	}
	n.Splice(list.slot, 0, n.Len(list.slot), children...)
	return nil
}

func (e *Expander) appendCapture(nodes []dom.Node, s *Shape, kind string) ([]dom.Node, error) {
	l := e.Language
	bound := e.Captures.Find(s.hole.Name)
	if bound == nil {
		return nil, fmt.Errorf("%s is not bound", s.hole)
	}
	values := bound.Nodes
	if bound.IsText {
		n, err := l.named(*bound)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.hole, err)
		}
		dom.Walk(l.Schema, n, func(part dom.Node) bool {
			part.Head().Start, part.Head().End = e.Start, e.End
			return true
		})
		values = []dom.Node{n}
	}
	for i, n := range values {
		switch {
		case !e.used.Has(n):
			e.used.Add(n)
		case e.Clone != nil:
			n = e.Clone(n)
		default:
			n = dom.Clone(l.Schema, n)
		}
		var err error
		if nodes, err = e.appendFitted(nodes, n, kind, "$"+s.hole.Name); err != nil {
			return nil, err
		}
		if s.node == nil {
			continue // the capture stands in XML
		}
		if err := l.Syntax.StandIn(nodes[len(nodes)-1], s.node, i == 0); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// named returns the node that a capture of text stands for.
func (l *Language) named(c Capture) (dom.Node, error) {
	if namer, names := l.Syntax.(Namer); names {
		if n := namer.Name(c); n != nil {
			return n, nil
		}
	}
	return l.Syntax.Named(c.Text)
}

// Interpolate replaces each $NAME or $$$NAME in text that lookup knows, unless a
// backslash comes before it.
func Interpolate(text string, lookup func(name string) (string, bool)) string {
	if !strings.Contains(text, "$") {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name := strings.TrimPrefix(after, "$$")
		length := IdentifierLength(name)
		if strings.HasSuffix(before, `\`) {
			out.WriteByte('$')
			text = after
		} else if value, known := lookup(name[:length]); known {
			out.WriteString(value)
			text = name[length:]
		} else {
			out.WriteByte('$')
			text = after
		}
	}
}

// IdentifierLength returns how many bytes at the start of text could be a name.
func IdentifierLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}))
}
