package export

import (
	"os"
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
