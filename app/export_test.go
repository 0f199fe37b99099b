package app

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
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

func TestExportsFollowARenamedProfile(t *testing.T) {
	profile := readFile(t, casePath("dwarf5", "profile.json"))
	path := writeTemp(t, "p.json", profile)
	d := started(t, path, Options{})
	moved := path + ".moved"
	must(t, os.Rename(path, moved))
	if d.Export(t.Context(), moved, export.Options{Format: export.SVG}) == nil {
		t.Error("a flame graph replaced the profile")
	}
	if ExportTable(t.Context(), moved, []string{"Self"}, nil, d) == nil {
		t.Error("a table replaced the profile")
	}
	if string(readFile(t, moved)) != string(profile) {
		t.Error("the profile has changed")
	}
}

func TestCopyOfAPipeHasNoName(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	pipe := strings.NewReader(string(readFile(t, casePath("dwarf5", "profile.json"))))
	d, err := Open(t.Context(), ParseInput("-", pipe), Options{KeepStream: true})
	must(t, err)
	defer d.Close()
	if files, _ := os.ReadDir(temp); len(files) > 0 {
		t.Errorf("the temporary folder holds %v", files)
	}
	for range 2 {
		must(t, d.ExportTo(t.Context(), io.Discard, export.Options{Format: export.Gecko}))
	}
}

func TestFileWithoutSymbolsIsNotRemembered(t *testing.T) {
	store := storeAt(t, t.TempDir())
	d := startedCase(t, "dwarf5", store)
	binary := casePath("dwarf4", "symbols", "libxul.so")
	empty := t.TempDir()
	must(t, d.AddFolders(writeTemp(t, "notes.txt", []byte("MZ is no binary")), binary, empty))
	if got := store.Get().SymbolFolders; !slices.Equal(got, []string{binary, empty}) {
		t.Errorf("the settings hold %v", got)
	}
}

func TestAnotherProfilersFileIsNotNamedInPlace(t *testing.T) {
	path := writeTemp(t, "p.json", readFile(t, casePath("dwarf5", "profile.json")))
	d := started(t, path, Options{NoSymbols: true})
	d.Profile.Meta.Format = "chrome"
	err := d.Export(t.Context(), path, export.Options{})
	if err == nil || !strings.Contains(err.Error(), "only its own format") {
		t.Errorf("got %v", err)
	}
}
