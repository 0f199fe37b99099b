package app

import (
	"strings"
	"testing"

	"tokay/internal/model/importing"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

func TestAdviceOnPerfRecordings(t *testing.T) {
	p := &model.Profile{Meta: model.Meta{Format: "perf"}, Warnings: []string{"perf lost 3 records."}}
	got := strings.Join(adviseOnRecording(p), " ")
	if !strings.HasPrefix(got, "perf lost 3 records. perf recorded no callers") {
		t.Errorf("without -g, the advice is %q", got)
	}
	p.Meta.StackWalk = true
	lib := LibraryHealth{LibEnds: analysis.LibEnds{StackCounts: analysis.StackCounts{Broken: 50}}}
	got = strings.Join(adviseOnLibrary(p, &lib, nil, analysis.StackCounts{Complete: 50, Broken: 50}), " ")
	if !strings.Contains(got, "perf followed frame pointers") {
		t.Errorf("with -g, the advice is %q", got)
	}
}

func TestAdviceOnAnExportRepeatsOnlyTheImportersWarnings(t *testing.T) {
	p := &model.Profile{
		Meta:     model.Meta{Format: "processed", StackWalk: true},
		Warnings: []string{"this version is too new", importing.Carried("perf lost 3 records.")},
	}
	got := strings.Join(adviseOnRecording(p), " ")
	if got != "perf lost 3 records." {
		t.Errorf("the advice is %q", got)
	}
}

func TestAdviceFollowsFromTheFacts(t *testing.T) {
	windows := symbolicate.Result{Arch: "x86", Candidates: []symbolicate.Candidate{{Format: "PE", Verdict: symbolicate.Used}}}
	strays := func(count int) symbolicate.Health {
		return symbolicate.Health{Evidence: symbolicate.Evidence{AfterCall: 200 - count, Returns: 200}}
	}
	for _, c := range []struct {
		health symbolicate.Health
		result symbolicate.Result
		broken float64
		want   string
	}{
		{health: symbolicate.Health{HasCode: true, TextBytes: 100, EHFrame: 10}, broken: 20, want: "cover only 10%"},
		{health: symbolicate.Health{HasCode: true, TextBytes: 100, EHFrame: 10}},
		{health: symbolicate.Health{HasCode: true, TextBytes: 100, ExIdx: 100, DebugFrame: 100}},
		{health: symbolicate.Health{HasCode: true, TextBytes: 100, PData: 95}, broken: 20, want: "although unwind tables cover 95%"},
		{health: symbolicate.Health{HasCode: true, TextBytes: 100}, result: windows, broken: 20, want: "/Oy-"},
		{health: symbolicate.Health{TextBytes: 100, DebugFrame: 100}, broken: 20, want: "Add its binary"},
		{health: strays(2)},
		{health: strays(20), want: "20 of its 200 return addresses follow no call, so the unwinder guessed"},
	} {
		lib := LibraryHealth{Health: &c.health}
		lib.Broken = c.broken
		got := strings.Join(adviseOnLibrary(&model.Profile{}, &lib, &c.result, analysis.StackCounts{Complete: 100, Broken: c.broken}), " ")
		if !strings.Contains(got, c.want) || (c.want == "") != (got == "") {
			t.Errorf("%+v with %v broken stacks gives %q, want %q", c.health, c.broken, got, c.want)
		}
	}
}

func TestAdviceOnTheRecording(t *testing.T) {
	otherTool := &model.Profile{Libs: []model.Lib{{Addresses: []model.Address{{Return: true, SteppedBack: true}}}}}
	if got := adviseOnRecording(otherTool); got != nil {
		t.Errorf("a profile with callers and no list of features gets %q", got)
	}
	named := &model.Profile{Meta: model.Meta{StackWalk: true, NamedInFirefox: true}}
	if got := adviseOnRecording(named); len(got) != 1 || !strings.Contains(got[0], "MOZ_PROFILER_SYMBOLICATE") {
		t.Errorf("got %q", got)
	}
}
