package dom

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

const (
	maxDumpDepth = 250_000
	// maxDumpSource bounds the blank text that stands in for a dump's source.
	maxDumpSource = 256 << 20
)

// ReadXML loads a dump, in whichever of the schemas its root's namespace names.
// It accepts the given facts as attributes. A dump has no source text, so the
// tree's nodes are Made and its Source is blank lines that keep their positions.
func ReadXML(name string, data []byte, schemas []*Schema, facts []FactDef) (*Tree, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	document := etree.NewDocument()
	document.ReadSettings.MaxDepth = maxDumpDepth
	if err := document.ReadFromBytes(data); err != nil || document.Root() == nil {
		return nil, malformedXML(name, data, err)
	}
	r := &xmlReader{name: name, data: data, root: document.Root(), facts: facts, kinds: map[string]Kind{}}
	// etree accepts a second root, and its own check refuses a final line end.
	if roots := document.ChildElements(); len(roots) > 1 {
		return nil, r.errorf(roots[1], "invalid XML: a dump has one root")
	}
	for _, schema := range schemas {
		if schema.Namespace == r.root.NamespaceURI() {
			r.schema = schema
		}
	}
	if r.schema == nil {
		return nil, r.errorf(r.root, "this is not a dump of a tree: the namespace %q is unknown", r.root.NamespaceURI())
	}
	for kind := 1; kind < len(r.schema.Kinds); kind++ {
		r.kinds[r.schema.Kinds[kind].Name] = Kind(kind)
	}
	root, err := r.node(r.root)
	if err != nil {
		return nil, err
	}
	return &Tree{Name: name, Schema: r.schema, Root: root, Source: r.placeNodes()}, nil
}

// malformedXML reads the text again, since etree's errors have no position.
func malformedXML(name string, data []byte, cause error) error {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	for {
		_, err := decoder.Token()
		if syntax := (*xml.SyntaxError)(nil); errors.As(err, &syntax) {
			line, column := decoder.InputPos()
			return &Error{name, line, column, "invalid XML: " + syntax.Msg}
		}
		if err != nil && cause == nil {
			return &Error{name, 1, 1, "invalid XML: there is no element"}
		}
		if err != nil {
			return &Error{name, 1, 1, "invalid XML: " + cause.Error()}
		}
	}
}

type xmlReader struct {
	name   string
	data   []byte
	root   *etree.Element
	schema *Schema
	facts  []FactDef
	kinds  map[string]Kind

	placed []placedNode
	widths []int // of each line of the stand-in source
	size   int
}

type placedNode struct {
	head     *Header
	position [4]int
}

func (r *xmlReader) node(element *etree.Element) (Node, error) {
	if element.Space == "" && element.Tag == "item" {
		return r.item(element)
	}
	kind, known := r.kinds[element.Tag]
	if !known || element.Space != r.root.Space {
		return nil, r.errorf(element, "<%s> is not a kind of node", element.FullTag())
	}
	n := r.schema.New(kind)
	n.Head().Made = true
	info := &r.schema.Kinds[kind]
	if err := r.attributes(element, n, info); err != nil {
		return nil, err
	}
	for _, child := range element.ChildElements() {
		if err := r.field(child, n, info); err != nil {
			return nil, err
		}
	}
	for slot, field := range info.Fields {
		if field.Shape == One && n.Len(slot) == 0 {
			return nil, r.errorf(element, "<%s> needs a node in <%s>", element.FullTag(), field.Name)
		}
	}
	return n, nil
}

func (r *xmlReader) item(element *etree.Element) (Node, error) {
	n := r.schema.New(Item)
	n.Head().Made = true
	text, err := UnescapeText(element.Text())
	if err == nil {
		err = n.SetScalar(0, text, text != "" || element.SelectAttr("empty") != nil)
	}
	if err != nil {
		return nil, r.errorf(element, "%v", err)
	}
	return n, nil
}

