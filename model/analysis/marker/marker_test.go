package marker

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/gecko"
)

// thread returns a raw thread that was sampled from 0 to 100, with rows of name, start, end, phase and payload.
func thread(pid, tid int, rows ...string) string {
	return fmt.Sprintf(`{"name":"T%[2]d","pid":%[1]d,"tid":%[2]d,"samples":{"schema":{"stack":0,"time":1},"data":[[0,0],[0,99]]},
		"markers":{"schema":{"name":0,"startTime":1,"endTime":2,"phase":3,"data":4},"data":[%[3]s]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0],[0,1]]},"frameTable":{"schema":{"location":0},"data":[[0],[1]]},
		"stringTable":["A","B","Größe","data:image/png;base64,b25l","data:image/png;base64,dHdv"]}`, pid, tid, strings.Join(rows, ","))
}

const schemas = `[{"name":"All","display":["marker-table","timeline-overview"],
	"tableLabel":"{marker.name} {marker.data.d} {marker.data.on ? 'on' : 'off'} {marker.duration} {marker.category}{marker.data.absent}{nonsense}","data":[
	{"key":"d","label":"Took","format":"duration"},{"key":"b","format":"bytes"},{"key":"p","format":"percentage"},{"key":"i","format":"integer"},
	{"key":"x","format":"hexadecimal"},{"key":"s","format":"seconds"},{"key":"u","format":"unique-string"},{"key":"h","format":"string","hidden":true},
	{"key":"tid","format":"tid"},{"key":"l","format":"list"},{"key":"t","format":{"type":"table","columns":[{"type":"bytes","label":"Size"},{}]}}]}]`

