package export

import (
	"github.com/go-json-experiment/json/jsontext"

	"tokay/model"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

// keepsTraces reports whether the records of the JavaScript tracers are written. They can be
// neither searched nor cut to a range.
func (j *job) keepsTraces() bool { return j.keepsUnsearchable() && j.kept != j.Range }

// numberTracerEvents adds the names of a thread's tracer events to the shared strings.
func (p *processed) numberTracerEvents(t *keptThread) {
	if !p.keepsTraces() {
		return
	}
	for _, event := range t.TracerEvents {
		t.tracerNames = append(t.tracerNames, p.tables.strings.add(event.Name))
	}
}

// addTraces adds what the JavaScript tracers have recorded to the open thread.
func (p *processed) addTraces(t *keptThread) {
	if !p.keepsTraces() {
		return
	}
	if t.TracedValues.Buffer != "" {
		p.text = rawjson.AppendString(rawjson.AppendKey(p.text, "tracedValuesBuffer"), t.TracedValues.Buffer)
	}
	if t.TracedValues.Shapes != nil {
		p.text = append(rawjson.AppendKey(p.text, "tracedObjectShapes"), t.TracedValues.Shapes...)
	}
	events := t.TracerEvents
	if len(events) == 0 {
		return
	}
	p.table("jsTracer", len(events), "",
		column{"events", func(b []byte, row int) []byte { return appendInt(b, t.tracerNames[row]) }},
		column{"timestamps", func(b []byte, row int) []byte { return rawjson.AppendNumber(b, events[row].Start) }},
		column{"durations", func(b []byte, row int) []byte { return rawjson.AppendNumber(b, events[row].Duration) }},
		column{"line", func(b []byte, row int) []byte { return rawjson.AppendNumber(b, events[row].Line) }},
		column{"column", func(b []byte, row int) []byte { return rawjson.AppendNumber(b, events[row].Column) }})
}

// addOverheads adds the profiler's overhead in the processes that still have a thread.
func (p *processed) addOverheads() {
	if len(p.profile.Overheads) == 0 {
		return
	}
	p.add(`,"profilerOverhead":[`)
	for _, o := range p.profile.Overheads {
		thread := p.threadOfProcess(o.MainThread, p.profile.Threads[o.MainThread].PID)
		first, end := p.rowsInRange(o.Time)
		if thread == model.None || first == end {
			continue
		}
		members := object{"pid": p.threads[thread].PID, "mainThreadIndex": thread}
		if o.Statistics != nil {
			members["statistics"] = jsontext.Value(o.Statistics)
		}
		p.text = rawjson.Separate(p.text)
		p.openObject(p.redact, redact.Counter, members)
		p.table("samples", end-first, "",
			column{"time", floats(o.Time, first, rawjson.AppendTime)},
			column{"locking", floats(o.Locking, first, rawjson.AppendNumber)},
			column{"expiredMarkerCleaning", floats(o.MarkerCleaning, first, rawjson.AppendNumber)},
			column{"counters", floats(o.Counters, first, rawjson.AppendNumber)},
			column{"threads", floats(o.Threads, first, rawjson.AppendNumber)})
		p.add("}")
	}
	p.add("]")
}
