package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/crash"
	"tokay/internal/model/counter"
	"tokay/internal/racetest"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/gecko"
)

var (
	handMadeSamples = []string{
		"10 samples 1.00 (root);outer_10(int);inlined 1",
		"10 samples 2.00 (root);outer_f(int);inlined;pay 1",
		"10 samples 3.00 (root);0x20 1",
		"10 samples 4.00 (root);0x20 1",
		"10 samples 5.00 (root);outer_f(int);inlined;Load file:///home/someone/page.html 1",
		"10 samples 6.00  1",
		"10 bytes 4.00 (root);outer_f(int);inlined 64",
		"11 samples 101.00 a;b\n<i>&\x1b[2J 1",
	}
	handMadeMarkers = []string{
		"Reflow 1-4 because from (root);outer_f(int);inlined",
		"Other 2-2 what: diary.txt, site: intranet",
		`Other 2-2 deep.list: [{"https://keys.example/k":"read C:\\Users\\Some One\\notes.txt"}], lookup: cdn.shop.example`,
		"CompositorScreenshot 3-7 ×",
		"Other 5-6",
		"Load 1: https://shop.example/a 101-105 https://shop.example/a",
		"child only 103-103 child only",
	}
	recordingFormats = []Format{Processed, Gecko}
)

func TestRecordingFormatsKeepSamplesAndMarkers(t *testing.T) {
	for _, format := range recordingFormats {
		t.Run(string(format), func(t *testing.T) {
			again := handMade(t).reopen(t, Options{Format: format})
			sameLines(t, again.samples(), handMadeSamples...)
			sameLines(t, again.markers(), handMadeMarkers...)
		})
	}
}

func TestRealRecordingsSurviveExport(t *testing.T) {
	for name, formats := range map[string][]Format{"firefox-157.json.gz": recordingFormats, "firefox-esr-153-processed-75.json.gz": {Processed}} {
		t.Run(name, func(t *testing.T) {
			if len(formats) > 1 {
				racetest.Skip(t, "one large export is enough to run the goroutines")
			}
			t.Parallel()
			s := load(t, recordings+name).named()
			samples, markers := s.samples(), s.markers()
			for _, format := range formats {
				again := s.reopen(t, Options{Format: format})
				sameLines(t, again.samples(), samples...)
				sameLines(t, slices.Sorted(slices.Values(again.markers())), slices.Sorted(slices.Values(markers))...)
				if len(again.Counters) != len(s.Counters) || len(again.Pages) != len(s.Pages) || len(again.Libs) != len(s.Libs) {
					t.Errorf("%s: counters, pages or libraries were lost", format)
				}
			}
		})
	}
}

func TestProcessedHasWhatTheFirefoxProfilerExpects(t *testing.T) {
	text := handMade(t).export(t, Options{})
	if !jsontext.Value(text).IsValid() {
		t.Error("not valid JSON")
	}
	holds(t, text, `"preprocessedProfileVersion":61`, `"symbolicated":true`, `"toolkit":"gtk"`, `"isStackBased":true`,
		`"pid":"11"`, `"tid":11`, `"usedInnerWindowIDs":[7]`, `"inlineDepth":[0,0,1,0,1,`, `"cause":{"stack":4,"time":0.5,"tid":10}`,
		`"phase":[2,0,0,0,3,1]`, `"startTime":102,"endTime":105,"responseStart":104`, `"mmu_20ms":0.5,"phase_times":{"mark":1500}`,
		`"threadCPUDelta":[0,900,null`, `"count":[100,-20]`, `"baseURL":["moz-extension://4b1d-77/"]`)
	holds(t, load(t, "testdata/raw.json").export(t, Options{}), `"symbolicated":false`)
}

func TestExportOfAnExportIsTheSame(t *testing.T) {
	s := handMade(t)
	s.symbols[0].ForcedFile, s.symbols[0].Bias = "/builds/other/libxul.so", -0x10
	first := s.reopen(t, Options{})
	second := first.reopen(t, Options{})
	sameLines(t, second.samples(), handMadeSamples...)
	if !bytes.Equal(second.source, second.export(t, Options{})) {
		t.Error("a third export differs from the second")
	}
	if n := bytes.Count(second.source, []byte("Symbols chosen by hand in Tokay")); n != 1 {
		t.Errorf("the fixes are listed %d times", n)
	}
}

