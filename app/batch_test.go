package app

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"tokay/model"
	"tokay/model/export"
	"tokay/symbolicate"
)

// A batch joins the addresses of its profiles, which must not show in any export.
func TestBatchWritesWhatSingleExportsDo(t *testing.T) {
	in, symbols := t.TempDir(), symbolicate.Options{Paths: []string{casePath("dwarf5", "symbols")}}
	profile := readFile(t, casePath("dwarf5", "profile.json"))
	for name, content := range map[string][]byte{
		"a.json": profile,
		"b.json": bytes.ReplaceAll(profile, []byte("0x7f79fb6f15"), []byte("0x7f79fb6f16")),
		"c.json": bytes.ReplaceAll(profile, []byte("0x7f79fba812"), []byte("0x7f79fba810")),
		"d.json": profile,
	} {
		must(t, os.WriteFile(filepath.Join(in, name), content, 0o600))
	}
	// With its memory used up, a batch reads every profile a second time.
	for _, used := range []int64{0, keptBytes} {
		batch := Batch{
			Jobs:     PlanBatch([]Input{{Path: in}}, t.TempDir(), export.Processed),
			Options:  Options{Symbols: symbols},
			Export:   func(*model.Profile) (export.Options, error) { return export.Options{}, nil },
			Progress: func(string, int, int) {},
		}
		batch.kept.Store(used)
		outcomes, err := batch.Run(t.Context())
		if err != nil || len(batch.Jobs) != 4 || len(outcomes) != 2 {
			t.Fatalf("%d profiles made %d requests (%v), want 4 and 2", len(batch.Jobs), len(outcomes), err)
		}
		for _, job := range batch.Jobs {
			d := started(t, job.Input.Path, Options{Symbols: symbols})
			settled(t, d)
			var single bytes.Buffer
			must(t, job.Err, d.ExportTo(t.Context(), &single, export.Options{}))
			if !bytes.Equal(readFile(t, job.output), single.Bytes()) {
				t.Errorf("the exports of %s differ", job.Input.Name())
			}
		}
	}
}
