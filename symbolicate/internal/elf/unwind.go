package elf

import (
	"cmp"
	"debug/elf"
	"slices"
	"sort"

	"tokay/symbolicate/internal/dwarf"
	"tokay/symbolicate/internal/object"
)

const (
	ehFrame = iota
	debugFrame
	exIdx
)

// unwindTables holds the entries of each table: relative, ascending, and within the code.
type unwindTables [3][]dwarf.Frame

func (f *file) readUnwindTables() unwindTables {
	machine := f.dwarfMachine()
	tables := unwindTables{debugFrame: dwarf.DebugFrames(f.debugSection("frame"), machine), exIdx: f.readExIdx()}
	if s := f.named(".eh_frame"); s != nil {
		tables[ehFrame] = dwarf.EHFrames(f.contents(s), s.address, machine)
	}
	for i, frames := range tables {
		kept := frames[:0]
		for _, frame := range frames {
			frame.Start = f.relative(frame.Start)
			if s, isCode := f.codeAround(frame.Start); isCode {
				frame.Size = min(frame.Size, s.Size-(frame.Start-s.Address))
				kept = append(kept, frame)
			}
		}
		slices.SortFunc(kept, func(a, b dwarf.Frame) int { return cmp.Compare(a.Start, b.Start) })
		tables[i] = kept
	}
	return tables
}

// readExIdx lists the code that ARM's index can unwind. Each entry reaches to the next.
func (f *file) readExIdx() []dwarf.Frame {
	const entrySize, cannotUnwind = 8, 1
	s := f.named(".ARM.exidx")
	table := f.contents(s)
	var frames []dwarf.Frame
	end := ^uint32(0)
	for at := len(table)/entrySize*entrySize - entrySize; at >= 0; at -= entrySize {
		start := (uint32(s.address) + uint32(at) + uint32(int32(f.order.Uint32(table[at:])<<1)>>1)) &^ 1
		if f.order.Uint32(table[at+4:]) != cannotUnwind && start < end {
			frames = append(frames, dwarf.Frame{Start: uint64(start), Size: uint64(end - start)})
		}
		end = start
	}
	return frames
}

func (f *file) Unwind() object.Unwind {
	tables := f.tables()
	covered := func(table int) uint64 { return object.Covered(appendExtents(nil, tables[table]), f.code) }
	return object.Unwind{Text: object.CodeSize(f.code), EHFrame: covered(ehFrame), DebugFrame: covered(debugFrame), ExIdx: covered(exIdx)}
}

// appendExtents adds a nameless symbol for each frame of a table.
func appendExtents(symbols []object.Symbol, table []dwarf.Frame) []object.Symbol {
	for _, frame := range table {
		symbols = append(symbols, object.Symbol{Address: frame.Start, Size: frame.Size})
	}
	return symbols
}

func (f *file) StartsThread(address uint64) bool {
	for _, frames := range f.tables() {
		i := sort.Search(len(frames), func(i int) bool { return frames[i].Start > address }) - 1
		if i >= 0 && frames[i].Outermost && address-frames[i].Start < frames[i].Size {
			return true
		}
	}
	if !f.hasEntryPoint() {
		return false
	}
	// Without a symbol the function's end is uncertain, but start-up code is always short.
	const longestStartup = 128
	entry := f.relative(f.entry)
	startup, _ := f.functions().At(entry)
	around, _ := f.functions().At(address)
	return around == startup && (startup.Name != "" || address-entry < longestStartup)
}

// hasEntryPoint sees through the entry address of a plain library, which older linkers set to
// whatever comes first in .text.
func (f *file) hasEntryPoint() bool {
	text := f.named(".text")
	isProgram := f.kind == elf.ET_EXEC || f.segment(elf.PT_INTERP) != nil
	return f.entry != 0 && (isProgram || text != nil && text.address != f.entry)
}
