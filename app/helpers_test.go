package app

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tokay/app/settings"
	"tokay/model"
	"tokay/symbolicate"
)

func casePath(parts ...string) string {
	return absolute(filepath.Join(append([]string{"..", "testdata", "cases"}, parts...)...))
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func writeTemp(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

// storeAt reads the settings afresh, as a restart does.
func storeAt(t *testing.T, dir string) *settings.Store {
	t.Helper()
	store, err := settings.Open(filepath.Join(dir, "settings.json"))
	must(t, err)
	return store
}

func started(t *testing.T, path string, options Options) *Document {
	t.Helper()
	options.Symbols.CacheDir = t.TempDir()
	d, err := Open(t.Context(), Input{Path: path}, options)
	must(t, err)
	t.Cleanup(d.Close)
	must(t, d.Start(nil))
	return d
}

// startedCase opens a case with its symbols folder.
func startedCase(t *testing.T, name string, store *settings.Store) *Document {
	t.Helper()
	symbols := symbolicate.Options{Paths: []string{casePath(name, "symbols")}}
	return started(t, casePath(name, "profile.json"), Options{Symbols: symbols, Settings: store})
}

func settled(t *testing.T, d *Document) *Snapshot {
	t.Helper()
	snapshot, err := d.Wait(t.Context())
	must(t, err)
	return snapshot
}

func libNamed(t *testing.T, d *Document, name string) model.LibID {
	t.Helper()
	libs := FindLibs(d.Profile, name)
	if len(libs) != 1 {
		t.Fatalf("%d libraries are named %s", len(libs), name)
	}
	return libs[0]
}

// expect waits for the work to end, and checks a library's status and whether a function has its name.
func expect(t *testing.T, d *Document, lib model.LibID, status symbolicate.Status, function string, named bool) {
	t.Helper()
	snapshot := settled(t, d)
	found := false
	for address := range d.Profile.Libs[lib].Addresses {
		location := snapshot.Symbols.Locate(d.Profile, lib, int32(address))
		found = found || slices.ContainsFunc(location.Calls, func(call model.Call) bool { return call.Name == function })
	}
	if got := snapshot.Libraries[lib]; got.Status != status || found != named {
		t.Fatalf("the library is %s and has %s: %t; want %s and %t", got.Status, function, found, status, named)
	}
}

func candidateWhere(t *testing.T, library Library, fits func(symbolicate.Candidate) bool) symbolicate.Candidate {
	t.Helper()
	at := slices.IndexFunc(library.Candidates, fits)
	if at < 0 {
		t.Fatalf("no such candidate among %+v", library.Candidates)
	}
	return library.Candidates[at]
}
