package analysis

import "tokay/model"

// usage reads a thread's samples as running and waiting.
type usage struct {
	profile    *model.Profile
	samples    *model.Samples
	times      *model.SampleTimes
	cpu        *model.CPUUse
	categories []model.CategoryID
	fallback   model.CategoryID
}

func (r *recording) usageOf(thread int) usage {
	return usage{
		profile:    r.profile,
		samples:    &r.profile.Threads[thread].Samples,
		times:      &r.sampleTimes()[thread],
		cpu:        &r.cpuUse()[thread],
		categories: r.categories(),
		fallback:   r.profile.DefaultCategory(),
	}
}

// sampleUse is what a thread did in one sample.
type sampleUse struct {
	model.SampleTime
	category model.CategoryID
	isIdle   bool
	// running and waiting are shares of the time. They add up to 1, or to 0 if the sample has no stack.
	running, waiting float64
	// busy is the share that a track draws in the category's colour. It is running, if that was measured.
	busy float64
}

func (u *usage) at(row int) sampleUse {
	use := sampleUse{SampleTime: u.times.At(row), category: u.fallback}
	stack := u.samples.Stack[row]
	if stack == none {
		return use
	}
	use.category = u.categories[stack]
	use.isIdle = u.profile.Categories[use.category].Idle()
	running, isMeasured := u.cpu.Running(row, use.SampleTime, use.isIdle)
	use.running = running
	use.waiting = 1 - running
	// A track starts with a thread's first usable reading, or every sleeping thread would begin with a spike.
	precedesReadings := row == 0 && u.times.HasCPU && !u.times.StampedAtStart
	switch {
	case isMeasured:
		use.busy = running
	case !precedesReadings:
		use.busy = 1
	}
	return use
}

// length returns how much of the time axis the sample covers.
func (s *sampleUse) length() float64 { return s.End - s.Start }
