package findings_test

import (
	"testing"
)

func (t *track) event(eventType string, latency float64, handlers func()) {
	t.mark("DOMEvent", fields{"type": "DOMEvent", "eventType": eventType, "latency": latency}, handlers)
}

func TestSlowClickIsNotAlsoLongTask(t *testing.T) {
	page := newPage()
	page.mark("LongTask", nil, func() {
		page.event("mouseup", 0, func() { page.run(1, "npm/dispatch") })
		page.event("click", 1, func() { page.run(119, "npm/dispatch;suggest;npm/distance") })
	})
	f := page.find(t).want(t, "slow-interaction suggest 120×1")
	wantText(t, f.Title, "A click took 120 ms to handle, 99% of it in suggest.")
}

func TestInputThatWaitedBlamesWhatItWaitedFor(t *testing.T) {
	page := newPage()
	page.mark("LongTask", nil, func() { page.run(90, "index") })
	page.event("keydown", 90, func() { page.run(10, "onKey") })
	page.event("input", 100, func() { page.run(5, "onInput") })
	page.find(t).want(t, "slow-interaction index 105×1")
}

func TestNoSlowInteraction(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"too quick": func(page *track) { page.event("click", 0, func() { page.run(99, "go") }) },
		"no input":  func(page *track) { page.event("message", 0, func() { page.run(60, "a").run(60, "b") }) },
		"a dialog": func(page *track) {
			page.event("click", 0, func() { page.run(60, "ask").wait(900, "ask;@Window.alert;@Idle") })
		},
		"an event that was made long ago": func(page *track) {
			page.idle(500).event("click", 500, func() { page.run(60, "go") })
		},
	})
}
