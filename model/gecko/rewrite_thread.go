package gecko

import (
	"slices"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

func (r *rewriter) copyThread(names *processNames) {
	if r.peek() != '{' {
		r.out = r.hold(r.out)
		return
	}
	index := r.nextThread
	if r.nextThread++; index >= len(r.Profile.Threads) {
		r.stop(errChanged)
	}
	if _, kept := slices.BinarySearch(r.Threads, index); !kept {
		r.skip()
		return
	}
	r.keptThreads++
	t := &threadRewriter{rewriter: r, index: index, names: names}
	tables := map[string]*heldTable{"samples": &t.samples, "markers": &t.markers, "stackTable": &t.stacks, "frameTable": &t.frames}
	r.out = append(r.out, '{')
	for key := range r.members() {
		switch first := r.peek(); {
		case tables[key] != nil && first == '{':
			*tables[key] = *r.holdTable()
		case key == "stringTable" && first == '[':
			t.strings, t.hasStrings = r.stringTable(), true
		case key == "samples" && first == '[':
			r.out = rawjson.AppendKey(r.out, key)
			r.copyListedSamples(names)
		default:
			r.copyMember(key)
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
// them, as a leaf and as a caller. Strings keep their indexes.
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
	kept      map[int32]string // the strings still in use, redacted as their use demands
}

// frameVariant is the new frames that a frame becomes in one role.
type frameVariant struct{ first, count int32 }

type newStack struct{ prefix, frame, from int32 }

type newFrame struct {
	from      int32
	namedCall // empty if the frame stays as it is
}

func (t *threadRewriter) writeTables() {
	t.kept = map[int32]string{}
	t.locationOfFrame = t.indexColumn(&t.frames, "location", func(int) int { return len(t.strings) }, false)
	t.frameOfStack = t.indexColumn(&t.stacks, "frame", func(int) int { return len(t.frames.rows) }, false)
	callers := t.indexColumn(&t.stacks, "prefix", func(row int) int { return row }, true)
	if t.err != nil {
		return
	}
	t.variantOf = newByRole[model.FrameID](len(t.frames.rows))
	t.split = &stackMap{stacks: &model.Stacks{}, callers: callers, frameOf: t.variant, ids: newByRole[model.StackID](len(callers))}
	t.writeSamples()
	t.writeMarkers()

	prefix, frame := placeOf(t.stacks.schema, "prefix"), placeOf(t.stacks.schema, "frame")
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
	place, indexes := placeOf(table.schema, name), make([]int32, len(table.rows))
	for row, text := range table.rows {
		index, ok := rawjson.Index(cellOf(text, place), limit(row))
		if indexes[row] = int32(index); !ok && optional {
			indexes[row] = model.None
		} else if !ok {
			t.stop(errChanged)
		}
	}
	return indexes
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
		calls = []namedCall{{}}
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
	if !ok {
		return indexCell(model.None)
	}
	id, stacks := t.split.stack(int32(row), use), t.split.stacks
	// The stacks just added are the end of this one's path, outermost first.
	from := make([]int32, len(stacks.Frame)-len(t.lastOf))
	for i, at := len(from)-1, int32(row); i >= 0; i, at = i-1, t.split.callers[at] {
		from[i] = at
	}
	for _, source := range from {
		added, prefix := len(t.lastOf), int32(model.None)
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
	stack, time := placeOf(t.samples.schema, "stack"), placeOf(t.samples.schema, "time")
	t.writeTable("samples", &t.samples, len(t.samples.rows), func(dst []byte, i int) []byte {
		row := t.samples.rows[i]
		if t.Narrowed && !t.inRange(cellOf(row, time), t.shift()) {
			return dst
		}
		return appendWithCell(dst, row, stack, t.stackCell(cellOf(row, stack), asLeaf))
	})
}

func (t *threadRewriter) writeMarkers() {
	schema := t.markers.schema
	name, time := placeOf(schema, "name"), max(placeOf(schema, "startTime"), placeOf(schema, "time"))
	kept := make([]bool, max(len(t.markers.rows), t.Profile.Threads[t.index].Markers.Len()))
	for _, row := range t.MarkerRows(t.index) {
		kept[row] = true
	}
	var scratch []byte
	t.writeTable("markers", &t.markers, len(t.markers.rows), func(dst []byte, i int) []byte {
		row := t.markers.rows[i]
		payload := payloadOf(row)
		payloadType, stack := typeAndStack(payload)
		var keep bool
		if payloadType == jsAllocation || payloadType == nativeAllocation {
			keep = t.inRange(cellOf(row, time), t.shift()) // Read does not count these among the markers
		} else {
			keep, kept = kept[0], kept[1:]
		}
		if !keep {
			return dst
		}
		t.keepString(cellOf(row, name), t.Redact.Text)
		for _, key := range t.StringKeys(payloadType) {
			t.keepString(rawjson.Get(payload, key), func(text string) string { return t.Redact.Field(payloadType, key, text) })
		}
		scratch = t.appendWithNewStack(scratch[:0], row, stack)
		return t.Redact.AppendJSON(dst, scratch, payloadType)
	})
}

func typeAndStack(payload []byte) (payloadType string, stack []byte) {
	for key, value := range rawjson.Members(payload) {
		switch {
		case string(key) == "type":
			payloadType = rawjson.Text(value)
		case string(key) == "stack" && stack == nil:
			stack = value
		}
	}
	return payloadType, stack
}

// appendWithNewStack appends a marker's row, of which stack is a part, with that stack's samples numbered anew.
func (t *threadRewriter) appendWithNewStack(dst, row, stack []byte) []byte {
	samples := rawjson.Get(stack, "samples")
	data, place := rawjson.Get(samples, "data"), placeOf(rawjson.Get(samples, "schema"), "stack")
	if data == nil || place == model.None {
		return append(dst, row...)
	}
	start := cap(row) - cap(data) // both are slices of one array, with room to its end
	dst = append(append(dst, row[:start]...), '[')
	for sample := range rawjson.Elements(data) {
		dst = appendWithCell(rawjson.Separate(dst), sample, place, t.stackCell(cellOf(sample, place), asCaller))
	}
	return append(append(dst, ']'), row[start+len(data):]...)
}

// keepString notes a use of the string that a cell indexes. Each use may take more out of it.
func (t *threadRewriter) keepString(cell []byte, redact func(string) string) {
	if index, ok := rawjson.Index(cell, len(t.strings)); ok {
		text, found := t.kept[int32(index)]
		if !found {
			text = t.strings[index]
		}
		t.kept[int32(index)] = redact(text)
	}
}

func (t *threadRewriter) writeFramesAndStrings() {
	schema := t.frames.schema
	location, line, tier := placeOf(schema, "location"), placeOf(schema, "line"), placeOf(schema, "implementation")
	for _, frame := range t.newFrames {
		t.keepString(cellOf(t.frames.rows[frame.from], tier), t.Redact.Text)
		if frame.location == "" {
			t.keepString(cellOf(t.frames.rows[frame.from], location), t.redactLocation)
		}
	}
	free := t.freeStrings()
	added := map[string]int32{}
	t.writeTable("frameTable", &t.frames, len(t.newFrames), func(dst []byte, i int) []byte {
		frame := t.newFrames[i]
		row := t.frames.rows[frame.from]
		if frame.location == "" {
			return append(dst, row...)
		}
		index, found := added[frame.location]
		if !found {
			if len(free) == 0 {
				free, t.strings = []int32{int32(len(t.strings))}, append(t.strings, "")
			}
			index, free = free[0], free[1:]
			added[frame.location], t.strings[index] = index, t.redactLocation(frame.location)
		}
		if frame.line > 0 {
			row = appendWithCell(nil, row, line, indexCell(frame.line))
		}
		return appendWithCell(dst, row, location, indexCell(index))
	})
	if !t.hasStrings {
		return
	}
	t.out = append(rawjson.AppendKey(t.out, "stringTable"), '[')
	for _, text := range t.strings {
		t.out = rawjson.AppendString(rawjson.Separate(t.out), text)
		t.flush()
	}
	t.out = append(t.out, ']')
}

// freeStrings puts the strings in use in their final form, and empties those that new names
// may take the place of: locations that no frame has any more and, if the export is to leave
// something out, all else that nothing is known to use.
func (t *threadRewriter) freeStrings() (free []int32) {
	wasLocation := make([]bool, len(t.strings))
	for _, index := range t.locationOfFrame {
		wasLocation[index] = true
	}
	leavesOut := t.Narrowed || t.Redact.Screenshots || t.Redact.ChangesText()
	for index := range int32(len(t.strings)) {
		if text, found := t.kept[index]; found {
			t.strings[index] = text
		} else if leavesOut || wasLocation[index] {
			t.strings[index], free = "", append(free, index)
		}
	}
	return free
}
