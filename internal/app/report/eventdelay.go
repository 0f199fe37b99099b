package report

import (
	"math"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
)

// HasEventDelay reports whether a thread ever kept an event waiting for a millisecond.
func HasEventDelay(samples *model.Samples) bool {
	return slices.ContainsFunc(recordedDelays(samples), func(delay float32) bool { return delay >= 1 })
}

// EventDelay returns how long a click or a key would have waited, by the time at which it came.
//
// That is not the figure that Firefox records, which looks back: it says for how long the work in hand has blocked
// events, and so peaks as a freeze ends. A user waits longest for the click that came as the freeze began.
// A wait that outlasts the recording counts up to the last sample.
func EventDelay(samples *model.Samples) *analysis.Graph {
	blocks := blockedSpans(samples)
	// A freeze may begin between two samples, so the graph has a step at each end of each span.
	var times []float64
	for _, block := range blocks {
		times = append(times, block.Start, block.End)
	}
	slices.Sort(times)
	times = slices.Compact(times)

	waitsUntil := slices.Clone(times)
	for _, block := range blocks {
		first, _ := slices.BinarySearch(times, block.Start)
		waitsUntil[first] = max(waitsUntil[first], block.End)
	}
	waits := make([]float64, len(times))
	freeAt := math.Inf(-1)
	for row, now := range times {
		freeAt = max(freeAt, waitsUntil[row])
		waits[row] = freeAt - now
	}
	return analysis.NewStepGraph(times, waits)
}

// blockedSpans has one for each sample with a delay. An event that came within it has waited until its end at least.
func blockedSpans(samples *model.Samples) []analysis.Range {
	var spans []analysis.Range
	for row, cell := range recordedDelays(samples) {
		delay := float64(cell)
		if math.IsNaN(delay) || math.IsInf(delay, 0) {
			continue
		}
		now := samples.Time[row]
		spans = append(spans, analysis.Range{Start: max(now-max(delay, 0), samples.Time[0]), End: now})
	}
	return spans
}

func recordedDelays(samples *model.Samples) []float32 {
	if samples.EventDelay != nil {
		return samples.EventDelay
	}
	return samples.Responsiveness
}
