package gecko

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"sync"

	"tokay/internal/longslice"
	"tokay/model"
)

// rawState is what the builder needs for raw profiles alone.
type rawState struct {
	processes []builtProcess

	// Of the process whose threads are being added:
	libs      libList
	sourceIDs column
}

// processStart is what must be known of a process before its threads can be built. It never changes.
type processStart struct {
	meta     *meta
	libs     []libEntry
	sources  table
	clock    clock
	shutdown float64
	memory   func() *memoryMap
	symbols  map[string]string // a Cleopatra wrapper's symbolicationTable
}

func (c *converter) newProcessStart(p *process, top *meta) *processStart {
	m := cmp.Or(p.meta, newMeta())
	libs := p.libs
	abi := cmp.Or(m.ABI, top.ABI)
	return &processStart{
		meta:     m,
		libs:     libs,
		sources:  p.shared.sources,
		clock:    c.clock(orElse(m.StartTime-top.StartTime, 0)),
		shutdown: orElse(m.shutdown, math.Inf(1)),
		memory:   sync.OnceValue(func() *memoryMap { return newMemoryMap(libs, abi, c.era) }),
	}
}

// builtProcess keeps a process until the end, since its other keys may follow its threads.
type builtProcess struct {
	*process
	clock       clock
	firstThread int
	// tracerEvents holds the tables of the threads that have one, since the events' names may come later.
	tracerEvents map[int]table
}

func (b *builder) beginProcess(p *process, start *processStart, pid string) {
	r := &b.raw
	r.processes = append(r.processes, builtProcess{p, start.clock, len(b.profile.Threads), map[int]table{}})
	r.libs = b.addLibs(start.libs)
	r.sourceIDs = sourceIDs(&start.sources)
	b.addRawSources(&start.sources)
	for _, region := range start.memory().regions {
		lib := &b.profile.Libs[r.libs.ids[region.entry]]
		e := &start.libs[region.entry]
		lib.Mappings = append(lib.Mappings, model.Mapping{PID: pid, Start: e.start, End: e.end, Offset: e.offset})
	}
	b.addSchemas(start.meta.schemas)
}

// addRawThread joins a thread's own frames and stacks with the profile's, and adds it.
func (b *builder) addRawThread(t *thread, converted *rawThread) {
	process := b.raw.processes[len(b.raw.processes)-1]
	index := len(b.profile.Threads) - process.firstThread
	if t.tracerEvents.rows > 0 {
		process.tracerEvents[index] = t.tracerEvents
	}
	if converted.Name == "" && index == 0 {
		converted.Name = "Main"
		converted.IsMain = true
	} else if converted.Name == "" {
		converted.Name = "Thread " + strconv.Itoa(index)
	}
	b.checkRoomForStacks(&t.stacks, len(converted.stacks.Frame))
	if b.err != nil {
		return
	}
	first := b.addRawStacks(converted)
	converted.replaceStacks(func(stack model.StackID, _ role) model.StackID { return movedStack(stack, first) })
	b.addThread(converted.convertedThread)
	converted.release()
}

// addRawStacks appends a thread's stacks to the profile's, and returns the index of the first.
func (b *builder) addRawStacks(t *rawThread) (first model.StackID) {
	frames := make([]model.FrameID, len(t.frames))
	for i := range t.frames {
		frames[i] = b.addRawFrame(t, &t.frames[i])
	}
	all := &b.profile.Stacks
	first = model.StackID(len(all.Frame))
	needed := len(all.Frame) + len(t.stacks.Frame)
	if needed > cap(all.Frame) {
		capacity := b.budget.NextCapacity(needed)
		all.Parent = longslice.WithCapacity(all.Parent, capacity)
		all.Frame = longslice.WithCapacity(all.Frame, capacity)
	}
	for i, frame := range t.stacks.Frame {
		all.Parent = append(all.Parent, movedStack(t.stacks.Parent[i], first))
		all.Frame = append(all.Frame, frames[frame])
	}
	return first
}

// movedStack turns an index among a thread's stacks into one among the profile's, where they begin at first.
func movedStack(stack, first model.StackID) model.StackID {
	if stack == model.None {
		return model.None
	}
	return first + stack
}

func (b *builder) addRawFrame(t *rawThread, frame *rawFrame) model.FrameID {
	if frame.libEntry != model.None {
		return b.out.AddressFrame(frame.Frame, b.raw.libs.ids[frame.libEntry], frame.address)
	}
	parsed := &t.locations[frame.location]
	function := parsed.Func
	switch {
	case function.Kind == model.Native:
		function.Lib = b.libNamed(b.raw.libs, parsed.Lib)
	case parsed.Source != model.None:
		function.SourceID = b.raw.sourceIDs.text(parsed.Source)
	}
	return b.addFuncFrame(frame.Frame, function)
}

// finishProcesses adds what each raw process holds besides its threads.
func (b *builder) finishProcesses() {
	var pages []page
	for i, p := range b.raw.processes {
		threads := b.profile.Threads[p.firstThread:]
		if i+1 < len(b.raw.processes) {
			threads = threads[:b.raw.processes[i+1].firstThread-p.firstThread]
		}
		pages = append(pages, p.pages...)
		for j := range p.paused {
			p.paused[j].Start += p.clock.shift
			p.paused[j].End += p.clock.shift
		}
		for j := range threads {
			threads[j].Paused = p.paused
			events := p.tracerEvents[j]
			threads[j].TracerEvents = b.tracerEvents(&events, p.tracerNames, p.clock)
		}
		if len(threads) == 0 {
			continue // a counter is shown with a thread of its process
		}
		main := max(0, slices.IndexFunc(threads, func(t model.Thread) bool { return t.IsMain }))
		for j := range p.counters {
			b.addCounter(&p.counters[j], p.firstThread+main, p.clock)
		}
		for j := range p.overheads {
			b.addOverhead(&p.overheads[j], p.firstThread+main, microsecondsPerMs, p.clock)
		}
	}
	b.addPages(pages)
	b.addVisualMarkers()
}
