package findings

import (
	"fmt"
	"sort"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// forcedReflow finds a script that reads sizes or styles between its writes, so that each read lays the page out.
var forcedReflow = rule{
	name:       "forced-reflow",
	find:       findForcedReflows,
	leastMs:    30,
	leastCount: 10,
	title: func(c *cause) string {
		return fmt.Sprintf("%s made the browser recompute the %s %s, which took %s.",
			c.who("A script"), c.detail, times(c.count), c.cost())
	},
	advice: "Read all sizes and styles first, and then make all changes.",
	evidence: func(c *cause) evidence {
		if c.thread.isTrace {
			return c.inTreeOrMarkers("During forced reflows", nameSearch(chromeReflowMarkers...))
		}
		if len(c.thread.intervals(flushMarker)) == 0 {
			return c.inTree("During forced reflows", nameSearch("Reflow"))
		}
		return c.inTree("During forced reflows", nameSearch(flushMarker))
	},
	effect:   countedAs("forced reflow", "forced reflows"),
	needsCPU: true,
}

// flushMarker surrounds the work that it takes to answer a read. Its stack is that of the read.
const flushMarker = "DoFlushPendingNotifications"

var reflowMarkers = []string{"Reflow (sync)", "Reflow (interruptible)", "Reflow"}

func findForcedReflows(t *thread) []incident {
	if t.isTrace {
		return findChromeReflows(t)
	}
	reflows := marker.Covered(t.intervals(reflowMarkers...))
	restyles := marker.Covered(t.intervals("Styles"))
	flushes := t.intervals(flushMarker)
	if len(flushes) == 0 {
		// Older versions of Firefox mark only the reflow.
		flushes = t.intervals(reflowMarkers...)
	}

	var forced []incident
	previousEnd := allTime.Start
	for _, flush := range flushes {
		span := spanOf(flush)
		var detail string
		switch {
		case span.Start < previousEnd:
			continue // A frame's flush lies inside that of its parent document.
		case overlap(reflows, span) > 0:
			detail = "layout"
		case overlap(restyles, span) > 0:
			detail = "styles"
		default:
			continue
		}
		stack := t.stackOfRead(flush)
		if t.isUsersScript(stack) {
			forced = append(forced, incidentIn(span, detail, t.blameStack(stack, span.Duration())))
			previousEnd = span.End
		}
	}
	return repeatedInFrame(forced, t.intervals("RefreshDriverTick"))
}

// stackOfRead returns the stack that forced a flush, or model.None. The stack of a reflow's own marker
// is that of the earlier write, so a sample must tell instead.
func (t *thread) stackOfRead(flush marker.Marker) model.StackID {
	cause, hasStack := t.index.Cause(flush)
	if hasStack && flush.Name == flushMarker {
		return cause.Stack
	}
	for s := range t.samples(spanOf(flush)) {
		if t.profile.Categories[s.category].Name == "Layout" {
			return s.stack
		}
	}
	return model.None
}

// isUsersScript reports whether a stack has a script, which on a page's thread must be the page's.
func (t *thread) isUsersScript(stack model.StackID) bool {
	if t.isPage {
		return t.stacks.facts(stack).traits.has(pageScript)
	}
	return t.stacks.facts(stack).traits.has(anyScript)
}

// repeatedInFrame drops each reflow that is its function's only one between two frames.
// The browser would have had to do that one anyway, before it painted.
func repeatedInFrame(forced []incident, ticks []marker.Marker) []incident {
	type frameAndFunction struct {
		frame    int
		function analysis.FuncID
	}
	// A frame ends with its tick, whose callbacks run before its layout.
	keyOf := func(in incident) frameAndFunction {
		frame := sort.Search(len(ticks), func(i int) bool { return ticks[i].End > in.spans[0].Start })
		return frameAndFunction{frame, in.culprit.function}
	}
	counts := map[frameAndFunction]int{}
	for _, in := range forced {
		counts[keyOf(in)]++
	}
	var repeated []incident
	for _, in := range forced {
		if counts[keyOf(in)] > 1 {
			repeated = append(repeated, in)
		}
	}
	return repeated
}
