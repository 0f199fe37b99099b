package analysis

import (
	"math"

	"tokay/model"
)

// jankThreshold is the shortest wait, in milliseconds, that counts as jank.
const jankThreshold = 50

// Jank returns the spans in which a thread kept events waiting for 50 ms or more.
// They are in order of time, and none overlaps another.
func Jank(samples *model.Samples) []Range {
	delays := samples.EventDelay
	if delays == nil {
		delays = samples.Responsiveness
	}
	return jankSpans(samples.Time, delays)
}

// jankSpans finds the peaks of a delay that grows for as long as the thread is blocked.
func jankSpans(times []float64, delays []float32) []Range {
	var spans []Range
	var peak, peakTime float64
	finish := func() {
		if peak >= jankThreshold {
			spans = appendFreeze(spans, Range{peakTime - peak, peakTime})
		}
	}
	for row, cell := range delays {
		delay := float64(cell)
		if math.IsNaN(delay) {
			continue
		}
		if delay < peak {
			finish()
		}
		peak = delay
		peakTime = times[row]
	}
	finish()
	return spans
}

// appendFreeze appends a span that ends no earlier than the others. It absorbs those that it
// overlaps, because to the user they are one freeze.
func appendFreeze(spans []Range, span Range) []Range {
	for len(spans) > 0 {
		last := spans[len(spans)-1]
		if last.End < span.Start {
			break
		}
		span.Start = min(span.Start, last.Start)
		spans = spans[:len(spans)-1]
	}
	return append(spans, span)
}
