package findings_test

import (
	"testing"
)

func (t *track) message(ms int, stack string) {
	t.mark("PWebGL::Msg_GetError", nil, func() { t.wait(ms, stack) }).run(1, "@Task")
}

func TestSyncIPC(t *testing.T) {
	page := newPage()
	for range 10 {
		page.message(6, "draw;@getError")
	}
	f := page.find(t).want(t, "sync-ipc draw 60×10")
	wantText(t, f.Title,
		"draw waited 60 ms for another process to answer 10 synchronous messages such as PWebGL::Msg_GetError.")
}

func TestNoSyncIPC(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"too short":         func(page *track) { page.message(49, "draw") },
		"the browser's own": func(page *track) { page.message(200, "@Graphics") },
		"a dialog":          func(page *track) { page.message(900, "ask;@Window.print") },
	})
}

func TestAMessageThatTookNoTimeIsIgnored(t *testing.T) {
	page := newPage().run(10, "draw")
	page.markAt("PWebGL::Msg_GetError", 5, 5, nil)
	page.find(t).want(t)
}
