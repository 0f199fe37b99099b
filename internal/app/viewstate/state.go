// Package viewstate says what the user is looking at in one profile: the view, the filters, the
// breadcrumbs and the selection. Views know each other only through it, Back and Forward restore
// copies of it, and Saved is its form for storing.
//
// The package holds plain values. It may use model and analysis, and knows nothing of the window.
package viewstate

import (
	"maps"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
)

// ViewID names a view. IDs are stored, so an ID never changes.
type ViewID string

// The views that others lead to. Any other view defines its ID in its own package.
const (
	CallTree  ViewID = "call-tree"
	Inverted  ViewID = "inverted"
	Functions ViewID = "functions"
	Libraries ViewID = "libraries"
	Findings  ViewID = "findings"
)

// NoRange is the range that sets no limit.
var NoRange analysis.Range

// State is what the user is looking at. Its slices and maps are replaced and never changed,
// so a copy is safe to keep or to give to a worker.
type State struct {
	View ViewID
	// Filters holds the threads, the source of weights, the search and the frame filters.
	// The rest of a query comes from Steps and Marked.
	Filters analysis.Query
	// Steps are the breadcrumbs, oldest first.
	Steps []Step
	// Marked is the range that is marked in the timeline, or NoRange.
	Marked    analysis.Range
	Selection Selection
	// Library is the selected library, or model.None.
	Library model.LibID

	options map[string]string
}

// Selection marks the selected call node.
type Selection struct {
	// Anchor is a recorded stack through the node. It means nothing unless Anchored is set.
	Anchor   analysis.Anchor
	Anchored bool
	// Picked is set once the user has chosen the node. Until then, the selection moves to the
	// heaviest path whenever the query changes.
	Picked bool
}

// New returns the state in which a profile opens. The thread may be model.None.
func New(thread int) State {
	state := State{View: CallTree, Library: model.None}
	state.Filters.FoldUnnamed = true
	if thread != model.None {
		state.Filters.Threads = []int{thread}
	}
	return state
}

// Picked returns the selection of a node that the user has chosen.
func Picked(anchor analysis.Anchor) Selection {
	return Selection{Anchor: anchor, Anchored: true, Picked: true}
}

// Option returns a setting that belongs to one view, or "" if it is not set.
// A key starts with the view's ID, as in "markers.layout".
func (s State) Option(key string) string { return s.options[key] }

// SetOption changes a setting that belongs to one view. An empty value removes it.
func (s *State) SetOption(key, value string) {
	options := map[string]string{}
	maps.Copy(options, s.options)
	if value == "" {
		delete(options, key)
	} else {
		options[key] = value
	}
	s.options = options
}

// Query returns the filters together with what the steps and the marked range add to them.
func (s State) Query() analysis.Query {
	query := s.Filters
	for _, step := range s.Steps {
		step.addTo(&query)
	}
	if s.Marked != NoRange {
		query.Range = s.Marked
	}
	return query
}

// Zoomed returns the span that the timeline shows: that of the last zoom, or the whole profile.
func (s State) Zoomed(profile *model.Profile) analysis.Range {
	for _, step := range slices.Backward(s.Steps) {
		if step.Zoom != NoRange {
			return step.Zoom
		}
	}
	// A range leaves out its end, where the last sample may lie.
	const nanosecond = 1e-6
	end := max(profile.Meta.End, profile.Meta.Start+1)
	return analysis.Range{Start: profile.Meta.Start, End: end + nanosecond}
}

// Span returns the times that the views show: the marked range, or else all that the timeline shows.
func (s State) Span(profile *model.Profile) analysis.Range {
	if s.Marked != NoRange {
		return s.Marked
	}
	return s.Zoomed(profile)
}

// Mark marks a range in the timeline, and drops each zoom that would hide a part of it.
func (s *State) Mark(marked analysis.Range) {
	s.Marked = marked
	if marked == NoRange {
		return
	}
	s.removeSteps(func(step Step) bool {
		isZoom := step.Zoom != NoRange
		return isZoom && (marked.Start < step.Zoom.Start || marked.End > step.Zoom.End)
	})
}

// SelectThreads shows some threads. The selected node belonged to the old ones, so it is let go.
func (s *State) SelectThreads(threads []int) {
	s.Filters.Threads = threads
	s.Selection.Picked = false
}
