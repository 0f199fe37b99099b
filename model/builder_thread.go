package model

import (
	"cmp"
	"math"
	"slices"
)

// NewThread returns an empty thread that lives, like its process, until the recording ends.
func NewThread(name string) Thread {
	return Thread{Name: name, ProcessType: "default", End: math.Inf(1), ProcessEnd: math.Inf(1)}
}

// AddThread adds a thread, and sorts its samples and allocations by time. Samples without a Unit
// count as UnitSamples, and allocations as UnitBytes. If Meta.NoTimes is set, samples need no Time.
func (b *Builder) AddThread(thread Thread) {
	thread.Samples.Unit = cmp.Or(thread.Samples.Unit, UnitSamples)
	thread.JSAllocations.Unit = cmp.Or(thread.JSAllocations.Unit, UnitBytes)
	thread.NativeAllocations.Unit = cmp.Or(thread.NativeAllocations.Unit, UnitBytes)
	if b.profile.Meta.NoTimes && thread.Samples.Time == nil {
		thread.layEndToEnd()
	}
	for _, samples := range thread.sampleTables() {
		samples.sortByTime()
	}
	thread.Markers.Payloads.Finish()
	b.profile.Threads = append(b.profile.Threads, thread)
}

// AddCounter adds a counter, and sorts its rows by time.
func (b *Builder) AddCounter(counter Counter) {
	order := timeOrder(counter.Time)
	reorder(&counter.Time, order)
	reorder(&counter.Count, order)
	reorder(&counter.Operations, order)
	b.profile.Counters = append(b.profile.Counters, counter)
}

func (t *Thread) sampleTables() [3]*Samples {
	return [3]*Samples{&t.Samples, &t.JSAllocations, &t.NativeAllocations}
}

func (s *Samples) sortByTime() {
	order := timeOrder(s.Time)
	reorder(&s.Stack, order)
	reorder(&s.Time, order)
	reorder(&s.Weight, order)
	reorder(&s.CPU, order)
	reorder(&s.EventDelay, order)
	reorder(&s.Responsiveness, order)
	reorder(&s.Arguments, order)
	reorder(&s.Address, order)
	reorder(&s.AllocatingThread, order)
}

// timeOrder returns the rows in order of time, or nil if they are in order already.
// Rows of equal time keep their order.
func timeOrder(times []float64) []int32 {
	if slices.IsSorted(times) {
		return nil
	}
	order := make([]int32, len(times))
	for row := range order {
		order[row] = int32(row)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(times[a], times[b]), cmp.Compare(a, b))
	})
	return order
}

// reorder puts a column's cells in the given order. It leaves alone a column of another length,
// which is either absent or for Validate to refuse.
func reorder[T any](column *[]T, order []int32) {
	if order == nil || len(*column) != len(order) {
		return
	}
	cells := make([]T, len(order))
	for i, row := range order {
		cells[i] = (*column)[row]
	}
	*column = cells
}

// spanOfData goes by markers and counters only if no thread has samples, since a recording may hold
// markers from long before it began.
func spanOfData(p *Profile) (start, end float64) {
	start = math.Inf(1)
	end = math.Inf(-1)
	include := func(times []float64) {
		if len(times) > 0 {
			start = min(start, slices.Min(times))
			end = max(end, slices.Max(times)+p.Meta.Interval)
		}
	}
	hasSamples := false
	for i := range p.Threads {
		hasSamples = hasSamples || len(p.Threads[i].Samples.Time) > 0
		for _, samples := range p.Threads[i].sampleTables() {
			// They are in order, so the first and the last will do.
			times := samples.Time
			if len(times) > 0 {
				include([]float64{times[0], times[len(times)-1]})
			}
		}
	}
	if !hasSamples {
		for i := range p.Threads {
			include(p.Threads[i].Markers.Start)
			include(p.Threads[i].Markers.End)
		}
		for _, counter := range p.Counters {
			include(counter.Time)
		}
	}
	if !(start <= end) {
		return 0, 0
	}
	return start, end
}

// FillMissingTimes replaces each NaN with a time that lies one interval from its neighbour's.
// If all are missing, the first is 0.
func FillMissingTimes(times []float64, interval float64) {
	expected := 0.0
	first := slices.IndexFunc(times, func(time float64) bool { return !math.IsNaN(time) })
	if first >= 0 {
		expected = times[first] - float64(first)*interval
	}
	for row := range times {
		if math.IsNaN(times[row]) {
			times[row] = expected
		}
		expected = times[row] + interval
	}
}
