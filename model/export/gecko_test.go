package export

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"testing"
)

const (
	oldLibs    = `[{"start":4096,"end":8192,"name":"/opt/firefox/libxul.so"}]`
	oldSamples = `[{"frames":[{"location":"0x1010","lr":"0x5"},"0x9000","0x1010"],"time":1,"marker":["m"]}]`
	oldTables  = `"samples":{"schema":{"stack":0,"time":1},"data":[[2,1]]},"stringTable":["0x1010","0x9000"],
		"frameTable":{"schema":{"location":0},"data":[[0],[1]]},"stackTable":{"schema":{"frame":0,"prefix":1},"data":[[0],[1,0],[0,1]]}`
	oldStack = "outer_f(int);inlined;0x9000;outer_10(int);inlined"
)

var oldChild = `{"meta":{"version":3},"libs":` + strconv.Quote(oldLibs) + `,"threads":[{"name":"Content",` + oldTables + `}]}`

// Each holds oldStack, in each of its threads.
var rawEras = map[string]struct{ source, kept string }{
	"frame lists": {`{"libs":` + strconv.Quote(oldLibs) + `,"threads":[{"samples":` + oldSamples + `}]}`, `{"location":"inlined (in libxul.so)","lr":"0x5"}`},
	"Cleopatra": {
		`{"format":"profileJSONWithSymbolicationTable,1","profileJSON":{"threads":{"0":{"samples":` + oldSamples + `}}},"libs":` + oldLibs + `,"symbolicationTable":{"0x1":"a"}}`,
		`"symbolicationTable":{"0x1":"a"}`,
	},
	"bare samples": {`{"libs":` + oldLibs + `,"profileJSON":` + strconv.Quote(oldSamples) + `}`, `"profileJSON":"[{`},
	"child in a string": {
		`{"meta":{"version":3},"libs":` + strconv.Quote(oldLibs) + `,"threads":[` + strconv.Quote(oldChild) + `,{` + oldTables + `}]}`,
		`"{\"meta\":{\"version\":3},\"libs\":\"[{`,
	},
	"DevTools": {`{"profile":{"meta":{"version":9},"libs":` + oldLibs + `,"threads":[{` + oldTables + `}]},"label":"x"}`, `"label":"x"`},
	"keys in any order": {
		`{"processes":[{"threads":[{` + oldTables + `}],"libs":` + oldLibs + `}],"threads":[{` + oldTables + `}],"libs":` + oldLibs + `,"meta":{"version":20}}`,
		`"meta":{"version":20,"presymbolicated":true}`,
	},
}

func TestGeckoNamesEveryEra(t *testing.T) {
	for name, era := range rawEras {
		t.Run(name, func(t *testing.T) {
			s := open(t, []byte(era.source)).named()
			again := s.reopen(t, Options{Format: Gecko})
			holds(t, again.source, era.kept)
			lacks(t, again.source, "0x1010")
			if again.Meta.Version != s.Meta.Version || again.Meta.Format != s.Meta.Format || len(again.Threads) != len(s.Threads) {
				t.Fatalf("became %s %d with %d threads", again.Meta.Format, again.Meta.Version, len(again.Threads))
			}
			for _, thread := range again.Threads {
				sameLines(t, []string{again.stack(thread.Samples.Stack[0])}, oldStack)
			}
			lacks(t, s.export(t, Options{Format: Gecko, Remove: Removal{Paths: true}}), "/opt")
			shared := s.reopen(t, Options{Format: Gecko, Remove: RemoveAll()})
			sameLines(t, shared.samples(), again.samples()...)
			sameLines(t, shared.markers(), again.markers()...)
		})
	}
}

func TestGeckoCountsThreadsAsTheReaderDoes(t *testing.T) {
	again := open(t, []byte(rawEras["child in a string"].source)).reopen(t, Options{Format: Gecko, Threads: []int{1}})
	if len(again.Threads) != 1 || again.Threads[0].ProcessType != "tab" {
		t.Errorf("kept %+v", again.Threads)
	}
}

func TestGeckoWithoutNamesKeepsAllButTheOrderOfStacks(t *testing.T) {
	s := load(t, "testdata/raw.json")
	canonical := func(text []byte) string {
		var value any
		if err := json.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		text, _ = json.Marshal(value)
		return string(text)
	}
	sameLines(t, []string{canonical(s.export(t, Options{Format: Gecko}))}, canonical(s.source))
}

func TestGeckoTakesOddRowsAsTheReaderDoes(t *testing.T) {
	odd := strings.NewReplacer(`, "data": 5}`, "}", "[[1, 1, 0, 0],", `["",`).Replace(string(handMade(t).source))
	s := open(t, []byte(odd)).named()
	again := s.reopen(t, Options{Format: Gecko})
	sameLines(t, again.samples(), s.samples()...)
	sameLines(t, again.markers(), s.markers()...)
}

func TestGeckoRefusesWhatItCannotDo(t *testing.T) {
	for want, source := range map[string]string{"text format": "s-(root)\nc-main\n", "cannot be chosen": `{"threads":[{"samples":[]},{"samples":[]}]}`} {
		s := open(t, []byte(source))
		opts := Options{Format: Gecko, Source: bytes.NewReader(s.source)}
		if len(s.Threads) > 1 {
			opts.Threads = []int{0}
		}
		if err := Write(t.Context(), io.Discard, s.Profile, nil, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
