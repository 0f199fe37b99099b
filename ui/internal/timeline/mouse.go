package timeline

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/view"
)

// rangeDrag is a drag that marks a range.
type rangeDrag struct {
	// pivot is the end of the range that stays where it is.
	pivot float64
	// moved is set once the range has changed. A whole drag is one step in the history.
	moved bool
}

func (t *Timeline) listen() {
	t.Pane.OnPress = t.press
	t.Pane.OnClick = t.click
	t.Pane.OnDrag = t.dragTo
	t.Pane.OnDragEnd = func() { t.drag = nil }
	t.Pane.OnHover = t.hover
	t.Pane.OnLeave = t.film.enlargeNothing
	t.Pane.OnMenu = t.showMenu
	t.Pane.OnKey = t.key
	t.Pane.OnResize = t.Update
	t.Pane.OnScroll = func(_, _, dy float32) {
		t.scroll.Wheel(dy / 2)
		t.Update()
	}
}

// edgeAt reports whether x is on an edge of the marked range, and returns the time of the other edge.
func (t *Timeline) edgeAt(x float32) (opposite float64, onEdge bool) {
	const reach = 4
	marked := t.host.State().Marked
	if marked == viewstate.NoRange {
		return 0, false
	}
	axis := t.Axis()
	isNear := func(time float64) bool { return math.Abs(float64(axis.X(time)-x)) <= reach }
	if isNear(marked.End) {
		return marked.Start, true
	}
	return marked.End, isNear(marked.Start)
}

// onTrackCount reports whether a point is on the corner that counts the tracks.
func (t *Timeline) onTrackCount(x, y float32) bool {
	return x < t.labelWidth() && y < paint.RulerHeight
}

func (t *Timeline) press(at controls.Press) {
	onScrollBar := t.scroll.Press(at)
	if onScrollBar {
		t.Update()
	}
}

func (t *Timeline) dragTo(from controls.Press, x, y float32) {
	onScrollBar := t.scroll.Drag(y)
	if onScrollBar {
		t.Update()
		return
	}
	if from.X < t.labelWidth() {
		return
	}
	if t.drag == nil {
		t.drag = t.startDrag(from.X)
	}
	time := t.Axis().Clamped(x)
	if time == t.drag.pivot {
		return
	}
	marked := analysis.Range{Start: min(time, t.drag.pivot), End: max(time, t.drag.pivot)}
	if t.drag.moved {
		t.host.Drag(marked)
		return
	}
	t.drag.moved = true
	view.MarkRange(t.host, marked)
}

// startDrag moves an edge of the marked range if x is on one, and otherwise starts a new range.
func (t *Timeline) startDrag(x float32) *rangeDrag {
	opposite, onEdge := t.edgeAt(x)
	if onEdge {
		return &rangeDrag{pivot: opposite}
	}
	return &rangeDrag{pivot: t.Axis().Clamped(x)}
}

func (t *Timeline) click(at controls.Press) {
	if t.scroll.Grabbed() {
		return
	}
	_, zoomButton := t.zoomButton()
	track, area := t.trackAt(at.Y)
	finding := t.findingAt(at.X, at.Y)
	switch {
	case zoomButton.Holds(at.X, at.Y):
		t.zoomIn()
	case finding != view.NoFinding:
		t.host.ShowFinding(finding)
	case t.onTrackCount(at.X, at.Y):
		t.showTrackList()
	case track != nil && track.kind == networkTrack:
		t.showRequests(track, t.requestAt(track, area, at.X, at.Y))
	case track == nil || track.kind != threadTrack:
		view.ClearRange(t.host)
	case at.Toggle:
		t.toggleThread(track.thread)
	case !t.onGraphs(at.X):
		t.selectThread(track.thread)
	default:
		t.clickGraph(track, at.X, at.Y-area.Y)
	}
}

// clickGraph marks the range of the mark under the mouse, or else selects the stack of the sample there.
// The depth is measured from the top of the track.
func (t *Timeline) clickGraph(track *track, x, depth float32) {
	if !t.isSelected(track) {
		t.selectThread(track.thread)
	}
	mark, onMark := t.markAt(track, x, depth)
	if onMark && !mark.Instant {
		view.MarkRange(t.host, analysis.Range{Start: mark.Start, End: mark.End})
		return
	}

	time := t.Axis().Value(x)
	span := t.host.State().Span(t.profile)
	if time < span.Start || time >= span.End {
		view.ClearRange(t.host)
	}
	if track.data == nil || t.host.State().Filters.Source != analysis.Timing {
		return
	}
	row, hasSample := track.data.activity.SampleAt(time)
	if hasSample {
		t.host.SelectSample(analysis.Sample{Thread: track.thread, Row: row})
	}
}

