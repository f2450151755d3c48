package main

import (
	"fmt"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

func newRunCommand() *cobra.Command {
	var shared compileFlags
	cmd := &cobra.Command{
		Use:   "run [flags] FILE [ARG...]",
		Short: "Compile a script and run it",
		Long: `Compile a script, and the modules that it imports from its own folder, and run it
as __main__. Whatever follows FILE is the script's, and pleach exits as it does.
The compiled modules stay in the build cache, so the next run starts at once.`,
		Example: `  pleach run simulate.py --steps 1000
  pleach run --python python3.13 simulate.py`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			var script *exec.Cmd
			err := shared.compile(cmd, func(job compileJob) (err error) {
				script, err = pipeline.Command(job.ctx, args[0], args[1:], job.options)
				return err
			})
			if err != nil {
				return err
			}
			// Becoming the interpreter hands it the process's id, signals and exit status.
			return fmt.Errorf("%s: %w", script.Path, syscall.Exec(script.Path, script.Args, script.Env))
		},
	}
	cmd.Flags().SetInterspersed(false)
	shared.declareForTranslation(cmd)
	shared.declareForC(cmd)
	return cmd
}
