package timeline

import (
	"cmp"
	"slices"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
)

// followLayout arranges the tracks anew if the state's layout has changed, as it does with Back or a note.
func (t *Timeline) followLayout() {
	if t.host.State().TrackLayout() != t.layout {
		t.arrange()
	}
}

// arrange puts the tracks in the state's order, and decides which are shown.
func (t *Timeline) arrange() {
	t.layout = t.host.State().TrackLayout()
	t.tracks = inOrder(t.listed, t.layout.Order())
	choices := t.layout.Choices()
	tabChoices := t.layout.TabChoices()
	for _, track := range t.tracks {
		track.shown = track.shownAtFirst
		track.follow(choices)
		if t.tabThreads != nil && track.thread != model.None {
			track.shown = t.tabThreads[track.thread] && (track.shown || track.kind == threadTrack)
		}
		track.follow(tabChoices)
	}
}

func (t *track) follow(choices map[string]bool) {
	shown, isChosen := choices[t.key]
	if isChosen {
		t.shown = shown
	}
}

// inOrder sorts tracks by a list of keys. Whatever the list says, a process's tracks stay together under
// their leader. Tracks that it lacks come last.
func inOrder(listed []*track, keys []string) []*track {
	ranks := map[string]int{}
	for position, track := range listed {
		ranks[track.key] = len(keys) + position
	}
	for position, key := range keys {
		ranks[key] = position
	}
	rankInProcess := func(track *track) int {
		if track.leads() {
			return -1
		}
		return ranks[track.key]
	}
	return slices.SortedFunc(slices.Values(listed), func(a, b *track) int {
		byProcess := cmp.Compare(ranks[a.leader.key], ranks[b.leader.key])
		return cmp.Or(byProcess, cmp.Compare(rankInProcess(a), rankInProcess(b)))
	})
}

// topmostOf returns the first shown track of a shown track's process.
func (t *Timeline) topmostOf(member *track) *track {
	isShownSibling := func(other *track) bool { return other.shown && other.leader == member.leader }
	return t.tracks[slices.IndexFunc(t.tracks, isShownSibling)]
}

// standsInForLeader reports whether a shown track heads a process whose own track is hidden.
// It must then name the process, or it would pass for a track of the one above.
func (t *Timeline) standsInForLeader(shown *track) bool {
	return !shown.leader.shown && t.topmostOf(shown) == shown
}

// labelWithProcess returns the bare label if the file knows no process.
func (t *Timeline) labelWithProcess(of *track) string {
	thread := &t.profile.Threads[of.thread]
	process := report.ProcessName(thread)
	if thread.PID == "" || process == of.label {
		return of.label
	}
	return report.Joined(process, of.label)
}

// choose shows the wanted ones of some tracks and hides the others, except those of the threads in view.
// Back undoes it.
func (t *Timeline) choose(tracks []*track, wanted func(*track) bool) {
	changes := map[string]bool{}
	for _, track := range tracks {
		shown := wanted(track) || t.isSelected(track)
		if shown != track.shown {
			changes[track.key] = shown
		}
	}
	if len(changes) > 0 {
		t.host.Navigate(func(state *viewstate.State) { state.ChooseTracks(changes) })
	}
}

func (t *Timeline) setShown(one *track, shown bool) {
	t.choose([]*track{one}, func(*track) bool { return shown })
}

// keepShown shows the tracks of some threads, which then stay when others are selected.
func (t *Timeline) keepShown(threads []int) {
	t.followLayout()
	changes := map[string]bool{}
	for _, track := range t.tracks {
		if track.kind == threadTrack && !track.shown && slices.Contains(threads, track.thread) {
			changes[track.key] = true
		}
	}
	if len(changes) > 0 {
		t.host.Record(func(state *viewstate.State) { state.ChooseTracks(changes) })
		t.arrange()
	}
}

// ShowTab shows the threads of one of the browser's tabs, and hides the tracks of all others.
// Tracks that belong to no thread stay as they are.
func (t *Timeline) ShowTab(threads []int) {
	t.tabThreads = map[int]bool{}
	for _, thread := range threads {
		t.tabThreads[thread] = true
	}
	t.arrange()
	t.Update()
}

// ShowAllTabs undoes ShowTab.
func (t *Timeline) ShowAllTabs() {
	t.tabThreads = nil
	t.arrange()
	t.Update()
}