// markAt returns the mark at a point of a track.
func (t *Timeline) markAt(track *track, x, depth float32) (marker.Marker, bool) {
	if track.kind != threadTrack || track.data == nil || depth > markStripHeight {
		return marker.Marker{}, false
	}
	axis := t.Axis()
	data := track.data
	for _, lane := range []*marker.Lane{&data.marks.Jank, &data.marks.LongTasks, &data.marks.Overview} {
		mark, ok := lane.At(axis.Value(x), axis.PerUnit())
		if ok {
			return mark, true
		}
	}
	return marker.Marker{}, false
}

func (t *Timeline) hover(x, y float32) (string, desktop.Cursor) {
	track, area := t.trackAt(y)
	if track != nil && track.kind == screenshotTrack && t.onGraphs(x) {
		t.film.enlarge(&track.data.screenshots, t.Axis().Value(x))
		return "", nil
	}
	t.film.enlargeNothing()

	_, zoomButton := t.zoomButton()
	_, onEdge := t.edgeAt(x)
	milestoneTip := t.milestoneTip(x, y)
	finding := t.findingAt(x, y)
	switch {
	case zoomButton.Holds(x, y):
		return "Zoom into this range (Z)", desktop.PointerCursor
	case finding != view.NoFinding:
		return t.host.Findings().Report.Findings[finding].Title, desktop.PointerCursor
	case onEdge:
		return "", desktop.HResizeCursor
	case t.onTrackCount(x, y):
		return "Show or hide tracks (Ctrl+T)", desktop.PointerCursor
	case milestoneTip != "":
		return milestoneTip, nil
	case track == nil:
		return "", nil
	case !t.onGraphs(x):
		return t.labelTip(track), nil
	case track.kind == networkTrack:
		return t.requestTip(t.requestAt(track, area, x, y)), desktop.PointerCursor
	case track.kind == counterTrack:
		return t.counterTip(track, t.Axis().Value(x)), nil
	}
	mark, onMark := t.markAt(track, x, y-area.Y)
	if !onMark {
		return "", nil
	}
	return t.markTip(mark), desktop.PointerCursor
}

func (t *Timeline) markTip(mark marker.Marker) string {
	if t.markers.Type(mark) == "Jank" {
		return "Jank: events were kept waiting\n" + cells.MarkerTime(t.profile, mark)
	}
	return cells.MarkerTip(t.profile, t.markers, mark)
}

func (t *Timeline) counterTip(track *track, time float64) string {
	if track.data == nil {
		return ""
	}
	graph := track.data.graph
	value := graph.At(time)
	if math.IsNaN(value) {
		return ""
	}
	return track.label + ": " + report.CounterValue(&t.profile.Counters[track.counter], graph, value)
}

func (t *Timeline) labelTip(track *track) string {
	switch track.kind {
	case screenshotTrack:
		return "What the window showed"
	case networkTrack:
		return "The requests of this process. Click to list them."
	case counterTrack:
		return t.profile.Counters[track.counter].Description
	}
	thread := &t.profile.Threads[track.thread]
	facts := report.Joined(
		"process "+thread.PID,
		"thread "+thread.TID,
		report.Counted(track.summary.Samples, "sample", "samples"),
		"busy for "+report.Duration(track.summary.Busy),
		describeStripes(track),
	)
	return report.ThreadsLabel(t.profile, []int{track.thread}) + "\n" + facts + "\nCtrl+click merges threads"
}

func (t *Timeline) showMenu(at controls.Press, onCanvas fyne.Position) {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Tracks…", t.showTrackList)}
	track, _ := t.trackAt(at.Y)
	if track != nil && !t.isSelected(track) {
		items = append(items, fyne.NewMenuItem("Hide "+track.label, func() {
			track.shown = false
			t.Update()
		}))
		if track.kind == threadTrack {
			merge := func() { t.toggleThread(track.thread) }
			items = append(items, fyne.NewMenuItem("Merge with the Selected Threads", merge))
		}
	}
	t.host.Overlays().ShowMenu(onCanvas, items...)
}
