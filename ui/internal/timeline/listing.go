package timeline

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/model/counter"
	"tokay/internal/model/metafields"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// graphsAtFirst is how many of a thread's marker graphs are shown until the user asks for more.
const graphsAtFirst = 2

// fewThreads is how many there may be for those that mostly wait to be shown too, if their switches were recorded.
const fewThreads = 8

// Tracks are the rows of a profile's timeline.
type Tracks struct{ list []*track }

// lister makes the tracks of each process.
type lister struct {
	profile *model.Profile
	markers *marker.Index
	// graphs are by thread, and counters by process ID.
	graphs   map[int][]marker.Graph
	counters map[string][]int
}

// ListTracks groups a profile's threads and counters by process. The busiest thread's process comes
// right after the first, so that it is in sight however many there are. Call it from a worker.
func ListTracks(doc *app.Document, busiest int) Tracks {
	profile := doc.Profile
	pids, threadTracks := listThreadTracks(doc.Snapshot().Analyzer, busiest)
	if busiest != model.None && !metafields.KeepsThreadOrder(profile) {
		busiestPID := profile.Threads[busiest].PID
		at := slices.Index(pids, busiestPID)
		if at > 1 {
			pids = slices.Delete(pids, at, at+1)
			pids = slices.Insert(pids, 1, busiestPID)
		}
	}

	l := newLister(doc)
	tracks := l.windowTracks()
	for _, pid := range pids {
		tracks = append(tracks, l.processTracks(threadTracks[pid])...)
	}
	giveKeys(profile, tracks)
	return Tracks{tracks}
}

func newLister(doc *app.Document) *lister {
	l := &lister{
		profile:  doc.Profile,
		markers:  doc.Markers,
		graphs:   map[int][]marker.Graph{},
		counters: map[string][]int{},
	}
	for _, graph := range doc.Markers.Graphs() {
		l.graphs[graph.Thread] = append(l.graphs[graph.Thread], graph)
	}
	for index, recorded := range doc.Profile.Counters {
		if len(recorded.Time) >= 2 {
			l.counters[recorded.PID] = append(l.counters[recorded.PID], index)
		}
	}
	return l
}

// listThreadTracks returns the processes in the order of the file, and the tracks of each, its main thread first.
func listThreadTracks(analyzer *analysis.Analyzer, busiest int) (pids []string, byProcess map[string][]*track) {
	visible := metafields.VisibleThreads(analyzer.Profile())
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
		showsWaits := thread.OffCPU != nil && len(analyzer.Threads()) <= fewThreads
		shown := !summary.Idle || i == busiest || showsWaits
		if len(visible) > 0 {
			_, shown = slices.BinarySearch(visible, i)
		}
		byProcess[thread.PID] = slices.Insert(siblings, position, &track{
			kind:         threadTrack,
			label:        cmp.Or(thread.Name, "Thread "+thread.TID),
			thread:       i,
			summary:      summary,
			shownAtFirst: shown,
		})
	}
	return pids, byProcess
}

// windowTracks returns those that tell what was on screen. They belong to no process.
func (l *lister) windowTracks() []*track {
	var tracks []*track
	for _, screenshots := range l.markers.Screenshots() {
		data := &trackData{screenshots: screenshots}
		tracks = append(tracks, &track{kind: screenshotTrack, label: "Screenshots", shownAtFirst: true, data: data})
	}
	addProgress := func(label string, steps []metafields.ProgressStep, shown bool) {
		if len(steps) > 0 {
			tracks = append(tracks, &track{kind: progressTrack, label: label, progress: steps, shownAtFirst: shown})
		}
	}
	metrics := metafields.Visual(l.profile)
	addProgress("Visual progress", metrics.VisualProgress, true)
	addProgress("Contentful progress", metrics.ContentfulSpeedIndexProgress, false)
	addProgress("Perceptual progress", metrics.PerceptualSpeedIndexProgress, false)
	for _, track := range tracks {
		track.thread = model.None
		track.leader = track
	}
	return tracks
}

// processTracks puts the network under a process's first thread, each thread's other tracks under
// its own, and the counters last.
func (l *lister) processTracks(threads []*track) []*track {
	leader := threads[0]
	mainThread := &l.profile.Threads[leader.thread]
	if mainThread.IsMain {
		leader.label = report.ProcessName(mainThread)
	}
	var tracks []*track
	for _, thread := range threads {
		tracks = append(tracks, thread)
		tracks = append(tracks, l.companionTracks(thread, thread == leader)...)
	}
	hasRequests := slices.ContainsFunc(threads, func(t *track) bool { return l.markers.HasRequests(t.thread) })
	if hasRequests {
		tracks = slices.Insert(tracks, 1, beside(leader, networkTrack, "Network", true))
	}
	tracks = append(tracks, l.counterTracks(leader)...)
	for _, track := range tracks {
		track.leader = leader
	}
	return tracks
}

// beside returns a track that belongs to a thread. It starts hidden unless it is wanted and the thread is shown.
func beside(thread *track, kind trackKind, label string, wanted bool) *track {
	return &track{
		kind:         kind,
		label:        label,
		thread:       thread.thread,
		summary:      thread.summary,
		shownAtFirst: wanted && thread.shownAtFirst,
	}
}

// companionTracks returns a thread's marker graphs, its messages and its event delay.
func (l *lister) companionTracks(thread *track, leads bool) []*track {
	suffix := ""
	if !leads {
		suffix = " of " + thread.label
	}
	var tracks []*track
	for position, graph := range l.graphs[thread.thread] {
		track := beside(thread, graphTrack, graph.Name+suffix, position < graphsAtFirst)
		track.graph = graph
		tracks = append(tracks, track)
	}
	if l.markers.HasMessages(thread.thread) {
		tracks = append(tracks, beside(thread, messageTrack, "IPC"+suffix, false))
	}
	if report.HasEventDelay(&l.profile.Threads[thread.thread].Samples) {
		tracks = append(tracks, beside(thread, delayTrack, "Event delay"+suffix, false))
	}
	return tracks
}

func (l *lister) counterTracks(leader *track) []*track {
	var tracks []*track
	weights := map[*track]float64{}
	for _, index := range l.counters[l.profile.Threads[leader.thread].PID] {
		recorded := &l.profile.Counters[index]
		display := counter.DisplayOf(recorded)
		// The threads' own tracks show CPU use.
		track := beside(leader, counterTrack, display.Label, !counter.IsProcessCPU(recorded))
		track.counter = index
		tracks = append(tracks, track)
		weights[track] = display.SortWeight
		if display.Markers == marker.InMemoryTrack {
			leader.hasMemoryTrack = true
		}
	}
	slices.SortStableFunc(tracks, func(a, b *track) int { return cmp.Compare(weights[a], weights[b]) })
	return tracks
}

// giveKeys names each track by what the file says of it, and not by its position or its label,
// which a later release may change. Tracks that the file does not tell apart are numbered.
func giveKeys(profile *model.Profile, tracks []*track) {
	seen := map[string]int{}
	for _, track := range tracks {
		key := string(track.kind)
		if track.thread != model.None {
			thread := &profile.Threads[track.thread]
			key += "/" + url.PathEscape(thread.PID) + "/" + url.PathEscape(thread.TID)
		}
		switch track.kind {
		case counterTrack:
			key += "/" + url.PathEscape(profile.Counters[track.counter].Name)
		case graphTrack:
			key += "/" + url.PathEscape(track.graph.Name)
		}
		seen[key]++
		track.key = key
		if seen[key] > 1 {
			track.key = fmt.Sprintf("%s#%d", key, seen[key])
		}
	}
}