func indexOf(t testing.TB, threads ...string) *Index {
	t.Helper()
	text := `{"meta":{"version":36,"interval":1,"startTime":0,"categories":[{"name":"Misc","color":"grey"}],"markerSchema":` + schemas + `},
		"pages":[{"innerWindowID":5,"url":"https://a.test/"}],"threads":[],"processes":[{"meta":{"startTime":1000},"threads":[` + strings.Join(threads, ",") + `]}]}`
	p, err := gecko.Read(t.Context(), strings.NewReader(text), gecko.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return NewIndex(p)
}

// spell gives times on the clock of the markers' process, and a "?" to those that are incomplete.
func spell(markers []Marker) string {
	var parts []string
	for _, m := range markers {
		part := fmt.Sprintf("%s %g", m.Name, m.Start-1000)
		if !m.Instant {
			part += fmt.Sprintf("-%g", m.End-1000)
		}
		if m.Incomplete {
			part += "?"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func prints(t testing.TB, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("\n got %v\nwant %s", got, want)
	}
}

func TestIntervalsPairByName(t *testing.T) {
	x := indexOf(t, thread(1, 1,
		`[0,77,40,3,{"type":"T","k":"end"}]`, `[0,10,77,2,{"type":"T","k":"start","only":1,"stack":{"samples":{"schema":{"stack":0},"data":[[1]]}}}]`,
		`[0,20,0,2]`, `[0,0,30,3]`, `[1,0,25,3]`, `[1,50,0,2]`, `[2,60,0,0]`, `[2,5,70,1]`))
	markers := x.Markers()
	prints(t, spell(markers), "B 0-25?, Größe 5-70, A 10-40, A 20-30, B 50-100?, Größe 60")
	prints(t, x.Fields(markers[2]), "[{k k end} {only only 1}]")
	prints(t, x.CauseNames(markers[2], nil), "[B A]")
	prints(t, spell(Within(markers, 1041, 1060)), "Größe 5-70, B 50-100?")
	prints(t, Covered(markers[2:]), "[{1010 1040} {1050 1100}]")
	prints(t, x.Rows(0, analysis.Range{Start: 1035, End: 1036}), "[1 0 7]")
}

func TestEachChoiceOfThreadsGetsItsOwnMarkers(t *testing.T) {
	x := indexOf(t, thread(1, 1, `[0,30,0,0]`), thread(1, 2, `[1,20,0,0]`), thread(1, 3, `[2,10,0,0]`))
	prints(t, spell(x.Markers(0, 1)), "B 20, A 30")
	prints(t, spell(x.Markers(1, 0)), "B 20, A 30")
	prints(t, spell(x.Markers(1, 2)), "Größe 10, B 20")
	prints(t, spell(x.Markers()), "Größe 10, B 20, A 30")
}

func TestRequests(t *testing.T) {
	x := indexOf(t, thread(1, 1,
		`[0,10,12,1,{"type":"Network","id":1,"status":"STATUS_START"}]`, `[1,11,13,1,{"type":"Network","id":2,"status":"STATUS_START"}]`,
		`[0,12,30,1,{"type":"Network","id":1,"status":"STATUS_STOP","URI":"u","requestMethod":"GET","connectStart":2,"requestStart":15,"responseStart":20,"responseEnd":30}]`,
		`[2,5,40,1,{"type":"Network","id":3,"status":"STATUS_REDIRECT"}]`))
	markers := x.Markers()
	prints(t, spell(markers), "Größe 0-40?, A 10-30, B 11-100?")
	prints(t, x.Phases(markers[1]), "[{Waiting for the socket thread 1010 1015} {Request and wait for response 1015 1020} {Response 1020 1030}]")
	prints(t, x.Phases(markers[2]), "[]")
	prints(t, x.Label(markers[1], InTable), "GET u")
}

func TestMessagesJoinAcrossThreads(t *testing.T) {
	row := func(time, other, sequence int, direction, phase string) string {
		return fmt.Sprintf(`[0,%d,0,0,{"type":"IPC","otherPid":%d,"messageSeqno":%d,"messageType":"Hi","direction":%q,"phase":%q}]`, time, other, sequence, direction, phase)
	}
	x := indexOf(t,
		thread(1, 1, row(10, 2, 1, "sending", "endpoint"), row(50, 2, 2, "sending", "endpoint")),
		thread(1, 2, row(11, 2, 1, "sending", "transferStart"), row(51, 2, 2, "sending", "transferStart"), row(52, 2, 2, "sending", "transferEnd")),
		thread(2, 3, row(20, 1, 1, "receiving", "endpoint")))
	markers := x.Markers()
	prints(t, spell(markers), "IPCOut 10-20, IPCIn 10-20, IPCOut 50?, IPCOut 51?")
	prints(t, x.Label(markers[0], InTable), "Hi, sent to T3 (3)")
	prints(t, x.Label(markers[1], InTooltip), "IPC received from T1 (1)")
	prints(t, x.Label(markers[2], InTable), "Hi, sent to process 2")
}

func TestScreenshots(t *testing.T) {
	x := indexOf(t, thread(1, 1,
		`[0,10,0,0,{"type":"CompositorScreenshot","windowID":"a","url":3}]`, `[0,15,0,0,{"type":"CompositorScreenshot","windowID":"b","url":3}]`,
		`[0,20,0,0,{"type":"CompositorScreenshot","windowID":"a","url":4}]`, `[1,30,0,0,{"type":"CompositorScreenshot","windowID":"a"}]`))
	windows := x.Screenshots()
	prints(t, spell(windows[0].Markers)+"; "+spell(windows[1].Markers), "A 10-20, A 20-30; A 15-100")
	for time, want := range map[float64]string{1005: "", 1019: "one", 1020: "two", 1031: ""} {
		var image []byte
		if m, ok := windows[0].At(time, 0); ok {
			image = x.Image(m)
		}
		prints(t, string(image), want)
	}
}

const fullPayload = `{"type":"All","d":0.25,"on":true,"b":1536,"p":0.125,"i":1234567,"x":255,"s":2500,"u":2,"h":"unseen","tid":1,
	"l":["a",1],"t":[[10,"x"]],"innerWindowID":5}`

func TestTextFollowsTheSchema(t *testing.T) {
	x := indexOf(t, thread(1, 1, `[0,1,1501,1,`+fullPayload+`]`, `[0,2,0,0,{"type":"All","d":"soon","u":99}]`, `[1,3,0,0,{"type":"New","a":{"b":1},"c":"d"}]`))
	markers := x.Markers()
	var lines []string
	for _, f := range x.Fields(markers[0]) {
		lines = append(lines, f.Label+"="+f.Value)
	}
	prints(t, strings.Join(lines, "|"), "Took=250 µs|b=1.5 KiB|p=12.5%|i=1,234,567|x=0xff|s=2.5 s|u=Größe|tid=T1 (1)|l=a, 1|t=(Size: 10 B, x)|Page=https://a.test/")
	prints(t, x.Label(markers[0], InTable), "A 250 µs on 1.5 s Misc")
	prints(t, x.Label(markers[1], InTable), "A soon off 0 ms Misc")
	prints(t, []string{x.Label(markers[2], InTable), x.Label(markers[2], InChart), x.Label(markers[2], InTooltip)}, "[a.b: 1, c: d 1 B]")
	prints(t, spell(x.ShownIn(markers, InChart)), "B 3")
	prints(t, spell(x.Marks(0).Overview.Markers), "A 1-1501")
}

func TestSearchAndGroup(t *testing.T) {
	x := indexOf(t, thread(1, 1, `[0,1,2,1,{"type":"All","u":2,"i":7}]`, `[1,3,9,1,{"type":"T","url":"HTTP://x.test/\u00c4","i":7}]`, `[1,4,0,0]`))
	for search, want := range map[string]string{
		"":           "A 1-2, B 3-9, B 4",
		"GRÖ":        "A 1-2",
		"ä, type:al": "A 1-2, B 3-9",
		"http://x":   "B 3-9",
		"url":        "B 3-9",
		"type":       "",
		"i:7":        "A 1-2, B 3-9",
		"u:7":        "",
		"-name:b":    "A 1-2",
		"misc,-i:7":  "B 4",
	} {
		found, _ := x.Search(t.Context(), x.Markers(), search)
		prints(t, search+"="+spell(found), search+"="+want)
	}
	for by, want := range map[string]string{ByName: "[B 2 6 6 2 A 1 1 1 1]", "i": "[7 2 7 6 2  1 0 0 1]"} {
		groups, _ := x.Group(t.Context(), x.Markers(), by)
		var got []any
		for _, g := range groups {
			got = append(got, g.Key, g.Count, g.Total, g.Longest, len(g.Markers))
		}
		prints(t, got, want)
	}
	prints(t, x.FieldKeys(x.Markers()), "[b d i l p s t tid u x]")
}

func realRecording(t testing.TB) *model.Profile {
	t.Helper()
	file, err := os.Open("../../../testdata/profiles/firefox-157.json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	p, err := gecko.Read(t.Context(), file, gecko.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// The figures are those of `profiler-cli thread markers` 0.10.0, less its Jank markers.
// Threads 0 and 3 have one more: three IPC messages share a number, and it shows only the first.
func TestRealRecordingAgreesWithTheFirefoxProfiler(t *testing.T) {
	x := NewIndex(realRecording(t))
	var counts []int
	for thread := range x.profile.Threads {
		recorded := filter(x.Markers(thread), func(m *Marker) bool { return m.first != noRow })
		counts = append(counts, len(Within(recorded, x.profile.Meta.Start, x.profile.Meta.End)))
	}
	prints(t, counts, "[13662 205 8 66 6050 1 5988 1 5983 2 5984 1 10473 1 14104 69]")
	groups, _ := x.Group(t.Context(), x.Markers(14), ByName)
	means := map[string]float64{"Reflow (sync)": 2.013567, "IPCIn": 1011.4632, "DOMEvent": 0.058657, "Awake": 204.913224}
	for _, g := range groups {
		if math.Abs(g.Total/float64(g.Count)-means[g.Key]) < 1e-4 {
			delete(means, g.Key)
		}
	}
	prints(t, means, "map[]")
	prints(t, len(x.Marks(14).LongTasks.Markers), "6")
}

// The content thread of a real recording, 70 times over, has a million markers.
func BenchmarkMillionMarkers(b *testing.B) {
	p := realRecording(b)
	one, many := p.Threads[14].Markers, &p.Threads[14].Markers
	*many = model.Markers{Types: one.Types, Strings: one.Strings}
	for turn := range 70 {
		many.Name, many.Phase = append(many.Name, one.Name...), append(many.Phase, one.Phase...)
		many.Category, many.Type = append(many.Category, one.Category...), append(many.Type, one.Type...)
		for row := range one.Len() {
			many.Start, many.End = append(many.Start, one.Start[row]+1e4*float64(turn)), append(many.End, one.End[row]+1e4*float64(turn))
			many.Payloads.Append(one.Payloads.At(row))
		}
	}
	x := NewIndex(p)
	markers := x.Markers(14)
	lanes := x.Lanes(markers)
	for name, work := range map[string]func(){
		"pair":                func() { NewIndex(p).Markers(14) },
		"search":              func() { _, _ = x.Search(b.Context(), markers, "reflow") },
		"search for a number": func() { _, _ = x.Search(b.Context(), markers, "2.38") },
		"range":               func() { Within(markers, 1e5, 6e5) },
		"group":               func() { _, _ = x.Group(b.Context(), markers, ByName) },
		"lanes":               func() { x.Lanes(markers) },
		"boxes": func() {
			for _, lane := range lanes {
				lane.Boxes(0, 7e5, 1500)
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
