package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
)

// RewriteOptions adjust [Rewrite].
type RewriteOptions struct {
	// Rules are the phases to run, in order. Each is run on the files of its language.
	Rules []*transforms.Phase
	// Sequential makes one walk for each rule. The result is the same.
	Sequential bool
	// ReportOnly applies no replacement, and makes a finding of every match.
	ReportOnly bool
	// Unsafe also applies the rules that are marked unsafe.
	Unsafe bool
	// KeepImports leaves the imports whose last use the rules remove.
	KeepImports bool
	// Diff asks for each file's Patch.
	Diff bool
	// Write changes each file that the rules change.
	Write bool
	// Folder and AnyPath are those of [transforms.Options], for the rules' paths.
	Folder  string
	AnyPath bool
	// Only, if set, has the last word on each match. It is called for many files at once.
	Only func(rule *transforms.Rule, at Span) bool
	// Confirm, if set, is asked about each change. Files then take their turns.
	Confirm func(Proposal) Answer

	patchFolder string // see [Sources.PatchFolder], with no symbolic link
}

// RewriteResult is what [Rewrite] made of one file. If Err is set, the file was
// left alone, and Path is the only other field that is.
type RewriteResult struct {
	Path string
	Err  error
	// Text is the file's new content, or its old one unless Changed.
	Text    []byte
	Changed bool
	// Patch is a unified diff that `git apply` takes in [Sources.PatchFolder].
	Patch []byte
	// Findings are sorted by position, then rule. They are kept only with ReportOnly.
	Findings []Finding
	// Declined are the calls that a rule was meant for, but that do not fit its signature.
	Declined []Finding
	// Fired counts the matches of each rule that had any.
	Fired map[*transforms.Rule]int
}

// rewriteFile takes one file through the stages of a rewrite.
func rewriteFile(file *sourceFile, options *RewriteOptions) (RewriteResult, error) {
	r := &rewriting{options: options, file: file}
	for _, stage := range []func() error{
		r.confirm,
		r.parse,
		r.runRules,
		r.pruneImports,
		r.print,
		r.store,
		r.diff,
		r.write,
	} {
		if err := stage(); err != nil {
			return RewriteResult{}, err
		}
	}
	r.tree.Release()
	return r.result, nil
}

// Rewrite runs rules on files in parallel, and gives each file's result to each, in
// the same order on every run. A fault in one file does not stop it; an error from
// each does.
func Rewrite(ctx context.Context, sources Sources, options RewriteOptions, each func(RewriteResult) error) error {
	var languages []*transforms.Language
	for _, phase := range options.Rules {
		languages = append(languages, phase.Language)
	}
	if len(languages) == 0 {
		return errors.New("there are no rules to run")
	}
	sources, options = prepareRewrite(sources, options)
	return eachSource(ctx, sources, languages, func(file *sourceFile) (RewriteResult, error) {
		if !slices.Contains(languages, file.language) {
			return RewriteResult{}, fmt.Errorf("%s: none of the rules is for %s", file.name, file.language.Name)
		}
		return rewriteFile(file, &options)
	}, func(name string, result RewriteResult, err error) error {
		result.Path, result.Err = name, err
		return each(result)
	})
}

// rewriting is one file on its way through the stages.
type rewriting struct {
	options *RewriteOptions
	file    *sourceFile
	tree    *dom.Tree
	edited  bool
	// matches has the offsets of the code that the rules matched.
	matches [][2]int32
	result  RewriteResult
}

func (r *rewriting) parse() (err error) {
	r.tree, err = r.file.parse()
	return err
}

func (r *rewriting) runRules() error {
	trace := func(_ string, start, end int32) { r.matches = append(r.matches, [2]int32{start, end}) }
	return r.runPhases(r.tree, trace, func(phase *transforms.Phase, result *match.Result) {
		r.edited = r.edited || result.Changed
		for id, count := range result.Fired {
			if r.result.Fired == nil {
				r.result.Fired = map[*transforms.Rule]int{}
			}
			r.result.Fired[phase.Rule(id)] += count
		}
		if r.options.ReportOnly {
			r.result.Findings = r.addFindings(r.result.Findings, phase, result.Findings)
		}
		r.result.Declined = r.addFindings(r.result.Declined, phase, result.Declined)
	})
}

func (r *rewriting) runPhases(tree *dom.Tree, trace func(string, int32, int32), done func(*transforms.Phase, *match.Result)) error {
	options := transforms.Options{Sequential: r.options.Sequential, ReportOnly: r.options.ReportOnly, Unsafe: r.options.Unsafe, Trace: trace}
	options.Folder, options.AnyPath, options.Only = r.options.Folder, r.options.AnyPath, r.only(tree)
	for _, phase := range r.options.Rules {
		if phase.Language != r.file.language {
			continue
		}
		result, err := phase.Run(tree, options)
		if err != nil {
			return err
		}
		done(phase, result)
	}
	return nil
}

func (r *rewriting) pruneImports() error {
	if prune := r.file.language.PruneImports; r.edited && prune != nil && !r.options.KeepImports {
		prune(r.tree, r.matchedCode)
	}
	return nil
}

// matchedCode yields the source of each match that lies in no other.
func (r *rewriting) matchedCode(yield func(string) bool) {
	slices.SortFunc(r.matches, func(a, b [2]int32) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(b[1], a[1])) })
	covered := int32(0)
	for _, m := range r.matches {
		if m[1] > covered && !yield(r.tree.Source[m[0]:m[1]]) {
			return
		}
		covered = max(covered, m[1])
	}
}

// print fails unless the new text parses to the rewritten tree, and compiles if the old did.
func (r *rewriting) print() error {
	if !r.edited {
		return nil
	}
	text, err := r.file.language.Print(r.tree)
	if err != nil {
		return r.blame(err)
	}
	r.result.Text, r.result.Changed = text, !bytes.Equal(text, r.file.data)
	return nil
}

// blame adds to a printer's error the rules that rewrote the code nearest to it.
// It runs them again, so that a sound rewrite pays nothing for keeping track.
func (r *rewriting) blame(cause error) error {
	fault := (*dom.Error)(nil)
	tree, err := r.file.parse()
	if err != nil || !errors.As(cause, &fault) {
		return cause
	}
	distances := map[string]int{}
	trace := func(rule string, start, end int32) {
		first, _ := tree.Position(start)
		last, _ := tree.Position(end)
		distance := max(first-fault.Line, fault.Line-last, 0)
		if nearest, seen := distances[rule]; !seen || distance < nearest {
			distances[rule] = distance
		}
	}
	var suspects []string
	nearest := -1
	_ = r.runPhases(tree, trace, func(phase *transforms.Phase, _ *match.Result) {
		for _, rule := range phase.Rules {
			distance, fired := distances[rule.ID]
			if !fired || !rule.Rewrites() || nearest >= 0 && distance > nearest {
				continue
			}
			if distance != nearest {
				suspects, nearest = nil, distance
			}
			suspects = append(suspects, rule.ID)
		}
	})
	if len(suspects) == 0 {
		return cause
	}
	blamed := *fault
	blamed.Message = "rule " + strings.Join(suspects, " or ") + ": " + fault.Message
	return &blamed
}
