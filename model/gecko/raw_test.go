package gecko

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"tokay/model"
)

const someID = "AAAAAAAABBBBCCCCDDDDEEEEEEEEEEEE0"

func fixture(t testing.TB, name string) string { return fileText(t, "testdata/"+name+".json") }

func leafFrame(p *model.Profile, stack model.StackID) model.Frame {
	return p.Frames[p.Stacks.Frame[stack]]
}

func TestRawSamples(t *testing.T) {
	p := mustRead(t, fixture(t, "gecko-36"))
	s := p.Threads[0].Samples
	equal(t, "stacks", spellStacks(p, s.Stack),
		"(root);firefox+0x10 | (root);firefox+0x10^;run | (root);firefox+0x10^;0x9000 |  | (root);Element.click;firefox+0x10")
	prints(t, "columns", []any{s.Time, s.CPU, s.EventDelay, s.Weight, s.Unit},
		"[[10 12 14 16 18] [NaN 500 700 NaN NaN] [NaN 1.5 0 NaN NaN] [] samples]")

	script := leafFrame(p, s.Stack[1])
	equal(t, "frame", script, model.Frame{
		Func: script.Func, Lib: model.None, Line: 9, Column: 2, Category: 2, Subcategory: 1, InnerWindowID: 12884901889,
	})
	equal(t, "script", p.Funcs[script.Func], model.Func{
		Name: "run", Kind: model.Script, Lib: model.None, File: "app.js", SourceID: "second", Line: 7, Column: 1,
	})
	equal(t, "address in no library", p.Funcs[leafFrame(p, s.Stack[2]).Func].Kind, model.Unnamed)
	equal(t, "label", p.Funcs[leafFrame(p, p.Stacks.Parent[s.Stack[4]]).Func].RelevantForJS, true)
}

func TestRawMarkersAndAllocations(t *testing.T) {
	p := mustRead(t, fixture(t, "gecko-36"))
	thread := &p.Threads[0]
	equal(t, "markers", spellMarkers(p, &thread.Markers), `Step 0 10-10
Step 1 11-13 {"type":"Text","name":0} by (root);firefox+0x10^ at 11
Step 3 15-15 {"type":"Text"} by (root);Element.click at 15
Step 2 17-17 {"type":"Error","stack":"größer.js:1","cause":{"why":[1,2]}}`)
	equal(t, "type", typeOf(&thread.Markers, 3), "Error")
	js, native := thread.JSAllocations, thread.NativeAllocations
	prints(t, "JS", []any{spellStacks(p, js.Stack), js.Time, js.Weight, js.Unit}, "[(root);firefox+0x10^;run [12] [64] bytes]")
	prints(t, "native", []any{spellStacks(p, native.Stack), native.Weight}, "[(root);firefox+0x10^ [-32]]")
}

func TestChildProcessSharesTheAxisAndTheLibraries(t *testing.T) {
	p := mustRead(t, fixture(t, "gecko-36"))
	parent, child := &p.Threads[0], &p.Threads[1]
	prints(t, "lifetimes", []float64{child.Start, child.End, child.ProcessStart, child.ProcessEnd, parent.End}, "[100 109 100 130 +Inf]")
	prints(t, "samples", child.Samples.Time, "[105]")
	equal(t, "markers", spellMarkers(p, &child.Markers), "(root) 1 105-106 {} by (root) at 105")
	equal(t, "shift", child.Markers.TimeShift, 100)
	prints(t, "counters", p.Counters, "[{malloc Memory Bytes 2 1 [101 102] [100 -40] [2 0] [] }]")
	prints(t, "paused", []any{parent.Paused, child.Paused}, "[[{20 +Inf profiler-paused}] []]")
	prints(t, "span", []float64{p.Meta.Start, p.Meta.End}, "[10 107]")

	equal(t, "libraries", len(p.Libs), 1)
	prints(t, "mappings", p.Libs[0].Mappings, "[{1 4096 8192 0} {2 65536 69632 0}]")
	equal(t, "addresses", len(p.Libs[0].Addresses), 2)
	equal(t, "frame", leafFrame(p, child.Samples.Stack[0]), leafFrame(p, parent.Samples.Stack[0]))
}

