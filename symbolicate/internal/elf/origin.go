package elf

import (
	"debug/elf"

	"tokay/symbolicate/internal/object"
)

// symbolValue returns the link-time address of a defined symbol.
func (h *headers) symbolValue(name string) (value uint64, found bool) {
	table := h.symbolTable(h.ofKind(elf.SHT_SYMTAB))
	for i := range table.count() {
		s := table.at(i)
		if s.section != elf.SHN_UNDEF && table.name(s) == name {
			return s.value, true
		}
	}
	return 0, false
}

// fromBase returns the part of a section or a segment that lies at or after the base, with a relative address.
func (f *file) fromBase(address, size, offset uint64) (part object.Segment, exists bool) {
	if address >= f.base {
		return object.Segment{Address: address - f.base, Size: size, FileOffset: offset}, true
	}
	skipped := f.base - address
	if skipped >= size {
		return object.Segment{}, false
	}
	return object.Segment{Size: size - skipped, FileOffset: offset + skipped}, true
}
