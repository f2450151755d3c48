package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/compiler"
)

type explainCommand struct {
	ruleFiles
	sourceFlags
	why string
}

func newExplainCommand() *cobra.Command {
	var c explainCommand
	cmd := &cobra.Command{
		Use:   "explain [--rules FILE] [PATH...]",
		Short: "Show the order of rules, how often each fires, or why one does not",
		Long: `List each phase's rules in the order that they run, with the XPath that each is matched by,
the walks that they share and the reason for each extra walk. With paths, also count how
often each rule fires; no file is changed. Without --rules, explain the compiler's own.

With --why, say instead which part of each rule fails on one line, and what it found there.`,
		Example: "  pleach explain --rules lint.yml\n  pleach explain --rules modernize src\n  pleach explain --rules lint.yml --why app.py:12",
		GroupID: rulesGroup,
		RunE:    c.run,
	}
	c.ruleFiles.register(cmd)
	c.sourceFlags.register(cmd)
	cmd.Flags().StringVar(&c.why, "why", "", "say why each rule that nearly matches at `FILE:LINE` does not")
	return cmd
}

func (c *explainCommand) run(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("why") {
		return c.explainWhy(cmd, args)
	}
	phases, err := c.phases(cmd, args)
	if err != nil {
		return err
	}
	out := newOutput(cmd)
	var fired map[*transforms.Rule]int
	if len(args) > 0 {
		fired = map[*transforms.Rule]int{}
		err = pipeline.Rewrite(cmd.Context(), c.sources(cmd, args), pipeline.RewriteOptions{Rules: phases, Unsafe: true}, func(file pipeline.RewriteResult) error {
			for rule, count := range file.Fired {
				fired[rule] += count
			}
			return out.endFile(file.Err)
		})
	}
	if err != nil {
		return err
	}
	for i, phase := range phases {
		if i > 0 {
			fmt.Fprintln(out)
		}
		explainPhase(out, phase, fired)
	}
	return out.finish(nil, false)
}

func (c *explainCommand) phases(cmd *cobra.Command, paths []string) ([]*transforms.Phase, error) {
	if len(c.ruleFiles) == 0 && len(paths) == 0 {
		return compiler.Phases(0)
	}
	return c.require(cmd)
}

// explainPhase leaves out the counts if fired is nil.
func explainPhase(out *output, phase *transforms.Phase, fired map[*transforms.Rule]int) {
	fmt.Fprintf(out, "%s (%s, %s)\n", out.paint(bold, "phase "+printable(phase.Name)), phase.Language.Name, plural(len(phase.Rules), "rule"))
	if facts := phase.Facts(); len(facts) > 0 {
		fmt.Fprintf(out, "facts: @%s\n", strings.Join(facts, " @"))
	}
	walks := phase.Walks()
	for i, walk := range walks {
		fmt.Fprintln(out, strings.TrimSuffix(fmt.Sprintf("walk %d: %s", i+1, printable(walk.Reason)), ": "))
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for _, id := range walk.Rules {
			rule := phase.Rule(id)
			fmt.Fprintf(table, "  %s\tpriority %d\t", printable(id), rule.Priority)
			if fired != nil {
				fmt.Fprintf(table, "fired %d\t", fired[rule])
			}
			fmt.Fprintln(table, printable(strings.Join(strings.Fields(phase.XPath(id)), " ")))
		}
		table.Flush()
	}
	fmt.Fprintf(out, "walks: %d\n", len(walks))
}
