package report

import (
	"path/filepath"
	"reflect"
	"testing"

	"tokay/app"
	"tokay/model/analysis"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func casePath(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../../../testdata/cases", name))
	must(t, err)
	return path
}

func open(t *testing.T, path string, folders ...string) *app.Document {
	t.Helper()
	var options app.Options
	options.Symbols.Paths = folders
	options.Symbols.CacheDir = t.TempDir()
	d, err := app.Open(t.Context(), app.Input{Path: path}, options)
	must(t, err)
	t.Cleanup(d.Close)
	must(t, d.Start(nil))
	return d
}

func settled(t *testing.T, d *app.Document) *app.Snapshot {
	t.Helper()
	snapshot, err := d.Wait(t.Context())
	must(t, err)
	return snapshot
}

func viewOf(t *testing.T, snapshot *app.Snapshot) *analysis.View {
	t.Helper()
	view, err := snapshot.Analyzer.View(t.Context(), analysis.Query{})
	must(t, err)
	return view
}
