package lsp

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/pathspec"
)

// ruleSet is the rules and settings in force at one time. It never changes.
type ruleSet struct {
	folder   string
	phases   []*transforms.Phase
	excluded pathspec.Patterns
	baseline *pipeline.Baseline // or nil
}

// phasesFor returns none for a file that "pleach check" would skip by its settings or its language.
func (r *ruleSet) phasesFor(d *document) []*transforms.Phase {
	folder, file := pathspec.Locate(r.folder, d.path)
	relative, _ := filepath.Rel(folder, file)
	switch l := d.language; {
	case l == nil, r.excluded.Select(filepath.Join(r.folder, relative)):
		return nil
	case l.SkipsPath != nil && filepath.IsLocal(relative) && l.SkipsPath(filepath.ToSlash(relative)):
		return nil
	case l.IsGenerated != nil && l.IsGenerated([]byte(d.content)):
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.phases), func(p *transforms.Phase) bool { return p.Language != d.language })
}

// run takes a document through the rules. The result's Text lacks any byte order mark.
func (r *ruleSet) run(ctx context.Context, d *document, options pipeline.RewriteOptions) (result pipeline.RewriteResult) {
	if options.Rules, options.Folder = r.phasesFor(d), r.folder; len(options.Rules) == 0 {
		return result
	}
	sources := pipeline.Sources{Paths: []string{d.path}, Unsaved: map[string]string{d.path: strings.TrimPrefix(d.content, byteOrderMark)}, Workers: 1}
	if err := pipeline.Rewrite(ctx, sources, options, func(file pipeline.RewriteResult) error { result = file; return nil }); err != nil {
		result.Err = err
	}
	return result
}

// findings returns a slice that the caller must not change.
func (r *ruleSet) findings(ctx context.Context, d *document) ([]pipeline.Finding, error) {
	d.found.Lock()
	defer d.found.Unlock()
	if d.found.rules != r {
		// The result serves others, even if this request is cancelled.
		result := r.run(context.WithoutCancel(ctx), d, pipeline.RewriteOptions{ReportOnly: true})
		if r.baseline != nil {
			result.Findings = r.baseline.New(d.path, result.Findings)
		}
		d.found.rules, d.found.findings, d.found.err = r, result.Findings, result.Err
	}
	return d.found.findings, d.found.err
}

// stamp tells whether a file has changed on disk. The zero stamp is that of a missing file.
type stamp struct{ modified, size int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

// ruleFile is a rule file or a pack, as last read from the disk or from the editor.
type ruleFile struct {
	name   string
	stamp  stamp
	buffer *text // the editor's text, if it has the file open
	// phase is the last that compiled, so findings stay while a rule is half written.
	phase *transforms.Phase
	// read is the text that fault, the error of the last reading, is about.
	read  *text
	fault error
}

// loader keeps a ruleSet up to date with the files that it comes from.
type loader struct {
	folder      string
	readSetting func(folder string) (Settings, error)

	settings                     Settings
	settingsStamp, baselineStamp stamp
	settingsFault, baselineFault error
	folderFault                  error
	files                        []*ruleFile
	current                      *ruleSet
}

func (l *loader) absolute(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.folder, path)
}

// refresh reads what has changed, and makes current a new ruleSet if that matters.
// The editor's open texts are given by path.
func (l *loader) refresh(buffers map[string]*text) {
	next, changed := ruleSet{folder: l.folder}, l.current == nil
	if !changed {
		next = *l.current
	}
	if changed || stampOf(l.absolute(l.settings.File)) != l.settingsStamp {
		next.excluded, changed = l.loadSettings(), true
	}
	if path := l.absolute(l.settings.Baseline); changed || stampOf(path) != l.baselineStamp {
		l.baselineStamp, next.baseline, l.baselineFault, changed = stampOf(path), nil, nil, true
		if path != "" {
			next.baseline, l.baselineFault = pipeline.ReadBaseline(path)
		}
	}
	if phases := l.loadRules(buffers); changed || !slices.Equal(phases, next.phases) {
		next.phases, l.current = phases, &next
	}
}

func (l *loader) loadSettings() pathspec.Patterns {
	settings, err := l.readSetting(l.folder)
	if l.settings.File = settings.File; err == nil {
		l.settings = settings
	}
	if err == nil && len(settings.Rules) == 0 {
		err = errors.New("there are no rules to run: start pleach lsp with --rules, or set rules under [tool.pleach.check] in pyproject.toml")
	}
	// The first pattern also makes the list start from no file, even if it goes on with "!".
	excluded, malformed := pathspec.Parse(l.folder, append([]string{".git/"}, l.settings.Exclude...))
	l.settingsStamp, l.settingsFault = stampOf(l.absolute(settings.File)), errors.Join(err, malformed)
	return excluded
}

func (l *loader) loadRules(buffers map[string]*text) (phases []*transforms.Phase) {
	names := slices.Clone(l.settings.Rules)
	for i, name := range names {
		if !transforms.IsPack(name) {
			names[i] = l.absolute(name)
		}
	}
	names, l.folderFault = transforms.RuleFiles(names...)
	known := map[string]*ruleFile{}
	for _, file := range l.files {
		known[file.name] = file
	}
	l.files = nil
	for _, name := range names {
		file := known[name]
		if file == nil {
			file = &ruleFile{name: name}
			file.readDisk()
		}
		file.refresh(buffers[name])
		if l.files = append(l.files, file); file.phase != nil {
			phases = append(phases, file.phase)
		}
	}
	return phases
}

// refresh reads the editor's text or the disk, whichever has changed.
func (f *ruleFile) refresh(buffer *text) {
	switch {
	case transforms.IsPack(f.name):
	case buffer != nil && buffer != f.buffer:
		f.stamp = stampOf(f.name)
		f.compile(buffer)
	case buffer != f.buffer || stampOf(f.name) != f.stamp:
		f.readDisk()
	}
	f.buffer = buffer
}

func (f *ruleFile) readDisk() {
	f.stamp = stampOf(f.name)
	phase, err := transforms.Load(f.name)
	if f.read, f.fault = nil, err; err == nil || errors.Is(err, fs.ErrNotExist) {
		f.phase = phase
	} else if data, err := os.ReadFile(f.name); err == nil {
		f.read = newText(string(data))
	}
}

func (f *ruleFile) compile(buffer *text) {
	phase, err := transforms.Parse(f.name, []byte(buffer.content))
	if f.read, f.fault = buffer, err; err == nil {
		f.phase = phase
	}
}
