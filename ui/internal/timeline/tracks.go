package timeline

import (
	"tokay/internal/app/report"
	"tokay/internal/model/metafields"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// trackKind is a part of a track's key, which is stored, so its values never change.
type trackKind string

const (
	threadTrack     trackKind = "thread"
	counterTrack    trackKind = "counter"
	screenshotTrack trackKind = "screenshots"
	networkTrack    trackKind = "network"
	messageTrack    trackKind = "ipc"
	graphTrack      trackKind = "graph"
	delayTrack      trackKind = "delay"
	progressTrack   trackKind = "progress"
)

const (
	threadHeight     = 34
	screenshotHeight = 40
)

// track is one row of the timeline.
type track struct {
	kind  trackKind
	label string
	// key names the track in the view state. It is the same whenever the file is read.
	key string
	// thread is the one that it shows or belongs to, or model.None. A whole process's track has its main thread.
	thread  int
	summary analysis.ThreadSummary
	// leader is the first track of its process, or else the track itself. The others are indented under it.
	leader *track

	// Each of these is set in one kind of track.
	counter  int
	graph    marker.Graph
	progress []metafields.ProgressStep
	// hasMemoryTrack is set in a thread's track if its collections are marked on a counter's instead.
	hasMemoryTrack bool

	// shownAtFirst holds until the user chooses otherwise.
	shownAtFirst bool
	shown        bool
	// data is nil until the track has been in sight.
	data    *trackData
	columns trackColumns
}

// trackData is what takes a pass over a thread or a counter to prepare.
type trackData struct {
	activity *analysis.Track
	colorBy  analysis.ColorBy // of activity
	marks    marker.Marks
	fileIO   marker.Lane
	// memory holds the collections, or whichever markers a counter asks for.
	memory marker.PlacedMarks

	requests           []marker.Request
	outgoing, incoming messageRow
	screenshots        marker.Lane
	counter            *report.Counter
	plots              []plot
	// plotted are the markers behind a marker graph's plots.
	plotted []marker.Marker
}

// trackColumns holds a track's value at each pixel, for as long as the span and the width stay the same.
type trackColumns struct {
	span  analysis.Range
	width int
	// The shares are set for a thread, and values for each plot of a track that has some.
	categoryShares [][]float32
	blockedShares  []float32
	values         [][]float64
	// highlightShares are those of the samples in highlighted.
	highlighted     *analysis.SampleSet
	highlightShares []float32
}

func (t *track) height() float32 {
	switch t.kind {
	case threadTrack:
		return threadHeight
	case screenshotTrack:
		return screenshotHeight
	case counterTrack, graphTrack:
		return 26
	}
	return 22
}

func (t *track) isOfThread(thread int) bool { return t.kind == threadTrack && t.thread == thread }
func (t *track) leads() bool                { return t.leader == t }

func (t *track) isPreparedFor(colorBy analysis.ColorBy) bool {
	return t.data != nil && (t.kind != threadTrack || t.data.colorBy == colorBy)
}

// prepare reads all that a track shows, and so belongs on a worker.
func (t *track) prepare(analyzer *analysis.Analyzer, markers *marker.Index, colorBy analysis.ColorBy) *trackData {
	profile := analyzer.Profile()
	switch t.kind {
	case counterTrack:
		return prepareCounter(report.NewCounter(profile, t.counter), markers, t.thread)
	case networkTrack:
		return &trackData{requests: markers.Requests(t.thread)}
	case messageTrack:
		return prepareMessages(markers, t.thread)
	case graphTrack:
		return prepareMarkerGraph(markers, t.graph)
	case delayTrack:
		return &trackData{plots: []plot{delayPlot(&profile.Threads[t.thread].Samples)}}
	case progressTrack:
		return &trackData{plots: []plot{progressPlot(t.progress, profile.Meta.End)}}
	}
	data := &trackData{
		activity: analyzer.ColoredTrack(t.thread, colorBy),
		colorBy:  colorBy,
		marks:    markers.Marks(t.thread),
		fileIO:   markers.PlacedMarks(t.thread, marker.InFileStrip).Work,
	}
	if !t.hasMemoryTrack {
		// Whole collections are left out, because they would cover the other marks.
		data.memory.Work = markers.PlacedMarks(t.thread, marker.InMemoryTrack).Work
	}
	return data
}

// isUnmeasured reports whether nothing says how busy a thread was, which is not the same as its being idle.
func (t *track) isUnmeasured() bool { return t.summary.Samples == 0 && t.summary.Busy == 0 }

// total sums up a track over the whole profile. It may be empty.
func (t *track) total() string {
	switch {
	case t.kind == threadTrack && t.isUnmeasured():
		return "No samples"
	case t.kind == threadTrack:
		return "Busy for " + report.Duration(t.summary.Busy) + " in all"
	case t.data == nil:
		return ""
	case t.kind == networkTrack:
		return report.Counted(len(t.data.requests), "request", "requests") + " in all"
	case t.kind == messageTrack:
		return report.Count(t.data.outgoing.count()) + " sent, " + report.Count(t.data.incoming.count()) + " received"
	case t.kind == delayTrack:
		return "At most " + report.Duration(t.data.plots[0].graph.Max)
	case t.kind == counterTrack && t.amount(analysis.Range{}) != "":
		return t.amount(analysis.Range{}) + " in all"
	}
	return ""
}

// columnsFor returns the values of a prepared track over a span, one for each pixel of a width.
func (t *track) columnsFor(span analysis.Range, width int) *trackColumns {
	if t.columns.span == span && t.columns.width == width {
		return &t.columns
	}
	t.columns = trackColumns{span: span, width: width}
	for _, plot := range t.data.plots {
		t.columns.values = append(t.columns.values, plot.graph.Columns(span, width))
	}
	if t.kind == threadTrack {
		t.columns.categoryShares, t.columns.blockedShares = t.data.activity.Activity(span, width)
	}
	return &t.columns
}
