package marker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// Field is one line of a marker's details.
type Field struct{ Key, Label, Value string }

// payloads returns the payload of a marker's end, and its start's if that is another row.
func (x *Index) payloads(m *Marker) (both [2][]byte) {
	if m.last == noRow {
		return both
	}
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
	return x.valueText(m, key, x.value(m, key))
}

// valueText is fieldText for a field whose stored value is at hand.
func (x *Index) valueText(m *Marker, key string, value []byte) string {
	s := x.schemaOf(m)
	if value == nil && s.Name == ipcType {
		return x.messageField(m, key)
	}
	return x.format(m.Thread, cmp.Or(s.fields[key], &model.MarkerField{}), value)
}

// detail is a Field together with the JSON that it was made from.
type detail struct {
	Field
	stored []byte // nil if the text comes from other rows
}

// Fields returns a marker's details: those that its schema lists or, if it lists none, all.
func (x *Index) Fields(m Marker) []Field {
	var fields []Field
	for _, d := range x.details(&m) {
		fields = append(fields, d.Field)
	}
	return fields
}

// Values returns the recorded value of each of a marker's Fields, by key and as valid JSON.
// An index into the thread's strings is replaced by that string.
func (x *Index) Values(m Marker) map[string][]byte {
	indexKeys := x.schemaOf(&m).indexKeys
	values := map[string][]byte{}
	for _, d := range x.details(&m) {
		if slices.Contains(indexKeys, d.Key) || !jsontext.Value(d.stored).IsValid() {
			values[d.Key] = rawjson.AppendString(nil, d.Value)
		} else {
			values[d.Key] = slices.Clone(d.stored)
		}
	}
	return values
}

// pageKey is the field that says which page a marker belongs to.
const pageKey = "innerWindowID"

// details returns the details of a marker's payload, and then the page that it belongs to.
func (x *Index) details(m *Marker) []detail {
	details := x.payloadDetails(m)
	page := x.pageOf(m)
	if page == nil {
		return details
	}
	return append(details, detail{Field{pageKey, "Page", page.URL}, x.value(m, pageKey)})
}

// pageOf returns the page that a marker belongs to, or nil.
func (x *Index) pageOf(m *Marker) *model.Page {
	window, ok := rawjson.Number(x.value(m, pageKey))
	if !ok {
		return nil
	}
	for i := range x.profile.Pages {
		if x.profile.Pages[i].InnerWindowID == uint64(window) {
			return &x.profile.Pages[i]
		}
	}
	return nil
}

func (x *Index) payloadDetails(m *Marker) []detail {
	s := x.schemaOf(m)
	if len(s.Fields) == 0 {
		return x.undescribedDetails(m)
	}
	var details []detail
	for _, f := range s.Fields {
		if f.Hidden {
			continue
		}
		stored := x.value(m, f.Key)
		text := x.valueText(m, f.Key, stored)
		if text != "" {
			details = append(details, detail{Field{f.Key, cmp.Or(f.Label, f.Key), text}, stored})
		}
	}
	return details
}

// undescribedDetails lists a payload's members, except those that the marker shows anyway.
func (x *Index) undescribedDetails(m *Marker) []detail {
	var details []detail
	seen := map[string]bool{"type": true, "innerWindowID": true, "startTime": true, "endTime": true, "interval": true}
	for _, payload := range x.payloads(m) {
		for key, value := range rawjson.Members(payload) {
			if !seen[string(key)] {
				seen[string(key)] = true
				details = appendFlattened(details, string(key), value)
			}
		}
	}
	return details
}

// appendFlattened gives each member of a nested object a line of its own, as "timings.reason".
func appendFlattened(details []detail, key string, value []byte) []detail {
	const deepest = 3
	switch {
	case rawjson.IsNull(value):
	case value[0] == '{' && strings.Count(key, ".") < deepest:
		for inner, value := range rawjson.Members(value) {
			details = appendFlattened(details, key+"."+string(inner), value)
		}
	default:
		details = append(details, detail{Field{key, key, rawjson.Text(value)}, value})
	}
	return details
}

// Label returns a marker's text for one place. Where its schema gives none, a tooltip has
// the marker's name, a box in the chart its first field, and a row of the table its first few.
func (x *Index) Label(m Marker, place Place) string {
	label := x.schemaOf(&m).labels[place]
	switch {
	case label != nil:
		return x.fill(&m, label)
	case place == InTooltip:
		return m.Name
	}
	ofCollection := x.gcLabel(&m, place)
	if ofCollection != "" {
		return ofCollection
	}
	return labelFromDetails(x.payloadDetails(&m), place)
}

func labelFromDetails(details []detail, place Place) string {
	if len(details) == 1 || len(details) > 1 && place == InChart {
		return details[0].Value
	}
	const few = 4
	var parts []string
	for _, d := range details[:min(few, len(details))] {
		parts = append(parts, d.Label+": "+d.Value)
	}
	return strings.Join(parts, ", ")
}
