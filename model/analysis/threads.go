package analysis

// ThreadSummary says how much one thread did.
type ThreadSummary struct {
	Samples int     // those that have a stack
	Weight  float64 // their sum
	Ms      float64 // their duration; 0 if their weights are bytes
	// Busy is the time in ms that it ran: by CPU use if recorded, else by samples that are not idle.
	Busy float64
	// CPU divides Ms into running and waiting.
	CPU CPUSplit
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
	summaries := make([]ThreadSummary, len(r.profile.Threads))
	busiest := 0.0
	for thread := range summaries {
		summary := &summaries[thread]
		use := r.usageOf(thread)
		for row := range use.samples.Stack {
			sample := use.at(row)
			weight, counts := Timing.weight(use.samples, row)
			if counts {
				summary.Ms += sample.Ms
				summary.Samples++
				summary.Weight += weight
				summary.CPU.add(&sample)
			}
			if !sample.isIdle {
				summary.Busy += sample.busy * sample.length()
			}
		}
		summary.Ms = roundMs(summary.Ms)
		summary.CPU = summary.CPU.rounded()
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
	contentHasSamples := content != none && summaries[content].Samples > 0
	if contentHasSamples && summaries[content].Busy >= contentAbove*summaries[busiest].Busy {
		return content
	}
	return busiest
}
