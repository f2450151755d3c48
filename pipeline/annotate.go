package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/annotate"
	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/store"
	"github.com/pleach/pleach/transforms"
)

// DefaultPagesFolder is where the pages of several modules go unless another folder is named.
const DefaultPagesFolder = "pleach-html"

// Page is a self-contained HTML page that [Annotate] made.
type Page struct {
	// Path is where it belongs.
	Path string
	HTML []byte
	// mode is no wider than that of the source, which the page quotes.
	mode fs.FileMode
}

// Annotate makes a page for each module that shows what the compiler makes of its lines.
// It needs no C compiler, and writes nothing.
//
// For one file, output is the page's path or folder, and by default the page lies beside
// the file. Otherwise output is a folder, and the first page is an index of the others.
func Annotate(ctx context.Context, sources []string, output string, options CompileOptions) ([]Page, error) {
	b := newBuild(sources, BuildOptions{CompileOptions: options, Emit: "c"})
	isOneFile := len(sources) == 1 && !isFolder(sources[0])
	find := findSources
	if isOneFile {
		find = func(_ context.Context, b *build) error {
			b.units = []*unit{{Module: project.ModuleOf(sources[0])}}
			return b.units[0].read()
		}
	}
	var site annotate.Site
	takeNotes := func(_ context.Context, b *build) error {
		for _, u := range b.units {
			u.notes = annotate.NewNotes()
		}
		return nil
	}
	analyse := func(ctx context.Context, b *build) error {
		site.Python, _, _ = strings.Cut(b.target.Version, " ")
		site.Modules = make([]annotate.Entry, len(b.units))
		return b.each(ctx, b.units, func(u *unit) (err error) {
			defer recoverAsError(u.Source, &err)
			site.Modules[slices.Index(b.units, u)], err = b.reportOn(u)
			return err
		})
	}
	if err := b.run(ctx, findPython, find, readProfile, formGroups, takeNotes, translateToC, analyse); err != nil {
		return nil, err
	}
	if isOneFile {
		html, err := site.Page(site.Modules[0])
		return []Page{{pathOfPage(site.Modules[0], output), html, modeOf(sources[0])}}, err
	}
	return pagesOf(site, cmp.Or(output, DefaultPagesFolder))
}

func (b *build) reportOn(u *unit) (annotate.Entry, error) {
	report, err := annotate.Analyse(annotate.Source{
		Name: u.Name, File: u.Source, Text: u.text, Minor: b.target.Minor, Notes: u.notes,
		Profile: u.profile, Rewritten: b.afterRules(u),
		IsCompiled: func(name string) bool {
			return slices.ContainsFunc(b.units, func(other *unit) bool { return other.Name == name })
		},
		IsUsersRule: func(id string) bool {
			return slices.ContainsFunc(b.Rules, func(phase *transforms.Phase) bool { return phase.Rule(id) != nil })
		},
	})
	real, _ := files.RealPath(u.Source)
	return annotate.Entry{Report: report, Identity: store.NewKey(real).String()[:12]}, err
}

// afterRules returns a unit's text as the user's rules leave it, or "" if they change nothing that can be printed.
func (b *build) afterRules(u *unit) string {
	if len(b.Rules) == 0 {
		return ""
	}
	language := transforms.Python()
	tree, err := language.Parse(u.Source, u.text)
	for _, phase := range b.Rules {
		if err == nil {
			_, err = phase.Run(tree, transforms.Options{})
		}
	}
	if err != nil || !tree.Edited {
		return ""
	}
	printed, err := language.Print(tree)
	if err == nil {
		// The parser is what knows the file's encoding.
		tree, err = language.Parse(u.Source, printed)
	}
	if err != nil {
		return ""
	}
	return tree.Source
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func modeOf(source string) fs.FileMode {
	info, err := os.Stat(source)
	if err != nil {
		return 0o600
	}
	return info.Mode().Perm()&0o666 | 0o600
}

// pathOfPage places the page of a lone file. In a folder that has the page of another
// file of the same name, it takes more of its path into its name.
func pathOfPage(module annotate.Entry, output string) string {
	stem := strings.TrimSuffix(module.File, ".py")
	if output == "" {
		return stem + ".html"
	}
	if !isFolder(output) && !strings.HasSuffix(output, "/") {
		return output
	}
	absolute, _ := filepath.Abs(stem)
	name := filepath.Base(absolute)
	for dir := filepath.Dir(absolute); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		old, _ := os.ReadFile(filepath.Join(output, name+".html"))
		if !bytes.Contains(old, []byte(`<meta name="source"`)) || bytes.Contains(old, []byte(`content="`+module.Identity)) {
			break
		}
		name = filepath.Base(dir) + "." + name
	}
	return filepath.Join(output, name+".html")
}

// pagesOf names each page by its module's dotted name, and numbers those that would collide.
func pagesOf(site annotate.Site, folder string) ([]Page, error) {
	taken := map[string]bool{annotate.IndexPage: true}
	for i := range site.Modules {
		module := &site.Modules[i]
		module.Page = module.Name + ".html"
		for number := 2; taken[strings.ToLower(module.Page)]; number++ {
			module.Page = fmt.Sprintf("%s-%d.html", module.Name, number)
		}
		taken[strings.ToLower(module.Page)] = true
	}
	index, err := site.Index()
	pages := []Page{{filepath.Join(folder, annotate.IndexPage), index, 0o666}}
	for _, module := range site.Modules {
		html, fault := site.Page(module)
		page := Page{filepath.Join(folder, module.Page), html, modeOf(module.File)}
		pages, err = append(pages, page), errors.Join(err, fault)
		pages[0].mode &= page.mode
	}
	return pages, err
}

// WritePages writes all of the pages, or none if one would replace a file that pleach did not write.
func WritePages(pages []Page) error {
	for _, page := range pages {
		// A template often has the name of the module that fills it.
		if old, _ := os.ReadFile(page.Path); len(old) > 0 && !bytes.Contains(old, []byte(annotate.Generator)) {
			return fmt.Errorf("%s: pleach did not write this file, and will not replace it; name another with -o", page.Path)
		}
	}
	for _, page := range pages {
		err := os.MkdirAll(filepath.Dir(page.Path), 0o777)
		if err == nil {
			err = os.WriteFile(page.Path, page.HTML, page.mode)
		}
		if err != nil {
			return files.Describe(page.Path, err)
		}
	}
	return nil
}
