package gecko

import (
	"tokay/model/internal/rawjson"
)

// newStrings is a thread's string table while it is rewritten. A string keeps its index, so that a column
// that we do not know still points at it.
//
// One string can be both a marker's name, which stays, and free text, which is removed. The first use keeps
// the index, and a use that needs other text gets a new one.
type newStrings struct {
	old   []string
	kept  map[int32]string // the new text of each index that is in use
	added map[string]int32 // the indexes of the texts that have no old one
	free  []int32          // the old indexes that added texts may take
	extra int              // how many indexes there are after the old ones
}

// textOf returns the old string that a cell indexes, or nothing if the cell is no index.
func (s *newStrings) textOf(cell []byte) string {
	index, ok := rawjson.Index(cell, len(s.old))
	if !ok {
		return ""
	}
	return s.old[index]
}

// keepAsItIs notes a use of the string that a cell indexes, in an export that changes no text.
func (s *newStrings) keepAsItIs(cell []byte) {
	if index, ok := rawjson.Index(cell, len(s.old)); ok {
		s.kept[int32(index)] = s.old[index]
	}
}

// keep notes that a cell is to stand for text, and returns the cell to write. A cell that is no index stays.
func (s *newStrings) keep(cell []byte, text string) []byte {
	index, ok := rawjson.Index(cell, len(s.old))
	if !ok {
		return cell
	}
	if kept, isTaken := s.kept[int32(index)]; isTaken && kept != text {
		return indexCell(s.add(text))
	}
	s.kept[int32(index)] = text
	return cell
}

// add returns an index for text that has no old one.
func (s *newStrings) add(text string) int32 {
	if index, ok := s.added[text]; ok {
		return index
	}
	index := int32(len(s.old) + s.extra)
	if len(s.free) > 0 {
		index = s.free[0]
		s.free = s.free[1:]
	} else {
		s.extra++
	}
	s.added[text] = index
	s.kept[index] = text
	return index
}

func (t *threadRewriter) writeFramesAndStrings() {
	rows := t.keepFrameStrings()
	t.freeStrings()
	locationColumn := columnPosition(t.frames.schema, "location")
	lineColumn := columnPosition(t.frames.schema, "line")
	t.writeTable("frameTable", &t.frames, len(t.newFrames), func(dst []byte, i int) []byte {
		frame := t.newFrames[i]
		row := rows[i]
		if frame.location == "" {
			return append(dst, row...)
		}
		if frame.isScript {
			row = t.withScriptPosition(row, frame.namedCall)
		} else if frame.line > 0 {
			row = appendWithCell(nil, row, lineColumn, indexCell(frame.line))
		}
		return appendWithCell(dst, row, locationColumn, indexCell(t.table.add(t.redactLocation(frame.location))))
	})
	if !t.hasStrings {
		return
	}
	t.out = append(rawjson.AppendKey(t.out, "stringTable"), '[')
	for index := range int32(len(t.table.old) + t.table.extra) {
		t.out = rawjson.AppendString(rawjson.Separate(t.out), t.table.kept[index])
		t.flush()
	}
	t.out = append(t.out, ']')
}

// keepFrameStrings notes the old strings that the new frames use, and returns the row that each is made from.
func (t *threadRewriter) keepFrameStrings() [][]byte {
	locationColumn := columnPosition(t.frames.schema, "location")
	tierColumn := columnPosition(t.frames.schema, "implementation")
	rows := make([][]byte, len(t.newFrames))
	for i, frame := range t.newFrames {
		rows[i] = t.keepCell(t.frames.rows[frame.from], tierColumn, t.Redact.Identifier)
		if frame.location == "" {
			rows[i] = t.keepCell(rows[i], locationColumn, t.redactLocation)
		}
	}
	return rows
}

// keepCell notes that a row uses a string as redact leaves it, and returns the row to write.
func (t *threadRewriter) keepCell(row []byte, column int, redact func(string) string) []byte {
	cell := cellOf(row, column)
	if !t.Redact.ChangesText() {
		t.table.keepAsItIs(cell)
		return row
	}
	if cell == nil {
		return row
	}
	return appendWithCell(nil, row, column, t.table.keep(cell, redact(t.table.textOf(cell))))
}

// freeStrings empties the strings that new names may take the place of. Those are the locations that no frame
// has any more and, if the export is to leave something out, all else that nothing is known to use.
func (t *threadRewriter) freeStrings() {
	wasLocation := make([]bool, len(t.strings))
	for _, index := range t.locationOfFrame {
		wasLocation[index] = true
	}
	leavesOut := t.Narrowed || t.Redact.Screenshots || t.Redact.ChangesText()
	for index := range int32(len(t.strings)) {
		if _, isUsed := t.table.kept[index]; isUsed {
			continue
		}
		if leavesOut || wasLocation[index] {
			t.table.free = append(t.table.free, index)
		} else {
			t.table.kept[index] = t.strings[index]
		}
	}
}
