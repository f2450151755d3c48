package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

func newCleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "clean",
		Short: "Empty the build cache",
		Long: `Empty the build cache, which is in $PLEACH_CACHE or else the user's cache folder.
Modules that "pleach build" wrote elsewhere stay.`,
		Args: withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := pipeline.Clean()
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "emptied", dir)
			}
			return err
		},
	}
}
