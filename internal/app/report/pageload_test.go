package report

import (
	"strings"
	"testing"

	"tokay/internal/model/load"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

func TestAFreezeMarksAForcedName(t *testing.T) {
	p, err := load.Read(t.Context(), strings.NewReader(callOfMinifiedScript), load.Options{})
	must(t, err)
	for isForced, want := range map[bool]string{false: "poll", true: "poll (forced)"} {
		scripts := &model.ScriptNames{Funcs: map[model.FuncID]model.ScriptFunc{}}
		for id, fn := range p.Funcs {
			if fn.Name == "t" {
				scripts.Funcs[model.FuncID(id)] = model.ScriptFunc{Name: "poll", Forced: isForced}
			}
		}
		analyzer := analysis.New(p, nil).WithNames(model.Names{Scripts: scripts})
		times := p.Threads[0].Samples.Time
		freeze := Freeze{Range: analysis.Range{Start: times[0], End: times[1] + 0.5}}
		must(t, freeze.findFunction(t.Context(), analyzer, 0))
		expect(t, "the function", freeze.Function, want)
	}
}

// The one request is for the page's URL. If it comes after the paint, it is a script's and not the document's.
const pageThatFetchesItself = `{"meta": {"version": 27, "interval": 1, "startTime": 0}, "libs": [],
 "pages": [{"tabID": 1, "innerWindowID": 5, "url": "https://a.test/", "embedderInnerWindowID": 0}], "threads": [{
 "name": "GeckoMain", "pid": 1, "tid": 1, "stringTable": ["FirstContentfulPaint", "LargestContentfulPaint", "Load 1"],
 "frameTable": {"schema": {"location": 0}, "data": []}, "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": []},
 "samples": {"schema": {"stack": 0, "time": 1}, "data": []},
 "markers": {"schema": {"name": 0, "startTime": 1, "endTime": 2, "phase": 3, "category": 4, "data": 5}, "data": [
  [0, 10, PAINT, 1, 0, {"type": "Text", "name": "", "innerWindowID": 5}],
  [1, 10, 100, 1, 0, {"type": "Text", "name": "", "innerWindowID": 5}],
  [2, 40, 70, 1, 0, {"type": "Network", "id": 1, "status": "STATUS_STOP", "URI": "https://a.test/",
   "startTime": 40, "endTime": 70, "requestStart": 45, "responseStart": 60, "responseEnd": 65}]]}}]}`

func TestTheFirstByteComesBeforeThePaint(t *testing.T) {
	for paint, want := range map[string]float64{"30": 0, "80": 50} {
		file := strings.Replace(pageThatFetchesItself, "PAINT", paint, 1)
		p, err := load.Read(t.Context(), strings.NewReader(file), load.Options{})
		must(t, err)
		loads, err := PageLoads(t.Context(), analysis.New(p, nil), marker.NewIndex(p), analysis.Query{})
		must(t, err)
		if len(loads) != 1 {
			t.Fatalf("got %d loads", len(loads))
		}
		expect(t, "the first byte for a paint at "+paint, loads[0].FirstByte, want)
	}
}
