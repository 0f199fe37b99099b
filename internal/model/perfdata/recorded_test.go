package perfdata

import (
	"bytes"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"tokay/internal/model/importing"
	"tokay/internal/model/importtest"
	"tokay/internal/model/perfscript"
	"tokay/internal/model/unpack"
	"tokay/model"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	packed, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	content, err := unpack.Open(t.Context(), bytes.NewReader(packed), unpack.Options{})
	if err != nil {
		t.Fatal(err)
	}
	data, err := content.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// countListed counts the cpu-clock samples of perf script by their thread and their frames in the program.
func countListed(text string) map[string]int {
	counts := map[string]int{}
	for sample := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		lines := strings.Split(sample, "\n")
		head := strings.Fields(lines[0])
		key := head[0]
		for _, line := range slices.Backward(lines[1:]) {
			if strings.HasSuffix(line, "/ledger)") {
				key += " ledger+" + strings.Fields(line)[0]
			}
		}
		if head[1] == "cpu-clock:" {
			counts[key]++
		}
	}
	return counts
}

func TestStacksAreThoseOfPerfScript(t *testing.T) {
	for _, name := range []string{"zstd.data", "pipe.data.gz", "switches.data.gz"} {
		p := mustRead(t, fixture(t, name), Options{Event: "cpu-clock"})
		got := map[string]int{}
		for _, thread := range p.Threads {
			for _, stack := range thread.Samples.Stack {
				isOther := func(frame string) bool { return !strings.HasPrefix(frame, "ledger+") }
				frames := slices.DeleteFunc(framesOf(p, stack), isOther)
				got[strings.Join(slices.Insert(frames, 0, thread.TID), " ")]++
			}
		}
		stem, _, _ := strings.Cut(name, ".")
		want := countListed(string(fixture(t, stem+".txt.gz")))
		if len(want) < 20 || !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

// The figures are those of "perf script --show-switch-events", and of "perf buildid-list".
func TestRecordedSwitches(t *testing.T) {
	p := mustRead(t, fixture(t, "switches.data.gz"), Options{})
	wantEvents := []model.Event{
		{Name: "wall-time", Unit: model.UnitMilliseconds},
		{Name: "cpu-clock", Unit: model.UnitSamples},
		{Name: "context-switches", Unit: model.CountOf("context-switches")},
	}
	if !slices.Equal(p.Meta.Events, wantEvents) || p.Meta.OSCPU != "Linux 7.3.0-fc-v793" || len(p.Warnings) > 0 {
		t.Errorf("got %+v, with the warnings %q", p.Meta, p.Warnings)
	}
	clerk := p.Threads[2]
	waited := 0.0
	for _, span := range clerk.OffCPU {
		waited += span.End - span.Start
	}
	if clerk.Name != "entry clerk" || clerk.ProcessName != "ledger" || math.Abs(waited-451.384) > 0.001 {
		t.Errorf("%q of %q waited for %v ms", clerk.Name, clerk.ProcessName, waited)
	}
	program := p.Libs[slices.IndexFunc(p.Libs, func(lib model.Lib) bool { return lib.Name == "ledger" })]
	if program.ID != "1EF4DF7CB042C4C50D9AF3BB50E2DC650" || !strings.HasPrefix(program.CodeID, "7cdff41e42b0c5c4") {
		t.Errorf("the program has the IDs %s and %s", program.ID, program.CodeID)
	}
}

// splitOfTime adds up each thread's time by whether it ran, slept or waited for a CPU.
func splitOfTime(p *model.Profile) map[string]float64 {
	split := map[string]float64{}
	for i, thread := range p.Threads {
		name := thread.ProcessName + "/" + thread.Name
		for stack, ms := range importtest.Stacks(p, i) {
			split[name+" in all"] += ms
			if strings.HasSuffix(stack, importing.PreemptedLabel) {
				split[name+" preempted"] += ms
			}
		}
		for _, span := range thread.OffCPU {
			split[name+" off the CPU"] += span.End - span.Start
		}
	}
	return split
}

func TestTheTextOfPerfScriptHasTheSameWaits(t *testing.T) {
	want := splitOfTime(mustRead(t, fixture(t, "switches.data.gz"), Options{}))
	readText := func(content *unpack.Content) (*model.Profile, error) { return perfscript.Read(content, "", false) }
	got := splitOfTime(importtest.MustRead(t, fixture(t, "waits.txt.gz"), readText))
	isClose := func(a, b float64) bool { return math.Abs(a-b) < 0.001 }
	if len(want) != 9 || !maps.EqualFunc(got, want, isClose) {
		t.Errorf("got %v, want %v", got, want)
	}
}
