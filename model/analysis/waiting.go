package analysis

import (
	"slices"

	"tokay/model"
)

// CPUState chooses time by whether the thread was on the CPU. A sample that was partly running gives
// each state its part of the weight and of the duration. Bytes count as running.
type CPUState uint8

// The states.
const (
	AnyCPUState CPUState = iota
	Running
	Waiting
)

// mostly is the share of some time from which it is described as a whole by one state.
const mostly = 0.5

// CPUSplit divides the time of some samples. The three parts add up to their duration.
type CPUSplit struct {
	RunningMs float64
	// BlockedMs is the waiting outside idle categories, such as for a lock inside a task. IdleMs is the rest.
	BlockedMs, IdleMs float64
}

// WaitingMs returns all the time that was not spent running.
func (s CPUSplit) WaitingMs() float64 { return roundMs(s.BlockedMs + s.IdleMs) }

// MostlyWaiting reports whether at least half of the time was waiting.
func (s CPUSplit) MostlyWaiting() bool {
	return s.WaitingMs() > 0 && s.WaitingMs() >= mostly*(s.WaitingMs()+s.RunningMs)
}

func (s *CPUSplit) add(use *sampleUse) {
	s.RunningMs += use.running * use.Ms
	if use.isIdle {
		s.IdleMs += use.waiting * use.Ms
	} else {
		s.BlockedMs += use.waiting * use.Ms
	}
}

func (s CPUSplit) rounded() CPUSplit {
	return CPUSplit{roundMs(s.RunningMs), roundMs(s.BlockedMs), roundMs(s.IdleMs)}
}

// CPUEvidence returns what tells a thread's running from its waiting.
func (a *Analyzer) CPUEvidence(thread int) model.CPUEvidence { return a.cpuUse()[thread].Evidence }

// CPUEvidence lists the kinds of evidence that the view's sampled threads have, weakest first.
func (v *View) CPUEvidence() []model.CPUEvidence {
	var kinds []model.CPUEvidence
	for _, thread := range v.shape.rows.selection.threads {
		if v.analyzer.SampleTimes(thread).Len() > 0 {
			kinds = append(kinds, v.analyzer.CPUEvidence(thread))
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// stateShare returns the share of a sample that is in the query's CPU state.
func (v *View) stateShare(sample Sample) float64 {
	if v.query.CPU == AnyCPUState {
		return 1
	}
	running := 1.0
	if v.Timed() {
		thread := v.analyzer.usageOf(sample.Thread)
		running = thread.at(sample.Row).running
	}
	if v.query.CPU == Running {
		return running
	}
	return 1 - running
}

// weighState is weighLeaves for a query that asks for one CPU state.
func (v *View) weighState(selected *selection) {
	for _, thread := range selected.threads {
		use := v.analyzer.usageOf(thread)
		whole := func(lo, hi int) {
			for row := lo; row < hi; row++ {
				leaf := selected.leafOfRow(use.samples, row)
				if leaf != none {
					sample := use.at(row)
					v.addStatePart(selected, leaf, sample.running, use.samples.WeightOf(row), sample.Ms)
				}
			}
		}
		partial := func(row int) {
			leaf := selected.leafOfRow(use.samples, row)
			weight, ms, stamped := v.part(thread, row)
			if leaf == none || weight == 0 && ms == 0 && !stamped {
				return
			}
			added := v.addStatePart(selected, leaf, use.at(row).running, weight, ms)
			if added && weight == 0 && !stamped {
				v.timeOnly = append(v.timeOnly, leaf)
			}
		}
		v.times.cover(use.times, use.samples.Time, whole, partial)
	}
}

// addStatePart adds the part of a sample that is in the query's CPU state, and reports whether it has one.
func (v *View) addStatePart(selected *selection, leaf int32, running, weight, ms float64) bool {
	part := amount{selected.scaleWeight(weight * running), selected.sizeOf(ms * running), 1}
	hasPart := running > 0
	if v.query.CPU == Waiting {
		// Subtracting after the rounding makes the two states add up to the whole.
		part.weight = selected.scaleWeight(weight) - part.weight
		part.size = selected.sizeOf(ms) - part.size
		hasPart = running < 1
	}
	if hasPart {
		v.load.add(leaf, part)
	}
	return hasPart
}

// Waiting returns the part of the view in which its threads were not running. It has the same FuncIDs.
// The first call reads the view's samples, so it is work for a worker.
func (v *View) Waiting() *View { return v.waiting() }

func (v *View) newWaitingView() *View {
	if v.query.CPU == Waiting {
		return v
	}
	waiting := &View{analyzer: v.analyzer, query: v.query, shape: v.shape, times: v.times, tipOf: v.tipOf}
	waiting.query.CPU = Waiting
	if v.query.CPU == Running {
		waiting.times = nil
	}
	waiting.weighLeavesOnce(v.shape.rows.selection)
	waiting.sumTips()
	waiting.deferRest()
	return waiting
}

// CPUSplit divides the view's time.
func (v *View) CPUSplit() CPUSplit {
	return v.splitTips(v.all(), func(int32) bool { return true })
}

// CPUSplit divides the samples' time.
func (s *SampleSet) CPUSplit() CPUSplit { return s.view.splitTips(s.total, s.tips.has) }

// splitTips divides the total of the tips that pass a test.
func (v *View) splitTips(total amount, passes func(tip int32) bool) CPUSplit {
	idle, blocked := v.Waiting().sumByIdleness(passes)
	running := total.minus(idle).minus(blocked)
	return CPUSplit{RunningMs: v.ms(running), BlockedMs: v.ms(blocked), IdleMs: v.ms(idle)}
}

// IdleMs returns the time that Query.NoIdle would leave out of the view.
func (v *View) IdleMs() float64 {
	idle, _ := v.sumByIdleness(func(int32) bool { return true })
	return v.ms(idle)
}

func (v *View) sumByIdleness(passes func(tip int32) bool) (idle, others amount) {
	categories := v.analyzer.profile.Categories
	for leaf, category := range v.shape.rows.selection.leafCategory {
		tip := v.tipOf[leaf]
		switch {
		case tip == none || !passes(tip):
		case categories[category].Idle():
			idle = idle.plus(v.load.at(int32(leaf)))
		default:
			others = others.plus(v.load.at(int32(leaf)))
		}
	}
	return idle, others
}

// SelfSplits divides the self time of each function. A function without any has no entry.
func (v *View) SelfSplits() map[FuncID]CPUSplit {
	type sums struct{ running, blocked, idle amount }
	byFunction := map[FuncID]*sums{}
	waiting := v.Waiting()
	categories := v.analyzer.profile.Categories
	for leaf, category := range v.shape.rows.selection.leafCategory {
		all := v.load.at(int32(leaf))
		if v.tipOf[leaf] == none || all.count == 0 {
			continue
		}
		function := v.shape.fn[v.shape.tipRow[v.tipOf[leaf]]]
		if byFunction[function] == nil {
			byFunction[function] = &sums{}
		}
		sum := byFunction[function]
		waited := waiting.load.at(int32(leaf))
		sum.running = sum.running.plus(all.minus(waited))
		if categories[category].Idle() {
			sum.idle = sum.idle.plus(waited)
		} else {
			sum.blocked = sum.blocked.plus(waited)
		}
	}
	splits := map[FuncID]CPUSplit{}
	for function, sum := range byFunction {
		splits[function] = CPUSplit{RunningMs: v.ms(sum.running), BlockedMs: v.ms(sum.blocked), IdleMs: v.ms(sum.idle)}
	}
	return splits
}
