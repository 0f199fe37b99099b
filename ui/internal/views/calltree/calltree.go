// Package calltree is the Call Tree view and the Inverted view, which show the same kind of table.
// Like every view, it reaches the page only through view.Host.
package calltree

import (
	"context"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/table"
	"tokay/ui/internal/view"
)

// Spec is the tree whose roots are the outermost callers.
var Spec = view.Spec{
	ID:         viewstate.CallTree,
	Title:      "Call Tree",
	Needs:      report.HasStacks,
	HasNodes:   true,
	Searchable: true,
	Invert:     func(state *viewstate.State) { state.View = viewstate.Inverted },
	New:        func(host view.Host) view.View { return newTreeView(host, false) },
}

// InvertedSpec is the tree whose roots are the functions that spent the time.
var InvertedSpec = view.Spec{
	ID:         viewstate.Inverted,
	Title:      "Inverted",
	Needs:      report.HasStacks,
	HasNodes:   true,
	Searchable: true,
	Invert:     func(state *viewstate.State) { state.View = viewstate.CallTree },
	New:        func(host view.Host) view.View { return newTreeView(host, true) },
}

const (
	shareColumn = iota
	totalTimeColumn
	totalColumn
	selfTimeColumn
	selfColumn
	functionColumn
	libraryColumn
)

type treeView struct {
	host     view.Host
	inverted bool
	table    *table.Table
	shown    *view.Result
	waits    *cells.WaitTags
	// wanted marks each row that was on show when the user last opened or closed one. Keeping these,
	// and not the rows of each later result, brings back a branch that a range had hidden.
	wanted []analysis.Anchor
}

func newTreeView(host view.Host, inverted bool) *treeView {
	v := &treeView{host: host, inverted: inverted, waits: cells.NewWaitTags(host.FollowUpTask())}
	v.table = host.Controls().Table("tree",
		table.Column{Title: "Total", Width: 78, Right: true, Tip: "The share of all that is in view, callees included"},
		cells.TimeColumn("Total ms"),
		table.Column{Title: "Samples", Width: 76, Right: true, Tip: "In this function and all that it calls"},
		cells.TimeColumn("Self ms"),
		table.Column{Title: "Self", Width: 72, Right: true, Tip: "In this function itself"},
		table.Column{Title: "Function"},
		table.Column{Title: "Library", Width: 170},
	)
	v.table.OnSelect = func(node int32) { host.SelectNode(v.shown, analysis.NodeID(node)) }
	v.table.OnActivate = func(int32) { host.ShowSource() }
	v.table.OnContext = func(_ int32, at fyne.Position) { host.ShowNodeMenu(at) }
	cells.EnableOpenAll(v.table, host.Task("Opening every row"))
	return v
}

func (v *treeView) Object() fyne.CanvasObject { return v.table.Pane }
func (v *treeView) Focus()                    { v.table.Focus() }
func (v *treeView) Table() *table.Table       { return v.table }

func (v *treeView) Plan(request *view.Request) view.Builder {
	request.Inverted = v.inverted
	before := v.captureRows(request)
	return func(ctx context.Context, result *view.Result) (func(), error) {
		wanted := before.wantedRows(ctx)
		outline := openRows(ctx, result, wanted)
		selectedRow := outline.Row(int32(result.Node))
		topRow := before.topRowIn(result, outline)
		return func() {
			if before.editedSince(v.table) {
				v.host.Refresh()
				return
			}
			v.wanted = wanted
			scrolledSince := v.table.TopRow() - before.topRow
			v.show(result, outline, selectedRow, topRow+scrolledSince)
		}, ctx.Err()
	}
}

func (v *treeView) show(result *view.Result, outline *table.Outline, selectedRow, topRow int) {
	v.shown = result
	v.table.Empty = result.WhyEmpty()
	totalTitle, selfTitle := report.WeightTitles(result.View.Unit())
	v.table.Columns[totalColumn].Title = totalTitle
	v.table.Columns[selfColumn].Title = selfTitle
	cells.ShowTimeColumn(v.table, totalTimeColumn, result.View)
	cells.ShowTimeColumn(v.table, selfTimeColumn, result.View)
	v.table.SetRows(outline, nodeCells(result, v.waits), selectedRow)
	v.waits.Follow(result.View, v.table)
	v.table.SetTopRow(topRow)
	if result.Reveal && selectedRow != table.None {
		v.table.Reveal(selectedRow, 4)
	}
}

func nodeCells(result *view.Result, waits *cells.WaitTags) table.Cells {
	return func(id int32, column int) table.Cell {
		node := result.Tree.Node(analysis.NodeID(id))
		switch column {
		case shareColumn:
			return cells.Share(result.View.Share(node.Total, node.TotalMs))
		case totalTimeColumn:
			return cells.Milliseconds(node.TotalMs)
		case selfTimeColumn:
			return cells.Milliseconds(node.SelfMs)
		case totalColumn:
			return cells.Figure(node.Total)
		case selfColumn:
			return cells.Figure(node.Self)
		case functionColumn:
			swatch := cells.CallSwatch(result.Colors, node.Function, node.Category)
			cell := cells.Function(swatch, result.Labels(), node.Function, node.Inlined)
			return waits.Add(cell, result.View, node.Func, node.Weights())
		case libraryColumn:
			return cells.Origin(result.Labels(), node.Function)
		}
		return table.Cell{}
	}
}
