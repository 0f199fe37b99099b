package cli

import (
	"bufio"
	"strconv"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
)

// counterRow is a counter with its totals, as JSON has it.
type counterRow struct {
	Index    int    `json:"index"`
	Name     string `json:"name"`
	Label    string `json:"label"`
	Category string `json:"category"`
	Process  string `json:"process"`
	PID      string `json:"pid"`
	Unit     string `json:"unit"`
	report.CounterTotals

	summary string
}

func newCountersCommand() *cobra.Command {
	var flags profileFlags
	var style styleFlags
	cmd := &cobra.Command{
		Use:   "counters PROFILE",
		Short: "Sum up memory, bandwidth, power and other counters",
		Long: `Sum up each counter in its own unit: the change in memory, the bytes transferred, or the energy
and the mean power. Bandwidth and power also get an estimate of their CO2e.

Of the filters only --range, --tab and --thread count, and a thread stands for its whole process.`,
		Example: `  tokay counters profile.json.gz
  tokay counters profile.json.gz --range 1500-2250 --json`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.skipNames()
			return flags.run(cmd, args[0], func(o *opened) error {
				rows := counterRows(o)
				switch {
				case len(o.Profile.Counters) == 0:
					warnf(cmd, "%s: no counter was recorded; Firefox's features memory, bandwidth and power add them",
						o.document.Input)
				case len(rows) == 0:
					warnf(cmd, "%s: the processes of those threads have no counter", o.document.Input)
				}
				return style.print(cmd, counterResults(rows))
			})
		},
	}
	style.register(cmd)
	flags.register(cmd)
	return cmd
}

func counterRows(o *opened) []counterRow {
	var rows []counterRow
	for _, index := range report.CountersOf(o.Profile, o.query.Threads) {
		recorded := &o.Profile.Counters[index]
		counter := report.NewCounter(o.Profile, index)
		totals := counter.Totals(o.query.Range)
		rows = append(rows, counterRow{
			Index:         index,
			Name:          recorded.Name,
			Label:         counter.Label,
			Category:      recorded.Category,
			Process:       counter.Process(),
			PID:           recorded.PID,
			Unit:          counter.Unit,
			CounterTotals: totals,
			summary:       counter.Summary(totals),
		})
	}
	return rows
}

// counterResults gives people each counter's totals in words, and spreadsheets a column for each figure.
func counterResults(rows []counterRow) results {
	inWords := tableOf(rows, []string{">PID", "Process", "Counter", "Totals"}, func(row counterRow) []string {
		return []string{row.PID, row.Process, row.Label, row.summary}
	})
	header := []string{
		"PID", "Process", "Counter", "Unit", "Samples", "Total",
		"Per second", "Swing", "Operations", "Wh", "W", "g CO2e", "CPU ms",
	}
	inFigures := tableOf(rows, header, func(row counterRow) []string {
		cells := []string{row.PID, row.Process, row.Label, row.Unit, strconv.Itoa(row.Samples), report.Exact(row.Total)}
		figures := []*float64{row.PerSecond, row.Swing, row.Operations, row.WattHours, row.Watts, row.GramsCO2e, row.CPUMs}
		for _, figure := range figures {
			cells = append(cells, exactOrEmpty(figure))
		}
		return cells
	})
	return results{json: rows, table: inFigures, text: func(w *bufio.Writer) { inWords.writeText(w) }}
}

func exactOrEmpty(figure *float64) string {
	if figure == nil {
		return ""
	}
	return report.Exact(*figure)
}
