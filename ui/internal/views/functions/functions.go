// Package functions is the Functions view: a flat list, with the callers and callees of the selected
// function under it. Like every view, it reaches the page only through view.Host.
package functions

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
)

// Spec describes the view.
var Spec = view.Spec{
	ID:             viewstate.Functions,
	Title:          "Functions",
	Needs:          report.HasStacks,
	HasNodes:       true,
	ListsFunctions: true,
	Searchable:     true,
	Invert:         func(state *viewstate.State) { state.View = viewstate.Inverted },
	New:            newFunctionsView,
}

const (
	selfShareColumn = iota
	selfTimeColumn
	selfColumn
	totalShareColumn
	totalTimeColumn
	totalColumn
	functionColumn
	libraryColumn
)

const recursionTip = "A sample counts once, however often the function recurses"

type functionsView struct {
	host      view.Host
	content   fyne.CanvasObject
	table     *table.Table
	relatives *relatives
	selecting *task.Task
	waits     *cells.WaitTags

	shown *view.Result
	rows  []analysis.FuncWeights
	// clicked is the function that the user chose, until its heaviest call has been found.
	clicked *analysis.Function
}

func newFunctionsView(host view.Host) view.View {
	v := &functionsView{host: host, relatives: newRelatives(host), selecting: host.Task("Finding the function")}
	v.waits = cells.NewWaitTags(host.FollowUpTask())
	v.table = host.Controls().Table("functions",
		table.Column{Title: "Self %", Width: 78, Right: true},
		cells.TimeColumn("Self ms"),
		table.Column{Title: "Self", Width: 76, Right: true},
		table.Column{Title: "Total %", Width: 78, Right: true},
		cells.TimeColumn("Total ms"),
		table.Column{Title: "Samples", Width: 84, Right: true, Tip: recursionTip},
		table.Column{Title: "Function"},
		table.Column{Title: "Library", Width: 170},
	)
	v.table.SortByTitles(selfShareColumn, host.Refresh)
	v.table.OnSelect = func(row int32) { v.selectFunction(&v.rows[row]) }
	v.table.OnActivate = func(row int32) { host.ShowFunction(v.rows[row].Function, viewstate.CallTree) }
	v.table.OnContext = func(_ int32, at fyne.Position) {
		v.WhenSelected(func() { host.ShowNodeMenu(at) })
	}
	const shareOfWindow = 0.18
	height := func() float32 { return shareOfWindow * host.Controls().Canvas.Size().Height }
	split := host.Controls().GrowingSplit("relatives", controls.Bottom, height, v.relatives.box, v.table.Pane)
	split.LeastHeight = 220 // With the code panel open in a small window, the list needs all that is left.
	v.content = split.Container
	return v
}

func (v *functionsView) Object() fyne.CanvasObject { return v.content }
func (v *functionsView) Focus()                    { v.table.Focus() }
func (v *functionsView) WhenSelected(next func())  { v.selecting.WhenFree(next) }

func (v *functionsView) Table() *table.Table {
	return cmp.Or(v.relatives.focusedTable(), v.table)
}

func (v *functionsView) Plan(*view.Request) view.Builder {
	sorted := table.Sorter(v.table, compareRows)
	return func(ctx context.Context, result *view.Result) (func(), error) {
		rows, err := result.View.FunctionList(ctx)
		if err != nil {
			return nil, err
		}
		rows = sorted(rows)
		if !result.State.Selection.Picked && len(rows) > 0 {
			result.Node, err = result.Tree.HeaviestOf(ctx, rows[0].Func)
		}
		selected := result.Function()
		selectedRow := slices.IndexFunc(rows, func(row analysis.FuncWeights) bool { return row.Function == selected })
		return func() { v.show(result, rows, selectedRow) }, err
	}
}

func compareRows(column int, a, b *analysis.FuncWeights) int {
	switch column {
	case selfShareColumn, selfTimeColumn:
		return analysis.BySelf(b.Weights, a.Weights) // BySelf puts the greatest first.
	case totalShareColumn, totalTimeColumn:
		return analysis.ByTotal(b.Weights, a.Weights)
	case selfColumn:
		return cmp.Compare(a.Self, b.Self)
	case totalColumn:
		return cmp.Compare(a.Total, b.Total)
	case functionColumn:
		return cmp.Compare(a.Function.Name, b.Function.Name)
	}
	byLibrary := cmp.Compare(a.Function.Library, b.Function.Library)
	return cmp.Or(byLibrary, cmp.Compare(a.Function.File, b.Function.File))
}

func (v *functionsView) show(result *view.Result, rows []analysis.FuncWeights, selectedRow int) {
	selectionMoved := !view.SameFunction(v.shown.Function(), result.Function())
	v.shown = result
	v.rows = rows
	// A click that came while the result was on its way counts for more than the result's selection.
	clickedRow := v.takeClickedRow()
	if clickedRow != table.None {
		selectedRow = clickedRow
	}

	totalTitle, selfTitle := report.WeightTitles(result.View.Unit())
	v.table.Columns[totalColumn].Title = totalTitle
	v.table.Columns[selfColumn].Title = selfTitle
	cells.ShowTimeColumn(v.table, totalTimeColumn, result.View)
	cells.ShowTimeColumn(v.table, selfTimeColumn, result.View)
	v.table.Empty = result.WhyEmpty()
	v.table.SetRows(table.List(len(rows)), rowCells(result, rows, v.waits), selectedRow)
	v.waits.Follow(result.View, v.table)
	if selectedRow == table.None {
		v.relatives.clear(result)
		return
	}
	if result.Reveal || selectionMoved {
		v.table.Reveal(selectedRow, 3)
	}
	if clickedRow != table.None {
		v.selectFunction(&rows[selectedRow])
	} else {
		v.relatives.update(result, &rows[selectedRow])
	}
}

// takeClickedRow returns the row of the clicked function, or table.None, and forgets the click.
func (v *functionsView) takeClickedRow() int {
	clicked := v.clicked
	v.clicked = nil
	if clicked == nil {
		return table.None
	}
	return slices.IndexFunc(v.rows, func(row analysis.FuncWeights) bool {
		return view.SameFunction(row.Function, clicked)
	})
}

func rowCells(result *view.Result, rows []analysis.FuncWeights, waits *cells.WaitTags) table.Cells {
	return func(at int32, column int) table.Cell {
		row := &rows[at]
		switch column {
		case selfShareColumn:
			return cells.Share(result.View.Share(row.Self, row.SelfMs))
		case selfTimeColumn:
			return cells.Milliseconds(row.SelfMs)
		case selfColumn:
			return cells.Figure(row.Self)
		case totalShareColumn:
			return cells.Share(result.View.Share(row.Total, row.TotalMs))
		case totalTimeColumn:
			return cells.Milliseconds(row.TotalMs)
		case totalColumn:
			return cells.Figure(row.Total)
		case functionColumn:
			cell := cells.ListedFunction(result.Colors, result.Labels(), row)
			return waits.Add(cell, result.View, row.Func, row.Weights)
		case libraryColumn:
			return cells.Origin(result.Labels(), row.Function)
		}
		return table.Cell{}
	}
}

// selectFunction makes a function's heaviest call the selection that all views share.
func (v *functionsView) selectFunction(row *analysis.FuncWeights) {
	result := v.shown
	v.clicked = row.Function
	v.selecting.Start(func(ctx context.Context) (func(), error) {
		node, err := result.Tree.HeaviestOf(ctx, row.Func)
		return func() {
			v.clicked = nil
			v.host.SelectNode(result, node)
		}, err
	})
	v.relatives.update(result, row)
}
