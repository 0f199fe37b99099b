package cli

import (
	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

type partRow struct {
	Name  string  `json:"name"`
	Self  float64 `json:"self"`
	Total float64 `json:"total"`
	durations
}

func newBreakdownCommand() *cobra.Command {
	var flags profileFlags
	var style styleFlags
	var limit limitFlag
	var by *choice
	cmd := &cobra.Command{
		Use:   "breakdown PROFILE",
		Short: "Split the time of scripts by package, script or origin",
		Long: `Split the time of scripts by package, script or origin.

Self counts the samples whose innermost script belongs to the row, with the native code and the
built-in functions that it calls, so the column adds up to the whole. Total counts the samples
that hold the row anywhere. The packages inside a bundle are known only from its source map.`,
		Example: `  tokay breakdown profile.json.gz --symbols dist --tab localhost:8000
  tokay breakdown profile.json.gz --by origin --no-idle`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args[0], func(o *opened) error {
				view, err := o.view(cmd)
				if err != nil {
					return err
				}
				parts, err := view.Breakdown(cmd.Context(), analysis.Grouping(by.index))
				if err != nil {
					return err
				}
				title := report.GroupingTitles[by.index]
				listed := breakdownResults(limited(parts, limit.value(style)), view, title)
				return style.print(cmd, o.withTimeNotes(listed, view))
			})
		},
	}
	// The words are in the order of the constants.
	by = addChoice(cmd.Flags(), "by", "what a row stands for", "package", "script", "origin")
	limit.register(cmd)
	style.register(cmd)
	flags.register(cmd)
	return cmd
}

func breakdownResults(parts []analysis.Part, view *analysis.View, title string) results {
	rows := make([]partRow, len(parts))
	for i, part := range parts {
		rows[i] = partRow{
			Name:      part.Name,
			Self:      part.Self,
			Total:     part.Total,
			durations: durationsOf(view, part.Weights),
		}
	}
	header := []string{">Self %", ">Self", ">" + selfMsTitle, ">Total %", ">Total", ">" + totalMsTitle, title}
	list := tableOf(parts, header, func(part analysis.Part) []string {
		return []string{
			shareCell(view, part.Self, part.SelfMs), report.Number(part.Self), msCell(view, part.SelfMs),
			shareCell(view, part.Total, part.TotalMs), report.Number(part.Total), msCell(view, part.TotalMs),
			part.Name,
		}
	})
	list.onlyInCSV = repeatedTitles(view)
	return results{json: rows, table: list}
}
