package findings_test

import (
	"testing"
)

func TestLongTaskBlamesOwnCodeAndItsHotLine(t *testing.T) {
	page := newPage()
	page.mark("LongTask", nil, func() {
		page.run(20, "npm/render;list;sort:3").run(70, "npm/render;list;sort:8;npm/compare").run(10, "npm/render")
	})
	f := page.find(t).want(t, "long-task sort 100×1")
	wantText(t, f.Title, "A task blocked the page for 100 ms, 90% of it in sort.")
	wantText(t, f.Location(), pageURL+"app.js:8")
}

func TestLongTasksOfOneFunctionAreOneFinding(t *testing.T) {
	page := newPage().task(60, "sort").task(200, "draw").task(70, "sort")
	page.find(t).want(t, "long-task draw 200×1", "long-task sort 130×2")
}

func TestLongTaskWithoutCulpritNamesTheKindOfWork(t *testing.T) {
	for stack, want := range map[string]string{
		"@Layout":    "style and layout",
		"npm/render": "the scripts of packages",
		"addon/scan": "an add-on's script",
	} {
		f := newPage().task(80, stack).find(t).want(t, "long-task - 80×1")
		wantText(t, f.Title, "A task blocked the page for 80 ms, mostly in "+want+".")
	}
}

func TestLongTaskBlamesNobodyIfNoFunctionHasEnoughVotes(t *testing.T) {
	page := newPage()
	page.mark("LongTask", nil, func() { page.run(20, "all;a").run(20, "all;b").run(20, "all;c").run(20, "all;d") })
	page.find(t).want(t, "long-task - 80×1")
}

// delay makes the last samples keep events waiting, as in one task.
func (t *track) delay(ms int) *track {
	delays := t.thread.Samples.EventDelay
	for i := range ms {
		delays[len(delays)-ms+i] = float32(i)
	}
	return t
}

func TestDelayOfEventsStandsInForMissingMarker(t *testing.T) {
	f := newPage().run(81, "restore;@JSON.parse").delay(81).find(t).want(t, "long-task restore 80×1")
	wantText(t, f.Title, "The page was unresponsive for 80 ms, 100% of it in restore.")
}

func TestFreezeIsReportedEvenIfTheThreadWaited(t *testing.T) {
	page := newPage()
	page.mark("LongTask", nil, func() { page.run(10, "load").wait(1190, "load") })
	f := page.find(t).want(t, "long-task load 1200×1")
	wantText(t, f.Note, "The thread ran for only 10 ms of that time, and otherwise waited, perhaps for a free CPU.")
}

func TestNoLongTask(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"too short": func(page *track) { page.task(49, "sort") },
		"idle task": func(page *track) { page.mark("LongIdleTask", nil, func() { page.run(80, "tidy").delay(80) }) },
		"stretched by a busy machine": func(page *track) {
			page.mark("LongTask", nil, func() { page.use(120, 0.2, "sort") })
		},
		"stretched to seconds": func(page *track) {
			page.mark("LongTask", nil, func() { page.use(2000, 0.02, "sort") })
		},
		"the browser's script":   func(page *track) { page.task(200, "chrome/start") },
		"the process's start-up": func(page *track) { page.task(200, "@Graphics") },
		"a dialog": func(page *track) {
			page.mark("LongTask", nil, func() { page.run(40, "ask").wait(3000, "ask;@Window.confirm") })
		},
		"work that was split into timers": func(page *track) {
			for range 4 {
				page.mark("setTimeout callback", nil, func() { page.run(20, "sortPart") })
			}
			page.delay(80)
		},
		"a queue of short tasks": func(page *track) { page.run(30, "a").run(30, "b").run(30, "c").delay(90) },
	})
}

func TestATaskInsideAnotherCountsOnce(t *testing.T) {
	page := newPage().run(300, "sortRows")
	page.markAt("LongTask", 0, 300, nil)
	page.markAt("LongTask", 50, 250, nil)
	page.find(t).want(t, "long-task sortRows 300×1")
}
