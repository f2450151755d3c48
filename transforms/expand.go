package transforms

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pleach/pleach/dom"
)

// expander fills in a template for one match.
//
// Where a node of the template lines up with a node of the same kind that is being
// replaced, it edits a copy of that one rather than making its own. The printer
// then keeps the line breaks and comments inside the match.
type expander struct {
	language   *Language
	captures   captures
	start, end int32
	used       nodeSet
	captured   nodeSet
}

// nodeSet searches a slice until it grows large, as few sets do.
type nodeSet struct {
	few  []dom.Node
	many map[dom.Node]bool
}

func (s *nodeSet) has(n dom.Node) bool { return slices.Contains(s.few, n) || s.many[n] }

func (s *nodeSet) add(n dom.Node) {
	if len(s.few) < 8 {
		s.few = append(s.few, n)
		return
	}
	if s.many == nil {
		s.many = map[dom.Node]bool{}
	}
	s.many[n] = true
}

// replace returns the nodes that take the place of old.
func (e *expander) replace(shapes []*shape, old []dom.Node) ([]dom.Node, error) {
	l := e.language
	for _, c := range e.captures {
		for _, n := range c.nodes {
			e.captured.add(n)
		}
	}
	info := l.info(old[0])
	kind := info.Name
	if len(info.Abstract) > 0 {
		kind = info.Abstract[0]
	}
	place := old[0].Copy() // as it is now: the template may use and change it
	nodes, err := e.list(shapes, kind, old)
	for _, n := range nodes {
		if err == nil {
			err = l.syntax.standIn(n, place)
		}
	}
	return nodes, err
}

// list expands shapes into nodes of a kind, which is "" in a joint list.
func (e *expander) list(shapes []*shape, kind string, old []dom.Node) ([]dom.Node, error) {
	nodes := make([]dom.Node, 0, len(shapes))
	for _, s := range shapes {
		var err error
		if s.hole.exists() {
			nodes, err = e.appendCapture(nodes, s, kind)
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

// takeModel picks the next node being replaced whose layout a shape can inherit.
func (e *expander) takeModel(s *shape, old []dom.Node) (model dom.Node, later []dom.Node) {
	for i, n := range old {
		if n.Head().Kind == s.node.Head().Kind && !n.Head().Made && !e.captured.has(n) {
			return n, old[i+1:]
		}
	}
	return nil, old
}

func (e *expander) appendMade(nodes []dom.Node, s *shape, kind string, model dom.Node) ([]dom.Node, error) {
	l := e.language
	if model != nil && !l.syntax.inherits(s.node, model) {
		model = nil
	}
	var n dom.Node
	if model == nil {
		n = s.node.Copy()
		n.Head().Start, n.Head().End = e.start, e.end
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
	n = l.syntax.finish(n, s.node)
	return e.appendFitted(nodes, n, kind, "the new code")
}

func (e *expander) appendFitted(nodes []dom.Node, n dom.Node, kind, what string) ([]dom.Node, error) {
	fitted := n
	if n.Head().Kind != dom.Item {
		fitted = e.language.fit(n, kind)
	}
	if fitted == nil {
		return nil, fmt.Errorf("%s is of kind %s, but its place takes %s", what, e.language.info(n).Name, kind)
	}
	return append(nodes, fitted), nil
}

func (e *expander) fillScalars(n dom.Node, s *shape) error {
	for _, scalar := range s.scalars {
		text := scalar.text
		if scalar.hole.exists() || scalar.parts != nil {
			var err error
			if text, err = e.dottedName(text); err != nil {
				return err
			}
		} else if scalar.slot == e.language.syntax.literalSlot(n) {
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
func (e *expander) dottedName(name string) (string, error) {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		if captured, isCapture := strings.CutPrefix(part, "$"); isCapture {
			bound, isName := e.captures.find(captured), false
			if bound == nil {
				return "", fmt.Errorf("%s is not bound", part)
			}
			if parts[i], isName = e.language.identifierOf(*bound); !isName {
				return "", fmt.Errorf("%s must be one name to stand where it does", part)
			}
		}
	}
	return strings.Join(parts, "."), nil
}

// spellNames puts captured names, but never captured code, into a string literal.
func (e *expander) spellNames(text string) string {
	return interpolate(text, func(name string) (string, bool) {
		if bound := e.captures.find(name); bound != nil && bound.isText {
			return bound.text, true
		}
		return "", false
	})
}

func (e *expander) fillList(n dom.Node, list listShape, model dom.Node) error {
	l := e.language
	var old []dom.Node
	if model != nil {
		old = l.list(model, list.slot)
	}
	var field dom.Field
	if list.slot != jointSlot {
		field = l.info(n).Fields[list.slot]
	}
	children, err := e.list(list.items, field.Of, old)
	switch {
	case err != nil:
		return err
	case list.slot == jointSlot:
		return l.syntax.setJointList(n, children)
	case field.Shape == dom.One && len(children) != 1, field.Shape == dom.Optional && len(children) > 1:
		return fmt.Errorf("%s holds %d nodes, but its place takes one", list.items[0].hole, len(children))
	}
	n.Splice(list.slot, 0, n.Len(list.slot), children...)
	return nil
}

func (e *expander) appendCapture(nodes []dom.Node, s *shape, kind string) ([]dom.Node, error) {
	l := e.language
	bound := e.captures.find(s.hole.name)
	if bound == nil {
		return nil, fmt.Errorf("%s is not bound", s.hole)
	}
	values := bound.nodes
	if bound.isText {
		n, err := l.syntax.named(bound.text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.hole, err)
		}
		dom.Walk(l.Schema, n, func(part dom.Node) bool {
			part.Head().Start, part.Head().End = e.start, e.end
			return true
		})
		values = []dom.Node{n}
	}
	for _, n := range values {
		if e.used.has(n) {
			n = dom.Clone(l.Schema, n)
		} else {
			e.used.add(n)
		}
		var err error
		if nodes, err = e.appendFitted(nodes, n, kind, "$"+s.hole.name); err != nil {
			return nil, err
		}
		if err := l.syntax.standIn(nodes[len(nodes)-1], s.node); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// interpolate replaces each $NAME or $$$NAME in text that lookup knows, unless a
// backslash comes before it.
func interpolate(text string, lookup func(name string) (string, bool)) string {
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
		length := identifierLength(name)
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

func identifierLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}))
}
