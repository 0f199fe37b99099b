package gecko

import (
	"slices"

	"tokay/model"
)

// markers converts a thread's markers. The times of its samples must still be in the file's order.
func (c *converter) markers(t *thread, sampleTimes []float64, stackRows int, clock clock) model.Markers {
	rows, payloads := &t.markers, &t.payloads
	payloads.padTo(rows.rows)
	m := model.Markers{
		Name:      c.indexes(rows, "name", len(t.strings)),
		Category:  c.markerCategories(rows),
		Type:      payloads.types[:rows.rows],
		Payloads:  payloads.payloads,
		Causes:    c.causes(rows, payloads.causes, stackRows, clock),
		TID:       threadIDs(rows.columns["threadId"], rows.rows),
		Types:     payloads.names.all,
		Strings:   t.strings,
		TimeShift: clock.shift,
	}
	switch {
	case c.err != nil:
	case rows.has("phase"):
		c.readPhases(&m, rows, clock)
	default:
		inferPhases(&m, c.oldMarkerTimes(rows, sampleTimes, clock), clock)
	}
	return m
}

func (c *converter) markerCategories(t *table) []model.CategoryID {
	cells := t.columns["category"]
	categories := make([]model.CategoryID, t.rows)
	for row := range categories {
		categories[row] = c.otherCategory
		if cell := cells.at(row); !isNull(cell) {
			categories[row] = c.category(cell)
		}
	}
	return categories
}

// causes checks markers' stacks, and shifts their times.
func (c *converter) causes(t *table, found []model.Cause, stackRows int, clock clock) []model.Cause {
	causes := found[:0]
	for _, cause := range found {
		switch {
		case int(cause.Row) >= t.rows:
		case int(cause.Stack) >= stackRows:
			c.fail(t, "row %d has stack %d, but there are only %d", cause.Row, cause.Stack, stackRows)
		default:
			cause.Time += clock.shift
			causes = append(causes, cause)
		}
	}
	return causes
}

// readPhases reads the times of rows that have a phase. The time that the phase leaves
// unused may hold anything, so it is set to the other.
func (c *converter) readPhases(m *model.Markers, t *table, clock clock) {
	m.Start, m.End = c.fullColumn(t, "startTime", null), c.fullColumn(t, "endTime", null)
	m.Phase = make([]model.Phase, t.rows)
	for row, cell := range c.optionalIndexes(t, "phase", int(model.IntervalEnd)+1) {
		phase := model.Phase(max(cell, 0))
		start := orElse(m.Start[row], orElse(m.End[row], 0))
		end := orElse(m.End[row], start)
		switch phase {
		case model.Instant, model.IntervalStart:
			end = start
		case model.IntervalEnd:
			start = end
		}
		m.Phase[row] = phase
		m.Start[row] = start + clock.shift
		m.End[row] = end + clock.shift
	}
}

// oldMarkerTimes returns the one time of each row. The oldest markers take it from their sample.
func (c *converter) oldMarkerTimes(t *table, sampleTimes []float64, clock clock) []float64 {
	times := c.fullColumn(t, "time", null)
	samples := t.columns["sample"]
	for row, time := range times {
		times[row] = orElse(time, 0) + clock.shift
		if sample := samples.at(row); isNull(time) && !isNull(sample) && len(sampleTimes) > 0 {
			times[row] = sampleTimes[min(int(position(sample)), len(sampleTimes)-1)]
		}
	}
	return times
}

// payloadFacts are the few fields of a payload that decide what kind of row it is.
type payloadFacts struct {
	interval, category string
	start, end, size   float64
	address, thread    float64 // of a native allocation
}

func factsOf(payload []byte) payloadFacts {
	facts := payloadFacts{start: null, end: null, address: null, thread: null}
	if len(payload) == 0 {
		return facts
	}
	s := scanBytes(payload)
	for key := range s.members() {
		switch key {
		case "interval":
			facts.interval = s.text()
		case "category":
			facts.category = s.text()
		case "startTime":
			facts.start = s.float()
		case "endTime":
			facts.end = s.float()
		case "memoryAddress":
			facts.address = s.float()
		case "threadId":
			facts.thread = s.float()
		case "size":
			facts.size = orElse(s.float(), 0)
		}
	}
	return facts
}

const domEvent = "DOMEvent"

// inferPhases derives phases from payloads, for the versions in which a row has one time.
func inferPhases(m *model.Markers, times []float64, clock clock) {
	m.Start = times
	m.End = slices.Clone(times)
	m.Phase = make([]model.Phase, len(times))
	var eventRows []int
	for row := range times {
		facts := factsOf(m.Payloads.At(row))
		kind := typeOf(m, row)
		isEvent := m.Strings[m.Name[row]] == domEvent
		switch {
		case kind == "tracing" && facts.interval == "start":
			m.Phase[row] = model.IntervalStart
		case kind == "tracing" && facts.interval == "end":
			m.Phase[row] = model.IntervalEnd
		case kind != "tracing" && !isNull(facts.start) && !isNull(facts.end) && (isEvent || facts.start != facts.end):
			m.Phase[row] = model.Interval
			m.Start[row] = facts.start + clock.shift
			m.End[row] = facts.end + clock.shift
		}
		if isEvent && kind != "" && kind != "tracing" && kind != domEvent {
			eventRows = append(eventRows, row)
		}
	}
	if len(eventRows) > 0 {
		retypeEvents(m, eventRows)
	}
}

func typeOf(m *model.Markers, row int) string {
	if m.Type[row] == model.None {
		return ""
	}
	return m.Types[m.Type[row]]
}

// retypeEvents mends the oldest DOMEvent payloads, whose "type" is the event's name.
func retypeEvents(m *model.Markers, rows []int) {
	kind := slices.Index(m.Types, domEvent)
	if kind < 0 {
		kind = len(m.Types)
		m.Types = append(m.Types, domEvent)
	}
	var payloads model.Payloads
	for row := range m.Len() {
		payload := m.Payloads.At(row)
		if len(rows) > 0 && rows[0] == row {
			payload = retypedEvent(payload)
			m.Type[row] = int32(kind)
			rows = rows[1:]
		}
		payloads.Append(payload)
	}
	m.Payloads = payloads
}

func retypedEvent(payload []byte) []byte {
	out := []byte(`{"type":"` + domEvent + `"`)
	s := scanBytes(payload)
	for more := s.begins('{') && s.enter('}'); more; more = s.next('}') {
		var isType bool
		key := s.capture(func() { isType = string(s.key()) == "type" })
		if isType {
			key = []byte(`"eventType":`)
		}
		out = append(append(append(out, ','), key...), s.capture(s.skip)...)
	}
	return append(out, '}')
}
