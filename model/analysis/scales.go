package analysis

import (
	"math"
	"sync"

	"tokay/model"
)

// scales turns a selection's weights and durations into the integers of an amount, and back.
type scales struct {
	perWeight float64
	// A size is perSize times a number of units, each of which lasts unitMs. That is 0 for bytes.
	perSize, unitMs float64
	// uneven is set unless each sample's size equals its weight.
	uneven bool
	// sizesBefore is set if uneven is. See sumSizes.
	sizesBefore func() [][]int64
}

// exactScale returns the power of ten that keeps most digits while a sum of this size
// stays exact as a float64. Whole weights keep all of theirs.
func exactScale(sum float64) float64 {
	const exact, mostDigits = 1 << 53, 12
	return math.Pow10(int(min(mostDigits, math.Floor(math.Log10(exact/min(sum, math.MaxFloat64))))))
}

func (s *selection) chooseScales(r *recording) {
	s.perWeight = exactScale(s.totalWeight())
	s.perSize = s.perWeight
	if !s.timed() {
		return
	}
	times := r.sampleTimes()
	unitMs, even := commonMsPerWeight(times, s.threads)
	s.unitMs = unitMs
	if even {
		return
	}
	totalMs := 0.0
	for _, thread := range s.threads {
		totalMs += mostMs(&times[thread], &r.profile.Threads[thread].Samples)
	}
	s.unitMs = 1
	s.perSize = exactScale(totalMs)
	s.uneven = true
	s.sizesBefore = sync.OnceValue(func() [][]int64 { return s.sumSizes(times) })
}

// totalWeight sums the magnitudes of the weights that count.
func (s *selection) totalWeight() float64 {
	total := 0.0
	for _, thread := range s.threads {
		samples := s.samples(thread)
		if s.source.weighsOneEach(samples) {
			count := uint64(0)
			for _, stack := range samples.Stack {
				count += bitIf(stack != none)
			}
			total += float64(count)
			continue
		}
		for row := range samples.Stack {
			weight, counts := s.source.weight(samples, row)
			if counts {
				total += math.Abs(weight)
			}
		}
	}
	return total
}

// mostMs bounds the sum of the magnitudes of a thread's durations. Each follows a gap or a weight.
func mostMs(times *model.SampleTimes, samples *model.Samples) float64 {
	if times.Len() == 0 {
		return 0
	}
	ticks := float64(times.Len())
	for row := range samples.Weight {
		if weight, counts := Timing.weight(samples, row); counts {
			ticks += math.Abs(weight)
		}
	}
	return ticks*times.Tick + samples.Time[times.Len()-1] - samples.Time[0]
}

// commonMsPerWeight reports whether one factor turns every weight of some threads into its duration.
func commonMsPerWeight(times []model.SampleTimes, threads []int) (float64, bool) {
	common := 0.0
	for _, thread := range threads {
		if times[thread].Len() == 0 {
			continue
		}
		factor, even := times[thread].MsPerWeight()
		if !even || common != 0 && factor != common {
			return 0, false
		}
		common = factor
	}
	return common, true
}

// timed reports whether the selection's samples stand for time.
func (s *selection) timed() bool { return s.source == Timing && s.unit.IsTime() }

func (s *scales) scaleWeight(weight float64) int64 { return roundToInt(weight * s.perWeight) }

func (s *scales) sizeOf(ms float64) int64 { return roundToInt(ms / s.unitMs * s.perSize) }

// sizer sums the sizes of a thread's samples from lo up to hi. It is nil if each size equals its weight.
type sizer func(lo, hi int) int64

// chooseSizers returns what gives each thread its sizer. Keeping every sample's size makes a drag over the timeline
// twice as quick. That begins when the samples are weighed for the second time, so a command is spared the memory.
func (s *selection) chooseSizers(r *recording) func(thread int) sizer {
	if !s.uneven {
		return func(int) sizer { return nil }
	}
	if s.lastLoads[AnyCPUState].Load() != nil {
		sums := s.sizesBefore()
		return func(thread int) sizer {
			before := sums[thread]
			return func(lo, hi int) int64 { return before[hi] - before[lo] }
		}
	}
	return func(thread int) sizer {
		times := &r.sampleTimes()[thread]
		return func(lo, hi int) int64 { return s.sizeOfRows(times, lo, hi) }
	}
}

func (s *scales) sizeOfRows(times *model.SampleTimes, lo, hi int) int64 {
	size := int64(0)
	for row := lo; row < hi; row++ {
		size += s.sizeOf(times.At(row).Ms)
	}
	return size
}

// sumSizes returns, by thread, the sum of the sizes before each of its samples and before the one past the last.
func (s *selection) sumSizes(times []model.SampleTimes) [][]int64 {
	sums := make([][]int64, len(times))
	var all sampleRun
	for _, thread := range s.threads {
		sums[thread] = make([]int64, times[thread].Len()+1)
		all.add(thread, 0, times[thread].Len())
	}
	inParallel(all.count, func(lo, hi int) {
		for span := range all.between(lo, hi) {
			sizes, ofThread := sums[span.thread][1:], &times[span.thread]
			for row := span.lo; row < span.hi; row++ {
				sizes[row] = s.sizeOf(ofThread.At(row).Ms)
			}
		}
	})
	for _, thread := range s.threads {
		accumulate(sums[thread])
	}
	return sums
}

// roundToInt is called for every sample. Rounding to even takes one instruction, and math.Round a dozen.
func roundToInt(x float64) int64 { return int64(math.RoundToEven(x)) }

func (s *scales) weightOf(weight int64) float64 { return float64(weight) / s.perWeight }

func (s *scales) msOf(size int64) float64 { return roundMs(float64(size) / s.perSize * s.unitMs) }

// roundMs rounds to a nanosecond, so that equal times print alike however they were added up.
func roundMs(ms float64) float64 {
	const nanoseconds, largest = 1e6, 1e9
	if math.Abs(ms) > largest {
		return ms
	}
	return math.Round(ms*nanoseconds) / nanoseconds
}
