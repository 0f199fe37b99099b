package analysis

import (
	"context"
	"sort"
)

// Steps holds the times at which the stack changes, followed by the end of the last stack.
// A chart on which they lie evenly gives every stack the same width.
type Steps []float64

// Share returns where a time lies on such a chart, from 0 to 1.
func (s Steps) Share(time float64) float64 {
	next := sort.Search(len(s), func(i int) bool { return s[i] > time })
	switch next {
	case 0:
		return 0
	case len(s):
		return 1
	}
	within := (time - s[next-1]) / (s[next] - s[next-1])
	return (float64(next-1) + within) / float64(len(s)-1)
}

// EvenStackChart is StackChart for a chart in which every stack has the same width, however long it lasted.
// The boxes still hold times, which the steps place. If there are more stacks than pixels, the first
// of each pixel stands for the rest. It reads every sample in the window.
func (v *View) EvenStackChart(ctx context.Context, w ChartWindow) ([]StackBox, Steps, error) {
	if w.Width <= 0 || w.Span.Duration() <= 0 {
		return nil, nil, nil
	}
	changes, end, err := v.findChanges(ctx, w)
	if err != nil || len(changes) == 0 {
		return nil, nil, err
	}
	times := v.timesOf(w.Thread)
	count := min(len(changes), w.Width)
	rowOf := func(step int) int { return changes[step*len(changes)/count] }
	steps := make(Steps, count+1)
	for step := range count {
		steps[step] = times.At(rowOf(step)).Start
	}
	steps[count] = end

	chart := stackChart{view: v, window: w}
	during := unite(v.query.During, allTime)
	for step := range count {
		chart.draw(Sample{w.Thread, rowOf(step)}, Range{steps[step], steps[step+1]}, during)
	}
	chart.closeFrom(0, chart.drawnUntil)
	return chart.boxes, steps, nil
}

// findChanges returns the rows in a window whose calls differ from those of the row before, and when the last
// drawn row ends. A stretch in which nothing is drawn counts as one stack.
func (v *View) findChanges(ctx context.Context, w ChartWindow) (changes []int, end float64, err error) {
	const rowsPerCheck = 1 << 12
	times := v.timesOf(w.Thread)
	during := unite(v.query.During, allTime)
	// No depth lies in this chart's window, so it follows the stacks and makes no boxes.
	follower := stackChart{view: v, window: ChartWindow{MinDepth: 1}}
	first, after := times.Rows(w.Span.Start, w.Span.End)
	throughLastDrawn := 0
	for row := first; row < after; row++ {
		if row%rowsPerCheck == 0 && ctx.Err() != nil {
			return nil, 0, ctx.Err()
		}
		sample := Sample{w.Thread, row}
		time := times.At(row)
		before := follower.changes
		isDrawn := follower.draws(sample) && during.overlap(Range{time.Start, time.End}) > 0
		if isDrawn {
			follower.show(sample, time.Start)
		} else {
			follower.closeFrom(0, time.Start)
		}
		if follower.changes != before {
			changes = append(changes, row)
		}
		if isDrawn {
			end = time.End
			throughLastDrawn = len(changes)
		}
	}
	return changes[:throughLastDrawn], end, nil
}

// Entry returns the sample that was taken as a box's call began, with that call innermost. A tracer takes
// one for every call. It reports false if there is none, or if it lies too far back to find quickly.
func (v *View) Entry(box StackBox) (Sample, bool) {
	const mostSteps = 1 << 18
	s := v.shape
	selected := s.rows.selection
	// The recorded stacks are used, since a filter may hide the samples of the call's start.
	call := selected.row(box.Anchor.stack)
	rowAt := func(sample Sample) int32 {
		leaf := selected.leaf(sample)
		if leaf == none {
			return none
		}
		return selected.leafRow[leaf]
	}
	entry := box.first
	for range mostSteps {
		previous := Sample{entry.Thread, entry.Row - 1}
		row := rowAt(previous)
		if row == none || !selected.contains(call, row) {
			return entry, rowAt(entry) == call
		}
		entry = previous
	}
	return Sample{}, false
}
