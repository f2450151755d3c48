// Pleach compiles and rewrites Python.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "pleach", Version: version(), PersistentPreRunE: applySettings, SilenceUsage: true, SilenceErrors: true}
	root.PersistentFlags().IntP("jobs", "j", 0, "use `N` workers")
	root.AddCommand(compilerCommands()...)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
