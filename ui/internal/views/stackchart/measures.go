package stackchart

import (
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
)

// mostMeasureRows keeps many overlapping measures from pushing the stacks out of sight.
const mostMeasureRows = 6

// measures are the spans that a thread's pages have timed with performance.measure. They lie above the stacks.
type measures struct {
	thread int
	lanes  []marker.Lane
	// hiddenRows counts the lanes that are left out.
	hiddenRows int
}

// findMeasures reads all of a thread's markers, and so belongs on a worker.
func findMeasures(index *marker.Index, thread int) *measures {
	var spans []marker.Marker
	for _, m := range index.Markers(thread) {
		if !m.Instant && index.Type(m) == "UserTiming" {
			spans = append(spans, m)
		}
	}
	lanes := index.Nested(spans)
	shown := min(len(lanes), mostMeasureRows)
	return &measures{thread: thread, lanes: lanes[:shown], hiddenRows: len(lanes) - shown}
}

func (m *measures) height() float32 { return float32(len(m.lanes)) * paint.BoxHeight }

func (v *stackView) paintMeasures(canvas *paint.Canvas) {
	if len(v.measures.lanes) == 0 {
		return
	}
	axis := v.chart.Axis()
	index := v.host.Document().Markers
	for row, lane := range v.measures.lanes {
		top := paint.RulerHeight + float32(row)*paint.BoxHeight
		for _, box := range lane.Boxes(axis.Start, axis.End, int(axis.Area.W)) {
			placed := v.place(analysis.Range{Start: box.Marker.Start, End: box.Marker.End})
			area := axis.Box(placed.Start, placed.End, top, paint.BoxHeight)
			label := func() string { return index.Label(box.Marker, marker.InChart) }
			canvas.ChartBox(area, canvas.AccentText, paint.Normal, label)
		}
	}
	title := paint.Rect{X: 10, Y: paint.RulerHeight, W: v.chart.Left - 16, H: paint.BoxHeight}
	canvas.Text(title, "User timing", paint.Small, canvas.Dim)
	if v.measures.hiddenRows > 0 {
		title.Y += v.measures.height() - paint.BoxHeight
		canvas.Text(title, "Markers has the other rows", paint.Small, canvas.Dim)
	}
}

// measureAt returns the measure at a point of the pane.
func (v *stackView) measureAt(x, y float32) (marker.Marker, bool) {
	axis := v.chart.Axis()
	if y < paint.RulerHeight || y >= paint.RulerHeight+v.measures.height() || x < v.chart.Left {
		return marker.Marker{}, false
	}
	lane := &v.measures.lanes[int((y-paint.RulerHeight)/paint.BoxHeight)]
	for _, box := range lane.Boxes(axis.Start, axis.End, int(axis.Area.W)) {
		placed := v.place(analysis.Range{Start: box.Marker.Start, End: box.Marker.End})
		if axis.X(placed.Start) <= x && x <= axis.X(placed.End)+1 {
			return box.Marker, true
		}
	}
	return marker.Marker{}, false
}
