package findings_test

import (
	"slices"
	"testing"
)

func newProgram() *track { return newScene().thread("bank", "5") }

func TestHotFunctionIsTheInnermostOwnOne(t *testing.T) {
	program := newProgram().run(300, "bin/main;bin/interest;libc/pow").run(100, "bin/main;bin/print").run(99, "bin/main")
	f := program.find(t).want(t, "hot-function interest 300×1", "hot-function print 100×1")
	wantText(t, f.Title, "interest ran for 300 ms, which is 60% of the thread's running time.")
}

func TestHotFunctionOfPoolIsOneFinding(t *testing.T) {
	first := newProgram().run(150, "bin/work")
	first.scene.thread("second", "5").run(200, "bin/work")
	f := first.find(t).want(t, "hot-function work 350×2")
	wantText(t, f.Title, "work ran for 350 ms on 2 threads together.")
	if !slices.Equal(f.Threads, []int{1, 0}) {
		t.Errorf("the threads are %v", f.Threads)
	}
}

func TestHotFunctionInShortTasksOfPage(t *testing.T) {
	page := newPage()
	for range 10 {
		page.run(30, "blur").idle(5)
	}
	page.find(t).want(t, "hot-function blur 300×10")
}

func TestHotFunctionAmongBareNames(t *testing.T) {
	newProgram().run(200, "@(root);@main;@flush").find(t).want(t, "hot-function flush 200×1")
}

func TestNoHotFunction(t *testing.T) {
	nearMisses(t, newProgram, map[string]func(*track){
		"too short":    func(program *track) { program.run(99, "bin/main") },
		"too small":    func(program *track) { program.run(100, "bin/main").run(1000, "libc/start") },
		"asleep":       func(program *track) { program.wait(500, "bin/main;libc/nanosleep") },
		"the system's": func(program *track) { program.run(500, "libc/start;libc/memcpy") },
		"sleeps, and there are no readings of the CPU": func(program *track) {
			program.thread.Sampling.HasCPU = false
			program.wait(500, "@main;@Kernel#sleep")
		},
		"waits, and there are no readings of the CPU": func(program *track) {
			program.thread.Sampling.HasCPU = false
			program.wait(500, "bin/main;libc/pthread_cond_wait")
		},
	})
	nearMisses(t, newPage, map[string]func(*track){
		"a cheap animation": func(page *track) {
			for range 300 {
				page.run(1, "animate").idle(15)
			}
		},
	})
}

func TestHotInstancesOfOneTemplateHaveDifferentTitles(t *testing.T) {
	found := newProgram().run(300, "bin/sum<double>(int)").run(200, "bin/sum<long>(int)").find(t)
	wantText(t, found.Findings[0].Title, "sum · double ran for 300 ms, which is 60% of the thread's running time.")
	wantText(t, found.Findings[1].TitleInFull(), "sum<long>(int) ran for 200 ms, which is 40% of the thread's running time.")
}
