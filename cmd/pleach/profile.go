package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/pleach/pleach/pipeline"
)

func newProfileCommand() *cobra.Command {
	var (
		shared  compileFlags
		program programFlags
		options pipeline.ProfileOptions
	)
	cmd := &cobra.Command{
		Use:   "profile [flags] FILE|-m MODULE [ARG...]",
		Short: "Run a program interpreted, and record its types and counts for --profile",
		Long: `Run a script, a module or a test suite interpreted, with its threads and subprocesses,
and record which types its sources saw and how often each part ran. Given to build or
run as --profile, that makes hot code faster, and leaves what never ran as bytecode.
A profile holds no data of the program's, and is fit to commit.`,
		Example: `  pleach profile simulate.py --steps 100
  pleach profile --source src/shop -o shop.profile -m pytest
  pleach build --profile shop.profile src/shop`,
		Args: withUsage(program.checkArguments),
		RunE: func(cmd *cobra.Command, args []string) error {
			var profiler *pipeline.Profiler
			err := shared.compile(cmd, func(job compileJob) (err error) {
				options.CompileOptions, options.Output = job.options, cmp.Or(options.Output, job.options.Profile)
				profiler, err = pipeline.StartProfile(job.ctx, program.of(args), options)
				return err
			})
			if err != nil {
				return err
			}
			defer profiler.Close()
			status, err := runToItsEnd(cmd, profiler.Command)
			if err == nil {
				err = profiler.Save()
			}
			if err == nil && status != 0 {
				return status
			}
			return err
		},
	}
	program.declare(cmd)
	flags := cmd.Flags()
	flags.StringVar(&shared.options.Python, "python", "", "run with the interpreter `EXE` (default: the virtual environment's, else python3)")
	flags.StringVarP(&options.Output, "output", "o", "", "write the profile to `FILE` (default: the setting profile, else "+pipeline.DefaultProfile+")")
	flags.StringArrayVar(&options.Sources, "source", nil, "record the file or package `PATH`; may be repeated (default: what run would compile)")
	flags.StringArrayVar(&shared.options.Exclude, "exclude", nil, "do not record modules and packages whose dotted name matches `GLOB`; may be repeated")
	flags.BoolVar(&options.Append, "append", false, "add to the profile instead of replacing it")
	// This flag is here to receive the setting.
	flags.StringVar(&shared.options.Profile, "profile", "", "")
	_ = flags.MarkHidden("profile")
	return cmd
}

// runToItsEnd returns a program's exit status as a shell gives it. pleach outlives the
// signals that end a program, so that a server which is stopped still gets its profile.
func runToItsEnd(cmd *cobra.Command, program *exec.Cmd) (exitStatus, error) {
	signals := make(chan os.Signal, 1)
	for _, wanted := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(wanted) {
			signal.Notify(signals, wanted)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)
	program.Stdin, program.Stdout, program.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	if err := program.Start(); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			// A terminal has already sent Ctrl-C to the program too.
			if received != syscall.SIGINT || !isInForeground() {
				_ = program.Process.Signal(received)
			}
		}
	}()
	err := program.Wait()
	failed, hasEnded := errors.AsType[*exec.ExitError](err)
	if !hasEnded {
		return 0, err
	}
	if status, ok := failed.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitStatus(128 + status.Signal()), nil
	}
	return exitStatus(failed.ExitCode()), nil
}

func isInForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
