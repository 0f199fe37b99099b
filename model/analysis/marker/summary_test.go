package marker

import (
	"slices"
	"strings"
	"testing"

	"tokay/model"
)

func summaryOf(x *Index, m Marker) string {
	var lines []string
	for _, field := range x.Summary(m) {
		lines = append(lines, field.Label+": "+field.Value)
	}
	return strings.Join(lines, "; ")
}

func TestCollectionsAreWordedWithUnits(t *testing.T) {
	const slice = `"reason":"ALLOC_TRIGGER","budget":"10ms","pause":9.5,"initial_state":"Mark","final_state":"Sweep"`
	x := indexOf(t, thread(1, 1,
		`[0,1,2,1,{"type":"GCSlice","timings":{`+slice+`,"times":{"mark":6,"mark.roots":4.5,"sweep":3,"idle":0}}}]`,
		`[0,3,4,1,{"type":"GCSlice","timings":{`+slice+`,"phase_times":{"mark":6000,"mark.roots":4500,"sweep":3000}}}]`,
		`[0,5,6,1,{"type":"GCMajor","timings":{"status":"completed","reason":"API","nonincremental_reason":"None",
			"allocated_bytes":3145728,"post_heap_size":1048576,"total_time":12,"max_pause":8,"totals":{"mark":0.25}}}]`,
		`[0,7,8,1,{"type":"GCMinor","nursery":{"status":"nursery empty"}}]`))
	markers := x.Markers()
	const wantSlice = "Reason: ALLOC_TRIGGER; Budget: 10ms; Pause: 9.5 ms; State: Mark → Sweep; " +
		"Phase: 4.5 ms in mark.roots; Phase: 3 ms in sweep; Phase: 1.5 ms in mark"
	prints(t, summaryOf(x, markers[0]), wantSlice)
	prints(t, summaryOf(x, markers[1]), wantSlice)
	prints(t, summaryOf(x, markers[2]),
		"Reason: API; Heap: 3 MiB → 1 MiB; All pauses: 12 ms; Longest pause: 8 ms; Phase: 250 µs in mark")
	prints(t, summaryOf(x, markers[3]), "Status: nursery empty")

	// Scripts rely on the recorded keys, and a search finds what the table shows.
	prints(t, string(x.Values(markers[0])["timings.pause"]), "9.5")
	found, _ := x.Search(t.Context(), markers, "Heap: 3 MiB")
	prints(t, len(found), "1")
}

// The threads of these tests begin at 1000 ms.
func TestStagesOfAMessageAreTimed(t *testing.T) {
	phasesOf := func(transferEnd float64) []Phase {
		transfer := slices.Concat(messageRows("sending", "transferStart", 11), messageRows("sending", "transferEnd", transferEnd))
		x := indexOf(t,
			thread(1, 1, messageRows("sending", "endpoint", 10)...),
			thread(1, 2, transfer...),
			thread(2, 3, messageRows("receiving", "transferEnd", 16)...),
			thread(2, 4, messageRows("receiving", "endpoint", 20)...))
		return x.Phases(x.Markers(3)[0])
	}
	prints(t, phasesOf(13), "[{Waiting to be sent 1010 1011} {Sending 1011 1013} {In transit 1013 1016} {Waiting for the receiver 1016 1020}]")
	prints(t, phasesOf(25), "[{Waiting to be sent 1010 1011} {Sending 1011 1016} {In transit 1016 1016} {Waiting for the receiver 1016 1020}]")

	x := exchange(t, []float64{10, 80}, []float64{12})
	prints(t, x.Phases(x.Markers(0)[0]), "[{From sender to receiver 1010 1012}]")
	prints(t, x.Phases(x.Markers(0)[1]), "[]")
}

func TestAFieldChoosesTheColor(t *testing.T) {
	builder := model.NewBuilder()
	builder.Profile().Schemas = []model.MarkerSchema{{Name: "Test", Rest: map[string][]byte{"colorField": []byte(`"tone"`)}}}
	var rows model.MarkerBuilder
	for _, payload := range []string{`{"tone":"red"}`, `{"tone":"transparent"}`, `{}`} {
		rows.Add(model.MarkerRow{Name: "a", Category: model.CategoryDOM, Type: "Test", Payload: []byte(payload)})
	}
	marked := model.NewThread("Main")
	marked.Markers = rows.Markers()
	builder.AddThread(marked)
	x := NewIndex(builder.Profile())
	var colors []string
	for _, m := range x.Markers() {
		colors = append(colors, x.Color(m))
	}
	prints(t, colors, "[red blue blue]")
}
