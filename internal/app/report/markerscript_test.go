package report

import (
	"strings"
	"testing"

	"tokay/internal/model/load"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// Two functions are called t and start on line 1. Each timer runs one of them, except the last, which has no sample.
const timersOfMinifiedScript = `{"meta": {"version": 27, "interval": 1, "startTime": 0}, "libs": [], "threads": [{
 "name": "GeckoMain", "pid": 1, "tid": 1,
 "stringTable": ["t (https://a.test/app.js:1:10)", "t (https://a.test/app.js:1:90)", "setTimeout callback"],
 "frameTable": {"schema": {"location": 0}, "data": [[0], [1]]},
 "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 0], [null, 1], [1, 0]]},
 "samples": {"schema": {"stack": 0, "time": 1}, "data": [[0, 1], [2, 11], [0, 30]]},
 "markers": {"schema": {"name": 0, "startTime": 1, "endTime": 2, "phase": 3, "category": 4, "data": 5}, "data": [
  [2, 0, 5, 1, 0, {"type": "Text", "name": "setTimeout handler with interval 4ms: t (https://a.test/app.js:1)"}],
  [2, 10, 15, 1, 0, {"type": "Text", "name": "setTimeout handler with interval 4ms: t (https://a.test/app.js:1)"}],
  [2, 20, 25, 1, 0, {"type": "Text", "name": "setTimeout handler with interval 4ms: t (https://a.test/app.js:1)"}]]}}]}`

const callOfMinifiedScript = `[
 {"ph": "X", "name": "FunctionCall", "pid": 1, "tid": 1, "ts": 1000, "dur": 5000,
  "args": {"data": {"functionName": "t", "url": "https://a.test/app.js"}}},
 {"ph": "P", "name": "Profile", "id": "1", "pid": 1, "tid": 1, "ts": 0, "args": {"data": {"startTime": 0}}},
 {"ph": "P", "name": "ProfileChunk", "id": "1", "pid": 1, "tid": 1, "ts": 9000, "args": {"data": {
  "cpuProfile": {"samples": [2, 2], "nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}}, {"id": 2, "parent": 1,
   "callFrame": {"functionName": "t", "url": "https://a.test/app.js", "lineNumber": 0, "columnNumber": 89}}]},
  "timeDeltas": [2000, 1000]}}}]`

func TestAMarkerGetsTheOriginalOfTheFunctionThatRanInIt(t *testing.T) {
	originalsByColumn := map[int32]model.ScriptFunc{
		10: {Name: "save", ScriptPlace: model.ScriptPlace{File: "src/cart.ts", Line: 12}},
		90: {Name: "poll", ScriptPlace: model.ScriptPlace{File: "src/feed.ts", Line: 7}},
	}
	for file, want := range map[string][]string{
		timersOfMinifiedScript: {"save, cart.ts:12", "poll, feed.ts:7", ""},
		callOfMinifiedScript:   {"poll, feed.ts:7"},
	} {
		p, err := load.Read(t.Context(), strings.NewReader(file), load.Options{})
		must(t, err)
		scripts := &model.ScriptNames{Funcs: map[model.FuncID]model.ScriptFunc{}}
		for id, fn := range p.Funcs {
			if fn.Name == "t" {
				scripts.Funcs[model.FuncID(id)] = originalsByColumn[fn.Column]
			}
		}
		analyzer := analysis.New(p, nil).WithNames(model.Names{Scripts: scripts})
		index := marker.NewIndex(p)
		var got []string
		for _, m := range index.Markers(0) {
			got = append(got, OriginalOf(analyzer, index, m))
		}
		expect(t, "originals", got, want)
	}
}
