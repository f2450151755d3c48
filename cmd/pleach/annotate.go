package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

func newAnnotateCommand() *cobra.Command {
	var (
		shared compileFlags
		output string
	)
	cmd := &cobra.Command{
		Use:   "annotate FILE",
		Short: "Write a page that shows what the compiler made of each line",
		Long: `Write one self-contained HTML page that shades each line by how much generic work is
left in it. A line opens to show its likely types, the rules that fired, why it
stayed generic, and its C. It needs no C compiler, and never runs the file.`,
		Example: `  pleach annotate shapes.py
  pleach annotate shapes.py -o report.html`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return shared.compile(cmd, func(job compileJob) error {
				page, err := pipeline.Annotate(job.ctx, args[0], job.options)
				if err != nil {
					return err
				}
				if output == "-" {
					_, err := cmd.OutOrStdout().Write(page)
					return err
				}
				return writePage(cmd, args[0], output, page)
			})
		},
	}
	shared.declareForTranslation(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `PATH`, a file or a folder, or - for standard output (default: NAME.html beside FILE)")
	return cmd
}

func writePage(cmd *cobra.Command, source, path string, page []byte) error {
	beside := strings.TrimSuffix(source, ".py") + ".html"
	if path == "" {
		path = beside
	} else if info, err := os.Stat(path); err == nil && info.IsDir() || strings.HasSuffix(path, "/") {
		path = filepath.Join(path, filepath.Base(beside))
	}
	// A template often has the name of the module that fills it.
	if old, _ := os.ReadFile(path); len(old) > 0 && !strings.Contains(string(old), `<meta name="generator" content="pleach">`) {
		return fmt.Errorf("%s: pleach did not write this file, and will not replace it; name another with -o", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(path, page, 0o666); err != nil {
		return err
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), "wrote", printable(path))
	return err
}
