// Package timeline shows a track for each thread, counter and window of a profile, and for the requests,
// messages and graphs among its markers. It lets the user arrange the tracks, and choose threads and a range.
// It is a part of the page, and reaches the page only through its Host.
package timeline

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
)

// Host is what the timeline needs of the page.
type Host interface {
	view.Host
	// SelectSample selects the node in which a sample's stack ends, if the view on screen has nodes.
	SelectSample(analysis.Sample)
	// SelectThreads shows some threads, or says why they cannot be shown together.
	SelectThreads(threads []int)
	// ViewAxis returns the time axis of the view on screen, if it has one.
	ViewAxis() (paint.Axis, bool)
}

// OneTrackHeight is the height of a timeline that shows its ruler and one thread.
const OneTrackHeight = paint.RulerHeight + threadHeight

// Timeline is the pane above the views.
type Timeline struct {
	// Object is what to put on screen. It holds Pane.
	Object fyne.CanvasObject
	Pane   *controls.Pane

	host    Host
	profile *model.Profile
	markers *marker.Index
	// listed holds the tracks in their first order, and tracks in the user's.
	listed, tracks []*track
	// layout is the one that the tracks follow.
	layout viewstate.TrackLayout
	// tabThreads are those of the browser's tab that is in view. It is nil while all tabs are.
	tabThreads map[int]bool
	scroll     controls.Scroll
	film       *filmStrip
	// height is the pane's height before its last change of size.
	height float32
	// preparing reads the tracks that have come into sight.
	preparing *task.Task
	// findingOtherEnd follows a message to the other thread.
	findingOtherEnd *task.Task
	// highlighted are the samples of the selected call node, or nil.
	highlighted *analysis.SampleSet
	// drag is nil unless the user is dragging a range.
	drag *rangeDrag
	// move is nil unless the user is dragging a track.
	move *trackMove

	// milestones are those of the pages of selectedThreads.
	selectedThreads   []int
	milestones        []marker.Milestone
	findingMilestones *task.Task
}

// New returns the timeline of a page.
func New(host Host, tracks Tracks) *Timeline {
	doc := host.Document()
	t := &Timeline{
		host:      host,
		profile:   doc.Profile,
		markers:   doc.Markers,
		listed:    tracks.list,
		preparing: host.Task("Preparing the timeline"),

		findingOtherEnd:   host.Task("Following the message"),
		findingMilestones: host.Task(""),
	}
	t.Pane = controls.NewPane(host.Controls().Host, t.paint)
	t.Pane.KeepsFocusAway = true
	t.film = newFilmStrip(doc.Markers, host.Task(""), t.Pane.Refresh)
	t.arrange()
	t.listen()
	t.Object = host.TimeAxes().Join(t.Pane, t.Axis)
	return t
}

// NaturalHeight shows every track of a small profile, and leaves most of a small window to the view.
func (t *Timeline) NaturalHeight() float32 {
	// The tracks get a share of what is left after the bars and the first rows of the view.
	const (
		reserved    = 400
		shareOfRest = 0.35
	)
	windowHeight := t.host.Controls().Canvas.Size().Height
	room := max(2*threadHeight, (windowHeight-reserved)*shareOfRest)
	if t.host.Document().IsPartial() { // Many more tracks are on their way.
		return paint.RulerHeight + room
	}
	return paint.RulerHeight + min(t.tracksHeight(), room)
}

// resized keeps a selected track in sight. New room goes to the tracks above it first, which undoes a shrinking.
func (t *Timeline) resized() {
	oldHeight := t.height
	t.height = t.Pane.Size().Height
	// The offset is read before shownTracks fits it to the new size.
	oldOffset := t.scroll.Offset
	var top float64
	for track, area := range t.shownTracks {
		wasInSight := top >= oldOffset && top < oldOffset+float64(oldHeight-paint.RulerHeight)
		if t.isSelected(track) && wasInSight {
			t.scroll.Offset = oldOffset - float64(max(0, t.height-oldHeight))
			t.scroll.Reveal(top, float64(area.H))
			break
		}
		top += float64(area.H)
	}
	t.Update()
}

func (t *Timeline) tracksHeight() float32 {
	var height float32
	for _, track := range t.tracks {
		if track.shown {
			height += track.height()
		}
	}
	return height
}

// body returns the area under the ruler.
func (t *Timeline) body() paint.Rect {
	all := t.Pane.Bounds()
	return paint.Rect{Y: paint.RulerHeight, W: all.W, H: all.H - paint.RulerHeight}
}

// Axis lies exactly above that of the view on screen. If the view has none, it takes all the room beside the labels.
func (t *Timeline) Axis() paint.Axis {
	area := t.Pane.Bounds().From(chart.LabelWidth)
	below, hasAxis := t.host.ViewAxis()
	if hasAxis {
		area.X = below.Area.X
		area.W = below.Area.W
	}
	zoomed := t.host.State().Zoomed(t.profile)
	return paint.Axis{Area: area, Start: zoomed.Start, End: zoomed.End}
}

// labelWidth returns the width of the tracks' names.
func (t *Timeline) labelWidth() float32 { return t.Axis().Area.X }

