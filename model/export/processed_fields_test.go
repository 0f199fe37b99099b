package export

import (
	"bytes"
	"fmt"
	"testing"

	"tokay/model/analysis"
)

// keptFields spells what testdata/every-field.json holds for the Firefox Profiler alone.
func keptFields(s *sample) []string {
	thread := &s.Threads[0]
	overhead := &s.Overheads[0]
	return []string{
		fmt.Sprint(s.Sources, s.Originals),
		s.Pages[0].Favicon,
		fmt.Sprint(thread.UserContextID, thread.ShowsMarkers, thread.Windows, thread.Markers.TID),
		fmt.Sprintf("%s %v %v", thread.TracedValues, thread.Samples.Arguments, thread.TracerEvents),
		fmt.Sprint(thread.NativeAllocations.Address, thread.NativeAllocations.AllocatingThread),
		fmt.Sprintf("%s %s", s.Counters[0].Color, s.Counters[0].Display),
		fmt.Sprint(overhead.Time, overhead.Locking, overhead.MarkerCleaning, overhead.Counters, overhead.Threads),
		string(overhead.Statistics),
	}
}

var wantKeptFields = []string{
	"[{a https://secret.example/app.js 7 9 maps/secret.map } { webpack://secret/app.ts 1 1  let secret}] " +
		"{map[0:{1 20 3}] map[1:{1 21 5}]}",
	"data:image/png;base64,secret",
	"2 true [7] [ 3]",
	`{secretAA [["secret"]]} [NaN 4] [{https://secret.example/traced.js 1500 20 4 NaN}]`,
	"[4096 4096] [1 3]",
	`teal {"graphType":"line-accumulated","unit":"bytes","color":"teal","markerSchemaLocation":null,"sortWeight":20,` +
		`"label":"Heap","tooltipRows":[]}`,
	"[1.5] [1] [2] [3] [4]",
	`{"maxThread":3}`,
}

func TestEveryFieldSurvivesTwoExports(t *testing.T) {
	s := load(t, "testdata/every-field.json")
	for range 3 {
		sameLines(t, keptFields(s), wantKeptFields...)
		s = s.reopen(t, Options{})
		holds(t, s.source, `"preprocessedProfileVersion":64`)
	}
}

func TestKeptFieldsPassThroughRemoval(t *testing.T) {
	s := load(t, "testdata/every-field.json")
	for _, removal := range []Removal{{URLs: true}, RemoveAll()} {
		text := s.export(t, Options{Remove: removal})
		if bytes.Contains(text, []byte("secret")) {
			t.Errorf("%+v leaves a secret in %s", removal, text)
		}
		holds(t, text, `"label":"Heap"`, `"line":[20,21]`, `"memoryAddress":[4096,4096]`)
	}
}

func TestARangeCutsOrDropsKeptFields(t *testing.T) {
	text := load(t, "testdata/every-field.json").export(t, Options{Range: analysis.Range{Start: 2, End: 3}})
	holds(t, text, `"memoryAddress":[4096],"threadId":[3]`, `"profilerOverhead":[]`)
	if bytes.Contains(text, []byte("traced")) || bytes.Contains(text, []byte("argumentValues")) {
		t.Errorf("traces from outside the range are left in %s", text)
	}
}

// These fixtures were written when their versions were first exported, and are never made anew.
func TestStoredVersions61And64OpenWhole(t *testing.T) {
	s := load(t, "testdata/export-processed-61.json")
	sameLines(t, s.samples(), handMadeSamples...)
	sameLines(t, s.markers(), handMadeMarkers...)
	holds(t, s.source, `"preprocessedProfileVersion":61`)
	sameLines(t, keptFields(load(t, "testdata/export-processed-64.json")), wantKeptFields...)
}
