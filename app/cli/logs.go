package cli

import (
	"bufio"
	"strings"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

type logRow struct {
	Time    float64 `json:"time"`
	Thread  int32   `json:"thread"`
	Module  string  `json:"module"`
	Level   string  `json:"level"`
	Message string  `json:"message"`
}

type logFlags struct {
	profileFlags
	json    bool
	modules []string
	level   *choice
	limit   uint
}

func newLogsCommand() *cobra.Command {
	var flags logFlags
	cmd := &cobra.Command{
		Use:   "logs PROFILE",
		Short: "Print Firefox's log messages as MOZ_LOG text",
		Long: `Print the log messages of all threads in order of time, as MOZ_LOG would have written them.

--search looks in the messages as it does in 'tokay markers'. Of the other filters only --range
and --thread count.`,
		Example: `  tokay logs profile.json.gz --level warning
  tokay logs profile.json.gz --module nsHttp,cache2 --search example.com`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.skipNames()
			return flags.run(cmd, args[0], func(o *opened) error { return flags.print(cmd, o) })
		},
	}
	cmd.Flags().StringSliceVar(&flags.modules, "module", nil, "only the modules with these `NAMES`, separated by commas")
	flags.level = addChoice(cmd.Flags(), "level", "the least important level to print",
		"verbose", "debug", "info", "warning", "error")
	cmd.Flags().UintVar(&flags.limit, "limit", 0, "print only the first `N`")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print JSON")
	flags.register(cmd)
	return cmd
}

func (f *logFlags) print(cmd *cobra.Command, o *opened) error {
	index := o.document.Markers
	threads := report.LogThreads(o.Profile, index, o.query.Threads...)
	filter := report.LogFilter{Modules: f.modules, Level: marker.ParseLogLevel(f.level.String())}
	logs, err := report.FindLogs(cmd.Context(), index, threads, filter, o.query.Search)
	if err != nil {
		return err
	}
	messages := logs.Markers
	if o.query.Range != (analysis.Range{}) {
		messages = marker.Within(messages, o.query.Range.Start, o.query.Range.End)
	}
	if len(messages) == 0 {
		warnf(cmd, "%s: %s", o.document.Input, report.WhyNoLogs(logs.Modules))
	}
	messages = limited(messages, f.limit)
	return printTo(cmd, func(w *bufio.Writer) error {
		if f.json {
			return writeJSONList(w, messages, func(m marker.Marker) any {
				entry, _ := index.Log(m)
				return logRow{m.Start - o.Profile.Meta.Start, m.Thread, entry.Module, entry.Level.String(), entry.Message}
			})
		}
		for _, m := range messages {
			// The further lines of a message are indented, so that none can pass for another message.
			indent := ""
			for line := range strings.Lines(report.LogLine(o.Profile, index, m)) {
				writeLine(w, indent+strings.TrimRight(line, "\r\n"))
				indent = hangingIndent
			}
		}
		return nil
	})
}
