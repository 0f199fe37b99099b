package controls

import (
	"strings"

	"tokay/ui/internal/paint"
)

// Card is an entry of a list on a Page: a tag beside a title, one line of particulars and some sentences.
type Card struct {
	PaintTag    func(*paint.Canvas, paint.Rect)
	Title       string
	Particulars []paint.Span
	Text        string
	Tip         string
	OnTap       func()
}

// Card adds a card, with a line under it.
func (p *Page) Card(card Card) {
	const tagSize, indent, padding = 20, 32, 6
	titleHeight, paintTitle := wrapped(card.Title, paint.Bold, p.Text, p.width-indent)
	textHeight, paintText := wrapped(card.Text, paint.Regular, p.Text, p.width-indent)
	lineHeight := paint.Regular.LineHeight()
	paintCard := func(canvas *paint.Canvas, area paint.Rect) {
		canvas.Underline(area, canvas.Line)
		card.PaintTag(canvas, paint.Rect{X: area.X + 2, Y: area.Y + padding, W: tagSize, H: tagSize})
		line := paint.Rect{X: area.X + indent, Y: area.Y + padding, W: area.W - indent, H: lineHeight}
		paintTitle(canvas, line)
		line.Y += titleHeight
		canvas.Spans(line, card.Particulars, false)
		line.Y += lineHeight
		paintText(canvas, line)
	}
	p.add(1, titleHeight+lineHeight+textHeight+2*padding, block{
		text:  strings.Join([]string{card.Title, paint.String(card.Particulars), card.Text}, "\n"),
		tip:   card.Tip,
		onTap: card.OnTap,
		paint: paintCard,
	})
}
