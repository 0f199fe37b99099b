package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// markerChart draws a lane for each marker name, or for each network request.
type markerChart struct {
	chart
	v *markersView
	// lanes are those with a marker in the range.
	lanes []marker.Lane
}

func newMarkerChart(v *markersView) *markerChart {
	c := &markerChart{v: v}
	c.followTimeline(v.p)
	c.init(v.p.host, c.paint)
	c.onPress, c.pane.OnKey = c.click, c.key
	c.pane.OnHover = func(x, y float32) (string, desktop.Cursor) {
		if row := c.rowAt(y); x < c.left && y >= c.top && row < len(c.lanes) {
			return c.laneName(&c.lanes[row]), nil
		}
		if found, ok := c.markerAt(x, y); ok {
			return v.p.markerTip(found), nil
		}
		return "", nil
	}
	c.pane.OnMenu = func(at controls.Press, onCanvas fyne.Position) {
		if _, ok := c.markerAt(at.X, at.Y); ok {
			c.click(at)
			v.showMenu(onCanvas)
		}
	}
	return c
}

func (c *markerChart) network() bool { return c.v.found != nil && c.v.found.layout == asNetwork }

func lanesIn(lanes []marker.Lane, span analysis.Range) []marker.Lane {
	return slices.DeleteFunc(slices.Clone(lanes), func(lane marker.Lane) bool {
		_, inRange := lane.At((span.Start+span.End)/2, span.Duration()/2)
		return !inRange
	})
}

func (c *markerChart) show(lanes []marker.Lane, reveal bool) {
	c.lanes = lanes
	if c.left = trackLabelWidth; c.network() {
		c.left = 340
	}
	c.setRows(len(c.lanes))
	if reveal {
		row, _ := c.selectedAt()
		c.revealRow(max(row, 0))
	}
	c.pane.Refresh()
}

// selectedAt returns the selected marker's lane and its position there, or -1.
func (c *markerChart) selectedAt() (row, position int) {
	for row, lane := range c.lanes {
		if lane.Markers[0].Name == c.v.selected.Name {
			if position := slices.Index(lane.Markers, c.v.selected); position >= 0 {
				return row, position
			}
		}
	}
	return -1, -1
}

func (c *markerChart) laneName(lane *marker.Lane) string {
	if c.network() {
		return lane.Markers[0].Name
	}
	return lane.Name
}

func (c *markerChart) paint(canvas *paint.Canvas) {
	if len(c.lanes) == 0 {
		canvas.Message(c.body(), c.v.whyEmpty())
	}
	axis := c.axis()
	first, last := c.visibleRows(0)
	canvas.Within(c.body(), func() {
		for row := first; row <= min(last, len(c.lanes)-1); row++ {
			lane, area := &c.lanes[row], paint.Rect{Y: c.rowY(row), W: canvas.Bounds().W, H: paint.BoxHeight}
			if row == first || c.laneName(lane) != c.laneName(&c.lanes[row-1]) {
				canvas.HLine(area, theme.Fade(canvas.Line, 0.6))
				canvas.Spans(paint.Rect{X: 10, Y: area.Y, W: c.left - 16, H: area.H},
					[]paint.Span{swatch(c.v.p.profile.Categories, lane.Category), {Text: c.laneName(lane), Font: paint.Small}}, false)
			}
			for _, box := range lane.Boxes(axis.Start, axis.End, int(axis.Area.W)) {
				c.paintMarker(canvas, box.Marker, paint.Rect{X: c.left + float32(box.Left), Y: area.Y + 1, W: max(1, float32(box.Right-box.Left)), H: area.H - 1})
			}
		}
	})
	canvas.VLine(axis.Area, canvas.Line)
	c.paintRuler(canvas, c.v.p.profile.Meta.Start)
}

var phaseColors = []string{"grey", "purple", "orange", "yellow", "green", "blue"}

// phaseColor gives the last phases of every request, which are the wait and the response, the same colours.
func phaseColor(phase, of int) string {
	return phaseColors[max(0, len(phaseColors)-of+phase)]
}

func (c *markerChart) paintMarker(canvas *paint.Canvas, m marker.Marker, area paint.Rect) {
	index, ink := c.v.p.markers, canvas.Category(c.v.p.profile.Categories[m.Category].Color)
	emphasis := paint.Normal
	if m == c.v.selected {
		emphasis = paint.Selected
	}
	switch {
	case m.Instant && emphasis == paint.Selected:
		ink = canvas.AccentText
		fallthrough
	case m.Instant:
		canvas.Icon(area.From(area.X-paint.IconSize/2), paint.Diamond, ink)
	case c.network():
		canvas.ChartBox(area, ink, emphasis, func() string { return "" })
		phases := index.Phases(m)
		for i, phase := range phases {
			if axis := c.axis(); phase.End > axis.Start && phase.Start < axis.End {
				canvas.Fill(axis.Box(phase.Start, phase.End, area.Y+3, area.H-7), canvas.Category(phaseColor(i, len(phases))))
			}
		}
	default:
		canvas.ChartBox(area, ink, emphasis, func() string { return index.Label(m, marker.InChart) })
	}
}

func (c *markerChart) markerAt(x, y float32) (marker.Marker, bool) {
	row := c.rowAt(y)
	switch {
	case y < c.top || row >= len(c.lanes):
		return marker.Marker{}, false
	case c.network():
		return c.lanes[row].Markers[0], true
	}
	found, ok := c.lanes[row].At(c.axis().Value(x), 4*c.axis().PerUnit())
	return found, ok && x >= c.left
}

// click selects a marker. A double click selects its range, or clears the range if there is none.
func (c *markerChart) click(at controls.Press) {
	found, ok := c.markerAt(at.X, at.Y)
	switch {
	case ok && at.Double:
		c.v.selectRange()
	case at.Double:
		c.v.p.clearRange()
	case ok:
		c.v.choose(found)
		c.pane.Refresh()
	}
}

func (c *markerChart) key(key fyne.KeyName) bool {
	if len(c.lanes) == 0 {
		return false
	}
	row, position := c.selectedAt()
	var next marker.Marker
	switch step := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyLeft: -1, fyne.KeyRight: 1}[key]; {
	case key == fyne.KeyReturn:
		c.v.selectRange()
		return true
	case step == 0:
		return false
	case row >= 0 && (key == fyne.KeyLeft || key == fyne.KeyRight):
		next = c.lanes[row].Markers[min(max(position+step, 0), len(c.lanes[row].Markers)-1)]
	default:
		row = min(max(row+step, 0), len(c.lanes)-1)
		shown, whole := c.window()
		next, _ = c.lanes[row].At(min(max(c.v.selected.Start, shown.Start), shown.End), whole.Duration())
	}
	c.v.choose(next)
	c.revealRow(row)
	c.pane.Refresh()
	return true
}
