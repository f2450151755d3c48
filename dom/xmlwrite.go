package dom

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"
)

// XMLOptions says what a dump holds besides kinds, fields and scalars.
type XMLOptions struct {
	// Facts names the facts to show. A set's members are separated by spaces,
	// and a space within one is written \x20.
	Facts []string
	// NoPositions leaves out lines and columns.
	NoPositions bool
}

// margin stops growing at some depth, or a long chain of operators would give a
// dump of quadratic size.
const margin = "\n" +
	"                                                                " +
	"                                                                "

// PositionAttributes are those that a positioned kind has besides its scalars.
var PositionAttributes = [4]string{"lineno", "col_offset", "end_lineno", "end_col_offset"}

// WriteXML dumps a tree. [ReadXML] gives the same tree back.
func WriteXML(w io.Writer, tree *Tree, options XMLOptions) error {
	document := etree.NewDocument()
	// Without these, readers turn the tabs and line ends in a string into spaces.
	document.WriteSettings.CanonicalAttrVal = true
	document.WriteSettings.CanonicalText = true
	xmlWriter{tree, options}.node(&document.Element, tree.Root, 0)
	document.CreateText("\n")
	_, err := document.WriteTo(w)
	return err
}

type xmlWriter struct {
	tree *Tree
	XMLOptions
}

func (w xmlWriter) node(parent *etree.Element, n Node, depth int) {
	schema, head := w.tree.Schema, n.Head()
	if head.Kind == Item {
		item := parent.CreateElement("item")
		if text, present := n.Scalar(0); present && text == "" {
			item.CreateAttr("empty", "true")
		} else if present {
			item.SetText(escapeText(text))
		}
		return
	}
	info := &schema.Kinds[head.Kind]
	element := parent.CreateElement(info.Name)
	element.Space = schema.Prefix
	if depth == 0 {
		element.CreateAttr("xmlns:"+schema.Prefix, schema.Namespace)
	}
	w.attributes(element, n, info)
	for slot, field := range info.Fields {
		if field.Shape == Scalar || field.Shape != List && n.Len(slot) == 0 {
			continue
		}
		breakLine(element, depth+1)
		w.field(element.CreateElement(field.Name), n, slot, depth+1)
	}
	if len(element.Child) > 0 {
		breakLine(element, depth)
	}
}

func (w xmlWriter) field(element *etree.Element, n Node, slot, depth int) {
	count := n.Len(slot)
	if count == 1 && w.isLeaf(n.Child(slot, 0)) {
		w.node(element, n.Child(slot, 0), depth+1)
		return
	}
	for i := range count {
		breakLine(element, depth+1)
		w.node(element, n.Child(slot, i), depth+1)
	}
	if count > 0 {
		breakLine(element, depth)
	}
}

func (w xmlWriter) isLeaf(n Node) bool {
	for _, field := range w.tree.Schema.Kinds[n.Head().Kind].Fields {
		if field.Shape != Scalar {
			return false
		}
	}
	return true
}

func (w xmlWriter) attributes(element *etree.Element, n Node, info *KindInfo) {
	for slot, field := range info.Fields {
		if field.Shape != Scalar {
			continue
		}
		if text, present := n.Scalar(slot); present {
			element.CreateAttr(field.Name, escapeText(text))
		}
	}
	if info.Positioned && !w.NoPositions {
		line, column := w.tree.Position(n.Head().Start)
		endLine, endColumn := w.tree.Position(n.Head().End)
		for i, number := range [4]int{line, column, endLine, endColumn} {
			element.CreateAttr(PositionAttributes[i], strconv.Itoa(number))
		}
	}
	for _, name := range w.Facts {
		if values := n.Head().Fact(name); values != nil {
			element.CreateAttr(name, joinMembers(values))
		}
	}
}

func joinMembers(members []string) string {
	escaped := make([]string, len(members))
	for i, member := range members {
		escaped[i] = strings.ReplaceAll(escapeText(member), " ", `\x20`)
	}
	return strings.Join(escaped, " ")
}

func breakLine(element *etree.Element, depth int) {
	element.CreateText(margin[:min(1+2*depth, len(margin))])
}

// escapeText spells out what XML cannot hold, which etree would replace by U+FFFD.
func escapeText(text string) string {
	plain := !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '\\' || r >= utf8.RuneError })
	if plain {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\\':
			out.WriteString(`\\`)
		case startsWithSurrogate(text):
			size = 3
			fmt.Fprintf(&out, `\u%04x`, 0xD000|rune(text[1]&0x3F)<<6|rune(text[2]&0x3F))
		case r == utf8.RuneError && size == 1, r < ' ' && r != '\t' && r != '\n' && r != '\r':
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case r == 0xFFFE || r == 0xFFFF:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// startsWithSurrogate recognises a lone surrogate, encoded as if it were a character.
func startsWithSurrogate(text string) bool {
	return len(text) >= 3 && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80
}

// UnescapeText reads the escapes that a dump has for what XML cannot hold.
func UnescapeText(text string) (string, error) {
	if !strings.Contains(text, `\`) {
		return text, nil
	}
	var out []byte
	for {
		before, rest, found := strings.Cut(text, `\`)
		out = append(out, before...)
		if !found {
			return string(out), nil
		}
		if strings.HasPrefix(rest, `\`) {
			out, text = append(out, '\\'), rest[1:]
			continue
		}
		length := 3
		if strings.HasPrefix(rest, "u") {
			length = 5
		}
		escape := rest[:min(length, len(rest))]
		if len(escape) < length || escape[0] != 'x' && escape[0] != 'u' {
			return "", fmt.Errorf(`\%s is not an escape: write a backslash as \\`, escape)
		}
		code, err := strconv.ParseUint(escape[1:], 16, 16)
		switch {
		case err != nil:
			return "", fmt.Errorf(`\%s is not an escape: write a backslash as \\`, escape)
		case escape[0] == 'x':
			out = append(out, byte(code))
		case code >= 0xD800 && code <= 0xDFFF:
			out = append(out, 0xED, 0x80|byte(code>>6)&0x3F, 0x80|byte(code)&0x3F)
		default:
			out = utf8.AppendRune(out, rune(code))
		}
		text = rest[length:]
	}
}
