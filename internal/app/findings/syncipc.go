package findings

import (
	"fmt"
	"strings"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

// syncIPC finds a main thread that waits for another process to answer.
var syncIPC = rule{
	name:           "sync-ipc",
	find:           findSyncIPC,
	leastMs:        50,
	leastPerSecond: 25,
	title: func(c *cause) string {
		messages := "the synchronous message " + c.detail
		if c.count > 1 {
			messages = report.Count(c.count) + " synchronous messages such as " + c.detail
		}
		return fmt.Sprintf("%s waited %s for another process to answer %s.",
			c.who("The main thread"), c.cost(), messages)
	},
	advice:        "Ask once and keep the answer, or use an asynchronous call.",
	evidence:      func(c *cause) evidence { return c.inTree("During synchronous IPC", nameSearch("Msg_")) },
	effect:        countedAs("synchronous message", "synchronous messages"),
	yieldsToCover: true,
}

// messageInfix occurs in names such as "PContent::Msg_GetClipboard". The code that Firefox generates for a synchronous
// message puts a marker of that name around the wait, even without the ipcmessages feature.
const messageInfix = "::Msg_"

func findSyncIPC(t *thread) []incident {
	if !t.IsMain {
		return nil
	}
	var incidents []incident
	previousEnd := allTime.Start
	for i := range t.markers {
		m := &t.markers[i]
		isMessage := strings.HasPrefix(m.Name, "P") && strings.Contains(m.Name, messageInfix)
		if !isMessage || m.Instant || m.Incomplete || m.Start < previousEnd {
			continue
		}
		previousEnd = m.End
		spans := []analysis.Range{spanOf(*m)}
		// A dialog waits for the user. What the browser asks for by itself is not the page's business.
		isAvoidable := func(s *sample) bool {
			return !s.traits.has(showsDialog) && (!t.isPage || s.traits.has(pageScript))
		}
		if t.sampledMs(spans, isAvoidable) >= m.Duration()/2 {
			incidents = append(incidents, incidentIn(spans[0], m.Name, t.blame(spans...)))
		}
	}
	return incidents
}
