package findings

import "fmt"

// syncRequest finds a main thread that waits inside XMLHttpRequest.send. Firefox spins its event loop
// meanwhile, so no marker calls that a long task, although the page is frozen.
var syncRequest = rule{
	name:    "sync-request",
	find:    findSyncRequests,
	leastMs: 50,
	title: func(c *cause) string {
		return fmt.Sprintf("%s blocked %s for %s with a synchronous XMLHttpRequest.",
			c.who("A script"), c.thread.subject(), c.cost())
	},
	advice:   "Use fetch, or open the request as asynchronous.",
	evidence: func(c *cause) evidence { return c.inTree("During synchronous requests", "") },
	effect:   countedAs("synchronous request", "synchronous requests"),
}

func findSyncRequests(t *thread) []incident {
	if !t.IsMain || !t.isFirefox {
		return nil
	}
	var incidents []incident
	sends := func(s *sample) bool { return s.traits.has(sendsXHR) }
	idles := func(s *sample) bool { return t.profile.Categories[s.category].Idle() }
	for _, run := range t.runsOf(sends) {
		// An asynchronous send never gets back to the event loop, however slow it is.
		if t.sampledMs(run.spans, idles) > 0 {
			incidents = append(incidents, run)
		}
	}
	return incidents
}
