package marker

import (
	"slices"
)

// Flow is the way of one message or piece of work through the threads. It has two steps or more, in order of time.
type Flow []Step

// Step is a marker on a flow, and the time at which the flow passes it.
type Step struct {
	Marker Marker
	Time   float64
}

// Position returns where a marker is on the flow, or -1.
func (f Flow) Position(m Marker) int {
	return slices.IndexFunc(f, func(step Step) bool { return step.Marker == m })
}

// Flows returns the flows that a marker is on: the two ends of its IPC message, or the markers that share
// one of its flow IDs. The first call may read the markers of every thread. Callers must not change the flows.
func (x *Index) Flows(m Marker) []Flow {
	s := x.schemaOf(&m)
	switch {
	case s.Name == ipcType:
		return x.messageFlows(m)
	case len(s.flowFields) > 0:
		return x.flows()[m]
	}
	return nil
}

// messageFlows returns the markers of an IPC marker's message, if there is more than one.
func (x *Index) messageFlows(m Marker) []Flow {
	message := x.messages()[rowID{m.Thread, m.last}]
	if message == nil {
		return nil
	}
	var flow Flow
	for at, id := range message.rows {
		if !message.seen[at] {
			continue
		}
		_, shown := message.shownAt(id)
		if !shown {
			continue
		}
		markers := x.Markers(int(id.thread))
		position := slices.IndexFunc(markers, func(other Marker) bool { return other.last == id.row })
		if position >= 0 {
			flow = append(flow, Step{markers[position], rowTime(x.rowsOf(id.thread), id.row)})
		}
	}
	if len(flow) < 2 {
		return nil
	}
	return []Flow{flow}
}

// openFlow is a flow that is still being collected.
type openFlow struct {
	steps Flow
	// terminated is set once a marker has ended the flow, which it does at the time end.
	terminated bool
	end        float64
}

// joinFlows returns the flows of each marker that is on any. A flow ID is usually an address,
// so after a marker has terminated a flow, the same ID starts another.
func (x *Index) joinFlows() map[Marker][]Flow {
	hasFlowField := func(m *Marker) bool { return len(x.schemaOf(m).flowFields) > 0 }
	var lists [][]Marker
	for thread, schemas := range x.types {
		if slices.ContainsFunc(schemas, func(s *schema) bool { return len(s.flowFields) > 0 }) {
			lists = append(lists, filter(x.Markers(thread), hasFlowField))
		}
	}

	var all []*openFlow
	byID := map[string]*openFlow{}
	for _, m := range mergeAll(lists) {
		for _, field := range x.schemaOf(&m).flowFields {
			id := x.fieldText(&m, field.Key)
			if id == "" {
				continue
			}
			flow := byID[id]
			if flow == nil || flow.terminated && m.Start >= flow.end {
				flow = &openFlow{}
				byID[id] = flow
				all = append(all, flow)
			}
			// Two fields of one marker may hold the same ID.
			if len(flow.steps) == 0 || flow.steps[len(flow.steps)-1].Marker != m {
				flow.steps = append(flow.steps, Step{m, m.Start})
			}
			if field.Format == terminatingFlowFormat {
				flow.terminated = true
				flow.end = m.End
			}
		}
	}

	byMarker := map[Marker][]Flow{}
	for _, flow := range all {
		if len(flow.steps) < 2 {
			continue
		}
		for _, step := range flow.steps {
			byMarker[step.Marker] = append(byMarker[step.Marker], flow.steps)
		}
	}
	return byMarker
}

// Next returns the step after a marker on the first of its flows that goes on. If all end at the marker,
// it returns the start of the first, which is its other end. It reports false if there is no flow.
func Next(flows []Flow, m Marker) (Step, bool) {
	for _, flow := range flows {
		next := flow.Position(m) + 1
		if next < len(flow) {
			return flow[next], true
		}
	}
	if len(flows) == 0 {
		return Step{}, false
	}
	return flows[0][0], true
}

// Previous returns the step before a marker on the first of its flows that has one.
func Previous(flows []Flow, m Marker) (Step, bool) {
	for _, flow := range flows {
		position := flow.Position(m)
		if position > 0 {
			return flow[position-1], true
		}
	}
	return Step{}, false
}
