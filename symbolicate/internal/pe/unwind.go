package pe

import (
	"tokay/symbolicate/internal/dwarf"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// pdataEntry covers a function or, on x64, a part of the one that starts at owner.
type pdataEntry struct{ start, size, owner uint64 }

const x64EntrySize = 12

func (f *file) pdata() (entries []pdataEntry) {
	table := f.at(f.directory(exceptionDirectory))
	switch f.info.Arch {
	case "x86_64":
		for row := range table.Rows(x64EntrySize) {
			if start, end := row.U32(0), row.U32(4); end > start {
				entries = append(entries, pdataEntry{start, end - start, f.owner(row)})
			}
		}
	case "arm64":
		entries = f.armEntries(table, 4)
	case "arm":
		entries = f.armEntries(table, 2)
	}
	return entries
}

// owner follows an x64 entry's chain of unwind data to the function's first part.
func (f *file) owner(entry le.Bytes) uint64 {
	const maxChain, chainFlag, longestUnwindData = 32, 4 << 3, 4 + 2*256 + x64EntrySize
	for range maxChain {
		pointer := entry.U32(8)
		next := f.at(pointer&^1, longestUnwindData)
		if pointer&1 == 0 { // else it points straight at another entry
			if next.U8(0)&chainFlag == 0 {
				break
			}
			codes := (next.U8(2) + 1) &^ 1
			next = next.From(4 + 2*codes)
		}
		if len(next) < x64EntrySize {
			break
		}
		entry = next
	}
	return entry.U32(0)
}

// armEntries reads a table whose lengths count units of some bytes.
func (f *file) armEntries(table le.Bytes, unit uint64) (entries []pdataEntry) {
	for row := range table.Rows(8) {
		start := f.codeAddress(row.U32(0))
		word := row.U32(4)
		length := word >> 2 & 0x7ff
		if packed := word&3 != 0; !packed {
			length = f.at(word, 4).U32(0) & 0x3ffff
		}
		if length > 0 {
			entries = append(entries, pdataEntry{start, unit * length, start})
		}
	}
	return entries
}

// functionExtents turns .pdata into sized starts. A part joins the function if it follows
// on, and otherwise takes the function's name.
func (f *file) functionExtents(named []object.Symbol) (extents []object.Symbol) {
	nameAt := make(map[uint64]string, len(named))
	for _, s := range named {
		nameAt[s.Address] = s.Name
	}
	var previous pdataEntry
	for i, e := range f.pdata() {
		switch {
		case e.owner == e.start:
			extents = append(extents, object.Symbol{Address: e.start, Size: e.size})
		case i > 0 && e.owner == previous.owner && e.start == previous.start+previous.size:
			extents[len(extents)-1].Size += e.size
		default:
			part := object.Symbol{Address: e.start, Size: e.size, Name: nameAt[e.owner], Binding: object.Local}
			part.IsPart = true
			extents = append(extents, part)
		}
		previous = e
	}
	return extents
}

func (f *file) dwarfMachine() dwarf.Machine {
	if f.machine == machineX86 || f.machine == machineARM {
		return dwarf.Machine{PointerSize: 4}
	}
	return dwarf.Machine{PointerSize: 8}
}

// ehFrameSection finds the table with which MinGW unwinds on 32-bit x86.
func (f *file) ehFrameSection() (data le.Bytes, address uint64) {
	data, address = f.sectionNamed(".eh_frame")
	if data != nil {
		return data, address
	}
	return f.sectionNamed(".eh_fram") // cut to the eight letters that need no string table
}

func (f *file) ehFrames() []object.Symbol {
	data, address := f.ehFrameSection()
	return dwarf.Extents(dwarf.EHFrames(data, f.base+address, f.dwarfMachine()), f.base)
}

func (f *file) Unwind() object.Unwind {
	code := f.Segments()
	debugFrames := dwarf.DebugFrames(f.debugSection("frame"), f.dwarfMachine())
	return object.Unwind{
		Text:       object.CodeSize(code),
		PData:      object.Covered(f.functionExtents(nil), code),
		EHFrame:    object.Covered(f.ehFrames(), code),
		DebugFrame: object.Covered(dwarf.Extents(debugFrames, f.base), code),
	}
}
