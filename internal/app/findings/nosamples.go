package findings

import (
	"slices"

	"tokay/model"
)

// This file says what the rules can and cannot do for threads that have no samples.

// lacksSamples reports whether there are some threads, and none of them has a sample with a stack.
func (r *recording) lacksSamples(threads []int) bool {
	isStack := func(stack model.StackID) bool { return stack != model.None }
	isSampled := func(id int) bool { return slices.ContainsFunc(r.profile.Threads[id].Samples.Stack, isStack) }
	return len(threads) > 0 && !slices.ContainsFunc(threads, isSampled)
}

// hasBrowserMarkers reports whether some threads have the kind of markers that the rules read.
// Any program can write a Chrome trace, but the rules know only the events of a page.
func (r *recording) hasBrowserMarkers(threads []int) bool {
	return slices.ContainsFunc(threads, func(id int) bool {
		t := &r.profile.Threads[id]
		mayShowPage := r.servesPage[id] || t.IsMain && t.ProcessType == "tab"
		return t.Markers.Len() > 0 && (r.isFirefox || r.isTrace && mayShowPage)
	})
}

// summarizeWithoutSamples takes the place of "Nothing stands out", which would claim too much.
func (r *recording) summarizeWithoutSamples(threads []int, where string) string {
	if r.hasBrowserMarkers(threads) {
		return "There are no samples in " + where + ", and the markers alone show no problem."
	}
	return "There are no samples in " + where + ", so nothing could be checked."
}

// uncheckedWithoutSamples returns the gaps of threads that have no samples.
func (r *recording) uncheckedWithoutSamples(threads []int) []Unchecked {
	ofSamples := Unchecked{
		What: "Hot functions, garbage collection and waits for locks were not checked, because there are no samples.",
		How:  "Choose a thread that was sampled, or record again with stacks.",
	}
	ofMarkers := Unchecked{
		What: "Tasks, interactions, reflows, files and requests were not checked, because there are no markers of a browser.",
		How:  "Record with Firefox's own profiler, and keep the markers.",
	}
	if r.isTrace {
		ofSamples.What = "No script can be blamed, and hot functions and garbage collection were not checked, " +
			"because the trace has no samples."
		ofSamples.How = "Record with the category disabled-by-default-v8.cpu_profiler, as the Performance panel does."
		ofMarkers.What = "Tasks, interactions, reflows and requests were not checked, because no thread is a web page's."
		ofMarkers.How = "The Markers view and 'tokay markers --group name' show which events took the time."
	}
	if !r.hasBrowserMarkers(threads) {
		return []Unchecked{ofSamples, ofMarkers}
	}
	ofSamples.What = "Tasks, interactions, reflows and requests were checked by their markers. " + ofSamples.What
	return []Unchecked{ofSamples}
}
