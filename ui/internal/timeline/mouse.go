package timeline

import (
	"math"
	"slices"
	"strings"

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
	t.Pane.OnDragEnd = t.endDrag
	t.Pane.OnHover = t.hover
	t.Pane.OnLeave = func() { t.film.enlargeNothing() } // Reload replaces the film.
	t.Pane.OnMenu = t.showMenu
	t.Pane.OnKey = t.key
	t.Pane.OnResize = t.resized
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
		t.moveTo(from.Y, y)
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

func (t *Timeline) endDrag() {
	t.drag = nil
	t.endMove()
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
	case track == nil:
		view.ClearRange(t.host)
	case track.kind != threadTrack:
		t.clickBesideThreads(track, at.X, at.Y-area.Y)
	case at.Toggle:
		t.toggleThread(track.thread)
	case !t.onGraphs(at.X):
		t.selectThread(track.thread)
	default:
		t.clickGraph(track, at.X, at.Y-area.Y)
	}
}

// clickBesideThreads takes a click on a track that is no thread's own. It leads to a message or a plotted marker,
// and marks the range of any other mark.
func (t *Timeline) clickBesideThreads(track *track, x, depth float32) {
	mark, onMark := t.markAt(track, x, depth)
	switch {
	case !onMark:
		view.ClearRange(t.host)
	case track.kind == counterTrack && !mark.Instant:
		view.MarkRange(t.host, analysis.Range{Start: mark.Start, End: mark.End})
	default:
		t.showMarker(mark)
	}
}

// showMarker goes to a marker in the Markers view, and drops the filters that would hide it.
func (t *Timeline) showMarker(mark marker.Marker) {
	t.host.Jump(func(state *viewstate.State) {
		state.View = viewstate.Markers
		if !slices.Contains(state.Filters.Threads, int(mark.Thread)) {
			state.SelectThreads([]int{int(mark.Thread)})
		}
		state.SetOption(viewstate.SelectedMarker, t.markers.Key(mark))
		state.SetOption(viewstate.MarkerSearch, "")
		if mark.End < state.Marked.Start || mark.Start >= state.Marked.End {
			state.Marked = viewstate.NoRange
		}
	})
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
	data := track.data
	if data == nil || !t.onGraphs(x) {
		return marker.Marker{}, false
	}
	axis := t.Axis()
	switch {
	case track.kind == messageTrack:
		return messageAt(data, axis, x, depth < track.height()/2)
	case track.kind == graphTrack:
		return plottedAt(data.plotted, axis, x)
	case depth > markStripHeight:
		return marker.Marker{}, false
	}
	// Those that are painted last lie on top.
	lanes := []*marker.Lane{
		&data.marks.Jank, &data.marks.LongTasks,
		&data.fileIO, &data.memory.Work, &data.memory.Collections, &data.marks.Overview,
	}
	for _, lane := range lanes {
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
	}
	mark, onMark := t.markAt(track, x, y-area.Y)
	if !onMark {
		return t.valueTip(track, t.Axis().Value(x)), nil
	}
	return t.markTip(mark), desktop.PointerCursor
}

func (t *Timeline) markTip(mark marker.Marker) string {
	if t.markers.Type(mark) == "Jank" {
		return "Jank: events were kept waiting\n" + cells.MarkerTime(t.profile, mark)
	}
	return cells.MarkerTip(t.host.Snapshot().Analyzer, t.markers, mark)
}

// valueTip says what a track's graph shows at a time. It may be empty.
func (t *Timeline) valueTip(track *track, time float64) string {
	switch {
	case track.data == nil:
		return ""
	case track.kind == counterTrack:
		return t.counterTip(track, time)
	case track.kind != delayTrack && track.kind != progressTrack:
		return ""
	}
	value := track.data.plots[0].graph.At(time)
	switch {
	case math.IsNaN(value):
		return ""
	case track.kind == delayTrack:
		return "A click here would have waited " + report.Duration(value)
	}
	return track.label + ": " + report.RoughPercent(value)
}

func (t *Timeline) labelTip(track *track) string {
	switch track.kind {
	case screenshotTrack:
		return "What the window showed"
	case networkTrack:
		return "The requests of this process. Click to list them."
	case counterTrack:
		return strings.TrimSpace(t.valueTip(track, math.Inf(1)) + "\n" + t.profile.Counters[track.counter].Description)
	case messageTrack:
		return t.labelWithProcess(track) +
			"\nThe messages that the thread sent (above) and received (below). Synchronous ones are red."
	case graphTrack:
		return t.labelWithProcess(track) + "\n" + describePlots(track.graph)
	case delayTrack:
		return t.labelWithProcess(track) + "\nHow long a click or a key would have waited for the thread"
	case progressTrack:
		return "How complete the page looked in Browsertime's video"
	}
	thread := &t.profile.Threads[track.thread]
	busy := "busy for " + report.Duration(track.summary.Busy)
	if track.isUnmeasured() {
		busy = ""
	}
	facts := report.Joined(
		"process "+thread.PID,
		"thread "+thread.TID,
		report.Counted(track.summary.Samples, "sample", "samples"),
		busy,
		describeStripes(track),
	)
	return report.ThreadsLabel(t.profile, []int{track.thread}) + "\n" + facts + "\nCtrl+click merges threads"
}

func (t *Timeline) showMenu(at controls.Press, onCanvas fyne.Position) {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Tracks…", t.showTrackList)}
	track, area := t.trackAt(at.Y)
	if track != nil && track.kind == messageTrack {
		items = append(t.messageItems(track, at.X, at.Y-area.Y), items...)
	}
	if track != nil && track.kind == threadTrack {
		items = append(items, t.companionItems(track)...)
	}
	if track != nil && !t.isSelected(track) {
		items = append(items, fyne.NewMenuItem("Hide "+track.label, func() { t.setShown(track, false) }))
		if track.kind == threadTrack {
			merge := func() { t.toggleThread(track.thread) }
			items = append(items, fyne.NewMenuItem("Merge with the Selected Threads", merge))
		}
	}
	t.host.Overlays().ShowMenu(onCanvas, items...)
}

// companionItems offer the tracks of a thread that start hidden, so that nobody has to know of them to find them.
func (t *Timeline) companionItems(thread *track) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, track := range t.tracks {
		isCompanion := track.kind == messageTrack || track.kind == delayTrack
		if isCompanion && track.thread == thread.thread && !track.shown {
			items = append(items, fyne.NewMenuItem("Show "+track.label, func() { t.setShown(track, true) }))
		}
	}
	return items
}
