package report

import (
	"errors"
	"path/filepath"
	"testing"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// The dwarf5 case has 472 samples: 249 end in libnss3.so and 223 in libxul.so.
// The dwarf4 case has other builds of the same two libraries.

func TestStatuses(t *testing.T) {
	matched := func(named int) *symbolicate.Result {
		return &symbolicate.Result{Status: symbolicate.Matched, File: "libf.so", Named: named, Addresses: 10}
	}
	missing := &symbolicate.Result{Status: symbolicate.Missing, Addresses: 10}
	forced := &symbolicate.Result{Status: symbolicate.Forced, File: "libf.so", Named: 10, Addresses: 10}
	for _, test := range []struct {
		lib            app.Library
		word           string
		needsAttention bool
	}{
		{app.Library{Result: matched(5)}, "Matched", false},
		{app.Library{Result: matched(4)}, "Few names", true},
		{app.Library{Result: missing}, "Missing", true},
		{app.Library{Result: forced}, "Forced", true},
		{app.Library{Result: missing, State: app.Pending}, "Working…", false},
		{app.Library{Result: missing, State: app.Cancelled}, "Cancelled", true},
		{app.Library{Result: missing, State: app.Cancelled, Failure: errors.New("bug")}, "Internal error", true},
	} {
		status := StatusOf(&test.lib)
		expect(t, "word", status.Word, test.word)
		expect(t, test.word+" needs attention", status.NeedsAttention, test.needsAttention)
	}
}

func TestLibraryRowsAndBanner(t *testing.T) {
	d := open(t, casePath(t, "dwarf5/profile.json"), casePath(t, "dwarf5/symbols/libxul.so"))
	snapshot := settled(t, d)
	rows, err := Libraries(t.Context(), snapshot, viewOf(t, snapshot))
	must(t, err)
	expect(t, "first row", []any{rows[0].Recorded.Name, rows[0].SelfShare}, []any{"libnss3.so", 249.0 / 472})
	expect(t, "summary", SummarizeLibraries(rows), "1 of 2 sampled libraries named · 47% of self time is in those")

	banner := func() string {
		snapshot := settled(t, d)
		banner, err := UnnamedBanner(t.Context(), snapshot, viewOf(t, snapshot), analysis.Query{Threads: []int{0}})
		must(t, err)
		return banner.Text
	}
	const unnamed = "53% of this thread is in 1 library without symbols: libnss3.so."
	expect(t, "with no file", banner(), unnamed)
	must(t, d.AddFolders(casePath(t, "dwarf4/symbols")))
	expect(t, "with a wrong build", banner(), unnamed+" The file found for libnss3.so is another build.")
	must(t, d.AddFolders(casePath(t, "dwarf5/symbols")))
	expect(t, "with the right build", banner(), "")
}

func TestEachAddedPathGetsAnAnswer(t *testing.T) {
	d := open(t, casePath(t, "dwarf5/profile.json"))
	add := func(name string) SymbolChange {
		before := settled(t, d)
		must(t, d.AddFolders(casePath(t, name)))
		return SymbolChangeOf(before, settled(t, d), casePath(t, name))
	}
	xul := app.FindLibs(d.Profile, "libxul.so")

	expect(t, "an unrelated file", add("fat-manual/symbols").Text,
		"Nothing in it fits a sampled library, so no name has changed.")
	expect(t, "a wrong build", add("dwarf4/symbols/libxul.so"), SymbolChange{
		Text: "It holds another build of libxul.so than the one that ran, so that was not used.",
		Tone: Bad, Refused: xul,
	})
	expect(t, "the right build", add("dwarf5/symbols/libxul.so"),
		SymbolChange{Text: "It named libxul.so.", Tone: Good, Named: xul})
	expect(t, "its folder", add("dwarf5/symbols").Text,
		"It named libnss3.so. It fits libxul.so, but adds no names there.")
}

func TestRightBuildIsOfferedForAForcedLibrary(t *testing.T) {
	d := open(t, casePath(t, "dwarf5/profile.json"), casePath(t, "dwarf4/symbols"))
	xul := app.FindLibs(d.Profile, "libxul.so")[0]
	recorded := &d.Profile.Libs[xul]
	before := settled(t, d)
	wrong := before.Libraries[xul].Candidates[Likeliest(&before.Libraries[xul])]
	expect(t, "the wrong build", ChoiceOf(recorded, wrong), Choice{Label: "Use Anyway", EvidenceAgainst: true, Tone: Bad})

	must(t, d.UseCandidate(xul, wrong))
	forced := settled(t, d)
	expect(t, "forcing", SymbolChangeOf(before, forced, wrong.Path).Text,
		"It does not fit libxul.so, so those names are forced and may be wrong.")
	expect(t, "offers without the right build", len(RightBuilds(forced)), 0)

	folder := casePath(t, "dwarf5/symbols")
	must(t, d.AddFolders(folder))
	offers := RightBuilds(settled(t, d))
	if len(offers) != 1 || offers[0].Lib != xul || offers[0].Candidate.Path != filepath.Join(folder, "libxul.so") {
		t.Fatalf("the offers are %+v", offers)
	}
	expect(t, "the right build", ChoiceOf(recorded, offers[0].Candidate), Choice{Label: "Use This File"})
	must(t, d.UseCandidate(xul, offers[0].Candidate))
	expect(t, "after accepting", settled(t, d).Libraries[xul].Status, symbolicate.Matched)
	expect(t, "the step of undo", d.Snapshot().Undo, "Choose File")
}

func TestWithoutAnIDTheCodeTellsTheRightBuild(t *testing.T) {
	d := open(t, casePath(t, "noid-two-builds/profile.json"), casePath(t, "noid-two-builds/symbols"))
	for id, lib := range settled(t, d).Libraries {
		for _, candidate := range lib.Candidates {
			if candidate.Verdict != symbolicate.Contradicted {
				continue
			}
			must(t, d.UseCandidate(model.LibID(id), candidate))
			offers := RightBuilds(settled(t, d))
			if len(offers) != 1 || offers[0].Candidate.Path != lib.File {
				t.Errorf("the offers are %+v, want %s", offers, lib.File)
			}
			return
		}
	}
	t.Fatal("the case has no contradicted file")
}
