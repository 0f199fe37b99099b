package cli

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"tokay/app"
	"tokay/internal/racetest"
	"tokay/model/analysis"
)

type threadFacts struct {
	Name, PID, TID   string
	Samples, Markers int
	Weight           float64
}

type functionAnswer struct {
	Name        string
	Self, Total float64
}

type profileAnswer struct {
	Threads []struct {
		threadFacts
		Functions []functionAnswer
	}
}

// The answers come from the Firefox Profiler's own loader.
func TestRecordings(t *testing.T) {
	racetest.Skip(t, "the tests of gecko and export run the same goroutines on these files")
	eachExpectation(t, profilesDir+"/*", ".expected.json", func(t *testing.T, profile string, want profileAnswer) {
		t.Parallel()
		checkRecording(t, profile, want)
		exported := filepath.Join(t.TempDir(), "out.json")
		tokay(t, "symbolicate", profile, "--no-symbols", "-o", exported)
		checkRecording(t, exported, want)
	})
}

func checkRecording(t *testing.T, profile string, want profileAnswer) {
	t.Helper()
	threads := decode[struct{ Threads []threadFacts }](t, tokay(t, "info", profile, "--json")).Threads
	if len(threads) != len(want.Threads) {
		t.Fatalf("%s has %d threads, want %d", profile, len(threads), len(want.Threads))
	}
	// One Document serves all threads, where the command would read the file for each.
	document, err := app.Open(t.Context(), app.Input{Path: profile}, app.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer document.Close()
	for _, thread := range want.Threads {
		index := slices.Index(threads, thread.threadFacts)
		if index < 0 {
			t.Fatalf("%s has no thread %+v", profile, thread.threadFacts)
		}
		view, err := document.Snapshot().Analyzer.View(t.Context(), analysis.Query{Threads: []int{index}})
		if err != nil {
			t.Fatal(err)
		}
		list, err := view.FunctionList(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		checkFunctions(t, profile+", thread "+strconv.Itoa(index), list, thread.Functions)
	}
}

// The answers merge functions of one name, which may or may not share samples.
func checkFunctions(t *testing.T, subject string, list []analysis.FuncWeights, want []functionAnswer) {
	t.Helper()
	for _, function := range want {
		var self, least, most float64
		for _, row := range list {
			if row.Function.Name == function.Name {
				self, least, most = self+row.Self, max(least, row.Total), most+row.Total
			}
		}
		if self != function.Self || function.Total < least || function.Total > most {
			t.Errorf("%s: self %v and total %v to %v, want %+v", subject, self, least, most, function)
		}
	}
}
