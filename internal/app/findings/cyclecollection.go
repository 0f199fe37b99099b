package findings

import (
	"fmt"
	"slices"

	"tokay/model/analysis/marker"
)

// cycleCollection finds Firefox's other collector, which frees DOM nodes and what they refer to.
// It runs in tasks of its own, so no function is blamed.
var cycleCollection = rule{
	name: "cycle-collection",
	find: findCycleCollection,
	title: func(c *cause) string {
		return fmt.Sprintf("Cycle collection paused %s %s for %s in all.", c.thread.subject(), times(c.count), c.cost())
	},
	advice:   "Create and discard fewer DOM nodes, and let go of those that were removed.",
	evidence: func(c *cause) evidence { return c.inMarkers(nameSearch(ccMarkers...), "--group", "name") },
	effect:   countedAs("pause for cycle collection", "pauses for cycle collection"),
	needsCPU: true,
}

// ccMarkers leaves out CC, which also spans what runs between its slices.
var ccMarkers = []string{"CCSlice", "ForgetSkippable"}

func findCycleCollection(t *thread) []incident {
	// A slice in idle time delays nothing, unless it overruns so far that it is a long task.
	pauses := slices.DeleteFunc(t.intervals(ccMarkers...), func(m marker.Marker) bool {
		return m.Duration() < longTaskMs && t.index.Text(m, "idle") == "true"
	})
	var incidents []incident
	for _, burst := range t.collectorBursts(marker.Covered(pauses)) {
		incidents = append(incidents, burstIncident(burst))
	}
	return incidents
}
