package ui

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/export"
	"tokay/ui/internal/overlay"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/views/flame"
	"tokay/ui/internal/views/health"
)

func (r *rig) wantTreeOf(name string) {
	r.Helper()
	if got, want := r.treeOnScreen(), r.expectedStacks(name); !maps.Equal(got, want) {
		r.Errorf("the tree is\n%v\nwant\n%v", got, want)
	}
}

func (r *rig) wantNoNames() {
	r.Helper()
	for stack := range r.treeOnScreen() {
		if !regexp.MustCompile(`^\(root\)(;\?)*$`).MatchString(stack) {
			r.Fatalf("the tree has names: %s", stack)
		}
	}
}

func (r *rig) wantStatus(want string) {
	r.Helper()
	if got := r.selected("Status"); got != want {
		r.Errorf("the library's status is %q, want %q", got, want)
	}
}

func TestDroppedFolderNamesTheTreeAndKeepsThePlace(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf5")
	r.wantText(r.labelText(), "100% of this thread", "without symbols", "libxul.so")
	r.wantNoNames()
	list := r.currentTable()
	list.Select(list.Outline().Len() / 2)
	list.Reveal(list.SelectedRow(), 5) // The banner that answers the drop takes the room of two rows.
	anchor := p.State().Selection.Anchor

	// One library at a time, since the order in which two finish decides how far the list can scroll between them.
	for _, dropped := range []string{"symbols/libxul.so", "symbols"} {
		line := list.SelectedRow() - list.TopRow()
		r.drop(inCase("dwarf5", dropped))
		if now := list.SelectedRow() - list.TopRow(); now != line && list.TopRow() > 0 {
			t.Errorf("after %s, the selected row moved from line %d of the screen to line %d", dropped, line, now)
		}
	}
	if p.State().Selection.Anchor != anchor || p.Result().Function().Unnamed() || r.selected("Function") != r.selectedName() {
		t.Errorf("the selection became %v", r.selectedRow())
	}
	for row := range list.Outline().Len() {
		node := list.NodeAt(row)
		for _, child := range p.Result().Tree.Children(analysis.NodeID(node)) {
			if !list.Outline().IsOpen(node) && !p.Result().Tree.Node(child).Inlined {
				t.Errorf("every call was on show, but now %v is closed", list.Texts(row))
			}
		}
	}
	if strings.Contains(r.labelText(), "without symbols") {
		t.Errorf("the banner is still there:\n%s", r.labelText())
	}
	r.wantTreeOf("dwarf5")
}

func TestWrongBuildIsExplained(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("wrong-build")
	r.drop(inCase("wrong-build", "symbols"))
	r.tap("Fix…")
	r.wantStatus("Other build")
	lib := p.Snapshot().Libraries[p.State().Library]
	r.wantText(r.sheetText(), "other build", p.Snapshot().Profile.Libs[p.State().Library].ID, lib.Candidates[0].ID, "WOULD GIVE")
	r.wantText(r.sheetText(), "is another build: its ID differs from the recorded one. Add the build that ran")
	r.choose("Symbols", "Copy Its Details")
	r.wantText(fyne.CurrentApp().Clipboard().Content(), p.Snapshot().Profile.Libs[p.State().Library].ID, lib.Candidates[0].ID)
	r.wantTreeOf("wrong-build")
}

func TestUseAnywayUndoRedoAndRestart(t *testing.T) {
	r := newRig(t)
	r.loadCase("forced")
	r.drop(inCase("forced", "symbols"))
	r.tap("Libraries")
	r.follow(filepath.Join("relinked", "libxul.so"))
	r.wantNoNames()

	r.tap("Use Anyway")
	r.wantStatus("Forced")
	r.wantTreeOf("forced")
	r.choose("Symbols", "Copy as Command")
	r.wantText(fyne.CurrentApp().Clipboard().Content(), "--lib", "relinked")
	r.choose("View", "Call Tree")
	r.press(fyne.KeyEnd)
	r.wantText(r.sheetText(), "chosen by hand")

	r.choose("Edit", "Undo Use Anyway")
	r.wantNoNames()
	r.choose("Edit", "Redo Use Anyway")
	r.wantTreeOf("forced")

	r = r.restart()
	r.loadCase("forced")
	r.wantTreeOf("forced")
	r.tap("Libraries")
	r.wantStatus("Forced")
	r.tap("Reset")
	r.wantNoNames()
}

