package markers

import (
	"context"
	"slices"

	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// stepChooser picks the step to go to from a marker, as marker.Next and marker.Previous do.
type stepChooser func(flows []marker.Flow, from marker.Marker) (marker.Step, bool)

// findFlows has a worker look for the selected marker's flows, and then shows them.
func (v *markersView) findFlows() {
	selected := v.selected
	v.flows = nil
	v.findingFlows.Start(func(context.Context) (func(), error) {
		flows := v.flowsOf(selected)
		return func() {
			v.flows = flows
			v.details.update()
			v.chart.Pane.Refresh()
			v.host.UpdateWindow()
		}, nil
	})
}

func (v *markersView) flowsOf(m marker.Marker) []marker.Flow {
	if m == (marker.Marker{}) {
		return nil
	}
	return v.index.Flows(m)
}

// mayFollow is also true while the flows are being looked for, so that a quick key is not lost.
func (v *markersView) mayFollow() bool {
	return v.onScreen() && (len(v.flows) > 0 || v.findingFlows.Busy())
}

func (v *markersView) followForward()  { v.follow(marker.Next) }
func (v *markersView) followBackward() { v.follow(marker.Previous) }

func (v *markersView) followTo(step marker.Step) {
	v.follow(func([]marker.Flow, marker.Marker) (marker.Step, bool) { return step, true })
}

// follow selects another marker of the selected one's flows, and its thread, as one step that Back undoes.
func (v *markersView) follow(choose stepChooser) {
	fromKey := v.host.State().Option(viewstate.SelectedMarker)
	current := v.options()
	v.following.Start(func(ctx context.Context) (func(), error) {
		from := v.index.Find(fromKey)
		step, found := choose(v.flowsOf(from), from)
		if !found {
			return func() { v.host.Announce("The flow has no other step in that direction") }, nil
		}
		target := []marker.Marker{step.Marker}
		matches, err := v.index.Search(ctx, target, current.search)
		if err != nil {
			return nil, err
		}
		wanted := current
		if len(matches) == 0 {
			wanted.search = ""
		}
		if len(v.index.ShownIn(target, marker.InChart)) == 0 {
			wanted.layout = asTable
		}
		return func() {
			if v.onScreen() {
				v.host.Jump(func(state *viewstate.State) { v.goTo(state, step, wanted) })
			}
		}, nil
	})
}

// goTo changes a state so that a step's marker is selected, and neither the threads nor the range hide it.
func (v *markersView) goTo(state *viewstate.State, step marker.Step, wanted options) {
	state.SetOption(viewstate.SelectedMarker, v.index.Key(step.Marker))
	state.SetOption(searchOption, wanted.search)
	state.SetOption(layoutOption, string(wanted.layout))
	thread := int(step.Marker.Thread)
	if !slices.Contains(state.Filters.Threads, thread) {
		state.SelectThreads([]int{thread})
	}
	span := state.Span(v.profile)
	if step.Time < span.Start || step.Time >= span.End {
		// Marking a range drops the zooms that would hide it.
		state.Mark(analysis.Range{Start: step.Time, End: step.Time})
		state.Marked = viewstate.NoRange
	}
}

// stepsAround returns the part of a flow that lies within some steps of a marker.
func stepsAround(flow marker.Flow, m marker.Marker, reach int) marker.Flow {
	position := flow.Position(m)
	return flow[max(0, position-reach):min(len(flow), position+reach+1)]
}