// onGraphs reports whether x is on the axis, and not in a margin beside it.
func (t *Timeline) onGraphs(x float32) bool { return t.Axis().Area.Holds(x, 0) }

// shownTracks yields the tracks that are not hidden with their areas, whether or not they are in sight.
func (t *Timeline) shownTracks(yield func(*track, paint.Rect) bool) {
	t.scroll.Fit(t.body(), float64(t.tracksHeight()))
	area := paint.Rect{Y: paint.RulerHeight - float32(int(t.scroll.Offset)), W: t.Pane.Size().Width}
	for _, track := range t.tracks {
		if !track.shown {
			continue
		}
		area.H = track.height()
		if !yield(track, area) {
			return
		}
		area.Y = area.Bottom()
	}
}

func (t *Timeline) inSight(area paint.Rect) bool {
	return area.Bottom() > paint.RulerHeight && area.Y < t.Pane.Size().Height
}

// trackAt returns the track at a height in the pane with its area, or nil.
func (t *Timeline) trackAt(y float32) (*track, paint.Rect) {
	for track, area := range t.shownTracks {
		if y >= max(area.Y, paint.RulerHeight) && y < area.Bottom() {
			return track, area
		}
	}
	return nil, paint.Rect{}
}

func (t *Timeline) isSelected(track *track) bool {
	return track.kind == threadTrack && slices.Contains(t.host.State().Filters.Threads, track.thread)
}

// Update repaints the timeline, and has the tracks that have come into sight prepared.
func (t *Timeline) Update() {
	t.followLayout()
	t.followThreads()
	t.host.TimeAxes().PlaceLines()
	t.Pane.Refresh()
	colorBy := t.host.State().ColorBy()
	var missing []*track
	for track, area := range t.shownTracks {
		if !track.isPreparedFor(colorBy) && t.inSight(area) {
			missing = append(missing, track)
		}
	}
	if len(missing) == 0 || t.preparing.Busy() {
		return
	}
	analyzer := t.host.Snapshot().Analyzer
	markers := t.markers
	t.preparing.Start(func(context.Context) (func(), error) {
		prepared := make([]*trackData, len(missing))
		for i, track := range missing {
			prepared[i] = track.prepare(analyzer, markers, colorBy)
		}
		return func() {
			for i, track := range missing {
				track.data = prepared[i]
				track.columns = trackColumns{}
			}
			t.Update()
		}, nil
	})
}

// Reload follows the host to a document that has the same threads and samples with other stacks.
func (t *Timeline) Reload() {
	t.preparing.Stop()
	t.findingOtherEnd.Stop()
	t.film.decoding.Stop()
	t.profile = t.host.Document().Profile
	t.markers = t.host.Document().Markers
	t.film = newFilmStrip(t.markers, t.film.decoding, t.Pane.Refresh)
	t.highlighted = nil
	for _, track := range t.tracks {
		track.data = nil
		track.columns = trackColumns{}
	}
}

// Replace follows the host to a document that has more threads.
func (t *Timeline) Replace(tracks Tracks) {
	t.Reload()
	t.listed = tracks.list
	t.move = nil
	t.selectedThreads = nil
	t.arrange()
}

// Highlight marks some samples under the tracks of the selected threads. Nil marks none.
func (t *Timeline) Highlight(samples *analysis.SampleSet) {
	t.highlighted = samples
	// A track that is not painted again must not keep the old samples, and with them their view, in memory.
	for _, track := range t.tracks {
		track.columns.highlighted = nil
	}
	t.Pane.Refresh()
}

// Reveal shows the tracks of some threads, and scrolls to the last one's.
func (t *Timeline) Reveal(threads ...int) {
	t.keepShown(threads)
	if len(threads) > 0 {
		t.scrollTo(threads[len(threads)-1])
	}
	t.Update()
}

func (t *Timeline) scrollTo(thread int) {
	for track, area := range t.shownTracks {
		if track.isOfThread(thread) {
			top := t.scroll.Offset + float64(area.Y-paint.RulerHeight)
			t.scroll.Reveal(top, float64(area.H))
			break
		}
	}
}

// ShownThreads returns the threads whose tracks are not hidden, from top to bottom.
func (t *Timeline) ShownThreads() []int {
	var threads []int
	for track := range t.shownTracks {
		if track.kind == threadTrack {
			threads = append(threads, track.thread)
		}
	}
	return threads
}

// zoomButton returns the label over the marked range and where it lies. The label is "" if none is marked.
func (t *Timeline) zoomButton() (string, paint.Rect) {
	marked := t.host.State().Marked
	if marked == viewstate.NoRange {
		return "", paint.Rect{}
	}
	axis := t.Axis()
	label := report.Joined(report.Duration(marked.Duration()), "Zoom")
	width := paint.Small.Width(label) + 18
	left := axis.X((marked.Start+marked.End)/2) - width/2
	left = max(axis.Area.X, min(left, axis.Area.Right()-width))
	return label, paint.Rect{X: left, Y: 1, W: width, H: paint.RulerHeight - 3}
}
