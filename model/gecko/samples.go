package gecko

import (
	"tokay/model"
)

// clock places one process's times on the profile's axis.
type clock struct{ shift, interval float64 }

func (b *builder) clock(shift float64) clock { return clock{shift, b.profile.Meta.Interval} }

// addThread completes a thread from its tables and adds it to the profile.
func (b *builder) addThread(t *thread, strings []string, stacks *stackMap, clock clock) {
	if b.err != nil {
		return
	}
	out := t.Thread
	out.Samples = b.samples(&t.samples, stacks, asLeaf, clock)
	out.JSAllocations = b.allocations(&t.jsAllocations, stacks, clock)
	out.NativeAllocations = b.allocations(&t.nativeAllocations, stacks, clock)
	b.addMarkers(&out, t, strings, stacks, clock)
	b.out.AddThread(out)
	t.samples.release()
	t.markers.release()
}

func (b *builder) samples(t *table, stacks *stackMap, use role, clock clock) model.Samples {
	b.requireColumn(t, "stack")
	samples := model.Samples{
		Stack:          make([]model.StackID, t.rows),
		Time:           b.times(t, clock),
		Weight:         b.optionalNumbers(t, "weight", 1),
		Unit:           model.UnitSamples,
		CPU:            b.optionalNumbers(t, "threadCPUDelta", null),
		EventDelay:     narrow(b.numbers(t, "eventDelay"), t.rows),
		Responsiveness: narrow(b.numbers(t, "responsiveness"), t.rows),
		Arguments:      b.optionalNumbers(t, "argumentValues", null),
	}
	unit := model.WeightUnit(t.unit)
	if unit == model.UnitMilliseconds || unit == model.UnitBytes {
		samples.Unit = unit
	}
	// On an axis of bytes, a sample that states no unit stands for an interval's bytes, and not for time.
	if b.profile.Meta.AxisInBytes && samples.Unit == model.UnitSamples {
		samples.Unit = model.UnitBytes
		samples.Weight = b.fullColumn(t, "weight", 1)
		for row := range samples.Weight {
			samples.Weight[row] *= clock.interval
		}
	}
	// Some writers of later versions still fill this column, but not with weights.
	if b.era.durations && samples.Weight == nil {
		samples.Weight = b.optionalNumbers(t, "duration", clock.interval)
		if samples.Weight != nil {
			samples.Unit = model.UnitMilliseconds
		}
	}
	for row, stack := range b.optionalIndexes(t, "stack", len(stacks.callers)) {
		samples.Stack[row] = stacks.stack(stack, use)
	}
	return samples
}

func (b *builder) allocations(t *table, stacks *stackMap, clock clock) model.Samples {
	if t.rows == 0 {
		return model.Samples{Unit: model.UnitBytes}
	}
	samples := b.samples(t, stacks, asCaller, clock)
	samples.Unit = model.UnitBytes
	samples.Address = b.optionalNumbers(t, "memoryAddress", null)
	samples.AllocatingThread = b.optionalNumbers(t, "threadId", null)
	return samples
}

// fullColumn returns a cell for every row, with absent in place of null.
func (b *builder) fullColumn(t *table, name string, absent float64) []float64 {
	c := b.numbers(t, name)
	cells := make([]float64, t.rows)
	for row := range cells {
		cells[row] = orElse(c.at(row), absent)
	}
	return cells
}

// optionalNumbers is fullColumn, but nil for a column of nulls.
func (b *builder) optionalNumbers(t *table, name string, absent float64) []float64 {
	if len(b.numbers(t, name).numbers) == 0 {
		return nil
	}
	return b.fullColumn(t, name, absent)
}

// narrow returns a cell for every row at half the size, or nil for a column of nulls.
func narrow(c column, rows int) []float32 {
	if len(c.numbers) == 0 {
		return nil
	}
	narrowed := make([]float32, rows)
	for row := range narrowed {
		narrowed[row] = float32(c.at(row))
	}
	return narrowed
}

// times returns each row's time. A row without one lies an interval from its neighbour.
func (b *builder) times(t *table, clock clock) []float64 {
	if deltas := b.optionalNumbers(t, "timeDeltas", 0); deltas != nil {
		sum := clock.shift
		for row, delta := range deltas {
			sum += delta
			deltas[row] = sum
		}
		return deltas
	}
	times := b.fullColumn(t, "time", null)
	model.FillMissingTimes(times, clock.interval)
	for row := range times {
		times[row] += clock.shift
	}
	return times
}

// pick returns the given rows of an optional column.
func pick[T any](cells []T, rows []int32) []T {
	if cells == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = cells[row]
	}
	return picked
}
