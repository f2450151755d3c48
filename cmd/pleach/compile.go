package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

func compilerCommands() []*cobra.Command {
	return []*cobra.Command{newRunCommand(), newBuildCommand(), newProfileCommand(), newAnnotateCommand(), newCleanCommand()}
}

// compileFlags are those of every command that compiles.
type compileFlags struct {
	options pipeline.CompileOptions
	rules   ruleFiles
	timings bool
}

func (f *compileFlags) declareForTranslation(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.options.Python, "python", "", "build for the interpreter `EXE` (default: the virtual environment's, else python3)")
	f.rules.register(cmd)
	flags.StringVar(&f.options.Profile, "profile", "", "be guided by the profile `FILE`, which pleach profile wrote")
	flags.BoolVar(&f.timings, "timings", false, "print the time that each stage took")
}

func (f *compileFlags) declareForC(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.options.CFlags, "cflags", "", "pass `FLAGS` to the C compiler, after $CFLAGS")
	flags.StringArrayVar(&f.options.Exclude, "exclude", nil, "leave modules and packages whose dotted name matches `GLOB` as source; may be repeated")
}

type compileJob struct {
	ctx     context.Context
	options pipeline.CompileOptions
}

// compile does work with the options that the flags ask for, showing its progress and times.
func (f *compileFlags) compile(cmd *cobra.Command, work func(compileJob) error) error {
	options := f.options
	options.Workers = workers(cmd)
	var err error
	if options.Rules, err = f.rules.load(); err != nil {
		return err
	}
	if f.timings {
		times := stageTimes{start: time.Now(), took: map[string]time.Duration{}}
		options.Timing = times.add
		defer times.print(cmd.ErrOrStderr())
	}
	if bar := newProgressBar(cmd.ErrOrStderr()); bar != nil {
		options.Progress = bar.show
		defer bar.close()
	}
	options.Notice = func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), printable(message)) }
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	return work(compileJob{ctx, options})
}

// interruptible lets work end its compilers and remove its files at the first Ctrl-C.
// The context's cause is then the status that a shell expects. A second one ends pleach at once.
func interruptible(parent context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	for _, wanted := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		// Asking for an ignored signal would stop the script that "run" starts from ignoring it.
		if !signal.Ignored(wanted) {
			signal.Notify(signals, wanted)
		}
	}
	go func() {
		select {
		case received := <-signals:
			signal.Stop(signals)
			cancel(exitStatus(128 + received.(syscall.Signal)))
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		cancel(nil)
	}
}

// stageTimes sums each stage over the files, so that together they can exceed the time that passed.
type stageTimes struct {
	start  time.Time
	stages []string
	took   map[string]time.Duration
}

func (t *stageTimes) add(stage string, took time.Duration) {
	if _, seen := t.took[stage]; !seen {
		t.stages = append(t.stages, stage)
	}
	t.took[stage] += took
}

func (t *stageTimes) print(w io.Writer) {
	t.add("elapsed", time.Since(t.start))
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, stage := range t.stages {
		fmt.Fprintf(table, "%s\t%9.1f ms\n", stage, t.took[stage].Seconds()*1000)
	}
	table.Flush()
}
