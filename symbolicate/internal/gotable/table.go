package gotable

import (
	"bytes"
	"encoding/binary"
)

// The first four bytes of the table, by the release that introduced its layout.
const (
	magic116 = 0xfffffffa
	magic118 = 0xfffffff0
	magic120 = 0xfffffff1
)

const (
	// wordsAt is where the header's pointer-sized fields start.
	wordsAt = 8
	// maxTrials bounds how many things that look like a header are checked in one binary.
	maxTrials = 16
	// maxSections bounds the cost of searching a damaged file, whose sections may all overlap.
	maxSections = 64
)

// A table runs from its header to the end of its section.
type table struct {
	data     []byte
	address  uint64 // link-time
	order    binary.ByteOrder
	wordSize uint64
	// holdsAddresses is set for the tables before Go 1.18. Later ones count from the start of the code.
	holdsAddresses bool
}

// findTable prefers the table's own section. In a PE file, and after some external linkers, it has none.
func (b *Binary) findTable() (table, bool) {
	for _, s := range b.Sections {
		if IsTableSection(s.Name) {
			t, ok := readHeader(s.Data, s.Address)
			return t, ok && t.isSound()
		}
	}
	trials := 0
	for _, s := range b.Sections {
		for at := 0; at < len(s.Data) && trials < maxTrials; at += 4 {
			t, ok := readHeader(s.Data[at:], s.Address+uint64(at))
			if !ok {
				continue
			}
			if t.isSound() {
				return t, true
			}
			trials++
		}
	}
	return table{}, false
}

func readHeader(data []byte, address uint64) (table, bool) {
	if len(data) < wordsAt || data[1] != 0xff || data[4] != 0 || data[5] != 0 || data[7] != 4 && data[7] != 8 {
		return table{}, false
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		switch magic := order.Uint32(data); magic {
		case magic116, magic118, magic120:
			// The library slices the data without checks, so it must not see past the length.
			whole := data[:len(data):len(data)]
			return table{whole, address, order, uint64(data[7]), magic == magic116}, true
		}
	}
	return table{}, false
}

// number reads a field of four or eight bytes. One that lies past the end is all ones.
func (t table) number(data []byte, at, size uint64) uint64 {
	switch {
	case at > uint64(len(data)) || size > uint64(len(data))-at:
		return ^uint64(0)
	case size == 4:
		return uint64(t.order.Uint32(data[at:]))
	}
	return t.order.Uint64(data[at:])
}

func (t table) headerWord(index uint64) uint64 {
	return t.number(t.data, wordsAt+index*t.wordSize, t.wordSize)
}

// parts returns where the functions' names and the list of functions start.
func (t table) parts() (namesAt, listAt uint64) {
	if t.holdsAddresses {
		return t.headerWord(2), t.headerWord(6)
	}
	return t.headerWord(3), t.headerWord(7)
}

// isSound checks that the functions ascend and that each has a name. The names together must be in
// proportion to the table, because the library copies each of them.
func (t table) isSound() bool {
	size := uint64(len(t.data))
	count := t.headerWord(0)
	fileCount := t.headerWord(1)
	namesAt, listAt := t.parts()
	if count == 0 || count > size || fileCount > size || namesAt >= size || listAt >= size {
		return false
	}
	names, list := t.data[namesAt:], t.data[listAt:]
	fieldSize := uint64(4)
	if t.holdsAddresses {
		fieldSize = t.wordSize
	}
	var previous, nameBytes uint64
	for i := range count {
		start := t.number(list, 2*i*fieldSize, fieldSize)
		functionAt := t.number(list, (2*i+1)*fieldSize, fieldSize)
		nameAt := t.number(list, functionAt+fieldSize, 4)
		if start < previous || functionAt >= size || nameAt >= uint64(len(names)) {
			return false
		}
		length := bytes.IndexByte(names[nameAt:], 0)
		nameBytes += uint64(length)
		if length < 0 || nameBytes > 2*size {
			return false
		}
		previous = start
	}
	return true
}
