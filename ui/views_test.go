package ui

import (
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/page"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// loadPage opens a profile small enough to work out by eye: 60 ms of layout, 30 of script, 10 of paint.
func (r *rig) loadPage() *page.Page {
	return r.load(r.synthetic("page.json", slices.Concat(
		repeated(60, "main", "tick", "layout", "measure"), repeated(30, "main", "tick", "onFrame (https://a.test/app.js:7)", "measure"),
		repeated(10, "main", "paint"))...))
}

// wantRows compares some columns of every row on show.
func (r *rig) wantRows(columns []int, want ...string) {
	r.Helper()
	var got []string
	for _, row := range allRows(r.currentTable()) {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row[column])
		}
		got = append(got, strings.Join(cells, " "))
	}
	if !slices.Equal(got, want) {
		r.Errorf("the rows are %q, want %q", got, want)
	}
}

func (r *rig) wantSelected(name string) {
	r.Helper()
	if got := r.selectedName(); got != name {
		r.Errorf("%q is selected, want %q", got, name)
	}
}

var nameAndTotal = []int{5, 2}

func TestTreeInvertsSearchesAndFilters(t *testing.T) {
	r := newRig(t)
	r.loadPage()
	r.wantRows(nameAndTotal, "main 100", "tick 90", "layout 60", "measure 60", "onFrame 30", "paint 10")
	r.wantText(r.sheetText(), "Total\t60 ms\t60.0%", "Total\t90 ms\t90.0%")
	r.choose("Function", "Copy Stack")
	r.wantText(fyne.CurrentApp().Clipboard().Content(), "measure\nlayout\ntick\nmain")
	r.write("i")
	r.press(fyne.KeyRight)
	r.wantRows(nameAndTotal, "measure 90", "layout 60", "onFrame 30", "paint 10")

	r.tap("Call Tree")
	r.choose("Edit", "Search")
	r.write("PAINT")
	r.wantRows(nameAndTotal, "main 10", "paint 10")
	r.write("x")
	r.wantText(r.currentTable().Empty, "PAINTx")
	r.press(fyne.KeyEscape)
	r.choose("Filter", "JavaScript")
	r.wantRows(nameAndTotal, "onFrame 30")
}

func TestTransformsStackAsBreadcrumbsAndBackRestores(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	r.goToFunction("tck")
	r.write("f")
	r.wantRows(nameAndTotal, "tick 90", "layout 60", "measure 60", "onFrame 30")
	r.press(fyne.KeyDown)
	r.write("m")
	r.wantRows(nameAndTotal, "tick 90", "measure 60", "onFrame 30")
	r.wantText(fmt.Sprint(p.Breadcrumbs()), "tick", "layout")

	r.clickOn(r.breadcrumbs(), "Go back to: Full range")
	if total := p.Result().View.Total(); total != 100 || len(p.State().Steps) != 0 {
		t.Errorf("the first breadcrumb leads to %v samples", total)
	}
	r.choose("View", "Back")
	r.wantRows(nameAndTotal, "tick 90", "measure 60", "onFrame 30")
	r.choose("View", "Forward")
	r.goToFunction("measure")
	r.write("d")
	r.wantRows(nameAndTotal, "main 10", "paint 10")
}

func TestTransformSurvivesNewSymbols(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf4")
	r.tap("Fold unnamed")
	r.press(fyne.KeyUp)
	r.write("F")
	focused := p.Result().View.Total()
	r.drop(inCase("dwarf4", "symbols"))
	root := r.currentTable().Texts(0)[5]
	if label := p.Breadcrumbs()[1]; placeholder.MatchString(root) || !strings.Contains(label, bare(root)) || p.Result().View.Total() < focused {
		t.Errorf("the breadcrumb is %q over %q with %v samples, of %v before", label, root, p.Result().View.Total(), focused)
	}
}

func TestTimelineSelectsARangeAndASample(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	pane := r.timeline()
	axis := r.timelineAxis()
	const y = paint.RulerHeight + 20
	r.dragAlong(pane, axis.X(49.5), axis.X(69.5), y)
	if row := r.currentTable().Texts(0); row[1] != "20.0" || row[2] != "20" {
		t.Errorf("20 ms hold %v", row)
	}
	r.clickOn(&pane.Surface, "Zoom into this range")
	if shown := r.timelineAxis(); math.Abs(shown.Start-49.5) > 0.01 || math.Abs(shown.End-69.5) > 0.01 {
		t.Errorf("the timeline shows %v to %v", shown.Start, shown.End)
	}
	r.choose("View", "Back")
	r.choose("View", "Back")
	if p.State().Marked != viewstate.NoRange {
		t.Errorf("the drag was more than one step in the history: %v is still marked", p.State().Marked)
	}

	// The selected node's samples are marked at the bottom of the track.
	isHighlighted := func(time float64) bool {
		const bottom = paint.RulerHeight + 32
		picture := pane.Render(int(pane.Size().Width), int(pane.Size().Height))
		return picture.At(int(axis.X(time)), bottom) == color.RGBA(theme.Current().AccentText)
	}
	r.click(pane, axis.X(95), y)
	r.wantSelected("paint")
	if !isHighlighted(95) || isHighlighted(85) {
		t.Error("the highlight is not under the last 10 ms alone")
	}
}

