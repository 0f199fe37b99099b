package findings

import (
	"fmt"
	"slices"
	"strings"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// longTask finds a main thread that kept all input and painting waiting.
var longTask = rule{
	name: "long-task",
	find: findLongTasks,
	title: func(c *cause) string {
		if c.detail == jankMarker {
			return unresponsiveTitle(c)
		}
		tasks := "A task"
		if c.count > 1 {
			tasks = report.Count(c.count) + " long tasks"
		}
		return fmt.Sprintf("%s blocked %s for %s%s.", tasks, c.thread.subject(), c.cost(), c.where())
	},
	advice: "Do less, split the task, or move the work to a worker.",
	evidence: func(c *cause) evidence {
		return c.inTreeOrMarkers("During long tasks", nameSearch(longTaskMarker, jankMarker))
	},
	yieldsToFunction: true,
	effect:           countedAs("long task", "long tasks"),
	needsCPU:         true,
	yieldsToCover:    true,
}

// unresponsiveTitle does not speak of tasks, because a delay of events may be made of several.
func unresponsiveTitle(c *cause) string {
	subject := strings.Replace(c.thread.subject(), "the", "The", 1)
	stretches := ""
	if c.count > 1 {
		stretches = " in " + report.Count(c.count) + " stretches"
	}
	return fmt.Sprintf("%s was unresponsive for %s%s%s.", subject, c.cost(), stretches, c.where())
}

const (
	longTaskMs     = 50
	longTaskMarker = "LongTask"
	// mostlyRunning is the share of a task from which it counts as having run throughout.
	mostlyRunning = 0.7
	// jankMarker is not recorded. The index makes it from the samples' delay of events.
	jankMarker = "Jank"
)

func findLongTasks(t *thread) []incident {
	if !t.IsMain {
		return nil
	}
	var incidents []incident
	countedUntil := allTime.Start
	for _, task := range t.intervals(longTaskMarker) {
		span := spanOf(task)
		// A task that spins the event loop has others inside it, whose time is counted already.
		span.Start = max(span.Start, countedUntil)
		if t.isLongByItself(span) && t.concernsUser(span) && !t.wasStretched(task) {
			incidents = append(incidents, incidentIn(span, "", t.blame(span)))
			countedUntil = span.End
		}
	}
	return append(incidents, t.unmarkedTasks()...)
}

// unmarkedTasks looks at the delay of events, because Firefox misses some long tasks and old versions mark none.
func (t *thread) unmarkedTasks() []incident {
	unmarked := gaps(marker.Covered(t.intervals(longTaskMarker, "LongIdleTask")))
	marksNone := t.Samples.EventDelay == nil
	callbacks := t.intervals(callbackMarkers...)
	var incidents []incident
	for _, span := range intersection(marker.Covered(t.intervals(jankMarker)), unmarked) {
		if !t.isLongByItself(span) || !t.concernsUser(span) {
			continue
		}
		// Where tasks are marked, a delay is more often a queue of short ones, or the start of the process.
		blamed := t.blame(span)
		if marksNone || blamed.ms >= longTaskMs && !isQueue(marker.Within(callbacks, span.Start, span.End)) {
			incidents = append(incidents, incidentIn(span, jankMarker, blamed))
		}
	}
	return incidents
}

// callbackMarkers surround the calls from the event loop into a script.
var callbackMarkers = []string{
	"setTimeout callback", "setInterval callback", "DOMEvent", "Perform microtasks", "RefreshDriverTick",
	"ScriptExecution",
}

// isQueue reports whether some callbacks are all short, and together long.
func isQueue(callbacks []marker.Marker) bool {
	isLong := func(m marker.Marker) bool { return m.Duration() >= longTaskMs }
	return !slices.ContainsFunc(callbacks, isLong) && totalOf(marker.Covered(callbacks)) >= longTaskMs/2
}

// isLongByItself rules out a short task that a busy machine has stretched, and one that waited for the user.
func (t *thread) isLongByItself(task analysis.Range) bool {
	if task.Duration() < longTaskMs || t.waitsForUser(task) {
		return false
	}
	return t.runningMs(task) >= min(longTaskMs, mostlyRunning*task.Duration()) || t.blocksForSecond(task)
}

// blocksForSecond reports whether a task used no CPU for a second on end, which is too long to pass over
// whatever it was waiting for. On a machine that is merely busy, it would get its turn now and then.
func (t *thread) blocksForSecond(task analysis.Range) bool {
	blocked := 0.0
	for s := range t.samples(task) {
		blocked += s.ms
		if s.running > 0 || t.profile.Categories[s.category].Idle() {
			blocked = 0
		}
		if blocked >= second {
			return true
		}
	}
	return false
}
