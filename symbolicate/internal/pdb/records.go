package pdb

import (
	"sort"
	"sync"

	"tokay/symbolicate/internal/le"
)

// records is the stream of types or that of IDs. Its records are numbered in order and
// differ in length, so it is read by the pages whose starts the linker has listed.
type records []page

type page struct {
	first uint64
	data  func() (le.Bytes, []uint32) // with the start of each record
}

func readRecords(c *container, number uint64) (pages records) {
	const headerSize = 56
	s := c.stream(number)
	header := s.read(0, headerSize)
	first, from := header.U32(8), uint64(0)
	add := func(to uint64) {
		offset, size := header.U32(4)+from, to-from
		pages = append(pages, page{first, sync.OnceValues(func() (le.Bytes, []uint32) {
			data := s.read(offset, size)
			return data, recordStarts(data)
		})})
	}
	for row := range c.stream(header.U16(20)).read(header.U32(40), header.U32(44)).Rows(8) {
		if index, offset := row.U32(0), row.U32(4); index > first && offset > from {
			add(offset)
			first, from = index, offset
		}
	}
	add(max(from, header.U32(16)))
	return pages
}

// at returns a record, or the zero record if there is none.
func (pages records) at(index uint64) record {
	i := sort.Search(len(pages), func(i int) bool { return pages[i].first > index })
	if i == 0 {
		return record{}
	}
	p := pages[i-1]
	data, starts := p.data()
	if index-p.first >= uint64(len(starts)) {
		return record{}
	}
	return recordAt(data, uint64(starts[index-p.first]))
}

func recordStarts(data le.Bytes) []uint32 {
	const usualCount = 128
	starts := make([]uint32, 0, usualCount)
	var start uint64
	for _, next := range eachRecord(data) {
		starts = append(starts, uint32(start))
		start = next
	}
	return starts
}
