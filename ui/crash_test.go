package ui

import (
	"context"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/internal/crash"
)

func TestAPanicInAWorkerIsAnErrorInItsOwnTab(t *testing.T) {
	r := newRig(t)
	sound := r.loadCase("dwarf4")
	failing := r.loadPage()
	failing.Task("").Start(func(context.Context) (func(), error) { panic("the rows do not add up") })
	r.settle()
	r.wantText(r.labelText(), "A bug in Tokay", "your files are not at fault", "the rows do not add up")
	r.tap("Copy Details")
	r.wantText(fyne.CurrentApp().Clipboard().Content(), "the rows do not add up", "crash_test.go")

	r.shell.Show(sound)
	if strings.Contains(r.labelText(), "A bug in Tokay") {
		t.Error("another tab shows the error")
	}
	r.shell.Show(failing)
	r.wantText(r.labelText(), "A bug in Tokay")
	r.tap("Functions")
	r.wantSelected("measure")
}

func TestABugInTheReaderOfOneLibraryComesWithItsStack(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf4")
	next := *p.Snapshot()
	next.Libraries = slices.Clone(next.Libraries)
	broken := *next.Libraries[0].Result
	broken.InternalError = crash.Catch(func() error { panic("an unknown form") })
	next.Libraries[0].Result = &broken
	p.SetSnapshot(&next)
	p.SetSnapshot(p.Document().Snapshot())
	r.tap("Copy Details")
	r.wantText(fyne.CurrentApp().Clipboard().Content(), "an unknown form", "crash_test.go")
}
