package compare

import (
	"strings"

	"tokay/internal/app/report"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// verdictHeight has room for two lines of the answer and one of advice.
const verdictHeight = 86

func (p *RunsPage) composeVerdict(page *controls.Page) {
	if p.comparison == nil {
		page.Paragraph(p.whyEmpty, paint.Bold, page.Text)
		return
	}
	ink := cells.Ink(page.Palette, p.comparison.Tone)
	if p.comparison.Tone == report.Neutral {
		ink = page.Text
	}
	page.Paragraph(p.comparison.Sentence, paint.Bold, ink)
	page.Note(strings.Join(p.comparison.Advice, " "))
}

func paintEmpty(canvas *paint.Canvas) { canvas.Fill(canvas.Bounds(), canvas.Content) }
