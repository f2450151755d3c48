package dom

import (
	"strconv"
	"strings"
)

// Outline writes a subtree on one line, for a tree that has no printer:
//
//	Add(left=Number(value="1"), right=Name(id="x"))
//
// Absent scalars and empty fields are left out.
func Outline(schema *Schema, n Node) string {
	var out strings.Builder
	writeOutline(&out, schema, n)
	return out.String()
}

func writeOutline(out *strings.Builder, schema *Schema, n Node) {
	if n.Head().Kind == Item {
		if text, present := n.Scalar(0); present {
			out.WriteString(strconv.Quote(text))
		} else {
			out.WriteString("nil")
		}
		return
	}
	info := &schema.Kinds[n.Head().Kind]
	out.WriteString(info.Name + "(")
	separator := ""
	for slot, field := range info.Fields {
		if field.Shape == Scalar {
			if text, present := n.Scalar(slot); present {
				out.WriteString(separator + field.Name + "=" + strconv.Quote(text))
				separator = ", "
			}
		} else if n.Len(slot) > 0 {
			out.WriteString(separator + field.Name + "=")
			writeField(out, schema, n, slot)
			separator = ", "
		}
	}
	out.WriteString(")")
}

func writeField(out *strings.Builder, schema *Schema, n Node, slot int) {
	if schema.Kinds[n.Head().Kind].Fields[slot].Shape != List {
		writeOutline(out, schema, n.Child(slot, 0))
		return
	}
	out.WriteString("[")
	for i := range n.Len(slot) {
		if i > 0 {
			out.WriteString(", ")
		}
		writeOutline(out, schema, n.Child(slot, i))
	}
	out.WriteString("]")
}
