package compare

import (
	"context"

	"tokay/internal/app/report"
	"tokay/internal/model/runs"
	"tokay/model"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/table"
)

// newMarkersLayout has the columns of the other tables, with a marker's name and kind in the last two.
func newMarkersLayout(p *RunsPage) layout {
	columns := changeColumns(report.RunNoiseRule, "Count", "Time")
	columns = append(columns, table.Column{Title: "Marker"}, table.Column{Title: "Kind", Width: 100})
	list := p.Controls().Table("comparison of markers", columns...)
	list.Empty = "The runs have no reflows, collections or user timings in these threads."
	plan := func() builder {
		rows := p.comparison.Markers
		rowCells := func(at int32, column int) table.Cell { return markerCell(&rows[at], column) }
		return func(context.Context, *outcome) (func(), error) {
			return func() { list.SetRows(table.List(len(rows)), rowCells, table.None) }, nil
		}
	}
	return layout{pane: list.Pane, table: list, plan: plan}
}

func markerCell(row *runs.MarkerRow, column int) table.Cell {
	switch {
	case column == functionColumn:
		return table.Text(row.Name)
	case column == libraryColumn:
		return cells.Dim(string(row.Kind))
	case column < columnsPerChange:
		return changeCell(report.Amounts{}, row.Count.Change, column)
	}
	return changeCell(report.Amounts{Unit: model.UnitMilliseconds}, row.Ms.Change, column-columnsPerChange)
}
