package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/compiler"
	"github.com/spf13/cobra"
)

func newTestCommand() *cobra.Command {
	var rules ruleFiles
	var own bool
	cmd := &cobra.Command{
		Use:     "test FILE...",
		Short:   "Run the tests in rule files",
		Long:    "Run each rule, alone, on the examples under its `tests`. The status is 1 if any fails.",
		Example: "  pleach test lint.yml\n  pleach test modernize",
		GroupID: rulesGroup,
		RunE: func(cmd *cobra.Command, args []string) error {
			load := append(rules, args...)
			if own && len(load) > 0 {
				return usageError(cmd, errors.New("give rule files or --compiler, not both"))
			}
			return testRules(cmd, load, own)
		},
	}
	cmd.Flags().BoolVar(&own, "compiler", false, "test the compiler's own rules")
	rules.register(cmd)
	return cmd
}

func testRules(cmd *cobra.Command, rules ruleFiles, own bool) (err error) {
	var phases []*transforms.Phase
	if own {
		phases, err = compiler.Phases(0)
	} else {
		phases, err = rules.require(cmd)
	}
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
