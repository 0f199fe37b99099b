package gecko

import (
	"math"

	"tokay/model"
)

// thread is one element of "threads", raw or processed, before it is interpreted.
type thread struct {
	model.Thread // only the fields that describe it, with times on its process's own clock
	tables

	samples, markers                 table
	jsAllocations, nativeAllocations table
	tracerEvents                     table
	payloads                         payloadReader
	libs                             []libEntry // up to processed 40

	// scanning is the task that fills in all the other fields, or nil if they were filled in at once.
	scanning *task
}

// tables are what stacks are made of. From processed 60, all threads share them.
type tables struct {
	strings                                            []string
	stacks, frames, funcs, resources, symbols, sources table
	positions                                          table // in the original sources, from processed 64
}

func newThread() *thread {
	return &thread{Thread: model.Thread{End: math.Inf(1), ProcessEnd: math.Inf(1)}}
}

func (d *decoder) thread() *thread {
	t := newThread()
	d.readThread(t)
	return t
}

func (d *decoder) readThread(t *thread) {
	var lists frameLists
	isMain := null
	for key := range d.members() {
		switch {
		case key == "isMainThread":
			isMain = d.float()
		case key == "samples" && d.peek() == '[':
			lists.readSamples(d.scanner)
		case key == "markers" && d.peek() == '[':
			lists.readMarkers(d.scanner, null)
		default:
			d.threadMember(t, key)
		}
	}
	lists.moveTo(t)
	t.inferProcessType()
	t.IsMain = isMain > 0 || isNull(isMain) && (t.Name == "GeckoMain" || t.PID != "" && t.PID == t.TID)
}

func (d *decoder) threadMember(t *thread, key string) {
	switch key {
	case "name":
		t.Name = d.text()
	case "processName":
		t.ProcessName = d.text()
	case "processType":
		t.ProcessType = d.text()
	case "pid":
		t.PID = d.text()
	case "tid":
		t.TID = d.text()
	case "eTLD+1":
		t.Site = d.text()
	case "isPrivateBrowsing":
		t.Private = d.flag()
	case "userContextId":
		t.UserContextID = identifier(d.float())
	case "showMarkersInTimeline":
		t.ShowsMarkers = d.flag()
	case "usedInnerWindowIDs":
		t.Windows = list(d.scanner, func() uint64 { return identifier(d.float()) })
	case "isJsTracer":
		t.IsTracer = d.flag()
	case "jsTracer", "jsTracerEvents":
		t.tracerEvents = d.table(key, nil)
	case "tracedValues", "tracedValuesBuffer":
		t.TracedValues.Buffer = d.text()
	case "tracedObjectShapes":
		t.TracedValues.Shapes = d.json(d.skip)
	case "registerTime":
		t.Start = orElse(d.float(), t.Start)
	case "unregisterTime":
		t.End = orElse(d.float(), t.End)
	case "processStartupTime":
		t.ProcessStart = orElse(d.float(), t.ProcessStart)
	case "processShutdownTime":
		t.ProcessEnd = orElse(d.float(), t.ProcessEnd)
	case "pausedRanges":
		t.Paused = list(d.scanner, d.pausedRange)
	case "libs":
		t.libs = d.libs()
	case "samples":
		t.samples = d.table(key, nil)
	case "markers":
		t.markers = d.table(key, &d.payloads)
		t.payloads = d.payloads.take()
	case "jsAllocations":
		t.jsAllocations = d.table(key, nil)
	case "nativeAllocations":
		t.nativeAllocations = d.table(key, nil)
	default:
		d.tablesMember(&t.tables, key)
	}
}

func (d *decoder) tablesMember(t *tables, key string) {
	switch key {
	case "stringTable", "stringArray", "_array":
		if d.peek() != '{' {
			t.strings = d.stringTable()
			return
		}
		for inner := range d.members() {
			d.tablesMember(t, inner)
		}
	case "stackTable":
		t.stacks = d.table(key, nil)
	case "frameTable":
		t.frames = d.table(key, nil)
	case "funcTable":
		t.funcs = d.table(key, nil)
	case "resourceTable":
		t.resources = d.table(key, nil)
	case "nativeSymbols":
		t.symbols = d.table(key, nil)
	case "sourceLocationTable":
		t.positions = d.table(key, nil)
	case "sources":
		t.sources = d.table(key, nil)
	}
}

// inferProcessType serves the first versions, which named a child's main thread after its process.
func (t *thread) inferProcessType() {
	switch {
	case t.ProcessType != "":
	case t.Name == "Content":
		t.Name, t.ProcessType = "GeckoMain", "tab"
	case t.Name == "Plugin":
		t.ProcessType = "plugin"
	default:
		t.ProcessType = "default"
	}
}

func (s *scanner) pausedRange() model.PausedRange {
	paused := model.PausedRange{Start: math.Inf(-1), End: math.Inf(1)}
	for key := range s.members() {
		switch key {
		case "startTime":
			paused.Start = orElse(s.float(), paused.Start)
		case "endTime":
			paused.End = orElse(s.float(), paused.End)
		case "reason":
			paused.Reason = s.text()
		}
	}
	return paused
}
