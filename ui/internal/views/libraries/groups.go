package libraries

import (
	"context"
	"slices"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/view"
)

// subject identifies a group from one result to the next. At most one of its fields is set.
type subject struct {
	lib    model.LibID // or model.None
	script string      // as report.ScriptKey gives it
	part   string
}

var noSubject = subject{lib: model.None}

// group is a top row of the table: a library, a script, or a part of a breakdown.
type group struct {
	subject
	name string
	analysis.Weights
	functions []analysis.FuncWeights
	// At most one of these is set.
	libraryRow *report.LibraryRow
	scriptRow  *report.ScriptRow
}

// grouping is one of the ways in which the view can list time.
type grouping struct {
	// option is the value of viewstate.GroupingOption, which is stored.
	option string
	label  string
	by     analysis.Grouping
}

// groupings lists the libraries and scripts first, and then the breakdowns.
var groupings = []grouping{
	{label: "Libraries and scripts"},
	{"package", "By package", analysis.ByPackage},
	{"script", "By script", analysis.ByScript},
	{"origin", "By origin", analysis.ByOrigin},
}

func groupingOf(state viewstate.State) grouping {
	option := state.Option(viewstate.GroupingOption)
	index := slices.IndexFunc(groupings, func(each grouping) bool { return each.option == option })
	return groupings[max(0, index)]
}

func (g grouping) isBreakdown() bool { return g.option != "" }

// subset says which libraries and scripts are listed. The selected one is listed in any case.
type subset int

const (
	sampledFiles subset = iota
	troubledFiles
	allFiles
	subsetCount
)

func (s subset) holds(isSampled bool, status report.Status) bool {
	switch s {
	case sampledFiles:
		return isSampled
	case troubledFiles:
		return status.NeedsAttention
	}
	return true
}

// listRows returns the rows of a result, in the grouping that its state asks for.
func listRows(ctx context.Context, result *view.Result, listed subset, selected subject) (listedRows, error) {
	wanted := groupingOf(result.State)
	if wanted.isBreakdown() {
		groups, err := listParts(ctx, result, wanted.by)
		return newListedRows(result, groups, report.SummarizeBreakdown(result.View, result.Query.Threads)), err
	}
	libraries, err := report.Libraries(ctx, result.Snapshot, result.View)
	if err != nil {
		return listedRows{}, err
	}
	groups, err := listFiles(ctx, result, libraries, listed, selected)
	return newListedRows(result, groups, report.SummarizeLibraries(libraries)), err
}

// listFiles returns libraries and scripts together, those with the most self time first.
func listFiles(
	ctx context.Context, result *view.Result, libraries []report.LibraryRow, listed subset, selected subject,
) ([]group, error) {
	scripts, err := report.Scripts(ctx, result.Snapshot, result.View)
	if err != nil {
		return nil, err
	}
	functions, err := result.View.FunctionList(ctx)
	if err != nil {
		return nil, err
	}
	ofLibrary := make([][]analysis.FuncWeights, len(libraries))
	ofScript := map[string][]analysis.FuncWeights{}
	for _, row := range functions {
		if lib := row.Function.Lib; lib != model.None {
			ofLibrary[lib] = append(ofLibrary[lib], row)
		} else {
			ofScript[row.Function.Script] = append(ofScript[row.Function.Script], row)
		}
	}

	var groups []group
	for _, row := range libraries {
		each := group{subject: subject{lib: row.Lib}, name: row.Recorded.Name, Weights: row.Weights, libraryRow: &row}
		each.functions = ofLibrary[row.Lib]
		if each.subject == selected || listed.holds(row.Sampled(), row.Status) {
			groups = append(groups, each)
		}
	}
	for _, row := range scripts {
		each := group{subject: noSubject, name: row.Name, Weights: row.Weights, scriptRow: &row}
		each.script = report.ScriptKey(row.Script)
		each.functions = ofScript[row.URL]
		if each.subject == selected || listed.holds(row.Sampled(), row.Status) {
			groups = append(groups, each)
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return analysis.BySelf(a.Weights, b.Weights) })
	return groups, nil
}

func listParts(ctx context.Context, result *view.Result, by analysis.Grouping) ([]group, error) {
	parts, err := result.View.Breakdown(ctx, by)
	var groups []group
	for _, part := range parts {
		groups = append(groups, group{
			subject:   subject{lib: model.None, part: part.Name},
			name:      part.Name,
			Weights:   part.Weights,
			functions: part.Functions,
		})
	}
	return groups, err
}
