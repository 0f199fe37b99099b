package findings_test

import (
	"testing"
)

// collect adds pauses of 5 ms, each after some ms of a stack.
func (t *track) collect(count int, name string, payload fields, between int, stack string) {
	for range count {
		t.run(between, stack).mark(name, payload, func() { t.run(5, stack+";@GC") })
	}
}

func TestGCPressureBlamesWhoAllocates(t *testing.T) {
	page := newPage()
	page.mark("GCMajor", nil, func() {
		page.mark("LongTask", nil, func() { page.collect(12, "GCMinor", nil, 10, "tick;build") })
		page.collect(10, "GCSlice", nil, 0, "@Task")
	})
	f := page.find(t).want(t, "gc-pressure build 110×12")
	wantText(t, f.Note, "It also caused 1 long task (180 ms).")
}

func TestGCInTasksOfItsOwnBlamesWhoRanMeanwhile(t *testing.T) {
	page := newPage()
	for range 20 {
		page.run(4, "build").collect(1, "GCSlice", nil, 0, "@Task")
	}
	page.find(t).want(t, "gc-pressure build 100×20")
}

func TestNoGCPressure(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"too little": func(page *track) { page.collect(19, "GCMinor", nil, 1, "npm/build") },
		"spread out": func(page *track) {
			for range 40 {
				page.idle(60).collect(1, "GCMinor", nil, 1, "npm/build")
			}
		},
		"in idle time": func(page *track) { page.collect(40, "GCSlice", nil, 1, "@Task") },
		"at shutdown": func(page *track) {
			payload := fields{"type": "GCSlice", "timings": fields{"reason": "SHUTDOWN_CC", "slice": 0}}
			page.collect(40, "GCSlice", payload, 1, "npm/unload")
		},
	})
}
