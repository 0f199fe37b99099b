package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/app/settings"
	"tokay/model/analysis"
	"tokay/ui/internal/page"
)

func TestTablesShowTheTimeOfMissedTicks(t *testing.T) {
	// "slow" runs for 400 ms, in which the sampler manages one tick in four. "quick" runs for 200 ms.
	var samples []string
	for time := 0; time < 600; {
		stack, gap := 1, 1
		if time < 400 {
			stack, gap = 0, 4
		}
		time += gap
		samples = append(samples, fmt.Sprintf("[%d,%d,%d]", stack, time, gap*1000))
	}
	r := newRig(t)
	r.load(r.writeFile("missed.json", []byte(`{"meta":{"version":27,"interval":1,"startTime":0,"product":"Firefox",
		"sampleUnits":{"time":"ms","threadCPUDelta":"µs"}},"libs":[],"threads":[{"name":"GeckoMain","pid":1,"tid":1,
		"samples":{"schema":{"stack":0,"time":1,"threadCPUDelta":2},"data":[`+strings.Join(samples, ",")+`]},
		"stringTable":["slow","quick"],"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0],[null,1]]},
		"frameTable":{"schema":{"location":0},"data":[[0],[1]]}}]}`)))
	r.tap("Functions")
	var ms float64
	_, err := fmt.Sscan(r.selected("Self ms"), &ms)
	r.must(err)
	if r.selected("Function") != "slow" || r.selected("Self") != "100" || ms < 395 || ms > 405 {
		t.Errorf("the first row is %v, want 100 samples and 400 ms of slow", r.selectedRow())
	}
	r.tap("Health")
	r.wantText(r.sheetText(), "WHERE THE SAMPLER FELL BEHIND", "record on a quieter machine")
	if strings.Contains(r.sheetText(), "thread 0") {
		t.Errorf("the warning repeats the table:\n%s", r.sheetText())
	}
}

// loadMixedUnits opens a profile whose first thread holds a sample, and whose second holds bytes.
func (r *rig) loadMixedUnits() *page.Page {
	thread := func(name, weights string) string {
		return `{"name":"` + name + `","pid":"1","tid":"` + name + `","stringArray":["` + name + `"],
			"samples":{"length":1,"stack":[0],"time":[0],` + weights + `},
			"stackTable":{"length":1,"prefix":[null],"frame":[0]},"frameTable":{"length":1,"func":[0]},
			"funcTable":{"length":1,"name":[0]}}`
	}
	return r.load(r.writeFile("units.json", []byte(`{"meta":{"preprocessedProfileVersion":49,"interval":1},"libs":[],"threads":[`+
		thread("run", `"weightType":"samples"`)+","+thread("alloc", `"weightType":"bytes","weight":[4096]`)+`]}`)))
}

func TestThreadsWithDifferentUnitsAreNotAddedUp(t *testing.T) {
	r := newRig(t)
	p := r.loadMixedUnits()
	p.SelectThreads([]int{0, 1})
	r.settle()
	r.wantText(r.labelText(), "different units")
	r.wantRows(nameAndTotal, "run 1")
}

func TestFocusingAfterASearchKeepsTheSamplesThatWereFound(t *testing.T) {
	r := newRig(t)
	p := r.load(r.synthetic("p.json", slices.Concat(
		repeated(4, "main", "fetch", "decode"), repeated(3, "main", "paint", "decode"))...))
	r.choose("Edit", "Search")
	r.write("fetch")
	r.press(fyne.KeyReturn)
	r.wantSelected("decode")
	r.write("f")
	r.wantRows(nameAndTotal, "decode 4")
	r.wantText(fmt.Sprint(p.Breadcrumbs()), "Search: fetch Focus: decode")
}

func TestTheBreadcrumbOfACategoryNamesTheCategory(t *testing.T) {
	r := newRig(t)
	p := r.load(recording)
	p.SelectThreads([]int{0})
	r.settle()
	r.goToFunction("poll")
	category := p.Snapshot().Profile.Categories[p.Result().Tree.Node(p.Result().Node).Category].Name
	want := []string{"Full range", analysis.FocusCategory.String() + ": " + category}
	r.handleLetter('g')
	atOnce := p.Breadcrumbs()
	r.settle()
	if !slices.Equal(atOnce, want) || !slices.Equal(p.Breadcrumbs(), want) {
		t.Errorf("the breadcrumbs are %q and then %q, want %q", atOnce, p.Breadcrumbs(), want)
	}
}

func TestFunctionsOfOneNameShowTheirColumns(t *testing.T) {
	r := newRig(t)
	r.load(r.synthetic("p.json", slices.Concat(
		repeated(2, "t (https://a.test/app.js:1:120)"), repeated(1, "t (https://a.test/app.js:1:4800)"))...))
	r.wantRows([]int{5, 6}, "t app.js:1:120", "t app.js:1:4800")
}

func TestWidthsThatTheFirstReleaseSavedStillApply(t *testing.T) {
	r := newRig(t)
	r.must(r.store.Update(func(s *settings.Settings) { s.Columns["tree"] = []float32{91, 92, 93, 0, 95} }))
	r.loadPage()
	list := r.currentTable()
	for title, want := range map[string]float32{"Total": 91, "Samples": 92, "Self": 93, "Library": 95} {
		if got := list.Columns[columnOf(list, title)].Width; got != want {
			t.Errorf("%s is %v wide, want %v", title, got, want)
		}
	}
}
