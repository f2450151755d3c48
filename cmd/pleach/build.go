package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/pleach/pleach/pipeline"
)

func newBuildCommand() *cobra.Command {
	var (
		shared  compileFlags
		options pipeline.BuildOptions
		list    bool
	)
	cmd := &cobra.Command{
		Use:   "build SOURCE...",
		Short: "Compile files and packages to extension modules",
		Long: `Compile Python files and package folders to extension modules.

Each module goes beside its source, where Python imports it in preference. With
-o it goes into that folder instead, with a copy of its source, which tracebacks
quote, and of its package's other files, unless git ignores them.

Nothing is written unless all compile. A build replaces and removes only what
earlier builds wrote, which it lists in .pleach-outputs.json.`,
		Example: `  pleach build shapes.py
  pleach build src/mypackage -o build --exclude 'mypackage.tests'
  pleach build shapes.py --emit c --timings`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, sources []string) error {
			collectLess()
			return shared.compile(cmd, func(job compileJob) error {
				options.CompileOptions = job.options
				if list {
					return listModules(cmd, sources, options)
				}
				return pipeline.Build(job.ctx, sources, options)
			})
		},
	}
	shared.declareForTranslation(cmd)
	shared.declareForC(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&options.Output, "output", "o", "", "write into `DIR`, creating it if need be")
	flags.StringVar(&options.Emit, "emit", "", "write NAME.c or NAME.ir instead of a module: `c|ir`")
	flags.BoolVar(&options.NoCache, "no-cache", false, "compile every module afresh, and cache none")
	flags.BoolVar(&options.NoSources, "no-sources", false, "do not copy the compiled sources into the output folder")
	flags.BoolVar(&options.RequireSources, "require-sources", false, "make a module that has lost its source fail to import")
	flags.BoolVar(&options.NoIgnore, "no-ignore", false, "also put what git ignores into the output folder")
	flags.BoolVar(&list, "list", false, "only print the modules that would be compiled, as JSON lines")
	return cmd
}

func listModules(cmd *cobra.Command, sources []string, options pipeline.BuildOptions) error {
	modules, err := pipeline.ListModules(sources, options)
	encoder := json.NewEncoder(cmd.OutOrStdout())
	for _, module := range modules {
		if err == nil {
			err = encoder.Encode(module)
		}
	}
	return err
}
