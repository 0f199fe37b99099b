package dwarf

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sort"
	"sync"

	"tokay/internal/model/unwind"
)

// FrameIndex finds the unwind rules of an address in one table. It is safe for concurrent use.
// Reading it can fault: see object.Guard.
type FrameIndex struct {
	table frameTable
	count int
	// entryAt gives the start of an entry's code and the entry's offset. The starts ascend.
	entryAt func(index int) (start, offset uint64)

	cies sync.Map // of offset to *cie
	// rows holds each distinct row once. Most addresses share theirs with thousands of others.
	rows sync.Map // of frameState.key to *unwind.Row
}

// Loaded is a section with its link-time address.
type Loaded struct {
	Data    []byte
	Address uint64
}

// IndexEHFrame indexes an .eh_frame section. The header is .eh_frame_hdr, which spares reading every entry.
// It may be empty.
func IndexEHFrame(frames, header Loaded, machine Machine) *FrameIndex {
	x := &FrameIndex{table: frameTable{Machine: machine, data: frames.Data, address: frames.Address, isEH: true}}
	usable := x.useHeader(header)
	if !usable {
		x.listEntries()
	}
	return x
}

// IndexDebugFrame indexes a .debug_frame section.
func IndexDebugFrame(section Section, machine Machine) *FrameIndex {
	s := newStream(context.Background(), "frame", section, machine.BigEndian)
	defer s.close() // a table that breaks off covers what came before
	x := &FrameIndex{table: frameTable{Machine: machine, data: s.from(0).data}}
	if section.Compression != 0 {
		x.table.data = bytes.Clone(x.table.data)
	}
	x.listEntries()
	return x
}

// useHeader takes the sorted list of .eh_frame_hdr, if it has the one form that linkers write.
func (x *FrameIndex) useHeader(header Loaded) bool {
	const usualForm, listStart, pairSize = "\x01\x1b\x03\x3b", 12, 8
	if len(header.Data) < listStart || !bytes.HasPrefix(header.Data, []byte(usualForm)) || x.table.BigEndian {
		return false
	}
	list := header.Data[listStart:]
	count := uint64(binary.LittleEndian.Uint32(header.Data[listStart-4:]))
	if count == 0 || count > uint64(len(list)/pairSize) {
		return false
	}
	addressAt := func(at int) uint64 { return header.Address + uint64(int32(binary.LittleEndian.Uint32(list[at:]))) }
	x.count = int(count)
	x.entryAt = func(index int) (start, offset uint64) {
		return addressAt(index * pairSize), addressAt(index*pairSize+4) - x.table.address
	}
	return true
}

func (x *FrameIndex) listEntries() {
	type listed struct{ start, offset uint64 }
	var list []listed
	for offset, entry := range x.table.entries {
		// A linker leaves the entries of the functions that it discards at address 0.
		if entry.Start != 0 {
			list = append(list, listed{entry.Start, offset})
		}
	}
	slices.SortFunc(list, func(a, b listed) int { return cmp.Compare(a.start, b.start) })
	x.count = len(list)
	x.entryAt = func(index int) (start, offset uint64) { return list[index].start, list[index].offset }
}

// RowAt returns the rules at a link-time address, or nil if no entry covers it.
func (x *FrameIndex) RowAt(address uint64) *unwind.Row {
	after := sort.Search(x.count, func(index int) bool {
		start, _ := x.entryAt(index)
		return start > address
	})
	if after == 0 {
		return nil
	}
	_, offset := x.entryAt(after - 1)
	entry := x.readEntry(offset)
	if address-entry.Start >= entry.Size {
		return nil
	}
	state, ok := x.table.stateAt(entry, address)
	if !ok {
		return &unwind.Row{}
	}
	key := state.key()
	row, found := x.rows.Load(key)
	if !found {
		row, _ = x.rows.LoadOrStore(key, state.row())
	}
	return row.(*unwind.Row)
}

// BeginsEntry reports whether the code of some entry starts at a link-time address.
func (x *FrameIndex) BeginsEntry(address uint64) bool {
	_, found := sort.Find(x.count, func(index int) int {
		start, _ := x.entryAt(index)
		return cmp.Compare(address, start)
	})
	return found
}

// recordAt returns a cursor after the ID of a record. The cursor has failed if there is no record.
func (x *FrameIndex) recordAt(offset uint64) (record cursor, cieOffset uint64, isCIE bool) {
	c := cursor{data: x.table.data, bigEndian: x.table.BigEndian}
	c.seek(offset)
	record, idSize, ok := x.table.nextRecord(&c)
	if !ok {
		record.fail()
	}
	cieOffset, isCIE = x.table.readID(&record, idSize)
	return record, cieOffset, isCIE
}

// readEntry returns an entry of size 0 if there is none at the offset.
func (x *FrameIndex) readEntry(offset uint64) fde {
	record, cieOffset, isCIE := x.recordAt(offset)
	if isCIE || record.failed {
		return fde{}
	}
	common, found := x.cies.Load(cieOffset)
	if !found {
		common, _ = x.cies.LoadOrStore(cieOffset, x.readCIE(cieOffset))
	}
	return x.table.readFDE(&record, common.(*cie))
}

func (x *FrameIndex) readCIE(offset uint64) *cie {
	record, _, isCIE := x.recordAt(offset)
	if !isCIE || len(record.data)-record.at > maxFrameInstructions {
		return nil
	}
	return x.table.readCIE(&record)
}
