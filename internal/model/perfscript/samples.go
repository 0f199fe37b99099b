package perfscript

import (
	"cmp"
	"strings"

	"tokay/internal/model/importing"
	"tokay/model"
)

// sampleTable holds the samples of every event, since the list of events is complete only at the end.
type sampleTable struct {
	events   []*eventSamples // in order of appearance
	byName   map[string]*eventSamples
	threads  int // of all events
	hasTimes bool
}

type eventSamples struct {
	name       string
	hasPeriods bool
	threads    []*threadSamples // in order of appearance
	byKey      map[threadKey]*threadSamples
}

// threadKey has a name only if there is no ID, because a thread may change its name.
type threadKey struct{ pid, tid, name string }

type threadSamples struct {
	threadKey
	stacks  []importing.PendingStack
	times   []float64
	periods []float64
}

// add returns an estimate of the memory that the sample took.
func (t *sampleTable) add(h *header, stack importing.PendingStack) (int, error) {
	if h.hasTime && !t.hasTimes {
		*t = sampleTable{hasTimes: true} // Any lines before were perf's messages.
	}
	event, err := t.eventOf(h)
	if err != nil {
		return 0, err
	}
	memory := importing.RowMemory
	key := threadKey{pid: h.pid, tid: h.tid}
	if h.tid == "" {
		key.name = h.comm
	}
	thread := event.byKey[key]
	if thread == nil {
		if t.threads == importing.MaxThreads {
			return 0, importing.ErrTooManyThreads
		}
		t.threads++
		memory += importing.ThreadMemory
		thread = &threadSamples{threadKey: key}
		event.byKey[key] = thread
		event.threads = append(event.threads, thread)
	}
	thread.name = h.comm
	thread.stacks = append(thread.stacks, stack)
	thread.times = append(thread.times, h.ms)
	thread.periods = append(thread.periods, h.period)
	return memory, nil
}

func (t *sampleTable) eventOf(h *header) (*eventSamples, error) {
	event := t.byName[h.event]
	if event != nil {
		return event, nil
	}
	if len(t.events) == importing.MaxEvents {
		return nil, importing.ErrTooManyEvents
	}
	if t.byName == nil {
		t.byName = map[string]*eventSamples{}
	}
	event = &eventSamples{name: h.event, hasPeriods: h.hasPeriod, byKey: map[threadKey]*threadSamples{}}
	t.byName[h.event] = event
	t.events = append(t.events, event)
	return event, nil
}

func (t *sampleTable) describeEvents() []model.Event {
	events := make([]model.Event, len(t.events))
	for i, recorded := range t.events {
		events[i] = importing.PerfEvent(importing.Text(recorded.name))
		isRegular := recorded.name == "" || events[i].Unit.IsTime() || strings.Contains(recorded.name, "cycles")
		switch {
		case recorded.hasPeriods:
		case isRegular && t.hasTimes:
			// Such samples come at a steady rate while a thread runs, so the gaps between them tell their duration.
			events[i].Unit = model.UnitSamples
		default:
			events[i].Unit = model.CountOf("samples")
		}
	}
	return events
}

func (t *threadKey) newThread() model.Thread {
	name := importing.Text(t.name)
	if name == "" && t.tid != "" {
		name = "Thread " + t.tid
	}
	thread := model.NewThread(cmp.Or(name, "All threads"))
	thread.PID = t.pid
	thread.TID = t.tid
	thread.IsMain = t.pid != "" && t.pid == t.tid
	return thread
}

// describe returns the thread with all but its stacks.
func (t *threadSamples) describe(unit model.WeightUnit, hasTimes, hasPeriods bool) model.Thread {
	thread := t.newThread()
	thread.Samples.Unit = unit
	if hasPeriods && unit != model.UnitSamples {
		thread.Samples.Weight = t.periods
	}
	if hasTimes {
		thread.Samples.Time = t.times
	}
	if unit == model.UnitMilliseconds {
		importing.WeighByClock(&thread)
	}
	return thread
}
