package gecko

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"tokay/internal/model/location"
	"tokay/model"
)

// rawState is what the builder needs for raw profiles alone.
type rawState struct {
	startTime float64           // of the outermost process; may be null
	symbols   map[string]string // a Cleopatra wrapper's symbolicationTable
	processes []builtProcess

	// Of the process whose threads are being added:
	libs      libList
	memory    memoryMap
	sourceIDs column
	shutdown  float64
}

// processStart is what must be known of a process before its threads can be built.
type processStart struct {
	meta    *meta
	libs    []libEntry
	sources table
	pid     string
}

// builtProcess keeps a process until the end, since its other keys may follow its threads.
type builtProcess struct {
	*process
	clock       clock
	firstThread int
	// tracerEvents holds the tables of the threads that have one, since the events' names may come later.
	tracerEvents map[int]table
}

func (b *builder) beginProcess(p *process, start processStart) {
	r := &b.raw
	clock := b.clock(orElse(start.meta.StartTime-r.startTime, 0))
	r.processes = append(r.processes, builtProcess{p, clock, len(b.profile.Threads), map[int]table{}})
	r.libs = b.addLibs(start.libs)
	r.memory = newMemoryMap(start.libs, cmp.Or(start.meta.ABI, b.profile.Meta.ABI), b.era)
	r.sourceIDs = sourceIDs(&start.sources)
	b.addRawSources(&start.sources)
	r.shutdown = orElse(start.meta.shutdown, math.Inf(1))
	for _, region := range r.memory.regions {
		lib := &b.profile.Libs[r.libs.ids[region.entry]]
		e := &start.libs[region.entry]
		lib.Mappings = append(lib.Mappings, model.Mapping{PID: start.pid, Start: e.start, End: e.end, Offset: e.offset})
	}
	b.addSchemas(start.meta.schemas)
}

func (b *builder) addRawThread(t *thread) {
	process := b.raw.processes[len(b.raw.processes)-1]
	shift := process.clock.shift
	t.Start += shift
	t.End += shift
	t.ProcessStart = shift
	t.ProcessEnd = b.raw.shutdown + shift
	index := len(b.profile.Threads) - process.firstThread
	if t.tracerEvents.rows > 0 {
		process.tracerEvents[index] = t.tracerEvents
	}
	if t.Name == "" && index == 0 {
		t.Name = "Main"
		t.IsMain = true
	} else if t.Name == "" {
		t.Name = "Thread " + strconv.Itoa(index)
	}

	frames := rawFrames{
		builder: b, strings: t.strings, columns: frameColumnsOf(&t.frames),
		locations: b.indexes(&t.frames, "location", len(t.strings)),
		relevant:  t.frames.columns["relevantForJS"],
		ofStack:   b.indexes(&t.stacks, "frame", t.frames.rows),
		ids:       newByRole[model.FrameID](t.frames.rows),
	}
	b.addThread(t, t.strings, b.newStackMap(&t.stacks, b.prefixes(&t.stacks), frames.frameOf), process.clock)
	t.frames.release()
	t.stacks.release()
}

// rawFrames converts the frames of one raw thread as they are first used.
type rawFrames struct {
	*builder
	strings            []string
	columns            frameColumns
	relevant           column
	locations, ofStack []int32
	ids                byRole[model.FrameID]
}

func (f *rawFrames) frameOf(stack int32, use role) model.FrameID {
	row := f.ofStack[stack]
	id := &f.ids[row][use]
	if *id == model.None {
		*id = f.convert(int(row), use)
	}
	return *id
}

func (f *rawFrames) convert(row int, use role) model.FrameID {
	frame := f.newFrame(&f.columns, row)
	text := f.strings[f.locations[row]]
	text = cmp.Or(f.raw.symbols[text], text)
	pc, isAddress := parseHex(text, "0x")
	if isAddress {
		entry, address, found := f.raw.memory.locate(pc)
		if found {
			address.Return = use == asCaller
			return f.out.AddressFrame(frame, f.raw.libs.ids[entry], address)
		}
	}
	parsed := location.Parse(text)
	function := parsed.Func
	switch {
	case function.Kind == model.Native:
		function.Lib = f.libNamed(f.raw.libs, parsed.Lib)
		frame.Line = cmp.Or(frame.Line, parsed.Line)
	case function.Kind == model.Label:
		function.RelevantForJS = f.relevant.at(row) > 0
	case parsed.Source != model.None:
		function.SourceID = f.raw.sourceIDs.text(parsed.Source)
	}
	return f.addFuncFrame(frame, function)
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
}