func TestSwitchingSlicesAndBack(t *testing.T) {
	r := newRig(t)
	r.loadCase("fat-manual")
	r.drop(inCase("fat-manual", "symbols"))
	r.tap("Libraries")
	r.follow("x86_64h\t")
	r.wantTreeOf("fat-manual")

	r.follow("x86_64\t")
	if arch := r.selected("Arch"); arch != "x86_64" || maps.Equal(r.treeOnScreen(), r.expectedStacks("fat-manual")) {
		t.Errorf("the other slice made no difference; the arch is %s", arch)
	}
	r.follow("x86_64h\t")
	r.wantTreeOf("fat-manual")

	r = r.restart()
	r.loadCase("fat-manual")
	r.wantTreeOf("fat-manual")
}

func TestDroppingAFileOnALibrary(t *testing.T) {
	r := newRig(t)
	r.loadCase("forced")
	r.tap("Libraries")
	list := r.currentTable()
	row := list.RowArea(0)
	r.dropAt(fyne.CurrentApp().Driver().AbsolutePositionForObject(list.Pane).AddXY(200, row.Y+5), inCase("forced", "symbols/relinked/libxul.so"))
	r.settle()
	r.wantStatus("Forced")
	r.wantTreeOf("forced")
}

func TestOffsetIsAppliedAndReset(t *testing.T) {
	r := newRig(t)
	r.loadCase("compressed")
	r.drop(inCase("compressed", "symbols"))
	r.tap("Libraries")
	r.tap("Offset…")
	r.write("-0x40")
	r.press(fyne.KeyReturn)
	r.wantText(r.sheetText(), "Your offset\t-0x40")
	if maps.Equal(r.treeOnScreen(), r.expectedStacks("compressed")) {
		t.Error("the offset changed no name")
	}
	r.tap("Reset")
	r.wantTreeOf("compressed")
}

func TestFolderListReordersAndRemoves(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf4")
	right, other := inCase("dwarf4", "symbols"), inCase("pe-pdb", "symbols")
	r.drop(right)
	r.drop(other)
	r.choose("Symbols", "Symbol Folders")
	r.press(fyne.KeyEnd)
	r.tap("Move Up")
	if !slices.Equal(p.Snapshot().Folders, []string{right, other}) {
		t.Errorf("the folders are %v", p.Snapshot().Folders)
	}
	r.tap("Remove")
	r.tap("Close")
	r.wantNoNames()
}

func TestNothingIsDownloadedWithoutConsent(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	defer server.Close()
	r := newRig(t)
	r.must(r.store.Update(func(s *settings.Settings) { s.Servers = []string{server.URL} }))
	r.loadCase("wrong-build")
	r.tap("Libraries")
	r.tap("Download")
	r.wantText(r.sheetText(), "127.0.0.1", "symbols.mozilla.org")
	r.tap("Cancel")
	if asked.Load() != 0 {
		t.Error("the server was contacted")
	}
}

func TestDownloadFromTheUsersOwnServer(t *testing.T) {
	r, debuginfod := newRig(t), http.NewServeMux()
	for _, lib := range r.loadCase("c-names").Snapshot().Profile.Libs {
		debuginfod.HandleFunc("/buildid/"+lib.CodeID+"/debuginfo", func(w http.ResponseWriter, request *http.Request) {
			http.ServeFile(w, request, inCase("c-names", "symbols", lib.Name))
		})
	}
	server := httptest.NewServer(debuginfod)
	defer server.Close()
	r.choose("Symbols", "Symbol Servers")
	r.write(server.URL)
	onScreen[*overlay.Check](r)[0].SetChecked(true)
	r.tap("Save")
	r.choose("Symbols", "Download All")
	if text := r.sheetText(); !strings.Contains(text, "127.0.0.1") || strings.Contains(text, "mozilla") || strings.Contains(text, "microsoft") {
		t.Fatalf("the prompt is %q", text)
	}
	r.tap("Allow for This Profile")
	r.wantTreeOf("c-names")
}

func TestClosingATabWithWorkQueued(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf4")
	p.Drag(analysis.Range{End: 10})
	p.Drag(analysis.Range{End: 20})
	p.ShowNodeMenu(fyne.NewPos(100, 100))
	r.shell.CloseTab(p)
	r.settle()
	if r.shell.Overlays.Covered() || len(r.shell.Pages()) != 0 {
		t.Error("the page or its menu is still there")
	}
}

