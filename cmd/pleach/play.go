package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/cmd/pleach/internal/playground"
	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

// The limits on the process that answers one request.
const (
	playTimeLimit   = 5 * time.Second
	playMemoryLimit = 1 << 30
)

func newPlayCommand() *cobra.Command {
	var (
		rules    string
		port     uint16
		isWorker bool
	)
	cmd := &cobra.Command{
		Use:     "play [FILE]",
		Short:   "Try queries and rules in the browser",
		GroupID: treesGroup,
		Long: `Serve a playground on this machine's loopback address, until Ctrl-C. Edit source and
a query or rules there, and see the tree, the matches, what each rule changed and
the result. It never runs the source, and changes no file.`,
		Example: `  pleach play
  pleach play shapes.py --rules modernize --port 8000`,
		Args: withUsage(cobra.MaximumNArgs(1)),
		// It reads no file that it was not given, and so no settings.
		PersistentPreRun: func(*cobra.Command, []string) {},
		RunE: func(cmd *cobra.Command, args []string) error {
			if isWorker {
				return answerWithinLimits(cmd)
			}
			start, err := playgroundStart(args, rules)
			if err != nil {
				return err
			}
			return servePlayground(cmd, port, playground.Server{Start: start, Evaluate: askWorker, TimeLimit: playTimeLimit})
		},
	}
	cmd.Flags().StringVarP(&rules, "rules", "r", "", "open with the rules in `FILE`, or the built-in pack modernize")
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on port `N` (default: any free one)")
	cmd.Flags().BoolVar(&isWorker, "worker", false, "answer one request from standard input")
	cmd.Flag("worker").Hidden = true
	return cmd
}

func playgroundStart(args []string, rules string) (playground.Start, error) {
	start := playground.Start{Language: transforms.Python().Name, Mode: "rules"}
	if rules != "" {
		phase, err := transforms.Load(rules)
		if err != nil {
			return start, err
		}
		start.Language, start.RulesLanguage = phase.Language.Name, phase.Language.Name
		start.Rules = new(strings.TrimPrefix(string(phase.Source), "\ufeff"))
	}
	if len(args) == 0 {
		return start, nil
	}
	language := cmp.Or(pipeline.LanguageOf(args[0]), transforms.LanguageNamed(start.Language))
	if start.Language = language.Name; start.RulesLanguage != language.Name {
		start.Mode = "xpath"
	}
	if pipeline.LanguageOf(args[0]) != transforms.LanguageOf(args[0]) {
		return start, fmt.Errorf("%s: the playground takes no notebook; paste a cell into it", args[0])
	}
	file, err := os.Open(args[0])
	if err != nil {
		return start, fmt.Errorf("%s: %w", args[0], errors.Unwrap(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, playground.MaxRequest+1))
	if err != nil {
		return start, fmt.Errorf("%s: %w", args[0], errors.Unwrap(err))
	}
	if len(data) > playground.MaxRequest {
		return start, fmt.Errorf("%s: the playground takes at most %d KiB", args[0], playground.MaxRequest>>10)
	}
	text := string(data)
	if language.Decode != nil {
		text, err = language.Decode(args[0], data)
	}
	start.Source = new(strings.TrimPrefix(text, "\ufeff"))
	return start, err
}

func servePlayground(cmd *cobra.Command, port uint16, play playground.Server) error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)})
	if err != nil {
		return fmt.Errorf("%w; choose another with --port", err)
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	server := &http.Server{
		Handler:      play.Handler(),
		ReadTimeout:  playTimeLimit,
		WriteTimeout: 3 * playTimeLimit,
		BaseContext:  func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Fprintf(cmd.OutOrStdout(), "The playground is at http://%s/ (Ctrl-C stops it)\n", listener.Addr())
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Close()
	}
}

// askWorker evaluates in another process, which unlike a goroutine can be stopped.
func askWorker(ctx context.Context, request []byte) ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// Facts read the project around a source, and the page's has none.
	project, err := os.MkdirTemp("", "pleach-play-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(project)
	if err := os.WriteFile(filepath.Join(project, settingsName), nil, 0o600); err != nil {
		return nil, err
	}
	worker := exec.CommandContext(ctx, self, "play", "--worker")
	worker.Dir, worker.Stdin = project, bytes.NewReader(request)
	answer, err := worker.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		complaint := string(exit.Stderr)
		if strings.Contains(complaint, "out of memory") || strings.Contains(complaint, "cannot allocate") {
			return nil, fmt.Errorf("stopped at %d MiB of memory; do the rules make the tree grow and grow?", playMemoryLimit>>20)
		}
		cause, _ := firstLine(complaint)
		return nil, fmt.Errorf("the evaluation failed (%w): %s", err, cause)
	}
	return answer, err
}

func answerWithinLimits(cmd *cobra.Command) error {
	// Where a system has no such limit, the one on time still holds.
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: playMemoryLimit, Max: playMemoryLimit})
	// The server ends this process sooner, unless it has been killed itself.
	time.AfterFunc(2*playTimeLimit, func() { os.Exit(int(exitError)) })
	return playground.Answer(cmd.InOrStdin(), cmd.OutOrStdout())
}
