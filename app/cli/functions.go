package cli

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

type functionRow struct {
	Name    string  `json:"name"`
	Library string  `json:"library"`
	Self    float64 `json:"self"`
	Total   float64 `json:"total"`
	File    string  `json:"file,omitempty"`
	RawName string  `json:"rawName,omitempty"`
	Forced  bool    `json:"forced,omitzero"`
}

func newFunctionsCommand() *cobra.Command {
	var flags profileFlags
	var style styleFlags
	var limit limitFlag
	var order *choice
	cmd := &cobra.Command{
		Use:   "functions PROFILE",
		Short: "List functions by the time spent in them",
		Long: `List functions by the time spent in them.

Self counts the samples that end in a function, and total those that hold it anywhere.
Recursion counts once.`,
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
					slices.SortStableFunc(list, func(a, b analysis.FuncWeights) int { return cmp.Compare(b.Total, a.Total) })
				}
				return style.print(cmd, functionsResults(limited(list, limit.value(style)), view.Total()))
			})
		},
	}
	limit.register(cmd)
	order = addChoice(cmd.Flags(), "sort", "the weight to sort by", "self", "total")
	style.register(cmd)
	flags.register(cmd)
	return cmd
}

func functionsResults(list []analysis.FuncWeights, total float64) results {
	rows := make([]functionRow, len(list))
	for i, item := range list {
		fn := item.Function
		rows[i] = functionRow{Name: fn.Name, Library: fn.Library, Self: item.Self, Total: item.Total, File: fn.File, Forced: fn.Forced}
		if fn.RawName != fn.Name {
			rows[i].RawName = fn.RawName
		}
	}
	header := []string{">Self %", ">Self", ">Total %", ">Total", "Library", "Function"}
	return results{json: rows, table: tableOf(list, header, func(row analysis.FuncWeights) []string {
		return []string{
			percent(row.Self, total), report.Number(row.Self), percent(row.Total, total), report.Number(row.Total),
			origin(row.Function), row.Function.Name,
		}
	})}
}

// origin is a function's library, or the last part of its script's URL.
func origin(fn *analysis.Function) string {
	switch {
	case fn.Forced:
		return fn.Library + " (forced)"
	case fn.Library != "" || fn.File == "":
		return fn.Library
	}
	script, _, _ := strings.Cut(fn.File, "?")
	return path.Base(script)
}
