package markers

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

// markerChart draws a lane for each marker name.
type markerChart struct {
	*chart.Chart
	// object is what to put on screen.
	object fyne.CanvasObject
	owner  *markersView
	// lanes are those with a marker in the range.
	lanes []marker.Lane
}

func newMarkerChart(owner *markersView) *markerChart {
	c := &markerChart{owner: owner}
	c.Chart = chart.NewOnTimeline(owner.host, c.paint)
	c.OnClick = c.click
	c.Pane.OnKey = c.key
	c.Pane.OnHover = c.hover
	c.Pane.OnMenu = c.showMenu
	c.object = owner.host.TimeAxes().Join(c.Pane, c.Axis)
	return c
}

func (c *markerChart) show(lanes []marker.Lane, reveal bool) {
	c.lanes = lanes
	c.SetRows(len(lanes))
	if reveal {
		row, _ := c.find(c.owner.selected)
		c.RevealRow(max(row, 0))
	}
	c.Pane.Refresh()
}

// find returns a marker's row and its position in that lane, or model.None twice.
func (c *markerChart) find(m marker.Marker) (row, position int) {
	for row := range c.lanes {
		position := c.lanes[row].Position(m)
		if position >= 0 {
			return row, position
		}
	}
	return model.None, model.None
}

func (c *markerChart) laneName(row int) string { return c.lanes[row].Name }

func (c *markerChart) paint(canvas *paint.Canvas) {
	if len(c.lanes) == 0 {
		canvas.Message(c.Body(), c.owner.whyEmpty())
	}
	first, last := c.VisibleRows(0)
	last = min(last, len(c.lanes)-1)
	canvas.Within(c.Body(), func() {
		for row := first; row <= last; row++ {
			// Markers of one name that overlap take several lanes, under one label.
			if row == first || c.laneName(row) != c.laneName(row-1) {
				c.paintLabel(canvas, row)
			}
			c.paintLane(canvas, row)
		}
		c.paintFlows(canvas)
	})
	canvas.VLine(c.Axis().Area, canvas.Line)
	c.PaintRuler(canvas, c.owner.profile)
}

func (c *markerChart) paintLabel(canvas *paint.Canvas, row int) {
	y := c.RowY(row)
	canvas.HLine(paint.Rect{Y: y, W: canvas.Bounds().W, H: paint.BoxHeight}, theme.Fade(canvas.Line, 0.6))
	label := []paint.Span{
		cells.Swatch(c.owner.profile, c.lanes[row].Category),
		{Text: c.laneName(row), Font: paint.Small},
	}
	canvas.Spans(paint.Rect{X: 10, Y: y, W: c.Left - 16, H: paint.BoxHeight}, label, false)
}

func (c *markerChart) paintLane(canvas *paint.Canvas, row int) {
	axis := c.Axis()
	area := paint.Rect{Y: c.RowY(row) + 1, H: paint.BoxHeight - 1}
	for _, box := range c.lanes[row].Boxes(axis.Start, axis.End, int(axis.Area.W)) {
		area.X = c.Left + float32(box.Left)
		area.W = max(1, float32(box.Right-box.Left))
		c.paintMarker(canvas, box.Marker, area)
	}
}

func (c *markerChart) paintMarker(canvas *paint.Canvas, m marker.Marker, area paint.Rect) {
	ink := canvas.Category(c.owner.index.Color(m))
	emphasis := paint.Normal
	if m == c.owner.selected {
		emphasis = paint.Selected
	}
	switch {
	case m.Instant:
		if emphasis == paint.Selected {
			ink = canvas.AccentText
		}
		canvas.Icon(area.From(area.X-paint.IconSize/2), paint.Diamond, ink)
	default:
		canvas.ChartBox(area, ink, emphasis, func() string { return c.owner.index.Label(m, marker.InChart) })
	}
}

// laneAt returns the row at a height in the pane, and whether it holds a lane.
func (c *markerChart) laneAt(y float32) (int, bool) {
	row := c.RowAt(y)
	return row, y >= c.Top && row < len(c.lanes)
}

func (c *markerChart) markerAt(x, y float32) (marker.Marker, bool) {
	const reach = 4 // how far from a thin marker the mouse may be
	row, onLane := c.laneAt(y)
	if !onLane || x < c.Left {
		return marker.Marker{}, false
	}
	axis := c.Axis()
	return c.lanes[row].At(axis.Value(x), reach*axis.PerUnit())
}

func (c *markerChart) hover(x, y float32) (string, desktop.Cursor) {
	row, onLane := c.laneAt(y)
	if onLane && x < c.Left {
		return c.laneName(row), nil
	}
	hovered, ok := c.markerAt(x, y)
	if !ok {
		return "", nil
	}
	return cells.MarkerTip(c.owner.host.Snapshot().Analyzer, c.owner.index, hovered), nil
}

func (c *markerChart) showMenu(at controls.Press, onCanvas fyne.Position) {
	_, onMarker := c.markerAt(at.X, at.Y)
	if onMarker {
		c.click(at)
		c.owner.showMenu(onCanvas)
	}
}

// click selects a marker. A double click marks its range, or clears the range if there is no marker.
func (c *markerChart) click(at controls.Press) {
	clicked, onMarker := c.markerAt(at.X, at.Y)
	switch {
	case onMarker && at.Double:
		c.owner.markSelectedRange()
	case at.Double:
		view.ClearRange(c.owner.host)
	case onMarker:
		c.owner.selectMarker(clicked)
		c.Pane.Refresh()
	}
}

func (c *markerChart) key(key fyne.KeyName) bool {
	if len(c.lanes) == 0 {
		return false
	}
	switch key {
	case fyne.KeyReturn:
		c.owner.markSelectedRange()
	case fyne.KeyUp:
		c.moveAcrossLanes(-1)
	case fyne.KeyDown:
		c.moveAcrossLanes(1)
	case fyne.KeyLeft:
		c.moveAlongLane(-1)
	case fyne.KeyRight:
		c.moveAlongLane(1)
	default:
		return false
	}
	return true
}

// moveAlongLane selects the next or the previous marker of the selected one's lane.
func (c *markerChart) moveAlongLane(step int) {
	row, position := c.find(c.owner.selected)
	if row == model.None {
		c.moveAcrossLanes(step)
		return
	}
	markers := c.lanes[row].Markers
	position = min(max(position+step, 0), len(markers)-1)
	c.selectAndReveal(markers[position], row)
}

// moveAcrossLanes selects, in the lane above or below, the marker that is nearest in time to the selected one.
func (c *markerChart) moveAcrossLanes(step int) {
	row, _ := c.find(c.owner.selected)
	row = min(max(row+step, 0), len(c.lanes)-1)
	axis := c.Axis()
	time := min(max(c.owner.selected.Start, axis.Start), axis.End)
	whole := c.owner.host.State().Zoomed(c.owner.profile)
	nearest, _ := c.lanes[row].At(time, whole.Duration())
	c.selectAndReveal(nearest, row)
}

func (c *markerChart) selectAndReveal(m marker.Marker, row int) {
	c.owner.selectMarker(m)
	c.RevealRow(row)
	c.Pane.Refresh()
}
