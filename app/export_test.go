package app

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/model/export"
)

func TestStoppedExportLeavesTheOldFile(t *testing.T) {
	for _, name := range []string{"out.json", "out.json.gz"} {
		d := startedCase(t, "dwarf5", nil)
		path := writeTemp(t, name, []byte("old"))
		ctx, cancel := context.WithCancel(t.Context())
		err := d.Export(ctx, path, export.Options{Progress: func(float64) { cancel() }})
		files, _ := os.ReadDir(filepath.Dir(path))
		if !errors.Is(err, context.Canceled) || string(readFile(t, path)) != "old" || len(files) != 1 {
			t.Errorf("%s: got %v, and the folder holds %v", name, err, files)
		}
	}
}

func TestGeckoExportRefusesAChangedSource(t *testing.T) {
	path := writeTemp(t, "p.json", readFile(t, casePath("dwarf5", "profile.json")))
	d := started(t, path, Options{})
	must(t, os.WriteFile(path, readFile(t, casePath("dwarf4", "profile.json")), 0o600))
	err := d.ExportTo(t.Context(), io.Discard, export.Options{Format: export.Gecko})
	if err == nil || !strings.HasPrefix(err.Error(), path+": the file has changed") {
		t.Errorf("got %v", err)
	}
}
