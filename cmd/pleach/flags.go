package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

// ruleFiles is the value of --rules.
type ruleFiles []string

func (r *ruleFiles) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP((*[]string)(r), "rules", "r", nil,
		"a rule `FILE`, a folder of them, or a built-in pack such as modernize; repeat it for later phases")
}

// load reports the mistakes in all the files at once.
func (r ruleFiles) load() ([]*transforms.Phase, error) { return transforms.LoadAll(r...) }

// require is load for a command that can do nothing without rules.
func (r ruleFiles) require(cmd *cobra.Command) ([]*transforms.Phase, error) {
	if len(r) == 0 {
		return nil, usageError(cmd, errors.New("give the rules to run: --rules FILE, or --rules modernize"))
	}
	return r.load()
}

// stageFlags take a tree through rules before it is looked at.
type stageFlags struct {
	rules ruleFiles
	after string
}

func (f *stageFlags) register(cmd *cobra.Command) {
	f.rules.register(cmd)
	cmd.Flags().StringVar(&f.after, "after", "", "take the tree as it is after `NAME`: a rule's id, desugar or optimize")
}

func (f *stageFlags) stage() (pipeline.Stage, error) {
	phases, err := f.rules.load()
	return pipeline.Stage{Rules: phases, After: f.after}, err
}

// sourceFlags choose among the files in folders.
type sourceFlags struct {
	exclude  []string
	noIgnore bool
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.exclude, "exclude", nil, "skip what `PATTERN` names, written as in .gitignore")
	cmd.Flags().BoolVar(&f.noIgnore, "no-ignore", false, "also read what git ignores, virtual environments, and vendored or generated Go")
}

func (f *sourceFlags) sources(cmd *cobra.Command, paths []string) pipeline.Sources {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return pipeline.Sources{Paths: paths, Stdin: cmd.InOrStdin(), Exclude: f.exclude, NoIgnore: f.noIgnore, Workers: workers(cmd)}
}

// choice is a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose one of %s", strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}

// languageFlag is the value of --language.
type languageFlag struct{ choice }

func (f *languageFlag) register(cmd *cobra.Command, usage string) {
	for _, language := range transforms.Languages() {
		f.words = append(f.words, language.Name)
	}
	cmd.Flags().Var(f, "language", usage)
}

// language returns nil if the flag is not given.
func (f *languageFlag) language() *transforms.Language { return transforms.LanguageNamed(f.value) }
