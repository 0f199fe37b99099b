package ui

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/export"
	"tokay/ui/internal/controls"
)

// frozenPage is a recording of 1 s. The browser's own thread is busy throughout, in libxul.so. The page's
// thread is idle, except for a task from 200 to 500 ms in sortRows and one from 700 to 800 ms in drawChart.
const frozenPage = `{
 "meta": {"version": 36, "interval": 1, "product": "Firefox", "startTime": 1790000000000, "categories": [
  {"name": "Idle", "color": "transparent", "subcategories": ["Other"]},
  {"name": "Other", "color": "grey", "subcategories": ["Other"]},
  {"name": "JavaScript", "color": "yellow", "subcategories": ["Other"]}]},
 "libs": [{"start": 4096, "end": 8192, "offset": 0, "name": "libxul.so", "debugName": "libxul.so",
  "path": "/nowhere/libxul.so", "breakpadId": "0123456789ABCDEF0123456789ABCDEF0"}],
 "threads": [{
  "name": "GeckoMain", "processType": "default", "processName": "Parent Process", "pid": 1, "tid": 1,
  "stringTable": ["(root)", "0x1104"],
  "frameTable": {"schema": {"location": 0, "category": 1}, "data": [[0, 1], [1, 1]]},
  "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 0], [0, 1]]},
  "samples": {"schema": {"stack": 0, "time": 1}, "data": [%s]},
  "markers": {"schema": {"name": 0}, "data": []}
 }, {
  "name": "GeckoMain", "processType": "tab", "eTLD+1": "https://shop.test", "pid": 2, "tid": 2,
  "stringTable": ["(root)", "Wait", "sortRows (https://shop.test/app.js:5:1)",
   "drawChart (https://shop.test/app.js:9:1)", "MainThreadLongTask"],
  "frameTable": {"schema": {"location": 0, "category": 1}, "data": [[0, 1], [1, 0], [2, 2], [3, 2]]},
  "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 0], [0, 1], [0, 2], [0, 3]]},
  "samples": {"schema": {"stack": 0, "time": 1}, "data": [%s]},
  "markers": {"schema": {"name": 0, "startTime": 1, "endTime": 2, "phase": 3, "category": 4, "data": 5}, "data": [
   [4, 200, 500, 1, 1, {"type": "MainThreadLongTask"}], [4, 700, 800, 1, 1, {"type": "MainThreadLongTask"}]]}
 }]
}`

const browserSymbols = "MODULE Linux x86_64 0123456789ABCDEF0123456789ABCDEF0 libxul.so\nFUNC 100 20 0 RebuildToolbar\n"

func (r *rig) loadFrozenPage() {
	var ofBrowser, ofPage []string
	for ms := range 1000 {
		stack := 1
		switch {
		case ms >= 200 && ms < 500:
			stack = 2
		case ms >= 700 && ms < 800:
			stack = 3
		}
		ofBrowser = append(ofBrowser, fmt.Sprintf("[1,%d]", ms))
		ofPage = append(ofPage, fmt.Sprintf("[%d,%d]", stack, ms))
	}
	path := filepath.Join(r.TempDir(), "frozen.json")
	r.must(os.WriteFile(path, fmt.Appendf(nil, frozenPage, strings.Join(ofBrowser, ","), strings.Join(ofPage, ",")), 0o600))
	r.load(path)
}

func TestAProfileOpensOnThePagesWorkAndSaysWhatWasSlow(t *testing.T) {
	r := newRig(t)
	r.loadFrozenPage()
	p := r.profile()
	r.wantText(p.Headline(), "300 ms", "sortRows  app.js:5")
	r.wantText(p.Summary(), "400 samples", "shop.test")
	r.choose("Filter", "Hide idle")
	r.wantText(p.Summary(), "1,000 samples")
}

func TestAFindingLeadsToItsEvidenceAndBackReturns(t *testing.T) {
	r := newRig(t)
	r.loadFrozenPage()
	p := r.profile()
	r.tap("Findings")
	r.wantText(r.sheetText(), "2 problems stand out", "NOT CHECKED")
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	if r.selectedName() != "drawChart" || p.State().Marked != (analysis.Range{Start: 700, End: 800}) {
		t.Errorf("the evidence is %s in %v", r.selectedName(), p.State().Marked)
	}
	r.wantText(p.Headline(), "100 ms", "drawChart")

	r.choose("View", "Back")
	if p.State().View != viewstate.Findings || p.State().Marked != viewstate.NoRange {
		t.Errorf("Back led to %v", p.State())
	}
	r.clickOn(&r.timeline().Surface, "sortRows")
	r.wantText(r.selectedName(), "sortRows")
	r.write("]")
	r.wantText(r.selectedName(), "drawChart")
}

func TestFindingsOfAChosenThreadFollowItsNames(t *testing.T) {
	r := newRig(t)
	r.loadFrozenPage()
	p := r.profile()
	p.SelectThreads([]int{0})
	r.choose("View", "Findings")
	r.follow("Check GeckoMain in Parent Process instead")
	if !slices.Equal(p.Findings().Report.Threads, []int{0}) || strings.Contains(p.Headline(), "RebuildToolbar") {
		t.Fatalf("before the names, threads %v say %q", p.Findings().Report.Threads, p.Headline())
	}
	symbols := filepath.Join(t.TempDir(), "libxul.so.sym")
	r.must(os.WriteFile(symbols, []byte(browserSymbols), 0o600))
	r.drop(symbols)
	r.wantText(p.Headline(), "RebuildToolbar")

	r.follow("Go back to the first findings")
	r.wantText(p.Headline(), "sortRows")
}

func TestTheExportDialogWritesAReportOfWhatIsOnScreen(t *testing.T) {
	r := newRig(t)
	r.loadFrozenPage()
	r.answer = filepath.Join(t.TempDir(), "out.html")
	r.choose("File", "Export…")
	r.window.Canvas().FocusNext()
	r.press(fyne.KeyDown) // This opens the list of formats, which ends with the report.
	for range export.Formats() {
		r.press(fyne.KeyDown)
	}
	r.press(fyne.KeyReturn)
	r.tap("Export…")
	r.wantText(string(r.readFile(r.answer)), "2 problems stand out", "400 samples", "without idle time", ">drawChart</text>")
}

func TestShowSourceSelectsTheLineThatTheFindingNames(t *testing.T) {
	r := newRig(t)
	r.openDemo()
	r.settle()
	r.wantText(r.profile().Headline(), "census.js:45")
	r.tap("Show Source")
	r.wantText(r.tableTitled("Line").SelectedText(), "45", "offsetWidth")
}

func TestANoteOnAFindingLiesUnderItsTimeInEveryView(t *testing.T) {
	r := newRig(t)
	r.loadFrozenPage()
	r.tap("Show Evidence")
	r.write("n")
	r.write("The freeze")
	r.tap("Add")
	for _, title := range []string{"Call Tree", "Stack Chart"} {
		r.choose("View", title)
		strip := r.profile().Notebook().Strip().(*controls.Surface)
		x, _, _ := r.hoverFor(strip, "The freeze")
		if time := r.profile().TimelineAxis().Value(x); math.Abs(time-350) > 5 {
			t.Errorf("in %s, the middle of a note on 200 to 500 ms lies at %v", title, time)
		}
	}
}
