package analysis

import (
	"cmp"
	"slices"

	"tokay/model"
)

// Lag is a stretch of time in which the sampler fell behind on a thread that was not asleep.
type Lag struct {
	Thread int
	Range
	// Due counts the samples that should have been taken, and Taken those that were.
	Due, Taken float64
}

// A Lag lasts at least shortestLag ms, and about half of its samples are missing.
const (
	shortestLag = 100
	lagShare    = 0.45
)

// findLags returns the lags in some threads and times, those that miss most samples first.
func (r *recording) findLags(threads []int, times timeSet) []Lag {
	var lags []Lag
	for _, thread := range threads {
		samples := &r.profile.Threads[thread].Samples
		finder := lagFinder{samples: samples, times: &r.sampleTimes()[thread], open: Lag{Thread: thread}}
		if !finder.times.Runs {
			continue
		}
		// Gecko states the interval that it was asked for. The others' statements cannot be trusted.
		finder.interval = finder.times.Tick
		if stated := r.profile.Meta.Interval; finder.times.WallClock && !finder.times.StampedAtStart && stated > 0 {
			finder.interval = min(finder.interval, stated)
		}
		for lo, hi := range times.rows(samples.Time) {
			for row := lo; row < hi; row++ {
				finder.add(row)
			}
			finder.finish()
		}
		lags = append(lags, finder.found...)
	}
	slices.SortStableFunc(lags, func(a, b Lag) int { return cmp.Compare(b.Due-b.Taken, a.Due-a.Taken) })
	return lags
}

// lagFinder goes through a thread's samples with a score that rises while more than lagShare of
// them are missing, and falls otherwise. A lag runs from where the score leaves 0 to its peak.
type lagFinder struct {
	samples  *model.Samples
	times    *model.SampleTimes
	interval float64

	open, atPeak Lag
	score, peak  float64
	found        []Lag
}

func (f *lagFinder) add(row int) {
	time := f.times.At(row)
	due := time.Ms / f.interval
	taken := f.samples.WeightOf(row)
	if f.times.HasCPU && !f.times.StampedAtStart && f.samples.CPU[row] == 0 {
		due = taken // A thread that slept has not changed its stack, so nothing was missed.
	}
	// A lag ends at a pause, and once the sampler has been on time for as long as the shortest lag.
	if f.score > 0 && (time.Start-f.open.End > shortestLag || (f.peak-f.score)*f.interval > lagShare*shortestLag) {
		f.finish()
	}
	if f.score == 0 {
		f.open.Start = time.Start
	}
	f.open.End = time.End
	f.open.Due += due
	f.open.Taken += taken
	f.score += due - taken - lagShare*due
	if f.score > f.peak {
		f.peak = f.score
		f.atPeak = f.open
	}
	if f.score <= 0 {
		f.finish()
	}
}

func (f *lagFinder) finish() {
	if f.peak > 0 && f.atPeak.Due*f.interval >= shortestLag {
		f.found = append(f.found, f.atPeak)
	}
	f.score, f.peak = 0, 0
	f.open = Lag{Thread: f.open.Thread}
}
