package app

import (
	"os"
	"slices"
	"testing"

	"tokay/assets"
	"tokay/model/analysis"
)

// unnamedInDemo waits for the names, and returns the functions in the samples that lack one.
func unnamedInDemo(t *testing.T, d *Document) (unnamed []*analysis.Function) {
	t.Helper()
	snapshot, err := d.Wait(t.Context())
	must(t, err)
	view, err := snapshot.Analyzer.View(t.Context(), analysis.Query{FoldUnnamed: true})
	must(t, err)
	list, err := view.FunctionList(t.Context())
	must(t, err)
	for _, row := range list {
		if row.Function.Unnamed() {
			unnamed = append(unnamed, row.Function)
		}
	}
	return unnamed
}

func TestTheDemoLacksOneLibrarysNamesUntilTheyAreSupplied(t *testing.T) {
	if size := len(assets.DemoProfile); size > 2_000_000 {
		t.Errorf("the demo has %d bytes", size)
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	d, err := Open(t.Context(), Input{Demo: true}, Options{})
	must(t, err)
	defer d.Close()
	must(t, d.Start(nil))
	unnamed := unnamedInDemo(t, d)
	if len(unnamed) != 1 || unnamed[0].Library != "libc.so.6" {
		t.Fatalf("at first these have no names: %v", unnamed)
	}
	if tried := d.Snapshot().Libraries[unnamed[0].Lib].Candidates; len(tried) > 0 {
		t.Errorf("the demo looked at this machine's files: %v", tried)
	}

	for _, step := range []func(){d.SupplyDemoSymbols, d.Rescan} {
		step()
		if unnamed := unnamedInDemo(t, d); len(unnamed) > 0 {
			t.Errorf("%s still has no names", unnamed[0].Name)
		}
		d.demoRuns.Wait()
		left, err := os.ReadDir(temp)
		must(t, err)
		if slices.ContainsFunc(left, os.DirEntry.IsDir) {
			t.Errorf("temporary files are left: %v", left)
		}
	}

	libc := unnamed[0].Lib
	rows, err := d.Preview(t.Context(), libc, d.Snapshot().Libraries[libc].Candidates[0].Fix(), 1)
	must(t, err)
	if len(rows[0].Calls) == 0 {
		t.Errorf("the preview of the file in use has only %s", rows[0].Name())
	}
}
