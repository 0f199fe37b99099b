package pdb

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"tokay/symbolicate/internal/le"
)

// The kinds of a module's subsections.
const (
	linesSection    = 0xf2
	filesSection    = 0xf4
	inlineesSection = 0xf6
	importsSection  = 0xf7
	exportsSection  = 0xf8
)

// position is a line, 0 if unknown, in a file given by its offset in the module's list.
type position struct {
	file uint64
	line int32
}

// subsections yields the kind and the data of each.
func subsections(data le.Bytes) iter.Seq2[uint64, le.Bytes] {
	return func(yield func(uint64, le.Bytes) bool) {
		for rest := data; len(rest) > 0 && yield(rest.U32(0), rest.Slice(8, rest.U32(4))); {
			rest = rest.From(8 + align4(rest.U32(4)))
		}
	}
}

func (m *module) readSections(list queries) {
	for kind, data := range subsections(m.sections) {
		switch kind {
		case linesSection:
			findLines(data, list)
		case filesSection:
			m.files = data
		case inlineesSection:
			m.readInlinees(data)
		case importsSection:
			m.imports = readImports(data)
		}
	}
}

// findLines applies one function's line table. Its lines are the outer function's, even
// in inlined code.
func findLines(table le.Bytes, list queries) {
	covered := extentOf(table.U16(4), table.U32(0), table.U32(8))
	list = list.within(covered)
	if len(list) == 0 || list[0].lineSeen { // by the first of several folded functions
		return
	}
	rows := readLines(table.From(12))
	for _, q := range list {
		if q.lineSeen {
			break
		}
		q.lineSeen = true
		if q.function != nil && q.function.start >= covered.start {
			q.firstLine = firstLineFrom(rows, uint64(q.function.start-covered.start))
		}
		offset := uint64(q.at - covered.start)
		if i := sort.Search(len(rows), func(i int) bool { return rows[i].offset > offset }); i > 0 {
			q.line = rows[i-1].position
		}
	}
}

// firstLineFrom returns the first position at or behind an offset. A table of code that was
// written in assembly covers several functions.
func firstLineFrom(rows []lineRow, offset uint64) position {
	const mostHints = 8 // rows without a line before the first real one
	from := sort.Search(len(rows), func(i int) bool { return rows[i].offset >= offset })
	for _, row := range rows[from:min(len(rows), from+mostHints)] {
		if row.line != 0 {
			return row.position
		}
	}
	return position{}
}

type lineRow struct {
	offset uint64
	position
}

// readLines merges the blocks of a table, one for each file, by offset.
func readLines(blocks le.Bytes) (rows []lineRow) {
	const headerSize = 12
	for ; blocks.U32(8) >= headerSize; blocks = blocks.From(blocks.U32(8)) {
		for row := range blocks.Slice(0, blocks.U32(8)).Slice(headerSize, 8*blocks.U32(4)).Rows(8) {
			line := int32(row.U32(4) & 0xffffff)
			if line == 0xfeefee || line == 0xf00f00 { // hints for stepping, not lines
				line = 0
			}
			rows = append(rows, lineRow{row.U32(0), position{blocks.U32(0), line}})
		}
	}
	slices.SortStableFunc(rows, func(a, b lineRow) int { return cmp.Compare(a.offset, b.offset) })
	return rows
}

// readInlinees notes where each inlined function's source begins.
func (m *module) readInlinees(table le.Bytes) {
	const rowSize = 12
	if len(m.inlinees) == 0 {
		m.inlinees = make(map[uint64]position, len(table)/rowSize)
	}
	hasExtraFiles := table.U32(0) == 1
	for rest := table.From(4); len(rest) > 0; {
		m.inlinees[rest.U32(0)] = position{rest.U32(4), int32(rest.U32(8))}
		rest = rest.From(rowSize)
		if hasExtraFiles {
			rest = rest.From(4 + 4*rest.U32(0))
		}
	}
}

func (m *module) fileName(file uint64) string {
	name, known := m.fileNames[file]
	if !known && file < uint64(len(m.files)) {
		name = m.file.name(m.files.U32(file))
		m.fileNames[file] = name
	}
	return name
}
