package gecko

import (
	"slices"

	"tokay/model"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

func (t *threadRewriter) writeMarkers() {
	schema := t.markers.schema
	nameColumn := columnPosition(schema, "name")
	timeColumn := max(columnPosition(schema, "startTime"), columnPosition(schema, "time"))
	kept := make([]bool, max(len(t.markers.rows), t.Profile.Threads[t.index].Markers.Len()))
	for _, row := range t.MarkerRows(t.index) {
		kept[row] = true
	}
	var scratch []byte
	t.writeTable("markers", &t.markers, len(t.markers.rows), func(dst []byte, i int) []byte {
		row := t.markers.rows[i]
		payload := payloadOf(row)
		payloadType, stack := typeAndStack(payload)
		var keep bool
		if payloadType == jsAllocation || payloadType == nativeAllocation {
			keep = t.inRange(cellOf(row, timeColumn), t.shift()) // Read does not count these among the markers
		} else {
			keep = kept[0]
			kept = kept[1:]
		}
		if !keep {
			return dst
		}
		if t.Redact.ChangesText() {
			scratch = t.appendWithNewStack(scratch[:0], row, stack)
			return t.appendRedactedMarker(dst, scratch, nameColumn, payloadType)
		}
		t.table.keepAsItIs(cellOf(row, nameColumn))
		for _, key := range t.StringKeys(payloadType) {
			t.table.keepAsItIs(rawjson.Get(payload, key))
		}
		return t.appendWithNewStack(dst, row, stack)
	})
}

// appendRedactedMarker appends a marker's row without the text that is to be removed from it.
func (t *threadRewriter) appendRedactedMarker(dst, row []byte, nameColumn int, payloadType string) []byte {
	marker := redact.Marker{Name: t.table.textOf(cellOf(row, nameColumn)), Type: payloadType}
	dst = append(dst, '[')
	column := 0
	for cell := range rawjson.Elements(row) {
		dst = rawjson.Separate(dst)
		switch {
		case cell[0] == '{':
			dst = t.appendRedactedPayload(dst, cell, marker)
		case column == nameColumn:
			name := t.Redact.MarkerName(marker.Name, payloadType)
			dst = t.Redact.AppendValue(dst, t.table.keep(cell, name), redact.Unknown)
		default:
			dst = t.Redact.AppendValue(dst, cell, redact.Unknown)
		}
		column++
	}
	return append(dst, ']')
}

func (t *threadRewriter) appendRedactedPayload(dst, payload []byte, marker redact.Marker) []byte {
	stringKeys := t.StringKeys(marker.Type)
	if len(stringKeys) == 0 {
		return t.Redact.AppendPayload(dst, payload, marker)
	}
	payload = t.Redact.AppendPayload(nil, payload, marker)
	return rawjson.AppendEdited(dst, payload, func(dst, key, value []byte) []byte {
		if slices.Contains(stringKeys, string(key)) {
			text := t.Redact.PayloadText(marker, string(key), t.table.textOf(value))
			value = t.table.keep(value, text)
		}
		return append(dst, value...)
	})
}

func typeAndStack(payload []byte) (payloadType string, stack []byte) {
	for key, value := range rawjson.Members(payload) {
		switch {
		case string(key) == "type":
			payloadType = rawjson.Text(value)
		case string(key) == "stack" && stack == nil:
			stack = value
		}
	}
	return payloadType, stack
}

// appendWithNewStack appends a marker's row, of which stack is a part, with that stack's samples numbered anew.
func (t *threadRewriter) appendWithNewStack(dst, row, stack []byte) []byte {
	samples := rawjson.Get(stack, "samples")
	data := rawjson.Get(samples, "data")
	position := columnPosition(rawjson.Get(samples, "schema"), "stack")
	if data == nil || position == model.None {
		return append(dst, row...)
	}
	start := cap(row) - cap(data) // both are slices of one array, with room to its end
	dst = append(append(dst, row[:start]...), '[')
	for sample := range rawjson.Elements(data) {
		dst = appendWithCell(rawjson.Separate(dst), sample, position, t.stackCell(cellOf(sample, position), asCaller))
	}
	return append(append(dst, ']'), row[start+len(data):]...)
}
