package ui

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/controls"
)

// copyCase copies a case with its symbols into a folder of its own, and returns that.
func (r *rig) copyCase(name string) string {
	folder := filepath.Join(r.TempDir(), "bug")
	r.must(os.CopyFS(folder, os.DirFS(inCase(name))))
	return folder
}

func (r *rig) addNote(title string) {
	r.write("n" + title)
	r.press(fyne.KeyReturn)
}

// saveNotedCase saves a workspace with one note on a range of the inverted tree, and returns its path.
func (r *rig) saveNotedCase() string {
	folder := r.copyCase("forced")
	r.load(filepath.Join(folder, "profile.json"))
	r.choose("View", "Inverted")
	r.dragAlong(r.timeline(), 300, 900, 40)
	r.addNote("Slow start")
	r.answer = filepath.Join(folder, "bug")
	r.choose("File", "Save Workspace")
	return r.answer + ".tokay"
}

func (r *rig) replaceInFile(path, old, replacement string) {
	r.Helper()
	text, err := os.ReadFile(path)
	r.must(err)
	r.wantText(string(text), old)
	r.must(os.WriteFile(path, []byte(strings.ReplaceAll(string(text), old, replacement)), 0o600))
}

func TestReopeningAProfileRestoresItsView(t *testing.T) {
	r := newRig(t)
	first := r.load(recording).State()
	r.choose("View", "Inverted")
	r.dragAlong(r.timeline(), 500, 900, 40)
	want := allRows(r.currentTable())

	r = r.restart()
	r.load(recording)
	if got := allRows(r.currentTable()); !reflect.DeepEqual(got, want) {
		t.Errorf("the restored view has %d rows, and others than the %d that were left", len(got), len(want))
	}
	r.choose("View", "Back")
	if got := r.profile().State(); got.View != first.View || got.Marked != viewstate.NoRange {
		t.Errorf("Back leads to %+v, and not to the first screen", got)
	}
}

func TestALastViewThatDoesNotFitGivesWayToTheFirstScreen(t *testing.T) {
	r := newRig(t)
	first := r.load(recording).State()
	r.choose("View", "Inverted")
	r = r.restart()
	stored, _ := filepath.Glob(filepath.Join(r.lastViews.Folder, "*"))
	r.replaceInFile(stored[0], `"GeckoMain"`, `"Gone"`)
	if got := r.load(recording).State(); got.View != first.View || r.shell.Notice.Text() != "" {
		t.Errorf("the view is %s, and the notice is %q", got.View, r.shell.Notice.Text())
	}
}

func TestNoViewIsKeptOfTheDemoOrOfStandardInput(t *testing.T) {
	r := newRig(t)
	file, err := os.Open(inCase("forced", "profile.json"))
	r.must(err)
	defer file.Close()
	for _, input := range []app.Input{{Demo: true}, app.ParseInput("-", file)} {
		r.Open(input)
		r.settle()
		r.choose("View", "Inverted")
		r.choose("File", "Save Workspace")
		r.wantText(r.shell.Notice.Text(), "this profile has none")
	}
	r.closeAll()
	if _, err := os.Stat(r.lastViews.Folder); err == nil {
		t.Error("a view was stored")
	}
}

func TestAWorkspaceOpensWithItsNotesAfterItsFolderHasMoved(t *testing.T) {
	author := newRig(t)
	path := author.saveNotedCase()
	want := allRows(author.currentTable())
	author.closeAll()
	moved := filepath.Join(t.TempDir(), "moved")
	author.must(os.Rename(filepath.Dir(path), moved))

	r := newRig(t)
	r.drop(filepath.Join(moved, "bug.tokay"))
	r.wantText(r.sheetText(), "Slow start")
	r.choose("View", "Functions")
	r.press(fyne.KeyEscape)
	for _, surface := range onScreen[*controls.Surface](r) {
		if surface.OnClick != nil && surface.Min.Height == 26 {
			r.clickOn(surface, "Slow start")
		}
	}
	if got := allRows(r.currentTable()); !reflect.DeepEqual(got, want) {
		t.Errorf("the note shows\n%v\nwant\n%v", got, want)
	}
	r.choose("View", "Back")
	if got := r.profile().State().View; got != viewstate.Functions {
		t.Errorf("Back leads to %s", got)
	}
	if got := r.store.Get().Recent; len(got) != 1 || filepath.Base(got[0]) != "bug.tokay" {
		t.Errorf("the recent files are %v", got)
	}
}

