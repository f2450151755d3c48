package pipeline

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/store"
)

//go:embed launcher.py
var launcherScript string

// Command compiles a script, and the modules that its import statements reach in
// its own folder, and returns the command that runs it as __main__. Nothing is
// written outside the build cache.
func Command(ctx context.Context, script string, args []string, options CompileOptions) (*exec.Cmd, error) {
	b := newBuild([]string{script}, BuildOptions{CompileOptions: options})
	if err := b.run(ctx, findPython, findImports, findCompiler, reuseCached, translateToC, compileRuntime, compileC); err != nil {
		return nil, err
	}
	launcher, err := b.cache.Get(store.NewKey("launcher", launcherScript), func() ([]byte, error) {
		return []byte(launcherScript), nil
	})
	if err != nil {
		return nil, err
	}
	argv := []string{launcher.Path}
	for _, u := range b.units {
		argv = append(argv, u.Name, u.output, u.extension)
	}
	command := exec.Command(b.target.Executable, slices.Concat(argv, []string{"--", script}, args)...)
	command.Env = b.target.Environ
	return command, nil
}

// findImports takes the script, then each module that a unit found so far imports from the script's folder.
func findImports(_ context.Context, b *build) error {
	defer b.timeSince("read", time.Now())
	if err := checkPatterns(b.Exclude); err != nil {
		return err
	}
	script := b.sources[0]
	// Python searches the folder of the script itself, not of a link to it.
	resolved, err := filepath.EvalSymlinks(script)
	if err != nil {
		return fileError(err)
	}
	absolute, err := realPath(resolved)
	if err != nil {
		return fileError(err)
	}
	b.units = []*unit{{Module: Module{Name: "__main__", Source: script}, output: absolute}}
	seen := map[string]bool{"__main__": true}
	for i := 0; i < len(b.units); i++ {
		if err := b.units[i].read(); err != nil {
			return err
		}
		names, err := b.importsOf(b.units[i])
		if err != nil {
			return err
		}
		for _, name := range names {
			if seen[name] || isExcluded(strings.Split(name, "."), b.Exclude) {
				continue
			}
			seen[name] = true
			if file, isPackage := locateModule(filepath.Dir(resolved), name); file != "" {
				found := Module{Name: name, Source: filepath.Join(filepath.Dir(resolved), file), IsPackage: isPackage}
				b.units = append(b.units, &unit{Module: found, output: filepath.Join(filepath.Dir(absolute), file)})
			}
		}
	}
	return nil
}

func realPath(file string) (string, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(file)
}

// locateModule returns the path from root of a module's source, or "".
func locateModule(root, name string) (file string, isPackage bool) {
	base := filepath.Join(strings.Split(name, ".")...)
	if file = filepath.Join(base, "__init__.py"); exists(filepath.Join(root, file)) {
		return file, true
	}
	if file = base + ".py"; exists(filepath.Join(root, file)) {
		return file, false
	}
	return "", false
}

// importsOf caches importedNames, so that a run with nothing to compile parses nothing.
func (b *build) importsOf(u *unit) ([]string, error) {
	key := store.NewKey("imports", ownIdentity(), u.Name, fmt.Sprint(u.IsPackage), string(u.text))
	entry, err := b.cache.Get(key, func() ([]byte, error) {
		tree, err := python.Parse(u.Source, u.text)
		if err != nil {
			return nil, err
		}
		return []byte(strings.Join(importedNames(tree.Root.(*python.Node), u.Module), " ")), nil
	})
	return strings.Fields(string(entry.Data)), err
}

// importedNames returns the absolute name of everything that an import statement
// may load, with the packages above it. Not all of them need be modules.
func importedNames(root *python.Node, importer Module) []string {
	enclosing := strings.Split(importer.Name, ".")
	if !importer.IsPackage {
		enclosing = enclosing[:len(enclosing)-1]
	}
	var names []string
	root.Walk(func(n *python.Node) bool {
		if !n.Is(python.Import, python.ImportFrom) {
			return !n.IsExpr()
		}
		var from []string
		if level := n.Int(python.FLevel); level > len(enclosing) {
			return false
		} else if level > 0 {
			from = enclosing[:len(enclosing)-level+1]
		}
		for _, alias := range n.List(python.FNames) {
			dotted := n.Str(python.FModule) + "." + alias.Str(python.FName)
			parts := slices.Concat(from, strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' || r == '*' }))
			for end := range parts {
				names = append(names, strings.Join(parts[:end+1], "."))
			}
		}
		return false
	})
	slices.Sort(names)
	return slices.Compact(names)
}
