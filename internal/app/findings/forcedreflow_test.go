package findings_test

import (
	"slices"
	"testing"
)

// reflow adds a read that lays the page out. The reflow's own marker has the stack of the write.
func (t *track) reflow(ms int, reader string) {
	t.mark("DoFlushPendingNotifications", fields{"type": "TextStack", "stack": reader}, func() {
		t.mark("Reflow (sync)", fields{"type": "StackMarker", "stack": "write"}, func() { t.run(ms, reader+";@Layout") })
	})
}

func (t *track) thrash(count, ms int, reader string) {
	for range count {
		t.run(1, "write").reflow(ms, reader)
	}
}

func TestForcedReflowBlamesTheRead(t *testing.T) {
	page := newPage()
	page.thrash(10, 3, "fit:14;npm/width")
	f := page.find(t).want(t, "forced-reflow fit 30×10")
	wantText(t, f.Title, "fit made the browser recompute the layout 10 times, which took 30 ms.")
	wantText(t, f.Location(), pageURL+"app.js:14")
}

func TestForcedReflowWithoutMarkersOfFlushesGoesBySamples(t *testing.T) {
	page := newPage()
	for range 12 {
		page.run(1, "fit").mark("Reflow", fields{"type": "tracing", "stack": "write"}, func() { page.run(3, "fit;@Layout") })
	}
	page.find(t).want(t, "forced-reflow fit 36×12")
}

func TestReflowsInSlowClickAreOneFinding(t *testing.T) {
	page := newPage()
	page.mark("LongTask", nil, func() { page.event("click", 0, func() { page.thrash(40, 4, "fit") }) })
	outcome := page.find(t)
	f := outcome.want(t, "forced-reflow fit 160×40")
	wantText(t, f.Note, "It also caused 1 slow interaction (200 ms) and 1 long task (200 ms).")
	if !slices.Equal(f.AlsoRules, []string{"slow-interaction", "long-task"}) || !outcome.Fired("long-task") {
		t.Errorf("the other rules are %q", f.AlsoRules)
	}
}

func TestReflowsDoNotHideOtherWorkInTheirTask(t *testing.T) {
	page := newPage()
	page.mark("LongTask", nil, func() { page.run(200, "main;shift").run(150, "main;fit;format").thrash(100, 5, "main;fit") })
	page.find(t).want(t, "forced-reflow fit 500×100", "hot-function shift 200×1", "hot-function write 100×100")
}

func TestTrifleOfReflowsDoesNotHideLongTask(t *testing.T) {
	page := newPage()
	page.mark("LongTask", nil, func() { page.run(960, "fit").thrash(10, 3, "fit") })
	f := page.find(t).want(t, "long-task fit 1000×1")
	wantText(t, f.Note, "It also caused 10 forced reflows (30 ms).")
}

func TestNoForcedReflow(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"too few":           func(page *track) { page.thrash(9, 5, "fit") },
		"too cheap":         func(page *track) { page.thrash(29, 1, "fit") },
		"no script":         func(page *track) { page.thrash(20, 3, "@Paint") },
		"the browser's own": func(page *track) { page.thrash(20, 3, "chrome/fit") },
		"nothing to lay out": func(page *track) {
			for range 20 {
				page.mark("DoFlushPendingNotifications", fields{"stack": "fit"}, func() { page.run(2, "fit") })
			}
		},
		"one in each frame": func(page *track) {
			for range 40 {
				page.mark("RefreshDriverTick", nil, func() { page.thrash(1, 1, "animate") }).idle(14)
			}
		},
	})
}
