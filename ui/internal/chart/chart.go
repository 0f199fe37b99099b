// Package chart has what the flame graph, the stack chart and the marker chart share: rows of boxes
// that scroll, over an axis that pans and zooms. It also has the flame graph itself, which both a
// profile and a comparison show.
package chart

import (
	"math"

	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/view"
)

// LabelWidth is the width of the labels at the left of the timeline, and of a chart that lines up with it.
const LabelWidth = 190

// Extent is the horizontal axis of a chart.
type Extent interface {
	// Range returns the part of the axis that is shown, and all that could be.
	Range() (shown, whole analysis.Range)
	SetRange(shown analysis.Range)
}

// Chart is a pane with rows of boxes. Its owner paints the boxes and says what a click means.
type Chart struct {
	Pane *controls.Pane
	// Top and Left are the margins for a ruler and for labels.
	Top, Left float32
	// OnClick gets the clicks that are not on the scroll bar.
	OnClick func(controls.Press)
	// OnMoved, if set, is called when other boxes may have come into sight.
	OnMoved func()

	extent Extent
	scroll controls.Scroll
	rows   int
	// upward puts the first row at the bottom.
	upward bool
	// lastX and lastY are where the mouse was at the last step of a drag.
	lastX, lastY float32
}

// New returns a chart without rows.
func New(host *controls.Host, extent Extent, paintBoxes func(*paint.Canvas)) *Chart {
	c := &Chart{extent: extent}
	c.Pane = controls.NewPane(host, func(canvas *paint.Canvas) {
		canvas.Fill(canvas.Bounds(), canvas.Content)
		c.fitScroll()
		paintBoxes(canvas)
		c.scroll.Paint(canvas)
	})
	c.listen()
	return c
}

// NewOnTimeline returns a chart with a ruler and room for labels, whose range is the page's. Moving either moves both.
func NewOnTimeline(host view.Host, paintBoxes func(*paint.Canvas)) *Chart {
	c := New(host.Controls().Host, pageRange{host}, paintBoxes)
	c.Top = paint.RulerHeight
	c.Left = LabelWidth
	return c
}

// pageRange is the Extent of a chart that follows the timeline.
type pageRange struct{ host view.Host }

func (p pageRange) Range() (shown, whole analysis.Range) {
	state := p.host.State()
	profile := p.host.Snapshot().Profile
	return state.Span(profile), state.Zoomed(profile)
}

func (p pageRange) SetRange(shown analysis.Range) {
	_, whole := p.Range()
	if shown == whole {
		shown = viewstate.NoRange
	}
	p.host.Drag(shown)
}

// Body returns the area under the ruler.
func (c *Chart) Body() paint.Rect {
	all := c.Pane.Bounds()
	return paint.Rect{Y: c.Top, W: all.W, H: all.H - c.Top}
}

// Axis maps the shown range to the area between the labels and the scroll bar.
func (c *Chart) Axis() paint.Axis {
	shown, _ := c.extent.Range()
	area := c.Pane.Bounds().From(c.Left)
	area.W = max(1, area.W-controls.ScrollBarWidth)
	return paint.Axis{Area: area, Start: shown.Start, End: shown.End}
}

// BoxArea returns where a box lies, and whether any of it is in sight.
func (c *Chart) BoxArea(axis paint.Axis, start, end float64, row int) (paint.Rect, bool) {
	area := axis.Box(start, end, c.RowY(row), paint.BoxHeight)
	inRange := end > axis.Start && start < axis.End
	return area, inRange && area.Bottom() > 0 && area.Y < axis.Area.H
}

// PaintRuler paints the times above the rows.
func (c *Chart) PaintRuler(canvas *paint.Canvas, profile *model.Profile) {
	canvas.Ruler(c.Axis(), &profile.Meta)
	canvas.Underline(paint.Rect{W: canvas.Bounds().W, H: c.Top}, canvas.Line)
}

func (c *Chart) rowsHeight() float64 { return float64(c.rows) * paint.BoxHeight }

// contentHeight is the height of the rows, or of the body if they do not fill it.
func (c *Chart) contentHeight() float64 { return max(c.rowsHeight(), float64(c.Body().H)) }

func (c *Chart) fitScroll() { c.scroll.Fit(c.Body(), c.rowsHeight()) }

// SetRows changes the number of rows, and keeps those that are in sight where they are.
func (c *Chart) SetRows(rows int) {
	c.fitScroll()
	bodyHeight := float64(c.Body().H)
	hiddenBelow := c.contentHeight() - bodyHeight - c.scroll.Offset
	c.rows = rows
	if c.upward {
		c.scroll.Offset = c.rowsHeight() - bodyHeight - hiddenBelow
	}
	c.fitScroll()
}

// rowTop returns where a row begins, from the top of the content.
func (c *Chart) rowTop(row int) float64 {
	if c.upward {
		return c.contentHeight() - float64(row+1)*paint.BoxHeight
	}
	return float64(row) * paint.BoxHeight
}

// RowY returns where a row begins in the pane.
func (c *Chart) RowY(row int) float32 {
	return c.Top + float32(c.rowTop(row)-math.Floor(c.scroll.Offset))
}

// RowAt returns the row at a height in the pane. It may lie outside the rows that there are.
func (c *Chart) RowAt(y float32) int {
	distance := float64(y-c.Top) + c.scroll.Offset
	if c.upward {
		distance = c.contentHeight() - distance
	}
	return int(math.Floor(distance / paint.BoxHeight))
}

// VisibleRows returns the first and the last row in sight, with a margin of rows for scrolling.
func (c *Chart) VisibleRows(margin int) (first, last int) {
	c.fitScroll()
	atTop := c.RowAt(c.Top)
	atBottom := c.RowAt(c.Pane.Size().Height)
	first = max(0, min(atTop, atBottom)-margin)
	last = max(atTop, atBottom) + margin
	return first, last
}

// RevealRow scrolls a row into sight, with two rows on each side.
func (c *Chart) RevealRow(row int) {
	c.fitScroll()
	c.scroll.Reveal(c.rowTop(row)-2*paint.BoxHeight, 5*paint.BoxHeight)
}

// Moved repaints the chart and tells OnMoved.
func (c *Chart) Moved() {
	c.Pane.Refresh()
	if c.OnMoved != nil {
		c.OnMoved()
	}
}
