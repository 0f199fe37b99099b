package ui

import (
	"cmp"
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

type trackKind uint8

const (
	threadTrack trackKind = iota
	counterTrack
	screenshotTrack
)

var trackHeights = [...]float32{threadTrack: 34, counterTrack: 26, screenshotTrack: 40}

// track is one row of the timeline.
type track struct {
	kind trackKind
	// thread is the one that it shows, or the main thread of a counter's process.
	thread  int
	counter int
	label   string
	// leads is set for a process's first track, under which the others are indented.
	leads bool
	shown bool
	data  *trackData // nil until the track has been on screen
	drawn drawnTrack
}

// trackData is what takes a pass over a thread or counter to prepare.
type trackData struct {
	activity *analysis.Track
	marks    marker.Marks
	jank     marker.Lane
	graph    *analysis.Graph
	film     marker.Lane
}

// drawnTrack keeps a track's columns for as long as the span and the width stay.
type drawnTrack struct {
	span    analysis.Range
	width   int
	shares  [][]float32
	heights []float64
}

var processTypeNames = map[string]string{
	"default": "Parent Process", "tab": "Content Process", "gpu": "GPU Process", "rdd": "Media Decoder",
	"socket": "Socket Process", "plugin": "Plugin Process", "utility": "Utility Process",
}

func processName(thread *model.Thread) string {
	site := strings.TrimPrefix(strings.TrimPrefix(thread.Site, "https://"), "http://")
	return cmp.Or(site, thread.ProcessName, processTypeNames[thread.ProcessType], "Process "+thread.PID)
}

// listTracks groups threads and counters by process. The busiest thread's process comes
// right after the first, so that it is in sight however many there are.
func listTracks(p *model.Profile, found survey) []*track {
	var order []string
	byProcess := map[string][]*track{}
	for i := range p.Threads {
		thread := &p.Threads[i]
		if byProcess[thread.PID] == nil {
			order = append(order, thread.PID)
		}
		fresh := &track{thread: i, label: cmp.Or(thread.Name, "Thread "+thread.TID), shown: !found.threads[i].Idle || i == found.busiest}
		if thread.IsMain {
			byProcess[thread.PID] = slices.Insert(byProcess[thread.PID], 0, fresh)
		} else {
			byProcess[thread.PID] = append(byProcess[thread.PID], fresh)
		}
	}
	for i, counter := range p.Counters {
		if siblings := byProcess[counter.PID]; len(siblings) > 0 && len(counter.Time) > 1 {
			wanted := counter.Category != "CPU" && siblings[0].shown // The threads' own tracks show CPU use.
			byProcess[counter.PID] = append(siblings, &track{kind: counterTrack, thread: siblings[0].thread, counter: i, label: counterName(&counter), shown: wanted})
		}
	}
	if found.busiest != model.None {
		busy := p.Threads[found.busiest].PID
		if at := slices.Index(order, busy); at > 1 {
			order = slices.Insert(slices.Delete(order, at, at+1), 1, busy)
		}
	}
	var tracks []*track
	for _, film := range found.films {
		tracks = append(tracks, &track{kind: screenshotTrack, thread: model.None, label: "Screenshots", leads: true, shown: true, data: &trackData{film: film}})
	}
	for _, pid := range order {
		first := byProcess[pid][0]
		if thread := &p.Threads[first.thread]; thread.IsMain {
			first.label = processName(thread)
		}
		first.leads = true
		tracks = append(tracks, byProcess[pid]...)
	}
	return tracks
}

func counterName(counter *model.Counter) string {
	switch counter.Category {
	case "Memory", "Bandwidth":
		return counter.Category
	case "CPU":
		return "Process CPU"
	}
	return counter.Name
}

// counterValue spells what a counter's graph shows at one time.
func counterValue(counter *model.Counter, graph *analysis.Graph, value float64) string {
	const wattsInPicowattHoursPerMillisecond = 3.6e-6
	switch counter.Category {
	case "Memory":
		return byteSize(value) + " above the lowest"
	case "Bandwidth":
		return byteSize(value*1000) + "/s"
	case "power":
		return grouping.Sprintf("%.3g W", value*wattsInPicowattHoursPerMillisecond)
	}
	return roughPercent(shareOf(value, graph.Max)) + " of its peak"
}

// prepare reads a thread or a counter, and so belongs on a worker.
func (t *track) prepare(analyzer *analysis.Analyzer, markers *marker.Index) *trackData {
	if t.kind == counterTrack {
		return &trackData{graph: analysis.NewGraph(&analyzer.Profile().Counters[t.counter])}
	}
	data := &trackData{activity: analyzer.Track(t.thread), marks: markers.Marks(t.thread)}
	for _, span := range data.activity.Jank {
		// Spans that overlap are one freeze, which one click should select.
		freezes := data.jank.Markers
		for ; len(freezes) > 0 && freezes[len(freezes)-1].End >= span.Start; freezes = freezes[:len(freezes)-1] {
			span.Start = min(span.Start, freezes[len(freezes)-1].Start)
		}
		freezes = append(freezes, marker.Marker{Start: span.Start, End: span.End})
		data.jank.Markers = freezes
	}
	return data
}

func (t *track) columns(span analysis.Range, width int) *drawnTrack {
	if t.drawn.span != span || t.drawn.width != width {
		t.drawn = drawnTrack{span: span, width: width}
		if t.kind == counterTrack {
			t.drawn.heights = t.data.graph.Columns(span, width)
		} else {
			t.drawn.shares = t.data.activity.Columns(span, width)
		}
	}
	return &t.drawn
}
