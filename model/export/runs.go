package export

import (
	"math"
	"slices"

	"tokay/model"
)

// threadInRange returns a thread as a processed export writes it. A run of merged samples that
// straddles an edge of the range is cut to its part, and stamped inside the range. Single samples
// are left as they are, so each is kept if its stamp is in the range.
func (j *job) threadInRange(index int, times *model.SampleTimes) *model.Thread {
	thread := &j.profile.Threads[index]
	first, end := times.Rows(j.kept.Start, j.kept.End)
	lasting := times.Runs || thread.Samples.Unit == model.UnitMilliseconds
	if j.kept != j.Range || thread.Samples.Weight == nil || !lasting || first == end {
		return thread
	}
	cut := *thread
	cut.Samples.Time = slices.Clone(thread.Samples.Time)
	cut.Samples.Weight = slices.Clone(thread.Samples.Weight)
	cut.Samples.CPU = slices.Clone(thread.Samples.CPU)
	for row := first; row < end; row++ {
		if !times.Within(row, j.kept.Start, j.kept.End) {
			j.cutRun(&cut.Samples, times, row)
		}
	}
	return &cut
}

func (j *job) cutRun(samples *model.Samples, times *model.SampleTimes, row int) {
	whole := times.At(row)
	weight, ms := times.Part(row, j.kept.Start, j.kept.End)
	if weight == 0 || ms == 0 || times.Runs && samples.Weight[row] == 1 {
		return
	}
	start := max(whole.Start, j.kept.Start)
	end := min(whole.End, j.kept.End)
	stamp := start
	if !times.StampedAtStart {
		// A range does not hold its end, and times are written to a nanosecond.
		const nanosecond = 1e-6
		stamp = end - nanosecond
	}
	if times.Runs {
		// The neighbour that measured the run may be left out, so its weight alone must give its time.
		weight = max(1, math.Round(ms/times.Tick))
		if !times.StampedAtStart {
			stamp = max(j.kept.Start, end-times.Tick)
		}
	}
	if row > 0 {
		stamp = max(stamp, samples.Time[row-1])
	}
	samples.Time[row] = stamp
	samples.Weight[row] = weight
	if samples.CPU != nil && !times.StampedAtStart {
		samples.CPU[row] *= ms / whole.Ms
	}
}
