package report

import (
	"errors"
	"slices"
	"testing"

	"tokay/app"
	"tokay/internal/app/drop"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/symbolicate"
)

func TestCompleteIsAShareOfAllStacks(t *testing.T) {
	d := open(t, "testdata/three-complete-seven-unknown.json")
	settled(t, d)
	found, err := d.Health(t.Context(), analysis.Query{})
	must(t, err)
	health := HealthOf(found)
	want := analysis.StackCounts{Complete: 0.3, Unknown: 0.7}
	expect(t, "the profile", health.Shares, want)
	expect(t, "its thread", health.Threads[0].Shares, want)
	end := health.Ends[0]
	expect(t, "where they end", []any{end.Library, end.Judged, end.Weight, end.Share}, []any{"libf.so", false, 7.0, 0.7})
	expect(t, "threads cut short", health.ThreadsCutShort(), []int{0})
}

func TestChanges(t *testing.T) {
	times := Amounts{Unit: model.UnitMilliseconds}
	for _, test := range []struct {
		change diff.Change
		trend  Trend
		text   string
	}{
		{diff.Change{Before: 5, After: 5, Noise: true}, Unchanged, "no change"},
		{diff.Change{Before: 100, After: 110, Noise: true}, WithinNoise, "+10 ms, within noise"},
		{diff.Change{Before: 200, After: 400}, Grew, "+200 ms (+100%)"},
		{diff.Change{Before: 4000, After: 1000}, Shrank, "-3.00 s (-75%)"},
		{diff.Change{After: 50}, Grew, "+50 ms, new"},
	} {
		expect(t, test.text, TrendOf(test.change), test.trend)
		expect(t, "description", times.Describe(test.change), test.text)
	}
}

func TestWording(t *testing.T) {
	for want, got := range map[string]string{
		"1%":                 RoughPercent(0.0001),
		"99%":                RoughPercent(0.9999),
		"0":                  Number(-0.0001),
		"1234.568":           Number(1234.5678),
		"1,200 threads":      Counted(1200, "thread", "threads"),
		"1 MB":               ByteSize(999_600),
		"a, b, c and 2 more": SomeOf([]string{"a", "b", "c", "d", "e"}),
		"Écrit.":             Sentence(errors.New("écrit")),
		"p.json: is bad.":    Sentence(errors.New("p.json: is bad")),

		"a.txt was not used, because it is empty.": DescribeDropped(drop.Item{Path: "/a.txt", Reason: "it is empty"}),
		"gecko was taken for a folder of symbols and sources.": DescribeDropped(
			drop.Item{Path: "/gecko", Kind: drop.SymbolFolder, HasSources: true}),
	} {
		expect(t, "text", got, want)
	}
}

func TestAClockThatIsNoCalendarsGivesNoDate(t *testing.T) {
	sinceBoot := &model.Profile{Meta: model.Meta{StartTime: 86_400_000}}
	expect(t, "first fact", Sections(sinceBoot)[0].Facts[0].Label, "Duration")
	dated := &model.Profile{Meta: model.Meta{StartTime: 1_700_000_000_000, Start: 1000, End: 3000}}
	info := InfoOf(dated)
	expect(t, "start and duration", []any{info.Started.Unix(), info.Duration}, []any{int64(1_700_000_001), 2000.0})
}

func TestAdviceForSeveralLibrariesIsGivenOnce(t *testing.T) {
	lib := func(name string, advice ...string) app.LibraryHealth {
		return app.LibraryHealth{Name: name, Advice: advice, Health: &symbolicate.Health{}}
	}
	found := &app.Health{Libraries: []app.LibraryHealth{lib("a", "Add it."), lib("b", "Build it.", "Add it.")}}
	got := HealthOf(found).LibraryAdvice()
	if !slices.Equal(got, []string{"a, b: Add it.", "b: Build it."}) {
		t.Errorf("got %q", got)
	}
}
