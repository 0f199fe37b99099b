package chart

import (
	"math"

	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/ui/internal/controls"
)

const (
	// panPerNotch and panPerKey are distances on screen.
	panPerNotch = 60
	panPerKey   = 120
	// zoomPerNotch is what one notch of the wheel does to the width of the shown range.
	zoomPerNotch = 0.8
	// deepestZoom is the smallest share of the whole axis that can be shown.
	deepestZoom = 1e-9
)

func (c *Chart) listen() {
	c.Pane.OnPress = c.press
	c.Pane.OnClick = c.click
	c.Pane.OnDrag = c.drag
	c.Pane.OnScroll = c.wheel
	c.Pane.OnRune = c.letter
	c.Pane.OnResize = c.Moved
}

func (c *Chart) press(at controls.Press) {
	c.lastX, c.lastY = at.X, at.Y
	onScrollBar := c.scroll.Press(at)
	if onScrollBar {
		c.Moved()
	}
}

func (c *Chart) click(at controls.Press) {
	if !c.scroll.Grabbed() {
		c.OnClick(at)
	}
}

func (c *Chart) drag(_ controls.Press, x, y float32) {
	onScrollBar := c.scroll.Drag(y)
	if !onScrollBar {
		c.Pan(c.lastX - x)
		c.scroll.By(float64(c.lastY - y))
	}
	c.lastX, c.lastY = x, y
	c.Moved()
}

func (c *Chart) wheel(x, dx, dy float32) {
	if controls.Modifiers()&fyne.KeyModifierShortcutDefault != 0 {
		c.Zoom(math.Pow(zoomPerNotch, float64(dy)), c.Axis().Clamped(x))
		return
	}
	c.Pan(-panPerNotch * dx)
	c.scroll.Wheel(dy)
	c.Moved()
}

func (c *Chart) letter(letter rune) bool {
	shown, whole := c.extent.Range()
	middle := (shown.Start + shown.End) / 2
	switch letter {
	case '+', '=':
		c.Zoom(0.5, middle)
	case '-':
		c.Zoom(2, middle)
	case '0':
		c.setRange(whole)
	case ',':
		c.Pan(-panPerKey)
	case '.':
		c.Pan(panPerKey)
	default:
		return false
	}
	return true
}

func (c *Chart) setRange(shown analysis.Range) {
	c.extent.SetRange(shown)
	c.Pane.Refresh()
}

// Pan moves the shown range to the right by a distance on screen.
func (c *Chart) Pan(distance float32) {
	shown, whole := c.extent.Range()
	if distance != 0 && shown != whole {
		c.setRange(Shifted(shown, float64(distance)*c.Axis().PerUnit(), whole))
	}
}

// Zoom scales the width of the shown range by a factor, and keeps one value where it is on screen.
func (c *Chart) Zoom(factor, around float64) {
	shown, whole := c.extent.Range()
	if shown.Duration()*factor >= whole.Duration() {
		c.setRange(whole)
		return
	}
	factor = max(factor, whole.Duration()*deepestZoom/shown.Duration())
	scaled := analysis.Range{
		Start: around - (around-shown.Start)*factor,
		End:   around + (shown.End-around)*factor,
	}
	c.setRange(Shifted(scaled, 0, whole))
}

// Shifted moves a range by a distance, or by whatever keeps it within another range.
func Shifted(span analysis.Range, distance float64, within analysis.Range) analysis.Range {
	distance = min(distance, within.End-span.End)
	distance = max(distance, within.Start-span.Start)
	return analysis.Range{Start: span.Start + distance, End: span.End + distance}
}
