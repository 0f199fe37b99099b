package ui

import (
	"context"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// edgeAt reports whether x is on an edge of the marked range, and returns the other edge.
func (t *timeline) edgeAt(x float32) (opposite float64, onEdge bool) {
	marked := t.p.place.dragged
	near := func(time float64) bool { return marked != noRange && math.Abs(float64(t.axis().X(time)-x)) <= 4 }
	if near(marked.End) {
		return marked.Start, true
	}
	return marked.End, near(marked.Start)
}

func (t *timeline) press(at controls.Press) {
	if t.scroll.Press(at) {
		t.update()
	}
}

func (t *timeline) drag(from controls.Press, x, y float32) {
	if t.scroll.Drag(y) {
		t.update()
		return
	}
	if from.X < trackLabelWidth {
		return
	}
	if !t.dragging {
		var onEdge bool
		if t.pivot, onEdge = t.edgeAt(from.X); !onEdge {
			t.pivot = t.axis().Clamped(from.X)
		}
		t.dragging = true
		t.p.history.leave(t.p.place)
	}
	if time := t.axis().Clamped(x); time != t.pivot {
		t.p.drag(analysis.Range{Start: min(time, t.pivot), End: max(time, t.pivot)})
	}
}

func (t *timeline) click(at controls.Press) {
	p := t.p
	_, zoom := t.zoomButton()
	track, area := t.trackAt(at.Y)
	switch {
	case t.scroll.Grabbed():
	case zoom.Holds(at.X, at.Y):
		p.zoomIn()
	case at.Y < paint.RulerHeight && at.X < trackLabelWidth:
		t.showTrackMenu()
	case track == nil || track.kind != threadTrack:
		p.clearRange()
	case at.X < trackLabelWidth || at.Toggle:
		p.selectThread(track.thread, at.Toggle)
	default:
		t.clickGraph(track, at.X, at.Y-area.Y)
	}
}

// clickGraph marks the range of the mark under the mouse, or else selects the sample's stack.
func (t *timeline) clickGraph(track *track, x, depth float32) {
	p, time := t.p, t.axis().Value(x)
	if !t.isSelected(track) {
		p.selectThread(track.thread, false)
	}
	if mark, ok := t.markAt(track, x, depth); ok && !mark.Instant {
		p.markRange(analysis.Range{Start: mark.Start, End: mark.End})
		return
	}
	if span := p.place.span(p.profile); time < span.Start || time >= span.End {
		p.clearRange()
	}
	if track.data == nil || p.place.view > stackChartID || p.place.filters.Source != analysis.Timing {
		return
	}
	if row, ok := track.data.activity.SampleAt(time); ok {
		p.seek(p.place.view, func(_ context.Context, s *scene) (analysis.NodeID, error) {
			node, _ := s.tree.NodeOf(analysis.Sample{Thread: track.thread, Row: row})
			return node, nil
		})
	}
}

// markAt returns a marker without a name for jank, which comes from the samples.
func (t *timeline) markAt(track *track, x, depth float32) (marker.Marker, bool) {
	if track.kind == threadTrack && track.data != nil && depth <= markStrip {
		axis, marks := t.axis(), &track.data.marks
		for _, lane := range []*marker.Lane{&track.data.jank, &marks.LongTasks, &marks.Overview} {
			if mark, ok := lane.At(axis.Value(x), axis.PerUnit()); ok {
				return mark, true
			}
		}
	}
	return marker.Marker{}, false
}

func (t *timeline) hover(x, y float32) (string, desktop.Cursor) {
	track, area := t.trackAt(y)
	if track != nil && track.kind == screenshotTrack && x >= trackLabelWidth {
		t.film.enlarge(&track.data.film, t.axis().Value(x))
		return "", nil
	}
	t.film.enlarge(nil, 0)
	if _, zoom := t.zoomButton(); zoom.Holds(x, y) {
		return "Zoom into this range (Z)", desktop.PointerCursor
	}
	if _, onEdge := t.edgeAt(x); onEdge {
		return "", desktop.HResizeCursor
	}
	switch {
	case y < paint.RulerHeight && x < trackLabelWidth:
		return "Show or hide tracks (Ctrl+T)", desktop.PointerCursor
	case track == nil:
		return "", nil
	case x < trackLabelWidth:
		return t.describe(track), nil
	}
	if mark, ok := t.markAt(track, x, y-area.Y); ok && mark.Name == "" {
		return "Jank: events were kept waiting\n" + t.p.markerTime(mark), desktop.PointerCursor
	} else if ok {
		return t.p.markerTip(mark), desktop.PointerCursor
	}
	if time := t.axis().Value(x); track.kind == counterTrack && track.data != nil && !math.IsNaN(track.data.graph.At(time)) {
		return track.label + ": " + counterValue(&t.p.profile.Counters[track.counter], track.data.graph, track.data.graph.At(time)), nil
	}
	return "", nil
}

func (t *timeline) describe(track *track) string {
	switch track.kind {
	case screenshotTrack:
		return "What the window showed"
	case counterTrack:
		return t.p.profile.Counters[track.counter].Description
	}
	thread, summary := &t.p.profile.Threads[track.thread], t.p.threads[track.thread]
	return t.p.threadsLabel([]int{track.thread}) + "\n" +
		joined("process "+thread.PID, "thread "+thread.TID, counted(summary.Samples, "sample", "samples"), "busy for "+duration(summary.Busy)) +
		"\nCtrl+click merges threads"
}

func (t *timeline) menu(at controls.Press, onCanvas fyne.Position) {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Tracks…", t.showTrackMenu)}
	if track, _ := t.trackAt(at.Y); track != nil && !t.isSelected(track) {
		items = append(items, fyne.NewMenuItem("Hide "+track.label, func() { t.setShown(track, false) }))
		if track.kind == threadTrack {
			items = append(items, fyne.NewMenuItem("Merge with the Selected Threads", func() { t.p.selectThread(track.thread, true) }))
		}
	}
	t.p.w.showMenu(onCanvas, items...)
}

// setShown never hides a thread that the views are showing.
func (t *timeline) setShown(track *track, shown bool) {
	track.shown = shown || t.isSelected(track)
	t.update()
}

// stepThread selects the next or the previous shown thread, alone or with the others.
func (t *timeline) stepThread(step int, merge bool) {
	shown, selected := t.shownThreads(), t.p.place.filters.Threads
	if len(selected) == 0 {
		return
	}
	if next := slices.Index(shown, selected[len(selected)-1]) + step; next >= 0 && next < len(shown) {
		t.p.selectThread(shown[next], merge)
		t.reveal(shown[next])
	}
}

// key moves the marked range with Left and Right, or with Shift its end.
func (t *timeline) key(key fyne.KeyName) bool {
	shift := controls.Modifiers()&fyne.KeyModifierShift != 0
	switch key {
	case fyne.KeyUp:
		t.stepThread(-1, shift)
	case fyne.KeyDown:
		t.stepThread(1, shift)
	case fyne.KeyLeft:
		t.nudgeRange(-1, shift)
	case fyne.KeyRight:
		t.nudgeRange(1, shift)
	case fyne.KeyReturn:
		t.p.zoomIn()
	default:
		return false
	}
	return true
}

func (t *timeline) nudgeRange(direction float64, endOnly bool) {
	whole, marked := t.p.place.zoomed(t.p.profile), t.p.place.dragged
	step := whole.Duration() / 50
	switch {
	case marked == noRange:
		marked = analysis.Range{Start: whole.Start, End: whole.Start + 5*step}
	case endOnly:
		marked.End = min(max(marked.End+direction*step, marked.Start+step), whole.End)
	default:
		marked = panned(marked, direction*step, whole)
	}
	t.p.drag(marked)
}
