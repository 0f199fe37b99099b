package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
)

const (
	chromeTrace = "../internal/model/chrome/testdata/page.json.gz"

	// cpuProfile has one function, which starts on line 3 and was sampled on line 7.
	cpuProfile = `{"nodes": [
 {"id": 1, "callFrame": {"functionName": "(root)", "url": "", "lineNumber": -1, "columnNumber": -1}, "children": [2]},
 {"id": 2, "callFrame": {"functionName": "add", "url": "file:///app/sum.js", "lineNumber": 2, "columnNumber": 11},
  "hitCount": 3, "positionTicks": [{"line": 7, "ticks": 3}]}],
 "startTime": 0, "endTime": 4000, "samples": [2, 2, 2], "timeDeltas": [1000, 1000, 1000]}`

	// traceWithoutSamples has more events on its second thread.
	traceWithoutSamples = `{"traceEvents": [
 {"ph": "X", "name": "Start", "cat": "app", "pid": 1, "tid": 1, "ts": 0, "dur": 1000},
 {"ph": "X", "name": "Parse", "cat": "app", "pid": 1, "tid": 2, "ts": 1000, "dur": 1000},
 {"ph": "X", "name": "Link", "cat": "app", "pid": 1, "tid": 2, "ts": 2000, "dur": 1000}]}`
)

// buttonsAmong returns, in the order of the screen, those of some labels that a button has.
func (r *rig) buttonsAmong(labels ...string) string {
	var found []string
	for _, button := range onScreen[*controls.Button](r) {
		if slices.Contains(labels, button.Text) {
			found = append(found, button.Text)
		}
	}
	return strings.Join(found, ", ")
}

func (r *rig) viewTabs() string {
	var titles []string
	for _, spec := range views {
		titles = append(titles, spec.Title)
	}
	return r.buttonsAmong(titles...)
}

func (r *rig) filterButtons() string {
	return r.buttonsAmong("All frames", "All time", "Fold unnamed", "Inlines", "Hide idle", "Own code")
}

func TestViewsAndFiltersWithNothingToShowStepAside(t *testing.T) {
	const ofStacks = "Call Tree, Inverted, Functions, Flame Graph"
	r := newRig(t)
	cases := []struct{ path, tabs, filters string }{
		{
			chromeTrace,
			"Findings, " + ofStacks + ", Stack Chart, Markers, Network, Libraries, Health, Info",
			"All frames, All time, Hide idle, Own code",
		},
		{
			r.writeFile("sum.cpuprofile", []byte(cpuProfile)),
			"Findings, " + ofStacks + ", Stack Chart, Libraries, Info",
			"All frames, Own code",
		},
		{r.writeFile("events.json", []byte(traceWithoutSamples)), "Findings, Markers, Info", ""},
		{heapProfile, ofStacks + ", Libraries, Health, Info", "Fold unnamed, Inlines, Own code"},
		{r.writeFile("stacks.folded", []byte("main;draw 3\n")), ofStacks + ", Info", ""},
	}
	for _, each := range cases {
		r.load(each.path)
		if r.viewTabs() != each.tabs || r.filterButtons() != each.filters {
			t.Errorf("%s has the tabs %q and the filters %q", each.path, r.viewTabs(), r.filterButtons())
		}
	}
}

func TestATraceWithoutSamplesOpensOnItsMarkers(t *testing.T) {
	r := newRig(t)
	p := r.load(r.writeFile("events.json", []byte(traceWithoutSamples)))
	r.wantText(p.Summary(), "2 markers")
	r.wantText(p.Headline(), "There are no samples in 2 threads of Process 1, so nothing could be checked.", "the trace has no samples")
	_, _, tip := r.hoverFor(&r.timeline().Surface, "0 samples")
	if strings.Contains(tip, "busy") || strings.Contains(p.Subtitle(), "interval") {
		t.Errorf("the track says %q, and the subtitle is %q", tip, p.Subtitle())
	}
	needless := r.buttonsAmong("Keep Samples Inside", "JavaScript causes", "Show Its Samples")
	if needless != "" {
		t.Errorf("there are buttons for samples: %s", needless)
	}
	p.GoTo(viewstate.New(0))
	if p.State().View != viewstate.Markers {
		t.Errorf("a stored call tree leads to %s", p.State().View)
	}
}

func TestAFilterThatIsOnKeepsItsButton(t *testing.T) {
	r := newRig(t)
	p := r.load(r.writeFile("stacks.folded", []byte("main;draw 3\n")))
	p.Navigate(func(state *viewstate.State) {
		state.Filters.Implementation = analysis.JSFrames
		state.Filters.OwnCode = true
	})
	r.settle()
	r.wantText(r.buttonsAmong("JavaScript", "Own code"), "JavaScript, Own code")
}

func TestAProfileOfScriptsGetsNoAdviceForFirefox(t *testing.T) {
	r := newRig(t)
	r.load(chromeTrace)
	for _, title := range []string{"Findings", "Health"} {
		r.tap(title)
		for _, word := range []string{"stackwalk", "symbols", "samply", "UNWIND TABLES"} {
			if strings.Contains(r.sheetText(), word) {
				t.Errorf("%s speaks of %s:\n%s", title, word, r.sheetText())
			}
		}
	}
}

func TestTheSidebarSaysWhereAScriptsFunctionStarts(t *testing.T) {
	r := newRig(t)
	r.load(r.writeFile("sum.cpuprofile", []byte(cpuProfile)))
	r.wantText(r.sheetText(), "sum.js:3:12")
}

func TestEveryButtonFitsAt1280By720(t *testing.T) {
	const leastForBreadcrumbs = 150
	r := newRig(t)
	driver := fyne.CurrentApp().Driver()
	for _, path := range []string{recording, chromeTrace, heapProfile} {
		p := r.load(path)
		for _, spec := range views {
			p.ShowView(spec.ID)
			r.settle()
			for _, button := range onScreen[*controls.Button](r) {
				corner := driver.AbsolutePositionForObject(button).Add(button.MinSize())
				if corner.X > 1280 || corner.Y > 720 {
					t.Errorf("in %s of %s, %q ends at %v", spec.Title, path, button.Text, corner)
				}
			}
			width := r.breadcrumbs().Size().Width
			if width < leastForBreadcrumbs {
				t.Errorf("in %s of %s, the breadcrumbs have %v pixels", spec.Title, path, width)
			}
		}
	}
}
