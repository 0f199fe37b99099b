package settings

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"tokay/internal/needtest"
)

func fileHolding(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustOpen(t *testing.T, path string) *Store {
	t.Helper()
	store, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func goDark(s *Settings) { s.Theme = ThemeDark }

func TestVersion1OpensAndSurvivesSaving(t *testing.T) {
	want := Settings{
		Version:        version,
		Recent:         []string{"/home/me/slow scroll.json.gz"},
		SymbolFolders:  []string{"/srv/symbols", "/home/me/obj"},
		Fixes:          map[string]Fix{"9372B8EAB2D12EF67BFC5532990597690": {File: "/home/me/obj/libxul.so"}},
		ProfileFixes:   map[string]Fix{"5f1d0c2ab37e9d64": {Arch: "x86_64h", Offset: -4096}},
		SourcePrefixes: []Prefix{{"/builds/gecko/", "/home/me/gecko/"}},
		Servers:        []string{"https://symbols.example.test"},
		OwnServersOnly: true,
		AllowedHosts:   []string{"symbols.example.test"},
		Theme:          ThemeDark,
		WindowWidth:    1360, WindowHeight: 820,
		Splits:  map[string]float64{"timeline": 0.25},
		Columns: map[string][]float32{"tree": {60, 80, 80}},
	}
	path := fileHolding(t, textOf(t, "testdata/version-1.json"))
	if err := mustOpen(t, path).Update(goDark); err != nil {
		t.Fatal(err)
	}
	if got := mustOpen(t, path).Get(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestTwoCopiesKeepEachOthersChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.json")
	const copies, changes = 4, 5
	var all sync.WaitGroup
	for i := range copies {
		store := mustOpen(t, path)
		all.Go(func() {
			for j := range changes {
				if err := store.Update(func(s *Settings) { s.Splits[fmt.Sprint(i, j)] = 1 }); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	if got := len(mustOpen(t, path).Get().Splits); got != copies*changes {
		t.Errorf("%d changes were kept, want %d", got, copies*changes)
	}
}

func TestDamagedFileIsKeptAside(t *testing.T) {
	const damaged = `{"version": 1, "recent": ["a`
	path := fileHolding(t, damaged)
	store, err := Open(path)
	aside, _ := filepath.Glob(path + ".damaged-*")
	if len(aside) != 1 || textOf(t, aside[0]) != damaged {
		t.Fatalf("kept %v", aside)
	}
	if err == nil || !strings.Contains(err.Error(), filepath.Base(aside[0])) {
		t.Errorf("the error %v does not say where the file went", err)
	}
	if err := store.Update(goDark); err != nil || mustOpen(t, path).Get().Theme != ThemeDark {
		t.Errorf("cannot save afterwards: %v", err)
	}
}

func TestNewerFileIsReadButNeverWritten(t *testing.T) {
	const newer = `{"recent": ["a"], "theme": {"accent": "teal"}, "version": 99}`
	path := fileHolding(t, newer)
	store, err := Open(path)
	if !errors.Is(err, errNewer) || !errors.Is(store.Update(goDark), errNewer) {
		t.Errorf("Open gave %v", err)
	}
	if got := store.Get(); got.Theme != ThemeDark || !slices.Equal(got.Recent, []string{"a"}) {
		t.Errorf("got %+v", got)
	}
	if textOf(t, path) != newer {
		t.Error("the file was changed")
	}
}

func TestChangeThatCouldNotBeSavedIsSavedWithTheNext(t *testing.T) {
	path := fileHolding(t, `{"version": 1, "splits": null}`)
	store := mustOpen(t, path)
	if err := os.Mkdir(path+".lock", 0o700); err != nil {
		t.Fatal(err)
	}
	if store.Update(goDark) == nil || store.Get().Theme != ThemeDark {
		t.Fatal("want an error, and the change in force")
	}
	if err := errors.Join(os.Remove(path+".lock"), store.Update(func(s *Settings) { s.Splits["a"] = 1 })); err != nil {
		t.Fatal(err)
	}
	if got := mustOpen(t, path).Get(); got.Theme != ThemeDark || got.Splits["a"] != 1 {
		t.Errorf("got %+v", got)
	}
}

// The limit on file size that stands in for a full disk needs a process of its own.
func TestFullDiskLeavesTheOldFile(t *testing.T) {
	if path := os.Getenv("SETTINGS_ON_FULL_DISK"); path != "" {
		fmt.Println(mustOpen(t, path).Update(goDark))
		return
	}
	if runtime.GOOS == "windows" {
		t.Skip("needs ulimit")
	}
	needtest.Restart(t)
	const old = `{"version": 1, "recent": ["a"]}`
	path := fileHolding(t, old)
	t.Setenv("SETTINGS_ON_FULL_DISK", path)
	output, _ := exec.Command("sh", "-c", `ulimit -f 0; exec "$0" -test.run "$1"`, os.Args[0], t.Name()).Output()
	if !strings.Contains(string(output), "file too large") || textOf(t, path) != old {
		t.Errorf("the write said %q and left %q", output, textOf(t, path))
	}
}

func TestRecentIsShortAndHasNoRepeats(t *testing.T) {
	var s Settings
	for _, name := range "abcdefghijkc" {
		s.AddRecent(string(name))
	}
	if got := strings.Join(s.Recent, ""); got != "ckjihgfedb" {
		t.Errorf("got %s", got)
	}
}
