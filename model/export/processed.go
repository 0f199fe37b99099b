package export

import (
	"bufio"
	"context"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

// processed is an export in the Firefox Profiler's own format. It first finds what the
// chosen threads refer to and numbers that, and then encodes everything in parallel.
type processed struct {
	*job
	document
	markers *marker.Index
	times   []model.SampleTimes // of each of the profile's threads
	threads []*keptThread
	tables  *sharedTables
}

// keptThread is a thread that is written, with what it refers to.
type keptThread struct {
	*model.Thread
	markers     *keptMarkers
	windows     map[uint64]bool // the innerWindowIDs of its frames and markers
	tracerNames []int32         // the shared string of each of its TracerEvents
}

func (j *job) writeProcessed(ctx context.Context, w *bufio.Writer) error {
	// What to remove has been worked out from the recorded scripts, and the stacks stay as they are.
	j.profile = j.Scripts.Apply(j.profile)
	p := &processed{job: j, markers: marker.NewIndex(j.profile), threads: make([]*keptThread, len(j.Threads))}
	p.times = j.profile.SampleTimes()
	err := p.eachThread(ctx, func(i int) {
		thread := j.Threads[i]
		p.threads[i] = &keptThread{
			Thread:  j.threadInRange(thread, &p.times[thread]),
			markers: p.keepMarkers(thread),
			windows: map[uint64]bool{},
		}
	})
	if err != nil {
		return err
	}
	reached := p.reachStacks()
	var numbering crash.Group
	numbering.Go(func() { p.tables = newSharedTables(j, reached) })
	err = p.eachThread(ctx, func(i int) { p.threads[i].markers.findUses(p.threads[i].windows) })
	numbering.Wait()
	if err != nil {
		return err
	}
	for _, thread := range p.threads {
		thread.markers.numberStrings(p.tables)
		p.numberTracerEvents(thread)
	}

	p.add(`{"meta":`)
	p.addRedacted(p.redact, redact.Meta, p.meta())
	p.add(`,"libs":` + string(marshal(p.libs())) + `,"pages":`)
	p.addRedacted(p.redact, redact.Pages, p.pages())
	p.add(`,"shared":`)
	p.tables.addTo(&p.document)
	p.add(`,"threads":[`)
	for _, thread := range p.threads {
		p.text = rawjson.Separate(p.text)
		p.addThread(thread)
	}
	p.add(`],"counters":[`)
	p.addCounters()
	p.add("]")
	p.addOverheads()
	p.add("}\n")
	return p.write(ctx, w, j.Progress)
}

// eachThread runs work in parallel for each index into threads.
func (p *processed) eachThread(ctx context.Context, work func(i int)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range p.threads {
		group.Go(crash.Catching(func() error {
			if ctx.Err() == nil {
				work(i)
			}
			return ctx.Err()
		}))
	}
	return group.Wait()
}

// reachStacks returns which stacks are kept, and notes each thread's windows on the way.
func (p *processed) reachStacks() (reached func(model.StackID) bool) {
	stacks := &p.profile.Stacks
	lastVisitor := make([]int32, len(stacks.Parent))
	for i, thread := range p.threads {
		visitor := int32(i + 1)
		visit := func(stack model.StackID) {
			for ; stack != model.None && lastVisitor[stack] != visitor; stack = stacks.Parent[stack] {
				lastVisitor[stack] = visitor
				if window := p.profile.Frames[stacks.Frame[stack]].InnerWindowID; window != 0 {
					thread.windows[window] = true
				}
			}
		}
		for _, samples := range []*model.Samples{&thread.Samples, &thread.JSAllocations, &thread.NativeAllocations} {
			first, end := p.rowsInRange(samples.Time)
			for _, stack := range samples.Stack[first:end] {
				visit(stack)
			}
		}
		for _, row := range thread.markers.rows {
			if cause := thread.markers.causeOf(row); cause != nil {
				visit(cause.Stack)
			}
		}
	}
	return func(stack model.StackID) bool { return lastVisitor[stack] != 0 }
}

func (p *processed) addThread(t *keptThread) {
	paused := []object{}
	for _, span := range t.Paused {
		paused = append(paused, object{
			"startTime": number(span.Start),
			"endTime":   number(span.End),
			"reason":    span.Reason,
		})
	}
	if !p.narrowed && !p.Remove.Private {
		for _, window := range t.Windows {
			t.windows[window] = true
		}
	}
	members := object{
		"name": t.Name, "isMainThread": t.IsMain, "processType": t.ProcessType,
		"pid": t.PID, "tid": jsontext.Value(appendThreadID(nil, t.TID)), "pausedRanges": paused,
		"processStartupTime": number(knownOrZero(t.ProcessStart)), "processShutdownTime": number(t.ProcessEnd),
		"registerTime": number(knownOrZero(t.Start)), "unregisterTime": number(t.End),
		"usedInnerWindowIDs": slices.Sorted(maps.Keys(t.windows)),
	}
	setIfAny(members, "processName", t.ProcessName)
	setIfAny(members, "eTLD+1", t.Site)
	setIfAny(members, "isPrivateBrowsing", t.Private)
	setIfAny(members, "userContextId", t.UserContextID)
	setIfAny(members, "showMarkersInTimeline", t.ShowsMarkers)
	setIfAny(members, "isJsTracer", t.IsTracer)
	p.openObject(p.redact, redact.Thread, members)
	p.addSamples("samples", &t.Samples, model.UnitSamples)
	if len(t.JSAllocations.Time) > 0 {
		// The model keeps sizes and stacks. These columns are required, and nothing shows them.
		p.addSamples("jsAllocations", &t.JSAllocations, model.UnitBytes,
			column{"className", constant(`"Object"`)}, column{"typeName", constant(`"JSObject"`)},
			column{"coarseType", constant(`"Object"`)}, column{"inNursery", constant("false")})
	}
	if len(t.NativeAllocations.Time) > 0 {
		p.addSamples("nativeAllocations", &t.NativeAllocations, model.UnitBytes)
	}
	t.markers.addTo(&p.document)
	p.addTraces(t)
	p.add("}")
}

func knownOrZero(time float64) float64 {
	if math.IsInf(time, 0) || math.IsNaN(time) {
		return 0
	}
	return time
}

// appendThreadID appends a number wherever it can: the Firefox Profiler joins IPC markers only on such threads.
func appendThreadID(dst []byte, tid string) []byte {
	if id, err := strconv.ParseUint(tid, 10, 53); err == nil {
		return strconv.AppendUint(dst, id, 10)
	}
	return rawjson.AppendString(dst, tid)
}

func (p *processed) addSamples(name string, s *model.Samples, unit model.WeightUnit, more ...column) {
	first, end := p.rowsInRange(s.Time)
	if s.Unit != "" && !s.Unit.IsCount() {
		unit = s.Unit
	}
	fixed := `,"weightType":` + string(marshal(p.redact.Name(string(unit))))
	if s.Weight == nil {
		fixed += `,"weight":null`
	}
	if p.keepsTraces() {
		more = append(more, column{"argumentValues", floats(s.Arguments, first, rawjson.AppendNumber)})
	}
	p.table(name, end-first, fixed, append(more,
		column{"stack", func(dst []byte, row int) []byte {
			return appendIndex(dst, p.tables.stack(s.Stack[first+row]))
		}},
		column{"time", func(dst []byte, row int) []byte { return rawjson.AppendTime(dst, s.Time[first+row]) }},
		column{"weight", floats(s.Weight, first, rawjson.AppendNumber)},
		column{"threadCPUDelta", floats(s.CPU, first, rawjson.AppendNumber)},
		column{"eventDelay", floats(s.EventDelay, first, rawjson.AppendTime)},
		column{"responsiveness", floats(s.Responsiveness, first, rawjson.AppendTime)},
		column{"memoryAddress", floats(s.Address, first, rawjson.AppendNumber)},
		column{"threadId", floats(s.AllocatingThread, first, rawjson.AppendNumber)},
	)...)
}

// threadOfProcess returns where a process's main thread is written, or else any of its threads, or None.
func (p *processed) threadOfProcess(mainThread int, pid string) int {
	thread := slices.Index(p.Threads, mainThread)
	if thread >= 0 {
		return thread
	}
	return slices.IndexFunc(p.threads, func(t *keptThread) bool { return t.PID == pid })
}

// addCounters adds those of the processes that still have a thread.
func (p *processed) addCounters() {
	for _, counter := range p.profile.Counters {
		thread := p.threadOfProcess(counter.MainThread, counter.PID)
		first, end := p.rowsInRange(counter.Time)
		if thread == model.None || first == end {
			continue
		}
		// A reader counts the first row as 0, so the row before the range takes that place.
		first = max(0, first-1)
		members := object{
			"name": counter.Name, "category": counter.Category, "description": counter.Description,
			"pid": p.threads[thread].PID, "mainThreadIndex": thread,
		}
		setIfAny(members, "color", counter.Color)
		if counter.Display != nil {
			members["display"] = jsontext.Value(counter.Display)
		}
		p.text = rawjson.Separate(p.text)
		p.openObject(p.redact, redact.Counter, members)
		p.table("samples", end-first, "",
			column{"time", floats(counter.Time, first, rawjson.AppendTime)},
			column{"count", floats(counter.Count, first, rawjson.AppendNumber)},
			column{"number", floats(counter.Operations, first, rawjson.AppendNumber)})
		p.add("}")
	}
}
