package paint

import (
	"image/color"

	"tokay/internal/shortname"
)

// Span is a part of a line: an icon, a text, or both. A zero Ink is the text colour.
type Span struct {
	Icon Icon
	Text string
	Font Font
	Ink  color.NRGBA
	// Tag draws the text small and outlined, as for "inl".
	Tag bool
	// Scoped marks the name of a native function. If it must be cut, it keeps its innermost part.
	Scoped bool
}

const (
	iconGap    = 5
	tagPadding = 4
)

// Plain returns a line of one ordinary text.
func Plain(text string) []Span { return []Span{{Text: text}} }

// Inked returns a line of one text in a colour.
func Inked(text string, ink color.NRGBA) []Span { return []Span{{Text: text, Ink: ink}} }

// Width measures a line.
func Width(line []Span) (width float32) {
	for _, span := range line {
		if span.Icon != NoIcon {
			width += IconSize + iconGap
		}
		if span.Tag {
			width += Small.Width(span.Text) + 2*tagPadding + iconGap
		} else {
			width += span.Font.Width(span.Text)
		}
	}
	return width
}

// String returns a line's text without its tags.
func String(line []Span) (text string) {
	for _, span := range line {
		if !span.Tag {
			text += span.Text
		}
	}
	return text
}

// Spans paints a line at the left of an area. On a selected row, which has the accent
// colour, everything but a category's square is drawn in one ink.
func (c *Canvas) Spans(r Rect, line []Span, selected bool) {
	for i, span := range line {
		if r.W < IconSize/2 {
			return
		}
		ink := span.Ink
		switch {
		case selected && span.Icon != Square:
			ink = c.OnAccent
		case ink.A == 0:
			ink = c.Palette.Text
		}
		if span.Icon != NoIcon {
			c.Icon(r, span.Icon, ink)
			r = r.From(r.X + IconSize + iconGap)
		}
		if span.Tag {
			r = r.From(c.tag(r, span.Text, ink) + iconGap)
		} else {
			r = r.From(c.Text(r, span.fitted(r.W, line[i+1:]), span.Font, ink))
		}
	}
}

// fitted cuts a Scoped text to a width. Any other is left for Canvas.Text to cut at its end.
func (s Span) fitted(room float32, following []Span) string {
	if !s.Scoped {
		return s.Text
	}
	// Some room is left for what follows a name, since that tells it from its namesakes.
	room -= min(Width(following), room/4)
	return shortname.Cut(s.Text, func(text string) bool { return s.Font.Fits(text, room) })
}

func (c *Canvas) tag(r Rect, text string, ink color.NRGBA) float32 {
	box := Rect{r.X, r.Y + r.H/2 - 7, min(Small.Width(text)+2*tagPadding, r.W), 14}
	wash := ink
	wash.A = 0x30
	c.Rounded(box, 3, wash)
	c.TextCentered(box, text, Small, ink)
	return box.Right()
}
