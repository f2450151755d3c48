package pattern

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// Matched is the name under which a `build` refers to the node that it replaces.
const Matched = "."

// IsXML tells the XML of a `build` from code.
func IsXML(template string) bool {
	rest, opens := strings.CutPrefix(strings.TrimSpace(template), "<")
	return opens && IdentifierLength(rest) > 0
}

// Build parses the XML of a `build` as a template. Its error is a [*dom.Error].
func (l *Language) Build(text string) ([]*Shape, error) {
	r := &buildReader{Language: l, decoder: xml.NewDecoder(strings.NewReader(text))}
	return r.content(nil)
}

// buildReader reads tokens itself, since a template has many roots, code between
// its elements, and errors that need a line.
type buildReader struct {
	*Language
	decoder *xml.Decoder
	line    int // at which the last token starts
}

func (r *buildReader) errorf(format string, args ...any) error {
	return &dom.Error{Line: r.line, Message: fmt.Sprintf(format, args...)}
}

// next returns the next text or start tag in an element, or nil at its end. The
// element is nil for the whole template.
func (r *buildReader) next(within *xml.StartElement) (xml.Token, error) {
	for {
		r.line, _ = r.decoder.InputPos()
		token, err := r.decoder.RawToken()
		if syntax, invalid := errors.AsType[*xml.SyntaxError](err); invalid {
			return nil, &dom.Error{Line: syntax.Line, Message: "invalid XML: " + syntax.Msg + "; in code, write < as &lt; and & as &amp;"}
		}
		switch token := token.(type) {
		case xml.StartElement:
			return token, nil
		case xml.CharData:
			if strings.TrimSpace(string(token)) != "" {
				return token, nil
			}
		case xml.EndElement:
			if within == nil || token.Name != within.Name {
				return nil, r.errorf("invalid XML: </%s> closes nothing here", tagOf(token.Name))
			}
			return nil, nil
		case nil:
			if err != io.EOF {
				return nil, r.errorf("invalid XML: %v", err)
			} else if within != nil {
				return nil, r.errorf("invalid XML: <%s> is never closed", tagOf(within.Name))
			}
			return nil, nil
		}
	}
}