func TestRawDescriptions(t *testing.T) {
	p := mustRead(t, fixture(t, "gecko-36"))
	m := p.Meta
	prints(t, "meta", []any{m.Format, m.Version, m.Product, m.StackWalk, m.CPUUnit, m.Features, m.Extensions, string(m.Rest["toolkit"])},
		`[gecko 36 Firefox true ns [js] [{a@b Blocker moz-extension://1/}] "gtk"]`)
	prints(t, "pages", p.Pages, "[{1 12884901889 0 https://example.test/ true }]")
	text := p.Schemas[0]
	prints(t, "schemas", []any{len(p.Schemas), text.Description, text.Display, string(text.Rest["isStackBased"])}, "[2 Some text [marker-table] true]")
	prints(t, "fields", text.Fields, "[{name Details unique-string [] false []} {rows  table [{ Size bytes [] false []}] false []}]")
}

func TestGecko3(t *testing.T) {
	p := mustRead(t, fixture(t, "gecko-3"))
	lib := p.Libs[0]
	prints(t, "library", []any{lib.Name, lib.Path, lib.DebugName, lib.ID, lib.HasNamedFuncs, len(p.Libs)},
		`[xul.dll C:\Firefox\xul.dll xul.pdb 7F0D1FE71D110A1D4C4C44205044422E1A true 1]`)
	main, content := &p.Threads[0], &p.Threads[1]
	equal(t, "stack", spellStacks(p, main.Samples.Stack), "setTimeout;get Node.firstChild;js::GC;Paint();xul.dll+0x10")
	var facts []any
	for _, frame := range p.Frames[:3] {
		facts = append(facts, p.Categories[frame.Category].Name, p.Funcs[frame.Func].RelevantForJS)
	}
	prints(t, "labels", facts, "[Other true JavaScript true GC / CC false]")
	equal(t, "markers", spellMarkers(p, &main.Markers), `Paint 2 1-1 {"type":"tracing","interval":"start"}
Paint 3 2-2 {"type":"tracing","interval":"end"}
Paint 1 3-4 {"type":"GC","startTime":3,"endTime":4}
DOMEvent 1 5-5 {"type":"DOMEvent","eventType":"click","startTime":5,"endTime":5}
Paint 0 6-6`)
	equal(t, "event's type", typeOf(&main.Markers, 3), "DOMEvent")
	// The parent's libraries do not apply to the child's address.
	prints(t, "child", []any{content.Name, content.ProcessType, content.Samples.Time, spellStacks(p, content.Samples.Stack)},
		"[GeckoMain tab [11] 0x2010]")
}

func TestGecko2(t *testing.T) {
	p := mustRead(t, fixture(t, "gecko-2"))
	main, plugin := &p.Threads[0], &p.Threads[1]
	equal(t, "stacks", spellStacks(p, main.Samples.Stack), "(root);libxul.so+0x10^;f | (root);libxul.so+0x10 | ")
	prints(t, "columns", []any{main.Name, main.Samples.Time, main.Samples.Responsiveness}, "[Main [100 110 130] [2 NaN NaN]]")
	equal(t, "line", leafFrame(p, main.Samples.Stack[0]).Line, 4)
	equal(t, "markers", spellMarkers(p, &main.Markers), "Shot 0 110-110\nLoad 0 110-110 {\"url\":\"x\"}\nLate 0 140-140")
	prints(t, "plugin", []any{plugin.ProcessType, plugin.Samples.Time}, "[plugin [0 10]]")
}

const cleopatraLines = "m-Start\r\ns-(root)\r\nc-0x10\r\nl-leaf\r\nt-3.5\r\nr-2\r\nx-other\r\ns-(root)\r\n"

func TestWrappers(t *testing.T) {
	const thread = `{"samples":[{"frames":["%s"]}]}`
	for name, c := range map[string]struct{ text, want string }{
		"sample array": {fixture(t, "cleopatra"), "[cleopatra 2 main;Timer::Fire | main;Run();2 [7 12] Click 0 7-7]"},
		"text":         {cleopatraLines, "[cleopatra 0 (root);0x10;leaf | (root) [3.5 4.5] Start 0 3.5-3.5]"},
		"wrapped text": {
			`{"format":"profileStringWithSymbolicationTable,1","symbolicationTable":{"0x10":"f (in a)"},"profileString":"s-r\nc-0x10"}`,
			"[cleopatra 0 r;f [0] ]",
		},
		"threads by index": {
			fmt.Sprintf(`{"meta":{"version":1},"profileJSON":{"meta":{"version":2},"threads":{"10":`+thread+`,"9":`+thread+`}}}`, "b", "a"),
			"[cleopatra 2 a [0] ]",
		},
		"DevTools": {
			fmt.Sprintf(`{"markers":[{"name":"x"}],"profile":{"meta":{"version":2},"threads":[`+thread+`]},"version":7}`, "a"),
			"[gecko 2 a [0] ]",
		},
	} {
		p := mustRead(t, c.text)
		first := &p.Threads[0]
		got := []any{p.Meta.Format, p.Meta.Version, spellStacks(p, first.Samples.Stack), first.Samples.Time, spellMarkers(p, &first.Markers)}
		prints(t, name, got, c.want)
	}
}

