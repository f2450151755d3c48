package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

func newAnnotateCommand() *cobra.Command {
	var (
		shared compileFlags
		output string
	)
	cmd := &cobra.Command{
		Use:   "annotate SOURCE...",
		Short: "Write pages that show which lines are slow when compiled, and why",
		Long: `Write a self-contained HTML page that leads to the lines where most generic work is
left, weighed by their loops or with --profile by what really ran. A line opens to
say why, what would help, its likely types, the rules that fired, and its C. A
package, or several files, get a page each and an index. It needs no C compiler,
and never runs the sources.`,
		Example: `  pleach annotate shapes.py
  pleach annotate src/shop --profile pleach.profile -o pages`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, sources []string) error {
			var pages []pipeline.Page
			err := shared.compile(cmd, func(job compileJob) (err error) {
				pages, err = pipeline.Annotate(job.ctx, sources, output, job.options)
				return err
			})
			switch {
			case err != nil:
			case output == "-" && len(pages) > 1:
				err = errors.New("only the page of one file can go to standard output; name a folder with -o")
			case output == "-":
				_, err = cmd.OutOrStdout().Write(pages[0].HTML)
			default:
				if err = pipeline.WritePages(pages); err == nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), "wrote", printable(pages[0].Path))
				}
			}
			return err
		},
	}
	shared.declareForTranslation(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&shared.options.Exclude, "exclude", nil, "pass over modules and packages whose dotted name matches `GLOB`; may be repeated")
	flags.StringVarP(&output, "output", "o", "",
		"write to `PATH`, a file or a folder, or - for standard output (default: NAME.html beside one file, else "+pipeline.DefaultPagesFolder+")")
	return cmd
}
