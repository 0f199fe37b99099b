package chrome

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/crash"
	"tokay/internal/model/importtest"
	"tokay/internal/model/unpack"
	"tokay/model"
	"tokay/model/analysis/marker"
)

type readFunc func(*unpack.Content, bool) (*model.Profile, error)

func open(read readFunc, r io.Reader, salvage bool) (*model.Profile, error) {
	return unpack.Read(context.Background(), r, unpack.Options{}, func(content *unpack.Content) (*model.Profile, error) {
		return read(content, salvage)
	})
}

func mustOpen(t *testing.T, read readFunc, text string) *model.Profile {
	t.Helper()
	p, err := open(read, strings.NewReader(text), false)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// recording returns the text of the trace that testdata/record.mjs made.
func recording(t testing.TB) []byte {
	t.Helper()
	file, err := os.Open("testdata/page.json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	content, err := unpack.Open(t.Context(), file, unpack.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(content)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// samplesOf spells each sample as its time and its stack, with the line that each function was running.
func samplesOf(p *model.Profile, thread int) []string {
	var lines []string
	samples := &p.Threads[thread].Samples
	for row, stack := range samples.Stack {
		var names []string
		for ; stack != model.None; stack = p.Stacks.Parent[stack] {
			frame := p.Frames[p.Stacks.Frame[stack]]
			names = append(names, strings.TrimSuffix(fmt.Sprint(p.Funcs[frame.Func].Name, ":", frame.Line), ":0"))
		}
		slices.Reverse(names)
		lines = append(lines, fmt.Sprint(samples.Time[row], " ", strings.Join(names, ";")))
	}
	return lines
}

func markersOf(p *model.Profile) []string {
	var lines []string
	index := marker.NewIndex(p)
	for _, m := range index.Markers() {
		line := fmt.Sprintf("%s %s %v-%v", p.Threads[m.Thread].TID, m.Name, m.Start, m.End)
		if m.Incomplete {
			line += " incomplete"
		}
		for _, field := range index.Fields(m) {
			line += " " + field.Key + "=" + field.Value
		}
		lines = append(lines, line)
	}
	return lines
}

func equal(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

const smallProfile = `{"nodes":[
{"id":1,"callFrame":{"functionName":"(root)","url":"","lineNumber":-1,"columnNumber":-1},"children":[2,4,5]},
{"id":2,"callFrame":{"functionName":"","url":"a.js","lineNumber":0,"columnNumber":0},"children":[7]},
{"id":7,"callFrame":{"functionName":"f","url":"a.js","lineNumber":3,"columnNumber":9},"positionTicks":[{"line":6,"ticks":2}]},
{"id":4,"callFrame":{"functionName":"(garbage collector)"}},
{"id":5,"callFrame":{"functionName":"(idle)"}}],
"startTime":5000,"endTime":13000,"samples":[7,2,7,4,5,4],"timeDeltas":[1000,2000,-1000,2000,1000,3000]}`

func TestCPUProfile(t *testing.T) {
	p := mustOpen(t, ReadCPUProfile, smallProfile)
	equal(t, samplesOf(p, 0), "6 (anonymous);f:6", "7 (anonymous);f:6", "8 (anonymous)",
		"9 (anonymous);(garbage collector)", "10 (idle)", "13 (garbage collector)")
	want := model.Func{Name: "f", Kind: model.Script, Lib: model.None, File: "a.js", Line: 4, Column: 10}
	if !slices.Contains(p.Funcs, want) {
		t.Errorf("the functions are %v", p.Funcs)
	}
	if ms := p.SampleTimes()[0].At(5).Ms; ms != 3 {
		t.Errorf("the sample after a gap of 3 ms lasts %v", ms)
	}
}

func TestEachLineGetsItsTicks(t *testing.T) {
	for total := int32(1); total < 40; total++ {
		dealer := newLineDealer([]lineTicks{{1, total / 3}, {2, total - total/3}})
		counts := map[int32]int32{}
		for range total {
			counts[dealer.next()]++
		}
		if counts[1] != total/3 || counts[2] != total-total/3 {
			t.Errorf("%d ticks are dealt as %v", total, counts)
		}
	}
}

const chunkedTrace = `[
{"name":"ProfileChunk","ph":"P","id":"0x1","pid":1,"tid":9,"ts":9000,"args":{"data":{"cpuProfile":{
  "nodes":[{"id":3,"parent":2,"callFrame":{"functionName":"g","url":"a.js"}}],"samples":[3,8]},
  "timeDeltas":[1000,1000],"lines":[12,0]}}},
{"name":"ProfileChunk","ph":"P","id":"0x1","pid":1,"tid":9,"ts":9500,"args":{}},
{"name":"ProfileChunk","ph":"P","id":"0x1","pid":2,"tid":9,"ts":9000,"args":{"data":{"timeDeltas":[]}}},
{"name":"ProfileChunk","ph":"P","id":"0x1","pid":1,"tid":8,"ts":8000,"args":{"data":{"cpuProfile":{
  "nodes":[{"id":1,"callFrame":{"functionName":"(root)"}},{"id":2,"parent":1,"callFrame":{"functionName":"f"}}],
  "samples":[2]},"timeDeltas":[1000]}}},
{"name":"Profile","ph":"P","id":"0x1","pid":1,"tid":2,"ts":5001,"args":{"data":{"startTime":5000}}},
{"name":"Profile","ph":"P","id":"0x2","pid":1,"tid":2,"ts":6000,"args":{"data":{"startTime":6000,"cpuProfile":{
  "nodes":[{"id":1,"callFrame":{"functionName":"overlapping"}}],"samples":[1,1]},"timeDeltas":[1500,1500]}}},
{"name":"thread_name","ph":"M","pid":1,"tid":2,"args":{"name":"Worker"}}]`

func TestChunksAreJoinedByProcessAndID(t *testing.T) {
	p := mustOpen(t, ReadTrace, chunkedTrace)
	if len(p.Threads) != 1 || p.Threads[0].Name != "Worker" {
		t.Fatalf("the threads are %v", p.Threads)
	}
	equal(t, samplesOf(p, 0), "6 f", "7 f;g:12", "8 ", "9 overlapping")
	equal(t, p.Warnings, "some samples are left out, because the trace lacks the event that says whose they are",
		"some samples have no stack, because the file lacks their nodes")
}

const eventTrace = `{"otherData":{"a":[1]},"traceEvents":[
{"ph":"E","pid":1,"tid":1,"ts":4000,"args":{"n":2}},
{"ph":"B","name":"outer","pid":1,"tid":1,"ts":1000,"args":{"n":1,"m":0}},
{"ph":"B","name":"inner","pid":1,"tid":1,"ts":2000},
{"ph":"E","pid":1,"tid":1,"ts":3000},
{"ph":"X","name":"wh\u006fle","cat":"c","pid":1,"tid":"io","ts":"1500","dur":250.0,"tdur":7,"args":{"data":{"type":"x"}}},
{"ph":"b","name":"load","id":1,"pid":1,"tid":1,"ts":5000},
{"ph":"b","name":"load","id":2,"pid":1,"tid":1,"ts":6000},
{"ph":"e","name":"load","id":1,"pid":1,"tid":"io","ts":7000},
{"ph":"e","name":"load","id":2,"pid":1,"tid":1,"ts":8000},
{"ph":"I","name":"ready","cat":"blink.user_timing","pid":1,"tid":1,"ts":8500},
{"ph":"B","name":"unended","pid":1,"tid":1,"ts":9000},
{"ph":"i","name":"Screenshot","pid":1,"tid":1,"ts":10000,"args":{"snapshot":5}},
{"ph":"s","name":"flow","id":1,"pid":1,"tid":1,"ts":1000},
{"ph":"O","name":"Screenshot","pid":1,"tid":1,"ts":1000,"args":{"snapshot":"UklGRg=="}},
{}]}`

func TestEventsBecomeMarkers(t *testing.T) {
	p := mustOpen(t, ReadTrace, eventTrace)
	equal(t, markersOf(p), "1 outer 1-4 n=2 m=0", "io whole 1.5-1.75 Type=x cpuTimeUs=7 category=c", "1 inner 2-3",
		"1 load 5-7", "1 load 6-8", "1 ready 8.5-8.5 name=ready entryType=mark", "1 unended 9-10 incomplete",
		"1 Screenshot 10-10 snapshot=5")
	equal(t, p.Warnings, "some screenshots are left out, because they are no JPEG or PNG images",
		"events without a time (1) are left out")
}

func TestSourceMapsAndDate(t *testing.T) {
	p := mustOpen(t, ReadTrace, `{"metadata":{"startTime":"2024-01-02T03:04:05.000Z",
		"sourceMaps":[{"url":"a.js","sourceMap":{}}]},"traceEvents":[{"ph":"X","ts":7000,"dur":1},
		{"ph":"X","name":"ScriptCatchup","ts":7000,"args":{"data":{"url":"b.js","sourceMapUrl":"b.map"}}}]}`)
	want := []model.Source{{File: "a.js", SourceMapURL: "data:application/json;base64,e30="}, {File: "b.js", SourceMapURL: "b.map"}}
	date, _ := p.Date()
	if !slices.Equal(p.Sources, want) || date != 1704164645000 {
		t.Errorf("the sources are %v, and the date is %v", p.Sources, date)
	}
}

// The expected figures were read from the file's JSON.
func TestRealPage(t *testing.T) {
	p := mustOpen(t, ReadTrace, string(recording(t)))
	main := slices.IndexFunc(p.Threads, func(thread model.Thread) bool { return thread.Name == "CrRendererMain" })
	index := marker.NewIndex(p)

	var requests []string
	for _, r := range index.Requests() {
		requests = append(requests, fmt.Sprint(strings.TrimPrefix(r.URL, "http://127.0.0.1:8000"), " ", r.Outcome, " ", r.Bytes))
	}
	equal(t, slices.Delete(requests, 3, 9), "/ finished 346", "/slow.css finished 269", "/app.js finished 1941",
		"/moved redirected 0", "/target.json finished 175", "/broken failed 0")

	var milestones []string
	for _, m := range index.Milestones(main) {
		milestones = append(milestones, fmt.Sprintf("%s %.3f", m.Kind, m.SinceNavigation))
	}
	equal(t, milestones, "FirstContentfulPaint 846.142", "LargestContentfulPaint 1413.947",
		"DOMContentLoaded 2700.915", "Load 2701.134")

	screenshots := index.Screenshots()[0].Markers
	if len(screenshots) != 5 || !bytes.HasPrefix(index.Image(screenshots[0]), []byte("\xff\xd8")) {
		t.Errorf("there are %d screenshots", len(screenshots))
	}
	if count := len(index.Marks(main).LongTasks.Markers); count != 10 {
		t.Errorf("there are %d long tasks", count)
	}
	// The task that ran priceOrders states a CPU time of 184,913 µs.
	samples := &p.Threads[main].Samples
	used := 0.0
	for row, time := range samples.Time {
		if time > 1707072.402 && time < 1707072.402+1305.130 {
			used += samples.CPU[row]
		}
	}
	if math.Abs(used-184913) > 2000 {
		t.Errorf("the task's samples used %v µs", used)
	}
}

func TestLayoutOfTheTextMakesNoDifference(t *testing.T) {
	text := recording(t)
	indented := jsontext.Value(text).Clone()
	err := indented.Indent()
	if err != nil {
		t.Fatal(err)
	}
	windows := bytes.ReplaceAll(indented, []byte("\n"), []byte("\r\n"))
	got, err := open(ReadTrace, iotest.HalfReader(bytes.NewReader(windows)), false)
	if err != nil {
		t.Fatal(err)
	}
	want := mustOpen(t, ReadTrace, string(text))
	if !slices.Equal(markersOf(got), markersOf(want)) || !reflect.DeepEqual(got.Stacks, want.Stacks) {
		t.Error("the indented file gives another profile")
	}
}

func TestEveryCutIsReported(t *testing.T) {
	for text, read := range map[string]readFunc{eventTrace: ReadTrace, smallProfile: ReadCPUProfile} {
		for size := range len(text) {
			for _, padding := range []string{"", "\x00\x00\x00"} {
				_, err := open(read, strings.NewReader(text[:size]+padding), false)
				if !errors.Is(err, unpack.ErrCutOff) {
					t.Fatalf("%q gives the error %v", text[:size]+padding, err)
				}
			}
		}
	}
}

func TestSalvage(t *testing.T) {
	before, _, _ := strings.Cut(eventTrace, `"dur"`)
	p, err := open(ReadTrace, strings.NewReader(before), true)
	if err != nil || !strings.Contains(p.Warnings[0], "cut off") {
		t.Fatalf("got %v and the error %v", p, err)
	}
	equal(t, markersOf(p), "1 outer 1-4 n=2 m=0", "1 inner 2-3")

	p, err = open(ReadCPUProfile, strings.NewReader(strings.TrimSuffix(smallProfile, "00,-1000,2000,1000,3000]}")), true)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, samplesOf(p, 0), "6 (anonymous);f:6")
}

func TestArrayNeedsNoClosingBracket(t *testing.T) {
	for _, end := range []string{"", ",\n", ",]"} {
		equal(t, markersOf(mustOpen(t, ReadTrace, `[{"ph":"i","name":"a","tid":1,"ts":0}`+end)), "1 a 0-0")
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		read       readFunc
		text, want string
	}{
		{ReadTrace, `[{"ph":"i","ts":01}]`, "byte 17: invalid JSON"},
		{ReadTrace, `[{"ph":"i","ts":1}] x`, "byte 20: invalid JSON"},
		{ReadTrace, `{"traceEvents":[]}`, "no event"},
		{ReadTrace, `[{"args":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}]", "200 levels"},
		{ReadTrace, `[{"name":"Profile","ph":"P","ts":1,"args":{"timeDeltas":["a"]}}]`, `at "/timeDeltas"`},
		{ReadCPUProfile, `{"nodes":[{"id":1,"parent":2},{"id":2,"parent":1}],"samples":[1],"timeDeltas":[1]}`, "own callers"},
		{ReadCPUProfile, `{"nodes":[],"samples":[1,1],"timeDeltas":[1]}`, "2 samples, but times for 1"},
		{ReadCPUProfile, `{"nodes":[]}`, "no samples"},
	} {
		_, err := open(c.read, strings.NewReader(c.text), true)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s gives the error %v, want %q", c.text, err, c.want)
		}
	}
}

func fuzz(f *testing.F, read readFunc, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := open(read, strings.NewReader(text), true)
		if crash.Find(err) != nil || err != nil && strings.Contains(err.Error(), "inconsistent") {
			t.Fatal(err)
		}
		if err != nil {
			return
		}
		for _, thread := range p.Threads {
			for row := range thread.Markers.Len() {
				payload := jsontext.Value(thread.Markers.Payloads.At(row))
				if !payload.IsValid(lenient) {
					t.Fatalf("a payload is %q", payload)
				}
			}
		}
		markersOf(p)
	})
}

const pageTrace = `[{"name":"navigationStart","ph":"R","ts":1,"args":{"frame":"A"}},
{"name":"CommitLoad","ph":"X","ts":2,"dur":1,"args":{"data":{"frame":"A","url":"http://a/"}}},
{"name":"thread_name","ph":"M","args":{"name":"CrRendererMain"}},
{"name":"RunTask","ph":"X","ts":2,"dur":60000,"tts":1,"tdur":5},
{"name":"MarkLoad","ph":"I","ts":3,"args":{"data":{"frame":"A"}}},
{"name":"ResourceSendRequest","ph":"I","ts":3,"args":{"data":{"requestId":"1","frame":"A","url":"b"}}},
{"name":"ResourceReceiveResponse","ph":"I","ts":4,"args":{"data":{"requestId":"1","timing":{"requestTime":1,"dnsEnd":2}}}},
{"name":"ResourceFinish","ph":"I","ts":5,"args":{"data":{"requestId":"1","finishTime":1}}}]`

func FuzzTrace(f *testing.F)      { fuzz(f, ReadTrace, chunkedTrace, eventTrace, pageTrace) }
func FuzzCPUProfile(f *testing.F) { fuzz(f, ReadCPUProfile, smallProfile) }

// FuzzScanner holds the scanner against a general decoder.
func FuzzScanner(f *testing.F) {
	f.Add(`{"args":{"data":{"a":[-0.5e+3,true,null,"\u00e9\n"]}}, "b" : {}}`)
	f.Fuzz(func(t *testing.T, input string) {
		text := []byte(input)
		if strings.Count(input, "[")+strings.Count(input, "{") > maxDepth {
			t.Skip()
		}
		var e eventScanner
		end := e.scan(text, skipSpace(text, 0))
		isValid := skipSpace(text, end) == len(text)
		if isValid != jsontext.Value(text).IsValid(lenient) {
			t.Fatalf("the scanner takes %q for valid: %v", text, isValid)
		}
	})
}

func BenchmarkTrace(b *testing.B) {
	text := recording(b)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := open(ReadTrace, bytes.NewReader(text), false)
		if err != nil {
			b.Fatal(err)
		}
	}
}

func TestTheFirstDamagedChunkIsTheOneReported(t *testing.T) {
	chunk := func(data string) string {
		return `{"name":"ProfileChunk","ph":"P","ts":1,"id":1,"args":{"data":` + data + `}}`
	}
	// The first one takes longest to decode.
	slow := chunk(`{"timeDeltas":[` + strings.Repeat("1,", 100_000) + `1],"lines":"none"}`)
	file := "[" + slow + strings.Repeat(","+chunk(`{"columns":"none"}`), 20) + "]"
	_, err := importtest.Read(t, []byte(file), func(content *unpack.Content) (*model.Profile, error) {
		return ReadTrace(content, false)
	})
	if err == nil || !strings.Contains(err.Error(), "/lines") {
		t.Errorf("got the error %v", err)
	}
}
