package codepanel

import (
	"image/color"
	"strconv"

	"tokay/app/listing"
	"tokay/internal/app/codeview"
	"tokay/model/analysis"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

const (
	lineColumn = weightColumnCount + iota
	sourceColumn
)

func sourceColumns() []table.Column {
	return append(weightColumns(), table.Column{Title: "Line", Width: 60, Right: true}, table.Column{Title: "Source"})
}

func sourceCells(source *codeview.Source, samples *analysis.View) table.Cells {
	var bars weightBars
	if len(source.Lines) > 0 {
		bars = newWeightBars(samples, source.Lines[source.Hottest].Weights)
	}
	return func(row int32, column int) table.Cell {
		line := &source.Lines[row]
		switch column {
		case lineColumn:
			return monoCell(positionOf(line), theme.Current().Dim)
		case sourceColumn:
			return highlightedCell(line.Spans)
		}
		return bars.cell(line.Weights, column)
	}
}

// positionOf returns a line's number or, for the later rows of a long line, the column at which the row starts.
func positionOf(line *listing.Line) string {
	if line.Continues {
		return ":" + strconv.Itoa(int(line.Column))
	}
	return strconv.Itoa(int(line.Number))
}

func highlightedCell(tokens []listing.Span) table.Cell {
	palette := theme.Current()
	var cell table.Cell
	for _, token := range tokens {
		cell.Spans = append(cell.Spans, mono(token.Text, syntaxInk(palette, token.Kind)))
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
