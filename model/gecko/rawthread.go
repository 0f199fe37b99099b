package gecko

import (
	"cmp"
	"sync"

	"tokay/internal/model/location"
	"tokay/model"
)

// rawThread is a converted thread of a raw profile, with frames and stacks of its own. Making these needs
// nothing that other threads change, which leaves little for the one builder to do.
type rawThread struct {
	*convertedThread
	*rawStacks
}

// rawStacks holds what one thread's samples and markers use, in the order of first use.
type rawStacks struct {
	stacks    model.Stacks // whose frames index frames
	frames    []rawFrame
	locations []location.Location
}

// rawFrame is a frame that is either an address in a library or a parsed location.
type rawFrame struct {
	model.Frame
	address  model.Address
	libEntry int32 // index into its process's "libs" list, or None
	location int32 // index into locations, if libEntry is None
}

var rawStacksPool = sync.Pool{New: func() any { return new(rawStacks) }}

// release lets another thread use the memory.
func (s *rawStacks) release() {
	clear(s.locations)
	s.stacks = model.Stacks{Parent: s.stacks.Parent[:0], Frame: s.stacks.Frame[:0]}
	s.frames = s.frames[:0]
	s.locations = s.locations[:0]
	rawStacksPool.Put(s)
}

func (c *converter) convertRawThread(t *thread, process *processStart) *rawThread {
	shift := process.clock.shift
	t.Start += shift
	t.End += shift
	t.ProcessStart = shift
	t.ProcessEnd = process.shutdown + shift

	frames := &rawFrames{
		converter: c,
		out:       rawStacksPool.Get().(*rawStacks),
		symbols:   process.symbols,
		memory:    process.memory(),
		strings:   t.strings,
		columns:   frameColumnsOf(&t.frames),
		locations: c.indexes(&t.frames, "location", len(t.strings)),
		relevant:  t.frames.columns["relevantForJS"],
		ofStack:   c.indexes(&t.stacks, "frame", t.frames.rows),
		ids:       newByRole[model.FrameID](t.frames.rows),
	}
	stacks := newStackMap(&frames.out.stacks, c.prefixes(&t.stacks), frames.frameOf)
	converted := c.convertThread(t, t.stacks.rows, process.clock)
	if c.err == nil {
		converted.replaceStacks(stacks.stack)
	}
	t.frames.release()
	t.stacks.release()
	return &rawThread{converted, frames.out}
}

// rawFrames converts the frames of one raw thread as they are first used.
type rawFrames struct {
	*converter
	out     *rawStacks
	symbols map[string]string
	memory  *memoryMap

	strings            []string
	columns            frameColumns
	relevant           column
	locations, ofStack []int32
	ids                byRole[model.FrameID]
}

func (f *rawFrames) frameOf(stack int32, use role) model.FrameID {
	row := f.ofStack[stack]
	ids := &f.ids[row]
	if ids[use] != model.None {
		return ids[use]
	}
	frame := f.convert(int(row), use)
	ids[use] = model.FrameID(len(f.out.frames))
	f.out.frames = append(f.out.frames, frame)
	// Only an address in a library depends on its role.
	if frame.libEntry == model.None {
		ids[1-use] = ids[use]
	}
	return ids[use]
}

func (f *rawFrames) convert(row int, use role) rawFrame {
	frame := f.newFrame(&f.columns, row)
	text := f.strings[f.locations[row]]
	text = cmp.Or(f.symbols[text], text)
	pc, isAddress := parseHex(text, "0x")
	if isAddress {
		entry, address, found := f.memory.locate(pc)
		if found {
			address.Return = use == asCaller
			return rawFrame{Frame: frame, libEntry: int32(entry), address: address}
		}
	}
	parsed := location.Parse(text)
	switch parsed.Func.Kind {
	case model.Native:
		frame.Line = cmp.Or(frame.Line, parsed.Line)
	case model.Label:
		parsed.Func.RelevantForJS = f.relevant.at(row) > 0
	}
	f.out.locations = append(f.out.locations, parsed)
	return rawFrame{Frame: frame, libEntry: model.None, location: int32(len(f.out.locations) - 1)}
}
