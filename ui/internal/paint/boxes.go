package paint

import (
	"image/color"

	"tokay/ui/internal/theme"
)

// BoxHeight is the height of a row in the flame graph and the charts.
const BoxHeight = 18

// Emphasis is how much a chart's box stands out.
type Emphasis uint8

// The degrees of emphasis.
const (
	Normal   Emphasis = iota
	Faint             // it does not match the search
	Selected          // it has the accent colour
)

// ChartBox paints one box of a chart. The label is asked for only if there is room for some of it.
func (c *Canvas) ChartBox(r Rect, category color.NRGBA, emphasis Emphasis, label func() string) {
	c.CallBox(r, category, emphasis, func() Span { return Span{Text: label()} })
}

// CallBox is ChartBox for a label that may be Scoped.
func (c *Canvas) CallBox(r Rect, category color.NRGBA, emphasis Emphasis, label func() Span) {
	const leastForLabel = 22
	fill, ink := c.Wash(category)
	switch {
	case emphasis == Faint:
		fill, ink = theme.Mix(c.Content, category, 0.13), theme.Fade(c.Dim, 0.8)
	case emphasis == Selected:
		fill, ink = c.Accent, c.OnAccent
	case r.W <= 2:
		fill = category // A pale sliver would not be seen.
	}
	if r.H--; r.W > 2 {
		r.W--
	}
	c.Fill(r, fill)
	if r.W > leastForLabel {
		text := label()
		text.Font = Small
		text.Ink = ink
		c.Spans(r.Inset(3, 0), []Span{text}, false)
	}
}
