package report

import (
	"math"
	"slices"
	"sort"

	"tokay/model"
	"tokay/model/analysis"
)

// HasEventDelay reports whether a thread ever kept an event waiting for a millisecond.
func HasEventDelay(samples *model.Samples) bool {
	return slices.ContainsFunc(recordedDelays(samples), func(delay float32) bool { return delay >= 1 })
}

// EventDelay returns, for each sample's time, how long a click or a key that came then would have waited.
//
// That is not the figure that Firefox records, which looks back: it says for how long the work in hand has blocked
// events, and so peaks as a freeze ends. A user waits longest for the click that came as the freeze began.
// A wait that outlasts the recording counts up to the last sample.
func EventDelay(samples *model.Samples) *analysis.Graph {
	var times, recorded []float64
	for row, cell := range recordedDelays(samples) {
		delay := float64(cell)
		if !math.IsNaN(delay) && !math.IsInf(delay, 0) {
			times = append(times, samples.Time[row])
			recorded = append(recorded, delay)
		}
	}
	// Each sample shows that whatever came since its work was queued has waited until that sample at least.
	waitsUntil := slices.Clone(times)
	for row, now := range times {
		queued := sort.SearchFloat64s(times[:row], now-recorded[row])
		waitsUntil[queued] = now
	}
	waits := make([]float64, len(times))
	freeAt := math.Inf(-1)
	for row, now := range times {
		freeAt = max(freeAt, waitsUntil[row])
		waits[row] = freeAt - now
	}
	return analysis.NewStepGraph(times, waits)
}

func recordedDelays(samples *model.Samples) []float32 {
	if samples.EventDelay != nil {
		return samples.EventDelay
	}
	return samples.Responsiveness
}
