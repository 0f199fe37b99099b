package viewstate

import (
	"errors"
	"fmt"
	"maps"

	"tokay/model"
	"tokay/model/analysis"
)

// Version is the version of Saved that Save writes. Resolve reads it and every earlier one.
const Version = 1

// Saved is a State in a form that can be stored as JSON. It holds no index into a profile's tables,
// and no name that symbols could change, so it still means the same when the file is read again.
type Saved struct {
	Version int    `json:"version"`
	View    ViewID `json:"view"`
	// Filters has the marked range as its Range.
	Filters analysis.SavedQuery `json:"filters,omitzero"`
	Steps   []SavedStep         `json:"steps,omitzero"`
	// Selected is nil unless the user has picked a node.
	Selected *analysis.SavedAnchor `json:"selected,omitzero"`
	Library  *analysis.LibraryKey  `json:"library,omitzero"`
	Options  map[string]string     `json:"options,omitempty"`
}

// SavedStep is the stored form of a Step. Its query holds only what the step adds.
type SavedStep struct {
	Label string              `json:"label"`
	Query analysis.SavedQuery `json:"query"`
}

// Save returns the stored form of a state, whose indexes must be valid in the profile.
func (s State) Save(profile *model.Profile) Saved {
	filters := s.Filters
	filters.Range = s.Marked
	saved := Saved{
		Version: Version,
		View:    s.View,
		Filters: analysis.SaveQuery(profile, filters),
		Options: maps.Clone(s.options),
	}
	for _, step := range s.Steps {
		var added analysis.Query
		step.addTo(&added)
		saved.Steps = append(saved.Steps, SavedStep{Label: step.Label, Query: analysis.SaveQuery(profile, added)})
	}
	if s.Selection.Picked && s.Selection.Anchored {
		selected := analysis.SaveAnchor(profile, s.Selection.Anchor)
		saved.Selected = &selected
	}
	if s.Library != model.None {
		saved.Library = analysis.SaveQuery(profile, analysis.Query{Library: &s.Library}).Frames.Library
	}
	return saved
}

// Resolve returns the state for a profile, or an error that names what the profile lacks.
// It reads the whole table of stacks, so the window calls it from a worker.
func (s Saved) Resolve(profile *model.Profile) (State, error) {
	if s.Version < 1 || s.Version > Version {
		return State{}, fmt.Errorf("the saved view has version %d, and this Tokay reads 1 to %d", s.Version, Version)
	}
	filters, err := s.Filters.Resolve(profile)
	if err != nil {
		return State{}, err
	}
	state := State{View: s.View, Filters: filters, Marked: filters.Range, options: maps.Clone(s.Options)}
	state.Filters.Range = NoRange

	for _, saved := range s.Steps {
		step, err := saved.resolve(profile)
		if err != nil {
			return State{}, fmt.Errorf("the breadcrumb %q: %w", saved.Label, err)
		}
		state.Steps = append(state.Steps, step)
	}
	if s.Selected != nil {
		anchor, err := s.Selected.Resolve(profile, state.Query())
		if err != nil {
			return State{}, fmt.Errorf("the selection: %w", err)
		}
		state.Selection = Picked(anchor)
	}
	state.Library, err = resolveLibrary(profile, s.Library)
	if err != nil {
		return State{}, err
	}
	return state, nil
}

func (s SavedStep) resolve(profile *model.Profile) (Step, error) {
	added, err := s.Query.Resolve(profile)
	if err != nil {
		return Step{}, err
	}
	step := Step{Label: s.Label}
	switch {
	case added.Range != NoRange:
		step.Zoom = added.Range
	case len(added.Transforms) == 1:
		step.Transform = &added.Transforms[0]
	case added.Library != nil:
		step.Library = added.Library
	case added.During != nil:
		step.During = added.During
	case added.EndsAt != nil:
		step.EndsAt = added.EndsAt
	default:
		return Step{}, errors.New("it is of a kind that this Tokay does not know")
	}
	return step, nil
}

// resolveLibrary returns model.None for a nil key.
func resolveLibrary(profile *model.Profile, key *analysis.LibraryKey) (model.LibID, error) {
	onlyLibrary := analysis.SavedQuery{Frames: analysis.SavedFrameFilter{Library: key}}
	query, err := onlyLibrary.Resolve(profile)
	if err != nil || query.Library == nil {
		return model.None, err
	}
	return *query.Library, nil
}
