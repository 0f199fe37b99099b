package compare

import (
	"cmp"
	"image/color"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/widgets"
)

// A change takes three columns.
const (
	beforeColumn = iota
	afterColumn
	differenceColumn
	columnsPerChange
)

// A table has two changes, and then these.
const (
	functionColumn = 2*columnsPerChange + iota
	libraryColumn
)

// changeColumns returns the columns of two kinds of change, such as "Self" and "Total".
func changeColumns(noiseRule, first, second string) []table.Column {
	var columns []table.Column
	for _, kind := range []string{first, second} {
		columns = append(columns,
			table.Column{Title: kind + " before", Width: 100, Right: true},
			table.Column{Title: kind + " after", Width: 90, Right: true},
			table.Column{Title: kind + " change", Width: 130, Right: true, Tip: noiseRule},
		)
	}
	return columns
}

func newChangeTable(factory *widgets.Factory, noiseRule, first, second string) *table.Table {
	columns := changeColumns(noiseRule, first, second)
	columns = append(columns, table.Column{Title: "Function"}, table.Column{Title: "Library", Width: 150})
	list := factory.Table("comparison", columns...)
	list.Empty = nothingToCompare
	return list
}

// changeRow is what one row of such a table shows.
type changeRow struct {
	function *analysis.Function
	category model.CategoryID
	first    diff.Change
	second   diff.Change
}

func (r changeRow) cell(found *outcome, column int) table.Cell {
	switch {
	case column == functionColumn:
		return cells.Function(cells.Swatch(found.profile, r.category), found.labels, r.function, false)
	case column == libraryColumn:
		return cells.Origin(found.labels, r.function)
	case column < columnsPerChange:
		return changeCell(found.amounts, r.first, column)
	}
	return changeCell(found.amounts, r.second, column-columnsPerChange)
}

// figureOf returns what one of a change's three columns holds.
func figureOf(change diff.Change, column int) float64 {
	switch column {
	case beforeColumn:
		return change.Before
	case afterColumn:
		return change.After
	}
	return change.Delta()
}

func changeCell(amounts report.Amounts, change diff.Change, column int) table.Cell {
	figure := figureOf(change, column)
	cell := table.Cell{Exact: report.Exact(figure)}
	if column != differenceColumn {
		cell.Spans = paint.Plain(amounts.Plain(figure))
		return cell
	}
	palette := theme.Current()
	if report.TrendOf(change) == report.WithinNoise {
		cell.Spans = append(cell.Spans, paint.Span{Text: "noise", Tag: true, Ink: palette.Dim})
	}
	cell.Spans = append(cell.Spans, paint.Span{Text: amounts.Signed(change), Ink: changeInk(palette, change)})
	return cell
}

// changeInk is red for growth and blue for a gain.
func changeInk(palette *theme.Palette, change diff.Change) color.NRGBA {
	switch report.TrendOf(change) {
	case report.Grew:
		return palette.Bad
	case report.Shrank:
		return palette.Gain
	}
	return palette.Dim
}

// compareRows orders the list of functions. Without a column, the rows keep the comparison's own order.
func compareRows(column int, a, b *diff.Row) int {
	switch {
	case column == table.None:
		return 0
	case column == functionColumn:
		return cmp.Compare(a.Function.Name, b.Function.Name)
	case column == libraryColumn:
		return cmp.Compare(a.Function.Library, b.Function.Library)
	case column < columnsPerChange:
		return cmp.Compare(figureOf(a.Self, column), figureOf(b.Self, column))
	}
	column -= columnsPerChange
	return cmp.Compare(figureOf(a.Total, column), figureOf(b.Total, column))
}
