package simpleperf

import (
	"cmp"
	"slices"

	"tokay/internal/model/importing"
	"tokay/model"
)

const (
	// switchEvent has a sample for each time that a thread leaves the CPU, with --trace-offcpu.
	switchEvent = "sched:sched_switch"
	// offCPUEvent is not in the file. It has the samples of switchEvent, weighed by how long the thread stayed away.
	offCPUEvent = "off-cpu"
)

// weighByWaits gives a thread a sample for each time that it left the CPU and came back, and returns their stacks.
func (t *thread) weighByWaits(out *model.Thread, event int) []importing.PendingStack {
	var returns []uint64
	for _, change := range t.switches {
		if change.isOn {
			returns = append(returns, change.ns)
		}
	}
	slices.Sort(returns)
	slices.SortStableFunc(t.samples, func(a, b sample) int { return cmp.Compare(a.ns, b.ns) })

	var stacks []importing.PendingStack
	out.Sampling = model.Sampling{Tick: 1, StampedAtStart: true}
	for i, s := range t.samples {
		next, _ := slices.BinarySearch(returns, s.ns)
		if int(s.event) != event || next == len(returns) {
			continue
		}
		end := returns[next]
		if i+1 < len(t.samples) { // The record of its return may have been lost.
			end = min(end, t.samples[i+1].ns)
		}
		stacks = append(stacks, s.stack)
		out.Samples.Time = append(out.Samples.Time, toMs(s.ns))
		out.Samples.Weight = append(out.Samples.Weight, toMs(end-s.ns))
		out.OffCPU = append(out.OffCPU, model.OffCPUSpan{Start: toMs(s.ns), End: toMs(end)})
	}
	return stacks
}
