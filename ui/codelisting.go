package ui

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"strconv"

	"tokay/app/listing"
	"tokay/app/settings"
	"tokay/model/analysis"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

type listingKind uint8

const (
	sourceListing listingKind = iota
	assemblyListing
)

// codeListing is a function's source or assembly, ready to show.
type codeListing struct {
	function *analysis.Function
	kind     listingKind
	note     string // beside the function's name
	rows     int
	hottest  int
	cells    table.Cells
	err      error
	// recorded is the source's path as the symbols give it, for Locate.
	recorded string
	blocks   []listing.Block
}

// weightCell leaves the many lines without samples blank.
func weightCell(value, most float64) table.Cell {
	if value == 0 {
		return table.Cell{}
	}
	cell := figureCell(value)
	cell.Bar = value / most
	return cell
}

func monoCell(text string, ink color.NRGBA) table.Cell {
	return table.Cell{Spans: []paint.Span{{Text: text, Font: paint.Mono, Ink: ink}}}
}

func loadSource(ctx context.Context, s *scene, fn analysis.FuncID, prefixes []settings.Prefix) codeListing {
	source, err := listing.LoadSource(ctx, s.view, fn, prefixes)
	if notFound := (*listing.NotFoundError)(nil); errors.As(err, &notFound) {
		return codeListing{err: err, recorded: notFound.Recorded}
	} else if err != nil {
		return codeListing{err: err}
	}
	var most float64
	for _, line := range source.Lines {
		most = max(most, line.Total)
	}
	note := source.Path
	if source.Stale {
		note = "This cannot be the version that ran: samples lie past its end. " + note
	}
	return codeListing{note: note, recorded: source.Recorded, rows: len(source.Lines), hottest: source.Hottest, cells: func(row int32, column int) table.Cell {
		line, palette := &source.Lines[row], theme.Current()
		switch column {
		case 0:
			return weightCell(line.Total, most)
		case 1:
			return weightCell(line.Self, most)
		case 2:
			return monoCell(strconv.Itoa(int(row)+1), palette.Dim)
		}
		var cell table.Cell
		for _, span := range line.Spans {
			cell.Spans = append(cell.Spans, paint.Span{Text: span.Text, Font: paint.Mono, Ink: syntaxInk(palette, span.Kind)})
		}
		return cell
	}}
}

func syntaxInk(p *theme.Palette, kind listing.Kind) color.NRGBA {
	switch kind {
	case listing.Keyword, listing.Directive:
		return theme.Mix(p.Category("purple"), p.Text, 0.25)
	case listing.Type:
		return p.AccentText
	case listing.Function:
		return p.Gain
	case listing.String:
		return p.Good
	case listing.Number:
		return p.Warn
	case listing.Comment:
		return p.Dim
	}
	return p.Text
}

func loadAssembly(ctx context.Context, s *scene, fn analysis.FuncID, block int) codeListing {
	blocks, err := listing.Blocks(ctx, s.view, fn)
	if err != nil {
		return codeListing{err: err}
	}
	chosen := blocks[min(block, len(blocks)-1)]
	assembly, err := listing.Disassemble(s.snapshot, chosen)
	if err != nil {
		return codeListing{err: err}
	}
	code := assembly.Instructions
	return codeListing{note: joined(assembly.Arch, "in "+chosen.Name), blocks: blocks, rows: len(code), hottest: assembly.Hottest, cells: func(row int32, column int) table.Cell {
		switch instruction := &code[row]; column {
		case 0:
			return weightCell(instruction.Total, chosen.Total)
		case 1:
			return weightCell(instruction.Self, chosen.Total)
		case 2:
			return monoCell(fmt.Sprintf("%#x", instruction.Address), theme.Current().Dim)
		case 3:
			return monoCell(instruction.Text, theme.Current().Text)
		default:
			return dimCell(withLine(lastPart(instruction.Source.File), instruction.Source.Line))
		}
	}}
}
