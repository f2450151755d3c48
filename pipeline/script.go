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
	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/store"
)

//go:embed launcher.py
var launcherScript string

// Program is what Python is to run: a script, or as with "python -m" a module.
type Program struct {
	Script, Module string
	Args           []string
}

// arguments returns the words that would follow "python".
func (p Program) arguments() []string {
	if p.Module != "" {
		return slices.Concat([]string{"-m", p.Module}, p.Args)
	}
	return slices.Concat([]string{"--", p.Script}, p.Args)
}

// Command compiles a program, and the modules that its import statements reach in
// its own folder, and returns the command that runs it as __main__. Nothing is
// written outside the build cache.
func Command(ctx context.Context, program Program, options CompileOptions) (*exec.Cmd, error) {
	b := newBuild(nil, BuildOptions{CompileOptions: options})
	if err := b.run(ctx, findPython, findImports(program), readProfile, formGroups, findCompiler, reuseCached, translateToC, compileRuntime, compileC); err != nil {
		return nil, err
	}
	manifest := []string{b.target.Suffix}
	for _, u := range b.units {
		source, err := u.importedFrom()
		if err != nil {
			return nil, err
		}
		manifest = append(manifest, u.Name, source, u.extension)
	}
	launcher, err := b.storeText(launcherScript)
	if err != nil {
		return nil, err
	}
	manifestFile, err := b.storeText(strings.Join(manifest, "\x00"))
	if err != nil {
		return nil, err
	}
	command := exec.Command(b.target.Executable, slices.Concat([]string{launcher, manifestFile}, program.arguments())...)
	command.Env = b.target.Environ
	return command, nil
}

// storeText returns a file in the cache that holds a text.
func (b *build) storeText(text string) (string, error) {
	entry, err := b.cache.Get(store.NewKey("text", text), func() ([]byte, error) { return []byte(text), nil })
	return entry.Path, err
}

// importedFrom returns the absolute path of a unit's source, with no symbolic link in it.
func (u *unit) importedFrom() (string, error) {
	real, err := files.RealPath(u.Source)
	if err != nil {
		return "", files.Describe(u.Source, err)
	}
	return real, nil
}

// findImports takes a program's entry, then each module that a unit found so far imports from the entry's folder.
func findImports(program Program) stage {
	return func(ctx context.Context, b *build) error {
		defer b.timeSince("read", time.Now())
		root, entries, err := b.entriesOf(ctx, program)
		if err != nil {
			return err
		}
		_, err = root.Reach(entries, func(module Module) ([]string, error) {
			u := &unit{Module: module}
			b.units = append(b.units, u)
			if err := u.read(); err != nil {
				return nil, err
			}
			return b.importsOf(u)
		})
		return err
	}
}

// entriesOf returns the folder that a program imports its own modules from, and the
// modules that Python runs to start it. An installed module has none of its own.
func (b *build) entriesOf(ctx context.Context, program Program) (root project.Root, entries []Module, err error) {
	root = project.Root{Dir: ".", Exclude: b.Exclude, Suffix: b.target.Suffix}
	if program.Module == "" {
		// Python searches the folder of the script itself, not of a link to it.
		script, err := filepath.EvalSymlinks(program.Script)
		if err != nil {
			return root, nil, files.Describe(program.Script, err)
		}
		root.Dir = filepath.Dir(script)
		return root, []Module{{Name: "__main__", Source: program.Script}}, nil
	}
	parts := strings.Split(program.Module+".__main__", ".")
	locate := func() {
		for _, name := range project.WithParents(parts) {
			if module, found := root.Locate(name); found {
				entries = append(entries, module)
			}
		}
	}
	if locate(); len(entries) == 0 {
		// PYTHONPATH or an editable install may lead to it.
		if dir := b.target.ProjectFolderOf(ctx, parts[0]); dir != "" {
			root.Dir = dir
			locate()
		}
	}
	return root, entries, nil
}

// importsOf caches the imported names, so that a run with nothing to compile parses nothing.
func (b *build) importsOf(u *unit) ([]string, error) {
	key := store.NewKey("imports", ownIdentity(), u.Name, fmt.Sprint(u.IsPackage), string(u.text))
	entry, err := b.cache.Get(key, func() ([]byte, error) {
		tree, err := python.Parse(u.Source, u.text)
		if err != nil {
			return nil, err
		}
		return []byte(strings.Join(project.ImportedNames(tree.Root.(*python.Node), u.Module), " ")), nil
	})
	return strings.Fields(string(entry.Data)), err
}
