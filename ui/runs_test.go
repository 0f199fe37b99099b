package ui

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tokay/app"
	"tokay/ui/internal/compare"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
)

// folderOfRuns writes five runs, in which the function slow has about some number of samples.
func (r *rig) folderOfRuns(name string, slow int) string {
	folder := filepath.Join(filepath.Dir(r.settingsPath), name)
	r.must(os.MkdirAll(folder, 0o700))
	for i, wobble := range []int{0, 2, -2, 1, -1} {
		stacks := slices.Concat(repeated(slow+wobble, "main", "slow"), repeated(300, "main", "steady"))
		r.must(os.Rename(r.synthetic("run.json", stacks...), filepath.Join(folder, fmt.Sprintf("run-%d.json", i))))
	}
	return folder
}

// dotPanel returns the one surface that has tooltips but takes no keys.
func (r *rig) dotPanel() *controls.Surface {
	for _, surface := range onScreen[*controls.Surface](r) {
		if surface.OnHover != nil && surface.Size().Height > 200 {
			return surface
		}
	}
	r.Fatal("no dots are on screen")
	return nil
}

func TestRunsShowTheVerdictAndADotForEach(t *testing.T) {
	r := newRig(t)
	r.drop(r.folderOfRuns("after", 180), r.folderOfRuns("before", 100))
	r.wantText(r.sheetText(), "Slower: the typical run went from 400 ms to 480 ms", "slow accounts for most of it")
	_, _, tip := r.hoverFor(&r.focusedPane().Surface, "slow")
	r.wantText(tip, "+80.0 ms (+80%)")
	// The cause is selected, so its dots are there beside those of the total.
	_, _, tip = r.hoverFor(r.dotPanel(), "482 ms")
	r.wantText(tip, "run-1.json")
	_, _, tip = r.hoverFor(r.dotPanel(), "\n178 ms")
	r.wantText(tip, "run-2.json")

	r.choose("View", "Functions")
	r.wantText(r.selected("Function"), "slow")
	r.press("Down")
	r.hoverFor(r.dotPanel(), "\n300 ms")
	r.tap("Swap")
	r.wantText(r.sheetText(), "Faster")
	r.tap("Markers")
	if r.currentTable().Outline().Len() != 0 {
		t.Error("runs without markers have rows of them")
	}
}

func TestAComparisonOfRunsIsExportedButNeverOverARun(t *testing.T) {
	r := newRig(t)
	answers := []string{r.folderOfRuns("old", 100), r.folderOfRuns("new", 180)}
	run := filepath.Join(answers[0], "run-0.json")
	saved := filepath.Join(t.TempDir(), "comparison.json")
	answers = append(answers, saved, run)
	r.shell.AskPath = func(_ filedialog.Request, chosen func(string)) {
		answer := answers[0]
		answers = answers[1:]
		chosen(answer)
	}
	r.compareRunsCommand().Submenu[0].Run()
	r.settle()
	for range 2 {
		r.exportRunsCommand().Submenu[2].Run()
		r.settle()
	}
	r.wantText(r.shell.Notice.Text(), "run-0.json")
	r.reopened(run)

	var exported struct {
		Summary   struct{ Verdict string }
		Functions []struct{ Name string }
	}
	content, err := os.ReadFile(saved)
	r.must(err)
	r.must(json.Unmarshal(content, &exported))
	r.wantText(fmt.Sprint(exported), "{slower} [{slow}")
}

func TestComparingRunsCanBeCancelledAndTellsOfDamage(t *testing.T) {
	r := newRig(t)
	before := app.Input{Path: r.folderOfRuns("before", 100)}
	r.compareRuns(before, before, "")
	r.shell.Current().Activity().Cancel()
	r.settle()
	if len(r.shell.Pages()) != 0 {
		t.Error("the cancelled tab is still there")
	}
	r.must(os.WriteFile(filepath.Join(before.Path, "run-3.json"), []byte(`{"meta":{"version":2},"threads":[`), 0o600))
	r.compareRuns(before, before, "")
	r.settle()
	r.wantText(r.sheetText(), "run-3.json", "record it again")
	if r.shell.Current().(*compare.RunsPage).Table() != nil {
		t.Error("a table is offered without a comparison")
	}
}

func TestTheToolbarExportsEitherKindOfComparison(t *testing.T) {
	r := newRig(t)
	r.drop(r.folderOfRuns("after", 180), r.folderOfRuns("before", 100))
	r.answer = filepath.Join(t.TempDir(), "runs.html")
	r.tap("Export")
	r.press("Down", "Return")
	r.wantText(string(r.readFile(r.answer)), "Slower: the typical run went from 400 ms to 480 ms")

	r.load(r.synthetic("before.json", repeated(100, "main", "slow")...))
	r.load(r.synthetic("after.json", repeated(300, "main", "slow")...))
	r.compareItems()[0].Action()
	r.settle()
	r.answer = filepath.Join(t.TempDir(), "pair.csv")
	r.tap("Export")
	r.wantText(string(r.readFile(r.answer)), "Self change", "slow")
}

func TestTwoFoldersOnTheCommandLineAreComparedInTheirOrder(t *testing.T) {
	r := newRig(t)
	r.OpenAll([]app.Input{{Path: r.folderOfRuns("slow", 180)}, {Path: r.folderOfRuns("quick", 100)}})
	r.settle()
	r.wantText(r.sheetText(), "Faster: the typical run went from 480 ms to 400 ms")
}

func TestTwoFoldersInAZipAreCompared(t *testing.T) {
	r := newRig(t)
	both := filepath.Dir(r.folderOfRuns("both/before", 100))
	r.folderOfRuns("both/after", 180)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	r.must(archive.AddFS(os.DirFS(both)))
	r.must(archive.Close())
	path := both + ".zip"
	r.must(os.WriteFile(path, packed.Bytes(), 0o600))

	r.OpenAll([]app.Input{{Path: path, Member: "before/"}, {Path: path, Member: "after"}})
	r.settle()
	r.wantText(r.sheetText(), "Slower: the typical run went from 400 ms to 480 ms")
}
