package libraries

import (
	"cmp"
	"slices"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

const (
	selfColumn = iota
	selfTimeColumn
	totalColumn
	nameColumn
	statusColumn
	archColumn
	namedColumn
	symbolsColumn
	sourceColumn
)

func columns() []table.Column {
	return []table.Column{
		selfColumn:     {Title: "Self", Width: 64, Right: true},
		selfTimeColumn: cells.TimeColumn("Self ms"),
		totalColumn:    {Title: "Total", Width: 64, Right: true},
		nameColumn:     {Title: "Library"},
		statusColumn:   {Title: "Status", Width: 124},
		archColumn:     {Title: "Arch", Width: 76},
		namedColumn:    {Title: "Named", Width: 112, Right: true, Tip: "How many of its sampled addresses have a name"},
		symbolsColumn:  {Title: "Symbols", Width: 74, Right: true},
		sourceColumn:   {Title: "From", Width: 150},
	}
}

var markIcons = map[report.Mark]paint.Icon{
	report.Ring:    paint.Ring,
	report.Dot:     paint.Dot,
	report.Diamond: paint.Diamond,
	report.Warning: paint.Warning,
	report.Cross:   paint.Cross,
}

// listedRows is the content of the table: some libraries, each of which opens into its functions.
// It never changes, and its zero value is empty.
type listedRows struct {
	result    *view.Result
	libraries []report.LibraryRow
	// functions is indexed by model.LibID.
	functions [][]analysis.FuncWeights
	tree      table.Groups
}

func newListedRows(result *view.Result, libraries []report.LibraryRow, functions [][]analysis.FuncWeights) listedRows {
	functionCount := func(group int) int { return len(functions[libraries[group].Lib]) }
	tree := table.NewGroups(len(libraries), functionCount)
	return listedRows{result: result, libraries: libraries, functions: functions, tree: tree}
}

// at returns a node's library, and its function or else nil.
func (r listedRows) at(node int32) (model.LibID, *analysis.Function) {
	group, item := r.tree.Locate(node)
	lib := r.libraries[group].Lib
	if item == table.None {
		return lib, nil
	}
	return lib, r.functions[lib][item].Function
}

// reopen returns an outline in which the libraries are open that are open in a table of older rows.
// It also returns the node to select: the function that is selected there, or else a library.
func (r listedRows) reopen(old listedRows, list *table.Table, selected model.LibID) (*table.Outline, int32) {
	wasOpen := map[model.LibID]bool{}
	for group, row := range old.libraries {
		wasOpen[row.Lib] = list.Outline().IsOpen(int32(group))
	}
	var selectedFunction *analysis.Function
	if list.Selected() != table.None {
		_, selectedFunction = old.at(list.Selected())
	}
	isSelectedFunction := func(row analysis.FuncWeights) bool { return view.SameFunction(row.Function, selectedFunction) }

	var open table.NodeSet
	selectedNode := int32(table.None)
	for group, row := range r.libraries {
		if wasOpen[row.Lib] {
			open.Add(int32(group))
		}
		if row.Lib != selected {
			continue
		}
		selectedNode = int32(group)
		item := slices.IndexFunc(r.functions[row.Lib], isSelectedFunction)
		if item >= 0 && wasOpen[row.Lib] {
			selectedNode = r.tree.Item(group, item)
		}
	}
	return table.NewOutline(r.tree, open), selectedNode
}

func (r listedRows) cell(node int32, column int) table.Cell {
	group, item := r.tree.Locate(node)
	row := &r.libraries[group]
	if item == table.None {
		return libraryCell(row, column)
	}
	return r.functionCell(&r.functions[row.Lib][item], column)
}

func (r listedRows) functionCell(row *analysis.FuncWeights, column int) table.Cell {
	switch column {
	case selfColumn:
		return cells.Share(r.result.View.Share(row.Self, row.SelfMs))
	case selfTimeColumn:
		return cells.Milliseconds(row.SelfMs)
	case totalColumn:
		return cells.Share(r.result.View.Share(row.Total, row.TotalMs))
	case nameColumn:
		cell := cells.PlacedFunction(r.result.Profile(), r.result.Labels(), row)
		cell.RunsOn = true
		return cell
	}
	return table.Cell{}
}

func libraryCell(row *report.LibraryRow, column int) table.Cell {
	lib := row.Library
	switch column {
	case selfColumn:
		return cells.Share(row.SelfShare)
	case selfTimeColumn:
		return cells.Milliseconds(row.SelfMs)
	case totalColumn:
		return cells.Share(row.TotalShare)
	case nameColumn:
		return table.Text(cmp.Or(row.Recorded.Name, "(no name)"))
	case statusColumn:
		ink := cells.Ink(theme.Current(), row.Status.Tone)
		return table.Cell{Spans: []paint.Span{{Icon: markIcons[row.Status.Mark], Text: row.Status.Word, Ink: ink}}}
	case archColumn:
		return table.Text(cmp.Or(row.Arch, report.Nothing))
	case namedColumn:
		return table.Text(report.Count(lib.Named) + " / " + report.Count(lib.Addresses))
	case symbolsColumn:
		return cells.Figure(float64(lib.Symbols))
	}
	if lib.Status == symbolicate.Embedded {
		return cells.Dim("the profile")
	}
	cell := cells.Dim(cmp.Or(report.LastPart(lib.File), report.Nothing))
	cell.Exact = lib.File
	return cell
}
