package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pleach/pleach/transforms"
)

// WhyOptions say what [Why] is asked about.
type WhyOptions struct {
	// Rules are the phases to run, in order.
	Rules []*transforms.Phase
	// Line counts from 1, and 0 asks about every line. In a notebook it is a line of Cell.
	Line, Cell int
	// Folder and AnyPath are those of [transforms.Options], for the rules' paths.
	Folder  string
	AnyPath bool
}

// Verdict is a [transforms.Verdict] with its place spelt out.
type Verdict struct {
	Span
	Rule        *transforms.Rule
	Key, Reason string
	Nearness    float64
}

// Why says what each rule made of the code that starts on one line of one file, nearest
// to a match first. No file is changed.
func Why(ctx context.Context, sources Sources, options WhyOptions) (verdicts []Verdict, err error) {
	var languages []*transforms.Language
	for _, phase := range options.Rules {
		languages = append(languages, phase.Language)
	}
	if len(languages) == 0 {
		return nil, errors.New("there are no rules to run")
	}
	err = eachSource(ctx, sources, languages, options.ask, func(_ string, found []Verdict, err error) error {
		verdicts = append(verdicts, found...)
		return err
	})
	slices.SortStableFunc(verdicts, func(a, b Verdict) int { return cmp.Compare(b.Nearness, a.Nearness) })
	return verdicts, err
}

func (o WhyOptions) ask(file *sourceFile) (verdicts []Verdict, err error) {
	if !file.Named {
		return nil, fmt.Errorf("%s: name one file, not its folder", file.name)
	}
	tree, err := file.parse()
	if err != nil {
		return nil, err
	}
	lines, _ := tree.Position(int32(max(len(tree.Source)-1, 0)))
	line, err := o.lineIn(file, lines)
	if err != nil {
		return nil, err
	}
	phases := slices.DeleteFunc(slices.Clone(o.Rules), func(p *transforms.Phase) bool { return p.Language != file.language })
	if len(phases) == 0 {
		return nil, fmt.Errorf("%s: none of the rules is for %s", file.name, file.language.Name)
	}
	only := func(_ *transforms.Rule, start, end int32) bool { return file.admits(start, end) }
	for _, phase := range phases {
		found, err := phase.Why(tree, line, transforms.Options{Folder: o.Folder, AnyPath: o.AnyPath, Only: only})
		for _, v := range found {
			verdicts = append(verdicts, Verdict{file.locator(tree).span(v.Start, v.End), v.Rule, v.Key, v.Reason, v.Nearness})
		}
		if err != nil {
			return verdicts, err
		}
	}
	return verdicts, nil
}

// lineIn returns the line that is asked about, as one of the code that is parsed.
func (o WhyOptions) lineIn(file *sourceFile, lines int) (int, error) {
	for line := 1; file.notebook != nil && line <= lines; line++ {
		if at := file.notebook.Locate(line); at.Cell == o.Cell && at.Line == o.Line {
			return line, nil
		}
	}
	switch {
	case o.Line == 0 || file.notebook == nil && o.Cell == 0 && o.Line <= lines:
		return o.Line, nil
	case file.notebook != nil && o.Cell == 0:
		return 0, fmt.Errorf("%s: in a notebook, name the cell too, as in %q", file.name, InCell(file.name, 2)+":1")
	}
	return 0, fmt.Errorf("%s has no line %d", InCell(file.name, o.Cell), o.Line)
}
