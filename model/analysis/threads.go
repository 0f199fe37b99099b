package analysis

import (
	"math"

	"tokay/model"
)

// ThreadSummary says how much one thread did.
type ThreadSummary struct {
	Samples int     // those that have a stack
	Weight  float64 // their sum
	// Busy is the time in ms that it ran: by CPU use if recorded, else by samples that are not idle.
	Busy float64
	// Idle marks a thread that did too little, beside the busiest, to deserve a track at first.
	Idle bool
}

const (
	// idleBelow is the share of the busiest thread's time under which a thread is idle.
	idleBelow = 0.05
	// contentAbove is the share of it from which a page's own thread is the better start.
	contentAbove = 0.5
)

// Threads summarizes each of the profile's threads.
func (a *Analyzer) Threads() []ThreadSummary { return a.summaries() }

func (r *recording) summarizeThreads() []ThreadSummary {
	summaries, busiest := make([]ThreadSummary, len(r.profile.Threads)), 0.0
	for thread := range summaries {
		summary, use := &summaries[thread], r.usageOf(thread)
		for row := range use.samples.Stack {
			if weight, counts := Timing.weight(use.samples, row); counts {
				summary.Samples++
				summary.Weight += weight
			}
			if category, _, busy := use.at(row); !r.profile.Categories[category].Idle() {
				summary.Busy += busy
			}
		}
		busiest = max(busiest, summary.Busy)
	}
	for thread := range summaries {
		summary := &summaries[thread]
		summary.Idle = summary.Busy < idleBelow*busiest || summary.Samples == 0 && busiest > 0
	}
	return summaries
}

// BusiestThread returns the thread to show first, or None if there is no thread. It prefers
// the main thread of a content process unless another is far busier.
func (a *Analyzer) BusiestThread() int {
	summaries := a.Threads()
	busiest, content := none, none
	beats := func(thread, other int) bool {
		if other == none {
			return true
		}
		x, y := summaries[thread], summaries[other]
		return x.Busy > y.Busy || x.Busy == y.Busy && x.Samples > y.Samples
	}
	for id := range summaries {
		if beats(id, busiest) {
			busiest = id
		}
		if thread := &a.profile.Threads[id]; thread.IsMain && thread.ProcessType == "tab" && beats(id, content) {
			content = id
		}
	}
	if content != none && summaries[content].Samples > 0 && summaries[content].Busy >= contentAbove*summaries[busiest].Busy {
		return content
	}
	return busiest
}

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
