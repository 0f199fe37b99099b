package ui

import (
	"context"
	"slices"

	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

const (
	trackLabelWidth = 190
	// markStrip is the top of a thread's track, where its marks lie.
	markStrip = 7
)

// timeline shows the tracks, and lets the user choose threads and a range.
type timeline struct {
	p         *profilePage
	pane      *controls.Pane
	tracks    []*track
	scroll    controls.Scroll
	preparing *task
	film      *filmStrip
	// highlighted are the samples of the selected call node, or nil.
	highlighted *analysis.SampleSet
	// pivot is the end of the marked range that stays put during a drag.
	pivot    float64
	dragging bool
}

func newTimeline(p *profilePage) *timeline {
	t := &timeline{p: p, tracks: listTracks(p.profile, p.survey), preparing: p.task("Preparing the timeline")}
	t.pane = controls.NewPane(p.host, t.paint)
	t.film = newFilmStrip(p, t.pane.Refresh)
	t.pane.KeepsFocusAway = true
	t.pane.OnPress, t.pane.OnClick, t.pane.OnDrag, t.pane.OnHover = t.press, t.click, t.drag, t.hover
	t.pane.OnKey, t.pane.OnMenu, t.pane.OnResize = t.key, t.menu, t.update
	t.pane.OnDragEnd = func() { t.dragging = false }
	t.pane.OnLeave = func() { t.film.enlarge(nil, 0) }
	t.pane.OnScroll = func(_, _, dy float32) {
		t.scroll.Wheel(dy / 2)
		t.update()
	}
	return t
}

// naturalHeight shows every track of a small profile, and leaves most of a small window to the view.
func (t *timeline) naturalHeight() float32 {
	return paint.RulerHeight + min(t.tracksHeight(), t.p.host.Canvas.Size().Height*0.23)
}

func (t *timeline) tracksHeight() (height float32) {
	for _, track := range t.tracks {
		if track.shown {
			height += trackHeights[track.kind]
		}
	}
	return height
}

func (t *timeline) body() paint.Rect {
	body := t.pane.Bounds()
	body.Y, body.H = paint.RulerHeight, body.H-paint.RulerHeight
	return body
}

func (t *timeline) axis() paint.Axis {
	zoomed := t.p.place.zoomed(t.p.profile)
	return paint.Axis{Area: t.pane.Bounds().From(trackLabelWidth), Start: zoomed.Start, End: zoomed.End}
}

// rows yields the shown tracks with their areas, on screen or not.
func (t *timeline) rows(yield func(*track, paint.Rect) bool) {
	t.scroll.Fit(t.body(), float64(t.tracksHeight()))
	area := paint.Rect{Y: paint.RulerHeight - float32(int(t.scroll.Offset)), W: t.pane.Size().Width}
	for _, track := range t.tracks {
		if !track.shown {
			continue
		}
		if area.H = trackHeights[track.kind]; !yield(track, area) {
			return
		}
		area.Y = area.Bottom()
	}
}

func (t *timeline) onScreen(area paint.Rect) bool {
	return area.Bottom() > paint.RulerHeight && area.Y < t.pane.Size().Height
}

func (t *timeline) trackAt(y float32) (*track, paint.Rect) {
	for track, area := range t.rows {
		if y >= max(area.Y, paint.RulerHeight) && y < area.Bottom() {
			return track, area
		}
	}
	return nil, paint.Rect{}
}

func (t *timeline) isSelected(track *track) bool {
	return track.kind == threadTrack && slices.Contains(t.p.place.filters.Threads, track.thread)
}

// update repaints, and has the tracks that have come into sight prepared.
func (t *timeline) update() {
	t.pane.Refresh()
	var missing []*track
	for track, area := range t.rows {
		if track.data == nil && t.onScreen(area) {
			missing = append(missing, track)
		}
	}
	if len(missing) == 0 || t.preparing.busy() {
		return
	}
	analyzer, markers := t.p.snapshot.Analyzer, t.p.markers
	t.preparing.start(func(context.Context) func() {
		prepared := make([]*trackData, len(missing))
		for i, track := range missing {
			prepared[i] = track.prepare(analyzer, markers)
		}
		return func() {
			for i, track := range missing {
				track.data = prepared[i]
			}
			t.update()
		}
	})
}

func (t *timeline) highlight(samples *analysis.SampleSet) {
	t.highlighted = samples
	t.pane.Refresh()
}

// reveal shows a thread's track and scrolls to it.
func (t *timeline) reveal(thread int) {
	for _, track := range t.tracks {
		track.shown = track.shown || track.kind == threadTrack && track.thread == thread
	}
	for track, area := range t.rows {
		if track.kind == threadTrack && track.thread == thread {
			t.scroll.Reveal(t.scroll.Offset+float64(area.Y-paint.RulerHeight), float64(area.H))
			break
		}
	}
	t.update()
}

// zoomButton returns the label over the marked range, and where it lies.
func (t *timeline) zoomButton() (string, paint.Rect) {
	marked, axis := t.p.place.dragged, t.axis()
	if marked == noRange {
		return "", paint.Rect{}
	}
	label := duration(marked.Duration()) + dot + "Zoom"
	width := paint.Small.Width(label) + 18
	left := axis.X((marked.Start+marked.End)/2) - width/2
	return label, paint.Rect{X: max(axis.Area.X, min(left, axis.Area.Right()-width)), Y: 1, W: width, H: paint.RulerHeight - 3}
}

func (t *timeline) shownThreads() (threads []int) {
	for track := range t.rows {
		if track.kind == threadTrack {
			threads = append(threads, track.thread)
		}
	}
	return threads
}
