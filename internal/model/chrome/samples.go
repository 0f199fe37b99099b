package chrome

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokay/model"
)

// sample is one sample of a cpuProfile. Its row indexes the profile's columns.
type sample struct {
	time float64
	row  int
}

// addSamples gives a thread the samples of its profiles. Where two profiles overlap, the earlier one counts.
func addSamples(builder *model.Builder, thread *model.Thread, profiles []*cpuProfile) error {
	slices.SortStableFunc(profiles, func(a, b *cpuProfile) int { return cmp.Compare(a.StartTime, b.StartTime) })
	total := 0
	for _, profile := range profiles {
		total += len(profile.Samples)
	}
	thread.Samples.Time = slices.Grow(thread.Samples.Time, total)
	thread.Samples.Stack = slices.Grow(thread.Samples.Stack, total)
	for _, profile := range profiles {
		if len(profile.Samples) != len(profile.TimeDeltas) {
			return fmt.Errorf("the profile has %d samples, but times for %d", len(profile.Samples), len(profile.TimeDeltas))
		}
		samples := profile.inOrder()
		times := thread.Samples.Time
		if len(times) > 0 {
			end := times[len(times)-1]
			samples = slices.DeleteFunc(samples, func(s sample) bool { return s.time <= end })
			start := profile.StartTime / microsecondsPerMs
			if start > end {
				thread.Paused = append(thread.Paused, model.PausedRange{Start: end, End: start, Reason: "profiler-paused"})
			}
		}
		err := profile.appendSamples(builder, &thread.Samples, samples)
		if err != nil {
			return err
		}
	}
	// V8 samples a thread whether or not it runs, so each sample stands for the time since the one before.
	thread.Sampling = model.Sampling{Tick: medianGap(thread.Samples.Time), WallClock: true, Runs: true}
	return nil
}

func (p *cpuProfile) inOrder() []sample {
	samples := make([]sample, len(p.Samples))
	time := p.StartTime
	for row, delta := range p.TimeDeltas {
		time += delta
		samples[row] = sample{time / microsecondsPerMs, row}
	}
	goesBack := slices.ContainsFunc(p.TimeDeltas, func(delta float64) bool { return delta < 0 })
	if goesBack {
		slices.SortFunc(samples, func(a, b sample) int { return cmp.Or(cmp.Compare(a.time, b.time), a.row-b.row) })
	}
	return samples
}

func (p *cpuProfile) appendSamples(builder *model.Builder, to *model.Samples, samples []sample) error {
	type position struct {
		node         int64
		line, column int32
	}
	tree := newCallTree(builder, p.Nodes)
	stacks := map[position]model.StackID{}
	// V8 records no stack during a collection. It belongs to the script that was running, which asked for memory.
	running := model.StackID(model.None)
	// Most samples repeat the one before, which spares looking them up.
	var previous position
	isRepeatable := false
	for _, s := range samples {
		to.Time = append(to.Time, s.time)
		at := position{int64(p.Samples[s.row]), p.lines.positionAt(s.row), p.columns.positionAt(s.row)}
		if isRepeatable && at == previous {
			to.Stack = append(to.Stack, to.Stack[len(to.Stack)-1])
			continue
		}
		leaf := tree.byID[at.node]
		previous = at
		isRepeatable = leaf == nil || leaf.lines == nil
		if leaf == nil {
			builder.Warn("some samples have no stack, because the file lacks their nodes")
			to.Stack = append(to.Stack, model.None)
			running = model.None
			continue
		}
		err := tree.resolve(leaf)
		if err != nil {
			return err
		}
		if leaf.is(collectorName) {
			to.Stack = append(to.Stack, builder.Stack(running, leaf.frame))
			continue
		}
		stack, isKnown := stacks[at]
		if !isKnown || leaf.lines != nil {
			stack = tree.stackAt(leaf, at.line, at.column)
			stacks[at] = stack
		}
		to.Stack = append(to.Stack, stack)
		running = stack
		if leaf.is(idleName) || leaf.is(programName) || leaf.is(rootName) {
			running = model.None
		}
	}
	return nil
}

// positionAt returns a line or a column, or 0 if the row has none.
func (n numbers) positionAt(row int) int32 {
	if row >= len(n) || n[row] < 0 || n[row] > math.MaxInt32 {
		return 0
	}
	return int32(n[row])
}

// medianGap returns the usual time between samples, which no profile states. V8's default is 1 ms.
func medianGap(times []float64) float64 {
	const mostGaps, shortestGap = 4096, 0.001
	var gaps []float64
	for row := 1; row < len(times); row += 1 + len(times)/mostGaps {
		gap := times[row] - times[row-1]
		if gap >= shortestGap {
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 {
		return 1
	}
	slices.Sort(gaps)
	return math.Round(gaps[len(gaps)/2]*microsecondsPerMs) / microsecondsPerMs
}

// clockReading is how many milliseconds of CPU time a thread had used by some time.
type clockReading struct{ time, used float64 }

// cpuUse returns the CPU time, in microseconds, that a thread used before each sample and after the one before it.
// Between two readings the use is taken to be even, and outside all readings it is unknown.
func cpuUse(times []float64, readings []clockReading) []float64 {
	slices.SortFunc(readings, func(a, b clockReading) int {
		if a.time != b.time {
			return cmp.Compare(a.time, b.time)
		}
		return cmp.Compare(a.used, b.used)
	})
	use := make([]float64, len(times))
	previous := math.NaN()
	next := 0
	for row, time := range times {
		for next < len(readings) && readings[next].time <= time {
			next++
		}
		used := math.NaN()
		if next > 0 && next < len(readings) {
			before, after := readings[next-1], readings[next]
			used = before.used + (after.used-before.used)*(time-before.time)/(after.time-before.time)
		}
		use[row] = max(0, used-previous) * microsecondsPerMs
		previous = used
	}
	return use
}
