// Package project follows names across the modules of a project, to find @origin,
// @ancestry and @instance_of.
//
// Each module is first reduced, by itself, to terms: expressions that say how a value
// comes about, with the variables between taken out by the graph of package reach.
//
//	from .net import connect         # connect is member(module(shop.net), connect)
//	with connect() as client:        # client is enter(call(that))
//	    client.get("/")              # member(client, get)
//
// A module's summary is the terms of its globals, and of the members of its classes.
// It is made when another module first needs it, and then shared for the whole run.
// Making one reads no other file, so import cycles and threads need no care there.
//
// A solver then evaluates the terms of the one module that was asked about, each to a
// small set of entities: modules, classes, functions and instances. It works on demand,
// from a worklist, so it visits only those terms of other modules that matter, and
// iterates to a fixed point where they refer to each other. Above, it finds connect in
// the summary of shop.net, takes its result from its annotation, looks __enter__ and
// then get up along that class's MRO, and arrives at shop.net.Client.get.
//
// Annotations are believed, and a decorator is taken to give what it was given.
package project

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
)

// Analyzer returns the graph of a module, with "import *" taken into account.
type Analyzer func(*dom.Tree) *reach.Graph

// project finds the modules under one root folder, and keeps their summaries in the workspace.
type project struct {
	root      string
	workspace *dom.Workspace
	analyze   Analyzer
}

// The keys of what the workspace keeps.
type (
	rootKey    struct{ folder string }
	fileKey    struct{ root, module string }
	summaryKey struct{ root, path string }
)

const packageFile = "__init__"

var extensions = []string{".py", ".pyi"}

// open returns the project of a tree, and the path of its file. Code that is in no
// file, such as standard input, is a script in the working folder.
func open(tree *dom.Tree, analyze Analyzer) (p *project, path string) {
	p = &project{workspace: tree.Workspace, analyze: analyze}
	if p.workspace == nil {
		p.workspace = new(dom.Workspace)
	}
	name := tree.Name
	if !exists(name) {
		name = "__main__.py"
	}
	path, _ = filepath.Abs(name)
	folder := filepath.Dir(path)
	p.root = dom.Shared(p.workspace, rootKey{folder}, func() string { return rootOf(folder) })
	return p, path
}

// rootOf returns the nearest folder that is marked as a project. Without one it is the
// working folder, or for a file outside of that the file's own, but never a package.
func rootOf(folder string) string {
	for above := folder; ; above = filepath.Dir(above) {
		if exists(filepath.Join(above, "pyproject.toml")) || exists(filepath.Join(above, ".git")) {
			return above
		}
		if above == filepath.Dir(above) {
			break
		}
	}
	if working, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(working, folder); err == nil && filepath.IsLocal(relative) {
			folder = working
		}
	}
	for exists(filepath.Join(folder, packageFile+".py")) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return folder
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// nameOf returns the name of the module in a file, and that of the package which its relative imports start from.
func (p *project) nameOf(path string) (name, parent string) {
	relative, _ := filepath.Rel(p.root, strings.TrimSuffix(path, filepath.Ext(path)))
	parts := strings.Split(strings.TrimPrefix(filepath.ToSlash(relative), "src/"), "/")
	parent = strings.Join(parts[:len(parts)-1], ".")
	if last := parts[len(parts)-1]; last != packageFile || parent == "" {
		return qualify(parent, last), parent
	}
	return parent, parent
}

func qualify(owner, name string) string {
	if owner == "" {
		return name
	}
	return owner + "." + name
}

// fileOf returns the file of a module of the project, or "". A package comes before a
// module of the same name, and source before a stub.
func (p *project) fileOf(module string) string { return p.locate(module).file }

// location is where a module is. A namespace package has folders and no file.
type location struct {
	file    string
	folders []string
}

func (p *project) locate(module string) location {
	return dom.Shared(p.workspace, fileKey{p.root, module}, func() (found location) {
		dot := strings.LastIndexByte(module, '.')
		within, name := []string{filepath.Join(p.root, "src"), p.root}, module[dot+1:]
		if dot >= 0 {
			within = p.locate(module[:dot]).folders
		}
		if name == "" {
			return found
		}
		for _, folder := range within {
			stem := filepath.Join(folder, name)
			if info, err := os.Stat(stem); err == nil && info.IsDir() {
				found.folders = append(found.folders, stem)
			}
			for _, extension := range extensions {
				for _, path := range []string{filepath.Join(stem, packageFile+extension), stem + extension} {
					if found.file == "" && isFile(path) {
						found.file = path
					}
				}
			}
		}
		return found
	})
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// summary returns that of a module, or nil if it is outside the project or cannot be parsed.
func (p *project) summary(module string) *summary {
	path := p.fileOf(module)
	if path == "" {
		return nil
	}
	return dom.Shared(p.workspace, summaryKey{p.root, path}, func() *summary {
		data, err := p.workspace.ReadFile(path)
		if err != nil {
			return nil
		}
		tree, err := python.Parse(path, data)
		if err != nil {
			return nil
		}
		return p.newBuilder(p.analyze(tree), path).summarize()
	})
}
