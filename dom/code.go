package dom

import (
	"strconv"
	"strings"
)

// Code returns source text for a node or, if the schema has no way to, its outline.
func Code(schema *Schema, n Node) (code string) {
	defer func() {
		// A dump or a rule can make a tree that no code spells, and that is when one wants to see it.
		if recover() != nil {
			code = outlineOf(schema, n)
		}
	}()
	if schema.Code == nil {
		return outlineOf(schema, n)
	}
	return schema.Code(n)
}

// Abridge cuts code down to the start of its first line.
func Abridge(code string) string {
	const longest = 100
	code = strings.TrimSpace(code)
	end := len(code)
	if i := strings.IndexAny(code, "\r\n"); i >= 0 {
		end = i
	}
	if end == len(code) && end <= longest {
		return code
	}
	return strings.ToValidUTF8(code[:min(end, longest)], "") + " ..."
}

// outlineOf writes a subtree on one line:
//
//	Add(left=Number(value="1"), right=Name(id="x"))
//
// Absent scalars and empty fields are left out.
func outlineOf(schema *Schema, n Node) string {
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
