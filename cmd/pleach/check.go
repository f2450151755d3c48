package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

type checkCommand struct {
	ruleFiles
	sourceFlags
	format      choice
	json, sarif bool
	sequential  bool
}

func newCheckCommand() *cobra.Command {
	c := checkCommand{format: choice{"text", []string{"text", "json", "sarif"}}}
	cmd := &cobra.Command{
		Use:   "check --rules FILE [PATH...]",
		Short: "Report what rules find, changing nothing",
		Long: `Report every match of the rules, and apply no replacement. A PATH is a file, a folder,
or - for standard input; the default is the working folder. The comment
"pleach: ignore[ID]" silences a rule on its line. The status is 1 if anything is found.`,
		Example: "  pleach check --rules lint.yml src\n  pleach check --rules lint.yml --format sarif . > findings.sarif",
		GroupID: rulesGroup,
		RunE:    c.run,
	}
	c.ruleFiles.register(cmd)
	c.sourceFlags.register(cmd)
	cmd.Flags().Var(&c.format, "format", "how to print the findings")
	cmd.Flags().BoolVar(&c.json, "json", false, "short for --format json: one object for each finding")
	cmd.Flags().BoolVar(&c.sarif, "sarif", false, "short for --format sarif")
	cmd.Flags().BoolVar(&c.sequential, "sequential", false, "make one walk for each rule: slower, with the same result")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	phases, err := c.require(cmd)
	if err != nil {
		return err
	}
	out, found := newOutput(cmd), 0
	var log *sarifLog
	write := writeFinding
	switch {
	case c.sarif || !c.json && c.format.value == "sarif":
		log = newSARIFLog(phases)
		write = log.addFinding
	case c.json || c.format.value == "json":
		write = writeJSONFinding
	}
	options := pipeline.RewriteOptions{Rules: phases, ReportOnly: true, Sequential: c.sequential}
	err = pipeline.Rewrite(cmd.Context(), c.sources(cmd, args), options, func(file pipeline.RewriteResult) error {
		found += len(file.Findings)
		for i := range file.Findings {
			if err := write(out, file.Path, &file.Findings[i]); err != nil {
				return err
			}
		}
		if log != nil && file.Err != nil {
			log.addFailure(file.Path, file.Err)
		}
		return out.endFile(file.Err)
	})
	if log != nil && err == nil {
		err = out.writeJSON(log)
	}
	return out.finish(err, found > 0)
}

// message falls back on what else the rule says of itself.
func message(finding *pipeline.Finding) string {
	description, _, _ := strings.Cut(finding.Rule.Description, "\n")
	return cmp.Or(finding.Message, description, "matches "+finding.Rule.ID)
}

func writeFinding(out *output, path string, finding *pipeline.Finding) error {
	level := finding.Rule.Level()
	colour := map[string]style{"error": red, "warning": yellow, "note": cyan}[level]
	// A message may quote code of many lines, and each finding gets one.
	text := printable(strings.Join(strings.Fields(message(finding)), " "))
	fmt.Fprintf(out, "%s %s %s [%s]\n", out.position(path, finding.Line, finding.Col), out.paint(colour, level+":"), text, printable(finding.Rule.ID))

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
	}{newJSONPlace(path, &finding.Span), finding.Rule.ID, finding.Rule.Level(), message(finding), finding.Text, finding.Rule.Unsafe})
}
