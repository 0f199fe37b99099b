package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"weak"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/export"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/page"
)

// copyStepped copies a file of the program whose every instruction is a sample to a folder of its own.
func (r *rig) copyStepped(name string) string {
	content, err := os.ReadFile(filepath.Join("..", "symbolicate", "testdata", "unwind", name))
	r.must(err)
	copied := filepath.Join(r.TempDir(), name)
	r.must(os.WriteFile(copied, content, 0o600))
	return copied
}

func selectedPath(p *page.Page) (names []string) {
	result := p.Result()
	for _, node := range analysis.Path(result.Tree, result.Node) {
		names = append(names, result.Tree.Node(node).Function.Name)
	}
	return names
}

func TestDroppingTheMissingBinaryUnwindsAgainAndKeepsTheView(t *testing.T) {
	r := newRig(t)
	p := r.load(r.copyStepped("arm64-gcc.data.gz"))
	r.choose("View", "Health")
	r.wantText(p.SelectionText(), "no file", "its binary was not found")
	if strings.Contains(p.SelectionText(), "After a call") {
		t.Error("with no binary to measure, there is a table of unwind tables")
	}

	// These samples lie in the first call of leaf and in its callers.
	marked := analysis.Range{Start: p.Snapshot().Profile.Meta.Start + 40, End: p.Snapshot().Profile.Meta.Start + 90}
	r.choose("View", "Call Tree")
	p.Navigate(func(state *viewstate.State) { state.Mark(marked) })
	r.settle()
	r.drop(r.copyStepped("arm64-gcc"))

	if r.profile() != p || p.State().Marked != marked {
		t.Errorf("the range is now %v", p.State().Marked)
	}
	r.goToFunction("leaf")
	want := []string{"_start", "run", "aligned", "varying", "recurse", "recurse", "recurse", "leaf"}
	if got := selectedPath(p); !slices.Equal(got, want) {
		t.Errorf("the stack is %v", got)
	}
	r.choose("View", "Health")
	r.wantText(p.SelectionText(), "100.0% reach their thread's entry point", "Code\t.eh_frame\tAfter a call")
}

func TestThePageOpensBeforeUnwindingAndKeepsWhatWasPicked(t *testing.T) {
	r := newRig(t)
	r.options.Symbols.Paths = []string{r.copyStepped("arm64-gcc")}
	recording := r.copyStepped("arm64-gcc.data.gz")
	r.Open(app.Input{Path: recording})
	for r.profile() == nil {
		r.step()
	}
	p := r.profile()
	if !p.AwaitsUnwinding() || r.canExport() {
		t.Fatal("the page waited for the unwinding, or offers to export stacks without callers")
	}
	// An open dialog holds the page at its first document.
	dialog := r.shell.Overlays.ShowDialog("Wait", fyne.NewSize(99, 99), p.Controls().Hint(""))
	hasAllNames := func() bool { return p.Snapshot().Symbols != nil && p.Snapshot().Total == 0 }
	for !hasAllNames() || p.Result() == nil || p.Result().Snapshot.Analyzer != p.Snapshot().Analyzer {
		r.step()
	}
	result := p.Result()
	for _, node := range result.Tree.Children(analysis.Root) {
		if result.Tree.Node(node).Function.Name == "varying" {
			p.SelectNode(result, node)
		}
	}
	dialog.Close()
	r.settle()

	want := []string{"_start", "run", "aligned", "varying"}
	if got := selectedPath(p); !slices.Equal(got, want) {
		t.Errorf("after unwinding, %v is selected", got)
	}

	// This node has no samples of its own in a stack without callers, so it can be found only after unwinding.
	r.press(fyne.KeyLeft, fyne.KeyLeft)
	want = selectedPath(p)
	again := r.restart()
	again.options.Symbols.Paths = r.options.Symbols.Paths
	if got := selectedPath(again.load(recording)); !slices.Equal(got, want) {
		t.Errorf("after a restart, %v is selected, want %v", got, want)
	}
}

func TestAMissingBinaryHasItsReasonsOnScreen(t *testing.T) {
	r := newRig(t)
	r.load(r.copyStepped("arm64-gcc.data.gz"))
	r.choose("View", "Libraries")
	r.wantText(r.sheetText(), "not found", "the recorded path is not on this machine")
}

func TestUnwindingAgainLetsGoOfTheOldStacks(t *testing.T) {
	r := newRig(t)
	p := r.load(r.copyStepped("arm64-gcc.data.gz"))
	old := weak.Make(p.Document().Profile)
	r.write("s")
	r.press(fyne.KeyEscape)
	for _, spec := range views {
		p.ShowView(spec.ID)
		r.settle()
	}
	r.goToFunction("")
	r.drop(r.copyStepped("arm64-gcc"))
	if isKept(old) {
		t.Error("the old profile is still in memory")
	}
}

func TestAnExportFollowsThePageToItsNewStacks(t *testing.T) {
	r := newRig(t)
	r.load(r.copyStepped("arm64-gcc.data.gz"))
	r.tap("Fold unnamed")
	r.profile().Focus()
	r.write("F")
	var answer func(path string)
	r.shell.AskPath = func(_ filedialog.Request, chosen func(string)) { answer = chosen }
	askForFoldedStacks := func() {
		r.choose("File", "Export…")
		r.pickFrom(export.FormatInfos()[0].Label, 2)
		r.tap("Export…")
	}
	exported := func() string {
		path := filepath.Join(t.TempDir(), "stacks.txt")
		answer(path)
		r.settle()
		return string(r.readFile(path))
	}

	// The system's file dialog does not hold the page at its document.
	askForFoldedStacks()
	r.drop(r.copyStepped("arm64-gcc"))
	askedBefore := exported()
	askForFoldedStacks()
	if want := exported(); askedBefore != want || want == "" {
		t.Errorf("the export is\n%s\nand one that was asked for afterwards is\n%s", askedBefore, want)
	}
}
