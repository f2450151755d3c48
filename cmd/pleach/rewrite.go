package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

type rewriteCommand struct {
	ruleFiles
	sourceFlags
	write, check, sequential, unsafe bool
}

func newRewriteCommand() *cobra.Command {
	var c rewriteCommand
	cmd := &cobra.Command{
		Use:   "rewrite --rules FILE [PATH...]",
		Short: "Apply rules to source code, keeping its layout",
		Long: `Print what the rules would change, as a patch for git apply; or change it, with --write.
A PATH is a file, a folder, or - for standard input; the default is the working folder.
A file that does not parse, or whose result would not, is reported and left alone.`,
		Example: `  pleach rewrite --rules modernize src
  pleach rewrite --rules rename.yml --rules tidy.yml --write src tests
  pleach rewrite --rules modernize --write - < old.py > new.py`,
		GroupID: rulesGroup,
		RunE:    c.run,
	}
	c.ruleFiles.register(cmd)
	c.sourceFlags.register(cmd)
	cmd.Flags().BoolVarP(&c.write, "write", "w", false, "change the files; for -, print the new text")
	cmd.Flags().BoolVar(&c.check, "check", false, "exit with status 1 if the rules change anything")
	cmd.Flags().BoolVar(&c.unsafe, "unsafe", false, "also apply the rules that may change behaviour")
	cmd.Flags().BoolVar(&c.sequential, "sequential", false, "make one walk for each rule: slower, with the same result")
	return cmd
}

func (c *rewriteCommand) run(cmd *cobra.Command, args []string) error {
	phases, err := c.require(cmd)
	if err != nil {
		return err
	}
	ctx, filter := cmd.Context(), c.write && slices.Contains(args, "-")
	if filter && len(args) > 1 {
		return usageError(cmd, errors.New("with --write, - must be the only path"))
	}
	if c.write && !filter {
		// Finishing the files under way leaves no temporary one behind.
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // a second signal ends it at once
	}
	out, seen, changed := newOutput(cmd), 0, 0
	options := pipeline.RewriteOptions{Rules: phases, Sequential: c.sequential, Unsafe: c.unsafe, Diff: !c.write, Write: c.write}
	err = pipeline.Rewrite(ctx, c.sources(cmd, args), options, func(file pipeline.RewriteResult) error {
		if seen++; file.Changed {
			changed++
		}
		if filter {
			out.writeSource(file.Text)
		}
		out.writePatch(file.Patch)
		return out.endFile(file.Err)
	})
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted after rewriting %s; each file is wholly old or wholly new", plural(changed, "file"))
	}
	if err == nil && c.write && !filter {
		fmt.Fprintf(cmd.ErrOrStderr(), "rewrote %d of %s\n", changed, plural(seen, "file"))
	}
	return out.finish(err, c.check && changed > 0)
}
