package findings

import (
	"fmt"
	"slices"
	"strings"

	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// gcPressure finds scripts that allocate so much that the collector keeps stopping them.
// The culprit is who was allocating, which need not be who keeps the objects alive.
var gcPressure = rule{
	name: "gc-pressure",
	find: findGCPressure,
	title: func(c *cause) string {
		return fmt.Sprintf("Garbage collection paused %s %s for %s in all, while %s was allocating.",
			c.thread.subject(), times(c.count), c.cost(), c.who("a script"))
	},
	advice: "Reuse objects, and keep fewer of them alive.",
	evidence: func(c *cause) evidence {
		names := gcMarkers
		if len(c.thread.intervals(names...)) == 0 {
			names = v8GCMarkers
		}
		switch {
		case len(c.thread.intervals(names...)) == 0:
			return c.inTree("During garbage collection", "")
		case !c.sampledCulprit().known():
			return c.inMarkers(nameSearch(names...), "--group", "name")
		}
		return c.inTree("During garbage collection", nameSearch(names...))
	},
	effect:   countedAs("pause for garbage collection", "pauses for garbage collection"),
	needsCPU: true,
}

// gcMarkers leaves out GCMajor, which also spans the script that runs between its slices.
var gcMarkers = []string{"GCMinor", "GCSlice"}

// pausesPerSecond is the time in ms that a collector must take of one second. Healthy pages stay under 10.
const pausesPerSecond = 100

// housekeeping holds parts of the reasons for collections that no allocation has brought about.
var housekeeping = []string{"SHUTDOWN", "DESTROY_RUNTIME", "USER_INACTIVE", "MEM_PRESSURE", "PAGE_HIDE"}

// allocationPauses returns the collections that allocation has brought about, or nothing if they are too few to matter.
func (t *thread) allocationPauses() []analysis.Range {
	pauses := t.intervals(gcMarkers...)
	if len(pauses) == 0 && !t.isFirefox {
		return t.v8Pauses()
	}
	if len(bursts(marker.Covered(pauses), pausesPerSecond)) == 0 {
		return nil // This spares most threads the reading of the reasons.
	}
	pauses = slices.DeleteFunc(pauses, func(m marker.Marker) bool {
		_, reason, _ := strings.Cut(t.index.Text(m, "timings"), `"reason"`)
		reason, _, _ = strings.Cut(reason, ",")
		return containsAny(reason, housekeeping)
	})
	return marker.Covered(pauses)
}

func findGCPressure(t *thread) []incident {
	var incidents []incident
	for _, burst := range t.collectorBursts(t.allocationPauses()) {
		in := burstIncident(burst)
		runsScript := func(s *sample) bool { return t.isUsersScript(s.stack) }
		// With hardly any script running, the collector is using idle time to clean up.
		const leastScriptShare = 0.25
		around := []analysis.Range{hull(burst)}
		scriptMs := t.sampledMs(around, runsScript)
		if scriptMs < leastScriptShare*in.ms {
			continue
		}
		// The slices that run as tasks of their own say nothing about who allocates.
		in.culprit = t.blameAmong(burst, runsScript)
		if !in.culprit.known() {
			// Having run near the pauses is weaker evidence, so it takes a clear majority.
			busiest := t.blameAmong(around, runsScript)
			if busiest.ms >= scriptMs*2/3 {
				in.culprit = busiest
			}
		}
		incidents = append(incidents, in)
	}
	return incidents
}

// collectorBursts returns the runs of pauses that are too dense, unless a busy machine has only stretched them.
func (t *thread) collectorBursts(pauses []analysis.Range) [][]analysis.Range {
	return slices.DeleteFunc(bursts(pauses, pausesPerSecond), func(burst []analysis.Range) bool {
		return t.runningMs(burst...) < pausesPerSecond/2
	})
}

func burstIncident(pauses []analysis.Range) incident {
	return incident{spans: pauses, ms: totalOf(pauses), count: len(pauses), culprit: noCulprit}
}
