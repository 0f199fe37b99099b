package codepanel

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"strconv"

	"tokay/app/listing"
	"tokay/app/settings"
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

// The columns of both tables. Only the assembly has the last.
const (
	totalTimeColumn = iota
	totalColumn
	selfTimeColumn
	selfColumn
	positionColumn // a line's number, or an instruction's address
	textColumn
	sourceColumn
)

func sourceColumns() []table.Column {
	return []table.Column{
		totalTimeColumn: cells.TimeColumn("Total ms"),
		totalColumn:     {Title: "Total", Width: 70, Right: true},
		selfTimeColumn:  cells.TimeColumn("Self ms"),
		selfColumn:      {Title: "Self", Width: 70, Right: true},
		positionColumn:  {Title: "Line", Width: 76, Right: true},
		textColumn:      {Title: "Source"},
	}
}

func assemblyColumns() []table.Column {
	return []table.Column{
		totalTimeColumn: cells.TimeColumn("Total ms"),
		totalColumn:     {Title: "Total", Width: 70, Right: true},
		selfTimeColumn:  cells.TimeColumn("Self ms"),
		selfColumn:      {Title: "Self", Width: 70, Right: true},
		positionColumn:  {Title: "Address", Width: 96, Right: true},
		textColumn:      {Title: "Instruction"},
		sourceColumn:    {Title: "Source", Width: 320},
	}
}

// code is a function's source or assembly, ready to show.
type code struct {
	function *analysis.Function
	kind     Kind
	// err says why there are no rows.
	err error
	// note stands beside the function's name.
	note       string
	rows       int
	hottestRow int
	cells      table.Cells
	// lines are the rows of a source. An assembly has none.
	lines []listing.Line
	// recordedPath is the source's path as the symbols give it.
	recordedPath string
	// copies are the places in the binary that hold the function's code.
	copies []listing.Block
}

func loadSource(ctx context.Context, result *view.Result, function analysis.FuncID, prefixes []settings.Prefix) code {
	source, err := listing.LoadSourceIn(ctx, result.Snapshot, result.View, function, prefixes)
	notFound, isNotFound := errors.AsType[*listing.NotFoundError](err)
	if isNotFound {
		if report.ScriptOf(result.Snapshot, result.View.Functions().At(function)) != nil {
			err = fmt.Errorf("%w. Drop the build's dist folder or the project's sources here to see it", err)
		}
		return code{err: err, recordedPath: notFound.Recorded}
	}
	if err != nil {
		return code{err: err}
	}

	bars := weightBars{samples: result.View}
	for _, line := range source.Lines {
		bars.fullShare = max(bars.fullShare, result.View.Share(line.Total, line.TotalMs))
	}
	lineCells := func(row int32, column int) table.Cell {
		line := &source.Lines[row]
		switch column {
		case totalTimeColumn, totalColumn, selfTimeColumn, selfColumn:
			return bars.cell(line.Weights, column)
		case positionColumn:
			return monoCell(positionOf(line), theme.Current().Dim)
		}
		return highlightedCell(line.Spans)
	}
	note := source.Path
	isFromMap := report.LastPart(source.Path) != report.LastPart(source.Recorded)
	if isFromMap && result.View.Functions().At(function).Kind == model.Script {
		note = report.Joined(source.Recorded, report.LastPart(source.Path))
	}
	if source.Stale {
		note = "This cannot be the version that ran: the samples do not fit it. " + note
	}
	return code{
		note:         note,
		rows:         len(source.Lines),
		hottestRow:   source.Hottest,
		cells:        lineCells,
		lines:        source.Lines,
		recordedPath: source.Recorded,
	}
}

// rowOf returns the row that shows a place, or table.None. A long line has several rows.
func (c *code) rowOf(place model.ScriptPlace) int {
	found := table.None
	if report.LastPart(place.File) != report.LastPart(c.recordedPath) {
		return found
	}
	for row := range c.lines {
		line := &c.lines[row]
		if line.Number == place.Line && (!line.Continues || line.Column <= place.Column) {
			found = row
		}
	}
	return found
}

// positionOf returns a line's number or, for the later rows of a long line, the column at which the row starts.
func positionOf(line *listing.Line) string {
	if line.Continues {
		return ":" + strconv.Itoa(int(line.Column))
	}
	return strconv.Itoa(int(line.Number))
}

func loadAssembly(ctx context.Context, result *view.Result, function analysis.FuncID, copyIndex int) code {
	copies, err := listing.Blocks(ctx, result.View, function)
	if err != nil {
		return code{err: err}
	}
	chosen := copies[min(copyIndex, len(copies)-1)]
	assembly, err := listing.Disassemble(result.Snapshot, chosen)
	if err != nil {
		return code{err: err}
	}

	bars := weightBars{samples: result.View, fullShare: result.View.Share(chosen.Total, chosen.TotalMs)}
	instructionCells := func(row int32, column int) table.Cell {
		instruction := &assembly.Instructions[row]
		switch column {
		case totalTimeColumn, totalColumn, selfTimeColumn, selfColumn:
			return bars.cell(instruction.Weights, column)
		case positionColumn:
			return monoCell(fmt.Sprintf("%#x", instruction.Address), theme.Current().Dim)
		case textColumn:
			return monoCell(instruction.Text, theme.Current().Text)
		}
		return cells.Dim(report.WithLine(report.LastPart(instruction.Source.File), instruction.Source.Line))
	}
	return code{
		note:       report.Joined(assembly.Arch, "in "+chosen.Name),
		rows:       len(assembly.Instructions),
		hottestRow: assembly.Hottest,
		cells:      instructionCells,
		copies:     copies,
	}
}

// weightBars makes the cells that weigh a line or an instruction.
type weightBars struct {
	samples *analysis.View
	// fullShare is the share of the view that gets a full bar.
	fullShare float64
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

func monoCell(text string, ink color.NRGBA) table.Cell {
	return table.Cell{Spans: []paint.Span{{Text: text, Font: paint.Mono, Ink: ink}}}
}

func highlightedCell(tokens []listing.Span) table.Cell {
	palette := theme.Current()
	var cell table.Cell
	for _, token := range tokens {
		cell.Spans = append(cell.Spans, paint.Span{
			Text: token.Text,
			Font: paint.Mono,
			Ink:  syntaxInk(palette, token.Kind),
		})
	}
	return cell
}

func syntaxInk(palette *theme.Palette, kind listing.Kind) color.NRGBA {
	switch kind {
	case listing.Keyword, listing.Directive:
		return theme.Mix(palette.Category("purple"), palette.Text, 0.25)
	case listing.Type:
		return palette.AccentText
	case listing.Function:
		return palette.Gain
	case listing.String:
		return palette.Good
	case listing.Number:
		return palette.Warn
	case listing.Comment:
		return palette.Dim
	}
	return palette.Text
}
