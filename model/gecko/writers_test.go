package gecko

import (
	"fmt"
	"strings"
	"testing"
)

func TestDurationsAreWeightsOnlyInOldProcessedVersions(t *testing.T) {
	for meta, want := range map[string]string{
		`"preprocessedProfileVersion":28`: "[[100] tracing-ms]",
		`"preprocessedProfileVersion":29`: "[[] samples]",
		`"version":27`:                    "[[] samples]",
	} {
		p := mustRead(t, `{"meta":{`+meta+`},"threads":[{"samples":{"stack":[null],"duration":[100]}}]}`)
		prints(t, meta, []any{p.Threads[0].Samples.Weight, p.Threads[0].Samples.Unit}, want)
	}
}

func TestAnEmptyListIsAnEmptyTable(t *testing.T) {
	text := fixture(t, "processed-49")
	want := dump(mustRead(t, text))
	changed := strings.Replace(text, `"stringArray"`, `"nativeSymbols":[ ],"jsAllocations":[],"markers":[],"stringArray"`, 1)
	changed = strings.Replace(changed, `"threads"`, `"shared":{"stackTable":[],"sources":[]},"threads"`, 1)
	equal(t, "profile", dump(mustRead(t, changed)), want)
	refused(t, strings.Replace(changed, "[ ]", "[1]", 1), "nativeSymbols must begin with {, not [")
}

func TestOldMarkersGetACategory(t *testing.T) {
	const text = `{"meta":{%s,"categories":[{"name":"Other","color":"grey"},{"name":"Graphics","color":"green"}]},
		"threads":[{"stringArray":["Navigation::Start","x"],"markers":{"name":[0,0,1,1,1,1],"time":[1,2,3,4,5,6],
		"category":[null,null,null,null,null,0],"data":[null,{"type":"Text"},{"type":"GCMinor"},
		{"type":"tracing","category":"Paint"},{"type":"tracing","category":"x"},{"type":"GCMinor"}]}}]}`
	const guessed, other = "DOM,Other,GC / CC,Graphics,Other,Other", "Other,Other,Other,Other,Other,Other"
	for meta, want := range map[string]string{
		`"version":15`: guessed, `"version":16`: other,
		`"preprocessedProfileVersion":23`: guessed, `"preprocessedProfileVersion":24`: other,
	} {
		p := mustRead(t, fmt.Sprintf(text, meta))
		var names []string
		for _, id := range p.Threads[0].Markers.Category {
			names = append(names, p.Categories[id].Name)
		}
		equal(t, meta, strings.Join(names, ","), want)
	}
}

func TestSizeProfilesWeighBytes(t *testing.T) {
	for weights, want := range map[string]string{
		`"weightType":"bytes","weight":[3,5]`:  "[true bytes [3 5]]",
		`"weightType":"samples","weight":null`: "[true bytes [4 4]]",
	} {
		p := mustRead(t, `{"meta":{"preprocessedProfileVersion":54,"interval":4,"sampleUnits":{"time":"bytes"}},
			"threads":[{"samples":{"stack":[null,null],"time":[0,4],`+weights+`}}]}`)
		prints(t, weights, []any{p.Meta.AxisInBytes, p.Threads[0].Samples.Unit, p.Threads[0].Samples.Weight}, want)
	}
}

const jsonLines = `{"preprocessedProfileVersion":47,"interval":100,"type":"meta"}
{"type":"thread","name":"mach","funcTable":{"name":[0]},"samples":{"stack":[],"length":0}}
{"type":"marker","name":"Phase","startTime":20,"endTime":370,"data":{"type":"Phase"}}
{"type":"later"}
{"name":"done","startTime":400,"endTime":null,"data":null,"type":"marker"}
{"type":"marker","name":"Phase","startTime":410,"phase":2,"category":0}
`

func TestJSONLines(t *testing.T) {
	const firstTwo = `Phase 1 20-370 {"type":"Phase"}` + "\ndone 0 400-400"
	for _, text := range []string{jsonLines, "\ufeff" + strings.ReplaceAll(jsonLines, "\n", "\r\n"), zipped("a", jsonLines)} {
		p := mustRead(t, text)
		equal(t, "markers", spellMarkers(p, &p.Threads[0].Markers), firstTwo+"\nPhase 2 410-410")
		prints(t, "meta", []any{p.Meta.Format, p.Meta.Version, p.Meta.Interval, len(p.Meta.Rest)}, "[processed 47 100 0]")
	}
	cutOff := jsonLines[:len(jsonLines)-9]
	refused(t, cutOff, "the file is cut off")
	p, err := Read(t.Context(), strings.NewReader(cutOff), Options{Salvage: true})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "salvaged", spellMarkers(p, &p.Threads[0].Markers), firstTwo)
	refused(t, jsonLines+"x", "expected the end of the file")
	badTable := strings.Replace(jsonLines, `"length":0`, `"length":5`, 1)
	refused(t, badTable, fmt.Sprintf("byte %d: samples has length 5", strings.Index(badTable, `{"stack"`)))
}
