package gecko

import (
	"tokay/internal/longslice"
	"tokay/model"
)

// clock places one process's times on the profile's axis.
type clock struct{ shift, interval float64 }

func (c *converter) clock(shift float64) clock { return clock{shift, c.interval} }

func (c *converter) samples(t *table, stackRows int, clock clock) model.Samples {
	c.requireColumn(t, "stack")
	samples := model.Samples{
		Stack:          indexColumn[model.StackID](c, t, "stack", stackRows),
		Time:           c.times(t, clock),
		Weight:         c.optionalNumbers(t, "weight", 1),
		Unit:           model.UnitSamples,
		CPU:            c.optionalNumbers(t, "threadCPUDelta", null),
		EventDelay:     narrow(c.numbers(t, "eventDelay"), t.rows),
		Responsiveness: narrow(c.numbers(t, "responsiveness"), t.rows),
		Arguments:      c.optionalNumbers(t, "argumentValues", null),
	}
	unit := model.WeightUnit(t.unit)
	if unit == model.UnitMilliseconds || unit == model.UnitBytes {
		samples.Unit = unit
	}
	// On an axis of bytes, a sample that states no unit stands for an interval's bytes, and not for time.
	if c.axisInBytes && samples.Unit == model.UnitSamples {
		samples.Unit = model.UnitBytes
		samples.Weight = padded(samples.Weight, t.rows, 1)
		for row := range samples.Weight {
			samples.Weight[row] *= clock.interval
		}
	}
	// Some writers of later versions still fill this column, but not with weights.
	if c.era.durations && samples.Weight == nil {
		samples.Weight = c.optionalNumbers(t, "duration", clock.interval)
		if samples.Weight != nil {
			samples.Unit = model.UnitMilliseconds
		}
	}
	return samples
}

func (c *converter) allocations(t *table, stackRows int, clock clock) model.Samples {
	if t.rows == 0 {
		return model.Samples{Unit: model.UnitBytes}
	}
	samples := c.samples(t, stackRows, clock)
	samples.Unit = model.UnitBytes
	samples.Address = c.optionalNumbers(t, "memoryAddress", null)
	samples.AllocatingThread = c.optionalNumbers(t, "threadId", null)
	return samples
}

// fullColumn returns a cell for every row, with absent in place of null. It may reuse the memory of the
// table's column, so that must not be read afterwards.
func (c *converter) fullColumn(t *table, name string, absent float64) []float64 {
	source := c.numbers(t, name)
	cells := source.numbers
	if !isLarge(t.rows) || len(cells) != t.rows {
		cells = longslice.Make[float64](t.rows, t.rows)
	}
	for row := range cells {
		cells[row] = orElse(source.at(row), absent)
	}
	return cells
}

// optionalNumbers is fullColumn, but nil for a column of nulls.
func (c *converter) optionalNumbers(t *table, name string, absent float64) []float64 {
	if len(c.numbers(t, name).numbers) == 0 {
		return nil
	}
	return c.fullColumn(t, name, absent)
}

// narrow returns a cell for every row at half the size, or nil for a column of nulls.
func narrow(c column, rows int) []float32 {
	if len(c.numbers) == 0 {
		return nil
	}
	narrowed := longslice.Make[float32](rows, rows)
	for row := range narrowed {
		narrowed[row] = float32(c.at(row))
	}
	return narrowed
}

// times returns each row's time. A row without one lies an interval from its neighbour.
func (c *converter) times(t *table, clock clock) []float64 {
	if deltas := c.optionalNumbers(t, "timeDeltas", 0); deltas != nil {
		sum := clock.shift
		for row, delta := range deltas {
			sum += delta
			deltas[row] = sum
		}
		return deltas
	}
	times := c.fullColumn(t, "time", null)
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
