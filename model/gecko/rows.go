package gecko

import (
	"bytes"
	"encoding/binary"

	"tokay/internal/model/jsonword"
	"tokay/internal/model/unpack"
)

// row reads one row of a raw table into the growing columns.
func (d *decoder) row(row int, payloads *payloadReader) {
	if !d.at('[') && !d.require('[', "a row") {
		return
	}
	place, size := d.shortCells(row)
	var more bool
	switch {
	case d.err != nil:
		return
	case place == 0:
		more = d.enter(']')
	case d.buf[d.pos+size] == ']':
		d.pos += size + 1
	default:
		d.pos, more = d.pos+size+1, true
		d.depth++
	}
	for ; more; more = d.next(']') {
		if place == maxColumns {
			d.fail(unpack.OverLimit(maxColumns, "cells in one row"))
			continue
		}
		d.cell(&d.growing[place], row, payloads)
		place++
	}
}

// shortCellRoom is how far shortCell looks for one cell: two words and the point between them.
const shortCellRoom = 17

// shortCells is the fast path for the short cells with which a row begins. It returns how many it
// stored, and how far ahead the comma or bracket after the last one lies.
func (d *decoder) shortCells(row int) (count, size int) {
	if d.depth >= maxDepth {
		return 0, 0
	}
	text := d.buf[d.pos:]
	for count < maxColumns && size+shortCellRoom < len(text) {
		cell := (*[shortCellRoom]byte)(text[size+1:])
		value, length := shortCell(cell)
		after := cell[length]
		if length == 0 || after != ',' && after != ']' {
			break
		}
		c := &d.growing[count]
		switch {
		case len(c.numbers) == row && row < cap(c.numbers) && !isNull(value):
			c.numbers = c.numbers[:row+1]
			c.numbers[row] = value
		case !isNull(value):
			d.setCell(c, row, value)
		}
		count++
		size += 1 + length
		if after == ']' {
			break
		}
	}
	return count, size
}

// Whole columns are null where a feature was off, so several nulls are passed at once.
const (
	nullRun      = "null,null,null,null,null,null,null,null,"
	nullRunCells = len(nullRun) / len("null,")
)

// shortColumn is the fast path for a processed table's column, from a row on. It passes up to limit short
// cells, each with the comma after it, and returns how many.
func (d *decoder) shortColumn(c *column, row, limit int) (count int) {
	text := d.buf[d.pos:]
	size := 0
	for ; count < limit && size+shortCellRoom < len(text); count++ {
		cell := (*[shortCellRoom]byte)(text[size:])
		value, length := shortCell(cell)
		if length == 0 || cell[length] != ',' {
			break
		}
		switch {
		case len(c.numbers) == row+count && len(c.numbers) < cap(c.numbers) && !isNull(value):
			c.numbers = append(c.numbers, value)
		case !isNull(value):
			d.setCell(c, row+count, value)
		}
		size += length + 1
		for isNull(value) && count+nullRunCells < limit && bytes.HasPrefix(text[size:], []byte(nullRun)) {
			count += nullRunCells
			size += len(nullRun)
		}
	}
	if d.err == nil {
		d.pos += size
	}
	return count
}

// shortCell reads null, a boolean, or a number without sign or exponent that has up to seven digits on each
// side of the point. For anything else the length is 0.
func shortCell(cell *[shortCellRoom]byte) (value float64, length int) {
	word := binary.LittleEndian.Uint64(cell[:])
	length = jsonword.CountDigits(word)
	switch {
	case length == 0:
		return shortLiteral(word)
	case length >= 8 || length > 1 && cell[0] == '0':
		return 0, 0
	case cell[length] != '.':
		return float64(jsonword.ValueOfDigits(word, length)), length
	}
	fraction := binary.LittleEndian.Uint64(cell[length+1:])
	decimals := jsonword.CountDigits(fraction)
	if decimals == 0 || decimals >= 8 {
		return 0, 0
	}
	// Every step but the last is exact, so the quotient is correctly rounded.
	scale := powersOfTen[decimals]
	whole := float64(jsonword.ValueOfDigits(word, length))
	value = (whole*scale + float64(jsonword.ValueOfDigits(fraction, decimals))) / scale
	return value, length + 1 + decimals
}

// shortLiteral reads null, true or false from the start of a word. For anything else the length is 0.
func shortLiteral(word uint64) (value float64, length int) {
	switch {
	case uint32(word) == 'n'|'u'<<8|'l'<<16|'l'<<24:
		return null, len("null")
	case uint32(word) == 't'|'r'<<8|'u'<<16|'e'<<24:
		return 1, len("true")
	case word&(1<<40-1) == 'f'|'a'<<8|'l'<<16|'s'<<24|'e'<<32:
		return 0, len("false")
	}
	return 0, 0
}
