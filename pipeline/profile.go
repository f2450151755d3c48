package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/profile"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/store"
)

// DefaultProfile is the file that a profile goes to unless another is named.
const DefaultProfile = "pleach.profile"

// ProfileOptions adjust [StartProfile]. Of the CompileOptions, Rules and Profile play no part.
type ProfileOptions struct {
	CompileOptions
	// Sources are the files and packages to record, as for [Build]. The default is what [Command]
	// would compile, and for an installed module, such as a test runner, the working folder's.
	Sources []string
	// Output is the profile to write.
	Output string
	// Append adds to what Output holds.
	Append bool
}

// Profiler records one run of a program. Run its Command, and then call Save and Close.
type Profiler struct {
	// Command runs the program interpreted, with its subprocesses.
	Command *exec.Cmd

	options   ProfileOptions
	dir       string
	sources   []profile.Source
	recording *profile.Recording
	// isGuess says that the sources are all that the working folder holds.
	isGuess bool
}

// StartProfile prepares to record how a program uses its sources.
func StartProfile(ctx context.Context, program Program, options ProfileOptions) (*Profiler, error) {
	options.Output = cmp.Or(options.Output, DefaultProfile)
	p := &Profiler{options: options}
	// A mistake should not come to light only after a long run.
	if old, err := files.Read(options.Output, nil); err == nil {
		if _, err := p.earlier(old); err != nil {
			return nil, err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, err := os.Stat(program.Script); err != nil && program.Module == "" {
		return nil, files.Describe(program.Script, err)
	}
	b := newBuild(options.Sources, BuildOptions{CompileOptions: options.CompileOptions})
	if err := b.run(ctx, findPython, p.findSources(program), findCompiler, p.start); err != nil {
		p.Close()
		return nil, err
	}
	p.Command = exec.Command(b.target.Executable, program.arguments()...)
	p.Command.Env = p.recording.Environ()
	return p, nil
}

func (p *Profiler) findSources(program Program) stage {
	return func(ctx context.Context, b *build) error {
		if len(b.sources) == 0 {
			if err := findImports(program)(ctx, b); err != nil || len(b.units) > 0 {
				return err
			}
			b.sources, p.isGuess = []string{"."}, true
		}
		layout, err := project.Find(b.sources, project.Options{Exclude: b.Exclude, ForReading: true})
		if err != nil {
			return err
		}
		for _, module := range layout.Modules {
			if p.isGuess {
				module.Module = project.ModuleOf(module.Source)
			}
			b.units = append(b.units, &unit{Module: module.Module})
		}
		return b.each(ctx, b.units, (*unit).read)
	}
}

func (p *Profiler) start(ctx context.Context, b *build) error {
	named := map[string]bool{}
	for _, u := range b.units {
		source := profile.Source{Module: u.Module, Text: u.text}
		if source.Name = u.profiledName(); !named[source.Name] {
			named[source.Name], p.sources = true, append(p.sources, source)
		}
	}
	recorder, err := b.compiler.Standalone(ctx, profile.RecorderSources(), "recorder.c")
	if err != nil {
		return err
	}
	if p.dir, err = os.MkdirTemp("", "pleach-"); err == nil {
		p.recording, err = profile.Start(p.dir, b.target, recorder, p.sources)
	}
	return err
}

// profiledName is a unit's name in profiles. A script has that of its file, so that one profile serves run and build.
func (u *unit) profiledName() string {
	if name := strings.TrimSuffix(filepath.Base(u.Source), ".py"); u.Name == "__main__" && project.IsModuleName(name) {
		return name
	}
	return u.Name
}

// earlier returns what a new profile is added to, given the text of the file that it goes to.
func (p *Profiler) earlier(text []byte) (profile.File, error) {
	switch {
	case len(text) > 0 && p.options.Append:
		return profile.Parse(p.options.Output, text)
	case len(text) > 0 && !profile.LooksLikeOne(text):
		return nil, fmt.Errorf("%s: this file is not a profile, and pleach will not replace it; name another with -o", p.options.Output)
	}
	return profile.File{}, nil
}

// Save writes the profile, once the Command has ended. It writes none if no source ran.
func (p *Profiler) Save() error {
	recorded, ran, err := p.recording.Fold()
	if err != nil {
		return err
	}
	if len(ran) == 0 {
		return errors.New("no profile is written, because none of the sources was seen to run; name those that the program " +
			"imports with --source, and on Python 3.11 turn off other tracers, such as coverage")
	}
	if p.isGuess {
		// A folder also holds scripts and other projects, of which this run says nothing.
		topOf := func(name string) string { return strings.SplitN(name, ".", 2)[0] }
		used := map[string]bool{}
		for _, name := range ran {
			used[topOf(name)] = true
		}
		for name := range recorded {
			if !used[topOf(name)] {
				delete(recorded, name)
			}
		}
	}
	if err := os.MkdirAll(filepath.Dir(p.options.Output), 0o777); err != nil {
		return files.Describe(p.options.Output, err)
	}
	// Several runs may append at once.
	return lockedfile.Transform(p.options.Output, func(text []byte) ([]byte, error) {
		all, err := p.earlier(text)
		if err != nil {
			return nil, err
		}
		all.Add(recorded)
		return all.Text(), nil
	})
}

// Close removes the profiler's temporary files.
func (p *Profiler) Close() {
	if p.dir != "" {
		os.RemoveAll(p.dir)
	}
}

// readProfile loads the profile that guides a build, if it has one.
func readProfile(_ context.Context, b *build) error {
	if b.Profile == "" {
		return nil
	}
	text, err := files.Read(b.Profile, nil)
	if err != nil {
		return err
	}
	b.profileKey = store.NewKey(string(text))
	if b.profile, err = profile.Parse(b.Profile, text); err != nil {
		return err
	}
	if len(b.units) > 0 && !slices.ContainsFunc(b.units, func(u *unit) bool { return b.profile[u.profiledName()] != nil }) {
		b.notice("%s: this profile has none of the modules that are compiled, such as %s", b.Profile, b.units[0].profiledName())
	}
	return nil
}

// hintsFor returns what the build's profile says of some units, or nil.
func (b *build) hintsFor(units []*unit) hints.Profile {
	if b.profile == nil {
		return nil
	}
	names := map[string]string{}
	if script := b.units[0]; script.profiledName() != script.Name {
		names[script.profiledName()] = script.Name
	}
	sources := make([]profile.Source, len(units))
	for i, u := range units {
		sources[i] = profile.Source{Module: u.Module, Text: u.text}
	}
	return b.profile.Hints(sources, b.target.Minor, names)
}
