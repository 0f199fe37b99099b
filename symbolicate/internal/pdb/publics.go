package pdb

import (
	"sort"

	"tokay/symbolicate/internal/le"
)

// publics are the linker's symbols. They are searched where they lie in the file.
type publics struct {
	records   stream
	byAddress le.Bytes // offsets of the records, sorted by section offset
}

func readPublics(index, records stream) publics {
	const headerSize = 28
	header := index.read(0, headerSize)
	return publics{records, index.read(headerSize+header.U32(0), header.U32(4))}
}

func (p *publics) count() int { return len(p.byAddress) / 4 }

// publicNameAt is where the name starts, counted from the record's length field.
const publicNameAt = 14

func (p *publics) sectionOffset(i int) sectionOffset {
	record := p.records.read(p.byAddress.U32(4*uint64(i)), publicNameAt)
	return newSectionOffset(record.U16(12), record.U32(8))
}

func (p *publics) name(i int) string {
	offset := p.byAddress.U32(4 * uint64(i))
	return p.records.read(offset, 2+p.records.read(offset, 2).U16(0)).Text(publicNameAt)
}

// find returns the symbol that reaches a section offset, looking no further than the limits.
func (p *publics) find(at sectionOffset, limits extent) (name string, reach extent) {
	next := sort.Search(p.count(), func(i int) bool { return p.sectionOffset(i) > at })
	if next == 0 {
		return "", extent{}
	}
	reach = extent{p.sectionOffset(next - 1), limits.end}
	if reach.start < limits.start || reach.start > at {
		return "", extent{}
	}
	if next < p.count() {
		reach.end = min(reach.end, p.sectionOffset(next))
	}
	// Of functions that the linker folded into one, always take the first.
	first := next - 1
	if first > 0 && p.sectionOffset(first-1) == reach.start {
		first = sort.Search(first, func(i int) bool { return p.sectionOffset(i) >= reach.start })
	}
	return p.name(first), reach
}
