package gecko

import (
	"slices"

	"tokay/internal/model/location"
	"tokay/model"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

func (r *rewriter) copyThread(names *processNames) {
	if r.peek() != '{' {
		r.copyUnknown()
		return
	}
	index := r.nextThread
	r.nextThread++
	if index >= len(r.Profile.Threads) {
		r.stop(errChanged)
	}
	if _, kept := slices.BinarySearch(r.Threads, index); !kept {
		r.skip()
		return
	}
	r.keptThreads++
	t := &threadRewriter{rewriter: r, index: index, names: names}
	tables := map[string]*heldTable{
		"samples": &t.samples, "markers": &t.markers, "stackTable": &t.stacks, "frameTable": &t.frames,
	}
	r.out = append(r.out, '{')
	for key := range r.members() {
		first := r.peek()
		switch {
		case tables[key] != nil && first == '{':
			*tables[key] = *r.holdTable()
		case key == "stringTable" && first == '[':
			t.strings = r.stringTable()
			t.hasStrings = true
		case key == "samples" && first == '[':
			r.out = rawjson.AppendKey(r.out, key)
			r.copyListedSamples(names)
		default:
			r.copyMember(key, redact.Thread)
		}
	}
	if r.err == nil {
		t.writeTables()
	}
	r.out = append(r.out, '}')
	r.Progress(float64(r.keptThreads) / float64(len(r.Threads)+1))
}

// threadRewriter makes a thread's stacks and frames anew from those that its samples and
// markers use. An address becomes a frame for each inlined call, and may need two sets of
// them, as a leaf and as a caller. Strings keep their indexes where they can.
type threadRewriter struct {
	*rewriter
	index                            int
	names                            *processNames
	samples, markers, stacks, frames heldTable
	strings                          []string
	hasStrings                       bool

	frameOfStack, locationOfFrame []int32

	split     *stackMap // the stacks in each role, whose frames index variants
	variants  []frameVariant
	variantOf byRole[model.FrameID]
	lastOf    []int32 // for each of split's stacks, the last of the rows that it became

	newStacks []newStack
	newFrames []newFrame
	table     newStrings
	hidden    []bool // for each old stack, whether it ran for a private window; nil if none did
}

// frameVariant is the new frames that a frame becomes in one role.
type frameVariant struct{ first, count int32 }

type newStack struct{ prefix, frame, from int32 }

type newFrame struct {
	from      int32
	namedCall // empty if the frame stays as it is
}

func (t *threadRewriter) writeTables() {
	t.table = newStrings{old: t.strings, kept: map[int32]string{}, added: map[string]int32{}}
	if t.Redact.ChangesText() {
		t.redactRows(&t.samples)
		t.redactRows(&t.stacks)
		t.redactRows(&t.frames)
	}
	t.locationOfFrame = t.indexColumn(&t.frames, "location", func(int) int { return len(t.strings) }, false)
	t.frameOfStack = t.indexColumn(&t.stacks, "frame", func(int) int { return len(t.frames.rows) }, false)
	callers := t.indexColumn(&t.stacks, "prefix", func(row int) int { return row }, true)
	if t.err != nil {
		return
	}
	t.findHiddenStacks(callers)
	t.variantOf = newByRole[model.FrameID](len(t.frames.rows))
	t.split = &stackMap{stacks: &model.Stacks{}, callers: callers, frameOf: t.variant}
	t.split.ids = newByRole[model.StackID](len(callers))
	t.writeSamples()
	t.writeMarkers()

	prefix := columnPosition(t.stacks.schema, "prefix")
	frame := columnPosition(t.stacks.schema, "frame")
	var scratch []byte
	t.writeTable("stackTable", &t.stacks, len(t.newStacks), func(dst []byte, row int) []byte {
		stack := t.newStacks[row]
		scratch = appendWithCell(scratch[:0], t.stacks.rows[stack.from], prefix, indexCell(stack.prefix))
		return appendWithCell(dst, scratch, frame, indexCell(stack.frame))
	})
	t.writeFramesAndStrings()
}

// indexColumn reads indexes that Read has checked before, so a bad one means another file.
func (t *threadRewriter) indexColumn(table *heldTable, name string, limit func(row int) int, optional bool) []int32 {
	position := columnPosition(table.schema, name)
	indexes := make([]int32, len(table.rows))
	for row, text := range table.rows {
		index, ok := rawjson.Index(cellOf(text, position), limit(row))
		indexes[row] = int32(index)
		if !ok && optional {
			indexes[row] = model.None
		} else if !ok {
			t.stop(errChanged)
		}
	}
	return indexes
}

// findHiddenStacks notes the stacks that hold a frame of a private window.
func (t *threadRewriter) findHiddenStacks(callers []int32) {
	if !t.Redact.HidesFrames() {
		return
	}
	windowColumn := columnPosition(t.frames.schema, "innerWindowID")
	hiddenFrames := make([]bool, len(t.frames.rows))
	for frame, row := range t.frames.rows {
		window, _ := rawjson.Number(cellOf(row, windowColumn))
		script := location.Parse(t.strings[t.locationOfFrame[frame]]).Func.File
		hiddenFrames[frame] = t.Redact.HidesFrame(uint64(max(0, window)), script)
	}
	t.hidden = make([]bool, len(callers))
	for stack, caller := range callers {
		t.hidden[stack] = hiddenFrames[t.frameOfStack[stack]] || caller != model.None && t.hidden[caller]
	}
}

func (t *threadRewriter) variant(stack int32, use role) model.FrameID {
	row := t.frameOfStack[stack]
	ids := &t.variantOf[row]
	if ids[use] != model.None {
		return ids[use]
	}
	text := t.strings[t.locationOfFrame[row]]
	calls := t.names.callsAt(text, use)
	if other := ids[1-use]; other != model.None && slices.Equal(calls, t.names.callsAt(text, 1-use)) {
		ids[use] = other
		return other
	}
	if calls == nil {
		calls = []namedCall{t.scriptCall(row)}
	}
	ids[use] = model.FrameID(len(t.variants))
	t.variants = append(t.variants, frameVariant{int32(len(t.newFrames)), int32(len(calls))})
	for _, call := range calls {
		t.newFrames = append(t.newFrames, newFrame{row, call})
	}
	return ids[use]
}

// stackCell returns the new stack for a cell that holds an old one.
func (t *threadRewriter) stackCell(cell []byte, use role) []byte {
	row, ok := rawjson.Index(cell, len(t.stacks.rows))
	if !ok || t.hidden != nil && t.hidden[row] {
		return indexCell(model.None)
	}
	id := t.split.stack(model.StackID(row), use)
	stacks := t.split.stacks
	// The stacks just added are the end of this one's path, outermost first.
	from := make([]int32, len(stacks.Frame)-len(t.lastOf))
	for i, at := len(from)-1, int32(row); i >= 0; i, at = i-1, t.split.callers[at] {
		from[i] = at
	}
	for _, source := range from {
		added := len(t.lastOf)
		prefix := int32(model.None)
		if parent := stacks.Parent[added]; parent != model.None {
			prefix = t.lastOf[parent]
		}
		variant := t.variants[stacks.Frame[added]]
		for level := range variant.count {
			t.newStacks = append(t.newStacks, newStack{prefix, variant.first + level, source})
			prefix = int32(len(t.newStacks) - 1)
		}
		t.lastOf = append(t.lastOf, prefix)
	}
	return indexCell(t.lastOf[id])
}

func (t *threadRewriter) shift() float64 { return t.Profile.Threads[t.index].Markers.TimeShift }

func (t *threadRewriter) writeSamples() {
	stack := columnPosition(t.samples.schema, "stack")
	time := columnPosition(t.samples.schema, "time")
	t.writeTable("samples", &t.samples, len(t.samples.rows), func(dst []byte, i int) []byte {
		row := t.samples.rows[i]
		if t.Narrowed && !t.inRange(cellOf(row, time), t.shift()) {
			return dst
		}
		return appendWithCell(dst, row, stack, t.stackCell(cellOf(row, stack), asLeaf))
	})
}
