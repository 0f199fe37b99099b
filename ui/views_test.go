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

	"tokay/app"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// loadPage opens a profile small enough to work out by eye: 60 ms of layout, 30 of script, 10 of paint.
func (r *rig) loadPage() *profilePage {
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

var nameAndTotal = []int{3, 1}

func TestTreeInvertsSearchesAndFilters(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	r.wantRows(nameAndTotal, "main 100", "tick 90", "layout 60", "measure 60", "onFrame 30", "paint 10")
	r.wantText(p.sidebar.sheet.Text(), "Total\t60 samples\t60.0%", "Time\t60 ms", "Total\t90 samples\t90.0%")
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
	r.tap("JavaScript")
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
	r.wantText(fmt.Sprint(p.crumbLabels()), "tick", "layout")

	r.click(p.filters.crumbs, 5, 10)
	if total := p.scene.view.Total(); total != 100 || len(p.place.steps) != 0 {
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
	focused := p.scene.view.Total()
	r.drop(inCase("dwarf4", "symbols"))
	root := r.currentTable().Texts(0)[3]
	if label := p.crumbLabels()[1]; isPlaceholder(root) || !strings.Contains(label, bare(root)) || p.scene.view.Total() < focused {
		t.Errorf("the breadcrumb is %q over %q with %v samples, of %v before", label, root, p.scene.view.Total(), focused)
	}
}

func TestTimelineSelectsARangeAndASample(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	pane, axis, y := p.timeline.pane, p.timeline.axis(), float32(paint.RulerHeight+20)
	r.dragAlong(pane, axis.X(49.5), axis.X(69.5), y)
	if row := r.currentTable().Texts(0); row[1] != "20" {
		t.Errorf("20 ms hold %v", row)
	}
	_, zoom := p.timeline.zoomButton()
	r.click(pane, zoom.X+5, zoom.Y+5)
	if shown := p.timeline.axis(); math.Abs(shown.Start-49.5) > 0.01 || math.Abs(shown.End-69.5) > 0.01 {
		t.Errorf("the timeline shows %v to %v", shown.Start, shown.End)
	}
	r.press(fyne.KeyBackspace)
	r.click(pane, axis.X(95), y)
	r.wantSelected("paint")
	if columns := p.timeline.highlighted.Columns(0, analysis.Range{End: 100}, 10); columns[9] < 0.99 || columns[8] != 0 {
		t.Errorf("the highlight is %v", columns)
	}
}

func TestTimelineMergesThreadsAndShowsHiddenOnes(t *testing.T) {
	r := newRig(t)
	p := r.load(recording)
	want := p.scene.view.Samples()
	for track, area := range p.timeline.rows {
		if track.kind == threadTrack && !p.timeline.isSelected(track) {
			r.clickWith(p.timeline.pane, mouse(20, area.Y+10, fyne.KeyModifierShortcutDefault))
			want += p.threads[track.thread].Samples
			break
		}
	}
	if got := p.scene.view.Samples(); got != want || len(p.place.filters.Threads) != 2 {
		t.Errorf("threads %v have %d samples, want %d", p.place.filters.Threads, got, want)
	}
	if len(p.timeline.shownThreads()) == 9 {
		t.Error("no idle thread is hidden")
	}
	r.click(p.timeline.pane, 20, 8)
	r.tap("Show All")
	r.tap("Merge All Shown")
	if threads := p.place.filters.Threads; len(threads) != 9 {
		t.Errorf("the threads are %v", threads)
	}
}

func TestFunctionsSortAndRelate(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	r.tap("Functions")
	v := p.views[functionsID].(*functionsView)
	r.wantRows([]int{4, 1, 3}, "measure 90 90", "paint 10 10", "main – 100", "tick – 90", "layout – 60", "onFrame – 30")
	r.wantText(fmt.Sprint(allRows(v.callers)), "66.7% 60 layout", "33.3% 30 onFrame")
	r.click(v.table.Pane, 400, 8)
	r.wantRows([]int{4}, "layout", "main", "measure", "onFrame", "paint", "tick")
	r.press(fyne.KeyEnd)
	r.wantText(fmt.Sprint(allRows(v.callees)), "layout", "onFrame")
	r.tap("Call Tree")
	r.wantSelected("tick")
}

func TestFlameGraphSelectsZoomsAndInverts(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	r.tap("Flame Graph")
	graph := p.views[flameID].(*flameView).graph
	x, y := graph.axis().X(0.75), graph.rowY(2)+5
	tip, _ := graph.pane.OnHover(x, y)
	r.wantText(tip, "onFrame", "30 samples (30.0%)")
	r.click(graph.pane, x, y)
	r.wantSelected("onFrame")
	r.click(graph.pane, x, y)
	if math.Abs(graph.shown.Start-0.6) > 1e-9 || math.Abs(graph.shown.End-0.9) > 1e-9 {
		t.Errorf("a double click zoomed to %v", graph.shown)
	}
	r.press(fyne.KeyLeft)
	r.wantSelected("layout")
	r.press(fyne.KeyDown)
	r.wantSelected("tick")
	r.write("i")
	if box := graph.boxAt(graph.axis().X(0.5), 5); box == nil || box.Function.Name != "measure" {
		t.Errorf("the inverted graph starts with %v", box)
	}
}

func TestStackChartSelectsAndZoomsTheSharedRange(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	r.tap("Stack Chart")
	v := p.views[stackChartID].(*stackChartView)
	r.click(v.pane, v.axis().X(70), v.rowY(2)+5)
	r.wantSelected("onFrame")
	r.write("+")
	if got := p.scene.view.Samples(); got != 50 {
		t.Errorf("half the time holds %d samples", got)
	}
	before := p.place.dragged
	r.dragAlong(v.pane, 500, 500-v.axis().Area.W/5, 100)
	if moved := p.place.dragged.Start - before.Start; math.Abs(moved-10) > 0.1 {
		t.Errorf("dragging by a fifth of 50 ms moved %v ms", moved)
	}
	if r.write("0"); p.place.dragged != noRange {
		t.Errorf("the range is still %v", p.place.dragged)
	}
}

func TestMarkersSearchGroupAndLeadToSamples(t *testing.T) {
	r := newRig(t)
	r.Open(app.Input{Demo: true})
	r.settle()
	p := r.profile()
	r.tap("Markers")
	v := p.markersView
	r.choose("Edit", "Search")
	r.write("name:LongTask")
	first := v.inRange[0]
	r.click(v.chart.pane, v.chart.axis().X((first.Start+first.End)/2), v.chart.rowY(0)+5)
	r.wantText(v.details.sheet.Text(), "LongTask", duration(first.Duration()))
	r.press(fyne.KeyRight)
	second := v.selected
	r.tap("Select Range")
	if p.place.dragged != (analysis.Range{Start: second.Start, End: second.End}) || second.Start < first.End {
		t.Errorf("the range is %v, and the marker %v", p.place.dragged, second)
	}

	r.choose("Timeline", "Clear the Range")
	r.tap("Table")
	tasks := r.currentTable().Outline().Len()
	v.group(true, "")
	r.settle()
	r.wantRows([]int{0, 2}, fmt.Sprint(tasks, " LongTask"))

	var inside int
	for _, time := range p.profile.Threads[p.busiest].Samples.Time {
		for _, task := range v.inRange {
			if task.Start <= time && time < task.End {
				inside++
			}
		}
	}
	r.tap("Keep Samples Inside")
	if got := p.scene.view.Samples(); got != inside || p.place.view != callTreeID {
		t.Errorf("%d samples are kept, want %d", got, inside)
	}
}

func TestNetworkRequestsShowTheirPhases(t *testing.T) {
	r := newRig(t)
	p := r.load(recording)
	p.selectThread(0, false)
	r.tap("Markers")
	r.tap("Network")
	r.choose("Edit", "Search")
	r.write("orders.html")
	r.press(fyne.KeyDown, fyne.KeyDown)
	r.wantText(p.markersView.details.sheet.Text(), "PHASES", "example.test")
}

func TestSourceIsLocatedAndAssemblyIsWeighed(t *testing.T) {
	r := newRig(t)
	p := r.loadCase("dwarf5")
	r.drop(inCase("dwarf5", "symbols"))
	r.tap("Functions")
	r.press(fyne.KeyHome)
	self := r.selectedRow()[1]
	r.write("s")
	recorded := p.code.shown.recorded
	r.wantText(p.code.tables[sourceListing].Empty, lastPart(recorded))

	r.answer = filepath.Join(t.TempDir(), lastPart(recorded))
	r.must(os.WriteFile(r.answer, []byte(strings.Repeat("return 1;\n", 2000)), 0o600))
	r.tap("Locate…")
	sum := 0
	for _, row := range allRows(p.code.tables[sourceListing]) {
		var samples int
		if _, err := fmt.Sscan(row[1], &samples); err == nil {
			sum += samples
		}
	}
	if fmt.Sprint(sum) != self {
		t.Errorf("the lines hold %d samples, and the function %s", sum, self)
	}
	r.write("a")
	r.wantText(fmt.Sprint(allRows(p.code.tables[assemblyListing])), "ret")
	if r.press(fyne.KeyEscape); p.code.isOpen {
		t.Error("Escape left the panel open")
	}
}

func TestAllocationsWeighInBytes(t *testing.T) {
	r := newRig(t)
	p := r.load(r.writeFile("bytes.json", []byte(`{"meta":{"version":27,"interval":1,"startTime":0},"libs":[],"threads":[{"name":"GeckoMain","pid":1,"tid":1,
		"samples":{"schema":{"stack":0,"time":1},"data":[[0,0],[0,9]]},"stringTable":["grow","JS allocation"],
		"markers":{"schema":{"name":0,"startTime":1,"endTime":2,"phase":3,"data":4},"data":[[1,5,null,0,
			{"type":"JS allocation","size":4096,"stack":{"samples":{"schema":{"stack":0},"data":[[0]]}}}]]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0]]},"frameTable":{"schema":{"location":0},"data":[[0]]}}]}`)))
	r.wantRows(nameAndTotal, "grow 2")
	p.filters.sourceItems()[1].Action()
	r.settle()
	r.wantRows(nameAndTotal, "grow 4,096")
	r.wantText(r.currentTable().Columns[1].Title, "Bytes")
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
	r.currentTable().MouseMoved(mouse(400, 30, 0))
	r.wantText(r.host.Tooltip.Text(), long)
	for _, button := range onScreen[*controls.Button](r) {
		if button.Text == "" && button.Tip == "" {
			t.Errorf("icon %d has no tooltip", button.Icon)
		}
	}
}
