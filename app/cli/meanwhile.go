package cli

import (
	"bufio"
	"strconv"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

type meanwhileJSON struct {
	Waits   int            `json:"waits"`
	Ms      float64        `json:"ms"`
	Threads []threadRunRow `json:"threads"`
}

type threadRunRow struct {
	Thread     int     `json:"thread"`
	Name       string  `json:"name"`
	RunningMs  float64 `json:"runningMs"`
	Function   string  `json:"function"`
	FunctionMs float64 `json:"functionMs"`
}

func newMeanwhileCommand() *cobra.Command {
	var flags profileFlags
	var style styleFlags
	var limit limitFlag
	var names namesFlag
	cmd := &cobra.Command{
		Use:   "meanwhile PROFILE --thread T",
		Short: "List what the other threads ran while one waited",
		Long: `List what the other threads ran while one waited.

The filters choose the samples, and the waits are those of them that were mostly off the CPU.
Each row has a thread's running time during the waits, and the function that had most of it.
A thread that ran meanwhile need not be the one that was waited for.`,
		Example: `  tokay meanwhile profile.json.gz --thread 3 --no-idle
  tokay meanwhile profile.json.gz --thread GeckoMain --search pthread_mutex_lock --range 1500-2250`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.threads == nil {
				return usageErrorf("name the thread that waited with --thread; 'tokay info' lists them")
			}
			return flags.run(cmd, args[0], func(o *opened) error {
				view, err := o.view(cmd)
				if err != nil {
					return err
				}
				meanwhile, err := view.Tree(false).Samples(analysis.Root).Meanwhile(cmd.Context())
				if err != nil {
					return err
				}
				meanwhile.Threads = limited(meanwhile.Threads, limit.value(style))
				return style.print(cmd, names.withNote(meanwhileResults(meanwhile, view, &names, style)))
			})
		},
	}
	limit.register(cmd)
	style.register(cmd)
	names.register(cmd)
	flags.register(cmd)
	return cmd
}

func meanwhileResults(meanwhile analysis.Meanwhile, view *analysis.View, names *namesFlag, style styleFlags) results {
	rows := make([]threadRunRow, len(meanwhile.Threads))
	for i, run := range meanwhile.Threads {
		rows[i] = threadRunRow{
			Thread:     run.Thread,
			Name:       report.ThreadsLabel(view.Analyzer().Profile(), []int{run.Thread}),
			RunningMs:  run.RunningMs,
			Function:   names.inData(run.Function),
			FunctionMs: run.FunctionMs,
		}
	}
	header := []string{">Index", "Thread", ">" + runningMsTitle, ">Function ms", "Function"}
	list := table{header: header, rows: len(rows), cells: func(index int) []string {
		row := rows[index]
		return []string{
			strconv.Itoa(row.Thread), row.Name, milliseconds(row.RunningMs), milliseconds(row.FunctionMs),
			names.inTable(meanwhile.Threads[index].Function, style),
		}
	}}
	text := func(w *bufio.Writer) {
		writeLine(w, report.DescribeMeanwhile(meanwhile))
		if len(rows) > 0 {
			writeLine(w, "")
			list.writeText(w)
		}
		writeFootnotes(w, report.DescribeCPUEvidence(view.CPUEvidence()))
	}
	return results{json: meanwhileJSON{len(meanwhile.Waits), meanwhile.Ms, rows}, table: list, text: text}
}
