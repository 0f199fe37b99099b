package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
	"weak"

	"tokay/model/analysis"
	"tokay/model/export"
	"tokay/symbolicate"
)

func TestNamesArriveOnlyAfterStart(t *testing.T) {
	path := casePath("dwarf5", "profile.json")
	var read, size int64
	d, err := Open(t.Context(), Input{Path: path}, Options{
		Symbols:  symbolicate.Options{Paths: []string{casePath("dwarf5", "symbols")}},
		Progress: func(done, total int64) { read, size = done, total },
	})
	must(t, err)
	defer d.Close()
	if want := int64(len(readFile(t, path))); read != want || size != want {
		t.Errorf("progress ended at %d of %d, want %d", read, size, want)
	}
	xul, before := libNamed(t, d, "libxul.so"), d.Snapshot()
	expect(t, d, xul, symbolicate.Missing, "apply_caret", false)

	changes := make(chan *Snapshot, 100)
	must(t, d.Start(func() { changes <- d.Snapshot() }))
	for (<-changes).Total > 0 {
		continue
	}
	expect(t, d, xul, symbolicate.Matched, "apply_caret", true)
	if before.Symbols != nil || before.Libraries[xul].Status != symbolicate.Missing {
		t.Error("an earlier snapshot has changed")
	}
}

func TestOpenCanBeCancelled(t *testing.T) {
	stalled, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := Open(ctx, Input{stdin: stalled}, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFoldersGiveAndTakeNames(t *testing.T) {
	home := t.TempDir()
	d := started(t, casePath("dwarf5", "profile.json"), Options{Settings: storeAt(t, home), NoSymbols: true})
	xul, empty, other := libNamed(t, d, "libxul.so"), t.TempDir(), t.TempDir()
	copied := writeTemp(t, "renamed", readFile(t, casePath("dwarf5", "symbols", "libxul.so")))

	must(t, d.AddFolders(empty, "file://"+filepath.ToSlash(copied)))
	expect(t, d, xul, symbolicate.Matched, "apply_caret", true)

	analyzer := d.Snapshot().Analyzer
	must(t, d.AddFolders(other), d.MoveFolder(other, 1))
	if settled(t, d).Analyzer != analyzer {
		t.Error("a folder that changed no name outdated the views")
	}
	want := []string{empty, other, copied}
	if got, saved := d.Snapshot().Folders, storeAt(t, home).Get().SymbolFolders; !slices.Equal(got, want) || !slices.Equal(saved, want) {
		t.Errorf("the folders are %v and saved as %v, want %v", got, saved, want)
	}

	must(t, d.RemoveFolder(copied))
	moved := filepath.Join(empty, "libxul.so")
	if settled(t, d).Libraries[xul].File == copied {
		t.Error("a removed file is still in use")
	}
	must(t, os.Rename(copied, moved))
	d.Rescan()
	if got := settled(t, d).Libraries[xul].File; got != moved {
		t.Errorf("after a rescan the names come from %q", got)
	}
	if recent := storeAt(t, home).Get().Recent; !slices.Equal(recent, []string{d.Input.Path}) {
		t.Errorf("the recent profiles are %v", recent)
	}
}

func TestCloseLeavesNothingBehind(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	d, err := Open(t.Context(), Input{Demo: true}, Options{Settings: storeAt(t, t.TempDir())})
	must(t, err)
	must(t, d.Start(func() {}))
	d.Close()
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("temporary files are left: %v", left)
	}
	profile := weak.Make(d.Profile)
	for deadline := time.Now().Add(time.Minute); profile.Value() != nil; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("something still refers to the profile")
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// The race detector is the main judge of this test.
func TestEverythingAtOnce(t *testing.T) {
	for round := range 6 {
		home := t.TempDir()
		d := startedCase(t, "multiprocess", storeAt(t, home))
		xul, folder, out := libNamed(t, d, "libxul.so"), t.TempDir(), filepath.Join(home, "out.json.gz")
		actions := []func() error{
			func() error {
				return errors.Join(d.AddFolders(folder), d.MoveFolder(folder, 1), d.RemoveFolder(folder))
			},
			func() error { return d.ChooseFile(xul, casePath("forced", "symbols", "libxul.so")) },
			func() error { return errors.Join(d.SetOffset(xul, 16), d.Undo(), d.Redo(), d.Undo()) },
			func() error { d.Cancel(); d.CancelLibrary(xul); d.Rescan(); return nil },
			func() error { return d.Export(t.Context(), out, export.Options{}) },
			func() error { _, err := d.Health(t.Context(), analysis.Query{}); return err },
			func() error { _, err := d.Preview(t.Context(), xul, symbolicate.Fix{}, 3); return err },
			func() error { _, err := d.Snapshot().Analyzer.View(t.Context(), analysis.Query{}); return err },
		}
		closing := round%2 == 1
		if closing {
			actions = append(actions, func() error { d.Close(); return nil })
		}
		var all sync.WaitGroup
		for _, action := range actions {
			all.Go(func() {
				for range 3 {
					if err := action(); err != nil && (!closing || !errors.Is(err, context.Canceled)) {
						t.Error(err)
					}
				}
			})
		}
		all.Wait()
		if !closing {
			must(t, d.Reset(xul))
			if got := settled(t, d).Libraries[xul]; got.Status != symbolicate.Matched || got.Named != got.Addresses {
				t.Errorf("a stale result won: %s, with %d of %d names", got.Status, got.Named, got.Addresses)
			}
		}
		if left, _ := filepath.Glob(filepath.Join(home, "*.tmp")); len(left) > 0 {
			t.Errorf("temporary files are left: %v", left)
		}
	}
}
