package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/cmd/pleach/internal/lsp"
)

func newLSPCommand() *cobra.Command {
	var given lsp.Settings
	cmd := &cobra.Command{
		Use:   "lsp [--rules FILE]",
		Short: "Show findings and fixes in an editor",
		Long: `Speak the Language Server Protocol on standard input and output; an editor starts this.
It shows what check would find as you type, and offers what rewrite would do as fixes.
Paths start at the editor's workspace. What the flags leave out comes from the settings
of check in pyproject.toml.`,
		Example: "  pleach lsp\n  pleach lsp --rules lint --rules modernize",
		GroupID: rulesGroup,
		Args:    withUsage(cobra.NoArgs),
		// The settings are those of the workspace, which the editor has yet to name.
		PersistentPreRun: func(*cobra.Command, []string) {},
		RunE: func(cmd *cobra.Command, _ []string) error {
			editor := struct {
				io.Reader
				io.WriteCloser
			}{cmd.InOrStdin(), os.Stdout}
			err := lsp.Serve(cmd.Context(), editor, lsp.Options{
				Version:  version(),
				Settings: func(folder string) (lsp.Settings, error) { return editorSettings(folder, given) },
			})
			if errors.Is(err, lsp.ErrNoShutdown) {
				return exitNegative // as the protocol asks
			}
			return err
		},
	}
	(*ruleFiles)(&given.Rules).register(cmd)
	cmd.Flags().StringArrayVar(&given.Exclude, "exclude", nil, "skip what `PATTERN` names, written as in .gitignore")
	cmd.Flags().StringVar(&given.Baseline, "baseline", "", "show only the findings that are not in `FILE`")
	cmd.Flags().Bool("stdio", true, "do nothing: some editors pass this to every server")
	cmd.Flag("stdio").Hidden = true
	return cmd
}

// editorSettings completes what the command line gave from the workspace's
// [tool.pleach.lsp], and then from its [tool.pleach.check].
func editorSettings(folder string, settings lsp.Settings) (lsp.Settings, error) {
	if err := os.Chdir(folder); err != nil {
		return settings, err
	}
	file, _ := findSettings()
	settings.File = cmp.Or(file, settingsName)
	for _, name := range []string{"lsp", "check"} {
		cmd, _, _ := newRootCommand().Find([]string{name})
		if err := applySettings(cmd, nil); err != nil {
			return settings, err
		}
		if len(settings.Rules) == 0 {
			settings.Rules, _ = cmd.Flags().GetStringArray("rules")
		}
		if len(settings.Exclude) == 0 {
			settings.Exclude, _ = cmd.Flags().GetStringArray("exclude")
		}
		settings.Baseline = cmp.Or(settings.Baseline, cmd.Flag("baseline").Value.String())
	}
	return settings, nil
}
