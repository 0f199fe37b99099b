package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/app/record"
	"tokay/model/export"
)

type recordFlags struct {
	options record.Options
	runs    int
	window  func(WindowRequest) error
}

func newRecordCommand(window func(WindowRequest) error) *cobra.Command {
	f := &recordFlags{window: window}
	cmd := &cobra.Command{
		Use:   "record [flags] [-- FIREFOX ARGS...]",
		Short: "Run Firefox with the profiler on",
		Long: `Runs Firefox with the profiler on, from start-up until you quit it or --duration has passed,
in a throw-away browser profile unless its arguments hold -P or --profile. Ctrl+C or SIGTERM
saves the recording, and a second one discards it.

Without -o, the profile is saved in the current folder and opened in the window.

With --runs, OUT is a folder for 'tokay diff', and the new runs join those that it holds.
An interruption keeps the runs that are complete.`,
		Example: `  tokay record -- https://example.com
  tokay record --interval 0.5 --threads GeckoMain,StyleThread --firefox obj/dist/bin/firefox
  tokay record --duration 10 --runs 8 -o before -- --headless http://localhost:8000`,
		RunE: f.run,
	}
	options := &f.options
	flags := cmd.Flags()
	flags.StringVarP(&options.Out, "output", "o", "",
		"save as `OUT`, a file (gzipped if it ends in .gz) or a folder, and open no window")
	flags.Func("duration", "stop `SECONDS` after Firefox has started", f.parseDuration)
	flags.IntVar(&f.runs, "runs", 0, "record `N` times, each in a fresh Firefox, into the folder OUT")
	flags.Float64Var(&options.Interval, "interval", record.DefaultInterval, "take a sample every `MS` milliseconds")
	flags.StringVar(&options.Features, "features", record.DefaultFeatures,
		"turn on this `LIST` of the profiler's features")
	flags.StringVar(&options.Threads, "threads", record.DefaultThreads,
		"sample the threads whose names hold an item of this `LIST`")
	flags.StringVar(&options.Firefox, "firefox", "", "run this `PROGRAM` instead of the installed Firefox")
	return cmd
}

func (f *recordFlags) parseDuration(text string) error {
	duration, err := time.ParseDuration(text + "s")
	_, numberErr := strconv.ParseFloat(text, 64)
	if err != nil || numberErr != nil || duration <= 0 {
		return errors.New("want a number of seconds above 0, such as 10")
	}
	f.options.Duration = duration
	return nil
}

func (f *recordFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.options.Check(); err != nil {
		return exitError{err, exitUsage}
	}
	if f.options.Out == "-" {
		return usageErrorf("record needs a file or a folder for -o")
	}
	f.options.Args = args
	f.options.Log = cmd.ErrOrStderr()
	if cmd.Flags().Changed("runs") {
		return f.recordRuns(cmd)
	}
	var path string
	err := finishOnSignal(cmd, func(ctx context.Context, finish <-chan struct{}) (err error) {
		f.options.Finish = finish
		path, err = record.Run(ctx, f.options)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), export.Printable(path))
	if f.options.Out != "" || whyNoWindow(f.window) != nil {
		return nil
	}
	return f.window(WindowRequest{Profiles: []app.Input{{Path: path}}})
}

// recordRuns drops a run that is interrupted, because a short one would pass for a fast one.
func (f *recordFlags) recordRuns(cmd *cobra.Command) error {
	folder := cmp.Or(f.options.Out, time.Now().Format("Firefox 2006-01-02 15.04.05")+" runs")
	switch {
	case f.runs < 1:
		return usageErrorf("--runs takes a number above 0")
	case exists(folder) && !isDir(folder):
		return usageErrorf("with --runs OUT is a folder, and %q is not one", folder)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return &app.FileError{Name: folder, Err: err}
	}
	if exists(runPath(folder, 1)) {
		warnf(cmd, "%s holds runs already, and the new ones join them", folder)
	}
	errInterrupted := errors.New("interrupted; the runs that were complete are kept in " + folder)
	return interruptibly(cmd, errInterrupted, func(ctx context.Context) error {
		for run := 1; run <= f.runs; run++ {
			warnf(cmd, "recording run %d of %d", run, f.runs)
			options := f.options
			options.Out = freeRunPath(folder)
			path, err := record.Run(ctx, options)
			if err != nil {
				return fmt.Errorf("run %d of %d: %w", run, f.runs, err)
			}
			fmt.Fprintln(cmd.OutOrStdout(), export.Printable(path))
		}
		return nil
	})
}

func runPath(folder string, number int) string {
	return filepath.Join(folder, fmt.Sprintf("run-%03d.json.gz", number))
}

// freeRunPath takes the lowest free number, so that a run which was removed is replaced.
func freeRunPath(folder string) string {
	number := 1
	for exists(runPath(folder, number)) {
		number++
	}
	return runPath(folder, number)
}
