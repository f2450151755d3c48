// Package python parses Python 3.11 to 3.15 into the tree of CPython 3.15's ast
// module, and prints such a tree.
//
// [Parse] reads a file and [ParseFragment] a pattern or template. [Print] writes
// a tree back and keeps the layout of whatever did not change; [Unparse] ignores
// layout. A [Node] is read and written by field:
//
//	if n.Kind == python.Call && n.Get(python.FFunc).Str(python.FID) == "len" { ... }
//
// The scanner turns a whole file into tokens, and the parser has a method for each rule of
// the grammar. A tree holds no layout, only offsets. The first write to a node saves what it
// was, and from that the printer works out the rest:
//
//  1. What has not changed is copied. Any other node is spelt afresh as a list of pieces:
//     tokens and children (spell*.go).
//  2. Those are lined up with the pieces that the node had in the source, a list entry by
//     entry, and take over the spaces, line breaks and comments between them (printlayout.go,
//     printentries.go). A new node may borrow the layout of old brackets (printborrow.go).
//  3. The logical lines are put together with the comments around them (printfile.go).
//  4. The text is parsed and compared with the tree (printverify.go). That also says where each
//     node has landed, and pragmas such as noqa are put there (printpragmas.go).
//
// So when a rule turns f($A, $B) into g($B, $A), each argument takes its line along:
//
//	f(                g(
//	    a,  # first       b,
//	    b,                a,  # first
//	)                 )
package python

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// Schema describes Python's trees.
var Schema = &dom.Schema{
	Namespace: "pleach:python",
	Prefix:    "p",
	Kinds:     kindInfos,
	New:       func(kind dom.Kind) dom.Node { return newNode(kind) },
}

// Code is set here because the printer itself reads Schema.
func init() { Schema.Code = func(n dom.Node) string { return Unparse(n.(*Node)) } }

// kindSpec declares a kind. Its fields are written name:type, with spaces
// between. A type is a kind or an abstract kind, followed by ? if it is optional
// or * for a list; or it is a scalar: text, int, or literal, the name of a
// constant's type. A list of strings is item*.
type kindSpec struct{ name, abstract, fields string }

// storage says which part of a Node holds a field.
type storage uint8

const (
	nowhere storage = iota
	inSingle
	inList
	inText
	inLiteral
)

// place locates a field: index counts the kind's fields in the same storage.
type place struct {
	storage  storage
	index    uint8
	integer  bool
	optional bool
	field    Field
}

// kindLayout says where the nodes of one kind keep their fields.
type kindLayout struct {
	singles, lists, texts int
	abstract              string
	slots                 []place
	byField               [256]place
}

var kindInfos, layouts = buildKinds()

func buildKinds() ([]dom.KindInfo, []kindLayout) {
	fieldNamed := map[string]Field{}
	for field, name := range syntaxFields {
		fieldNamed[name] = Field(field)
	}
	for field, name := range compilerFields {
		fieldNamed[name] = field
	}
	specs := append(syntaxKinds[:], make([]kindSpec, len(compilerKinds))...)
	for kind, spec := range compilerKinds {
		specs[kind] = spec
	}
	infos, places := make([]dom.KindInfo, len(specs)), make([]kindLayout, len(specs))
	for kind, spec := range specs {
		infos[kind] = buildKind(dom.Kind(kind), spec, fieldNamed, &places[kind])
	}
	return infos, places
}

func buildKind(kind dom.Kind, spec kindSpec, fieldNamed map[string]Field, layout *kindLayout) dom.KindInfo {
	info := dom.KindInfo{Name: spec.name}
	if spec.abstract != "" {
		info.Abstract = []string{spec.abstract}
	}
	info.Positioned = kind == Arg || kind == Keyword || kind == Alias ||
		slices.Contains([]string{"stmt", "expr", "excepthandler", "pattern", "type_param"}, spec.abstract)
	layout.abstract = spec.abstract
	for declaration := range strings.FieldsSeq(spec.fields) {
		name, typ, _ := strings.Cut(declaration, ":")
		id, known := fieldNamed[name]
		if !known {
			panic("python: the field " + name + " of " + spec.name + " has no constant")
		}
		field := dom.Field{Name: name, Of: strings.TrimRight(typ, "?*"), Paired: pairedWith(kind, name)}
		at := place{field: id, integer: field.Of == "int", optional: strings.HasSuffix(typ, "?")}
		switch {
		case field.Of == "literal":
			field.Shape, field.Of, at.storage = dom.Scalar, "", inLiteral
		case field.Of == "text" || field.Of == "int":
			field.Shape, field.Of, at.storage, at.index = dom.Scalar, "", inText, uint8(layout.texts)
			layout.texts++
		case strings.HasSuffix(typ, "*"):
			field.Shape, at.storage, at.index = dom.List, inList, uint8(layout.lists)
			layout.lists++
		default:
			if at.optional {
				field.Shape = dom.Optional
			}
			at.storage, at.index = inSingle, uint8(layout.singles)
			layout.singles++
		}
		info.Fields = append(info.Fields, field)
		layout.slots = append(layout.slots, at)
		layout.byField[id] = at
	}
	return info
}

func pairedWith(kind dom.Kind, field string) string {
	var pair [2]string
	switch kind {
	case Dict:
		pair = [2]string{"keys", "values"}
	case Compare:
		pair = [2]string{"ops", "comparators"}
	case Arguments:
		pair = [2]string{"kwonlyargs", "kw_defaults"}
	case MatchMapping:
		pair = [2]string{"keys", "patterns"}
	case MatchClass:
		pair = [2]string{"kwd_attrs", "kwd_patterns"}
	}
	if i := slices.Index(pair[:], field); i >= 0 {
		return pair[1-i]
	}
	return ""
}

// String returns the name that the field has in the DOM.
func (f Field) String() string {
	if f < firstCompilerField {
		return syntaxFields[f]
	}
	return compilerFields[f]
}
