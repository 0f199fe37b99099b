package timeline

import (
	"cmp"
	"slices"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

type trackKind uint8

const (
	threadTrack trackKind = iota
	counterTrack
	screenshotTrack
	networkTrack
)

var trackHeights = [...]float32{threadTrack: 34, counterTrack: 26, screenshotTrack: 40, networkTrack: 22}

// track is one row of the timeline.
type track struct {
	kind  trackKind
	label string
	// thread is the one that it shows, the main thread of a counter's or a network track's process, or model.None.
	thread  int
	summary analysis.ThreadSummary
	counter int
	// leads is set for a process's first track, under which the others are indented.
	leads bool
	shown bool
	// data is nil until the track has been in sight.
	data    *trackData
	columns trackColumns
}

// trackData is what takes a pass over a thread or a counter to prepare.
type trackData struct {
	activity    *analysis.Track
	marks       marker.Marks
	requests    []marker.Request
	graph       *analysis.Graph
	screenshots marker.Lane
}

// trackColumns holds a track's value at each pixel, for as long as the span and the width stay the same.
type trackColumns struct {
	span  analysis.Range
	width int
	// The shares are set for a thread, and values for a counter.
	categoryShares [][]float32
	blockedShares  []float32
	values         []float64
}

func (t *track) height() float32            { return trackHeights[t.kind] }
func (t *track) isOfThread(thread int) bool { return t.kind == threadTrack && t.thread == thread }

// Tracks are the rows of a profile's timeline.
type Tracks struct{ list []*track }

// ListTracks groups a profile's threads and counters by process. The busiest thread's process comes
// right after the first, so that it is in sight however many there are. Call it from a worker.
func ListTracks(doc *app.Document, busiest int) Tracks {
	profile := doc.Profile
	pids, byProcess := listThreadTracks(doc.Snapshot().Analyzer, busiest)
	addNetworkTracks(doc.Markers, byProcess)
	addCounterTracks(profile, byProcess)
	if busiest != model.None {
		busiestPID := profile.Threads[busiest].PID
		at := slices.Index(pids, busiestPID)
		if at > 1 {
			pids = slices.Delete(pids, at, at+1)
			pids = slices.Insert(pids, 1, busiestPID)
		}
	}

	var tracks []*track
	for _, screenshots := range doc.Markers.Screenshots() {
		tracks = append(tracks, &track{
			kind:   screenshotTrack,
			label:  "Screenshots",
			thread: model.None,
			leads:  true,
			shown:  true,
			data:   &trackData{screenshots: screenshots},
		})
	}
	for _, pid := range pids {
		first := byProcess[pid][0]
		first.leads = true
		thread := &profile.Threads[first.thread]
		if thread.IsMain {
			first.label = report.ProcessName(thread)
		}
		tracks = append(tracks, byProcess[pid]...)
	}
	return Tracks{tracks}
}

// listThreadTracks returns the processes in the order of the file, and the tracks of each, its main thread first.
func listThreadTracks(analyzer *analysis.Analyzer, busiest int) (pids []string, byProcess map[string][]*track) {
	byProcess = map[string][]*track{}
	for i, summary := range analyzer.Threads() {
		thread := &analyzer.Profile().Threads[i]
		siblings := byProcess[thread.PID]
		if siblings == nil {
			pids = append(pids, thread.PID)
		}
		position := len(siblings)
		if thread.IsMain {
			position = 0
		}
		byProcess[thread.PID] = slices.Insert(siblings, position, &track{
			label:   cmp.Or(thread.Name, "Thread "+thread.TID),
			thread:  i,
			summary: summary,
			shown:   !summary.Idle || i == busiest,
		})
	}
	return pids, byProcess
}

func addCounterTracks(profile *model.Profile, byProcess map[string][]*track) {
	for i, counter := range profile.Counters {
		siblings := byProcess[counter.PID]
		if len(siblings) == 0 || len(counter.Time) < 2 {
			continue
		}
		first := siblings[0]
		byProcess[counter.PID] = append(siblings, &track{
			kind:    counterTrack,
			label:   report.CounterName(&counter),
			thread:  first.thread,
			summary: first.summary,
			counter: i,
			shown:   first.shown && counter.Category != "CPU", // The threads' own tracks show CPU use.
		})
	}
}

// prepare reads a thread, a counter or a process's requests, and so belongs on a worker.
func (t *track) prepare(analyzer *analysis.Analyzer, markers *marker.Index) *trackData {
	switch t.kind {
	case counterTrack:
		return &trackData{graph: analysis.NewGraph(&analyzer.Profile().Counters[t.counter])}
	case networkTrack:
		return &trackData{requests: markers.Requests(t.thread)}
	}
	return &trackData{activity: analyzer.Track(t.thread), marks: markers.Marks(t.thread)}
}

// total sums up a track over the whole profile. It may be empty.
func (t *track) total() string {
	switch {
	case t.kind == threadTrack:
		return "Busy for " + report.Duration(t.summary.Busy) + " in all"
	case t.kind == networkTrack && t.data != nil:
		return report.Counted(len(t.data.requests), "request", "requests") + " in all"
	}
	return ""
}

// columnsFor returns the values of a prepared track over a span, one for each pixel of a width.
func (t *track) columnsFor(span analysis.Range, width int) *trackColumns {
	if t.columns.span == span && t.columns.width == width {
		return &t.columns
	}
	t.columns = trackColumns{span: span, width: width}
	if t.kind == counterTrack {
		t.columns.values = t.data.graph.Columns(span, width)
	} else {
		t.columns.categoryShares, t.columns.blockedShares = t.data.activity.Activity(span, width)
	}
	return &t.columns
}
