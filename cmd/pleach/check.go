package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

type checkCommand struct {
	ruleFiles
	sourceFlags
	format         choice
	json, sarif    bool
	sequential     bool
	failOn         choice
	baseline       string
	updateBaseline bool
}

func newCheckCommand() *cobra.Command {
	c := checkCommand{format: choice{"text", []string{"text", "json", "sarif", "github"}}, failOn: choice{"note", pipeline.Severities()}}
	cmd := &cobra.Command{
		Use:   "check --rules FILE [PATH...]",
		Short: "Report what rules find, changing nothing",
		Long: `Report every match of the rules, and apply no replacement. A PATH is a file, a folder,
or - for standard input; the default is the working folder. The comment
"pleach: ignore[ID]" silences a rule on its line. The status is 1 if anything is found
that --fail-on and the baseline do not let pass.`,
		Example: "  pleach check --rules lint.yml src\n  pleach check --rules lint.yml --format sarif . > findings.sarif\n" +
			"  pleach check --rules lint --baseline baseline.json --fail-on error --format github",
		GroupID: rulesGroup,
		RunE:    c.run,
	}
	c.ruleFiles.register(cmd)
	c.sourceFlags.register(cmd)
	cmd.Flags().Var(&c.format, "format", "how to print the findings")
	cmd.Flags().BoolVar(&c.json, "json", false, "short for --format json: one object for each finding")
	cmd.Flags().BoolVar(&c.sarif, "sarif", false, "short for --format sarif")
	cmd.Flags().BoolVar(&c.sequential, "sequential", false, "make one walk for each rule: slower, with the same result")
	cmd.Flags().Var(&c.failOn, "fail-on", "the least severity that makes the status 1")
	cmd.Flags().StringVar(&c.baseline, "baseline", "", "report only the findings that are not in `FILE`")
	cmd.Flags().BoolVar(&c.updateBaseline, "update-baseline", false, "write the findings to the baseline instead of reporting them")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	phases, err := c.require(cmd)
	if err != nil {
		return err
	}
	baseline, err := c.readBaseline(cmd)
	if err != nil {
		return err
	}
	out, format := newOutput(cmd), c.chooseFormat(phases)
	found, excused, fails := tally{}, 0, false
	options := pipeline.RewriteOptions{Rules: phases, ReportOnly: true, Sequential: c.sequential}
	err = pipeline.Rewrite(cmd.Context(), c.sources(cmd, args), options, func(file pipeline.RewriteResult) error {
		if baseline != nil && file.Err == nil {
			if c.updateBaseline {
				baseline.Set(file.Path, file.Findings)
			}
			fresh := baseline.New(file.Path, file.Findings)
			excused, file.Findings = excused+len(file.Findings)-len(fresh), fresh
		}
		found.add(len(file.Findings))
		fails = fails || slices.ContainsFunc(file.Findings, func(f pipeline.Finding) bool { return f.Reaches(c.failOn.value) })
		return format.writeFile(out, &file)
	})
	if err == nil && format.end != nil {
		err = format.end(out)
	}
	switch {
	case err != nil:
	case c.updateBaseline:
		if excused, err = baseline.Write(); err == nil {
			out.say(fmt.Sprintf("%s holds %s", c.baseline, plural(excused, "finding")))
		}
	case excused > 0:
		out.summarise(fmt.Sprintf("%s, and %d in the baseline", found.of("new finding"), excused))
	default:
		out.summarise(found.of("finding"))
	}
	return out.finish(err, fails)
}

// readBaseline returns nil if none is asked for.
func (c *checkCommand) readBaseline(cmd *cobra.Command) (*pipeline.Baseline, error) {
	if c.baseline == "" {
		if c.updateBaseline {
			return nil, usageError(cmd, errors.New("--update-baseline needs --baseline FILE"))
		}
		return nil, nil
	}
	baseline, err := pipeline.ReadBaseline(c.baseline)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return baseline, err
	case c.updateBaseline:
		return pipeline.NewBaseline(c.baseline), nil
	}
	return nil, fmt.Errorf("%w; make it with --update-baseline", err)
}

// findingFormat is one way to print findings. All but finding may be nil.
type findingFormat struct {
	// check may refuse a file's findings before any is printed.
	check   func(path string, findings []pipeline.Finding) error
	finding func(out *output, path string, finding *pipeline.Finding) error
	// failure adds to what standard error says of a file that failed.
	failure func(out *output, path string, failure error) error
	end     func(out *output) error
}

func (c *checkCommand) chooseFormat(phases []*transforms.Phase) findingFormat {
	switch {
	case c.sarif || !c.json && c.format.value == "sarif":
		log := newSARIFLog(phases)
		return findingFormat{finding: log.addFinding, failure: log.addFailure, end: func(out *output) error { return out.writeJSON(log) }}
	case c.json || c.format.value == "json":
		return findingFormat{finding: writeJSONFinding, check: func(path string, findings []pipeline.Finding) error {
			return checkJSONSize(path, findings, func(f *pipeline.Finding) int { return len(f.Text) })
		}}
	case c.format.value == "github":
		return findingFormat{finding: writeGitHubFinding, failure: writeGitHubFailure}
	}
	return findingFormat{finding: writeFinding}
}

func (format findingFormat) writeFile(out *output, file *pipeline.RewriteResult) (err error) {
	if file.Err == nil && format.check != nil {
		file.Err = format.check(file.Path, file.Findings)
	}
	if file.Err != nil && format.failure != nil {
		err = format.failure(out, file.Path, file.Err)
	}
	for i := 0; file.Err == nil && err == nil && i < len(file.Findings); i++ {
		err = format.finding(out, file.Path, &file.Findings[i])
	}
	return cmp.Or(err, out.endFile(file.Err))
}

func writeFinding(out *output, path string, finding *pipeline.Finding) error {
	level := finding.Rule.Level()
	colour := map[string]style{"error": red, "warning": yellow, "note": cyan}[level]
	// A message may quote code of many lines, and each finding gets one.
	text := printable(strings.Join(strings.Fields(finding.Summary()), " "))
	fmt.Fprintf(out, "%s %s %s [%s]\n", out.place(path, &finding.Span), out.paint(colour, level+":"), text, printable(finding.Rule.ID))

	shown := func(code string) string { return strings.ReplaceAll(printable(code), "\t", "    ") }
	matched, whole := firstLine(finding.Text)
	before, matched, after := shown(finding.Before), shown(matched), ""
	if whole {
		after = shown(finding.After)
	}
	number := strconv.Itoa(finding.Line)
	_, err := fmt.Fprintf(out, "  %s | %s%s%s\n  %*s | %*s%s\n", number, before, matched, after,
		len(number), "", uniseg.StringWidth(before), "", out.paint(colour, strings.Repeat("^", max(1, uniseg.StringWidth(matched)))))
	if reason := strings.Join(strings.Fields(finding.Rule.Unsafe), " "); err == nil && reason != "" {
		_, err = fmt.Fprintf(out, "  %*s = the fix needs --unsafe: %s\n", len(number), "", printable(reason))
	}
	return err
}

func writeJSONFinding(out *output, path string, finding *pipeline.Finding) error {
	return out.writeJSON(struct {
		jsonPlace
		Rule     string `json:"rule"`
		Severity string `json:"severity"`
		Message  string `json:"message"`
		Text     string `json:"text"`
		Unsafe   string `json:"unsafe,omitempty"`
	}{newJSONPlace(path, &finding.Span), finding.Rule.ID, finding.Rule.Level(), finding.Summary(), finding.Text, finding.Rule.Unsafe})
}
