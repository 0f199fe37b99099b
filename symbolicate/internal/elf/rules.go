package elf

import (
	"debug/elf"

	"tokay/internal/model/unwind"
	"tokay/symbolicate/internal/dwarf"
)

func (f *file) dwarfMachine() dwarf.Machine {
	return dwarf.Machine{BigEndian: f.bigEndian(), PointerSize: uint8(f.wordSize)}
}

func (f *file) indexEHFrame() *dwarf.FrameIndex {
	var frames, header dwarf.Loaded
	section := f.named(".eh_frame")
	segment := f.segment(elf.PT_GNU_EH_FRAME)
	if section.stored() {
		frames = dwarf.Loaded{Data: f.contents(section), Address: section.address}
	}
	if section.stored() && segment != nil {
		header = dwarf.Loaded{Data: f.fetch(segment.offset, segment.fileSize), Address: segment.address}
	}
	return dwarf.IndexEHFrame(frames, header, f.dwarfMachine())
}

func (f *file) indexDebugFrame() *dwarf.FrameIndex {
	return dwarf.IndexDebugFrame(f.debugSection("frame"), f.dwarfMachine())
}

// RowAt asks .eh_frame first. A program that links objects of both kinds has each function in one of the tables.
func (f *file) RowAt(address uint64) *unwind.Row {
	row := f.ehRules().RowAt(f.base + address)
	if row != nil {
		return row
	}
	return f.debugRules().RowAt(f.base + address)
}

func (f *file) BeginsFunction(address uint64) bool { return f.ehRules().BeginsEntry(f.base + address) }

func (f *file) FunctionStart(address uint64) (start uint64, known bool) {
	function, found := f.functions().At(address)
	return function.Address, found
}
