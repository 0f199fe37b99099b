package chrome

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/longslice"
	"tokay/model"
)

// addMarker adds an event as a marker or, if it is only the start or the end of one, keeps it for pairEvents.
func (t *trace) addMarker(e *event, on *thread, name *eventName, phase byte, time float64) error {
	r := &row{name: name, phase: model.Instant, start: time, end: time, payloadType: eventType}
	switch phase {
	case 'X':
		duration := milliseconds(e.get(durationField))
		r.phase = model.IntervalStart // It had not ended when the recording did.
		if duration >= 0 {
			r.phase = model.Interval
			r.end = time + duration
		}
		if r.phase == model.Interval && r.tellsOfWork() {
			on.noteSpan(r, milliseconds(e.get(cpuClockField)), milliseconds(e.get(cpuDurationField)))
		}
		t.include(r.start, r.end)
	case 'B', 'E':
		t.include(time, time)
		return t.addHalf(e, on, r, phase == 'B', false)
	case 'b', 'S', 'e', 'F':
		r.payloadType = asyncEventType
		return t.addHalf(e, on, r, phase == 'b' || phase == 'S', true)
	case 'I', 'i', 'C':
		t.include(time, time)
	case 'R', 'n', 'T', 'p':
		// Like the asynchronous events above, these may be stamped long before the recording began.
		r.payloadType = asyncEventType
	default:
		return nil
	}
	if phase != 'X' && isUserTiming(e) {
		r.payloadType = userTimingType
	}
	t.scratch = appendPayload(t.scratch[:0], r, e.args(), e.get(cpuDurationField), e.get(categoryField))
	on.addRow(r, t.scratch)
	return nil
}

// isUserTiming reports whether a script made an event. Chrome's own marks in the same category name their frame.
func isUserTiming(e *event) bool {
	switch string(e.get(categoryField)) {
	case `"blink.user_timing"`, `"blink.user_timing,rail"`:
		return !bytes.Contains(e.args(), []byte(`"frame":`))
	case `"blink.console"`, `"node,node.console"`, `"node,node.perf,node.perf.usertiming"`:
		return true
	}
	return false
}

// appendPayload appends a marker's payload. args is as in an event, and cpuTime and category are JSON or empty.
func appendPayload(payload []byte, r *row, args, cpuTime, category []byte) []byte {
	payload = append(payload, `{"type":"`...)
	payload = append(payload, r.payloadType...)
	payload = append(payload, `",`...)
	if r.payloadType == userTimingType {
		payload = append(payload, `"name":`...)
		payload, _ = jsontext.AppendQuote(payload, r.name.text) // Bad UTF-8 becomes U+FFFD.
		if r.phase == model.Instant {
			payload = append(payload, `,"entryType":"mark",`...)
		} else {
			payload = append(payload, `,"entryType":"measure",`...)
		}
	}
	payload = append(payload, args...)
	if len(cpuTime) > 0 {
		payload = append(payload, `"`+cpuTimeKey+`":`...)
		payload = append(payload, cpuTime...)
		payload = append(payload, ',')
	}
	if len(category) > 0 {
		payload = append(payload, `"category":`...)
		payload = append(payload, category...)
		payload = append(payload, ',')
	}
	payload[len(payload)-1] = '}'
	return payload
}

// cpuTimeKey is the key for the CPU time of an event, in microseconds.
const cpuTimeKey = "cpuTimeUs"

// longTaskMs is the length from which browsers call a task long.
const longTaskMs = 50

// tellsOfWork reports whether an event is worth noteSpan. A short one inside a task holds one sample at most.
func (r *row) tellsOfWork() bool {
	const shortMs = 0.2
	return r.name.isTask || r.end-r.start >= shortMs
}

// noteSpan keeps what an event says about the thread's tasks and its use of the CPU. usedBefore is the CPU time
// at its start, and used is the CPU time that it took. Either may be NaN.
func (t *thread) noteSpan(r *row, usedBefore, used float64) {
	t.hasTasks = t.hasTasks || r.name.isTask
	if usedBefore >= 0 && used >= 0 {
		if len(t.clock)+2 > cap(t.clock) {
			t.clock = longslice.WithCapacity(t.clock, t.budget.NextCapacity(len(t.clock)+2))
		}
		t.clock = append(t.clock, clockReading{r.start, usedBefore}, clockReading{r.end, usedBefore + used})
	}
	if r.name.isTask && r.end-r.start >= longTaskMs {
		t.longTasks = append(t.longTasks, longTask{r.start, r.end, math.Round(used * microsecondsPerMs)})
	}
}

