package pdb

import (
	"sort"

	"tokay/symbolicate/internal/le"
)

// sectionOffset is how a PDB spells an address: a section's number, from 1, above a 32-bit offset.
// They sort as the addresses did when the image was linked.
type sectionOffset uint64

const nowhere sectionOffset = 0

func newSectionOffset(section, offset uint64) sectionOffset {
	return sectionOffset(section<<32 | offset)
}

func (p sectionOffset) section() uint64 { return uint64(p >> 32) }
func (p sectionOffset) offset() uint64  { return uint64(uint32(p)) }

// extent is a range of section offsets within one section.
type extent struct{ start, end sectionOffset }

func extentOf(section, offset, size uint64) extent {
	return extent{newSectionOffset(section, offset), newSectionOffset(section, min(offset+size, 1<<32-1))}
}

func (e extent) holds(p sectionOffset) bool { return e.start <= p && p < e.end }

// layout converts between relative addresses and section offsets. If an optimiser rearranged the
// image after linking, the sections are the linker's, and two maps lead there and back.
type layout struct {
	sections             []section
	toLinked, fromLinked addressMap
}

type section struct {
	address, size uint64
	code          bool
}

// Positions in the list of extra streams.
const (
	mapToLinked    = 3
	mapFromLinked  = 4
	sectionHeaders = 5
	linkedHeaders  = 10
)

func readLayout(c *container, extra le.Bytes) (l layout) {
	read := func(position uint64) le.Bytes {
		if uint64(len(extra)) < 2*position+2 {
			return nil
		}
		return c.stream(extra.U16(2 * position)).all()
	}
	headers := read(sectionHeaders)
	if linked := read(linkedHeaders); len(linked) > 0 {
		headers = linked
		l.toLinked, l.fromLinked = addressMap(read(mapToLinked)), addressMap(read(mapFromLinked))
	}
	const headerSize, maxSections, codeFlags = 40, 0xffff, 0x20000020
	for header := range headers.Slice(0, headerSize*maxSections).Rows(headerSize) {
		l.sections = append(l.sections, section{header.U32(12), header.U32(8), header.U32(36)&codeFlags != 0})
	}
	return l
}

// sectionOffset returns where an address is, or nowhere if that is not in code.
func (l *layout) sectionOffset(address uint64) sectionOffset {
	address, found := l.toLinked.translate(address)
	i := sort.Search(len(l.sections), func(i int) bool { return l.sections[i].address > address })
	if !found || i == 0 {
		return nowhere
	}
	s := l.sections[i-1]
	if !s.code || address-s.address >= s.size {
		return nowhere
	}
	return newSectionOffset(uint64(i), address-s.address)
}

// sectionOf returns the section around a section offset that the sectionOffset method gave.
func (l *layout) sectionOf(p sectionOffset) extent {
	return extentOf(p.section(), 0, l.sections[p.section()-1].size)
}

// function converts a function's extent. Rearranged code is scattered, so it has no size.
func (l *layout) function(e extent) (start, size uint64, found bool) {
	start, found = l.fromLinked.translate(l.sections[e.start.section()-1].address + e.start.offset())
	if len(l.fromLinked) == 0 {
		size = uint64(e.end - e.start)
	}
	return start, size, found
}

// addressMap is an OMAP: sorted pairs, each of which moves the addresses up to the next
// pair's. An empty one moves nothing.
type addressMap le.Bytes

func (m addressMap) translate(address uint64) (uint64, bool) {
	if len(m) == 0 {
		return address, true
	}
	pairs := le.Bytes(m)
	i := uint64(sort.Search(len(m)/8, func(i int) bool { return pairs.U32(8*uint64(i)) > address }))
	if i == 0 {
		return 0, false
	}
	from := pairs.U32(8*i - 8)
	to := pairs.U32(8*i - 4)
	return to + address - from, to != 0
}
