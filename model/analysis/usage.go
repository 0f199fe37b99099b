package analysis

import (
	"math"

	"tokay/model"
)

// usage reads a thread's samples as CPU time.
type usage struct {
	samples    *model.Samples
	times      *model.SampleTimes
	categories []model.CategoryID
	fallback   model.CategoryID
	perMS      float64 // CPU units in a fully busy millisecond
}

func (r *recording) usageOf(thread int) usage {
	return usage{
		samples:    &r.profile.Threads[thread].Samples,
		times:      &r.sampleTimes()[thread],
		categories: r.categories(),
		fallback:   r.profile.DefaultCategory(),
		perMS:      r.cpuScale(),
	}
}

// at returns a sample's category, its time, and for how much of that the thread was running.
// Without a reading of the CPU's use, the thread counts as running.
func (u *usage) at(row int) (category model.CategoryID, time model.SampleTime, busy float64) {
	s := u.samples
	time = u.times.At(row)
	if s.Stack[row] == none {
		return u.fallback, time, 0
	}
	category = u.categories[s.Stack[row]]
	length := time.End - time.Start
	// A reading covers the time since the previous stamp.
	reading := row
	if u.times.StampedAtStart {
		reading++
	}
	switch {
	case !u.times.HasCPU || u.perMS == 0 || reading == len(s.CPU):
		return category, time, length
	case reading == 0:
		return category, time, 0 // Its use is since some unknown time.
	case math.IsNaN(s.CPU[reading]):
		return category, time, length
	}
	return category, time, max(0, min(length, s.CPU[reading]/u.perMS))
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
