package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
)

type dumpCommand struct {
	stageFlags
	languageFlag
	facts, noPositions, code bool
}

func newDumpCommand() *cobra.Command {
	var c dumpCommand
	cmd := &cobra.Command{
		Use:     "dump FILE",
		Short:   "Print a file's tree as XML",
		Long:    "Print the tree that queries and rules see, as XML. FILE is source, a dump, or - for standard input.",
		Example: "  echo 'f(x)' | pleach dump --no-positions -\n  pleach dump --facts app.py\n  pleach dump --after desugar --code app.py",
		GroupID: treesGroup,
		Args:    withUsage(cobra.ExactArgs(1)),
		RunE:    c.run,
	}
	c.stageFlags.register(cmd)
	c.languageFlag.register(cmd, "the language of a file whose name does not say (default python)")
	cmd.Flags().BoolVar(&c.facts, "facts", false, "show the facts, such as @resolved and @inferred")
	cmd.Flags().BoolVar(&c.noPositions, "no-positions", false, "leave out lines and columns")
	cmd.Flags().BoolVar(&c.code, "code", false, "print the tree as code, not as XML")
	cmd.MarkFlagsMutuallyExclusive("code", "facts")
	return cmd
}

func (c *dumpCommand) run(cmd *cobra.Command, args []string) error {
	stage, err := c.stage()
	if err != nil {
		return err
	}
	tree, language, err := pipeline.ReadTree(args[0], pipeline.ReadOptions{
		Stage: stage, Language: c.language(), Facts: c.facts, Stdin: cmd.InOrStdin(),
	})
	if err != nil {
		return err
	}
	options := dom.XMLOptions{NoPositions: c.noPositions}
	if c.facts {
		options.Facts = language.Facts.Names()
	}
	out := newOutput(cmd)
	if c.code {
		out.writeSource([]byte(strings.TrimRight(stage.Code(language, tree.Root), "\n") + "\n"))
		return out.finish(nil, false)
	}
	if !out.terminal {
		return out.finish(dom.WriteXML(out, tree, options), false)
	}
	var text strings.Builder
	err = dom.WriteXML(&text, tree, options)
	out.WriteString(printableLines(text.String()))
	return out.finish(err, false)
}
