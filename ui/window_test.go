package ui

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"weak"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/export"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/overlay"
	"tokay/ui/internal/theme"
)

func (r *rig) writeFile(name string, content []byte) string {
	path := filepath.Join(r.TempDir(), name)
	r.must(os.WriteFile(path, content, 0o600))
	return path
}

func (r *rig) readFile(path string) []byte {
	content, err := os.ReadFile(path)
	r.must(err)
	return content
}

// synthetic writes a profile of one thread that takes a sample of each stack, one a millisecond.
func (r *rig) synthetic(name string, stacks ...[]string) string {
	var samples []string
	for time, stack := range stacks {
		samples = append(samples, fmt.Sprintf(`{"time":%d,"frames":["%s"]}`, time, strings.Join(stack, `","`)))
	}
	return r.writeFile(name, []byte(`{"meta":{"version":2,"interval":1},"threads":[{"name":"GeckoMain","samples":[`+strings.Join(samples, ",")+`]}]}`))
}

func repeated(count int, stack ...string) (stacks [][]string) {
	for range count {
		stacks = append(stacks, stack)
	}
	return stacks
}

func TestOpensOnTheBusiestThreadWithTheHeaviestPath(t *testing.T) {
	r := newRig(t)
	p := r.load(recording)
	r.wantText(r.window.Title(), "firefox-esr-153.json.gz")
	if thread := p.Snapshot().Profile.Threads[p.State().Filters.Threads[0]]; thread.ProcessName != "Isolated Web Content" {
		t.Errorf("it opened on %s", thread.ProcessName)
	}
	r.wantText(fmt.Sprint(allRows(r.currentTable())), "fitOneBar")
	if list := r.currentTable(); !list.OnScreen(list.SelectedRow()) || !list.Focused() {
		t.Error("the selected row is out of sight, or the tree lacks the keyboard")
	}
}

func TestDamagedFileLeavesTheOpenOne(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf5")
	whole := r.readFile(inCase("multiprocess", "profile.json"))
	r.drop(r.writeFile("cut.json", whole[:len(whole)-200]))
	r.wantText(r.shell.Notice.Text(), "cut.json", "byte", "cut off")
	if len(r.shell.Pages()) != 1 || r.profile() != p {
		t.Fatalf("%d tabs are open", len(r.shell.Pages()))
	}
	r.tap("Open the Complete Threads")
	salvaged := r.profile().Snapshot().Profile
	if r.profile() == p || len(salvaged.Threads) == 0 {
		t.Fatalf("salvaging gave no tab: %s", r.shell.Notice.Text())
	}
	r.wantText(r.labelText(), salvaged.Warnings[0])
}

func TestZipOffersItsProfiles(t *testing.T) {
	r := newRig(t)
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range []string{"dwarf4", "multiprocess"} {
		member, err := writer.Create("run/" + name + ".json")
		r.must(err)
		_, err = member.Write(r.readFile(inCase(name, "profile.json")))
		r.must(err)
	}
	r.must(writer.Close())
	r.drop(r.writeFile("talos.zip", archive.Bytes()))
	r.press(fyne.KeyDown, fyne.KeyReturn)
	r.wantText(r.window.Title(), "multiprocess.json")
}

func TestRecentFilesThemeAndSplitsAreRemembered(t *testing.T) {
	r := newRig(t)
	r.loadCase("dwarf4")
	r.setTheme(settings.ThemeDark)
	r.shell.SaveSettings(func(s *settings.Settings) { s.Splits["sidebar"] = 401 })
	r.dragAlong(r.currentTable().Pane, 78, 120, 8)

	r = r.restart()
	r.follow("dwarf4.json")
	extent := onScreen[*controls.Sheet](r)[0].Size().Width
	width := r.currentTable().Columns[0].Width
	if extent != 401 || width != 120 || !theme.Current().Dark {
		t.Errorf("sidebar %v, column %v, dark %v", extent, width, theme.Current().Dark)
	}
}

func TestExportKeepsTheChosenThreadAndRemovesURLs(t *testing.T) {
	r := newRig(t)
	p := r.load(recording)
	r.answer = filepath.Join(t.TempDir(), "shared.json")
	r.choose("File", "Export…")
	for _, check := range onScreen[*overlay.Check](r) {
		check.SetChecked(check.Checked || strings.HasPrefix(check.Text, "Only Gecko") || strings.Contains(check.Text, "for sharing"))
	}
	r.tap("Export…")
	exported := r.reopened(r.answer).Profile
	if len(exported.Threads) != 1 || exported.Threads[0].TID != p.Snapshot().Profile.Threads[p.State().Filters.Threads[0]].TID {
		t.Errorf("the export has %d threads", len(exported.Threads))
	}
	if content := r.readFile(r.answer); bytes.Contains(content, []byte("example.test")) || !bytes.Contains(content, []byte("fitOneBar")) {
		t.Error("the export has the page's address, or lacks its function")
	}
}

