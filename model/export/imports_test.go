package export

import (
	"os"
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
