package gecko

import (
	"math"
	"slices"

	"tokay/internal/longslice"
	"tokay/internal/model/jsonword"
	"tokay/model"
)

// The columns of stacks are most of a large processed profile. They are read as the 32-bit numbers that the model
// holds, which takes a third of the memory of reading them as cells and converting those.

const indexMemory = 4

// holdsIndexes reports whether a column of a processed table is only ever read through indexColumn.
func holdsIndexes(name string) bool {
	return name == "stack" || name == "frame" || name == "prefix" || name == "prefixOffset"
}

// indexCells reads such a column of t.
func (d *decoder) indexCells(t *table) column {
	c := column{indexes: d.indexes[:0]}
	for more := d.enter(']'); more; more = d.next(']') {
		if len(c.indexes) == maxRows {
			d.fail(errTooManyRows)
		}
		if len(c.indexes) == cap(c.indexes) && !d.growIndexes(t, &c) {
			continue
		}
		// The last place is left for the plain path, which can read the cell that stops the fast one.
		c.indexes = d.shortIndexes(c.indexes, cap(c.indexes)-1)
		c.indexes = append(c.indexes, d.indexCell(&c))
	}
	d.addRows(t, len(c.indexes))
	if isLarge(len(c.indexes)) {
		d.indexes = nil
		return c
	}
	d.indexes = c.indexes
	d.spend(len(c.indexes) * indexMemory)
	c.indexes = slices.Clone(c.indexes)
	return c
}

// growIndexes makes room for more indexes, and reports whether the budget allowed it.
func (d *decoder) growIndexes(t *table, c *column) bool {
	d.addRows(t, len(c.indexes))
	capacity := min(max(2*len(c.indexes), rowsPerCheck), maxRows)
	if len(c.indexes) < t.rows {
		capacity = t.rows // The table's other columns are that long.
	}
	if d.err != nil || !d.spend(capacity*indexMemory) {
		return false
	}
	c.indexes = longslice.WithCapacity(c.indexes, capacity)
	return true
}

// indexCell reads the next cell. One that can be no index goes among the column's other cells, and gives None.
func (d *decoder) indexCell(c *column) int32 {
	row := len(c.indexes)
	if d.peek() == '"' {
		d.cell(c, row, nil)
		return model.None
	}
	value := d.float()
	if isIndex(value, math.MaxInt32) {
		return int32(value)
	}
	if !isNull(value) && value != model.None {
		d.setCell(c, row, value)
	}
	return model.None
}

// shortIndexes is the fast path for cells of up to eight digits, each with a comma after it. It appends until
// there are limit indexes.
func (d *decoder) shortIndexes(indexes []int32, limit int) []int32 {
	text := d.buf[d.pos:]
	size := 0
	for len(indexes) < limit && size+8 < len(text) {
		cell := (*[9]byte)(text[size:])
		word := jsonword.At(cell[:])
		length := jsonword.CountDigits(word)
		if length == 0 || cell[length] != ',' || length > 1 && cell[0] == '0' {
			break
		}
		indexes = append(indexes, int32(jsonword.ValueOfDigits(word, length)))
		size += length + 1
	}
	d.pos += size
	return indexes
}
