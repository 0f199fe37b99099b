package viewstate

import (
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

// Step is one breadcrumb. It has a label and exactly one of the other fields, each of which
// narrows the view as the field of analysis.Query with the same meaning does.
type Step struct {
	Label     string
	Zoom      analysis.Range
	Transform *analysis.Transform
	Library   *model.LibID
	During    []analysis.Range
	EndsAt    []model.FrameID
}

// OnlyLibrary returns the step that leaves out every frame outside a library.
func OnlyLibrary(profile *model.Profile, lib model.LibID) Step {
	return Step{Label: "Only " + profile.Libs[lib].Name, Library: &lib}
}

func (step Step) addTo(query *analysis.Query) {
	switch {
	case step.Zoom != NoRange:
		query.Range = step.Zoom
	case step.Transform != nil:
		query.Transforms = append(slices.Clip(query.Transforms), *step.Transform)
	case step.Library != nil:
		query.Library = step.Library
	case step.During != nil:
		query.During = step.During
	default:
		query.EndsAt = step.EndsAt
	}
}

// replaces reports whether two steps set a field of which a query has only one.
func (step Step) replaces(old Step) bool {
	switch {
	case step.Library != nil:
		return old.Library != nil
	case step.During != nil:
		return old.During != nil
	case step.EndsAt != nil:
		return old.EndsAt != nil
	}
	return false
}

// Push adds a breadcrumb. A query has one library, one set of markers and one set of stack ends,
// so such a step takes the place of an earlier one of its kind.
func (s *State) Push(step Step) {
	s.removeSteps(step.replaces)
	s.Steps = append(s.Steps, step)
}

// PushTransform adds a transform as a breadcrumb. A search that is on becomes a breadcrumb before it.
// A search acts after all transforms, so it would otherwise lose the samples whose match the transform hides.
func (s *State) PushTransform(label string, transform analysis.Transform) {
	terms := strings.TrimSpace(s.Filters.Search)
	if terms != "" {
		search := analysis.NamedTransform(analysis.KeepMatching, terms)
		s.Push(Step{Label: analysis.KeepMatching.String() + ": " + terms, Transform: &search})
		s.Filters.Search = ""
	}
	s.Push(Step{Label: label, Transform: &transform})
}

// Narrow adds a breadcrumb, and goes to the call tree to show its outcome.
func (s *State) Narrow(step Step) {
	s.Push(step)
	s.View = CallTree
	s.Selection.Picked = false
}

// KeepSteps goes back along the breadcrumbs until count are left, and clears the marked range.
func (s *State) KeepSteps(count int) {
	s.Steps = s.Steps[:count]
	s.Marked = NoRange
}

// removeSteps always makes a new slice, since copies of the state share the old one.
func (s *State) removeSteps(unwanted func(Step) bool) {
	s.Steps = slices.DeleteFunc(slices.Clone(s.Steps), unwanted)
}
