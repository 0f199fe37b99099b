package findings_test

import (
	"testing"
)

func (t *track) fileIO(ms int, stack string, extra fields) {
	payload := fields{"type": "FileIO", "operation": "read", "filename": "/home/u/places.sqlite", "stack": stack}
	for key, value := range extra {
		payload[key] = value
	}
	t.mark("FileIO", payload, func() { t.wait(ms, stack) }).idle(1)
}

func TestBlockingIO(t *testing.T) {
	browser := newBrowser()
	browser.fileIO(20, "chrome/restore;xul/Read", nil)
	browser.fileIO(30, "chrome/restore;xul/Read", nil)
	f := browser.find(t).want(t, "blocking-io restore 50×2")
	wantText(t, f.Title, "restore blocked the main thread for 50 ms with 2 file operations, the longest on places.sqlite.")
}

func TestNoBlockingIO(t *testing.T) {
	nearMisses(t, newBrowser, map[string]func(*track){
		"too short for each function": func(browser *track) {
			browser.fileIO(30, "chrome/restore", nil)
			browser.fileIO(30, "chrome/save", nil)
		},
		"another thread's": func(browser *track) { browser.fileIO(90, "chrome/restore", fields{"threadId": 9}) },
		"not a main thread": func(browser *track) {
			browser.thread.IsMain = false
			browser.fileIO(90, "xul/Read", nil)
		},
	})
}
