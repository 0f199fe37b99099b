package controls

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// Label is one line of text. Where it is cut off, it shows whole in a tooltip.
type Label struct {
	Surface
	Align fyne.TextAlign
	// Snug asks for the text's full width. Otherwise the label takes what it is given.
	Snug bool
	line func(*theme.Palette) []paint.Span
	last []paint.Span
}

// NewLabel returns a label that asks line for its content whenever it is painted.
func NewLabel(host *Host, line func(*theme.Palette) []paint.Span) *Label {
	l := &Label{line: line}
	l.init(l, host, l.paint)
	host.releases = append(host.releases, func() { l.line = func(*theme.Palette) []paint.Span { return nil } })
	l.OnHover = func(_, _ float32) (string, desktop.Cursor) {
		if paint.Width(l.last) > l.Size().Width {
			return l.Text(), nil
		}
		return "", nil
	}
	return l
}

// NewHint returns a label with a fixed, dim text.
func NewHint(host *Host, text string) *Label {
	l := NewLabel(host, func(p *theme.Palette) []paint.Span { return paint.Inked(text, p.Dim) })
	l.Snug = true
	return l
}

// Text returns what the label says now.
func (l *Label) Text() string { return paint.String(l.line(theme.Current())) }

// Update repaints the label if its content has changed.
func (l *Label) Update() {
	if !slices.Equal(l.last, l.line(theme.Current())) {
		l.Refresh()
	}
}

// MinSize implements fyne.Widget.
func (l *Label) MinSize() fyne.Size {
	if l.Snug {
		return fyne.NewSize(float32(int(paint.Width(l.line(theme.Current())))+2), ButtonHeight)
	}
	return fyne.NewSize(0, ButtonHeight)
}

func (l *Label) paint(c *paint.Canvas) {
	l.last = l.line(c.Palette)
	area := c.Bounds()
	spare := max(0, area.W-paint.Width(l.last)-1)
	switch l.Align {
	case fyne.TextAlignCenter:
		area = area.From(spare / 2)
	case fyne.TextAlignTrailing:
		area = area.From(spare)
	}
	c.Spans(area, l.last, false)
}
