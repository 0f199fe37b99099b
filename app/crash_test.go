package app

import (
	"errors"
	"strings"
	"testing"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/export"
	"tokay/symbolicate"
)

func TestPanicInBackgroundWorkReachesTheSnapshot(t *testing.T) {
	symbols := symbolicate.Options{Paths: []string{casePath("dwarf5", "symbols")}, CacheDir: t.TempDir()}
	d, err := Open(t.Context(), Input{Path: casePath("dwarf5", "profile.json")}, Options{Symbols: symbols})
	must(t, err)
	defer d.Close()
	sound := d.heat
	d.heat = func() *analysis.Heat { panic("planted") }
	must(t, d.Start(nil))

	snapshot, err := d.Wait(t.Context())
	bug := crash.Find(err)
	if bug == nil || !strings.Contains(bug.Stack, "TestPanicInBackgroundWork") || !errors.Is(snapshot.Failure, bug) {
		t.Fatalf("Wait gave %v, and the snapshot holds %v", err, snapshot.Failure)
	}
	xul := libNamed(t, d, "libxul.so")
	if lib := snapshot.Libraries[xul]; lib.State != Cancelled || lib.Failure == nil {
		t.Errorf("the library is in state %d with the failure %v", lib.State, lib.Failure)
	}

	d.heat = sound
	d.Rescan()
	if lib := settled(t, d).Libraries[xul]; lib.Status != symbolicate.Matched || lib.Failure != nil {
		t.Errorf("after a rescan the library is %s with the failure %v", lib.Status, lib.Failure)
	}
}

func TestPanicInTheCallbackIsAnnounced(t *testing.T) {
	d, err := Open(t.Context(), Input{Path: casePath("dwarf5", "profile.json")}, Options{NoSymbols: true})
	must(t, err)
	defer d.Close()
	announced := make(chan error, 1)
	must(t, d.Start(func() {
		if failure := d.Snapshot().Failure; failure != nil {
			announced <- failure
		}
		panic("planted")
	}))
	d.Cancel()
	if failure := <-announced; crash.Find(failure) == nil {
		t.Errorf("got %v", failure)
	}
}

func TestBatchNeedsNoProgressAndKeepsAPanicInItsJob(t *testing.T) {
	batch := Batch{
		Jobs:   PlanBatch([]Input{{Path: casePath("dwarf5", "profile.json")}}, t.TempDir(), export.Processed),
		Export: func(*model.Profile) (export.Options, error) { panic("planted") },
	}
	batch.Options.Symbols.CacheDir = t.TempDir()
	_, err := batch.Run(t.Context())
	must(t, err)
	if crash.Find(batch.Jobs[0].Err) == nil {
		t.Errorf("got %v", batch.Jobs[0].Err)
	}
}

func TestBugIsNotBlamedOnTheFile(t *testing.T) {
	err := &FileError{"p.json", crash.Catch(func() error { panic("planted") })}
	if got := err.Error(); got != "internal error in Tokay: planted" {
		t.Errorf("got %q", got)
	}
}
