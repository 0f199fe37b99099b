package cells

import (
	"strconv"

	"tokay/internal/app/findings"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// FindingPlace names the function and the line to change. It is empty if the finding has neither.
func FindingPlace(palette *theme.Palette, finding *findings.Finding) []paint.Span {
	var spans []paint.Span
	if finding.Function != nil {
		spans = append(spans, paint.Span{
			Text: finding.Function.DisplayName() + "  ",
			Font: paint.Bold,
			Ink:  palette.AccentText,
		})
	}
	location := finding.ShortLocation()
	if location != "" {
		spans = append(spans, paint.Span{Text: location + "   ", Ink: palette.AccentText})
	}
	return spans
}

// PaintFindingNumber paints the round tag by which a finding is known in the list and on the timeline.
func PaintFindingNumber(canvas *paint.Canvas, area paint.Rect, index int, finding *findings.Finding) {
	fill := canvas.Bad
	if finding.AboutRecording {
		fill = canvas.Dim
	}
	canvas.Rounded(area, area.H/2, fill)
	canvas.TextCentered(area, strconv.Itoa(index+1), paint.Heading, canvas.Content)
}
