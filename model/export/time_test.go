package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"tokay/model/analysis"
)

// recordingOf returns a raw profile that states an interval of 1 ms. Each thread is given as its table of
// samples, whose stacks 0 and 1 are "work" and "wait".
func recordingOf(t *testing.T, product string, tables ...string) *sample {
	var threads []string
	for _, table := range tables {
		threads = append(threads, `{"name":"T","stringTable":["work","wait"],
			"frameTable":{"schema":{"location":0},"data":[[0],[1]]},
			"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0],[null,1]]},"samples":`+table+`}`)
	}
	const text = `{"meta":{"version":36,"interval":1,"product":%q},"libs":[],"threads":[%s]}`
	return open(t, fmt.Appendf(nil, text, product, strings.Join(threads, ",")))
}

func weighted(unit, rows string) string {
	return `{"weightType":"` + unit + `","schema":{"stack":0,"time":1,"weight":2},"data":[` + rows + `]}`
}

func (s *sample) selfTimes(t *testing.T, query analysis.Query) map[string]float64 {
	view, err := analysis.New(s.Profile, s.symbols).View(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	list, _ := view.FunctionList(t.Context())
	times := map[string]float64{}
	for _, row := range list {
		times[row.Function.Name] += row.SelfMs
	}
	return times
}

func sameTimes(t *testing.T, what string, got, want map[string]float64) {
	t.Helper()
	for _, names := range []map[string]float64{got, want} {
		for name := range names {
			if math.Abs(got[name]-want[name]) > 0.001 {
				t.Fatalf("%s: %s has %v ms, want %v", what, name, got[name], want[name])
			}
		}
	}
}

func TestARangeCutsTheRunsAtItsEdges(t *testing.T) {
	// Each works for 100 ms, waits for 900 ms, and works for 200 ms.
	for name, s := range map[string]*sample{
		"from the start": recordingOf(t, "Ruby/Vernier", weighted("samples", "[0,0,10],[1,100,90],[0,1000,20]")),
		"to the end":     recordingOf(t, "demo", weighted("samples", "[0,0,1],[0,99,99],[1,999,900],[0,1199,200]")),
		"durations":      recordingOf(t, "demo", weighted("tracing-ms", "[0,0,100],[1,100,900],[0,1000,200]")),
		"durations, end": recordingOf(t, "demo", weighted("tracing-ms", "[0,100,100],[1,1000,900],[0,1200,200]")),
	} {
		for span, want := range map[analysis.Range]map[string]float64{
			{}:                     {"work": 300, "wait": 900},
			{Start: 200, End: 600}: {"wait": 400},
			{Start: 50, End: 300}:  {"work": 50, "wait": 200},
			{Start: 70, End: 1030}: {"work": 60, "wait": 900},
		} {
			reopened := s.reopen(t, Options{Range: span})
			sameTimes(t, fmt.Sprint(name, span), reopened.selfTimes(t, analysis.Query{}), want)
		}
		if s.Meta.Start != 0 || math.Abs(s.Meta.End-1200) > 1 {
			t.Errorf("%s: the profile lasts from %v to %v ms", name, s.Meta.Start, s.Meta.End)
		}
	}
}

func TestExportsReopenWithTheSameTimes(t *testing.T) {
	stamps := func(gap int) string {
		var rows []string
		for row := range 20 {
			rows = append(rows, fmt.Sprintf("[0,%d]", row*gap))
		}
		return `{"schema":{"stack":0,"time":1},"data":[` + strings.Join(rows, ",") + `]}`
	}
	// Alone, the thread that wakes every 16 ms would look as if that were the interval.
	perf := recordingOf(t, "perf", stamps(1), stamps(16))
	firefox := load(t, recordings+"firefox-esr-153.json.gz").named()
	want := firefox.selfTimes(t, analysis.Query{Threads: []int{8}})
	for _, format := range []Format{Processed, Gecko} {
		reopened := perf.reopen(t, Options{Format: format, Threads: []int{1}, Remove: everything})
		sameTimes(t, string(format), reopened.selfTimes(t, analysis.Query{}), map[string]float64{"work": 20})
		reopened = firefox.reopen(t, Options{Format: format, Threads: []int{8}})
		sameTimes(t, string(format), reopened.selfTimes(t, analysis.Query{}), want)
	}
}

func TestTreeFormatsHoldTime(t *testing.T) {
	late := recordingOf(t, "Firefox", `{"schema":{"stack":0,"time":1},"data":[[0,0],[0,1],[1,9]]}`)
	holds(t, late.export(t, Options{Format: SVG}), `wait (1 samples, 8 ms, 80.00%)</title><rect x="0.00" y="0" width="960.00"`)
	holds(t, late.export(t, Options{Format: Speedscope}), `"unit":"milliseconds"`, `"weights":[2,8]`)
	parsed, err := profile.ParseData(late.export(t, Options{Format: Pprof}))
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(parsed.SampleType[0].Type, parsed.SampleType[1].Type, parsed.Sample[0].Value, parsed.Sample[1].Value)
	sameLines(t, []string{got}, "sampleswall[1 8000000] [2 2000000]")
}

func TestOnlySpeedscopeHoldsSeveralUnits(t *testing.T) {
	s := recordingOf(t, "demo", weighted("samples", "[0,0,1]"), weighted("bytes", "[1,0,4096]"))
	for _, format := range []Format{Folded, Pprof, SVG} {
		err := Write(t.Context(), io.Discard, s.Profile, nil, Options{Format: format})
		if !errors.Is(err, analysis.ErrMixedUnits) {
			t.Errorf("%s: got %v", format, err)
		}
	}
	var file struct {
		Profiles []struct {
			Unit    string
			Samples [][]int
			Weights []float64
		}
	}
	if err := json.Unmarshal(s.export(t, Options{Format: Speedscope}), &file); err != nil {
		t.Fatal(err)
	}
	sameLines(t, []string{fmt.Sprint(file.Profiles)}, "[{milliseconds [[0]] [1]} {bytes [[1]] [4096]}]")
}

func TestTheFirstSamplingNoteStillOpens(t *testing.T) {
	s := open(t, []byte(`{"meta":{"version":36,"interval":1,"tokaySampling":{"version":1,"threads":[
		{"tick":10,"wallClock":true,"runs":true,"stampedAtStart":true,"hasCPU":false}]}},"libs":[],
		"threads":[{"name":"T","stringTable":["work","wait"],"frameTable":{"schema":{"location":0},"data":[[0],[1]]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0],[null,1]]},
		"samples":{"schema":{"stack":0,"time":1},"data":[[0,0],[1,70]]}}]}`))
	sameTimes(t, "version 1", s.selfTimes(t, analysis.Query{}), map[string]float64{"work": 70, "wait": 10})
}