func TestTimelineMergesThreadsAndShowsHiddenOnes(t *testing.T) {
	r := newRig(t)
	p := r.load(recording)
	r.choose("Filter", "Hide idle")
	parent := &p.Snapshot().Profile.Threads[0]
	want := p.Result().View.Samples() + len(parent.Samples.Stack)
	x, y, _ := r.hoverFor(&r.timeline().Surface, "thread "+parent.TID+" ")
	r.clickWith(r.timeline(), mouse(x, y, fyne.KeyModifierShortcutDefault))
	if got := p.Result().View.Samples(); got != want || len(p.State().Filters.Threads) != 2 {
		t.Errorf("threads %v have %d samples, want %d", p.State().Filters.Threads, got, want)
	}
	if len(p.ShownThreads()) == 9 {
		t.Error("no idle thread is hidden")
	}
	r.click(r.timeline(), 20, 8)
	r.tap("Show All")
	r.tap("Merge All Shown")
	if threads := p.State().Filters.Threads; len(threads) != 9 {
		t.Errorf("the threads are %v", threads)
	}
}

func TestFunctionsSortAndRelate(t *testing.T) {
	r := newRig(t)
	r.loadPage()
	r.tap("Functions")
	r.wantRows([]int{6, 2, 5}, "measure 90 90", "paint 10 10", "main – 100", "tick – 90", "layout – 60", "onFrame – 30")
	r.wantText(fmt.Sprint(allRows(r.tableTitled("Called by"))), "66.7% 60.0 60 layout", "33.3% 30.0 30 onFrame")
	r.click(r.currentTable().Pane, 600, 8)
	r.wantRows([]int{6}, "layout", "main", "measure", "onFrame", "paint", "tick")
	r.press(fyne.KeyEnd)
	r.wantText(fmt.Sprint(allRows(r.tableTitled("Calls"))), "layout", "onFrame")
	r.tap("Call Tree")
	r.wantSelected("tick")
}

func TestFlameGraphSelectsZoomsAndInverts(t *testing.T) {
	r := newRig(t)
	r.loadPage()
	r.tap("Flame Graph")
	graph := &r.focusedPane().Surface
	x, y, tip := r.hoverFor(graph, "onFrame")
	r.wantText(tip, "30 ms, 30 samples (30.0%)")
	width := graph.Size().Width - controls.ScrollBarWidth
	if math.Abs(float64(x/width)-0.75) > 0.01 {
		t.Errorf("the box from 60%% to 90%% has its middle at %v of %v", x, width)
	}
	r.click(graph, x, y)
	r.wantSelected("onFrame")
	r.doubleClick(graph, x, y)
	for _, edge := range []float32{1, width - 1} {
		tip, _ = graph.OnHover(edge, y)
		r.wantText(tip, "onFrame") // A double click zooms to the box.
	}
	r.press(fyne.KeyLeft)
	r.wantSelected("layout")
	r.press(fyne.KeyDown)
	r.wantSelected("tick")
	r.write("i")
	tip, _ = graph.OnHover(width/2, 5)
	r.wantText(tip, "measure")
}

func TestStackChartSelectsAndZoomsTheSharedRange(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	r.tap("Stack Chart")
	pane := r.focusedPane()
	r.clickOn(&pane.Surface, "onFrame")
	r.wantSelected("onFrame")
	r.write("+")
	if got := p.Result().View.Samples(); got != 50 {
		t.Errorf("half the time holds %d samples", got)
	}
	before := p.State().Marked
	width := pane.Size().Width - chart.LabelWidth - controls.ScrollBarWidth
	r.dragAlong(pane, 500, 500-width/5, 100)
	if moved := p.State().Marked.Start - before.Start; math.Abs(moved-10) > 0.1 {
		t.Errorf("dragging by a fifth of 50 ms moved %v ms", moved)
	}
	r.write("0")
	if p.State().Marked != viewstate.NoRange {
		t.Errorf("the range is still %v", p.State().Marked)
	}
}

