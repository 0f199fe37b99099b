package perfdata

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

const (
	maxEvents   = 10_000
	maxEventIDs = 1 << 23
)

var errTooManyEvents = unpack.OverLimit(maxEvents, "events")

// The sources of events that every kernel has.
const (
	sourceHardware = 0
	sourceSoftware = 1
)

var eventNames = map[uint32][]string{
	sourceHardware: {
		"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses", "bus-cycles",
		"stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
	},
	sourceSoftware: {
		"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations", "minor-faults",
		"major-faults", "alignment-faults", "emulation-faults", "dummy",
	},
}

// event is one thing that was sampled. Its attributes give the layout of its records.
type event struct {
	name string // as the user spelled it, if the file says
	ids  []byte // of 8 bytes each

	source uint32
	config uint64
	// rate is the samples in a second if byFrequency is set, and otherwise the period.
	rate        uint64
	byFrequency bool

	sampleFields, readFields, branchFields uint64
	userRegisters                          uint64 // a bit for each that a sample holds
	stackBytes                             uint32 // the most that a sample saves
	// hasTrailer is set if records other than samples end with some of a sample's fields.
	hasTrailer bool
	// isMonotonic is set if its times are those of CLOCK_MONOTONIC, like those of a jitdump file.
	isMonotonic bool
}

// parseEvent reads a perf_event_attr. Older ones are shorter, and what they lack is 0.
func parseEvent(attributes, ids []byte) *event {
	const frequencyFlag, trailerFlag, clockFlag = 1 << 10, 1 << 18, 1 << 25
	const monotonicClock = 1
	f := fields{rest: attributes}
	e := &event{ids: ids}
	e.source = f.u32()
	f.u32() // The size.
	e.config = f.u64()
	e.rate = f.u64()
	e.sampleFields = f.u64()
	e.readFields = f.u64()
	flags := f.u64()
	f.bytes(24) // When to wake perf, and what a breakpoint watches.
	e.branchFields = f.u64()
	e.userRegisters = f.u64()
	e.stackBytes = f.u32()
	clock := f.u32()
	e.isMonotonic = flags&clockFlag != 0 && clock == monotonicClock
	e.byFrequency = flags&frequencyFlag != 0
	e.hasTrailer = flags&trailerFlag != 0
	return e
}

// standardName is the name that perf has for what the event counts, or else its numbers.
func (e *event) standardName() string {
	names := eventNames[e.source]
	config := uint64(uint32(e.config)) // The upper half says which kind of core counts it.
	if config < uint64(len(names)) {
		return names[config]
	}
	return fmt.Sprintf("event-%d-%#x", e.source, e.config)
}

// shownName leaves out how the event was recorded, and on which kind of core.
func (e *event) shownName() string {
	if e.name == "" {
		return e.standardName()
	}
	return importing.WithoutTerms(importing.WithoutCoreKind(e.name))
}

// countsNanoseconds reports whether the event's period is a time.
func (e *event) countsNanoseconds() bool {
	name := e.standardName()
	return name == "cpu-clock" || name == "task-clock"
}

// countsCycles reports whether the event's period grows with the time that a thread runs.
func (e *event) countsCycles() bool {
	return e.standardName() == "cycles" || importing.PerfEvent(e.shownName()).Unit == model.CountOf("cycles")
}

// marksSwitches reports whether the event's samples give the stack with which a thread leaves the CPU.
func (e *event) marksSwitches() bool {
	return e.standardName() == "context-switches" || importing.IsSchedSwitch(e.name)
}

// eventTable finds the event that a record belongs to.
type eventTable struct {
	events []*event
	byID   map[uint64]int
}

func (t *eventTable) add(e *event) error {
	switch {
	case len(t.events) == maxEvents:
		return errTooManyEvents
	case len(t.byID)+len(e.ids)/8 > maxEventIDs:
		return unpack.OverLimit(maxEventIDs, "IDs of events")
	}
	for f := (fields{rest: e.ids}); len(f.rest) >= 8; {
		t.byID[f.u64()] = len(t.events)
	}
	e.ids = nil
	t.events = append(t.events, e)
	return nil
}

// ofSample returns the index of a sample's event. All events have their ID in the same place.
func (t *eventTable) ofSample(body []byte) (index int, found bool) {
	if len(t.events) <= 1 {
		return 0, len(t.events) == 1
	}
	layout := t.events[0].sampleFields
	f := fields{rest: body}
	switch {
	case layout&fieldIdentifier != 0:
	case layout&fieldID != 0:
		f.bytes(sizeOfFields(layout & (fieldIP | fieldThread | fieldTime | fieldAddress)))
	default:
		return 0, true
	}
	id := f.u64()
	index, found = t.byID[id]
	return index, found || id == 0
}

// sizeOfFields serves the fields of 8 bytes.
func sizeOfFields(layout uint64) uint64 { return 8 * uint64(bits.OnesCount64(layout)) }

// origin says where and when a record was made.
type origin struct {
	time     uint64 // in ns
	pid, tid int32
	cpu      int32
}

var unknownOrigin = origin{pid: -1, tid: -1, cpu: -1}

// isIdle reports whether the thread is the one that a CPU runs when it has nothing to do.
func (o origin) isIdle() bool { return o.tid == 0 }

// originOf reads the end of a record that is no sample.
func (t *eventTable) originOf(body []byte) origin {
	if len(t.events) == 0 || !t.events[0].hasTrailer || len(body) < 8 {
		return unknownOrigin
	}
	layout := t.events[0].sampleFields
	if layout&fieldIdentifier != 0 {
		// The records that perf makes up have no ID, and the first event's layout.
		id := binary.LittleEndian.Uint64(body[len(body)-8:])
		layout = t.events[t.byID[id]].sampleFields
	}
	size := sizeOfFields(layout & (fieldThread | fieldTime | fieldID | fieldStreamID | fieldCPU | fieldIdentifier))
	f := fields{rest: body}
	f.bytes(uint64(len(body)) - size)
	return f.origin(layout &^ fieldAddress)
}
