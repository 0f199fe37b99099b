package gecko

import (
	"cmp"
	"math"

	"tokay/internal/longslice"
	"tokay/internal/model/intern"
	"tokay/internal/placeholder"
	"tokay/model"
	"tokay/model/internal/unwindnote"
)

// processedState is what the builder needs for processed profiles alone.
type processedState struct {
	libs    libList
	shared  *stackMap // nil if each thread has its own tables
	sources []model.Source
}

func (b *builder) beginProcessed(libs []libEntry, shared *tables) {
	state := &b.processed
	state.libs = b.addLibs(libs)
	state.sources = b.addProcessedSources(shared)
	if shared.stacks.name != "" {
		state.shared = b.processedStacks(shared, state.libs)
		// A shared table has few unused rows, so this is about all the room that the stacks will need.
		stacks := &b.profile.Stacks
		stacks.Parent = longslice.WithCapacity(stacks.Parent, shared.stacks.rows)
		stacks.Frame = longslice.WithCapacity(stacks.Frame, shared.stacks.rows)
	}
}

func textAt(strings []string, index int32) string {
	if index == model.None {
		return ""
	}
	return strings[index]
}

// convertProcessedThread converts a thread that has either its own tables or the shared ones.
func (c *converter) convertProcessedThread(t *thread, shared *tables) *convertedThread {
	if t.strings == nil {
		t.strings = shared.strings
	}
	stackRows := t.stacks.rows
	if shared.stacks.name != "" {
		stackRows = shared.stacks.rows
	}
	return c.convertThread(t, stackRows, c.clock(0))
}

func (b *builder) addProcessedThread(t *thread, converted *convertedThread) {
	stacks := b.processed.shared
	if stacks == nil {
		libs := b.processed.libs
		if t.libs != nil {
			libs = b.addLibs(t.libs)
		}
		stacks = b.processedStacks(&t.tables, libs)
	}
	converted.TracerEvents = b.tracerEvents(&t.tracerEvents, t.strings, b.clock(0))
	if b.err == nil {
		converted.replaceStacks(stacks.stack)
		b.addThread(converted)
	}
}

func (b *builder) finishProcessed(p *process) {
	b.addPages(p.pages)
	for i := range p.overheads {
		o := &p.overheads[i]
		if isIndex(o.mainThread, len(b.profile.Threads)) {
			b.addOverhead(o, int(o.mainThread), 1, b.clock(0))
		}
	}
	for i := range p.counters {
		// A counter outlives its thread when a profile is salvaged or has threads removed.
		c := &p.counters[i]
		if isIndex(c.mainThread, len(b.profile.Threads)) {
			b.addCounter(c, int(c.mainThread), b.clock(0))
		} else {
			b.out.Warn("a counter belongs to a thread that the profile does not have, and is left out")
		}
	}
}

// maxInlined is how many inlined calls one address keeps. Deeper ones start a new frame.
const maxInlined = 255

// chain is a frame together with the frames that it was inlined into. The first chains are
// the frame table's own rows.
type chain struct{ outer, frame, depth int32 }

// processedFrames converts the frames of one set of processed tables as they are first used.
// Inlined frames become part of their address's names, so that new symbols can replace them.
type processedFrames struct {
	*builder
	tables    *tables
	libs      libList
	columns   frameColumns
	funcs     processedFuncs
	originals originalPositions

	funcOf, libOf, symbolOf []int32 // for each frame; libOf indexes the "libs" list
	address, stops          column
	symbolNames             []int32

	stacksHaveCategories bool // Some writers give categories to stacks alone.

	chains  []chain
	ofStack []int32 // index into chains
	ids     byRole[model.FrameID]
}

func (b *builder) processedStacks(t *tables, libs libList) *stackMap {
	frameFlags.expand(&t.frames)
	funcFlags.expand(&t.funcs)
	f := &processedFrames{
		builder: b, tables: t, libs: libs,
		columns:     frameColumnsOf(&t.frames),
		funcs:       b.processedFuncs(t, libs),
		originals:   b.originalPositions(t),
		funcOf:      b.indexes(&t.frames, "func", t.funcs.rows),
		libOf:       b.optionalIndexes(&t.frames, "lib", len(libs.ids)),
		symbolOf:    b.optionalIndexes(&t.frames, "nativeSymbol", t.symbols.rows),
		address:     b.numbers(&t.frames, "address"),
		stops:       t.frames.columns[unwindnote.Column],
		symbolNames: b.optionalIndexes(&t.symbols, "name", len(t.strings)),
		ofStack:     b.indexes(&t.stacks, "frame", t.frames.rows),
	}
	f.stacksHaveCategories = !t.frames.has("category")
	callers := b.prefixes(&t.stacks)
	if b.err == nil {
		for row, function := range f.funcOf {
			if f.libOf[row] == model.None {
				f.libOf[row] = f.funcs.libEntry(function)
			}
		}
		f.collapseInlined(callers)
	}
	// These two are most of a large profile, and have been converted.
	t.stacks.drop("frame")
	t.stacks.drop("prefix")
	t.stacks.drop("prefixOffset")
	b.checkRoomForStacks(&t.stacks, 2*len(callers)) // A row may be used in both roles.
	stacks := newStackMap(&b.profile.Stacks, callers, f.frameOf)
	if b.err == nil {
		stacks.inKernel = f.kernelTest()
	}
	return stacks
}