func TestMarkersSearchGroupAndLeadToSamples(t *testing.T) {
	r := newRig(t)
	r.Open(app.Input{Demo: true})
	r.settle()
	p := r.profile()
	thread := p.State().Filters.Threads[0]
	index := p.Document().Markers
	tasks := slices.DeleteFunc(slices.Clone(index.Markers(thread)), func(m marker.Marker) bool { return m.Name != "LongTask" })

	r.tap("Markers")
	pane := r.focusedPane()
	r.choose("Edit", "Search")
	r.write("name:LongTask")
	r.clickOn(&pane.Surface, report.Moment(p.Snapshot().Profile, tasks[0].Start))
	r.wantText(r.sheetText(), "LongTask", report.Duration(tasks[0].Duration()))
	r.press(fyne.KeyRight)
	r.tap("Select Range")
	if p.State().Marked != (analysis.Range{Start: tasks[1].Start, End: tasks[1].End}) {
		t.Errorf("the range is %v, and the second marker %v", p.State().Marked, tasks[1])
	}

	r.choose("Timeline", "Clear the Range")
	r.tap("Table")
	r.tap("Not grouped")
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	r.wantRows([]int{0, 2}, fmt.Sprint(len(tasks), " LongTask"))

	var inside int
	for _, time := range p.Snapshot().Profile.Threads[thread].Samples.Time {
		for _, task := range tasks {
			if task.Start <= time && time < task.End {
				inside++
			}
		}
	}
	r.tap("Keep Samples Inside")
	if got := p.Result().View.Samples(); got != inside || p.State().View != viewstate.CallTree {
		t.Errorf("%d samples are kept, want %d", got, inside)
	}
}

func TestNetworkRequestsShowTheirPhases(t *testing.T) {
	r := newRig(t)
	p := r.load(recording)
	p.SelectThreads([]int{0})
	r.tap("Network")
	r.choose("Edit", "Search")
	r.write("orders.html")
	r.press(fyne.KeyDown, fyne.KeyDown)
	r.wantText(r.sheetText(), "Waiting for the main thread", "example.test")
}

func TestSourceIsLocatedAndAssemblyIsWeighed(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf5")
	r.drop(inCase("dwarf5", "symbols"))
	r.tap("Functions")
	r.press(fyne.KeyHome)
	self := r.selected("Self")
	r.write("s")
	recorded := report.LastPart(p.Result().Tree.Line(p.Result().Node).File)
	r.wantText(r.tableTitled("Line").Empty, recorded)

	r.answer = filepath.Join(t.TempDir(), recorded)
	r.must(os.WriteFile(r.answer, []byte(strings.Repeat("return 1;\n", 2000)), 0o600))
	r.tap("Locate…")
	sum := 0
	for _, row := range allRows(r.tableTitled("Line")) {
		var samples int
		if _, err := fmt.Sscan(row[3], &samples); err == nil {
			sum += samples
		}
	}
	if fmt.Sprint(sum) != self {
		t.Errorf("the lines hold %d samples, and the function %s", sum, self)
	}
	r.write("a")
	r.wantText(fmt.Sprint(allRows(r.tableTitled("Instruction"))), "ret")
	panes := len(onScreen[*controls.Pane](r))
	r.press(fyne.KeyEscape)
	if len(onScreen[*controls.Pane](r)) != panes-2 {
		t.Error("Escape left the panel open")
	}
}

func TestAllocationsWeighInBytes(t *testing.T) {
	r := newRig(t)
	r.load(r.writeFile("bytes.json", []byte(`{"meta":{"version":27,"interval":1,"startTime":0},"libs":[],"threads":[{"name":"GeckoMain","pid":1,"tid":1,
		"samples":{"schema":{"stack":0,"time":1},"data":[[0,0],[0,9]]},"stringTable":["grow","JS allocation"],
		"markers":{"schema":{"name":0,"startTime":1,"endTime":2,"phase":3,"data":4},"data":[[1,5,null,0,
			{"type":"JS allocation","size":4096,"stack":{"samples":{"schema":{"stack":0},"data":[[0]]}}}]]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0]]},"frameTable":{"schema":{"location":0},"data":[[0]]}}]}`)))
	r.wantRows(nameAndTotal, "grow 2")
	r.tap("Timing")
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	r.wantRows(nameAndTotal, "grow 4,096")
	r.wantText(r.currentTable().Columns[2].Title, "Bytes")
}

func TestInfoTellsHowTheProfileWasRecorded(t *testing.T) {
	r := newRig(t)
	r.load(recording)
	r.tap("Info")
	r.choose("Edit", "Copy")
	r.wantText(fyne.CurrentApp().Clipboard().Content(), "Interval\t1 ms", "stackwalk", "9 threads", "version 34")
}

func TestCutOffNamesShowInATooltip(t *testing.T) {
	r := newRig(t)
	long := strings.Repeat("Template<Argument>", 20)
	r.load(r.synthetic("long.json", []string{long}))
	r.currentTable().MouseMoved(mouse(600, 30, 0))
	r.wantText(r.shell.Scope.Controls().Tooltip.Text(), long)
	for _, button := range onScreen[*controls.Button](r) {
		if button.Text == "" && button.Tip == "" {
			t.Errorf("icon %d has no tooltip", button.Icon)
		}
	}
}
