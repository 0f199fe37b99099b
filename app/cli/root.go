package cli

import (
	"github.com/spf13/cobra"

	"tokay/app"
)

func newRootCommand(window func(WindowRequest) error) *cobra.Command {
	var symbols symbolFlags
	var demo bool
	root := &cobra.Command{
		Use:   "tokay [PROFILE...]",
		Short: "Find what was slow in a profile from Firefox, Chrome or perf",
		Long: `Tokay shows what was slow in a profile, and names its functions from symbols and source maps.
It reads the files of Firefox, Chrome, Node.js, samply, perf, pprof, simpleperf and speedscope,
and folded stacks.

With no command it opens the window, with one tab for each profile. A PROFILE is a file, a
file:// URI, a member of a zip as in profiles.zip!/a.json, or - for standard input. It may
also be a workspace, as in bug.tokay, which brings its profiles with their symbols, fixes and
notes. Two folders or zips of runs are compared.`,
		Example: `  tokay --demo
  tokay profile.json.gz --symbols obj/dist/bin
  tokay findings trace.json --symbols dist
  tokay functions perf.data --no-idle
  tokay symbolicate profile.json --symbols obj/dist/bin -o named.json.gz`,
		Version:                    versionText(),
		Args:                       mistypedCommand,
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := symbols.check(); err != nil {
				return err
			}
			request := WindowRequest{Demo: demo, Options: symbols.options}
			request.Options.KeepStream = true
			for _, argument := range args {
				request.Profiles = append(request.Profiles, app.ParseInput(argument, cmd.InOrStdin()))
			}
			return runWindow(cmd, window, request)
		},
	}
	root.Flags().BoolVar(&demo, "demo", false, "open the embedded example")
	addSection(root, "Symbols", symbols.register)
	_ = root.Flags().MarkHidden("strict") // it exists, and means nothing to a window
	root.SetUsageFunc(printUsage)
	root.SetFlagErrorFunc(rewordFlagError)
	root.AddCommand(
		newFindingsCommand(),
		newInfoCommand(),
		newTreeCommand(),
		newFunctionsCommand(),
		newBreakdownCommand(),
		newMeanwhileCommand(),
		newLibsCommand(),
		newHealthCommand(),
		newSymbolicateCommand(),
		newReportCommand(),
		newLookupCommand(),
		newRecordCommand(window),
		newMarkersCommand(),
		newNetworkCommand(),
		newCountersCommand(),
		newPageLoadCommand(),
		newLogsCommand(),
		newDiffCommand(),
		newDemoCommand(),
		newCacheCommand(),
		newInstallDesktopCommand(),
		newUninstallDesktopCommand(),
	)
	for _, cmd := range root.Commands() {
		completeChoices(cmd)
	}
	return root
}
