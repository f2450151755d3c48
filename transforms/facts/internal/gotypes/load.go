package gotypes

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/pleach/pleach/dom"
)

// The keys of what the workspace keeps.
type (
	listKey     struct{ folder, pattern string }
	checkKey    struct{ folder, id string }
	universeKey struct{ module string }
)

// universe has the imported packages of one module. Types are compared by identity,
// so all that one check meets must come from the same universe.
type universe struct {
	// mutex is held while imports are checked. Having one keeps an import cycle from being a deadlock.
	mutex    sync.Mutex
	files    *token.FileSet
	imported map[string]*types.Package // by the package's ID; nil while it is being checked
}

// loader checks the packages of one folder.
type loader struct {
	workspace *dom.Workspace
	folder    string
	*universe
}

// check returns the facts of a tree's file, which now has the given source.
func check(tree *dom.Tree, source string) (*checkedFile, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, err
	}
	path, _ := filepath.Abs(tree.Name)
	l := &loader{workspace: tree.Workspace, folder: dom.RealPath(filepath.Dir(path))}
	if path = filepath.Join(l.folder, filepath.Base(path)); l.workspace == nil {
		l.workspace = new(dom.Workspace)
	}
	l.universe = dom.Shared(l.workspace, universeKey{moduleRoot(l.folder)}, func() *universe {
		return &universe{files: token.NewFileSet(), imported: map[string]*types.Package{}}
	})
	pkg, err := l.packageOf(path, source)
	if err != nil {
		return nil, err
	}
	if slices.Contains(pkg.GoFiles, path) {
		files := dom.Shared(l.workspace, checkKey{l.folder, pkg.ID}, func() map[string]*checkedFile { return l.checkWhole(pkg, "", "") })
		if file := files[path]; file != nil && file.source == source {
			return file, nil
		}
	}
	// An earlier phase has changed the file, or it is not built for this platform.
	return l.checkWhole(pkg, path, source)[path], nil
}

// moduleRoot returns the nearest folder with a go.mod, or "".
func moduleRoot(folder string) string {
	for ; ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

// list asks the go command for the files and imports of the folder's packages, or of one import path.
func (l *loader) list(pattern string) ([]*packages.Package, error) {
	type answer struct {
		found []*packages.Package
		err   error
	}
	a := dom.Shared(l.workspace, listKey{l.folder, pattern}, func() (a answer) {
		const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule
		a.found, a.err = packages.Load(&packages.Config{Mode: mode, Dir: l.folder, Tests: pattern == "."}, "pattern="+pattern)
		return a
	})
	return a.found, a.err
}

// packageOf returns the package that a file is checked with. Of a package and the same with
// its tests it takes the latter, so that one check serves all the files.
func (l *loader) packageOf(path, source string) (*packages.Package, error) {
	clause, _ := parser.ParseFile(token.NewFileSet(), path, source, parser.PackageClauseOnly)
	own := &packages.Package{ID: clause.Name.Name, Name: clause.Name.Name, PkgPath: clause.Name.Name}
	if _, err := os.Stat(path); err != nil {
		return own, nil
	}
	if moduleRoot(l.folder) == "" {
		// The go command knows no package here, so it is the files that name the same one.
		entries, _ := os.ReadDir(l.folder)
		return dom.Shared(l.workspace, listKey{l.folder, "package " + own.Name}, func() *packages.Package {
			for _, entry := range entries {
				sibling := filepath.Join(l.folder, entry.Name())
				if filepath.Ext(sibling) != ".go" {
					continue
				}
				if other, err := parser.ParseFile(token.NewFileSet(), sibling, nil, parser.PackageClauseOnly); err == nil && other.Name.Name == own.Name {
					own.GoFiles = append(own.GoFiles, sibling)
				}
			}
			return own
		}), nil
	}
	listed, err := l.list(".")
	for _, pkg := range listed {
		switch {
		case strings.HasSuffix(pkg.ID, ".test"):
		case pkg.Name == own.Name && len(pkg.GoFiles) >= len(own.GoFiles):
			own = pkg
		case own.Module == nil:
			own.Module = pkg.Module
		}
	}
	return own, err
}

// checkWhole checks a package with the bodies of its functions, and returns its files by
// path. If a path is given, that file has the given source, and comes before all others.
func (l *loader) checkWhole(pkg *packages.Package, path, source string) map[string]*checkedFile {
	checked, syntax := map[string]*checkedFile{}, []*ast.File(nil)
	for i, name := range slices.Concat([]string{path}, pkg.GoFiles) {
		text := source
		if name == "" || checked[name] != nil {
			continue
		} else if i > 0 {
			text = l.read(name)
		}
		checked[name], syntax = &checkedFile{source: text}, append(syntax, l.parse(name, text))
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		FileVersions: map[*ast.File]string{},
	}
	l.typeCheck(pkg, syntax, info, func(path string) (*types.Package, error) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		return l.importFrom(pkg, path)
	})
	d := &describer{info, map[types.Type]string{}, map[facts]*facts{}}
	for _, file := range syntax {
		result := checked[l.files.File(file.FileStart).Name()]
		result.version = strings.TrimPrefix(info.FileVersions[file], "go")
		eachExpression(file, func(e ast.Expr) { result.expressions = append(result.expressions, d.describe(e)) })
	}
	return checked
}

// read returns a file as the run found it. One that cannot be read declares nothing.
func (l *loader) read(path string) string {
	data, _ := l.workspace.ReadFile(path)
	return strings.TrimPrefix(string(data), "\uFEFF")
}

// parse returns as much of a file as can be parsed.
func (l *loader) parse(path, source string) *ast.File {
	file, _ := parser.ParseFile(l.files, path, source, parser.SkipObjectResolution)
	return file
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

// typeCheck goes on past errors. Without info it skips the bodies of functions.
func (l *loader) typeCheck(pkg *packages.Package, syntax []*ast.File, info *types.Info, imports importer) *types.Package {
	config := types.Config{Importer: imports, FakeImportC: true, IgnoreFuncBodies: info == nil, Error: func(error) {}}
	if pkg.Module != nil && pkg.Module.GoVersion != "" {
		config.GoVersion = "go" + pkg.Module.GoVersion
	}
	checked, _ := config.Check(pkg.PkgPath, l.files, syntax, info)
	return checked
}

var errNoPackage = errors.New("the package is missing, or imports itself")

// importFrom returns what one package imports by a path. The universe must be locked.
func (l *loader) importFrom(from *packages.Package, path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	pkg := from.Imports[path]
	if pkg == nil {
		// The go command saw another version of the importing file, or none.
		if listed, _ := l.list(path); len(listed) == 1 {
			pkg = listed[0]
		}
	}
	if pkg == nil || len(pkg.GoFiles) == 0 {
		return nil, errNoPackage
	}
	if _, begun := l.imported[pkg.ID]; !begun {
		l.imported[pkg.ID] = nil
		var syntax []*ast.File
		for _, name := range pkg.GoFiles {
			syntax = append(syntax, l.parse(name, l.read(name)))
		}
		l.imported[pkg.ID] = l.typeCheck(pkg, syntax, nil, func(path string) (*types.Package, error) { return l.importFrom(pkg, path) })
	}
	if l.imported[pkg.ID] == nil {
		return nil, errNoPackage
	}
	return l.imported[pkg.ID], nil
}
