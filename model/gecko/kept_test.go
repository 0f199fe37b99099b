package gecko

import "testing"

const emptyRawTables = `"stringTable":["m"],"samples":{"schema":{"stack":0,"time":1,"argumentValues":2},"data":[[null,2,8],[null,1]]}`

func TestRawFieldsThatOnlyAnExportNeeds(t *testing.T) {
	p := mustRead(t, `{"meta":{"version":36,"startTime":100},"libs":[],"threads":[],"processes":[{
		"meta":{"startTime":110},"libs":[],
		"sources":{"schema":{"id":0,"filename":1,"startLine":2,"startColumn":3,"sourceMapURL":4},
			"data":[["a","a.js",1,1,null],["b","b.html",7,9,"b.map"]]},
		"pages":[{"innerWindowID":3,"isPrivateBrowsing":true,"favicon":"data:x"}],
		"threads":[{"name":"GeckoMain","isPrivateBrowsing":true,"userContextId":2,`+emptyRawTables+`,
			"tracedValues":"AAAA","tracedObjectShapes":[["x"], null],
			"jsTracerEvents":{"events":[1],"timestamps":[500],"durations":[20],"line":[4],"column":[null],"length":1},
			"markers":{"schema":{"name":0,"startTime":1,"phase":2,"data":3},"data":[
				[0,2,0,{"type":"Native allocation","size":-8,"memoryAddress":4096,"threadId":5}],
				[0,1,0,{"type":"Native allocation","size":8}]]}}],
		"jsTracerDictionary":["a","b"],
		"profilerOverhead":{"statistics":{"maxThread":3},"samples":{
			"schema":{"time":0,"locking":1,"expiredMarkerCleaning":2,"counters":3,"threads":4},"data":[[1500,1,2,3,4]]}}}]}`)
	thread := &p.Threads[0]
	prints(t, "flags", []any{thread.Private, thread.UserContextID}, "[true 2]")
	prints(t, "sources", p.Sources, "[{b b.html 7 9 b.map }]")
	prints(t, "pages", p.Pages, "[{0 3 0  true data:x}]")
	prints(t, "traced values", []any{thread.TracedValues.Buffer, string(thread.TracedValues.Shapes), thread.Samples.Arguments},
		`[AAAA [["x"],null] [NaN 8]]`)
	prints(t, "tracer", thread.TracerEvents, "[{b 10500 20 4 NaN}]")
	allocations := &thread.NativeAllocations
	prints(t, "allocations", []any{allocations.Weight, allocations.Address, allocations.AllocatingThread}, "[[8 -8] [NaN 4096] [NaN 5]]")
	o := p.Overheads[0]
	prints(t, "overhead", []any{o.Time, o.Locking, o.MarkerCleaning, o.Counters, o.Threads, string(o.Statistics)},
		`[[11.5] [1] [2] [3] [4] {"maxThread":3}]`)
}

func TestOldPagesAreNumbered(t *testing.T) {
	const pages = `"pages":[{"docshellId":"{a}","historyId":1,"url":"1"},{"docshellId":"{b}","historyId":1,"url":"2"},
		{"docshellId":"{a}","historyId":2,"url":"3"}]`
	const named, unlisted = `{"docShellId":"{a}","type":"Text","docshellHistoryId":2}`, `{"docShellId":"{c}","docshellHistoryId":1}`
	for name, text := range map[string]string{
		"raw": `{"meta":{"version":15},"threads":[{"stringTable":["m"],
			"markers":{"schema":{"name":0,"time":1,"data":2},"data":[[0,1,` + named + `],[0,2,` + unlisted + `]]}}],` + pages + `}`,
		"processed": `{"meta":{"preprocessedProfileVersion":24},` + pages + `,"threads":[{"stringArray":["m"],
			"markers":{"name":[0,0],"time":[1,2],"data":[` + named + `,` + unlisted + `]}}]}`,
	} {
		p := mustRead(t, text)
		prints(t, name, p.Pages, "[{1 1 0 1 false } {2 2 0 2 false } {1 3 0 3 false }]")
		equal(t, name, spellMarkers(p, &p.Threads[0].Markers), `m 0 1-1 {"type":"Text","innerWindowID":3}`+"\nm 0 2-2 "+unlisted)
	}
}

// The first case has the times of a recording by Firefox 153, at an interval of 5 ms.
func TestOverheadTimesChangeTheirUnit(t *testing.T) {
	prints(t, "after start-up", firstOverheadInMs([]float64{61000, 67339.096, 72.654396, 77.7}, 5), "2")
	prints(t, "all in milliseconds", firstOverheadInMs([]float64{72.7, 77.7, 90}, 5), "0")
	prints(t, "all in microseconds", firstOverheadInMs([]float64{15334.3, 21179.7, 25402.9}, 5), "3")
}
