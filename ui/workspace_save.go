package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"tokay/app/settings"
	"tokay/internal/app/report"
	"tokay/internal/app/workspace"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/page"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/widgets"
)

var errNoFile = errors.New("a workspace names its profiles' files, and this profile has none: " +
	"export it, open the export, and add the notes there")

func (w *Window) saveWorkspaceAs() { w.askWhereToSave(w.profile(), func() {}) }
func (w *Window) saveWorkspace()   { w.saveWorkspaceOf(w.profile(), func() {}) }

// saveWorkspaceOf saves the workspace that a page belongs to, or else asks for a new one. If all goes
// well, it then calls done.
func (w *Window) saveWorkspaceOf(owner *page.Page, done func()) {
	opened := w.workspaces[owner]
	if opened == nil {
		w.askWhereToSave(owner, done)
		return
	}
	file := opened.file
	write := func() { w.writeWorkspace(file.Path, opened, nil, done) }
	confirm := func() {
		question := file.Name() + " has changed since it was opened. Saving replaces those changes."
		w.shell.Overlays.Confirm("Replace the workspace?", question,
			widgets.Choice{Label: "Save As…", Do: func() { w.askWhereToSave(owner, done) }},
			widgets.Choice{Label: "Replace", Do: write})
	}
	// The check waits for a save that is under way, whose file it would otherwise take for someone else's.
	hasChanged := false
	check := func() error {
		hasChanged = file.ChangedOnDisk()
		return nil
	}
	owner.InOrder(check, func(err error) {
		switch {
		case err != nil:
			owner.Report(err)
		case opened.file != file:
			w.saveWorkspaceOf(owner, done)
		case hasChanged:
			confirm()
		default:
			write()
		}
	})
}

func hasFile(each *page.Page) bool { return each.Document().HasFile() }

// askWhereToSave makes a workspace of the one that a page belongs to, and of all the tabs that belong to none.
func (w *Window) askWhereToSave(owner *page.Page, done func()) {
	if !hasFile(owner) {
		w.shell.Report(errNoFile)
		return
	}
	name := workspace.NameFor(owner.Document().Input)
	if w.workspaces[owner] != nil {
		name = w.workspaces[owner].file.Name()
	}
	owner.AskPath(filedialog.Save, "Save the Workspace", name, func(path string) {
		write := func() {
			cannotJoin := func(each *page.Page) bool { return w.workspaces[each] != nil || !hasFile(each) }
			w.writeWorkspace(path, w.workspaces[owner], slices.DeleteFunc(w.profiles(), cannotJoin), done)
		}
		if workspace.IsNamed(path) {
			write()
			return
		}
		// The file dialog has asked only about the name without its extension.
		path += workspace.Extension
		owner.Task("").Start(func(context.Context) (func(), error) {
			if _, err := os.Lstat(path); err != nil {
				return write, nil
			}
			replace := widgets.Choice{Label: "Replace", Do: write}
			return func() { w.shell.Overlays.Confirm("Replace the file?", path+" exists already.", replace) }, nil
		})
	})
}

// writeWorkspace saves the profiles of an open workspace, which may be nil, together with some more tabs.
func (w *Window) writeWorkspace(path string, opened *openWorkspace, joining []*page.Page, done func()) {
	if opened == nil {
		opened = &openWorkspace{file: &workspace.Workspace{}}
	}
	tabs := slices.Concat(opened.tabs, joining)
	drafts := make([]workspace.Draft, len(tabs))
	for i, stored := range opened.file.Entries {
		drafts[i] = workspace.Draft{Old: stored, OldPath: opened.file.Path}
	}
	for i, tab := range tabs {
		if tab != nil {
			drafts[i].Document = tab.Document()
			drafts[i].View = tab.State().Save(tab.Document().Profile)
			drafts[i].Notes = tab.Notes()
		}
	}
	// Saves run one after another, so that an older state never replaces a newer one.
	var saved *workspace.Workspace
	save := func() (err error) {
		saved, err = workspace.Save(context.Background(), path, drafts...)
		return err
	}
	w.shell.Announce("Saving the workspace…")
	w.shell.Scope.InOrder(save, func(err error) {
		if err != nil {
			w.shell.Announce("")
			w.shell.Report(err)
			return
		}
		w.adoptSaved(opened, saved, tabs)
		done()
	})
}

// adoptSaved makes some tabs those of a workspace that has just been saved.
func (w *Window) adoptSaved(opened *openWorkspace, saved *workspace.Workspace, tabs []*page.Page) {
	opened.file = saved
	opened.tabs = append(opened.tabs, make([]*page.Page, max(0, len(tabs)-len(opened.tabs)))...)[:len(tabs)]
	noteCount := 0
	for i, tab := range tabs {
		noteCount += len(saved.Entries[i].Notes)
		if tab != nil && !tab.Closed() {
			opened.tabs[i] = tab
			w.workspaces[tab] = opened
			tab.Notebook().MarkSaved(saved.Entries[i].Notes)
		}
	}
	w.shell.SaveSettings(func(s *settings.Settings) { s.AddRecent(saved.Path) })
	profiles := report.Counted(len(tabs), "profile", "profiles")
	notes := report.Counted(noteCount, "note", "notes")
	w.shell.Announce(fmt.Sprintf("Saved %s and %s in %s", profiles, notes, saved.Name()))
}

// leaveWorkspace forgets a page that is closing. Its entry stays in the workspace as it was last saved.
func (w *Window) leaveWorkspace(closing *page.Page) {
	opened := w.workspaces[closing]
	delete(w.workspaces, closing)
	if opened != nil && slices.Contains(opened.tabs, closing) {
		opened.tabs[slices.Index(opened.tabs, closing)] = nil
	}
}

// keepNotes calls proceed once the user has saved or given up the unsaved notes of each closing page.
func (w *Window) keepNotes(closing []shell.Page, proceed func()) {
	for i, each := range closing {
		owner, isProfile := each.(*page.Page)
		if !isProfile || owner.Closed() || !owner.Notebook().Unsaved() {
			continue
		}
		next := func() { w.keepNotes(closing[i+1:], proceed) }
		save := widgets.Choice{Label: "Save", Do: func() { w.saveWorkspaceOf(owner, next) }}
		discard := widgets.Choice{Label: "Close Without Saving", Do: next}
		question := "The changes to the notes on " + owner.Title() + " are lost unless you save them in a workspace."
		w.shell.Show(owner)
		if hasFile(owner) {
			w.shell.Overlays.Confirm("Save the notes?", question, save, discard)
		} else {
			w.shell.Overlays.Confirm("Close without the notes?", report.Sentence(errNoFile), discard)
		}
		return
	}
	proceed()
}

// workspaceName returns the name of a page's workspace, or "".
func (w *Window) workspaceName(of *page.Page) string {
	opened := w.workspaces[of]
	if opened == nil {
		return ""
	}
	return opened.file.Name()
}
