package analysis

import (
	"cmp"
	"math"
	"slices"

	"tokay/model"
)

// pairsAllocations reports whether the source chooses allocations by when they were freed.
func (s Source) pairsAllocations() bool { return s == RetainedAllocations || s == FreedAllocations }

// IsRecorded reports whether a thread has what the source needs: its table, and for some the addresses too.
func (s Source) IsRecorded(thread *model.Thread) bool {
	samples := s.Of(thread)
	return len(samples.Stack) > 0 && (samples.Address != nil || !s.pairsAllocations())
}

// hasAddress reports whether an allocation or a free can be paired.
func hasAddress(samples *model.Samples, row int) bool {
	return samples.Address != nil && !math.IsNaN(samples.Address[row])
}

// findFreeTimes returns, for each native allocation of each thread, the time at which it was freed, or +Inf.
// Any thread of a process may free what another allocated. As in the Firefox Profiler, an allocation
// stays unfreed if its address is given out again with no free between.
func findFreeTimes(p *model.Profile) [][]float64 {
	freeTimes := make([][]float64, len(p.Threads))
	byProcess := map[string][]Sample{}
	for thread := range p.Threads {
		table := &p.Threads[thread].NativeAllocations
		freeTimes[thread] = slices.Repeat([]float64{math.Inf(1)}, len(table.Time))
		events := byProcess[p.Threads[thread].PID]
		for row := range table.Time {
			if hasAddress(table, row) {
				events = append(events, Sample{thread, row})
			}
		}
		byProcess[p.Threads[thread].PID] = events
	}
	timeOf := func(event Sample) float64 { return p.Threads[event.Thread].NativeAllocations.Time[event.Row] }
	for _, events := range byProcess {
		slices.SortStableFunc(events, func(a, b Sample) int { return cmp.Compare(timeOf(a), timeOf(b)) })
		live := map[float64]Sample{}
		for _, event := range events {
			table := &p.Threads[event.Thread].NativeAllocations
			address := table.Address[event.Row]
			if table.WeightOf(event.Row) >= 0 {
				live[address] = event
				continue
			}
			allocation, isLive := live[address]
			if isLive {
				freeTimes[allocation.Thread][allocation.Row] = timeOf(event)
				delete(live, address)
			}
		}
	}
	return freeTimes
}

// hasWantedFate reports whether an allocation is retained at the end of the view's range, or else is freed
// by then, whichever the view's source asks for. It is true for any sample of another source.
func (v *View) hasWantedFate(sample Sample) bool {
	if !v.query.Source.pairsAllocations() {
		return true
	}
	end := cmp.Or(v.query.Range, allTime).End
	isFreed := v.analyzer.freeTimes()[sample.Thread][sample.Row] < end
	return isFreed == (v.query.Source == FreedAllocations)
}
