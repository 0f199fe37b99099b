// Package samplesize estimates what one sample weighs in a file that has added its samples up, as pprof and
// folded stacks do. The rows of such a file are stacks, so their number says nothing about sampling error.
package samplesize

import (
	"math"
	"slices"

	"tokay/model"
)

const (
	nanosecondsPerMs = 1e6
	// mostInUsualRow bounds the samples of the median row. A divisor that gives more is a unit of the clock.
	mostInUsualRow = 10_000
)

// Of returns the weight of one sample, among the threads that are weighed in a unit. It is 0 if none has a weight.
//
// Samples that were taken at a fixed period all weigh the same, so that weight divides every row's.
// Otherwise the median row stands for one sample, because most stacks are seen only once or twice.
func Of(p *model.Profile, unit model.WeightUnit) float64 {
	weights := weightsIn(p, unit)
	if len(weights) == 0 {
		return 0
	}
	slices.Sort(weights)
	usual := weights[(len(weights)-1)/2]
	mayHavePeriod := unit.IsTime() || unit == model.CountOf("samples")
	period := commonDivisor(weights)
	if mayHavePeriod && usual <= mostInUsualRow*period {
		return period
	}
	return usual
}

func weightsIn(p *model.Profile, unit model.WeightUnit) []float64 {
	var weights []float64
	for i := range p.Threads {
		samples := &p.Threads[i].Samples
		for row := range samples.Stack {
			weight := math.Abs(samples.WeightOf(row))
			if samples.Unit == unit && weight > 0 {
				weights = append(weights, weight)
			}
		}
	}
	return weights
}

// commonDivisor works to the nanosecond, or to a millionth of a count.
func commonDivisor(weights []float64) float64 {
	divisor := 0.0
	for _, weight := range weights {
		rest := math.Round(weight * nanosecondsPerMs)
		for rest > 0 {
			divisor, rest = rest, math.Mod(divisor, rest)
		}
	}
	return divisor / nanosecondsPerMs
}
