package perfscript

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tokay/internal/model/importing"
	"tokay/model"
)

// sampleTable holds the samples of every event, since the list of events is complete only at the end.
type sampleTable struct {
	events   []*eventSamples          // in order of appearance
	byName   map[string]*eventSamples // also by the name for each kind of core
	threads  int                      // of all events
	hasTimes bool
}

type eventSamples struct {
	name       string
	hasPeriods bool
	frameless  int              // the number of samples without frames
	threads    []*threadSamples // in order of appearance
	byKey      map[threadKey]*threadSamples
}

// threadKey has a name only if there is no ID, because a thread may change its name.
type threadKey struct {
	pid, tid, name string
	// idleCPU tells apart the idle threads, which all have the ID 0.
	idleCPU string
}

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
	if h.isIdle() {
		key.idleCPU = h.cpu
	}
	if stack == model.None {
		event.frameless++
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
	if len(t.byName) >= importing.MaxEvents {
		return nil, importing.ErrTooManyEvents
	}
	if t.byName == nil {
		t.byName = map[string]*eventSamples{}
	}
	name := importing.WithoutCoreKind(h.event)
	event = t.byName[name]
	if event == nil {
		event = &eventSamples{name: name, hasPeriods: h.hasPeriod, byKey: map[threadKey]*threadSamples{}}
		t.byName[name] = event
		t.events = append(t.events, event)
	}
	t.byName[h.event] = event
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
	cpu, err := strconv.Atoi(strings.Trim(t.idleCPU, "[]"))
	if err == nil && cpu >= 0 {
		thread.Name = fmt.Sprintf("%s/%d", importing.IdleName, cpu)
		thread.ProcessName = importing.IdleName
		thread.PID = "0"
		thread.TID = fmt.Sprintf("0.%d", cpu)
	}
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
