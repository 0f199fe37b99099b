package gecko

import (
	"bytes"
	"strconv"

	"tokay/model"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

// heldTable is a raw table whose rows are still text, so that cells we know nothing of are kept.
type heldTable struct {
	others []byte // an open object of all members but the rows
	schema []byte
	rows   [][]byte
}

func (r *rewriter) holdTable() *heldTable {
	t := &heldTable{others: []byte("{")}
	var block []byte // rows share blocks, to spare an allocation each
	for key := range r.members() {
		if key != "data" {
			value := r.hold(nil)
			t.others = r.Redact.AppendMember(t.others, key, value, redact.Unknown)
			if key == "schema" {
				t.schema = value
			}
			continue
		}
		for range r.elements() {
			row := r.capture(r.skip)
			if len(row) > cap(block)-len(block) {
				block = make([]byte, 0, max(len(row), min(scanBufferSize, 2*cap(block))))
			}
			block = append(block, row...)
			t.rows = append(t.rows, block[len(block)-len(row):])
		}
	}
	return t
}

// redactRows removes text from a table of numbers, which can have some only in a column that we do not know.
func (r *rewriter) redactRows(t *heldTable) {
	for i, row := range t.rows {
		if bytes.IndexByte(row, '"') >= 0 {
			t.rows[i] = r.Redact.AppendValue(nil, row, redact.Unknown)
		}
	}
}

// writeTable writes a table that was held, if there was one, with count new rows.
// appendRow gets dst ready for a row, and may append none.
func (r *rewriter) writeTable(key string, t *heldTable, count int, appendRow func(dst []byte, row int) []byte) {
	if t.others == nil {
		return
	}
	r.out = append(rawjson.AppendKey(append(rawjson.AppendKey(r.out, key), t.others...), "data"), '[')
	for row := range count {
		ready := len(rawjson.Separate(r.out))
		r.out = appendRow(rawjson.Separate(r.out), row)
		if len(r.out) == ready {
			r.out = bytes.TrimSuffix(r.out, []byte(","))
		}
		r.flush()
	}
	r.out = append(r.out, "]}"...)
}

// columnPosition returns a column's position in a row, or None.
func columnPosition(schema []byte, column string) int {
	if position, ok := rawjson.Index(rawjson.Get(schema, column), maxColumns); ok {
		return position
	}
	return model.None
}

// cellOf returns a row's cell, or nil if the row is too short.
func cellOf(row []byte, position int) []byte {
	for cell := range rawjson.Elements(row) {
		if position == 0 {
			return cell
		}
		position--
	}
	return nil
}

// payloadOf returns a marker row's first object, which is what Read takes for its payload.
func payloadOf(row []byte) []byte {
	for cell := range rawjson.Elements(row) {
		if cell[0] == '{' {
			return cell
		}
	}
	return nil
}

// appendWithCell appends a row with one cell replaced. A position of None changes nothing.
func appendWithCell(dst, row []byte, position int, value []byte) []byte {
	if !bytes.HasPrefix(row, []byte("[")) {
		return append(dst, row...)
	}
	dst = append(dst, '[')
	count := 0
	for cell := range rawjson.Elements(row) {
		if count == position {
			cell = value
		}
		dst = append(rawjson.Separate(dst), cell...)
		count++
	}
	if count <= position && !rawjson.IsNull(value) {
		for ; count < position; count++ {
			dst = append(rawjson.Separate(dst), "null"...)
		}
		dst = append(rawjson.Separate(dst), value...)
	}
	return append(dst, ']')
}

func indexCell(index int32) []byte {
	if index == model.None {
		return []byte("null")
	}
	return strconv.AppendInt(make([]byte, 0, 10), int64(index), 10)
}
