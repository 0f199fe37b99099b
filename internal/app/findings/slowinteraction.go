package findings

import (
	"cmp"
	"fmt"
	"slices"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

// slowInteraction finds input that took too long from the moment it was made until its handlers were done.
var slowInteraction = rule{
	name: "slow-interaction",
	find: findSlowInteractions,
	title: func(c *cause) string {
		if c.count == 1 {
			return fmt.Sprintf("%s took %s to handle%s.", c.detail, c.cost(), c.where())
		}
		return fmt.Sprintf("%s interactions took up to %s each to handle and %s in all%s.",
			report.Count(c.count), duration(c.worst.ms), c.cost(), c.where())
	},
	advice:        "Show a response first, and do the work afterwards, in pieces or in a worker.",
	evidence:      func(c *cause) evidence { return c.inTree("During slow interactions", "") },
	effect:        countedAs("slow interaction", "slow interactions"),
	needsCPU:      true,
	yieldsToCover: true,
}

// instantMs is the longest time in which a response feels instant.
const instantMs = 100

// inputEvents has words for each type of event that a user makes.
var inputEvents = map[string]string{
	"click": "A click", "dblclick": "A click", "auxclick": "A click", "contextmenu": "A click",
	"mousedown": "A click", "mouseup": "A click", "pointerdown": "A click", "pointerup": "A click",
	"touchstart": "A touch", "touchend": "A touch", "touchmove": "A touch",
	"keydown": "A key press", "keyup": "A key press", "keypress": "A key press",
	"input": "Input to a field", "beforeinput": "Input to a field", "change": "Input to a field",
	"submit": "Submitting a form", "mousemove": pointerMove, "pointermove": pointerMove, "wheel": pointerMove,
}

// eventTypeKeys has the key of an event's type, by the name of its marker in Firefox and in Chrome.
var eventTypeKeys = map[string]string{"DOMEvent": "eventType", "EventDispatch": "Type"}

const pointerMove = "A move of the pointer"

// inputEvent is the time from an input to the end of one event's handlers.
type inputEvent struct {
	analysis.Range
	words      string
	handlersMs float64
}

func findSlowInteractions(t *thread) []incident {
	events := t.inputEvents()
	slices.SortStableFunc(events, func(a, b inputEvent) int { return cmp.Compare(a.Start, b.Start) })
	var incidents []incident
	for len(events) > 0 {
		// One click is several events, whose times overlap. The slowest to handle names it.
		whole := events[0].Range
		slowest := events[0]
		for len(events) > 0 && events[0].Start <= whole.End {
			whole.End = max(whole.End, events[0].End)
			if events[0].handlersMs > slowest.handlersMs {
				slowest = events[0]
			}
			events = events[1:]
		}
		// A thread that hardly ran was waiting for a dialog, for another process or for a free CPU.
		if t.runningMs(whole) >= instantMs/2 && t.concernsUser(whole) && !t.waitsForUser(whole) {
			incidents = append(incidents, incidentIn(whole, slowest.words, t.blame(whole)))
		}
	}
	return incidents
}

// inputEvents returns the slow ones.
func (t *thread) inputEvents() []inputEvent {
	var events []inputEvent
	for i := range t.markers {
		m := &t.markers[i]
		typeKey, isEvent := eventTypeKeys[m.Name]
		if !isEvent || m.Incomplete {
			continue
		}
		words, isInput := inputEvents[t.index.Text(*m, typeKey)]
		if !isInput {
			continue
		}
		event := inputEvent{Range: spanOf(*m), words: words, handlersMs: m.Duration()}
		// The pointer moves all the time, so its delay would turn every long task into an interaction.
		if words != pointerMove {
			latency, _ := t.index.Number(*m, "latency")
			event.Start -= t.busyBefore(m.Start, latency)
		}
		if event.Duration() >= instantMs {
			events = append(events, event)
		}
	}
	return events
}

// busyBefore returns an event's latency if the thread's work explains it, and 0 otherwise. An event that
// a script has made counts its latency from its creation, and may be kept and dispatched again much later.
func (t *thread) busyBefore(start, latency float64) float64 {
	// This bounds the samples that are read for each event.
	const longestLatency = 10 * second
	if latency <= 0 || latency > longestLatency {
		return 0
	}
	delay := []analysis.Range{{Start: start - latency, End: start}}
	works := func(s *sample) bool { return !t.profile.Categories[s.category].Idle() }
	if t.sampledMs(delay, works) < latency/2 {
		return 0
	}
	return latency
}

// waitsForUser reports whether a dialog was open for most of a span.
func (t *thread) waitsForUser(span analysis.Range) bool {
	inDialog := func(s *sample) bool { return s.traits.has(showsDialog) }
	return t.sampledMs([]analysis.Range{span}, inDialog) >= span.Duration()/2
}
