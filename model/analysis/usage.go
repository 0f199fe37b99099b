package analysis

import (
	"math"

	"tokay/model"
)

// interval returns the time between samples.
func (r *recording) interval() float64 {
	if interval := r.profile.Meta.Interval; interval > 0 {
		return interval
	}
	return 1
}

// covered returns how long before its time a sample stands for: since the previous one,
// unless there is none or sampling had stopped.
func covered(times []float64, row int, interval float64) float64 {
	const longestGap = 50 // intervals
	if row == 0 || row == len(times) || times[row]-times[row-1] > longestGap*interval {
		return interval
	}
	return times[row] - times[row-1]
}

// usage reads a thread's samples as CPU time.
type usage struct {
	samples    *model.Samples
	categories []model.CategoryID
	fallback   model.CategoryID
	interval   float64
	perMS      float64 // CPU units in a fully busy millisecond
}

func (r *recording) usageOf(thread int) usage {
	return usage{&r.profile.Threads[thread].Samples, r.categories(), r.profile.DefaultCategory(), r.interval(), r.cpuScale()}
}

// at returns a sample's category, the time before it that it stands for, and how much of
// that the thread was running.
func (u *usage) at(row int) (category model.CategoryID, length, busy float64) {
	s := u.samples
	if s.Stack[row] == none {
		return u.fallback, 0, 0
	}
	category = u.categories[s.Stack[row]]
	switch {
	case s.CPU == nil || u.perMS == 0 || row > 0 && math.IsNaN(s.CPU[row]):
		length = covered(s.Time, row, u.interval)
		return category, length, length
	case row == 0:
		return category, 0, 0 // its use is since some unknown time
	}
	length = s.Time[row] - s.Time[row-1]
	return category, length, max(0, min(length, s.CPU[row]/u.perMS))
}

// cpuPerMillisecond returns how many of the profile's CPU units a fully busy thread uses.
func cpuPerMillisecond(p *model.Profile) float64 {
	switch p.Meta.CPUUnit {
	case "ns":
		return 1e6
	case "µs":
		return 1e3
	}
	highest := 0.0
	for thread := range p.Threads {
		s := &p.Threads[thread].Samples
		for row := 1; row < len(s.CPU); row++ {
			if elapsed := s.Time[row] - s.Time[row-1]; elapsed > 0 && s.CPU[row]/elapsed > highest {
				highest = s.CPU[row] / elapsed
			}
		}
	}
	return highest
}
