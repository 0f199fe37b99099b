package findings_test

import (
	"testing"
)

func TestCycleCollection(t *testing.T) {
	page := newPage()
	page.collect(20, "CCSlice", fields{"type": "CCSlice", "idle": false}, 10, "@Task")
	f := page.find(t).want(t, "cycle-collection - 100×20")
	wantText(t, f.Title, "Cycle collection paused the page 20 times for 100 ms in all.")
}

func TestNoCycleCollection(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"too little": func(page *track) {
			page.mark("CC", nil, func() { page.collect(19, "CCSlice", fields{"idle": false}, 10, "@Task") })
		},
		"in idle time": func(page *track) { page.collect(40, "CCSlice", fields{"idle": true}, 10, "@Task") },
	})
}
