package codepanel

import (
	"fmt"
	"strings"

	"tokay/app/listing"
	"tokay/internal/app/codeview"
	"tokay/internal/app/report"
	"tokay/internal/app/sourcepath"
	"tokay/internal/shortname"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

const (
	addressColumn = weightColumnCount + iota
	arrowsColumn
	instructionColumn
	originColumn
)

func assemblyColumns() []table.Column {
	return append(weightColumns(),
		table.Column{Title: "Address", Width: 72, Right: true},
		table.Column{Width: arrowsWidth(0), AddedLater: true, Tip: "Jumps. Those that go back are coloured."},
		table.Column{Title: "Instruction"},
		table.Column{Title: "From", Width: 230, Tip: "The line that the code comes from, or the call that was inlined"},
	)
}

func assemblyCells(assembly *codeview.Assembly, samples *analysis.View) table.Cells {
	var bars weightBars
	if len(assembly.Rows) > 0 {
		bars = newWeightBars(samples, assembly.Rows[assembly.Hottest].Weights)
	}
	return func(row int32, column int) table.Cell {
		instruction := &assembly.Rows[row]
		switch column {
		case addressColumn:
			return monoCell(fmt.Sprintf("%#x", instruction.Address), theme.Current().Dim)
		case arrowsColumn:
			return table.Cell{}
		case instructionColumn:
			return instructionCell(instruction)
		case originColumn:
			return originCell(instruction, assembly.ContinuesCall(int(row)))
		}
		return bars.cell(instruction.Weights, column)
	}
}

// instructionCell lines the operands up, and dims code that is not the selected function's.
func instructionCell(instruction *codeview.Instruction) table.Cell {
	palette := theme.Current()
	operation, operands, _ := strings.Cut(instruction.Text, " ")
	target := mono(shortname.Of(instruction.Target), syntaxInk(palette, listing.Function))
	target.Scoped = true
	cell := table.Cell{Spans: []paint.Span{
		mono(fmt.Sprintf("%-6s ", operation), syntaxInk(palette, listing.Keyword)),
		mono(operands, palette.Text),
		target,
		mono(instruction.TextAfter, palette.Text),
	}}
	if instruction.IsForeign {
		for i := range cell.Spans {
			cell.Spans[i].Ink = theme.Mix(palette.Dim, palette.Content, 0.25)
		}
	}
	cell.Exact = instruction.Text + instruction.Target + instruction.TextAfter
	if target.Text != instruction.Target {
		cell.Full = cell.Exact
	}
	return cell
}

// originCell names the call that the selected function makes, since that is what its line shows.
// The calls within that one are shown on hover. The name stands out where the call begins.
func originCell(instruction *codeview.Instruction, continuesCall bool) table.Cell {
	palette := theme.Current()
	place := placeText(instruction.Place.File, instruction.Place.Line)
	if len(instruction.Inlined) == 0 {
		return table.Cell{Spans: paint.Inked(place, palette.Dim)}
	}
	chain := []string{place}
	for _, call := range instruction.Inlined {
		chain = append(chain, strings.TrimSpace(shortname.Of(call.Name)+" "+placeText(call.File, call.Line)))
	}
	spans := []paint.Span{
		{Text: "inl", Tag: true, Ink: palette.Dim},
		{Text: shortname.Of(instruction.Inlined[0].Name), Scoped: true},
	}
	if continuesCall {
		spans[1].Ink = palette.Dim
	}
	if deeper := len(instruction.Inlined) - 1; deeper > 0 {
		spans = append(spans, paint.Span{Text: fmt.Sprintf(" +%d", deeper), Ink: palette.Dim})
	}
	full := strings.Join(chain, " › ")
	return table.Cell{Spans: spans, Full: full, Exact: full}
}

func placeText(file string, line int32) string {
	if line == 0 {
		return ""
	}
	return report.WithLine(report.LastPart(sourcepath.Plain(file)), line)
}

// followJump selects the row that an instruction may jump to.
func (p *Panel) followJump(row int32) {
	if target := p.shown.assembly.Rows[row].JumpsTo; target != model.None {
		p.tables[Assembly].Select(target)
		p.tables[Assembly].Reveal(target, 2)
	}
}
