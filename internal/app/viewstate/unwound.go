package viewstate

import (
	"slices"

	"tokay/model"
)

// Unwound returns a state of one profile for another, which is the same recording unwound with other binaries.
// A selection or a breadcrumb whose frame the other lacks is left out. Call it from a worker.
func (s State) Unwound(from, to *model.Profile) State {
	// The stacks no longer end where they did.
	s.removeSteps(func(step Step) bool { return step.EndsAt != nil })
	saved := s.Save(from)
	saved.Steps = slices.DeleteFunc(saved.Steps, func(step SavedStep) bool {
		_, err := step.resolve(to)
		return err != nil
	})
	state, err := saved.Resolve(to)
	if err != nil {
		saved.Selected = nil
		state, err = saved.Resolve(to)
	}
	if err != nil {
		return New(model.None)
	}
	return state
}

// Unwound converts each state of a history as State.Unwound does.
func (h *History) Unwound(from, to *model.Profile) History {
	convert := func(states []State) []State {
		converted := make([]State, len(states))
		for i, state := range states {
			converted[i] = state.Unwound(from, to)
		}
		return converted
	}
	return History{back: convert(h.back), forward: convert(h.forward)}
}

// Copy returns a history that later moves do not change, and that is so safe to give to a worker.
func (h *History) Copy() History {
	return History{back: slices.Clone(h.back), forward: slices.Clone(h.forward)}
}
