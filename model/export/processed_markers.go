package export

import (
	"bytes"
	"math"
	"slices"

	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

// keptMarkers are the marker rows of one thread that are written. Most payloads are copied
// as they are, and only those of a few types are taken apart.
type keptMarkers struct {
	*model.Markers
	*job
	rows      []int32    // in the order in which they pair, which the Firefox Profiler relies on
	causes    []int32    // for each of the thread's rows, one more than its index into Causes
	indexKeys [][]string // for each type, the keys that index Strings
	uses      set[stringUse]
	names     []int32 // for each of rows, its name among uses
	strings   []int32 // where each use went in the shared table
	tables    *sharedTables
}

// stringUse is a row of Strings. What is removed from it depends on the marker and the field that hold it.
type stringUse struct {
	index       int32
	payloadType int32
	key         int32 // into indexKeys, or None for a marker's name
	markerName  int32 // into Strings, or None where it does not matter
}

// emptyUse stands for a number that is no row of Strings.
var emptyUse = stringUse{model.None, model.None, model.None, model.None}

// keepMarkers finds a thread's rows.
func (p *processed) keepMarkers(thread int) *keptMarkers {
	m := &keptMarkers{Markers: &p.profile.Threads[thread].Markers, job: p.job}
	m.rows = p.markerRows(p.markers, thread)
	m.causes = make([]int32, m.Len())
	for i, cause := range m.Causes {
		m.causes[cause.Row] = int32(i + 1)
	}
	for _, name := range m.Types {
		m.indexKeys = append(m.indexKeys, p.markers.StringIndexKeys(name))
	}
	return m
}

// findUses finds the strings and windows that the rows refer to.
func (m *keptMarkers) findUses(windows map[uint64]bool) {
	m.names = make([]int32, len(m.rows))
	useOfName := once(func(name int32) int32 { return m.uses.add(stringUse{name, model.None, model.None, model.None}) })
	payloads := m.Payloads.Cursor()
	for i, row := range m.rows {
		payload := payloads.At(int(row))
		payloadType := m.Type[row]
		if m.redact.ChangesText() {
			m.names[i] = m.uses.add(stringUse{m.Name[row], payloadType, model.None, model.None})
		} else {
			m.names[i] = useOfName(m.Name[row])
		}
		if payloadType != model.None && len(m.indexKeys[payloadType]) > 0 {
			for key, value := range rawjson.Members(payload) {
				if use, ok := m.fieldUse(row, key, value); ok {
					m.uses.add(use)
				}
			}
		}
		if len(m.profile.Pages) > 0 && bytes.Contains(payload, []byte(`WindowID"`)) {
			if window, ok := rawjson.Number(rawjson.Get(payload, "innerWindowID")); ok && window > 0 {
				windows[uint64(window)] = true
			}
		}
	}
}

func (m *keptMarkers) causeOf(row int32) *model.Cause {
	if m.causes[row] == 0 {
		return nil
	}
	return &m.Causes[m.causes[row]-1]
}

// fieldUse reports whether a field is a number that stands for a string. One that is no
// row of the table gets the index None, lest it name another thread's string afterwards.
func (m *keptMarkers) fieldUse(row int32, key, value []byte) (stringUse, bool) {
	payloadType := m.Type[row]
	position := slices.IndexFunc(m.indexKeys[payloadType], func(name string) bool { return name == string(key) })
	if position < 0 {
		return stringUse{}, false
	}
	if index, ok := rawjson.Index(value, len(m.Strings)); ok {
		use := stringUse{int32(index), payloadType, int32(position), model.None}
		if m.redact.ChangesText() {
			use.markerName = m.Name[row]
		}
		return use, true
	}
	_, isNumber := rawjson.Number(value)
	return emptyUse, isNumber
}

func (m *keptMarkers) numberStrings(tables *sharedTables) {
	m.tables = tables
	for _, use := range m.uses.rows {
		m.strings = append(m.strings, tables.strings.add(m.textOf(use)))
	}
}

// textOf returns a string without what is to be removed from it in one use.
func (m *keptMarkers) textOf(use stringUse) string {
	if use.index == model.None {
		return ""
	}
	text := m.Strings[use.index]
	var holder redact.Marker
	if use.payloadType != model.None {
		holder.Type = m.Types[use.payloadType]
	}
	if use.key == model.None {
		return m.redact.MarkerName(text, holder.Type)
	}
	if use.markerName != model.None {
		holder.Name = m.Strings[use.markerName]
	}
	return m.redact.PayloadText(holder, m.indexKeys[use.payloadType][use.key], text)
}

func (m *keptMarkers) appendString(dst []byte, use stringUse) []byte {
	return appendInt(dst, m.strings[m.uses.index[use]])
}

func (m *keptMarkers) addTo(d *document) {
	// A row's unused time may hold anything, so it is written as null.
	times := func(values []float64, unused ...model.Phase) cell {
		return func(dst []byte, i int) []byte {
			if slices.Contains(unused, m.Phase[m.rows[i]]) {
				return append(dst, "null"...)
			}
			return rawjson.AppendTime(dst, knownOrZero(values[m.rows[i]]))
		}
	}
	other := m.profile.DefaultCategory()
	d.openTable("markers", len(m.rows), "",
		column{"name", func(dst []byte, i int) []byte { return appendInt(dst, m.strings[m.names[i]]) }},
		column{"startTime", times(m.Start, model.IntervalEnd)},
		column{"endTime", times(m.End, model.Instant, model.IntervalStart)},
		column{"phase", func(dst []byte, i int) []byte { return appendInt(dst, m.Phase[m.rows[i]]) }},
		column{"category", func(dst []byte, i int) []byte {
			if category := m.Category[m.rows[i]]; category != model.None {
				return appendInt(dst, category)
			}
			return appendInt(dst, other)
		}},
		column{"threadId", m.threadIDs()})
	d.add(`,"data":`)
	d.arrayByPiece(len(m.rows), rowsPerPiece, func() cell {
		payloads := m.Payloads.Cursor()
		return func(dst []byte, i int) []byte { return m.appendPayload(dst, m.rows[i], payloads.At(int(m.rows[i]))) }
	})
	d.add("}")
}

// threadIDs returns the cell for the thread that each row came from, or nil if the thread is not a merged one.
func (m *keptMarkers) threadIDs() cell {
	if m.TID == nil {
		return nil
	}
	return func(dst []byte, i int) []byte {
		tid := m.TID[m.rows[i]]
		if tid == "" {
			return append(dst, "null"...)
		}
		return appendThreadID(dst, m.redact.Name(tid))
	}
}

func (m *keptMarkers) appendPayload(dst []byte, row int32, payload []byte) []byte {
	name := payloadType(m.Markers, row)
	cause := m.causeOf(row)
	if len(payload) == 0 {
		if cause == nil {
			return append(dst, "null"...)
		}
		payload = []byte("{}")
	}
	if m.redact.ChangesText() {
		payload = m.redact.AppendPayload(nil, payload, redact.Marker{Name: m.Strings[m.Name[row]], Type: name})
	}
	switch {
	case name == "IPC" || name == "Network" && m.TimeShift != 0:
		dst = rawjson.AppendEdited(dst, payload, m.appendOnProfileClock)
	case name == "GCSlice" || name == "GCMajor":
		dst = rawjson.AppendEdited(dst, payload, appendGCTimings)
	case name != "" && len(m.indexKeys[m.Type[row]]) > 0:
		dst = rawjson.AppendEdited(dst, payload, func(dst, key, value []byte) []byte {
			if use, ok := m.fieldUse(row, key, value); ok {
				return m.appendString(dst, use)
			}
			return append(dst, value...)
		})
	default:
		dst = append(dst, payload...)
	}
	if cause != nil && cause.Stack != model.None {
		reopened := bytes.TrimRight(dst[:len(dst)-1], " \t\r\n")
		dst = append(m.appendCause(rawjson.AppendKey(reopened, "cause"), cause), '}')
	}
	return dst
}

func (m *keptMarkers) appendCause(dst []byte, cause *model.Cause) []byte {
	dst = appendInt(append(dst, `{"stack":`...), m.tables.stack(cause.Stack))
	if !math.IsNaN(cause.Time) {
		dst = rawjson.AppendTime(append(dst, `,"time":`...), cause.Time)
	}
	if cause.TID != "" {
		dst = appendThreadID(append(dst, `,"tid":`...), m.redact.Identifier(cause.TID))
	}
	return append(dst, '}')
}

// appendOnProfileClock appends a field of a Network or IPC payload.
func (m *keptMarkers) appendOnProfileClock(dst, key, value []byte) []byte {
	if string(key) == "otherPid" {
		return rawjson.AppendString(dst, rawjson.Unquote(value)) // as every pid is in this format
	}
	if m.TimeShift != 0 && marker.IsTimeKey(key) {
		if time, ok := rawjson.Number(value); ok {
			return rawjson.AppendTime(dst, time+m.TimeShift)
		}
	}
	return append(dst, value...)
}

// appendGCTimings appends a field of a GC payload. Raw ones have their phases in "times" or
// "totals", in milliseconds, and utilization in percent; processed ones have "phase_times",
// in microseconds, and shares.
func appendGCTimings(dst, key, timings []byte) []byte {
	if string(key) != "timings" || timings[0] != '{' || rawjson.Get(timings, "phase_times") != nil {
		return append(dst, timings...)
	}
	var phases []byte
	dst = append(dst, '{')
	for key, value := range rawjson.Members(timings) {
		switch string(key) {
		case "times", "totals":
			phases = value
		case "mmu_20ms", "mmu_50ms":
			percent, _ := rawjson.Number(value)
			dst = rawjson.AppendNumber(rawjson.AppendKey(dst, key), percent/100)
		default:
			dst = append(rawjson.AppendKey(dst, key), value...)
		}
	}
	dst = rawjson.AppendEdited(rawjson.AppendKey(dst, "phase_times"), phases, func(dst, _, value []byte) []byte {
		ms, _ := rawjson.Number(value)
		return rawjson.AppendTime(dst, ms*1000)
	})
	return append(dst, '}')
}