// The fixture was written by the first release, and is never made anew.
func TestFirstStoredVersionOpensWhole(t *testing.T) {
	s := load(t, "testdata/export-v1.json")
	sameLines(t, s.samples(), handMadeSamples...)
	sameLines(t, s.markers(), handMadeMarkers...)
	var libs []string
	for _, lib := range s.Libs {
		libs = append(libs, fmt.Sprint(lib.Path, " ", lib.Addresses))
	}
	sameLines(t, libs,
		fmt.Sprint("/opt/My Firefox/libxul.so ", []model.Address{{Value: 0x10}, {Value: 0xf, Return: true, SteppedBack: true}}),
		fmt.Sprint("/first/libz.so ", []model.Address{{Value: 0x20, Space: model.FileOffset}}),
		fmt.Sprint("/second/libz.so ", []model.Address{{Value: 0x20, Space: model.RelativeOrLinked}}))
	saved := s.Libs[0].Saved
	sameLines(t, []string{fmt.Sprint(saved.Settled, saved.ForcedFile, saved.Bias), fmt.Sprint(saved.Locations[0]), fmt.Sprint(s.Counters[0].Count), s.Pages[1].URL},
		"true/builds/other/libxul.so-16",
		"{16 true 0 256 [{outer_10(int) _Z5outeri /build/src/outer.cpp 3 { 0 0 0}} {inlined inlined src/inlined.h 40 { 0 0 0}}]}",
		"[100 -20]", "about:reader?url=other")
}

func TestFixesAreNoted(t *testing.T) {
	s := handMade(t)
	s.symbols[0].ForcedFile, s.symbols[0].Bias = "/builds/other/libxul.so", -0x10
	s.Libs[1].Addresses[0].Space = model.FileOffset
	holds(t, s.export(t, Options{}),
		`"tokay":{"version":1,"settled":true,"forcedFile":"/builds/other/libxul.so","bias":-16,"fileOffsets":false}`,
		`"tokay":{"version":1,"settled":false,"forcedFile":"","bias":0,"fileOffsets":true}`)
	for _, format := range recordingFormats {
		holds(t, s.export(t, Options{Format: format}), "Forced match", "Addresses moved by -0x10")
	}
}

func TestChosenThreadsAndRange(t *testing.T) {
	for _, format := range recordingFormats {
		t.Run(string(format), func(t *testing.T) {
			child := handMade(t).reopen(t, Options{Format: format, Threads: []int{1}})
			sameLines(t, child.samples(), handMadeSamples[7])
			sameLines(t, child.markers(), handMadeMarkers[5:]...)
			lacks(t, child.source, "outer_", "because", "U0NSRUVO", "pay")

			part := handMade(t).reopen(t, Options{Format: format, Threads: []int{0}, Range: analysis.Range{Start: 2.5, End: 4}})
			sameLines(t, part.samples(), handMadeSamples[2])
			sameLines(t, part.markers(), handMadeMarkers[0], "CompositorScreenshot 3-4 ×")
			freed := counter.NewSums(&part.Counters[0]).Over(analysis.Range{Start: part.Meta.Start, End: part.Meta.End})
			sameLines(t, []string{fmt.Sprint(part.Meta.Start, part.Meta.End, freed.Rows, freed.Total)}, "2.5 4 1 -20")
			lacks(t, part.source, "child only", "about:reader", "diary", "page.html", "outer_10", "intranet")
		})
	}
	lacks(t, handMade(t).export(t, Options{Threads: []int{1}}), "libxul", "cart", "malloc")
}

