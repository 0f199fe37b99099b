package findings

import (
	"fmt"
	"slices"

	"tokay/model/analysis"
)

// lockWait finds a thread that sleeps because another holds a mutex. The culprit is the function that waited.
var lockWait = rule{
	name:           "lock-wait",
	find:           findLockWaits,
	leastMs:        50,
	leastPerSecond: 25,
	title: func(c *cause) string {
		return fmt.Sprintf("%s waited for a lock for %s.", c.who("The thread"), c.cost())
	},
	advice:        "Hold the lock for less time, or give each thread data of its own.",
	evidence:      func(c *cause) evidence { return c.inTree("While waiting for a lock", "").onlyWaiting() },
	acrossThreads: true,
	effect:        countedAs("wait for a lock", "waits for a lock"),
	yieldsToCover: true,
}

func findLockWaits(t *thread) []incident {
	// A script cannot take a mutex, so those on a page's thread matter only to someone who asks for that thread.
	if !t.measuresWaits(t.id) || t.isPage && !t.threadsChosen {
		return nil
	}
	waits := t.runsOf(func(s *sample) bool {
		// A condition variable takes its mutex again when it wakes, and the profiler has locks of its own.
		if !s.traits.has(takesLock) || s.traits.has(awaitsWork|inProfiler|awaitsCPU) || !s.waits() {
			return false
		}
		// Firefox says when it is between tasks. Other profilers may call any wait idle.
		betweenTasks := t.isFirefox && t.profile.Categories[s.category].Idle()
		return !betweenTasks
	})
	if len(waits) == 0 {
		return nil
	}
	// The idle workers of a pool often queue for a mutex while its holder waits for the next job.
	return slices.DeleteFunc(waits, func(wait incident) bool {
		return overlap(t.waitsForWork(wait.culprit.function), wait.spans...) >= totalOf(wait.spans)/2
	})
}

// waitsForWork returns the times in which any thread of the process waited for work under a function.
func (t *thread) waitsForWork(function analysis.FuncID) []analysis.Range {
	byFunction, known := t.workWaits[t.PID]
	if known {
		return byFunction[function]
	}
	byFunction = map[analysis.FuncID][]analysis.Range{}
	for id := range t.profile.Threads {
		if t.profile.Threads[id].PID != t.PID {
			continue
		}
		for _, run := range t.recording.thread(id).runsOf(func(s *sample) bool { return s.traits.has(awaitsWork) }) {
			if run.culprit.known() {
				byFunction[run.culprit.function] = append(byFunction[run.culprit.function], run.spans...)
			}
		}
	}
	for waiter, spans := range byFunction {
		byFunction[waiter] = union(spans)
	}
	t.workWaits[t.PID] = byFunction
	return byFunction[function]
}
