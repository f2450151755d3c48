package golang

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
)

// resolution is what go/types makes of one file by itself. What the file imports, and what
// its package declares elsewhere, is unknown: a run may be changing those too. That leaves
// the scopes, and the errors that lie wholly within the file.
type resolution struct {
	*golang.Draft
	*types.Info
	errors []types.Error
}

type noImporter struct{}

func (noImporter) Import(string) (*types.Package, error) { return nil, errors.ErrUnsupported }

func resolve(draft *golang.Draft) *resolution {
	r := &resolution{Draft: draft, Info: &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}}
	shieldPanics(draft.File)
	config := types.Config{Importer: noImporter{}, FakeImportC: true, Error: func(err error) { r.errors = append(r.errors, err.(types.Error)) }}
	_, _ = config.Check(draft.File.Name.Name, draft.Files, []*ast.File{draft.File}, r.Info)
	return r
}

// shieldPanics turns each panic(x) into panic(func() { _ = x }). go/types does not see that
// a panic ends its function unless the argument has a type, which here it often lacks.
func shieldPanics(file *ast.File) {
	var calls []*ast.CallExpr
	for n := range ast.Preorder(file) {
		if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 1 {
			if name, _ := call.Fun.(*ast.Ident); name != nil && name.Name == "panic" {
				calls = append(calls, call)
			}
		}
	}
	for _, call := range calls {
		use := &ast.AssignStmt{Lhs: []ast.Expr{&ast.Ident{NamePos: call.Lparen, Name: "_"}}, Tok: token.ASSIGN, Rhs: call.Args}
		call.Args = []ast.Expr{&ast.FuncLit{
			Type: &ast.FuncType{Func: call.Lparen, Params: &ast.FieldList{}},
			Body: &ast.BlockStmt{Lbrace: call.Lparen, List: []ast.Stmt{use}, Rbrace: call.Rparen},
		}}
	}
}

func resolveTree(tree *dom.Tree) (*resolution, error) {
	draft, err := golang.NewDraft(tree)
	if err != nil {
		return nil, err
	}
	return resolve(draft), nil
}

// resolveSource resolves a tree as it was before any edit.
func resolveSource(tree *dom.Tree) (*resolution, error) {
	original, err := golang.Parse(tree.Name, []byte(tree.Source))
	if err != nil {
		return nil, err
	}
	return resolveTree(original)
}

// declared returns what the file declares an identifier to mean, other than a package; or nil.
func (r *resolution) declared(name *ast.Ident) types.Object {
	object := r.Uses[name]
	if _, isPackage := object.(*types.PkgName); object == nil || isPackage || object.Pkg() == nil {
		return nil
	}
	return object
}

// qualifiers returns, by name, the identifiers before a dot: those that may mean a package.
func (r *resolution) qualifiers() map[string][]*ast.Ident {
	found := map[string][]*ast.Ident{}
	for n := range ast.Preorder(r.File) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				found[name.Name] = append(found[name.Name], name)
			}
		}
	}
	return found
}

// goImport is an import's path, and the name that it is given, if any.
type goImport struct{ alias, path string }

func importOf(spec dom.Node) goImport {
	location, _ := strconv.Unquote(goNode{spec}.only("path").text("value"))
	return goImport{goNode{spec}.only("name").text("name"), location}
}

// likelyName matches the part of an import path that a package is by convention named for.
var likelyName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|/)(?:go-)?(\w+)[^/]*?(?:/v\d+)?$`) })

// name returns the name that an import binds. Some code uses it, so if the name that its
// path suggests is not in that code, the go command is asked for the true one.
func (i goImport) name(tree *dom.Tree, code string) string {
	guess := path.Base(i.path)
	if found := likelyName().FindStringSubmatch(i.path); found != nil {
		guess = found[1]
	}
	if i.alias != "" || i.isStandard() || qualifies(code, guess) {
		return cmp.Or(i.alias, guess)
	}
	type nameKey struct{ folder, path string }
	folder := filepath.Dir(tree.Name)
	return dom.Shared(workspaceOf(tree), nameKey{folder, i.path}, func() string {
		if found, _ := packages.Load(&packages.Config{Mode: packages.NeedName, Dir: folder}, "pattern="+i.path); len(found) == 1 {
			return cmp.Or(found[0].Name, guess)
		}
		return guess
	})
}

// qualifies reports whether some code has a name before a dot.
func qualifies(code, name string) bool {
	for before, after, found := strings.Cut(code, name+"."); found; before, after, found = strings.Cut(after, name+".") {
		if before == "" || !token.IsIdentifier("_"+before[len(before)-1:]) && !strings.ContainsAny(before[len(before)-1:], "/\"") {
			return true
		}
	}
	return false
}

func (i goImport) isStandard() bool {
	host, _, _ := strings.Cut(i.path, "/")
	return !strings.Contains(host, ".")
}

func workspaceOf(tree *dom.Tree) *dom.Workspace { return cmp.Or(tree.Workspace, new(dom.Workspace)) }

// declaredElsewhere returns the names that the other files of a tree's package declare at
// their top, each with one such file. Files for every platform count.
func declaredElsewhere(tree *dom.Tree) map[string]string {
	if _, err := os.Stat(tree.Name); err != nil {
		return nil
	}
	type declaration struct{ pkg, name, file string }
	type folderKey string
	folder, workspace := filepath.Dir(tree.Name), workspaceOf(tree)
	declarations := dom.Shared(workspace, folderKey(dom.RealPath(folder)), func() (all []declaration) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".go" || golang.SkipsPath(entry.Name()) {
				continue
			}
			data, _ := workspace.ReadFile(filepath.Join(folder, entry.Name()))
			file, _ := parser.ParseFile(token.NewFileSet(), "", data, parser.SkipObjectResolution)
			for _, name := range topLevelNames(file) {
				all = append(all, declaration{file.Name.Name, name.Name, entry.Name()})
			}
		}
		return all
	})
	names, own := map[string]string{}, goNode{tree.Root}.only("name").text("name")
	for _, d := range declarations {
		if d.pkg == own && d.file != filepath.Base(tree.Name) {
			names[d.name] = d.file
		}
	}
	return names
}

func topLevelNames(file *ast.File) (names []*ast.Ident) {
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil {
				names = append(names, d.Name)
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				}
			}
		}
	}
	return names
}
