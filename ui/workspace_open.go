package ui

import (
	"context"
	"errors"
	"fmt"

	"tokay/app"
	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/page"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/widgets"
)

// openWorkspace is a workspace of which some profiles have a tab.
type openWorkspace struct {
	// file is the workspace as it was last read or saved.
	file *workspace.Workspace
	// tabs has the page that shows each of the file's entries, or nil.
	tabs []*page.Page
}

// workspaceEntry is one profile of an open workspace.
type workspaceEntry struct {
	workspace *openWorkspace
	index     int
}

func (e *workspaceEntry) stored() workspace.Entry { return e.workspace.file.Entries[e.index] }

// tab returns the page that shows the entry, or nil.
func (e *workspaceEntry) tab() *page.Page { return e.workspace.tabs[e.index] }

// openWorkspace gives a tab to each profile of a workspace that has none yet.
func (w *Window) openWorkspace(request opening) {
	w.shell.Scope.Task("Reading the workspace").Start(func(context.Context) (func(), error) {
		file, err := workspace.Read(request.input.Path)
		return func() {
			opened := w.findWorkspace(file.Path)
			if opened == nil {
				opened = &openWorkspace{file: file, tabs: make([]*page.Page, len(file.Entries))}
			}
			for index := range opened.tabs {
				request.entry = &workspaceEntry{workspace: opened, index: index}
				w.openEntry(request)
			}
		}, err
	})
}

// openEntry keeps a workspace's profile to one tab, because only one tab's notes can be saved in its entry.
func (w *Window) openEntry(request opening) {
	entry := request.entry
	showAgain := func(tab shell.Page) {
		w.shell.Show(tab)
		w.shell.Announce(entry.workspace.file.Name() + " is open already")
	}
	if entry.tab() != nil {
		showAgain(entry.tab())
		return
	}
	for _, waiting := range w.waitingEntries() {
		if *waiting.entry != *entry {
			continue
		}
		if !waiting.hasStopped() {
			showAgain(waiting)
			return
		}
		w.shell.Remove(waiting)
	}
	w.findEntry(request)
}

// waitingEntries returns the tabs that wait for a workspace's profile.
func (w *Window) waitingEntries() []*waitingPage {
	var found []*waitingPage
	for _, each := range w.shell.Pages() {
		waiting, isWaiting := each.(*waitingPage)
		if isWaiting && waiting.entry != nil {
			found = append(found, waiting)
		}
	}
	return found
}

// findWorkspace returns the open workspace with a path, or nil.
func (w *Window) findWorkspace(path string) *openWorkspace {
	for _, opened := range w.workspaces {
		if opened.file.Path == path {
			return opened
		}
	}
	for _, waiting := range w.waitingEntries() {
		if waiting.entry.workspace.file.Path == path {
			return waiting.entry.workspace
		}
	}
	return nil
}

// findEntry looks for a workspace's profile behind a placeholder tab, and then reads it.
func (w *Window) findEntry(request opening) {
	file := request.entry.workspace.file
	stored := request.entry.stored()
	placeholder := newWaitingPage(w.shell, stored.Name(), "Reading "+stored.Name(), "")
	placeholder.entry = request.entry
	w.shell.Add(placeholder)
	placeholder.work.Start(func(ctx context.Context) (func(), error) {
		input, err := file.Find(ctx, stored)
		failure, isOfInput := errors.AsType[*workspace.InputError](err)
		if isOfInput {
			return func() { w.explainInput(placeholder, request, failure) }, nil
		}
		request.input = input
		return func() { w.read(placeholder, request) }, err
	})
}

// explainInput says in a profile's own tab that it is missing or has changed, and offers the ways on.
func (w *Window) explainInput(tab *waitingPage, request opening, failure *workspace.InputError) {
	stored := request.entry.stored()
	use := func(path string) {
		request.input = app.Input{Path: path, Member: stored.Member}
		tab.resume()
		w.read(tab, request)
	}
	check := func(path string) {
		tab.work.Start(func(ctx context.Context) (func(), error) {
			if stored.Matches(ctx, path) {
				return func() { use(path) }, nil
			}
			other := &workspace.InputError{Workspace: failure.Workspace, Name: path, Changed: path}
			return func() { w.explainInput(tab, request, other) }, nil
		})
	}
	choices := []widgets.Choice{{Label: "Locate the Profile…", Do: func() {
		tab.AskPath(filedialog.File, "Locate "+stored.Name(), "", check)
	}}}
	problem := fmt.Sprintf("%s needs the profile “%s”, which is missing.", failure.Workspace, failure.Name)
	advice := "Locate it, or put it in the workspace's folder and open the workspace again."
	if failure.Changed != "" {
		const differs = "“%s” differs from the profile that %s was saved with."
		problem = fmt.Sprintf(differs, failure.Name, failure.Workspace)
		advice = "If it is another recording, the notes and fixes may not fit it."
		choices = append(choices, widgets.Choice{Label: "Open It Anyway", Do: func() { use(failure.Changed) }})
	}
	tab.stopWith(problem+"\n"+advice, choices...)
}

// startingPoint is what a page shows first, in place of the usual first screen.
type startingPoint struct {
	state viewstate.State
	found bool
	// lastView is the stored view, even if it was not found. It may fit once the stacks are unwound.
	lastView *viewstate.Saved
	// warning says what of a workspace could not be used, or is empty.
	warning string
}

// findStartingPoint restores a workspace's view if one is given, and otherwise the profile's last view.
// Call it from a worker. Its work is not lost, since the analyzer keeps the result for the first paint.
func findStartingPoint(
	ctx context.Context, doc *app.Document, saved *viewstate.Saved, lastViews workspace.LastViews,
) (startingPoint, error) {
	isOfWorkspace := saved != nil
	if !isOfWorkspace {
		saved = lastViews.Recall(doc)
	}
	if saved == nil {
		return startingPoint{}, nil
	}
	state, err := workspace.RestoreIn(ctx, *saved, doc.Snapshot().Analyzer)
	switch {
	case !workspace.IsMisfit(err):
		return startingPoint{state: state, found: true, lastView: saved}, err
	case isOfWorkspace:
		return startingPoint{warning: fmt.Sprintf("The saved view does not fit the profile: %v.", err)}, nil
	}
	return startingPoint{lastView: saved}, nil
}

// startPage starts a page in its stored view, with its workspace's notes if the entry is not nil.
func (w *Window) startPage(opened *page.Page, start startingPoint, entry *workspaceEntry) {
	restored := start.found && opened.StartAt(start.state)
	opened.RestoreWhenUnwound(start.lastView)
	opened.Notebook().OnSave = w.saveWorkspace
	if entry != nil {
		opened.Notebook().Load(entry.stored().Notes)
		entry.workspace.tabs[entry.index] = opened
		w.workspaces[opened] = entry.workspace
	}
	opened.OnClose(func() {
		w.leaveWorkspace(opened)
		w.shell.Scope.InBackground(w.viewKeeper(opened))
	})
	opened.Start()
	if start.warning != "" {
		w.shell.Notice.Show(start.warning)
	}
	if restored && entry == nil {
		opened.Reassure("This is the view that you left. Back (Alt+Left) shows the usual first screen.")
	}
}

// viewKeeper returns a job that stores a page's present view for the next time that its profile opens.
func (w *Window) viewKeeper(closing *page.Page) func() error {
	doc := closing.Document()
	state := closing.State()
	return func() error {
		err := w.lastViews.Remember(doc, state)
		if err != nil {
			return fmt.Errorf("the view of %s could not be kept: %w", doc.Input.Name(), err)
		}
		return nil
	}
}
