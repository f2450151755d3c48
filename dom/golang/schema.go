// Package golang adapts the standard go/ast to [dom.Node], so that queries and
// rules work on Go files.
//
// The kinds are go/ast's node types and the fields are theirs, in lower case.
// [Parse] reads a file and [ParseFragment] a pattern or template. [Print] writes
// a tree back in four steps:
//
//  1. It drafts the code, copying the source of each node that has not changed, and
//     spelling the others from the form of their kind (draft.go, lists.go).
//  2. It finds a place for each comment that lay in source which was not copied (comments.go),
//     but for those of deleted definitions (definitions.go).
//  3. It parses the draft and compares it with the tree. That also says where each node has
//     landed, and directives such as //go:embed are put there (directives.go).
//  4. gofmt tidies the result.
//
// So when a rule deletes the first of these, its comment stays and its directive goes:
//
//	// Clean up.
//	os.Remove(path) //nolint:errcheck
//	return nil
package golang

import (
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// Schema describes Go's trees.
var Schema = &dom.Schema{
	Namespace: "pleach:go",
	Prefix:    "go",
	Kinds:     kindInfos,
	New:       func(kind dom.Kind) dom.Node { return newNode(kind) },
}

// Facts declares @doc: the text of the comment that documents a file, a
// declaration, a spec or a field.
var Facts = dom.Facts{Defs: []dom.FactDef{{Name: docFact}}, Compute: computeDocs}

const docFact = "doc"

func computeDocs(tree *dom.Tree, _ []string) error {
	dom.Walk(Schema, tree.Root, func(n dom.Node) bool {
		if syntax := n.(*Node).syntax; syntax != nil {
			if doc := reflect.ValueOf(syntax).Elem().FieldByName("Doc"); doc.IsValid() && !doc.IsNil() {
				n.Head().SetNote(docFact, []string{strings.TrimSpace(doc.Interface().(*ast.CommentGroup).Text())})
			}
		}
		return true
	})
	return nil
}

// kindSpec gives the code that a kind is written as, which also lists the fields
// that the DOM shows, in order. «f» is a field, and «a|f|b» is a field that may
// be absent, with what is written before and after it if it is not.
type kindSpec struct {
	model ast.Node
	form  string
}

var kindSpecs = []kindSpec{
	{}, // dom.Item, which no Go tree holds
	{&ast.File{}, "package «name»«decls»"},
	{&ast.GenDecl{}, "«tok» «specs»"},
	{&ast.FuncDecl{}, "func «|recv| »«name»«type»« |body|»"},
	{&ast.ImportSpec{}, "«|name| »«path»"},
	{&ast.ValueSpec{}, "«names»« |type|»« = |values|»"},
	{&ast.TypeSpec{}, "«name»«|typeparams|» «|assign|» «type»"},
	{&ast.FieldList{}, "«list»"},
	{&ast.Field{}, "«|names| »«type»« |tag|»"},

	{&ast.Ident{}, "«name»"},
	{&ast.BasicLit{}, "«|kind|»«value»"},
	{&ast.Ellipsis{}, "...«|elt|»"},
	{&ast.FuncLit{}, "«type» «body»"},
	{&ast.CompositeLit{}, "«|type|»{«elts»}"},
	{&ast.ParenExpr{}, "(«x»)"},
	{&ast.SelectorExpr{}, "«x».«sel»"},
	{&ast.IndexExpr{}, "«x»[«index»]"},
	{&ast.IndexListExpr{}, "«x»[«indices»]"},
	{&ast.SliceExpr{}, "«x»[«|low|»:«|high|»«:|max|»]"},
	{&ast.TypeAssertExpr{}, "«x».(«|type|»)"},
	{&ast.CallExpr{}, "«fun»(«args»«|ellipsis|»)"},
	{&ast.StarExpr{}, "*«x»"},
	{&ast.UnaryExpr{}, "«op»«x»"},
	{&ast.BinaryExpr{}, "«x» «op» «y»"},
	{&ast.KeyValueExpr{}, "«key»: «value»"},
	{&ast.ArrayType{}, "[«|len|»]«elt»"},
	{&ast.StructType{}, "struct«fields»"},
	{&ast.FuncType{}, "«|typeparams|»«params»« |results|»"},
	{&ast.InterfaceType{}, "interface«methods»"},
	{&ast.MapType{}, "map[«key»]«value»"},
	{&ast.ChanType{}, "«dir» «value»"},

	{&ast.DeclStmt{}, "«decl»"},
	{&ast.EmptyStmt{}, ";"},
	{&ast.LabeledStmt{}, "«label»:\n«stmt»"},
	{&ast.ExprStmt{}, "«x»"},
	{&ast.SendStmt{}, "«chan» <- «value»"},
	{&ast.IncDecStmt{}, "«x»«tok»"},
	{&ast.AssignStmt{}, "«lhs» «tok» «rhs»"},
	{&ast.GoStmt{}, "go «call»"},
	{&ast.DeferStmt{}, "defer «call»"},
	{&ast.ReturnStmt{}, "return« |results|»"},
	{&ast.BranchStmt{}, "«tok»« |label|»"},
	{&ast.BlockStmt{}, "{«list»}"},
	{&ast.IfStmt{}, "if «|init|; »«cond» «body»« else |else|»"},
	{&ast.CaseClause{}, "«case |list|»:«body»"},
	{&ast.SwitchStmt{}, "switch «|init|; »«|tag| »«body»"},
	{&ast.TypeSwitchStmt{}, "switch «|init|; »«assign» «body»"},
	{&ast.CommClause{}, "«case |comm|»:«body»"},
	{&ast.SelectStmt{}, "select «body»"},
	{&ast.ForStmt{}, "for «|init|»; «|cond|»; «|post|» «body»"},
	{&ast.RangeStmt{}, "for «|key|»«, |value|»« |tok| » range «x» «body»"},
}

// piece is some text of a form, and the field that follows it, if any.
type piece struct {
	text                 string
	field, before, after string
	optional             bool
}

func parseForm(form string) (pieces []piece) {
	for form != "" {
		var p piece
		p.text, form, _ = strings.Cut(form, "«")
		p.field, form, _ = strings.Cut(form, "»")
		if parts := strings.Split(p.field, "|"); len(parts) == 3 {
			p.before, p.field, p.after, p.optional = parts[0], parts[1], parts[2], true
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// kindLayout ties a kind to its type in go/ast. Its pieces are in the order of its slots.
type kindLayout struct {
	pieces []piece
	// members gives the index in the struct of each slot.
	members []int
}

var kindInfos, layouts, kindOfType = describeKinds()

func describeKinds() ([]dom.KindInfo, []kindLayout, map[reflect.Type]dom.Kind) {
	infos := []dom.KindInfo{{Name: "item", Fields: []dom.Field{{Name: "text", Shape: dom.Scalar}}}}
	layouts, kinds := []kindLayout{{}}, map[reflect.Type]dom.Kind{}
	for _, spec := range kindSpecs[1:] {
		pointer := reflect.TypeOf(spec.model)
		info, layout := dom.KindInfo{Name: pointer.Elem().Name(), Positioned: true}, kindLayout{pieces: parseForm(spec.form)}
		for _, abstract := range []reflect.Type{reflect.TypeFor[ast.Expr](), reflect.TypeFor[ast.Stmt](), reflect.TypeFor[ast.Decl](), reflect.TypeFor[ast.Spec]()} {
			if pointer.Implements(abstract) {
				info.Abstract = append(info.Abstract, abstract.Name())
			}
		}
		for _, p := range layout.pieces {
			if member, found := pointer.Elem().FieldByNameFunc(func(name string) bool { return strings.ToLower(name) == p.field }); found {
				info.Fields, layout.members = append(info.Fields, describeField(p, member.Type)), append(layout.members, member.Index[0])
			}
		}
		kinds[pointer] = dom.Kind(len(infos))
		infos, layouts = append(infos, info), append(layouts, layout)
	}
	return infos, layouts, kinds
}

func describeField(p piece, typ reflect.Type) dom.Field {
	field := dom.Field{Name: p.field}
	switch {
	case typ.Kind() == reflect.Int || typ.Kind() == reflect.String:
		return dom.Field{Name: p.field, Shape: dom.Scalar}
	case typ.Kind() == reflect.Slice:
		field.Shape, typ = dom.List, typ.Elem()
	case p.optional:
		field.Shape = dom.Optional
	}
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	field.Of = typ.Name()
	return field
}

var directions = map[ast.ChanDir]string{ast.SEND: "send", ast.RECV: "recv", ast.SEND | ast.RECV: "both"}

// scalarText returns the attribute for a member of a go/ast node, or "" if it has none.
func scalarText(member any) string {
	switch value := member.(type) {
	case string:
		return value
	case ast.ChanDir:
		return directions[value]
	case token.Token:
		if value != token.ILLEGAL {
			return value.String()
		}
	case token.Pos: // of the ... in a call or the = in an alias
		if value.IsValid() {
			return "true"
		}
	}
	return ""
}

// slotNamed returns the slot of a kind's field, or -1.
func slotNamed(kind dom.Kind, name string) int {
	return slices.IndexFunc(kindInfos[kind].Fields, func(f dom.Field) bool { return f.Name == name })
}

func kindNamed(name string) dom.Kind {
	return dom.Kind(slices.IndexFunc(kindInfos, func(k dom.KindInfo) bool { return k.Name == name }))
}

// Code is set here because the printer itself reads Schema.
func init() { Schema.Code = Unparse }
