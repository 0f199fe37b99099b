package ui

import (
	"math"

	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// chart is the panning and zooming that the flame graph, the stack chart and the marker chart share.
type chart struct {
	pane   *controls.Pane
	scroll controls.Scroll
	rows   int
	// top and left are the margins for a ruler and for labels.
	top, left float32
	// upward puts the first row at the bottom.
	upward bool

	// window returns the part of the horizontal axis that is shown, and all that could be.
	window    func() (shown, whole analysis.Range)
	setWindow func(analysis.Range)
	// onMoved is called when other rows may have come into sight.
	onMoved func()
	onPress func(controls.Press)
	lastX   float32
	lastY   float32
}

func (c *chart) init(host *controls.Host, onPaint func(*paint.Canvas)) {
	c.pane = controls.NewPane(host, func(canvas *paint.Canvas) {
		canvas.Fill(canvas.Bounds(), canvas.Content)
		c.fit()
		onPaint(canvas)
		c.scroll.Paint(canvas)
	})
	c.pane.OnPress = func(at controls.Press) {
		if c.lastX, c.lastY = at.X, at.Y; c.scroll.Press(at) {
			c.moved()
		}
	}
	c.pane.OnClick = func(at controls.Press) {
		if !c.scroll.Grabbed() {
			c.onPress(at)
		}
	}
	c.pane.OnDrag, c.pane.OnScroll, c.pane.OnRune, c.pane.OnResize = c.drag, c.wheel, c.letter, c.moved
}

// followTimeline makes the chart's window the page's range, so that moving either moves both.
func (c *chart) followTimeline(p *profilePage) {
	c.top = paint.RulerHeight
	c.window = func() (shown, whole analysis.Range) { return p.place.span(p.profile), p.place.zoomed(p.profile) }
	c.setWindow = func(shown analysis.Range) {
		if shown == p.place.zoomed(p.profile) {
			shown = noRange
		}
		p.drag(shown)
		c.pane.Refresh()
	}
}

func (c *chart) body() paint.Rect {
	all := c.pane.Bounds()
	return paint.Rect{Y: c.top, W: all.W, H: all.H - c.top}
}

func (c *chart) axis() paint.Axis {
	shown, _ := c.window()
	area := c.pane.Bounds().From(c.left)
	area.W = max(1, area.W-controls.ScrollBarWidth)
	return paint.Axis{Area: area, Start: shown.Start, End: shown.End}
}

func (c *chart) height() float64 { return float64(c.rows) * paint.BoxHeight }

func (c *chart) fit() { c.scroll.Fit(c.body(), c.height()) }

// setRows keeps the rows that are in sight where they are.
func (c *chart) setRows(rows int) {
	c.fit()
	hiddenBelow := max(0, c.height()-float64(c.body().H)) - c.scroll.Offset
	c.rows = rows
	if c.upward {
		c.scroll.Offset = c.height() - float64(c.body().H) - hiddenBelow
	}
	c.fit()
}

// rowTop returns where a row begins, from the top of all the rows.
func (c *chart) rowTop(row int) float64 {
	if c.upward {
		return max(c.height(), float64(c.body().H)) - float64(row+1)*paint.BoxHeight
	}
	return float64(row) * paint.BoxHeight
}

func (c *chart) rowY(row int) float32 {
	return c.top + float32(c.rowTop(row)-math.Floor(c.scroll.Offset))
}

func (c *chart) rowAt(y float32) int {
	down := float64(y-c.top) + c.scroll.Offset
	if c.upward {
		down = max(c.height(), float64(c.body().H)) - down
	}
	return int(math.Floor(down / paint.BoxHeight))
}

// visibleRows returns the first and the last row in sight, with a margin for scrolling.
func (c *chart) visibleRows(margin int) (first, last int) {
	c.fit()
	a, b := c.rowAt(c.top), c.rowAt(c.pane.Size().Height)
	return max(0, min(a, b)-margin), max(a, b) + margin
}

func (c *chart) revealRow(row int) {
	c.fit()
	c.scroll.Reveal(c.rowTop(row)-2*paint.BoxHeight, 5*paint.BoxHeight)
}

func (c *chart) moved() {
	c.pane.Refresh()
	if c.onMoved != nil {
		c.onMoved()
	}
}

func (c *chart) drag(_ controls.Press, x, y float32) {
	if !c.scroll.Drag(y) {
		c.pan(c.lastX - x)
		c.scroll.By(float64(c.lastY - y))
	}
	c.lastX, c.lastY = x, y
	c.moved()
}

func (c *chart) wheel(x, dx, dy float32) {
	if controls.Modifiers()&fyne.KeyModifierShortcutDefault != 0 {
		c.zoom(math.Pow(0.8, float64(dy)), c.axis().Clamped(x))
		return
	}
	c.pan(-60 * dx)
	c.scroll.Wheel(dy)
	c.moved()
}

func (c *chart) letter(letter rune) bool {
	shown, whole := c.window()
	switch middle := (shown.Start + shown.End) / 2; letter {
	case '+', '=':
		c.zoom(0.5, middle)
	case '-':
		c.zoom(2, middle)
	case '0':
		c.setWindow(whole)
	case ',':
		c.pan(-120)
	case '.':
		c.pan(120)
	default:
		return false
	}
	return true
}

func (c *chart) pan(distance float32) {
	if shown, whole := c.window(); distance != 0 && shown != whole {
		c.setWindow(panned(shown, float64(distance)*c.axis().PerUnit(), whole))
	}
}

// zoom scales the window's width by a factor, and keeps one value where it is on screen.
func (c *chart) zoom(factor, around float64) {
	const deepest = 1e-9
	shown, whole := c.window()
	if shown.Duration()*factor >= whole.Duration() {
		c.setWindow(whole)
		return
	}
	factor = max(factor, whole.Duration()*deepest/shown.Duration())
	scaled := analysis.Range{Start: around - (around-shown.Start)*factor, End: around + (shown.End-around)*factor}
	c.setWindow(panned(scaled, 0, whole))
}

// panned moves a range as far as it can go within another.
func panned(r analysis.Range, by float64, within analysis.Range) analysis.Range {
	by = max(min(by, within.End-r.End), within.Start-r.Start)
	return analysis.Range{Start: r.Start + by, End: r.End + by}
}

func (c *chart) paintRuler(canvas *paint.Canvas, zero float64) {
	canvas.Ruler(c.axis(), zero)
	canvas.Underline(paint.Rect{W: canvas.Bounds().W, H: c.top}, canvas.Line)
}
