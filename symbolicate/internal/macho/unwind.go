package macho

import (
	"tokay/symbolicate/internal/dwarf"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

func (f *file) Unwind() object.Unwind {
	code := f.Segments()
	debugFrames := dwarf.DebugFrames(f.debugSection("frame"), f.dwarfMachine())
	return object.Unwind{
		Text:       object.CodeSize(code),
		Compact:    object.Covered(f.compactExtents(), code),
		EHFrame:    object.Covered(dwarf.Extents(f.ehFrames(), f.base), code),
		DebugFrame: object.Covered(dwarf.Extents(debugFrames, f.base), code),
	}
}

func (f *file) dwarfMachine() dwarf.Machine {
	return dwarf.Machine{PointerSize: uint8(f.pointerSize)}
}

func (f *file) readEHFrames() []dwarf.Frame {
	const objectType = 1
	s := f.section("__eh_frame")
	if s == nil || f.fileType == objectType { // an object's are not relocated yet
		return nil
	}
	return dwarf.EHFrames(f.contents(s), s.address, f.dwarfMachine())
}

// compactEntry gives the unwind rule from its start to the next entry's.
type compactEntry struct{ start, encoding uint64 }

// compactExtents lists the code that has a compact rule, and not just a pointer to .eh_frame.
func (f *file) compactExtents() (extents []object.Symbol) {
	dwarfMode := uint64(4)
	if f.cpu == cpuARM64 || f.cpu == cpuARM6432 {
		dwarfMode = 3
	}
	entries := f.compactEntries()
	for i := 1; i < len(entries); i++ {
		entry, end := entries[i-1], entries[i].start
		if mode := entry.encoding >> 24 & 0xf; mode != 0 && mode != dwarfMode && end > entry.start {
			extents = append(extents, object.Symbol{Address: entry.start, Size: end - entry.start})
		}
	}
	return extents
}

// compactEntries reads __unwind_info: an index of pages, whose last row marks the end of the code.
func (f *file) compactEntries() (entries []compactEntry) {
	const indexRowSize = 12
	table := f.contents(f.section("__unwind_info"))
	common := table.Slice(table.U32(4), 4*table.U32(8))
	for row := range table.Slice(table.U32(20), indexRowSize*table.U32(24)).Rows(indexRowSize) {
		start, page := row.U32(0), row.U32(4)
		if page == 0 || len(entries) > len(table)/4 {
			return append(entries, compactEntry{start: start})
		}
		entries = appendPage(entries, table.From(page), start, common)
	}
	return entries
}

func appendPage(entries []compactEntry, page le.Bytes, start uint64, common le.Bytes) []compactEntry {
	const regular, compressed = 2, 3
	rows, count := page.From(page.U16(4)), page.U16(6)
	switch page.U32(0) {
	case regular:
		for row := range rows.Slice(0, 8*count).Rows(8) {
			entries = append(entries, compactEntry{row.U32(0), row.U32(4)})
		}
	case compressed:
		for row := range rows.Slice(0, 4*count).Rows(4) {
			encodings, at := common, 4*row.U8(3)
			if at >= uint64(len(common)) {
				encodings, at = page.From(page.U16(8)), at-uint64(len(common))
			}
			entries = append(entries, compactEntry{start + row.U32(0)&0xffffff, encodings.U32(at)})
		}
	}
	return entries
}