func (r *xmlReader) field(element *etree.Element, n Node, info *KindInfo) error {
	slot := slices.IndexFunc(info.Fields, func(f Field) bool { return f.Shape != Scalar && f.Name == element.FullTag() })
	if slot < 0 {
		return r.errorf(element, "%s has no field <%s>", info.Name, element.FullTag())
	}
	field, elements := info.Fields[slot], element.ChildElements()
	if n.Len(slot) > 0 || field.Shape != List && len(elements) > 1 {
		return r.errorf(element, "<%s> of %s is given too many nodes", field.Name, info.Name)
	}
	children := make([]Node, len(elements))
	for i, childElement := range elements {
		child, err := r.node(childElement)
		if err != nil {
			return err
		}
		fits := field.TakesItems()
		if kind := child.Head().Kind; kind != Item {
			fits = r.schema.Kinds[kind].Is(field.Of) || field.Of == ""
		}
		if !fits {
			return r.errorf(childElement, "<%s> cannot stand in <%s> of %s", childElement.FullTag(), field.Name, info.Name)
		}
		children[i] = child
	}
	n.Splice(slot, 0, 0, children...)
	return nil
}

func (r *xmlReader) attributes(element *etree.Element, n Node, info *KindInfo) error {
	for slot, field := range info.Fields {
		attribute := element.SelectAttr(field.Name)
		if field.Shape != Scalar || attribute == nil {
			continue
		}
		text, err := UnescapeText(attribute.Value)
		if err == nil {
			err = n.SetScalar(slot, text, true)
		}
		if err != nil {
			return r.errorf(element, "@%s: %v", field.Name, err)
		}
	}
	position := [4]int{1, 0, 1, 0}
	for _, attribute := range element.Attr {
		key := attribute.FullKey()
		if attribute.Space == "xmlns" || key == "xmlns" ||
			slices.ContainsFunc(info.Fields, func(f Field) bool { return f.Shape == Scalar && f.Name == key }) {
			continue
		}
		var err error
		if i := slices.Index(PositionAttributes[:], key); i >= 0 {
			position[i], err = strconv.Atoi(attribute.Value)
		} else {
			err = r.fact(n, key, attribute.Value)
		}
		if err != nil {
			return r.errorf(element, "@%s of %s: %v", key, info.Name, err)
		}
	}
	if !r.reserve(position[0], position[1]) || !r.reserve(position[2], position[3]) {
		return r.errorf(element, "the position of this node is out of range")
	}
	r.placed = append(r.placed, placedNode{n.Head(), position})
	return nil
}

func (r *xmlReader) fact(n Node, name, escaped string) (err error) {
	def := slices.IndexFunc(r.facts, func(def FactDef) bool { return def.Name == name })
	if def < 0 {
		return errors.New("there is no such attribute")
	}
	values := []string{escaped}
	if r.facts[def].Set {
		values = strings.FieldsFunc(escaped, func(r rune) bool { return r == ' ' })
	}
	for i := range values {
		if values[i], err = UnescapeText(values[i]); err != nil {
			return err
		}
	}
	n.Head().SetNote(name, values)
	return nil
}

// reserve makes the stand-in source large enough to hold a position.
func (r *xmlReader) reserve(line, column int) bool {
	if line < 1 || line > maxDumpSource/8 || column < 0 || column > maxDumpSource {
		return false
	}
	if missing := line - len(r.widths); missing > 0 {
		r.widths = append(r.widths, make([]int, missing)...)
		r.size += missing
	}
	if missing := column - r.widths[line-1]; missing > 0 {
		r.widths[line-1] = column
		r.size += missing
	}
	return r.size <= maxDumpSource
}

// placeNodes turns lines and columns into offsets and returns the text they point into.
func (r *xmlReader) placeNodes() string {
	source := bytes.Repeat([]byte{' '}, r.size)
	starts := make([]int, len(r.widths))
	offset := 0
	for i, width := range r.widths {
		starts[i] = offset
		source[offset+width] = '\n'
		offset += width + 1
	}
	for _, n := range r.placed {
		n.head.Start = int32(starts[n.position[0]-1] + n.position[1])
		n.head.End = int32(starts[n.position[2]-1] + n.position[3])
	}
	return string(source)
}

// errorf finds the element's place by counting start tags, since etree keeps none.
func (r *xmlReader) errorf(at *etree.Element, format string, args ...any) error {
	before := -1 // the document has no tag
	for pending := []*etree.Element{r.root.Parent()}; pending[len(pending)-1] != at; before++ {
		children := pending[len(pending)-1].ChildElements()
		slices.Reverse(children)
		pending = append(pending[:len(pending)-1], children...)
	}
	decoder := xml.NewDecoder(bytes.NewReader(r.data))
	for {
		line, column := decoder.InputPos()
		token, err := decoder.RawToken()
		if _, opens := token.(xml.StartElement); opens {
			before--
		}
		if before < 0 || err != nil {
			return &Error{r.name, line, column, fmt.Sprintf(format, args...)}
		}
	}
}
