package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
)

type diffCommand struct{ languageFlag }

func newDiffCommand() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Show how two trees differ, ignoring layout and comments",
		Long: `Print the XPath of each difference between two trees, with what A (-) and B (+) have
there. Each is source, a dump, or - for standard input. The status is 1 if they differ.`,
		Example: "  pleach diff old.py new.py\n  git show HEAD:app.py | pleach diff - app.py",
		GroupID: treesGroup,
		Args:    withUsage(cobra.ExactArgs(2)),
		RunE:    c.run,
	}
	c.register(cmd, "the language of a file whose name does not say (default: that of the other)")
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	if args[0] == "-" && args[1] == "-" {
		return usageError(cmd, errors.New("only one of the two can be standard input"))
	}
	options := pipeline.ReadOptions{Stdin: cmd.InOrStdin(), Language: cmp.Or(c.language(), pipeline.LanguageOf(args[0]), pipeline.LanguageOf(args[1]))}
	a, languageA, errA := pipeline.ReadTree(args[0], options)
	b, languageB, errB := pipeline.ReadTree(args[1], options)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	if languageA != languageB {
		return fmt.Errorf("%s is %s, but %s is %s", a.Name, languageA.Name, b.Name, languageB.Name)
	}
	out, changes := newOutput(cmd), dom.Diff(a, b)
	side := func(s style, mark string, tree *dom.Tree, offset int32, text string) {
		line, _ := tree.Position(offset)
		fmt.Fprintln(out, out.paint(s, printable(fmt.Sprintf("%s %s:%d: %s", mark, tree.Name, line, text))))
	}
	for _, change := range changes {
		fmt.Fprintln(out, out.paint(bold, change.Path))
		if change.Old != nil {
			side(red, "-", a, change.OldOffset, change.Before)
		}
		if change.New != nil {
			side(green, "+", b, change.NewOffset, change.After)
		}
	}
	return out.finish(nil, len(changes) > 0)
}
