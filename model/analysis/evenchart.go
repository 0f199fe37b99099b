package analysis

import (
	"context"
	"sort"
)

// Steps holds the times of some stacks, in order. A chart gives each of them the same width, and
// none to the time between them.
type Steps []Range

// Share returns where a time lies on such a chart, from 0 to 1.
func (s Steps) Share(time float64) float64 {
	step := sort.Search(len(s), func(i int) bool { return s[i].End > time })
	if step == len(s) {
		return 1
	}
	within := max(0, time-s[step].Start) / s[step].Duration()
	return (float64(step) + within) / float64(len(s))
}

// EvenStackChart is StackChart for a chart in which every stack has the same width, however long it lasted.
// The boxes still hold times, which the steps place. If there are more stacks than pixels, the first
// of each pixel stands for the rest. It reads every sample in the window.
func (v *View) EvenStackChart(ctx context.Context, w ChartWindow) ([]StackBox, Steps, error) {
	if w.Width <= 0 || w.Span.Duration() <= 0 {
		return nil, nil, nil
	}
	runs, err := v.findRuns(ctx, w)
	if err != nil || len(runs) == 0 {
		return nil, nil, err
	}
	chart := stackChart{view: v, window: w}
	// A sample that is stamped in the window gets its width, even if its time reaches past the edge.
	chart.window.Span = allTime
	during := unite(v.query.During, allTime)
	steps := make(Steps, min(len(runs), w.Width))
	for step := range steps {
		inStep := runs[step*len(runs)/len(steps) : (step+1)*len(runs)/len(steps)]
		steps[step] = Range{inStep[0].Start, inStep[len(inStep)-1].End}
		chart.draw(Sample{w.Thread, inStep[0].row}, steps[step], during)
	}
	chart.closeFrom(0, chart.drawnUntil)
	return chart.boxes, steps, nil
}

// stackRun is some samples that have the same calls and no gap between them. Its row is that of the first.
type stackRun struct {
	Range
	row int
}

// findRuns returns the runs of the samples that are drawn in a window.
func (v *View) findRuns(ctx context.Context, w ChartWindow) ([]stackRun, error) {
	const rowsPerCheck = 1 << 12
	times := v.timesOf(w.Thread)
	during := unite(v.query.During, allTime)
	// No depth lies in this chart's window, so it follows the stacks and makes no boxes.
	follower := stackChart{view: v, window: ChartWindow{Span: allTime, MinDepth: 1}}
	first, after := times.Rows(w.Span.Start, w.Span.End)
	var runs []stackRun
	for row := first; row < after; row++ {
		if row%rowsPerCheck == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		time := times.At(row)
		changesBefore := follower.changes
		follower.draw(Sample{w.Thread, row}, Range{time.Start, time.End}, during)
		if follower.changes != changesBefore {
			runs = append(runs, stackRun{Range{Start: time.Start}, row})
		}
		if len(runs) > 0 {
			runs[len(runs)-1].End = follower.drawnUntil
		}
	}
	return runs, nil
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
