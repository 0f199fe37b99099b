package codepanel

import (
	"image/color"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// Both tables start with the columns that weigh a row.
const (
	totalTimeColumn = iota
	totalColumn
	selfTimeColumn
	selfColumn
	weightColumnCount
)

// rowsAround is more than fit, so that revealing a row puts it in the middle.
const rowsAround = 100

func weightColumns() []table.Column {
	return []table.Column{
		totalTimeColumn: cells.TimeColumn("Total ms"),
		totalColumn:     {Title: "Total", Width: 70, Right: true},
		selfTimeColumn:  cells.TimeColumn("Self ms"),
		selfColumn:      {Title: "Self", Width: 70, Right: true},
	}
}

// showWeightColumns leaves a table that has only part of the width its main figure alone.
func showWeightColumns(list *table.Table, samples *analysis.View, isNarrow bool) {
	hasTime := cells.HasTimeColumns(samples)
	list.Columns[totalTimeColumn].Hidden = !hasTime
	list.Columns[totalColumn].Hidden = isNarrow && hasTime
	list.Columns[selfTimeColumn].Hidden = isNarrow || !hasTime
	list.Columns[selfColumn].Hidden = isNarrow
}

// weightBars makes the cells that weigh a line or an instruction.
type weightBars struct {
	samples *analysis.View
	// fullShare is the share of the view that gets a full bar.
	fullShare float64
}

func newWeightBars(samples *analysis.View, hottest analysis.Weights) weightBars {
	return weightBars{samples: samples, fullShare: samples.Share(hottest.Total, hottest.TotalMs)}
}

// cell leaves the many lines without samples blank. The bar lies behind the time, if that is shown.
func (b weightBars) cell(weights analysis.Weights, column int) table.Cell {
	weight, ms := weights.Total, weights.TotalMs
	if column == selfTimeColumn || column == selfColumn {
		weight, ms = weights.Self, weights.SelfMs
	}
	if weight == 0 && ms == 0 {
		return table.Cell{}
	}
	isTime := column == totalTimeColumn || column == selfTimeColumn
	cell := cells.Figure(weight)
	if isTime {
		cell = cells.Milliseconds(ms)
	}
	if isTime || !cells.HasTimeColumns(b.samples) {
		cell.Bar = report.Share(b.samples.Share(weight, ms), b.fullShare)
	}
	return cell
}

func mono(text string, ink color.NRGBA) paint.Span {
	return paint.Span{Text: text, Font: paint.Mono, Ink: ink}
}

func monoCell(text string, ink color.NRGBA) table.Cell {
	return table.Cell{Spans: []paint.Span{mono(text, ink)}}
}
