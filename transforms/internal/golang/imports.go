package golang

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// addedAs is a note on an import that a rule added: the name that it binds.
const addedAs = "transforms.addedAs"

func parseImport(text string) (goNode, error) {
	if nodes, _ := golang.ParseFragment(text); len(nodes) == 1 && !strings.Contains(text, "$") {
		if declaration := (goNode{nodes[0]}); declaration.only("specs").is("ImportSpec") {
			return declaration, nil
		}
	}
	return goNode{}, errors.New("each entry must be one import, such as `import \"os\"`")
}

func (Syntax) CheckImport(text string) error {
	_, err := parseImport(text)
	return err
}

// importSpecs yields a file's imports, each with its declaration.
func importSpecs(tree *dom.Tree) iter.Seq2[goNode, dom.Node] {
	return func(yield func(goNode, dom.Node) bool) {
		for _, declaration := range (goNode{tree.Root}).list("decls") {
			for _, spec := range (goNode{declaration}).list("specs") {
				if (goNode{spec}).is("ImportSpec") && !yield(goNode{declaration}, spec) {
					return
				}
			}
		}
	}
}

// AddImports adds each import that the file lacks. It fails if the new code's name would mean
// something else, or if the package already declares that name.
func (Syntax) AddImports(tree *dom.Tree, imports []pattern.Import) error {
	r, err := resolveTree(tree)
	if err != nil {
		return nil // printing finds the same fault, and can tell the rule
	}
	qualifiers := r.qualifiers()
	for _, needed := range imports {
		declaration, err := parseImport(needed.Text)
		if err != nil {
			return err
		}
		spec := declaration.only("specs").Node
		wanted := importOf(spec)
		name := wanted.name(tree, needed.Code)
		refuse := func(offset int32, why string) error {
			return tree.Errorf(offset, "rule %s needs `%s`, but %s %s", needed.Rule, needed.Text, name, why)
		}
		for _, use := range qualifiers[name] {
			if needed.Uses.Made(r.NodeOf(use)) && r.declared(use) != nil {
				return refuse(r.Origin(r.declared(use).Pos()), "is bound to something else here")
			}
		}
		present := false
		for _, other := range importSpecs(tree) {
			switch existing := importOf(other); {
			case existing == wanted || existing == goImport{name, wanted.path}:
				present = true
			case name != "_" && name != "." && existing.name(tree, tree.Source) == name:
				if existing.path != wanted.path {
					return refuse(other.Head().Start, "is bound to something else here")
				}
				present = true
			}
		}
		if present {
			continue
		}
		if offset, why := r.findClash(tree, name, needed.Uses[0].Start); why != "" {
			return refuse(offset, why)
		}
		spec.Head().SetNote(addedAs, name)
		insertImport(tree, declaration, spec)
	}
	return nil
}

// findClash says why a file cannot take an import of some name, and where; or returns "".
func (r *resolution) findClash(tree *dom.Tree, name string, use int32) (offset int32, why string) {
	if name == "_" || name == "." {
		return 0, ""
	}
	for _, declared := range topLevelNames(r.File) {
		if declared.Name == name {
			return r.Origin(declared.Pos()), "is bound to something else here"
		}
	}
	if file := declaredElsewhere(tree)[name]; file != "" {
		return use, "is declared in " + file
	}
	for n := range ast.Preorder(r.File) {
		if use, ok := n.(*ast.Ident); ok && use.Name == name && r.Uses[use] != nil && r.Uses[use].Parent() == types.Universe && !r.NodeOf(use).Made {
			return r.Origin(use.Pos()), "here means the builtin, and would no longer"
		}
	}
	return 0, ""
}