// addLongTasks marks the long tasks of a page's main thread. One task may have several events, each inside the last.
func (t *thread) addLongTasks() {
	if !t.IsMain || t.ProcessType != pageProcess {
		return
	}
	slices.SortFunc(t.longTasks, func(a, b longTask) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end))
	})
	previousEnd := math.Inf(-1)
	for _, task := range t.longTasks {
		if task.end <= previousEnd {
			continue
		}
		previousEnd = task.end
		payload := map[string]any{}
		if task.cpuTime >= 0 {
			payload[cpuTimeKey] = task.cpuTime
		}
		t.addDerived(derived{
			name: "LongTask", category: model.CategoryOther, start: task.start, end: task.end,
			payloadType: longTaskType, payload: payload,
		})
	}
}

// half is the start or the end of a marker.
type half struct {
	row
	thread  *thread
	isStart bool
	used    float64 // the thread's CPU time, or NaN
	// text holds the event's arguments and then its category.
	text       []byte
	argsLength int
}

func (h *half) args() []byte     { return h.text[:h.argsLength] }
func (h *half) category() []byte { return h.text[h.argsLength:] }

// track holds the halves that nest inside each other: those of a thread, or the asynchronous ones of one ID and name.
type track struct {
	halves  []half
	isAsync bool
}

type tracks struct {
	all   []*track
	byKey map[string]*track
}

func (e *event) appendTrackKey(key []byte, isAsync bool) []byte {
	if !isAsync {
		return appendKey(key, e.get(pidField), e.get(tidField))
	}
	key = appendKey(key, e.get(categoryField), e.get(scopeField), e.get(nameField), e.get(idField), e.get(id2Field))
	if bytes.Contains(e.get(id2Field), []byte(`"global"`)) {
		return key
	}
	return appendKey(key, e.get(pidField))
}

func (t *trace) addHalf(e *event, on *thread, r *row, isStart, isAsync bool) error {
	t.scratch = e.appendTrackKey(t.scratch[:0], isAsync)
	own := t.tracks.byKey[string(t.scratch)]
	if own == nil {
		own = &track{isAsync: isAsync}
		t.tracks.byKey[string(t.scratch)] = own
		t.tracks.all = append(t.tracks.all, own)
	}
	if isUserTiming(e) {
		r.payloadType = userTimingType
	}
	added := half{row: *r, thread: on, isStart: isStart, argsLength: len(e.args())}
	added.used = milliseconds(e.get(cpuClockField))
	added.text = slices.Concat(e.args(), e.get(categoryField))
	own.halves = append(own.halves, added)
	const halfMemory = 250
	return t.budget.Spend(halfMemory + len(t.scratch) + 2*len(added.text))
}

// pairEvents makes the markers of all halves. An end closes the latest start of its track, and needs no name.
func (t *trace) pairEvents() {
	for _, own := range t.tracks.all {
		var open []*half
		for _, h := range inOrderOfTime(own.halves) {
			switch {
			case h.isStart:
				open = append(open, h)
			case len(open) > 0:
				t.addPair(open[len(open)-1], h, own.isAsync)
				open = open[:len(open)-1]
			case own.isAsync:
				// As an end, it would be taken for that of another ID's start.
				t.addLoneHalf(h, model.Instant)
			case h.name.text != "":
				t.addLoneHalf(h, model.IntervalEnd)
			}
		}
		for _, h := range open {
			t.addLoneHalf(h, model.IntervalStart)
		}
		own.halves = nil
	}
}

func inOrderOfTime(halves []half) []*half {
	ordered := make([]*half, len(halves))
	for i := range halves {
		ordered[i] = &halves[i]
	}
	slices.SortStableFunc(ordered, func(a, b *half) int { return cmp.Compare(a.start, b.start) })
	return ordered
}

func (t *trace) addPair(start, end *half, isAsync bool) {
	r := &start.row
	r.phase = model.Interval
	r.end = end.start
	var cpuTime []byte
	if isAsync {
		t.include(r.end, r.end)
	} else {
		used := end.used - start.used
		if r.tellsOfWork() {
			start.thread.noteSpan(r, start.used, used)
		}
		if used >= 0 {
			cpuTime = strconv.AppendFloat(nil, math.Round(used*microsecondsPerMs), 'f', 0, 64)
		}
	}
	// Of two arguments with one key, the first is shown, and the format says that the end's counts.
	args := slices.Concat(end.args(), start.args())
	t.scratch = appendPayload(t.scratch[:0], r, args, cpuTime, start.category())
	start.thread.addRow(r, t.scratch)
}

func (t *trace) addLoneHalf(h *half, phase model.Phase) {
	h.phase = phase
	t.scratch = appendPayload(t.scratch[:0], &h.row, h.args(), nil, h.category())
	h.thread.addRow(&h.row, t.scratch)
}
