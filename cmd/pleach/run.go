package main

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

func newRunCommand() *cobra.Command {
	var (
		shared  compileFlags
		program programFlags
	)
	cmd := &cobra.Command{
		Use:   "run [flags] FILE|-m MODULE [ARG...]",
		Short: "Compile a program and run it",
		Long: `Compile a script, or with -m a module, and the modules that it imports from its own
folder, and run it as __main__. Whatever follows FILE or MODULE is the program's,
and pleach exits as it does. The compiled modules stay in the build cache, so the
next run starts at once.`,
		Example: `  pleach run simulate.py --steps 1000
  pleach run -m shop.report weekly
  pleach run --python python3.13 simulate.py`,
		Args: withUsage(program.checkArguments),
		RunE: func(cmd *cobra.Command, args []string) error {
			var script *exec.Cmd
			err := shared.compile(cmd, func(job compileJob) (err error) {
				script, err = pipeline.Command(job.ctx, program.of(args), job.options)
				return err
			})
			if err != nil {
				return err
			}
			// Becoming the interpreter hands it the process's id, signals and exit status.
			return fmt.Errorf("%s: %w", script.Path, syscall.Exec(script.Path, script.Args, script.Env))
		},
	}
	program.declare(cmd)
	shared.declareForTranslation(cmd)
	shared.declareForC(cmd)
	return cmd
}

// programFlags read the end of a command line as Python does: FILE or -m MODULE, and the program's own arguments.
type programFlags struct{ isModule bool }

func (f *programFlags) declare(cmd *cobra.Command) {
	// -m takes no value, so that the module's name ends pleach's flags as a file's does.
	cmd.Flags().BoolVarP(&f.isModule, "module", "m", false, "run the module that follows, as python -m does")
	cmd.Flags().SetInterspersed(false)
}

func (f *programFlags) checkArguments(_ *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "" {
		return errors.New("name a script, or -m and a module")
	}
	return nil
}

func (f *programFlags) of(args []string) pipeline.Program {
	if f.isModule {
		return pipeline.Program{Module: args[0], Args: args[1:]}
	}
	return pipeline.Program{Script: args[0], Args: args[1:]}
}
