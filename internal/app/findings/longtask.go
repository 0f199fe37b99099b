package findings

import (
	"fmt"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// longTask finds a main thread that kept all input and painting waiting.
var longTask = rule{
	name: "long-task",
	find: findLongTasks,
	title: func(c *cause) string {
		tasks := "A task"
		if c.count > 1 {
			tasks = report.Count(c.count) + " long tasks"
		}
		return fmt.Sprintf("%s blocked %s for %s%s.", tasks, c.thread.subject(), c.cost(), c.where())
	},
	advice: "Do less, split the task, or move the work to a worker.",
	evidence: func(c *cause) evidence {
		return c.inTree("During long tasks", nameSearch(longTaskMarker, jankMarker))
	},
	effect: func(count int, ms float64) string {
		return fmt.Sprintf("%s (%s)", report.Counted(count, "long task", "long tasks"), duration(ms))
	},
	yieldsToFunction: true,
}

const (
	longTaskMs     = 50
	longTaskMarker = "LongTask"
	// jankMarker is not recorded. The index makes it from the samples' delay of events.
	jankMarker = "Jank"
)

func findLongTasks(t *thread) []incident {
	if !t.IsMain {
		return nil
	}
	var incidents []incident
	tasks := t.intervals(longTaskMarker)
	for _, task := range tasks {
		span := spanOf(task)
		if t.isLongByItself(span) && t.concernsUser(span) {
			incidents = append(incidents, incidentIn(span, "", t.blame(span)))
		}
	}

	// Firefox misses some long tasks, and old versions mark none. But a delay can also be a queue of
	// short tasks or the start of the process, so it counts only if one function is to blame.
	marked := marker.Covered(t.intervals(longTaskMarker, "LongIdleTask"))
	for _, jank := range t.intervals(jankMarker) {
		span := spanOf(jank)
		if overlap(marked, span) > 0 || !t.isLongByItself(span) || !t.concernsUser(span) {
			continue
		}
		blamed := t.blame(span)
		if blamed.ms >= longTaskMs {
			incidents = append(incidents, incidentIn(span, "", blamed))
		}
	}
	return incidents
}

// isLongByItself rules out a short task that a busy machine has stretched, and one that waited for the user.
func (t *thread) isLongByItself(task analysis.Range) bool {
	const leastRunningMs = 0.7 * longTaskMs
	return task.Duration() >= longTaskMs && t.runningMs(task) >= leastRunningMs && !t.waitsForUser(task)
}
