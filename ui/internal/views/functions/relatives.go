package functions

import (
	"context"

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

const (
	relativeShareColumn = iota
	relativeTimeColumn
	relativeWeightColumn
	relativeNameColumn
)

// relatives lists the callers and the callees of one function, side by side.
type relatives struct {
	host    view.Host
	box     *fyne.Container
	callers *table.Table
	callees *table.Table
	finding *task.Task
}

func newRelatives(host view.Host) *relatives {
	r := &relatives{host: host, finding: host.Task("Finding callers and callees")}
	r.callers = r.newTable("Called by", "It has no caller.")
	r.callees = r.newTable("Calls", "It calls nothing that was sampled.")
	r.box = controls.SideBySide(r.callers.Pane, r.callees.Pane)
	return r
}

func (r *relatives) newTable(title, whyEmpty string) *table.Table {
	list := r.host.Controls().Table("relatives",
		table.Column{Title: "Share", Width: 70, Right: true},
		cells.TimeColumn("ms"),
		table.Column{Title: "Samples", Width: 76, Right: true},
		table.Column{Title: title},
	)
	list.Empty = whyEmpty
	return list
}

// focusedTable returns the list that has the keyboard, or nil.
func (r *relatives) focusedTable() *table.Table {
	switch {
	case r.callers.Focused():
		return r.callers
	case r.callees.Focused():
		return r.callees
	}
	return nil
}

// update finds the relatives of a function of a result.
func (r *relatives) update(result *view.Result, function *analysis.FuncWeights) {
	r.finding.Start(func(ctx context.Context) (func(), error) {
		callers, err := result.View.Callers(ctx, function.Func)
		if err != nil {
			return nil, err
		}
		callees, err := result.View.Callees(ctx, function.Func)
		return func() {
			r.show(r.callers, result, callers, function.Weights)
			r.show(r.callees, result, callees, function.Weights)
		}, err
	})
}

// clear empties both lists, for a result in which no function is selected.
func (r *relatives) clear(result *view.Result) {
	r.finding.Stop()
	r.show(r.callers, result, nil, analysis.Weights{})
	r.show(r.callees, result, nil, analysis.Weights{})
}

func (r *relatives) show(list *table.Table, result *view.Result, rows []analysis.FuncWeights, whole analysis.Weights) {
	wholeShare := result.View.Share(whole.Total, whole.TotalMs)
	rowCells := func(at int32, column int) table.Cell {
		switch column {
		case relativeShareColumn:
			share := result.View.Share(rows[at].Total, rows[at].TotalMs)
			return cells.Share(report.Share(share, wholeShare))
		case relativeTimeColumn:
			return cells.Milliseconds(rows[at].TotalMs)
		case relativeWeightColumn:
			return cells.Figure(rows[at].Total)
		case relativeNameColumn:
			return cells.PlacedFunction(result.Colors, result.Labels(), &rows[at])
		}
		return table.Cell{}
	}
	list.Columns[relativeWeightColumn].Title, _ = report.WeightTitles(result.View.Unit())
	cells.ShowTimeColumn(list, relativeTimeColumn, result.View)
	list.OnActivate = func(at int32) { r.host.ShowFunction(rows[at].Function, viewstate.Functions) }
	list.SetRows(table.List(len(rows)), rowCells, table.None)
	list.SetTopRow(0)
}
