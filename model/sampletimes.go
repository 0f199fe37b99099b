package model

import (
	"math"
	"sort"
)

// This file is the one place that gives a sample a start and a duration. Sampling, in sampling.go,
// holds what it needs to know of the profiler.

// SampleTimes places one thread's Samples on the time axis. It stores nothing for each sample.
type SampleTimes struct {
	Sampling
	samples     *Samples
	pauses      []PausedRange // in order, and apart
	cpuPerMs    float64       // 0 if Samples.CPU does not count time
	singleTicks bool          // the samples have no weights, and are stamped at their end
}

// SampleTime is the time that one sample stands for.
type SampleTime struct {
	// Start and End bound the sample on the time axis. A thread's samples never overlap.
	Start, End float64
	// Ms is the sample's duration. It differs from End - Start only where the stamps do not measure
	// it: then it follows the weight, and is negative if that is. It is 0 for a weight that is no time.
	Ms float64
}

const (
	// timeEpsilon is a nanosecond. Times that are closer differ only by rounding.
	timeEpsilon = 1e-6
	// A wall-clock sampler that is silent for longer than both of these has stopped, and is not just late.
	longestDelayMs    = 250
	longestDelayTicks = 50
	// longestSpanMs keeps the time axis finite, whatever the weights are.
	longestSpanMs = 1e12
)

// OfEvents returns the times of another of the thread's tables, such as its allocations. Each row
// is given one tick after its stamp, so that it can be drawn.
func (t *SampleTimes) OfEvents(events *Samples) *SampleTimes {
	inBytes := *events
	inBytes.Unit = UnitBytes
	return &SampleTimes{Sampling: Sampling{Tick: t.Tick, StampedAtStart: true}, samples: &inBytes}
}

// Len returns the number of samples.
func (t *SampleTimes) Len() int { return len(t.samples.Time) }

// At returns the time that a row stands for. With a tick of 1 ms, and stamps at the end:
//
//	stamps    0       1                   5       6
//	spans     [0, 1)  [1, 2)  [2 ........... 6)   [6, 7)
func (t *SampleTimes) At(row int) SampleTime {
	stamps := t.samples.Time
	// Nearly every sample is a single tick that came on time. This is workOut's answer for one, found sooner.
	if t.singleTicks && row > 0 {
		gap := stamps[row] - stamps[row-1]
		if gap > 0 && gap <= t.Tick+t.Tick/2 {
			time := SampleTime{stamps[row-1] + t.Tick, stamps[row] + t.Tick, t.Tick}
			if t.stampsMeasure() {
				time.Ms = gap
			}
			return time
		}
	}
	return t.workOut(row)
}

// stampsMeasure reports whether there is evidence to tell a sample's part of a gap from nobody's.
func (t *SampleTimes) stampsMeasure() bool { return t.Runs && (t.WallClock || t.HasCPU) }

// overhang returns how far a sample that is stamped at its end reaches past the stamp. The stamp is that
// of its last tick, which lasts too. A measured duration ends at its stamp.
func (t *SampleTimes) overhang() float64 {
	if t.samples.Unit == UnitMilliseconds {
		return 0
	}
	return t.Tick
}

func (t *SampleTimes) workOut(row int) SampleTime {
	stamps := t.samples.Time
	ms, length := t.byWeight(row)
	if t.StampedAtStart {
		end := stamps[row] + length
		if row+1 < len(stamps) {
			ms, length = t.inGap(row+1, ms, length)
			end = min(stamps[row]+length, stamps[row+1])
		}
		return SampleTime{stamps[row], end, ms}
	}
	overhang := t.overhang()
	end := stamps[row] + overhang
	if row == 0 {
		return SampleTime{stamps[row] - (length - overhang), end, ms}
	}
	ms, length = t.inGap(row, ms, length)
	if length >= stamps[row]-stamps[row-1] {
		return SampleTime{stamps[row-1] + overhang, end, ms}
	}
	return SampleTime{stamps[row] - (length - overhang), end, ms}
}

// byWeight returns a row's duration and the length of its span, going by its weight alone.
func (t *SampleTimes) byWeight(row int) (ms, length float64) {
	weight := t.samples.WeightOf(row)
	switch {
	case !t.samples.Unit.IsTime() || math.IsNaN(weight) || math.IsInf(weight, 0):
		return 0, t.Tick
	case t.samples.Unit == UnitMilliseconds:
		return weight, min(math.Abs(weight), longestSpanMs)
	case t.Runs && weight > 0:
		return weight * t.Tick, min(weight*t.Tick, longestSpanMs)
	}
	return weight * t.Tick, t.Tick
}

// inGap corrects byWeight's answer by the gap between the stamps of the row later and the one before it.
func (t *SampleTimes) inGap(later int, ms, length float64) (float64, float64) {
	gap := t.samples.Time[later] - t.samples.Time[later-1]
	if t.samples.Unit == UnitMilliseconds || gap == 0 {
		return ms, length
	}
	measurable := t.stampsMeasure()
	onTime := gap <= length+t.Tick/2
	switch {
	case onTime && measurable:
		return gap, gap
	case onTime:
		return ms, gap
	case !measurable || t.pausedBefore(later):
		return ms, length
	}
	explained := max(length, t.explainedPart(later, gap, length))
	return explained, explained
}

