package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/app/record"
	"tokay/model/export"
)

func newRecordCommand(window func(WindowRequest) error) *cobra.Command {
	var options record.Options
	cmd := &cobra.Command{
		Use:   "record [flags] [-- FIREFOX ARGS...]",
		Short: "Run Firefox with the profiler on",
		Long: `Runs Firefox with the profiler on, from start-up until you quit it, in a throw-away browser
profile unless its arguments hold -P or --profile. Ctrl+C discards the recording.

Without -o, the profile is saved in the current folder and opened in the window.`,
		Example: `  tokay record -- https://example.com
  tokay record --interval 0.5 --threads GeckoMain,StyleThread --firefox obj/dist/bin/firefox
  tokay record -o before.json.gz -- --headless --screenshot page.png http://localhost:8000`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := options.Check(); err != nil {
				return exitError{err, exitUsage}
			}
			if options.Out == "-" {
				return usageErrorf("record needs a file or a folder for -o")
			}
			options.Args, options.Log = args, cmd.ErrOrStderr()
			var path string
			err := interruptibly(cmd, errRecordInterrupted, func(ctx context.Context) (err error) {
				path, err = record.Run(ctx, options)
				return err
			})
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), export.Printable(path))
			if options.Out != "" || whyNoWindow(window) != nil {
				return nil
			}
			return window(WindowRequest{Profiles: []app.Input{{Path: path}}})
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Out, "output", "o", "", "save as `OUT`, a file (gzipped if it ends in .gz) or a folder, and open no window")
	flags.Float64Var(&options.Interval, "interval", record.DefaultInterval, "take a sample every `MS` milliseconds")
	flags.StringVar(&options.Features, "features", record.DefaultFeatures, "turn on this `LIST` of the profiler's features")
	flags.StringVar(&options.Threads, "threads", record.DefaultThreads, "sample the threads whose names hold an item of this `LIST`")
	flags.StringVar(&options.Firefox, "firefox", "", "run this `PROGRAM` instead of the installed Firefox")
	return cmd
}