func TestNoExportReplacesTheProfileWithLess(t *testing.T) {
	r := newRig(t)
	r.answer = r.synthetic("p.json", []string{"main"})
	before := r.readFile(r.answer)
	p := r.load(r.answer)
	r.choose("File", "Export Table")
	r.wantText(r.labelText(), "p.json")
	p.Export(r.answer, export.Options{Format: export.SVG})
	r.settle()
	if !bytes.Equal(r.readFile(r.answer), before) || r.shell.Notice.Text() == "" {
		t.Error("the profile was replaced, or the refusal is not on screen")
	}
}

func TestTableExportsAsCSV(t *testing.T) {
	r := newRig(t)
	r.load(r.synthetic("p.json", append(repeated(1500, "main", "=cmd"), repeated(500, "main")...)...))
	r.answer = filepath.Join(t.TempDir(), "tree.csv")
	r.choose("File", "Export Table")
	want := "Depth,Total,Samples,Self,Function,Library,Total ms,Self ms\n" +
		"0,100.000,2000,500,main,,2000,500\n" +
		"1,75.000,1500,1500,'=cmd,,1500,1500\n"
	if got := strings.ReplaceAll(string(r.readFile(r.answer)), "\r", ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestClosingDuringAnExportAsksFirst(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf4")
	p.Export(filepath.Join(t.TempDir(), "out.json"), export.Options{})
	r.shell.CloseTab(p)
	if len(r.shell.Pages()) != 1 || r.shell.Overlays.Dialog() == nil {
		t.Fatal("the tab closed unasked")
	}
	r.tap("Stop and Close")
	if len(r.shell.Pages()) != 0 {
		t.Error("the tab stayed")
	}
}

func TestQuittingDuringTheExportOfATableAsksFirst(t *testing.T) {
	r := newRig(t)
	r.loadCase("dwarf4")
	r.answer = filepath.Join(t.TempDir(), "tree.csv")
	r.askToExportTable()
	r.quit()
	r.wantText(r.labelText(), "An export is still running")
	r.tap("Cancel")
	r.wantText(string(r.readFile(r.answer)), "Depth,Total")
}

// isKept collects garbage several times, because a goroutine that has done its work may not have ended yet.
func isKept(profile weak.Pointer[model.Profile]) bool {
	for range 200 {
		runtime.GC()
		if profile.Value() == nil {
			return false
		}
	}
	return true
}

func TestClosingATabGivesItsMemoryBack(t *testing.T) {
	r := newRig(t)
	r.loadCase("dwarf4")
	r.Open(app.Input{Demo: true})
	r.settle()
	profile := weak.Make(r.profile().Snapshot().Profile)
	for _, spec := range views {
		r.choose("View", spec.Title)
		r.window.Canvas().Capture()
	}
	r.goToFunction("fitBar")
	r.choose("File", "Close Tab")
	if isKept(profile) {
		t.Error("the closed profile is still in memory")
	}
}

// colours counts the distinct colours in the lower left of a screenshot, where the view lies.
func colours(shot image.Image) int {
	seen, size := map[any]bool{}, shot.Bounds().Size()
	for y := size.Y * 6 / 10; y < size.Y*9/10; y++ {
		for x := range size.X / 2 {
			seen[shot.At(x, y)] = true
		}
	}
	return len(seen)
}

func TestAStack30000DeepLoadsInvertsDrawsAndExports(t *testing.T) {
	r := newRig(t)
	stack := make([]string, 30_000)
	for i := range stack {
		stack[i] = fmt.Sprint("f", i%1000)
	}
	r.load(r.synthetic("deep.json", stack, stack))
	if list := r.currentTable(); list.Outline().Len() != 30_000 || r.selectedName() != "f999" {
		t.Errorf("%d rows, with %s selected", list.Outline().Len(), r.selectedName())
	}
	for _, title := range []string{"Inverted", "Flame Graph", "Stack Chart", "Call Tree"} {
		r.choose("View", title)
		if title == "Inverted" {
			r.write("*")
		}
		if colours(r.window.Canvas().Capture()) < 20 {
			t.Errorf("%s drew nothing", title)
		}
	}
	r.answer = filepath.Join(t.TempDir(), "out.json")
	r.tap("Export")
	r.tap("Export…")
	if stacks := len(r.reopened(r.answer).Profile.Stacks.Frame); stacks != 30_000 {
		t.Errorf("the export has %d stacks", stacks)
	}
}

func TestEveryViewOfAnEmptyProfileWorks(t *testing.T) {
	for _, threads := range []string{``, `{"name":"GeckoMain","samples":[]}`} {
		r := newRig(t)
		r.load(r.writeFile("empty.json", []byte(`{"meta":{"version":2,"interval":1},"threads":[`+threads+`]}`)))
		for _, spec := range views {
			// Most of the views have no tab here.
			r.profile().Jump(func(state *viewstate.State) { state.View = spec.ID })
			r.settle()
			r.press(fyne.KeyDown, fyne.KeyRight, fyne.KeyReturn)
			r.write("*fz+")
			r.window.Canvas().Capture()
			if list := r.currentTable(); list != nil && list.Empty == "" {
				t.Errorf("%s does not say why it is empty", spec.Title)
			}
		}
		r.dragAlong(r.timeline(), 300, 500, 30)
		if r.shell.Notice.Text() != "" {
			t.Errorf("an error is shown: %s", r.shell.Notice.Text())
		}
	}
}

func TestEveryDialogOpensAndEscapeClosesIt(t *testing.T) {
	r := newRig(t)
	r.loadCase("dwarf4")
	for _, item := range [][2]string{
		{"File", "Record"}, {"File", "Export…"}, {"Edit", "Go to Function"}, {"Timeline", "Tracks"},
		{"Symbols", "Symbol Folders"}, {"Symbols", "Symbol Servers"}, {"Help", "Keyboard Shortcuts"},
	} {
		r.choose(item[0], item[1])
		if len(onScreen[*controls.Button](r)) == 0 || r.shell.Overlays.Dialog() == nil {
			t.Fatalf("%s opened no dialog", item[1])
		}
		r.window.Canvas().Capture()
		r.press(fyne.KeyEscape)
		if r.shell.Overlays.Dialog() != nil || !r.currentTable().Focused() {
			t.Fatalf("Escape did not lead from %s back to the tree", item[1])
		}
	}
}

func TestRecordSaysWhenThereIsNoFirefox(t *testing.T) {
	r := newRig(t)
	r.tap("Record Firefox")
	onScreen[*controls.Entry](r)[4].SetText(filepath.Join(t.TempDir(), "no-firefox"))
	r.tap("Record")
	r.wantText(r.shell.Notice.Text(), "no-firefox")
	if len(r.shell.Pages()) != 0 {
		t.Error("a tab stayed open")
	}
}

func TestOwnPathDialogBrowsesAndAsksBeforeReplacing(t *testing.T) {
	r := newRig(t)
	r.shell.AskPath = r.shell.AskPathOurselves
	folder := filepath.Dir(r.synthetic("a.json", []string{"main"}))
	r.must(os.Mkdir(filepath.Join(folder, "inner"), 0o700))
	r.choose("File", "Open…")
	onScreen[*controls.Entry](r)[0].SetText(filepath.Join(folder, "in"))
	r.settle()
	r.press(fyne.KeyDown, fyne.KeyReturn)              // into inner
	r.press(fyne.KeyDown, fyne.KeyReturn)              // and out again
	r.press(fyne.KeyDown, fyne.KeyEnd, fyne.KeyReturn) // a.json
	r.wantText(r.window.Title(), "a.json")

	target := filepath.Join(folder, "a-symbolicated.json")
	r.must(os.WriteFile(target, []byte("old"), 0o600))
	r.choose("File", "Export…")
	r.press(fyne.KeyReturn, fyne.KeyReturn)
	r.wantText(r.sheetText(), "exists already")
	r.choose("File", "Close Tab")
	if len(r.shell.Pages()) != 1 || string(r.readFile(target)) != "old" {
		t.Fatal("a shortcut acted behind the dialog, or the file was replaced unasked")
	}
	r.press(fyne.KeyReturn)
	r.wantText(string(r.readFile(target)), "preprocessedProfileVersion")
}

func TestTheDemoHasItsSourceAndAFreezeIsOneClick(t *testing.T) {
	r := newRig(t)
	r.openDemo()
	r.settle()
	p := r.profile()
	profile := p.Snapshot().Profile
	_, top, _ := r.hoverFor(&r.timeline().Surface, "thread "+profile.Threads[p.State().Filters.Threads[0]].TID+" ")
	r.click(r.timeline(), r.timelineAxis().X(profile.Meta.Start+11000), top+1)
	r.wantText(fmt.Sprint(allRows(r.currentTable())), "fitBar")
	r.goToFunction("shiftHistory")
	r.wantSelected("shiftHistory")
	r.write("s")
	r.wantText(fmt.Sprint(allRows(r.tableTitled("Line"))), "function shiftHistory")
}
