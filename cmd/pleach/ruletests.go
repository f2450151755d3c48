package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func newTestCommand() *cobra.Command {
	var rules ruleFiles
	cmd := &cobra.Command{
		Use:     "test FILE...",
		Short:   "Run the tests in rule files",
		Long:    "Run each rule, alone, on the examples under its `tests`. The status is 1 if any fails.",
		Example: "  pleach test lint.yml\n  pleach test modernize",
		GroupID: rulesGroup,
		RunE:    func(cmd *cobra.Command, args []string) error { return testRules(cmd, append(rules, args...)) },
	}
	rules.register(cmd)
	return cmd
}

func testRules(cmd *cobra.Command, rules ruleFiles) error {
	phases, err := rules.require(cmd)
	if err != nil {
		return err
	}
	out := newOutput(cmd)
	passed, failed, untested := 0, 0, 0
	for _, phase := range phases {
		for _, rule := range phase.Rules {
			if len(rule.Tests) == 0 {
				untested++
			}
		}
		for _, result := range phase.Test() {
			if result.Failure == "" {
				passed++
				continue
			}
			failed++
			fmt.Fprintf(out, "%s %s %s: %s\n", out.position(result.File, result.Line, result.Col), out.paint(red, "FAIL"),
				printable(result.Rule), strings.ReplaceAll(printableLines(result.Failure), "\n", "\n    "))
		}
	}
	if untested > 0 {
		fmt.Fprintf(out, "%s without tests\n", plural(untested, "rule"))
	}
	fmt.Fprintf(out, "%d passed, %d failed\n", passed, failed)
	return out.finish(nil, failed > 0)
}
