package libraries

import (
	"cmp"
	"slices"

	"tokay/internal/app/report"
	"tokay/internal/symbolicate/scripts"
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

const namedTip = "How many of a library's sampled addresses, or of a script's functions, have a name"

func columns() []table.Column {
	return []table.Column{
		selfColumn:     {Title: "Self", Width: 64, Right: true},
		selfTimeColumn: cells.TimeColumn("Self ms"),
		totalColumn:    {Title: "Total", Width: 64, Right: true},
		nameColumn:     {Title: "Library"},
		statusColumn:   {Title: "Status", Width: 124},
		archColumn:     {Title: "Arch", Width: 76},
		namedColumn:    {Title: "Named", Width: 84, Right: true, Tip: namedTip},
		symbolsColumn:  {Title: "Symbols", Width: 74, Right: true},
		sourceColumn:   {Title: "From", Width: 116},
	}
}

var markIcons = map[report.Mark]paint.Icon{
	report.Ring:    paint.Ring,
	report.Dot:     paint.Dot,
	report.Diamond: paint.Diamond,
	report.Warning: paint.Warning,
	report.Cross:   paint.Cross,
}

// listedRows is the content of the table: some groups, each of which opens into its functions.
// It never changes, and its zero value is empty.
type listedRows struct {
	result *view.Result
	groups []group
	tree   table.Groups
	// summary is the line for the status bar. It also counts the libraries that are not listed.
	summary string
}

func newListedRows(result *view.Result, groups []group, summary string) listedRows {
	functionCount := func(index int) int { return len(groups[index].functions) }
	tree := table.NewGroups(len(groups), functionCount)
	return listedRows{result: result, groups: groups, tree: tree, summary: summary}
}

// at returns a node's group, and its function or else nil.
func (r listedRows) at(node int32) (*group, *analysis.Function) {
	index, item := r.tree.Locate(node)
	each := &r.groups[index]
	if item == table.None {
		return each, nil
	}
	return each, each.functions[item].Function
}

// reopen returns an outline in which the groups are open that are open in a table of older rows.
// It also returns the node to select: the function that is selected there, or else a group.
func (r listedRows) reopen(old listedRows, list *table.Table, selected subject) (*table.Outline, int32) {
	wasOpen := map[subject]bool{}
	for index, each := range old.groups {
		wasOpen[each.subject] = list.Outline().IsOpen(int32(index))
	}
	var selectedFunction *analysis.Function
	if list.Selected() != table.None {
		_, selectedFunction = old.at(list.Selected())
	}
	isSelectedFunction := func(row analysis.FuncWeights) bool {
		return view.SameFunction(row.Function, selectedFunction)
	}

	var open table.NodeSet
	selectedNode := int32(table.None)
	for index, each := range r.groups {
		if wasOpen[each.subject] {
			open.Add(int32(index))
		}
		if each.subject != selected {
			continue
		}
		selectedNode = int32(index)
		item := slices.IndexFunc(each.functions, isSelectedFunction)
		if item >= 0 && wasOpen[each.subject] {
			selectedNode = r.tree.Item(index, item)
		}
	}
	return table.NewOutline(r.tree, open), selectedNode
}

func (r listedRows) cell(node int32, column int) table.Cell {
	index, item := r.tree.Locate(node)
	each := &r.groups[index]
	switch {
	case item != table.None:
		return r.functionCell(&each.functions[item], column)
	case column < nameColumn:
		return r.weightCell(each.Weights, column)
	case column == nameColumn:
		return table.Text(cmp.Or(each.name, "(no name)"))
	case each.libraryRow != nil:
		return libraryCell(each.libraryRow, column)
	case each.scriptRow != nil:
		return scriptCell(each.scriptRow, column)
	}
	return table.Cell{}
}

func (r listedRows) functionCell(row *analysis.FuncWeights, column int) table.Cell {
	if column != nameColumn {
		return r.weightCell(row.Weights, column)
	}
	cell := cells.PlacedFunction(r.result.Colors, r.result.Labels(), row)
	cell.RunsOn = true
	return cell
}

func (r listedRows) weightCell(weights analysis.Weights, column int) table.Cell {
	switch column {
	case selfColumn:
		return cells.Share(r.result.View.Share(weights.Self, weights.SelfMs))
	case selfTimeColumn:
		return cells.Milliseconds(weights.SelfMs)
	case totalColumn:
		return cells.Share(r.result.View.Share(weights.Total, weights.TotalMs))
	}
	return table.Cell{}
}

func statusCell(status report.Status) table.Cell {
	ink := cells.Ink(theme.Current(), status.Tone)
	return table.Cell{Spans: []paint.Span{{Icon: markIcons[status.Mark], Text: status.Word, Ink: ink}}}
}

// fileCell shows where names come from.
func fileCell(status symbolicate.Status, file string) table.Cell {
	if status == symbolicate.Embedded || file == scripts.InlinePath {
		return cells.Dim("the profile")
	}
	cell := cells.Dim(cmp.Or(report.LastPart(file), report.Nothing))
	cell.Exact = file
	return cell
}

func scriptCell(row *report.ScriptRow, column int) table.Cell {
	script := row.Script
	switch column {
	case statusColumn:
		return statusCell(row.Status)
	case archColumn:
		return cells.Dim("script")
	case namedColumn:
		if script.Names == nil && !script.Minified {
			return table.Text(report.Nothing) // It has its own names, and needs no map.
		}
		return table.Text(report.Count(script.Named) + " / " + report.Count(script.Functions))
	case symbolsColumn:
		return cells.Figure(0)
	}
	return fileCell(script.Status, script.File)
}

func libraryCell(row *report.LibraryRow, column int) table.Cell {
	lib := row.Library
	switch column {
	case statusColumn:
		return statusCell(row.Status)
	case archColumn:
		return table.Text(cmp.Or(row.Arch, report.Nothing))
	case namedColumn:
		return table.Text(report.Count(lib.Named) + " / " + report.Count(lib.Addresses))
	case symbolsColumn:
		return cells.Figure(float64(lib.Symbols))
	}
	return fileCell(lib.Status, lib.File)
}
