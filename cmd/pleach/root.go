package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// The groups of commands in the help.
const (
	compileGroup = "compile"
	rulesGroup   = "rules"
	treesGroup   = "trees"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pleach",
		Short: "Search and rewrite source code with rules, and compile Python to native code",
		Long: `pleach shows a syntax tree as an XML document, applies many small rules to it in one
walk, and prints it back as source or compiles it to native code.

Exit status 2 is an error. Status 1 is no hit for query, a difference for diff, a
finding for check, a failure for test, and a change for rewrite --check.`,
		Example: `  pleach run script.py
  pleach query --pattern 'len($X) == 0' src
  pleach rewrite --rules modernize --write src`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: prepare,
	}
	root.SetVersionTemplate("pleach {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().IntP("jobs", "j", 0, "work on `N` files at once (default: one for each core)")
	root.AddGroup(
		&cobra.Group{ID: compileGroup, Title: "Compile:"},
		&cobra.Group{ID: rulesGroup, Title: "Apply rules:"},
		&cobra.Group{ID: treesGroup, Title: "Look at trees:"},
	)
	for _, cmd := range compilerCommands() {
		cmd.GroupID = compileGroup
		root.AddCommand(cmd)
	}
	root.AddCommand(newRewriteCommand(), newCheckCommand(), newTestCommand(), newExplainCommand(), newLSPCommand())
	root.AddCommand(newQueryCommand(), newDumpCommand(), newDiffCommand(), newPlayCommand())
	return root
}

// prepare completes and checks the flags that every command has.
func prepare(cmd *cobra.Command, args []string) error {
	if err := applySettings(cmd, args); err != nil {
		return err
	}
	if workers(cmd) < 0 {
		return usageError(cmd, errors.New("-j takes a number of workers, or 0 for one for each core"))
	}
	limitCores(workers(cmd))
	return nil
}

// workers returns the value of -j, where 0 means one for each core.
func workers(cmd *cobra.Command) int {
	count, _ := cmd.Flags().GetInt("jobs")
	return count
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%s: %w\nUsage: %s\nRun '%[1]s --help' for more", cmd.CommandPath(), err, cmd.UseLine())
}

// withUsage adds the usage line to the error of a check on the arguments.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}