// insertImport puts an import where astutil does. That works on positions, and disturbs
// comments, so it is shown an outline of the imports, and its choice is carried over.
func insertImport(tree *dom.Tree, declaration goNode, spec dom.Node) {
	type place struct {
		owner goNode
		index int
	}
	files, group := token.NewFileSet(), &ast.GenDecl{Tok: token.IMPORT}
	var places []place // the first is before all imports, and each other after one
	for owner, other := range importSpecs(tree) {
		specs := owner.list("specs")
		// The comment above import "C" is code, and must stay with it alone.
		if slices.ContainsFunc(specs, func(n dom.Node) bool { return importOf(n).path == "C" }) {
			continue
		}
		if places == nil {
			places = append(places, place{owner, 0})
		}
		places = append(places, place{owner, slices.Index(specs, other) + 1})
		group.Specs = append(group.Specs, &ast.ImportSpec{Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(importOf(other).path)}})
	}
	if places == nil {
		file := goNode{tree.Root}
		leading := 0
		for _, other := range file.list("decls") {
			if (goNode{other}).text("tok") == "import" {
				leading++
			}
		}
		file.Splice(file.slot("decls"), leading, leading, declaration.Node)
		return
	}
	outline := &ast.File{Decls: []ast.Decl{group}}
	astutil.AddImport(files, outline, importOf(spec).path)
	at := places[slices.Index(group.Specs, ast.Spec(outline.Imports[0]))]
	at.owner.Splice(at.owner.slot("specs"), at.index, at.index, spec)
}

// PruneImports removes the imports whose last use the rules have removed, without which the
// file would not compile. matched is the source of the code that they rewrote.
func PruneImports(tree *dom.Tree, matched iter.Seq[string]) {
	code := strings.Join(slices.Collect(matched), "\n")
	suspects := map[dom.Node]string{}
	for _, spec := range importSpecs(tree) {
		name, added := spec.Head().Note(addedAs).(string)
		if !added {
			name = importOf(spec).name(tree, tree.Source)
		}
		if name != "_" && name != "C" && (added || name == "." || strings.Contains(code, name)) {
			suspects[spec] = name
		}
	}
	if len(suspects) == 0 {
		return
	}
	now, err := resolveTree(tree)
	if err != nil {
		return // printing reports it
	}
	var before map[string]bool
	used := now.usedPackages()
	for owner, spec := range importSpecs(tree) {
		name, suspected := suspects[spec]
		if !suspected || used[name] {
			continue
		}
		if !spec.Head().Made && before == nil {
			if original, err := resolveSource(tree); err == nil {
				before = original.usedPackages()
			}
		}
		if spec.Head().Made || before[name] {
			i := slices.Index(owner.list("specs"), spec)
			owner.Splice(owner.slot("specs"), i, i+1)
		}
	}
	keepForDirectives(tree)
	Syntax{}.Repair(tree)
}

// usedPackages returns the names that qualify something, and that the file does not declare otherwise.
// "." is among them if any exported name comes from outside the file, as it may by a dot import.
func (r *resolution) usedPackages() map[string]bool {
	used, selected := map[string]bool{}, map[*ast.Ident]bool{}
	for n := range ast.Preorder(r.File) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			selected[n.Sel] = true
		case *ast.Ident:
			_, defines := r.Defs[n]
			isEmbedded := defines && r.Uses[n] == nil && isEmbeddedField(r.Defs[n])
			used["."] = used["."] || n.IsExported() && !selected[n] && (isEmbedded || !defines && r.declared(n) == nil)
		}
	}
	for name, uses := range r.qualifiers() {
		used[name] = slices.ContainsFunc(uses, func(use *ast.Ident) bool { return r.declared(use) == nil })
	}
	return used
}

func isEmbeddedField(object types.Object) bool {
	field, _ := object.(*types.Var)
	return field != nil && field.Embedded()
}

// directiveImports are the packages that a file must import to use a directive.
var directiveImports = [][2]string{{"\n//go:linkname ", "unsafe"}, {"//go:embed ", "embed"}}

// keepForDirectives gives back, as a blank import, one that was removed although a directive needs it.
func keepForDirectives(tree *dom.Tree) {
	source, isParsed := tree.Root.(*golang.Node).Syntax().(*ast.File)
	for _, pair := range directiveImports {
		directive, path := pair[0], pair[1]
		needed := isParsed && strings.Contains(tree.Source, directive) && slices.ContainsFunc(source.Imports,
			func(spec *ast.ImportSpec) bool { return spec.Name == nil && spec.Path.Value == strconv.Quote(path) })
		for _, spec := range importSpecs(tree) {
			needed = needed && importOf(spec).path != path
		}
		if needed {
			declaration, _ := parseImport("import _ " + strconv.Quote(path))
			insertImport(tree, declaration, declaration.only("specs").Node)
		}
	}
}
