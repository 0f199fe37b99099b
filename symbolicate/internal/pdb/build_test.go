package pdb

import (
	"slices"

	"tokay/symbolicate/internal/sample"
)

// This file writes PDBs by hand, for what only Microsoft's tools produce.

var fields = sample.Fields

const testBlockSize = 512

// pack lays out streams with their blocks in reverse order, so that none is contiguous.
func pack(streams [][]byte) []byte {
	file := make([]byte, testBlockSize)
	store := func(data []byte) (list []byte) {
		for _, block := range slices.Backward(slices.Collect(slices.Chunk(data, testBlockSize))) {
			list = append(fields(len(file)/testBlockSize), list...)
			file = slices.Concat(file, block, make([]byte, testBlockSize-len(block)))
		}
		return list
	}
	sizes, lists := fields(len(streams)), []byte{}
	for _, data := range streams {
		sizes, lists = append(sizes, fields(len(data))...), append(lists, store(data)...)
	}
	directory := slices.Concat(sizes, lists)
	blockList := store(store(directory))
	copy(file, magic)
	copy(file[32:], fields(testBlockSize, 1, len(file)/testBlockSize, len(directory), 0, blockList))
	return file
}

func rec(kind uint16, body ...any) []byte {
	data := fields(body...)
	return fields(uint16(len(data)+2), kind, data)
}

func procedure(name string, offset, size int) []byte {
	return rec(symGlobalProc, 0, 0, 0, size, 0, 0, 0, offset, uint16(1), uint8(0), name)
}

func inlineSite(inlinee int, annotations []byte, nested ...byte) []byte {
	return fields(rec(symInlineSite, 0, 0, inlinee, annotations), nested, rec(symInlineEnd))
}

func subsection(kind int, body ...any) []byte {
	data := fields(body...)
	return fields(kind, len(data), data, make([]byte, -len(data)&3))
}

// draft is a PDB for x86 whose one section of code starts at 0x1000.
type draft struct {
	modules              []draftModule
	publics              []draftPublic // ascending
	types, ids           [][]byte
	toLinked, fromLinked []byte
}

type draftModule struct {
	name           string
	offset, size   int
	symbols, lines []byte
}

type draftPublic struct {
	name   string
	offset int
}

// The offsets of the two names that every draft has.
const sourceName, otherModuleName = 0, 4

func (d draft) bytes() []byte {
	streams := make([][]byte, idStream+1)
	add := func(data ...any) uint16 {
		streams = append(streams, fields(data...))
		return uint16(len(streams) - 1)
	}
	const age, raisedAge, none = 0x1a, 0x2b, uint16(maxStreams)
	names := add(0, 0, 0, "a.c", "OTHER.OBJ")
	streams[infoStream] = fields(0, 0, raisedAge, []byte("0123456789abcdef"), 7, "/names", 1, 1, 1, 1, 0, 0, int(names))
	for number, list := range map[int][][]byte{typeStream: d.types, idStream: d.ids} {
		all := slices.Concat(list...)
		streams[number] = fields(0, 56, 0x1000, 0, len(all), none, make([]byte, 34), all)
	}

	var modules, records, byAddress []byte
	contributions := fields(0)
	for i, m := range d.modules {
		entry := fields(make([]byte, 34), add(4, m.symbols, m.lines), 4+len(m.symbols), 0, len(m.lines), make([]byte, 16), m.name, "")
		modules = fields(modules, entry, make([]byte, -len(entry)&3))
		contributions = fields(contributions, 1, m.offset, m.size, 0, i, 0, 0)
	}
	for _, public := range d.publics {
		byAddress = fields(byAddress, len(records))
		records = fields(records, rec(0x110e, 2, public.offset, uint16(1), public.name))
	}

	extra := slices.Repeat([]uint16{none}, linkedHeaders+1)
	extra[sectionHeaders] = add(make([]byte, 8), 0x1000, 0x1000, make([]byte, 20), 0x20)
	if d.toLinked != nil {
		extra[linkedHeaders], extra[mapToLinked], extra[mapFromLinked] = extra[sectionHeaders], add(d.toLinked), add(d.fromLinked)
	}
	debug := fields(-1, 0, age, 0, int(add(0, len(byAddress), make([]byte, 20), byAddress)), int(add(records)),
		len(modules), len(contributions), 0, 0, 0, 0, 2*len(extra), 0, uint16(0), uint16(0x14c), 0, modules, contributions, extra)
	streams[debugStream] = debug
	return pack(streams)
}
