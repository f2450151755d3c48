package main

import (
	"bufio"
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
	interactive                                   bool
	write, check, sequential, unsafe, keepImports bool
}

func newRewriteCommand() *cobra.Command {
	var c rewriteCommand
	cmd := &cobra.Command{
		Use:   "rewrite --rules FILE [PATH...]",
		Short: "Apply rules to source code, keeping its layout",
		Long: `Print what the rules would change, as a patch for git apply; or change it, with --write.
A PATH is a file, a folder, or - for standard input; the default is the working folder.
A file that does not parse, or whose result would not compile, is reported and left alone.`,
		Example: `  pleach rewrite --rules modernize src
  pleach rewrite --rules rename.yml --rules tidy.yml --write src tests
  pleach rewrite --rules modernize --write - < old.py > new.py`,
		GroupID: rulesGroup,
		RunE:    c.run,
	}
	c.ruleFiles.register(cmd)
	c.sourceFlags.register(cmd)
	cmd.Flags().BoolVarP(&c.write, "write", "w", false, "change the files; for -, print the new text")
	cmd.Flags().BoolVarP(&c.interactive, "interactive", "i", false, "ask about each change, and write those that are accepted")
	cmd.Flags().BoolVar(&c.check, "check", false, "exit with status 1 if the rules change anything")
	cmd.Flags().BoolVar(&c.unsafe, "unsafe", false, "also apply the rules that may change behaviour")
	cmd.Flags().BoolVar(&c.keepImports, "keep-imports", false, "leave the imports whose last use the rules remove")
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
	if c.interactive && slices.Contains(args, "-") {
		return usageError(cmd, errors.New("--interactive reads the answers from standard input, so - cannot be a path"))
	}
	if c.write && !filter && !c.interactive {
		// Finishing the files under way leaves no temporary one behind.
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // a second signal ends it at once
	}
	c.write = c.write || c.interactive
	out, sources, changes := newOutput(cmd), c.sources(cmd, args), tally{}
	options := pipeline.RewriteOptions{Rules: phases, Sequential: c.sequential, Unsafe: c.unsafe, KeepImports: c.keepImports, Diff: !c.write, Write: c.write}
	questions := asker{out: out, answers: bufio.NewReader(cmd.InOrStdin())}
	if c.interactive {
		options.Confirm = questions.confirm
	}
	err = pipeline.Rewrite(ctx, sources, options, func(file pipeline.RewriteResult) error {
		changes.add(file.Changes())
		if filter {
			out.writeSource(file.Text)
		}
		out.writePatch(file.Patch)
		for _, call := range file.Declined {
			out.say(fmt.Sprintf("%s:%d:%d: rule %s: left alone: %s", pipeline.InCell(file.Path, call.Cell), call.Line, call.Col, call.Rule.ID, call.Message))
		}
		if err := out.endFile(file.Err); err != nil || !questions.stopped {
			return err
		}
		return errStopped
	})
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("interrupted after rewriting %s; each file is wholly old or wholly new", plural(changes.filesWith, "file"))
	case err != nil && err != errStopped:
		return out.finish(err, false)
	case !filter:
		c.summarise(out, sources, changes)
	}
	return out.finish(nil, c.check && changes.items > 0)
}

var errStopped = errors.New("the user stopped")

func (c *rewriteCommand) summarise(out *output, sources pipeline.Sources, changes tally) {
	switch {
	case !c.write:
		if folder := sources.PatchFolder(); folder != "." && changes.items > 0 {
			out.say("the patch reaches outside the working folder; apply it in " + folder)
		}
		if changes.items > 0 {
			out.summarise(changes.of("change") + ", which --write would make")
		} else {
			out.summarise(changes.of("change"))
		}
	case isTerminal(out.cmd.ErrOrStderr()):
		out.summarise("made " + changes.of("change"))
	default:
		out.say(fmt.Sprintf("rewrote %d of %s", changes.filesWith, plural(changes.files, "file")))
	}
}
