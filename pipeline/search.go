package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
)

// SearchOptions say what [Search] looks for.
type SearchOptions struct {
	Stage
	// One of XPath and Pattern, which is code, is the query. Where is a
	// condition on a pattern, as in a rule.
	XPath, Pattern, Where string
	// Vars are sets of strings that the XPaths read as $name.
	Vars map[string][]string
	// Language limits the search. If it is nil, folders are searched in every
	// language for which the query is valid.
	Language *transforms.Language
}

// Hit is one result of a search.
type Hit struct {
	// Span is the place of the node, or of the one that owns the attribute. Its
	// Text is new code for a node that rules have made or changed.
	Span
	// Values is nil for a node. Otherwise it holds an attribute's text, a
	// computed value or, if Set, the members of a set.
	Values []string
	Set    bool
}

// SearchResult is what [Search] found in one file, or why it could not look.
type SearchResult struct {
	Path string
	Hits []Hit
	Err  error
}

// Search runs a query on files in parallel, and gives each file's result to each,
// in the same order on every run. An error from each stops it.
func Search(ctx context.Context, sources Sources, options SearchOptions, each func(SearchResult) error) error {
	if err := options.check(); err != nil {
		return err
	}
	languages := transforms.Languages()
	if options.Language != nil {
		languages = []*transforms.Language{options.Language}
	}
	selectors, faults := map[*transforms.Language]selector{}, map[*transforms.Language]error{}
	for _, language := range languages {
		selectors[language], faults[language] = options.compile(language)
	}
	valid := slices.DeleteFunc(slices.Clone(languages), func(l *transforms.Language) bool { return faults[l] != nil })
	if len(valid) == 0 {
		return faults[options.intended(languages, sources.Paths)]
	}
	return eachSource(ctx, sources, valid, func(file *sourceFile) ([]Hit, error) {
		if fault := faults[file.language]; fault != nil {
			return nil, fmt.Errorf("%s: the query is not for %s: %w", file.name, file.language.Name, fault)
		}
		if selectors[file.language] == nil {
			return nil, fmt.Errorf("%s: this file is %s, not %s", file.name, file.language.Name, valid[0].Name)
		}
		return options.search(file, selectors[file.language])
	}, func(name string, hits []Hit, err error) error { return each(SearchResult{name, hits, err}) })
}

// intended guesses the language of a query that is valid in none, for its error.
func (o SearchOptions) intended(languages []*transforms.Language, paths []string) *transforms.Language {
	for _, language := range languages {
		isOwn := func(path string) bool { return LanguageOf(path) == language }
		if strings.Contains("/"+o.XPath, "/"+language.Schema.Prefix+":") || slices.ContainsFunc(paths, isOwn) {
			return language
		}
	}
	return languages[0]
}

type selector func(*dom.Tree) ([]match.Hit, error)

func (o SearchOptions) compile(language *transforms.Language) (selector, error) {
	if o.Pattern != "" {
		return language.Finder(o.Pattern, o.Where, o.Vars)
	}
	if o.Where != "" {
		return nil, errors.New("a condition goes with a pattern; in an XPath, write it in square brackets")
	}
	facts := language.Facts
	if o.compiles() {
		// The compiler's facts are those that rode along from the source.
		facts.Compute = func(*dom.Tree, []string) error { return nil }
	}
	query, err := match.CompileQuery(language.Schema, facts, o.XPath, o.Vars, language.Functions()...)
	if err != nil {
		return nil, err
	}
	return query.Select, nil
}

func (o SearchOptions) search(file *sourceFile, selectHits selector) ([]Hit, error) {
	tree, err := file.parse()
	if err != nil {
		return nil, err
	}
	defer tree.Release()
	if err := o.reach(tree, file.language); err != nil {
		return nil, err
	}
	found, err := selectHits(tree)
	if err != nil {
		return nil, err
	}
	rewritten := o.After != "" || len(o.Rules) > 0
	hits, places, respelt := make([]Hit, 0, len(found)), file.locator(tree), 0
	for _, found := range found {
		if !file.admits(found.Start, found.End) {
			continue
		}
		hit := Hit{places.span(found.Start, found.End), found.Values, found.Set}
		if rewritten && found.Node != nil && found.Values == nil && found.Field == "" {
			hit.Text = o.Code(file.language, found.Node)
			if respelt += len(hit.Text); respelt > maxRespelt+len(file.data) {
				return nil, tree.Errorf(found.Start, "the code of the hits, which lie within each other, exceeds the limit of %d MiB", maxRespelt>>20)
			}
		}
		hits = append(hits, hit)
	}
	return hits, nil
}

// maxRespelt caps the new code made for one file's hits, which on a long chain would
// grow as the square of its length.
const maxRespelt = 32 << 20