// isAddress reports whether a frame is a place in a library.
func (f *processedFrames) isAddress(row int32) bool {
	return f.libOf[row] != model.None && f.address.at(int(row)) >= 0 && !f.funcs.isScript(f.funcOf[row])
}

// collapseInlined turns ofStack from frames into chains, and makes the caller of an
// inlined frame's stack that of the function it was inlined into.
func (f *processedFrames) collapseInlined(callers []int32) {
	f.chains = make([]chain, f.tables.frames.rows)
	for row := range f.chains {
		f.chains[row] = chain{outer: model.None, frame: int32(row)}
	}
	depths := f.tables.frames.columns["inlineDepth"]
	ids := map[chain]int32{}
	for stack, frame := range f.ofStack {
		if parent := callers[stack]; parent != model.None && depths.at(int(frame)) > 0 {
			if outer := f.chains[f.ofStack[parent]]; outer.depth < maxInlined && f.samePlace(outer.frame, frame) {
				inner := chain{outer: f.ofStack[parent], frame: frame, depth: outer.depth + 1}
				f.ofStack[stack] = intern.Index(ids, inner, &f.chains, inner)
				callers[stack] = callers[parent]
			}
		}
	}
	f.ids = newByRole[model.FrameID](len(f.chains))
}

func (f *processedFrames) samePlace(a, b int32) bool {
	return f.isAddress(a) && f.isAddress(b) && f.libOf[a] == f.libOf[b] && f.address.at(int(a)) == f.address.at(int(b))
}

func (f *processedFrames) frameOf(stack int32, use role) model.FrameID {
	if f.err != nil {
		return model.None
	}
	if f.stacksHaveCategories {
		frame := f.newFrame(&f.columns, int(f.chains[f.ofStack[stack]].frame))
		cells := f.tables.stacks.columns
		f.categorize(&frame, cells["category"].at(int(stack)), cells["subcategory"].at(int(stack)))
		return f.convert(frame, f.rowsOf(stack), use)
	}
	id := &f.ids[f.ofStack[stack]][use]
	if *id == model.None {
		rows := f.rowsOf(stack)
		*id = f.convert(f.newFrame(&f.columns, int(rows[0])), rows, use)
	}
	return *id
}

// rowsOf returns the frames in a stack's last chain, outermost first.
func (f *processedFrames) rowsOf(stack int32) []int32 {
	rows := make([]int32, f.chains[f.ofStack[stack]].depth+1)
	for link := f.ofStack[stack]; link != model.None; link = f.chains[link].outer {
		rows[f.chains[link].depth] = f.chains[link].frame
	}
	return rows
}

func (f *processedFrames) convert(frame model.Frame, rows []int32, use role) model.FrameID {
	row, entry := rows[0], f.libOf[rows[0]]
	if !f.isAddress(row) {
		id := f.addFuncFrame(frame, f.funcs.convert(f.funcOf[row], entry))
		f.keepOriginals(id, row)
		return id
	}
	note := f.libs.entries[entry].exported
	address := model.Address{
		Value: identifier(f.address.at(int(row))), Space: note.space(),
		Return: use == asCaller, SteppedBack: use == asCaller && f.era.steppedBack,
		Stop: unwindnote.StopOf(f.stops.at(int(row))),
	}
	lib := f.libs.ids[entry]
	if f.profile.Libs[lib].Saved == nil {
		f.profile.Libs[lib].Saved = &model.LibNames{Settled: note.settled, ForcedFile: note.forcedFile, Bias: note.bias}
	}
	known := len(f.profile.Libs[lib].Addresses)
	id := f.out.NamedAddressFrame(frame, lib, address, f.location(rows, address))
	if len(f.profile.Libs[lib].Addresses) > known {
		// One row of the stack table can stand for a whole chain of calls.
		f.err = cmp.Or(f.err, f.budget.Spend(entryMemory+len(rows)*callMemory))
	}
	return id
}

func (n exportNote) space() model.Space {
	switch {
	case n.settled:
		return model.Relative
	case n.fileOffsets:
		return model.FileOffset
	}
	return model.RelativeOrLinked
}

// location returns what a chain of frames says about its address.
func (f *processedFrames) location(rows []int32, address model.Address) model.Location {
	l := model.Location{Address: address.Guess()}
	outer := f.funcOf[rows[0]]
	name := f.funcs.name(outer)
	_, isBare := parseHex(name, "0x")
	symbol := f.symbolOf[rows[0]]
	hasSymbol := symbol != model.None && !isBare
	oldStart := f.funcs.start.at(int(outer))
	switch {
	case hasSymbol:
		cells := f.tables.symbols.columns
		l.HasFunc = true
		l.FuncStart = identifier(cells["address"].at(int(symbol)))
		l.FuncSize = identifier(cells["functionSize"].at(int(symbol)))
	case oldStart >= 0 && !isBare && name != "":
		l.HasFunc = true
		l.FuncStart = identifier(oldStart)
	}
	start := uint64(math.MaxUint64)
	if l.HasFunc {
		start = l.FuncStart
	}
	isUnnamed := isBare || placeholder.Is(name, start)
	if placeholder.IsSection(name) && len(rows) == 1 {
		return model.Location{Address: l.Address}
	}
	if isUnnamed && len(rows) == 1 {
		return l
	}
	for _, row := range rows {
		l.Calls = append(l.Calls, f.funcs.call(f.funcOf[row], position(f.columns.line.at(int(row)))))
	}
	if hasSymbol {
		l.Calls[0].RawName = cmp.Or(textAt(f.tables.strings, f.symbolNames[symbol]), name)
	}
	return l
}
