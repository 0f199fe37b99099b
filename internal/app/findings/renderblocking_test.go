package findings_test

import (
	"testing"
)

// loadThenPaint adds a style sheet that takes from 100 to 300 ms, and a first paint.
func (t *track) loadThenPaint(class string, networkMs, paint float64) {
	t.idle(500)
	timing := fields{"classOfService": class, "requestStart": 300 - networkMs, "responseEnd": 300}
	t.request("theme.css", "text/css", 100, 300, timing)
	t.markAt("FirstContentfulPaint", 10, paint, fields{"type": "Text", "innerWindowID": 7})
}

func TestRenderBlocking(t *testing.T) {
	page := newPage()
	page.loadThenPaint("Leader", 190, 320)
	f := page.find(t).want(t, "render-blocking - 200×1")
	wantText(t, f.Title, "The first paint waited 200 ms for theme.css to load.")
	wantText(t, f.Location(), pageURL+"theme.css")
}

func TestNoRenderBlocking(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"deferred":                 func(page *track) { page.loadThenPaint("Unblocked", 190, 320) },
		"after the paint":          func(page *track) { page.loadThenPaint("Leader", 190, 290) },
		"only the browser is slow": func(page *track) { page.loadThenPaint("Leader", 49, 320) },
	})
}
