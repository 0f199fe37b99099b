package export

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/gecko"
)

func TestTheFirstImportNoteStillOpens(t *testing.T) {
	file, err := os.Open("testdata/export-import-note-1.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	p, err := gecko.Read(t.Context(), file, gecko.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !p.Meta.NoTimes || p.Meta.Event != "page-faults" || p.Threads[0].Samples.Unit != model.CountOf("page-faults") {
		t.Errorf("got the event %q in %s; NoTimes is %v", p.Meta.Event, p.Threads[0].Samples.Unit, p.Meta.NoTimes)
	}
	want := []string{"in the file that this was exported from: simpleperf lost 3 samples while it recorded"}
	if !slices.Equal(p.Warnings, want) {
		t.Errorf("got the warnings %q", p.Warnings)
	}
}

// withWarnings returns a profile of one sample.
func withWarnings(t *testing.T, format string, warnings ...string) *model.Profile {
	t.Helper()
	b := model.NewBuilder()
	b.Profile().Meta.Format = format
	b.Profile().Warnings = warnings
	thread := model.NewThread("main")
	thread.Samples.Stack = []model.StackID{model.None}
	thread.Samples.Time = []float64{0}
	b.AddThread(thread)
	p, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func exportedAndRead(t *testing.T, p *model.Profile, remove Removal) *model.Profile {
	t.Helper()
	var out bytes.Buffer
	err := Write(t.Context(), &out, p, nil, Options{Format: Processed, Remove: remove})
	if err != nil {
		t.Fatal(err)
	}
	again, err := gecko.Read(t.Context(), &out, gecko.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return again
}

func TestAnImportersWarningsSurviveAnyNumberOfExports(t *testing.T) {
	p := withWarnings(t, "perf", "perf lost 7 records")
	want := []string{"in the file that this was exported from: perf lost 7 records"}
	for range 2 {
		p = exportedAndRead(t, p, Removal{})
		if !slices.Equal(p.Warnings, want) {
			t.Errorf("got %q", p.Warnings)
		}
		p.Warnings = append(p.Warnings, "the .syms.json file beside the profile was not used")
	}
	ofFirefox := exportedAndRead(t, withWarnings(t, "gecko", "this version is too new"), Removal{})
	if len(ofFirefox.Warnings) > 0 {
		t.Errorf("a Firefox profile's export has the warnings %q", ofFirefox.Warnings)
	}
}

func TestWarningsKeepTheirSenseButNoPrivateData(t *testing.T) {
	const advice = "perf lost 7 records. Use a larger buffer (-m 1024), or add -e context-switches/period=1/ to perf record."
	p := withWarnings(t, "perf", advice, `some labels, such as "a \"secret\" one", make no threads`,
		"it names /home/secret/a.so", "it names https://secret.example/a")
	got := exportedAndRead(t, p, Removal{URLs: true, Paths: true, FreeText: true}).Warnings
	if len(got) != 4 || !strings.HasSuffix(got[0], advice) || strings.Contains(strings.Join(got, " "), "secret") {
		t.Errorf("got %q", got)
	}
}

func TestADamagedNoteCannotFillTheScreen(t *testing.T) {
	warnings := append([]string{strings.Repeat("long ", 1000)}, slices.Repeat([]string{"short"}, 1000)...)
	got := exportedAndRead(t, withWarnings(t, "perf", warnings...), Removal{}).Warnings
	if len(got) != 31 || strings.Contains(got[0], "long") {
		t.Errorf("got %d warnings", len(got))
	}
}

func TestRemovingTextTakesOutTheLabelsThatNameThreads(t *testing.T) {
	b := model.NewBuilder()
	b.Profile().Meta = model.Meta{Format: "pprof", NoTimes: true}
	stack := b.Stack(model.None, b.FuncFrame(model.BlankFrame(), b.Func(model.Func{Name: "main"})))
	for _, name := range []string{"user=ann", "user=ann, team=annex"} {
		thread := model.NewThread(name)
		thread.Samples.Stack = []model.StackID{stack}
		b.AddThread(thread)
	}
	p, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []Format{Processed, Speedscope} {
		var out strings.Builder
		err = Write(t.Context(), &out, p, nil, Options{Format: format, Remove: Removal{FreeText: true}})
		if err != nil || strings.Contains(out.String(), "ann") || !strings.Contains(out.String(), "labels 1") {
			t.Errorf("%s: got the error %v and the text %s", format, err, out.String())
		}
	}
}
