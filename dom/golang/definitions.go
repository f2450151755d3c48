package golang

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// dropDeletedDefinitions marks as written the comments of each declaration, spec or field
// that a rule has deleted: those inside it and beside it, and its doc comment.
func (p *printer) dropDeletedDefinitions(root *Node) {
	file, isParsed := root.syntax.(*ast.File)
	if !isParsed || !slices.Contains(p.written, false) {
		return
	}
	var starts []int32
	dom.Walk(Schema, root, func(n dom.Node) bool {
		if head := n.Head(); head.Start < head.End {
			starts = append(starts, head.Start)
		}
		return true
	})
	slices.Sort(starts)
	ast.Inspect(file, func(n ast.Node) bool {
		doc, defines := docOfDefinition(n, file)
		if !defines {
			return true
		}
		extent := span{int32(n.Pos() - fileBase), int32(n.End() - fileBase)}
		if next, _ := slices.BinarySearch(starts, extent.start); next < len(starts) && starts[next] < extent.end {
			return true
		}
		if doc != nil {
			extent.start = int32(doc.Pos() - fileBase)
		}
		if i := p.firstCommentFrom(extent.end); i < len(p.comments) && strings.Trim(p.source[extent.end:p.comments[i].start], " \t,;") == "" {
			extent.end = p.comments[i].end
		}
		for i := p.firstCommentFrom(extent.start); i < len(p.comments) && p.comments[i].start < extent.end; i++ {
			p.written[i] = p.written[i] || !fileDirective().MatchString(p.slice(p.comments[i]))
		}
		return true
	})
}

// docOfDefinition reports whether a node defines something, and returns its doc
// comment. In a group, the comment above a member may be the
// heading of several, so it counts only if it starts with the member's name.
func docOfDefinition(n ast.Node, file *ast.File) (doc *ast.CommentGroup, defines bool) {
	ifNamed := func(doc *ast.CommentGroup, names ...*ast.Ident) *ast.CommentGroup {
		if slices.ContainsFunc(names, func(name *ast.Ident) bool { return strings.HasPrefix(doc.Text(), name.Name+" ") }) {
			return doc
		}
		return nil
	}
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Doc, true
	case *ast.GenDecl:
		_, atTop := slices.BinarySearchFunc(file.Decls, n, func(d ast.Decl, n *ast.GenDecl) int { return int(d.Pos() - n.Pos()) })
		if atTop && len(n.Specs) > 0 {
			if _, isImport := n.Specs[0].(*ast.ImportSpec); !isImport {
				doc = n.Doc
			}
		}
		return doc, atTop
	case *ast.TypeSpec:
		return n.Doc, true
	case *ast.ValueSpec:
		return ifNamed(n.Doc, n.Names...), true
	case *ast.ImportSpec:
		return nil, true
	case *ast.Field:
		return ifNamed(n.Doc, n.Names...), true
	}
	return nil, false
}