func TestLibraryOpensIntoFunctionsAndNarrowsTheTree(t *testing.T) {
	r := newRig(t)
	r.loadCase("dwarf5")
	r.drop(inCase("dwarf5", "symbols"))
	r.tap("Libraries")
	library := r.selected("Library")
	r.wantStatus("Matched")
	r.press(fyne.KeyRight, fyne.KeyDown)
	function := r.selected("Library")
	r.press(fyne.KeyReturn)
	if r.selected("Function") != function || r.selected("Library") != library {
		t.Errorf("%s in %s led to %v", function, library, r.selectedRow())
	}
	r.choose("Function", "Show Only This Library")
	for _, row := range allRows(r.currentTable()) {
		if row[columnOf(r.currentTable(), "Library")] != library {
			t.Errorf("the tree still has %v", row)
		}
	}
}

func TestHealthLeadsToBrokenStacks(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("unwind-tables")
	r.drop(inCase("unwind-tables", "symbols"))
	r.tap("Health")
	r.wantText(r.sheetText(), "-fasynchronous-unwind-tables", ".debug_frame")
	r.follow("samples")
	if p.State().View != viewstate.CallTree || p.Result().View.Samples() == 0 {
		t.Fatalf("view %s shows %d samples", p.State().View, p.Result().View.Samples())
	}
	for stack := range r.treeOnScreen() {
		if strings.Contains(stack, "_start") {
			t.Errorf("a complete stack is shown: %s", stack)
		}
	}
}

// This is for the race detector: nothing waits for the work before it.
func TestEverythingAtOnce(t *testing.T) {
	r := newRig(t)
	chooseFile := func(doc *app.Document) error { return doc.ChooseFile(0, inCase("forced", "symbols/libxul.so")) }
	for round := range 4 {
		p := r.loadCase("multiprocess")
		r.dropAt(fyne.Position{}, inCase("multiprocess", "symbols"))
		out := filepath.Join(t.TempDir(), "out.json.gz")
		for _, action := range []func(){
			func() { p.Edit(chooseFile) },
			func() { p.ShowView(viewstate.Libraries) },
			func() { p.Export(out, export.Options{}) },
			p.Document().Rescan,
			func() { p.ShowView(flame.Spec.ID) },
			func() { r.window.MainMenu().Items[1].Items[0].Action() },
			func() { p.ShowView(health.Spec.ID) },
		} {
			action()
			if round%2 == 0 && !r.shell.Workers.Idle() {
				r.step()
			}
		}
		r.shell.Remove(p)
		r.settle()
		if r.shell.Current() != shell.Page(r.welcome) || r.shell.Notice.Text() != "" {
			t.Fatalf("after closing: %q", r.shell.Notice.Text())
		}
	}
}

func TestTheCacheRowCountsAllThatClearDeletes(t *testing.T) {
	r := newRig(t)
	names := filepath.Join(r.options.Symbols.CacheDir, "names-v1")
	r.must(os.MkdirAll(names, 0o700))
	r.must(os.WriteFile(filepath.Join(names, "0-0123456789abcdef"), make([]byte, 2500), 0o600))
	r.showServers()
	r.settle()
	r.wantText(r.labelText(), "0 B of downloads", "2.5 kB of names")
	r.tap("Clear")
	r.wantText(r.labelText(), "0 B of names")
}

func TestTheBannerLearnsOfASearchThatThePageNeverSawRunning(t *testing.T) {
	r := newRig(t)
	doc := r.loadCase("wrong-build").Document()
	// This goroutine is the window's, so the page gets no snapshot until the search is over.
	r.must(doc.AddFolders(inCase("wrong-build", "symbols")))
	_, err := doc.Wait(t.Context())
	r.must(err)
	r.settle()
	r.wantText(r.labelText(), "The file found for libxul.so is another build.")
}

func TestTheSummaryOfLibrariesDoesNotDependOnWhichAreListed(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf5")
	r.drop(inCase("dwarf5", "symbols", "libxul.so"))
	r.tap("Libraries")
	r.press(fyne.KeyHome)
	r.tap("Need attention")
	r.wantText(p.Summary(), "1 of 2 sampled libraries named")
}
