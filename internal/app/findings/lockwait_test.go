package findings_test

import (
	"testing"
)

const locking = ";libc/pthread_mutex_lock;libc/__lll_lock_wait"

func TestLockWait(t *testing.T) {
	program := newProgram().wait(30, "bin/post"+locking).run(5, "bin/post").wait(20, "bin/post"+locking)
	f := program.find(t).want(t, "lock-wait post 50×2")
	wantText(t, f.Title, "post waited for a lock for 50 ms.")
}

func TestLockWaitInFirefoxBlamesTheEngine(t *testing.T) {
	browser := newBrowser().wait(80, "xul/Cache::Get;xul/mozilla::OffTheBooksMutex::Lock"+locking)
	browser.find(t).want(t, "lock-wait Cache::Get 80×1")
}

func TestLockWaitOfPageCountsOnlyIfItsThreadIsChosen(t *testing.T) {
	newPage().wait(80, "draw"+locking).find(t).want(t)
	newPage().wait(80, "draw"+locking).find(t, 0).want(t, "lock-wait draw 80×1")
}

func TestNoLockWait(t *testing.T) {
	nearMisses(t, newProgram, map[string]func(*track){
		"too short":            func(program *track) { program.wait(49, "bin/post"+locking) },
		"running":              func(program *track) { program.run(90, "bin/post"+locking) },
		"a condition variable": func(program *track) { program.wait(500, "bin/pop;libc/pthread_cond_wait"+locking) },
		"a join":               func(program *track) { program.wait(500, "bin/main;libc/pthread_join;libc/futex_wait") },
		"scattered": func(program *track) {
			for range 10 {
				program.wait(6, "bin/post"+locking).idle(500)
			}
		},
		"an idle pool": func(program *track) {
			program.wait(500, "bin/nextJob"+locking)
			program.scene.thread("holder", "5").wait(500, "bin/nextJob;libc/pthread_cond_wait")
		},
	})
	nearMisses(t, newBrowser, map[string]func(*track){
		"between tasks":   func(browser *track) { browser.wait(80, "@Idle"+locking) },
		"in the profiler": func(browser *track) { browser.wait(80, "xul/Paint;xul/profiler_add_marker"+locking) },
	})
}
