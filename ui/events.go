package ui

import (
	"errors"

	"tokay/ui/internal/page"
)

var errEventOfPipe = errors.New("a profile that came through a pipe cannot be read again; " +
	"choose its event with --event when you start Tokay")

// showEvent reads a page's file again for another of its events, and shows that in the page's tab.
// A page that has work of its own stays, and the event gets another tab.
func (w *Window) showEvent(current *page.Page, event string) {
	doc := current.Document()
	if !doc.HasFile() {
		w.shell.Report(errEventOfPipe)
		return
	}
	for _, other := range w.profiles() {
		if other.Document().Input == doc.Input && other.Document().Profile.Meta.Event == event {
			w.shell.Show(other)
			return
		}
	}
	left := current.State()
	request := opening{input: doc.Input, event: event, salvage: doc.Salvaged(), carried: &left}
	request.folders = current.Snapshot().Folders
	if w.hasOwnWork(current) {
		w.open(request)
		return
	}
	// The page goes only once the other has opened, so that a failure loses nothing.
	request.onOpened = func(opened *page.Page) {
		if !current.Closed() && !w.hasOwnWork(current) && !w.shell.Overlays.Covered() {
			w.shell.MoveInto(current, opened)
		}
	}
	w.open(request)
}

// hasOwnWork reports whether a page has notes, a workspace or a running export, all of which belong to its own event.
func (w *Window) hasOwnWork(of *page.Page) bool {
	return len(of.Notes()) > 0 || w.workspaces[of] != nil || of.Exporting()
}
