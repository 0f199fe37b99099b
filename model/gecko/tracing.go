package gecko

import (
	"strconv"

	"tokay/model"
)

const microsecondsPerMs = 1000

// overhead is a process's "profilerOverhead", before it is interpreted.
type overhead struct {
	mainThread float64 // in a processed profile
	samples    table
	statistics []byte
}

// overheads reads the one object of a raw process, or the list of a processed profile.
func (d *decoder) overheads() []overhead {
	if d.peek() == '[' {
		return list(d.scanner, d.overhead)
	}
	return []overhead{d.overhead()}
}

func (d *decoder) overhead() overhead {
	o := overhead{mainThread: null}
	for key := range d.members() {
		switch key {
		case "mainThreadIndex":
			o.mainThread = d.float()
		case "samples":
			o.samples = d.table("profilerOverhead", nil)
		case "statistics":
			o.statistics = d.object()
		}
	}
	return o
}

// addOverhead takes times that count perMs to the millisecond. A raw profile has microseconds.
func (b *builder) addOverhead(o *overhead, mainThread int, perMs float64, clock clock) {
	if o.samples.rows == 0 {
		return
	}
	times := b.fullColumn(&o.samples, "time", 0)
	firstInMs := firstOverheadInMs(times, clock.interval)
	for row := range times {
		if row < firstInMs {
			times[row] /= perMs
		}
		times[row] += clock.shift
	}
	b.profile.Overheads = append(b.profile.Overheads, model.Overhead{
		MainThread:     mainThread,
		Time:           times,
		Locking:        b.fullColumn(&o.samples, "locking", 0),
		MarkerCleaning: b.fullColumn(&o.samples, "expiredMarkerCleaning", 0),
		Counters:       b.fullColumn(&o.samples, "counters", 0),
		Threads:        b.fullColumn(&o.samples, "threads", 0),
		Statistics:     o.statistics,
	})
}

// firstOverheadInMs returns the row from which on an overhead's times are milliseconds, or the number of rows.
// Firefox writes microseconds only until Gecko's profiler takes over from the one that covers start-up.
func firstOverheadInMs(times []float64, interval float64) int {
	last := len(times) - 1
	first := last
	for first > 0 && times[first-1] <= times[first] {
		first--
	}
	if first > 0 {
		return first
	}
	// No sampler runs at twice the rate that it was asked for.
	if times[last]-times[0] < float64(last)*interval*microsecondsPerMs/2 {
		return 0
	}
	return len(times)
}

// tracerEvents converts a thread's table of events, whose names index names.
func (b *builder) tracerEvents(t *table, names []string, clock clock) []model.TracerEvent {
	if t.rows == 0 || len(names) == 0 {
		return nil
	}
	events := make([]model.TracerEvent, t.rows)
	for row, name := range b.optionalIndexes(t, "events", len(names)) {
		events[row] = model.TracerEvent{
			Name:     textAt(names, name),
			Start:    orElse(t.columns["timestamps"].at(row), 0) + clock.shift*microsecondsPerMs,
			Duration: t.columns["durations"].at(row),
			Line:     t.columns["line"].at(row),
			Column:   t.columns["column"].at(row),
		}
	}
	return events
}

// threadIDs returns a column whose cells are numbers or text, or nil for a column of nulls.
func threadIDs(c column, rows int) []string {
	if len(c.numbers) == 0 && len(c.texts) == 0 {
		return nil
	}
	ids := make([]string, rows)
	for row := range ids {
		ids[row] = c.text(row)
		if !isNull(c.at(row)) {
			ids[row] = strconv.FormatFloat(c.at(row), 'f', -1, 64)
		}
	}
	return ids
}