// explainedPart returns how much of an overlong gap belongs to a sample. The rest belongs to nobody.
func (t *SampleTimes) explainedPart(later int, gap, length float64) float64 {
	// Each tick of a run may have been late. A run that is stamped at its start lasts until the next one.
	longestGap := length / t.Tick * max(longestDelayMs, longestDelayTicks*t.Tick)
	if t.WallClock && (t.StampedAtStart || gap <= longestGap) {
		return gap
	}
	if !t.HasCPU {
		return 0
	}
	cpu := t.samples.CPU[later]
	if cpu == 0 && t.samples.Stack[later] == t.samples.Stack[later-1] {
		return gap // The thread did not run, so it had this stack all along.
	}
	if t.cpuPerMs == 0 || math.IsNaN(cpu) {
		return 0
	}
	ran := min(gap, cpu/t.cpuPerMs)
	switch {
	case t.WallClock && ran >= gap/2:
		return gap
	case ran > length+t.Tick/2:
		return ran
	}
	return 0
}

// pausedBefore reports whether the profiler was paused between a row and the one before it.
func (t *SampleTimes) pausedBefore(row int) bool {
	from, to := t.samples.Time[row-1], t.samples.Time[row]
	next := sort.Search(len(t.pauses), func(i int) bool { return t.pauses[i].End > from })
	return next < len(t.pauses) && t.pauses[next].Start < to
}

// MsPerWeight returns the duration of a weight of 1, and reports whether every sample's duration is
// just its weight times that. Such a thread needs no sums of its own for time. It reads every row.
func (t *SampleTimes) MsPerWeight() (float64, bool) {
	switch {
	case !t.samples.Unit.IsTime():
		return 0, true
	case t.samples.Unit == UnitMilliseconds:
		return 1, true
	case !t.stampsMeasure():
		return t.Tick, true
	}
	stamps := t.samples.Time
	for later := 1; later < len(stamps); later++ {
		row := later
		if t.StampedAtStart {
			row--
		}
		expected := t.samples.WeightOf(row) * t.Tick
		if stamps[later]-stamps[later-1] != expected && math.Abs(t.At(row).Ms-expected) > timeEpsilon {
			return t.Tick, false
		}
	}
	return t.Tick, true
}

// Part returns the weight and the duration that a row gives to the time from start up to end.
// The duration is shared out evenly. A single sample's weight lies at its stamp, and a run's
// weight at its ticks, as if they had never been merged.
func (t *SampleTimes) Part(row int, start, end float64) (weight, ms float64) {
	at := t.At(row)
	length := at.End - at.Start
	whole := t.samples.WeightOf(row)
	if stamp := t.samples.Time[row]; start <= stamp && stamp < end {
		weight, ms = whole, at.Ms
	}
	if length <= timeEpsilon || !t.samples.Unit.IsTime() {
		return weight, ms
	}
	from := max(start, at.Start) - at.Start
	to := min(end, at.End) - at.Start
	switch {
	case to-from <= timeEpsilon:
		ms = 0
	case to-from >= length-timeEpsilon:
		ms = at.Ms
	default:
		ms = at.Ms * (to - from) / length
	}
	if t.samples.Unit == UnitMilliseconds {
		return ms, ms
	}
	if t.Runs && whole > 1 {
		ticksBefore := func(offset float64) float64 { return math.Ceil((offset - timeEpsilon) * whole / length) }
		weight = max(0, min(whole, ticksBefore(to))-ticksBefore(from))
	}
	return weight, ms
}

// FirstEndingAfter returns the first row, from a given one on, whose span ends after a time. It may be Len.
func (t *SampleTimes) FirstEndingAfter(from int, time float64) int {
	stamps := t.samples.Time[from:]
	if !t.StampedAtStart {
		overhang := t.overhang()
		return from + sort.Search(len(stamps), func(i int) bool { return stamps[i]+overhang > time })
	}
	row := from + sort.Search(len(stamps), func(i int) bool { return stamps[i] > time })
	if row > from && t.At(row-1).End > time {
		return row - 1
	}
	return row
}

// Rows returns the bounds of the rows that may have a Part in the time from start up to end.
func (t *SampleTimes) Rows(start, end float64) (first, after int) {
	stamps := t.samples.Time
	first = min(sort.SearchFloat64s(stamps, start), t.FirstEndingAfter(0, start))
	after = max(first, sort.SearchFloat64s(stamps, end))
	// A span starts no sooner than the previous row's stamp, so only one more row can reach back.
	if after < len(stamps) && t.At(after).Start < end {
		after++
	}
	return first, after
}

// Within reports whether a row's stamp and all of its span lie in the time from start up to end.
func (t *SampleTimes) Within(row int, start, end float64) bool {
	at := t.At(row)
	stamp := t.samples.Time[row]
	return start <= min(at.Start, stamp) && at.End <= end && stamp < end
}
