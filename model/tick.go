package model

import (
	"math"
	"slices"
	"sort"
)

// This file finds the real time between samples, for Sampling.Tick.

// How far a gap may be from a tick, as a part of the tick, and still count as one.
const (
	narrowTolerance = 0.15
	wideTolerance   = 0.4
)

// tickGaps returns, for one of every stride gaps between stamps, the time that it gives to a tick.
func (e *samplingEvidence) tickGaps(samples *Samples, s Sampling, stride int) []float64 {
	// A reading of 0 shows that the profiler samples sleeping threads too.
	maySkipSleep := s.HasCPU && e.cpuPerMs > 0 && !e.byGecko &&
		len(samples.CPU) > 1 && !slices.Contains(samples.CPU[1:], 0)
	var gaps []float64
	for block := 1; block < len(samples.Time); block += stride {
		// The row varies within the block, so that periodic work cannot hide from the stride.
		const scatter = 2654435761
		later := block + int((uint32(block)*scatter>>8)%uint32(stride))
		if later >= len(samples.Time) {
			break
		}
		gap := samples.Time[later] - samples.Time[later-1]
		weight := s.weightOfGap(samples, later)
		if maySkipSleep && weight == 1 && gap > e.stated {
			// A thread that is sampled only while it runs may have slept for most of the gap.
			ran := samples.CPU[later] / e.cpuPerMs
			if ran > 0 && ran < gap*(1-narrowTolerance) {
				gap = max(ran, e.stated)
			}
		}
		if gap > timeEpsilon && gap < longestSpanMs {
			gaps = append(gaps, gap/weight)
		}
	}
	return gaps
}

// commonTick returns the tick of the threads that have none of their own, given the gaps of the
// unweighted threads and the ticks of the weighted ones.
func (e *samplingEvidence) commonTick(gaps, ownTicks []float64) float64 {
	const fewestGaps = 8
	slices.Sort(gaps)
	tick, found := e.usualGap(gaps)
	switch {
	case found && len(gaps) >= fewestGaps:
		return tick
	case len(ownTicks) > 0:
		slices.Sort(ownTicks)
		return ownTicks[len(ownTicks)/2]
	}
	return e.stated
}

// usualGap returns the tick that sorted gaps point to. It is the shortest gap that is common, because
// sleep and missed ticks only make gaps longer. It reports false if no gap is common.
func (e *samplingEvidence) usualGap(gaps []float64) (float64, bool) {
	const common, rare = 1.0 / 3, 0.02
	onTime := shareNear(gaps, e.stated, narrowTolerance)
	if onTime >= rare && e.byGecko {
		return e.stated, true
	}
	tick := e.stated
	if onTime < common {
		tick = shortestCluster(gaps, common)
	}
	// A sampler that sometimes keeps to the stated interval has not been set to a multiple of it.
	if onTime >= rare && (tick == 0 || tick > e.stated*(1+wideTolerance)) {
		return e.stated, true
	}
	if tick == 0 {
		return 0, false
	}
	// The second round is centred better than the first.
	for range 2 {
		tick = robustMean(near(gaps, tick, wideTolerance))
	}
	const sameInterval = 0.01
	if math.Abs(tick-e.stated) <= sameInterval*e.stated {
		return e.stated, true
	}
	return tick, true
}

// shortestCluster returns the middle of the first share of sorted gaps that are alike, or 0 if there is none.
func shortestCluster(gaps []float64, share float64) float64 {
	size := int(math.Ceil(share * float64(len(gaps))))
	for first := 0; size > 0 && first+size <= len(gaps); first++ {
		if gaps[first+size-1] <= gaps[first]*(1+wideTolerance) {
			return gaps[first+size/2]
		}
	}
	return 0
}

// near returns the sorted gaps that are within a tolerance of a tick.
func near(gaps []float64, tick, tolerance float64) []float64 {
	first := sort.SearchFloat64s(gaps, tick*(1-tolerance))
	after := sort.SearchFloat64s(gaps, tick*(1+tolerance))
	return gaps[first:after]
}

func shareNear(gaps []float64, tick, tolerance float64) float64 {
	return float64(len(near(gaps, tick, tolerance))) / float64(max(1, len(gaps)))
}

// robustMean returns the mean of sorted gaps, which cancels their jitter. It leaves out those that are
// much further from the median than most, since they hold a short sleep.
func robustMean(gaps []float64) float64 {
	median := gaps[len(gaps)/2]
	distances := make([]float64, len(gaps))
	for i, gap := range gaps {
		distances[i] = math.Abs(gap - median)
	}
	slices.Sort(distances)
	limit := 3 * distances[len(gaps)*2/3]
	sum, count := 0.0, 0.0
	for _, gap := range gaps {
		if math.Abs(gap-median) <= limit {
			sum += gap
			count++
		}
	}
	return sum / count
}
