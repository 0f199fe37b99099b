package cli

import (
	"bufio"
	"slices"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

type functionRow struct {
	Name    string  `json:"name"`
	Library string  `json:"library"`
	Self    float64 `json:"self"`
	Total   float64 `json:"total"`
	durations
	startJSON
	RawName string `json:"rawName,omitempty"`
	Forced  bool   `json:"forced,omitzero"`
}

func newFunctionsCommand() *cobra.Command {
	var flags profileFlags
	var style styleFlags
	var limit limitFlag
	var names namesFlag
	var order *choice
	cmd := &cobra.Command{
		Use:   "functions PROFILE",
		Short: "List functions by the time spent in them",
		Long: `List functions by the time spent in them.

Self counts the samples that end in a function, and total those that hold it anywhere.
Recursion counts once. The order and the shares follow the milliseconds that they stand for.`,
		Example: `  tokay functions profile.json.gz --no-idle --symbols obj/dist/bin
  tokay functions profile.json.gz --implementation js --sort total --limit 10
  tokay functions profile.json.gz --csv > functions.csv`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args[0], func(o *opened) error {
				view, err := o.view(cmd)
				if err != nil {
					return err
				}
				list, err := view.FunctionList(cmd.Context())
				if err != nil {
					return err
				}
				if order.String() == "total" {
					list = slices.Clone(list)
					slices.SortStableFunc(list, func(a, b analysis.FuncWeights) int {
						return analysis.ByTotal(a.Weights, b.Weights)
					})
				}
				listed := functionsResults(limited(list, limit.value(style)), view, &names, style)
				return style.print(cmd, o.withTimeNotes(names.withNote(listed), view))
			})
		},
	}
	limit.register(cmd)
	order = addChoice(cmd.Flags(), "sort", "the time to sort by", "self", "total")
	style.register(cmd)
	names.register(cmd)
	flags.register(cmd)
	return cmd
}

func functionsResults(list []analysis.FuncWeights, view *analysis.View, names *namesFlag, style styleFlags) results {
	rows := make([]functionRow, len(list))
	for i, item := range list {
		fn := item.Function
		rows[i] = functionRow{
			Name:      names.inData(fn),
			Library:   fn.Library,
			Self:      item.Self,
			Total:     item.Total,
			durations: durationsOf(view, item.Weights),
			startJSON: startOf(fn),
			Forced:    fn.Forced,
		}
		if fn.RawName != fn.Name {
			rows[i].RawName = fn.RawName
		}
	}
	header := []string{
		">Self %", ">Self", ">" + selfMsTitle, ">Total %", ">Total", ">" + totalMsTitle, "Library", "Function",
	}
	functions := tableOf(list, header, func(row analysis.FuncWeights) []string {
		return []string{
			shareCell(view, row.Self, row.SelfMs), report.Number(row.Self), msCell(view, row.SelfMs),
			shareCell(view, row.Total, row.TotalMs), report.Number(row.Total), msCell(view, row.TotalMs),
			origin(view.Functions().Labels(), row.Function), names.inTable(row.Function, style),
		}
	})
	functions.onlyInCSV = repeatedTitles(view)
	functions.lastInCSV = []string{selfMsTitle, totalMsTitle}
	text := func(w *bufio.Writer) { withWaitingColumn(functions, list, view).writeText(w) }
	return results{json: rows, table: functions, text: text}
}

// withWaitingColumn adds how much of each function's self time was waiting, if the view has waiting outside
// idle categories beside its running.
func withWaitingColumn(functions table, list []analysis.FuncWeights, view *analysis.View) table {
	split := view.CPUSplit()
	if split.BlockedMs == 0 || split.RunningMs == 0 {
		return functions
	}
	column := slices.Index(functions.header, ">"+selfMsTitle) + 1
	self := view.SelfSplits()
	wider := functions
	wider.header = slices.Insert(slices.Clone(functions.header), column, ">"+waitingMsTitle)
	wider.cells = func(row int) []string {
		return slices.Insert(functions.cells(row), column, milliseconds(self[list[row].Func].WaitingMs()))
	}
	return wider
}