func TestDeepStack(t *testing.T) {
	const depth = 30_000
	rows := []string{"[null,0]"}
	for prefix := range depth - 1 {
		rows = append(rows, fmt.Sprintf("[%d,0]", prefix))
	}
	s := open(t, fmt.Appendf(nil, `{"meta":{"version":36},"threads":[{"samples":{"schema":{"stack":0,"time":1},"data":[[%d,1]]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[%s]},"frameTable":{"schema":{"location":0},"data":[[0]]},"stringTable":["f"]}]}`,
		depth-1, strings.Join(rows, ",")))
	for _, format := range recordingFormats {
		sameLines(t, s.reopen(t, Options{Format: format}).samples(), s.samples()...)
	}
	for format, frame := range map[Format]string{Folded: "f", SVG: "<g>", Speedscope: "0,", Pprof: "\x01"} {
		if n := bytes.Count(s.export(t, Options{Format: format}), []byte(frame)); n < depth-1 {
			t.Errorf("%s has %d frames", format, n)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailures(t *testing.T) {
	s := handMade(t)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, format := range Formats() {
		if err := Write(cancelled, io.Discard, s.Profile, nil, Options{Format: format, Source: bytes.NewReader(s.source)}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: %v", format, err)
		}
		if err := Write(t.Context(), fullDisk{}, s.Profile, nil, Options{Format: format, Source: bytes.NewReader(s.source)}); !errors.Is(err, errFull) {
			t.Errorf("%s, on a full disk: %v", format, err)
		}
	}
	processed := s.reopen(t, Options{})
	for want, c := range map[string]struct {
		*sample
		Options
	}{
		"no thread 2":       {s, Options{Threads: []int{2}}},
		"unknown format":    {s, Options{Format: "perf"}},
		"needs the file":    {s, Options{Format: Gecko}},
		"has changed":       {s, Options{Format: Gecko, Source: strings.NewReader(`{"threads":[]}`)}},
		"cut off":           {s, Options{Format: Gecko, Source: bytes.NewReader(s.source[:3000])}},
		"processed profile": {processed, Options{Format: Gecko, Source: bytes.NewReader(processed.source)}},
	} {
		if err := Write(t.Context(), io.Discard, c.Profile, nil, c.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Whatever opens can be exported, and opens again with as many samples and markers.
func FuzzExport(f *testing.F) {
	f.Add(handMade(f).source, byte(0))
	f.Add(handMade(f).source, byte(3))
	f.Add(handMade(f).source, byte(4))
	f.Add(load(f, "testdata/export-v1.json").source, byte(1))
	for _, era := range rawEras {
		f.Add([]byte(era.source), byte(1))
		f.Add([]byte(era.source), byte(4))
	}
	f.Fuzz(func(t *testing.T, source []byte, choices byte) {
		p, err := gecko.Read(t.Context(), bytes.NewReader(source), gecko.Options{})
		if err != nil {
			return
		}
		s := (&sample{Profile: p, source: source}).named()
		opts := Options{Remove: Removal{URLs: choices&1 != 0, Paths: choices&1 != 0}}
		if choices&4 != 0 {
			opts.Remove = RemoveAll()
			opts.Remove.Private = false // which may leave out threads
		}
		if choices&2 != 0 {
			opts.Range = analysis.Range{Start: 2, End: 5}
		}
		s.markers()
		for _, opts.Format = range Formats() {
			var out bytes.Buffer
			opts.Source = bytes.NewReader(source)
			err := Write(t.Context(), &out, p, s.symbols, opts)
			if crash.Find(err) != nil {
				t.Fatal(crash.Find(err).Report())
			}
			if err != nil && opts.Format != Gecko {
				t.Fatal(err)
			}
			if err != nil || !slices.Contains(recordingFormats, opts.Format) {
				continue
			}
			if again := open(t, out.Bytes()); choices&2 == 0 && len(again.samples()) != len(s.samples()) {
				t.Fatalf("%s has %d samples, want %d", opts.Format, len(again.samples()), len(s.samples()))
			}
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	s := load(b, recordings+"firefox-157.json.gz").named()
	b.Run("opening, to compare with", func(b *testing.B) {
		for b.Loop() {
			open(b, s.source)
		}
	})
	for _, format := range Formats() {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := Write(b.Context(), io.Discard, s.Profile, s.symbols, Options{Format: format, Source: bytes.NewReader(s.source)}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
