package export

import (
	"os"
	"testing"

	"tokay/model"
	"tokay/model/gecko"
)

func TestAStoredExportKeepsWhyItsStacksStop(t *testing.T) {
	file, err := os.Open("testdata/export-unwinding-note-1.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	p, err := gecko.Read(t.Context(), file, gecko.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if p.Meta.StackBytes != 8192 || p.Libs[0].Addresses[0].Stop != model.StopNoFile {
		t.Errorf("got %d stack bytes and the addresses %+v", p.Meta.StackBytes, p.Libs[0].Addresses)
	}
}