func tagOf(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

// content reads the nodes in a field, or at the top.
func (r *buildReader) content(within *xml.StartElement) (shapes []*Shape, err error) {
	for {
		token, err := r.next(within)
		var more []*Shape
		switch token := token.(type) {
		case nil:
			return shapes, err
		case xml.CharData:
			more, err = r.code(string(token))
		case xml.StartElement:
			more = make([]*Shape, 1)
			more[0], err = r.element(&token)
		}
		if err != nil {
			return nil, err
		}
		shapes = append(shapes, more...)
	}
}

// code reads text between tags: captures with spaces between, or else a template.
func (r *buildReader) code(text string) (shapes []*Shape, err error) {
	for word := range strings.FieldsSeq(text) {
		if h, isHole := wholeHole(word); isHole {
			shapes = append(shapes, &Shape{hole: h})
			continue
		}
		nodes, err := r.Syntax.Fragment(strings.TrimRight(text, " \t"))
		if err == nil {
			shapes, err = r.Shapes(nodes)
		}
		if positioned, isPositioned := errors.AsType[*dom.Error](err); isPositioned {
			return nil, &dom.Error{Line: r.line + positioned.Line - 1, Message: positioned.Message}
		} else if errors.Is(err, ErrNoCode) {
			return nil, r.errorf("%s is neither a capture nor an element", word)
		} else if err != nil {
			return nil, r.errorf("%v", err)
		}
		break
	}
	return shapes, nil
}

func wholeHole(word string) (Hole, bool) {
	h, err := parseHole(word)
	return h, err == nil && h.exists() && word == h.String() && IdentifierLength(h.Name) == len(h.Name)
}

func (r *buildReader) element(start *xml.StartElement) (s *Shape, err error) {
	s = &Shape{built: &blueprint{}}
	switch tagOf(start.Name) {
	case "item":
		return s, r.item(s, start)
	case "at":
		s.built.form = placeForm
		if err := r.attributes(s, start); err != nil {
			return nil, err
		}
		items, err := r.content(start)
		s.lists = []listShape{{items: items}}
		return s, err
	case "copy":
		s.built.form = copyForm
	default:
		if s.node, err = r.newNode(start.Name); err != nil {
			return nil, err
		}
	}
	line := r.line
	if err := r.attributes(s, start); err != nil {
		return nil, err
	}
	if err := r.fields(s, start); err != nil || s.node == nil {
		return s, err
	}
	r.line = line
	return s, r.checkRequired(s)
}

func (r *buildReader) newNode(name xml.Name) (dom.Node, error) {
	kind := slices.IndexFunc(r.Schema.Kinds, func(k dom.KindInfo) bool { return k.Name == name.Local })
	switch {
	case name.Space != "" && name.Space != r.Schema.Prefix:
		return nil, r.errorf("<%s>: the kinds of this language have the prefix %s", tagOf(name), r.Schema.Prefix)
	case kind <= 0:
		return nil, r.errorf("<%s> is not a kind of node", tagOf(name))
	}
	return r.Schema.New(dom.Kind(kind)), nil
}

// item reads a string in a list, or the mark of a missing entry.
func (r *buildReader) item(s *Shape, start *xml.StartElement) error {
	s.node = r.Schema.New(dom.Item)
	token, err := r.next(start)
	text, hasText := token.(xml.CharData)
	if hasText || len(start.Attr) > 0 {
		if err := r.addAttribute(s, "", string(text)); err != nil {
			return err
		}
	}
	if hasText {
		token, err = r.next(start)
	}
	if token != nil {
		return r.errorf("an <item> holds only text")
	}
	return err
}

// fieldNames lists the scalars, or the other fields, that an element may set.
func (r *buildReader) fieldNames(s *Shape, scalars bool) (names []string) {
	for kind, info := range r.Schema.Kinds {
		for _, field := range info.Fields {
			if (s.node == nil || s.node.Head().Kind == dom.Kind(kind)) && (field.Shape == dom.Scalar) == scalars {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

func (r *buildReader) noSuch(s *Shape, what string, known []string) error {
	switch {
	case s.node == nil:
		return r.errorf("no kind has %s", what)
	case len(known) == 0:
		return r.errorf("%s does not have %s", r.Info(s.node).Name, what)
	}
	return r.errorf("%s does not have %s; it has %s", r.Info(s.node).Name, what, strings.Join(known, ", "))
}

func (r *buildReader) attributes(s *Shape, start *xml.StartElement) (err error) {
	b, scalars := s.built, r.fieldNames(s, true)
	for _, given := range start.Attr {
		name := tagOf(given.Name)
		carry := r.carrier(name)
		switch {
		case b.form != nodeForm && name == "of":
			b.of, err = r.references(s, name, given.Value)
		case b.form == placeForm:
			err = r.errorf("<at> takes only `of`")
		case slices.Contains(scalars, name):
			err = r.addAttribute(s, name, given.Value)
		case carry != nil:
			b.notes = append(b.notes, carriedNote{carry: carry})
			b.notes[len(b.notes)-1].from, err = r.references(s, name, given.Value)
		case given.Name.Space != "xmlns" && !slices.Contains(dom.PositionAttributes[:], name):
			err = r.noSuch(s, "an attribute "+name, scalars)
		}
		if err != nil {
			return err
		}
	}
	if b.form != nodeForm && b.of == nil {
		return r.errorf(`<%s> needs a node, as in of="$X"`, start.Name.Local)
	}
	return nil
}

// carrier returns what copies the fact or note with a name, or nil.
func (l *Language) carrier(name string) func(to, from dom.Node) {
	if carrier, carries := l.Syntax.(Carrier); carries && carrier.Carry(name) != nil {
		return carrier.Carry(name)
	}
	if !slices.ContainsFunc(l.Facts, func(def dom.FactDef) bool { return def.Name == name }) {
		return nil
	}
	return func(to, from dom.Node) { to.Head().SetNote(name, from.Head().Note(name)) }
}

// references reads an attribute that names nodes without placing them.
func (r *buildReader) references(s *Shape, attribute, value string) (names []string, err error) {
	for word := range strings.FieldsSeq(value) {
		h, isHole := wholeHole(word)
		if !isHole && word != Matched {
			return nil, r.errorf(`%s="%s" must name the node to take it from: a capture, or . for the match`, attribute, value)
		}
		if h.Name = strings.TrimLeft(word, "$"); isHole {
			s.scalars = append(s.scalars, scalarShape{hole: h})
		}
		names = append(names, h.Name)
	}
	return names, nil
}

func (r *buildReader) addAttribute(s *Shape, name, value string) (err error) {
	a := attribute{name: name}
	for rest := value; ; {
		text, h, after := cutHole(rest)
		if text, err = dom.UnescapeText(text); err != nil {
			return r.errorf("%s: %v", name, err)
		}
		if a.texts = append(a.texts, text); !h.exists() {
			break
		}
		a.captures, rest = append(a.captures, h.Name), after
		s.scalars = append(s.scalars, scalarShape{hole: h})
	}
	s.built.attributes = append(s.built.attributes, a)
	return nil
}

// cutHole cuts text around its first capture. \$ is a plain dollar.
func cutHole(text string) (before string, h Hole, after string) {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if length := IdentifierLength(text[i+1:]); text[i] == '$' && length > 0 {
			return out.String(), Hole{Name: text[i+1 : i+1+length]}, text[i+1+length:]
		}
		if strings.HasPrefix(text[i:], `\\`) {
			out.WriteByte('\\')
			i++
		} else if strings.HasPrefix(text[i:], `\$`) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String(), Hole{}, ""
}

func (r *buildReader) fields(s *Shape, start *xml.StartElement) error {
	known := r.fieldNames(s, false)
	for {
		token, err := r.next(start)
		field, isElement := token.(xml.StartElement)
		name := tagOf(field.Name)
		switch {
		case token == nil:
			return err
		case !isElement:
			return r.errorf("<%s> holds text; put it in one of its fields", tagOf(start.Name))
		case !slices.Contains(known, name):
			return r.noSuch(s, "a field <"+name+">", known)
		case slices.Contains(s.built.fields, name):
			return r.errorf("<%s> is given twice", name)
		}
		line := r.line
		items, err := r.content(&field)
		if err != nil {
			return err
		}
		if r.line = line; s.node != nil {
			if err := r.checkField(r.Info(s.node), name, items); err != nil {
				return err
			}
		}
		s.built.fields, s.lists = append(s.built.fields, name), append(s.lists, listShape{items: items})
	}
}

// checkField refuses what could never fit, whatever the captures hold.
func (r *buildReader) checkField(info *dom.KindInfo, name string, items []*Shape) error {
	field, count := info.Fields[slotNamed(info, name)], 0
	for _, item := range items {
		if item.built == nil || item.node == nil {
			continue
		}
		// Which other kinds a language converts to this one can depend on their fields.
		isLeaf := len(r.Info(item.node).Fields) == 0 && item.node.Head().Kind != dom.Item
		if isLeaf && field.Of != "" && !r.Info(item.node).Is(field.Of) {
			return r.errorf("<%s> of %s takes %s, not %s", name, info.Name, field.Of, r.Info(item.node).Name)
		}
		if count++; count > 1 && field.Shape != dom.List {
			return r.errorf("<%s> of %s holds only one node", name, info.Name)
		}
	}
	return nil
}

func (r *buildReader) checkRequired(s *Shape) error {
	if completer, completes := r.Syntax.(Completer); completes {
		if err := completer.Complete(s.node); err != nil {
			return r.errorf("%v", err)
		}
	}
	info := r.Info(s.node)
	for slot, field := range info.Fields {
		given := slices.Index(s.built.fields, field.Name)
		if field.Shape == dom.One && s.node.Len(slot) == 0 && (given < 0 || len(s.lists[given].items) == 0) {
			return r.errorf("<%s> needs a node in <%s>", r.Tag(s.node), field.Name)
		}
	}
	return nil
}
