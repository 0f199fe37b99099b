package findings_test

import (
	"testing"
)

func TestSyncRequest(t *testing.T) {
	page := newPage().run(2, "settings:6;@XMLHttpRequest.send").wait(48, "settings:6;@XMLHttpRequest.send;@Idle")
	f := page.find(t).want(t, "sync-request settings 50×1")
	wantText(t, f.Title, "settings blocked the page for 50 ms with a synchronous XMLHttpRequest.")
	wantText(t, f.Location(), pageURL+"app.js:6")
}

func TestNoSyncRequest(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"too short":    func(page *track) { page.wait(49, "settings;@XMLHttpRequest.send;@Idle") },
		"asynchronous": func(page *track) { page.run(80, "upload;@XMLHttpRequest.send") },
		"in a worker": func(page *track) {
			page.thread.IsMain = false
			page.wait(500, "settings;@XMLHttpRequest.send;@Idle")
		},
	})
}