func TestAddressSpaces(t *testing.T) {
	const split = `{"start":8192,"end":12288,"offset":512,"name":"/x.so"},{"start":4096,"end":8192,"offset":0,"name":"/%s.so"}`
	for name, c := range map[string]struct {
		version  int
		libs, pc string
		want     []model.Address
	}{
		"later mapping of a library": {3, fmt.Sprintf(split, "x"), "0x2010", []model.Address{{Value: 0x1010}}},
		"mapping without its first":  {3, fmt.Sprintf(split, "y"), "0x2010", []model.Address{{Value: 0x10, Offset: 512, Space: model.FileOffset}}},
		"load bias":                  {4, fmt.Sprintf(split, "x"), "0x2010", []model.Address{{Value: 0x10, Offset: 512, Space: model.Biased}}},
		"the end is outside":         {4, fmt.Sprintf(split, "x"), "0x3000", nil},
		"unknown start":              {4, `{"start":-1,"end":4096,"name":"x"}`, "0x10", nil},
		"past an inner mapping":      {4, `{"start":1,"end":99,"name":"x"},{"start":2,"end":4,"name":"y"}`, "0x11", []model.Address{{Value: 0x10}}},
		"all 64 bits": {
			4, `{"start":18446744073699065857,"end":18446744073699069952,"name":"x"}`, "0xffffffffff600011", []model.Address{{Value: 0x10}},
		},
	} {
		p := mustRead(t, fmt.Sprintf(`{"meta":{"version":%d},"libs":[%s],"threads":[{"samples":[{"frames":[%q]}]}]}`, c.version, c.libs, c.pc))
		prints(t, name, p.Libs[0].Addresses, fmt.Sprint(c.want))
	}
}

func TestNormalID(t *testing.T) {
	for written, want := range map[string]string{
		strings.ToLower(someID):                  someID,
		"aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee":   someID,
		"aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee-a": someID[:32] + "A",
		someID[:32] + "00000010":                 someID[:32] + "10",
		strings.Repeat("0", 33):                  "",
	} {
		equal(t, written, normalID(written), want)
	}
}

func TestOldCounters(t *testing.T) {
	const table = `{"id":0,"samples":{"schema":{"time":0,"number":1,"count":2},"data":[[1,2,3]]}}`
	for groups, want := range map[string]string{table: "[{c   4 0 [1] [3] [2] [] }]", "[" + table + "]": "[{c   4 0 [1] [3] [2] [] }]", "[]": "[]"} {
		p := mustRead(t, `{"threads":[{"pid":4}],"counters":[{"name":"c","sample_groups":`+groups+`}]}`)
		prints(t, groups, p.Counters, want)
	}
}

func TestDeepStack(t *testing.T) {
	const depth = 30_000
	rows := []string{"[null,0]"}
	for row := range depth - 1 {
		rows = append(rows, fmt.Sprintf("[%d,0]", row))
	}
	p := mustRead(t, fmt.Sprintf(`{"threads":[{"stringTable":["f"],"frameTable":{"schema":{"location":0},"data":[[0]]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[%s]},"samples":{"schema":{"stack":0},"data":[[%d]]}}]}`,
		strings.Join(rows, ","), depth-1))
	equal(t, "depth", len(lookups(p, p.Threads[0].Samples.Stack[0])), depth)
	equal(t, "end", p.Threads[0].End, math.Inf(1))
}

func TestNamedInFirefox(t *testing.T) {
	for location, want := range map[string]bool{"Paint()": true, "Paint() (in libxul.so)": false} {
		p := mustRead(t, `{"meta":{"presymbolicated":true},"threads":[{"samples":[{"frames":["`+location+`"]}]}]}`)
		equal(t, location, p.Meta.NamedInFirefox, want)
	}
}
