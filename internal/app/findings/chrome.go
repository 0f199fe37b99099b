package findings

import (
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// This file reads the evidence of Chrome and Node.js where it differs from Firefox's. Long tasks, requests and
// paints need nothing here, because their traces are given Firefox's markers when they are read.

// traceEventType is the type of the markers of a Chrome trace. Unlike the format's name, it survives an export.
const traceEventType = "TraceEvent"

func hasTraceEvents(t model.Thread) bool { return slices.Contains(t.Markers.Types, traceEventType) }

var (
	// chromeScriptMarkers surround the calls from the browser into a script.
	chromeScriptMarkers = []string{"FunctionCall", "EvaluateScript", "v8.evaluateModule", "RunMicrotasks"}
	// chromeReflowMarkers begins with the layout. The others recompute styles.
	chromeReflowMarkers = []string{"Layout", "UpdateLayoutTree", "RecalculateStyles"}
	// chromeFrameMarkers come after the layout of each frame.
	chromeFrameMarkers = []string{"PrePaint", "UpdateLayerTree"}
	v8GCMarkers        = []string{"MinorGC", "MajorGC"}
	// v8Housekeeping holds parts of the reasons for collections that no allocation has brought about.
	v8Housekeeping = []string{"idle", "memory reducer", "low memory", "memory pressure", "context disposal", "debugger"}
)

// findChromeReflows takes the layouts and restyles that lie inside a call of a script.
func findChromeReflows(t *thread) []incident {
	scripts := marker.Covered(t.intervals(chromeScriptMarkers...))
	var forced []incident
	previousEnd := allTime.Start
	for _, reflow := range t.intervals(chromeReflowMarkers...) {
		span := spanOf(reflow)
		if span.Start < previousEnd || overlap(scripts, span) <= span.Duration()/2 {
			continue
		}
		// One read has the styles recomputed, and at once the layout. It counts once.
		const atOnceMs = 1
		isLayout := reflow.Name == chromeReflowMarkers[0]
		followsStyles := len(forced) > 0 && forced[len(forced)-1].detail == "styles" && span.Start-previousEnd < atOnceMs
		if isLayout && followsStyles {
			span.Start = forced[len(forced)-1].spans[0].Start
			forced = forced[:len(forced)-1]
		}
		detail := "styles"
		if isLayout {
			detail = "layout"
		}
		blamed := t.blame(span)
		if blamed.known() || len(t.Samples.Time) == 0 {
			forced = append(forced, incidentIn(span, detail, blamed))
			previousEnd = span.End
		}
	}
	return repeatedInFrame(forced, t.intervals(chromeFrameMarkers...))
}

// v8Pauses returns the collections that allocation has brought about. Without markers, V8's samples show them.
func (t *thread) v8Pauses() []analysis.Range {
	pauses := t.intervals(v8GCMarkers...)
	if len(pauses) > 0 {
		isHousekeeping := func(m marker.Marker) bool { return containsAny(t.index.Text(m, "Type"), v8Housekeeping) }
		return marker.Covered(slices.DeleteFunc(pauses, isHousekeeping))
	}
	var sampled []analysis.Range
	for s := range t.samples(allTime) {
		if s.traits.has(collectsGarbage) {
			sampled = extend(sampled, s.Range)
		}
	}
	return sampled
}

// wasStretched reports whether a task's own reading of the CPU shows that it hardly ran. A trace may have no
// samples to tell.
func (t *thread) wasStretched(task marker.Marker) bool {
	const microsecondsPerMs = 1000
	cpuTime, isMeasured := t.index.Number(task, "cpuTimeUs")
	return isMeasured && cpuTime/microsecondsPerMs < min(longTaskMs, mostlyRunning*task.Duration())
}
