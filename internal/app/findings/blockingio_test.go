package findings_test

import (
	"testing"

	"tokay/model"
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

// switchOut adds a wait that the scheduler has reported.
func (t *track) switchOut(ms int, stack string) {
	start := t.now()
	t.wait(ms, stack)
	t.thread.OffCPU = append(t.thread.OffCPU, model.OffCPUSpan{Start: start, End: t.now()})
}

func newMainThread() *track {
	program := newProgram()
	program.thread.IsMain = true
	return program
}

func TestBlockingIOFromSwitchEvents(t *testing.T) {
	program := newMainThread()
	program.switchOut(40, "bin/save;libc/__GI_fsync")
	program.switchOut(20, "bin/save;libc/read;libc/io_schedule")
	f := program.find(t).want(t, "blocking-io save 60×1")
	wantText(t, f.Title, "save blocked the main thread for 60 ms while it waited for files.")

	nearMisses(t, newMainThread, map[string]func(*track){
		"a pipe":           func(program *track) { program.switchOut(90, "bin/load;libc/read;libc/pipe_read") },
		"a similar name":   func(program *track) { program.switchOut(90, "bin/spread;libc/nanosleep") },
		"preempted":        func(program *track) { program.switchOut(90, "bin/save;libc/fsync;@(waiting for a CPU)") },
		"preempted, locks": func(program *track) { program.switchOut(90, "bin/post"+locking+";@(waiting for a CPU)") },
	})
}