func TestNotesAreEditedAndDeletedAndClosingAsksFirst(t *testing.T) {
	r := newRig(t)
	path := r.saveNotedCase()
	r.write("N")
	r.tap("Edit")
	r.write(" again")
	r.press(fyne.KeyReturn)
	r.addNote("Second")
	r.tap("Delete")
	r.tap("Delete")

	r.choose("File", "Close Tab")
	r.wantText(r.labelText(), "Save the notes?")
	r.tap("Cancel")
	r.choose("File", "Close Tab")
	r.tap("Save")
	if r.profile() != nil {
		t.Fatal("the tab is still open")
	}
	if notes := r.load(path).Notes(); len(notes) != 1 || notes[0].Title != "Slow start again" {
		t.Errorf("the notes are %+v", notes)
	}
	r.choose("File", "Close Tab")
	if r.profile() != nil {
		t.Error("closing asks although nothing has changed")
	}
}

func TestAMissingProfileIsLocatedAndAChangedOneOpensAnyway(t *testing.T) {
	r := newRig(t)
	path := r.saveNotedCase()
	r.closeAll()
	profile := filepath.Join(filepath.Dir(path), "profile.json")
	r.answer = filepath.Join(t.TempDir(), "elsewhere.json")
	r.must(os.Rename(profile, r.answer))

	r.drop(path)
	r.wantText(r.shell.Current().(*waitingPage).problem, "“profile.json”, which is missing")
	r.tap("Locate")
	r.wantText(r.sheetText(), "Slow start")
	r.closeAll()

	r.must(os.Rename(r.answer, profile))
	r.replaceInFile(profile, `"meta"`, ` "meta"`)
	r.drop(path)
	r.wantText(r.shell.Current().(*waitingPage).problem, "differs from the profile")
	r.tap("Open It Anyway")
	r.wantText(r.sheetText(), "Slow start")
}

func TestANoteMayNameAViewOrAThreadThatIsNotHere(t *testing.T) {
	r := newRig(t)
	path := r.saveNotedCase()
	r.closeAll()
	r.replaceInFile(path, `"inverted"`, `"from-a-later-release"`)
	r.load(path)
	r.follow("Slow start")
	if got := r.profile().State(); got.View != viewstate.CallTree || got.Marked == viewstate.NoRange {
		t.Errorf("the state is %+v", got)
	}
	r.closeAll()

	r.replaceInFile(path, `"tid": "`, `"tid": "9`)
	r.load(path)
	r.wantText(r.shell.Notice.Text(), "The saved view does not fit")
	r.follow("Slow start")
	r.wantText(r.sheetText(), "does not fit the profile: the profile has no thread")
}

func TestSavingKeepsAClosedTabAndAsksBeforeReplacingAColleaguesChanges(t *testing.T) {
	r := newRig(t)
	path := r.saveNotedCase()
	noted := r.profile()
	r.loadCase("fat-manual")
	r.shell.Show(noted)
	r.answer = path
	r.choose("File", "Save Workspace As")
	r.choose("File", "Close Tab")

	r.replaceInFile(path, "Slow start", "Theirs")
	r.choose("File", "Save Workspace")
	r.wantText(r.sheetText(), "has changed since it was opened")
	r.tap("Replace")
	r = r.restart()
	r.load(path)
	if tabs := r.profiles(); len(tabs) != 2 || len(tabs[0].Notes()) != 1 {
		t.Errorf("%d tabs have opened", len(tabs))
	}
}

func TestAWorkspaceThatIsOpenedTwiceGetsOneTabForEachProfile(t *testing.T) {
	r := newRig(t)
	path := r.saveNotedCase()
	r.closeAll()
	r.Open(app.Input{Path: path})
	r.load(path)
	if len(r.shell.Pages()) != 1 {
		t.Errorf("opened twice at once, it has %d tabs", len(r.shell.Pages()))
	}

	// The tab of a missing profile advises this.
	r.closeAll()
	profile := filepath.Join(filepath.Dir(path), "profile.json")
	elsewhere := filepath.Join(t.TempDir(), "elsewhere.json")
	r.must(os.Rename(profile, elsewhere))
	r.drop(path)
	r.must(os.Rename(elsewhere, profile))
	r.load(path)
	if len(r.shell.Pages()) != 1 {
		t.Errorf("opened again with its profile back, it has %d tabs", len(r.shell.Pages()))
	}
}

func TestSavingTwiceIsNotTakenForAColleaguesChange(t *testing.T) {
	r := newRig(t)
	r.saveNotedCase()
	r.addNote("Second")
	r.saveWorkspace()
	written := make(chan struct{})
	// The first save reaches the disk, and the user saves again before the window has heard of it.
	for !strings.Contains(r.labelText(), "Saving the workspace") {
		r.step()
	}
	r.shell.Scope.InBackground(func() error {
		close(written)
		return nil
	})
	<-written
	r.saveWorkspace()
	r.settle()
	if r.shell.Overlays.Covered() || r.profile().Notebook().Unsaved() {
		t.Errorf("the notes are not saved, or the window asks: %s", r.sheetText())
	}
}
