package marker

import (
	"cmp"
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// Field is one line of a marker's details.
type Field struct{ Key, Label, Value string }

// payloads returns the payload of a marker's end, and its start's if that is another row.
func (x *Index) payloads(m *Marker) (both [2][]byte) {
	rows := x.rowsOf(m.Thread)
	both[0] = rows.Payloads.At(int(m.last))
	if m.first != m.last {
		both[1] = rows.Payloads.At(int(m.first))
	}
	return both
}

// value returns a field as JSON. The end's overrides the start's.
func (x *Index) value(m *Marker, key string) []byte {
	for _, payload := range x.payloads(m) {
		if value := rawjson.Get(payload, key); value != nil {
			return value
		}
	}
	return nil
}

// fieldText returns a field in its schema's format, or nothing if the marker lacks it.
func (x *Index) fieldText(m *Marker, key string) string {
	s, value := x.schemaOf(m), x.value(m, key)
	if value == nil && s.Name == ipcType {
		return x.messageField(m, key)
	}
	return x.format(m.Thread, cmp.Or(s.fields[key], &model.MarkerField{}), value)
}

// Fields returns a marker's details: those that its schema lists or, if it lists none, all.
func (x *Index) Fields(m Marker) []Field {
	fields := x.payloadFields(&m)
	if window, ok := rawjson.Number(x.value(&m, "innerWindowID")); ok {
		pages := x.profile.Pages
		if i := slices.IndexFunc(pages, func(p model.Page) bool { return p.InnerWindowID == uint64(window) }); i >= 0 {
			fields = append(fields, Field{"innerWindowID", "Page", pages[i].URL})
		}
	}
	return fields
}

func (x *Index) payloadFields(m *Marker) (fields []Field) {
	s := x.schemaOf(m)
	for _, f := range s.Fields {
		if f.Hidden {
			continue
		}
		if text := x.fieldText(m, f.Key); text != "" {
			fields = append(fields, Field{f.Key, cmp.Or(f.Label, f.Key), text})
		}
	}
	if len(s.Fields) > 0 {
		return fields
	}
	// What the marker shows anyway is no detail.
	seen := map[string]bool{"type": true, "innerWindowID": true, "startTime": true, "endTime": true, "interval": true}
	for _, payload := range x.payloads(m) {
		for key, value := range rawjson.Members(payload) {
			if !seen[string(key)] {
				seen[string(key)] = true
				fields = appendFlattened(fields, string(key), value)
			}
		}
	}
	return fields
}

// appendFlattened gives each member of a nested object a line of its own, as "timings.reason".
func appendFlattened(fields []Field, key string, value []byte) []Field {
	const deepest = 3
	switch {
	case rawjson.IsNull(value):
	case value[0] == '{' && strings.Count(key, ".") < deepest:
		for inner, value := range rawjson.Members(value) {
			fields = appendFlattened(fields, key+"."+string(inner), value)
		}
	default:
		fields = append(fields, Field{key, key, rawjson.Text(value)})
	}
	return fields
}

// Label returns a marker's text for one place. Where its schema gives none, a tooltip has
// the marker's name, a box in the chart its first field, and a row of the table its first few.
func (x *Index) Label(m Marker, place Place) string {
	if label := x.schemaOf(&m).labels[place]; label != nil {
		var text strings.Builder
		for _, part := range label {
			text.WriteString(part.text)
			text.WriteString(x.evaluate(&m, part))
		}
		return strings.TrimSpace(text.String())
	}
	if place == InTooltip {
		return m.Name
	}
	fields := x.payloadFields(&m)
	if len(fields) == 1 || len(fields) > 1 && place == InChart {
		return fields[0].Value
	}
	const few = 4
	var parts []string
	for _, f := range fields[:min(few, len(fields))] {
		parts = append(parts, f.Label+": "+f.Value)
	}
	return strings.Join(parts, ", ")
}
