package viewstate

import (
	"slices"
	"testing"

	"tokay/model"
	"tokay/model/analysis"
)

func labelsOf(state State) []string {
	var labels []string
	for _, step := range state.Steps {
		labels = append(labels, step.Label)
	}
	return labels
}

func wantLabels(t *testing.T, state State, want ...string) {
	t.Helper()
	if got := labelsOf(state); !slices.Equal(got, want) {
		t.Errorf("the steps are %q, want %q", got, want)
	}
}

func TestAStepReplacesAnEarlierOneThatSetsTheSameField(t *testing.T) {
	state := New(0)
	state.Push(Step{Label: "first library", Library: new(model.LibID(0))})
	state.Push(Step{Label: "zoom", Zoom: analysis.Range{Start: 1, End: 9}})
	state.Push(Step{Label: "second library", Library: new(model.LibID(1))})
	state.Push(Step{Label: "closer", Zoom: analysis.Range{Start: 2, End: 4}})
	wantLabels(t, state, "zoom", "second library", "closer")
	query := state.Query()
	if *query.Library != 1 || query.Range != (analysis.Range{Start: 2, End: 4}) {
		t.Errorf("the query is %+v", query)
	}
}

func TestMarkingARangeZoomsOutAsFarAsItMust(t *testing.T) {
	state := New(0)
	state.Push(Step{Label: "wide", Zoom: analysis.Range{Start: 1, End: 9}})
	state.Push(Step{Label: "narrow", Zoom: analysis.Range{Start: 2, End: 4}})
	state.Mark(analysis.Range{Start: 3, End: 6})
	wantLabels(t, state, "wide")
}

func TestChangingAStateLeavesItsCopiesAlone(t *testing.T) {
	state := New(0)
	state.SetOption("markers.search", "GC")
	for _, label := range []string{"a", "b", "c"} {
		state.Push(Step{Label: label, Zoom: analysis.Range{End: 1}})
	}
	kept := state

	state.KeepSteps(1)
	state.Push(Step{Label: "other", Zoom: analysis.Range{End: 1}})
	state.SetOption("markers.search", "")
	wantLabels(t, kept, "a", "b", "c")
	if kept.Option("markers.search") != "GC" || state.Option("markers.search") != "" {
		t.Error("the copies share their options")
	}
}

func TestBackAndForwardRestoreStates(t *testing.T) {
	var history History
	present := State{View: "first"}
	for _, next := range []ViewID{"second", "third"} {
		history.Leave(present)
		present = State{View: next}
	}
	var visited []ViewID
	for _, move := range []func(State) State{history.Back, history.Back, history.Back, history.Forward} {
		present = move(present)
		visited = append(visited, present.View)
	}
	if !slices.Equal(visited, []ViewID{"second", "first", "first", "second"}) {
		t.Errorf("the visits were %v", visited)
	}
	history.Leave(present)
	if history.CanGoForward() {
		t.Error("a new step left the states ahead in place")
	}
}
