package findings

import (
	"fmt"
	"math"

	"tokay/model/analysis"
)

// missedSamples finds work that the profiler fell behind on, so that the other findings rest on few samples.
// Its cost is the time of the samples that are missing, and its count their number.
var missedSamples = rule{
	name: "missed-samples",
	find: findMissedSamples,
	title: func(c *cause) string {
		return fmt.Sprintf("The profiler fell behind and missed %s of samples, so its times there are rough.",
			duration(c.ms))
	},
	advice:        "Record on a quieter machine, or at a longer interval.",
	evidence:      func(c *cause) evidence { return c.scoped("health", "health") },
	loses:         recordingTime,
	acrossThreads: true,
}

func findMissedSamples(t *thread) []incident {
	var incidents []incident
	for _, lag := range t.analyzer.Lags(t.id) {
		// Samples that were missed while the thread did next to nothing would have told nothing.
		if t.runningMs(lag.Range) < longTaskMs || !t.concernsUser(lag.Range) {
			continue
		}
		missed := lag.Due - lag.Taken
		incidents = append(incidents, incident{
			spans:   []analysis.Range{lag.Range},
			ms:      lag.Duration() * missed / lag.Due,
			count:   int(math.Round(missed)),
			culprit: noCulprit,
		})
	}
	return incidents
}
