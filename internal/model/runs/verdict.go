package runs

import (
	"math"

	"github.com/aclements/go-moremath/stats"
)

// Verdict is the answer about the total.
type Verdict string

// The verdicts. For bytes, Slower stands for more and Faster for fewer.
const (
	Slower Verdict = "slower"
	Faster Verdict = "faster"
	Same   Verdict = "same"
	Unsure Verdict = "unsure"
)

const (
	// SameWithin is the part of the earlier total within which both bounds must lie for the verdict Same.
	SameWithin = 0.05
	// AdvisedRuns is how many runs a side should have while nothing is known of their noise.
	AdvisedRuns = 8
	// FewRuns is the number of runs below which the bounds assume that totals are normally distributed.
	FewRuns = 4
)

// judgeTotals compares the medians of the totals as they were recorded. Scaling them would hide a general slowdown.
func judgeTotals(totals [2][]float64, typical [2]typicalRun) Change {
	before := median(totals[Before])
	after := median(totals[After])
	var low, high float64
	if min(len(totals[Before]), len(totals[After])) >= FewRuns {
		low, high = mannWhitneyBounds(totals[Before], totals[After])
	} else {
		// A total is known only to within one sample, even if the few runs agree exactly.
		means := newTest(1).judge([2]estimate{
			estimateOf(totals[Before], typical[Before].sample),
			estimateOf(totals[After], typical[After].sample),
		})
		low = means.Low
		high = means.High
	}
	// The difference of the medians is what the user reads, and in rare cases it lies outside the interval.
	return newChange(before, after, min(low, after-before), max(high, after-before))
}

func verdictOf(total Change) Verdict {
	tolerance := SameWithin * math.Abs(total.Before)
	switch {
	case total.Significant() && total.Delta() > 0:
		return Slower
	case total.Significant():
		return Faster
	case tolerance > 0 && total.Low >= -tolerance && total.High <= tolerance:
		return Same
	}
	return Unsure
}

// runsNeeded estimates how many runs a side would settle an unsure verdict four times in five,
// if the change and the noise are what they seem. It returns 0 if the earlier side has no samples.
func runsNeeded(totals [2][]float64, total Change) int {
	// This is the distance, in standard errors, that a test at 5% detects four times in five.
	const detectable = 2.8
	if total.Before == 0 {
		return 0
	}
	if !total.HasBounds() {
		return AdvisedRuns
	}
	// The bounds must shrink until they exclude zero or lie within the tolerance, whichever comes first.
	growth := math.Abs(total.Delta())
	room := max(growth, SameWithin*math.Abs(total.Before)-growth)
	variance := stats.Variance(totals[Before]) + stats.Variance(totals[After])
	needed := math.Ceil(detectable * detectable * variance / (room * room))
	have := min(len(totals[Before]), len(totals[After]))
	return max(int(min(needed, math.MaxInt32)), have+have/2, FewRuns+1)
}
