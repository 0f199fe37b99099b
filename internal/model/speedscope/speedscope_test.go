package speedscope

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"tokay/internal/model/importtest"
	"tokay/internal/model/unpack"
	"tokay/model"
)

func reading(salvage bool) importtest.Reader {
	return func(content *unpack.Content) (*model.Profile, error) { return Read(content, salvage) }
}

// The figures agree with speedscope's own importer.
func TestEventedProfilesInTwoUnits(t *testing.T) {
	p := importtest.MustRead(t, importtest.File(t, "evented.speedscope.json"), reading(false))
	for function, want := range map[string]float64{"serve": 170.25, "walk_nodes": 96.5, "escape": 54.75, "never_called": 0} {
		got := importtest.Total(p, 0, function) + importtest.Total(p, 1, function)
		if got != want {
			t.Errorf("%s lasts %v ms, want %v", function, got, want)
		}
	}
}

const (
	frames  = `"shared":{"frames":[{"name":"run","file":"a.py","line":1},{"name":"run","file":"a.py","line":9}]}`
	sampled = `{"weights":[0.5,1,0.25],"samples":[[0,1],[],[0]],"startValue":2,"type":"sampled","unit":"seconds"}`
)

func withProfiles(profiles string) []byte {
	return []byte(`{` + frames + `,"profiles":[` + profiles + `]}`)
}

func TestKeysComeInAnyOrder(t *testing.T) {
	p := importtest.MustRead(t, []byte(`{"profiles":[`+sampled+`],`+frames+`}`), reading(false))
	got := importtest.Stacks(p, 0)
	times := p.Threads[0].Samples.Time
	if !maps.Equal(got, map[string]float64{"run;run": 500, "run": 250}) || times[0] != 2000 || times[1] != 3500 {
		t.Errorf("got %v at %v", got, times)
	}
	if len(p.Funcs) != 2 {
		t.Errorf("two functions of one name became %d", len(p.Funcs))
	}
}

func TestUnitsThatAreNoTimes(t *testing.T) {
	for unit, want := range map[string]model.WeightUnit{"bytes": model.UnitBytes, "none": model.CountOf("samples")} {
		p := importtest.MustRead(t, withProfiles(strings.Replace(sampled, "seconds", unit, 1)), reading(false))
		if !p.Meta.NoTimes || p.Threads[0].Samples.Unit != want || importtest.Total(p, 0, "run") != 0.75 {
			t.Errorf("%s gives %v in %s", unit, importtest.Stacks(p, 0), p.Threads[0].Samples.Unit)
		}
	}
}

func TestAFrameThatStaysOpenLastsToTheEnd(t *testing.T) {
	file := withProfiles(`{"type":"evented","unit":"milliseconds","endValue":7,"events":[{"type":"O","at":2,"frame":0}]}`)
	got := importtest.Total(importtest.MustRead(t, file, reading(false)), 0, "run")
	if got != 5 {
		t.Errorf("got %v ms", got)
	}
}

func TestTheStartAndEndMayBeQuoted(t *testing.T) {
	file := withProfiles(`{"type":"evented","unit":"milliseconds","startValue":"1E-05","endValue":"7.5",` +
		`"events":[{"type":"O","at":2,"frame":0}]}`)
	got := importtest.Total(importtest.MustRead(t, file, reading(false)), 0, "run")
	if got != 5.5 {
		t.Errorf("got %v ms", got)
	}
}

func TestDamage(t *testing.T) {
	evented := func(events string) string {
		return `{"type":"evented","events":[{"type":"O","at":2,"frame":0},` + events + `]}`
	}
	for profile, want := range map[string]string{
		`{"type":"sampled","samples":[[2]],"weights":[1]}`:     "frame 2, but there are only 2",
		`{"type":"sampled","samples":[[0]],"weights":[]}`:      "1 samples, but 0 weights",
		`{"type":"sampled","samples":[[0]],"weights":[1e300]}`: "too large",
		`{"type":"sampled","samples":[["a"]]}`:                 `"/profiles/0/samples/0/0" is of the wrong kind`,
		`{"type":"sampled","endValue":"NaN"}`:                  `"/profiles/0/endValue" is of the wrong kind`,
		`{"type":"sampled","unit":"ms"}`:                       `its unit is "ms"`,
		evented(`{"type":"C","at":1,"frame":0}`):               "comes after a later one",
		evented(`{"type":"C","at":3,"frame":1}`):               "closes frame 1, but frame 0 was opened last",
	} {
		_, err := importtest.Read(t, withProfiles(profile), reading(true))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v", profile, err)
		}
	}
}

func TestSettingsWithProfilesAreNoProfile(t *testing.T) {
	for _, text := range []string{`{"profiles":{"web":{}}}`, `{"profiles":["dev"]}`, `{"profiles":[{"name":"dev"}]}`} {
		_, err := importtest.Read(t, []byte(text), reading(false))
		if !errors.Is(err, unpack.ErrNotProfile) || SniffStrictly([]byte(text)) {
			t.Errorf("%s gives the error %v", text, err)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	file := withProfiles(sampled + "," + sampled)
	for size := 1; size < len(file); size++ {
		_, err := importtest.Read(t, file[:size], reading(false))
		if !errors.Is(err, unpack.ErrCutOff) {
			t.Fatalf("%s gives the error %v", file[:size], err)
		}
	}
	p := importtest.MustRead(t, file[:len(file)-10], reading(true))
	if len(p.Threads) != 1 || len(p.Warnings) != 1 {
		t.Errorf("salvage gives %d threads, and the warnings %q", len(p.Threads), p.Warnings)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(withProfiles(sampled))
	f.Add(withProfiles(`{"type":"evented","unit":"none","events":[{"type":"O","at":2,"frame":0},{"type":"C","at":3,"frame":0}]}`))
	f.Fuzz(func(t *testing.T, file []byte) { importtest.Survives(t, file, reading(true)) })
}
