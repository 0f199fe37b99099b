package analysis

import (
	"context"
	"math"
	"slices"
	"sort"

	"tokay/model"
)

// ChartWindow is the visible part of a stack chart.
type ChartWindow struct {
	Thread             int // one of the view's
	Span               Range
	MinDepth, MaxDepth int // both included
	Width              int // in pixels
}

// StackBox is a stretch of time in which one call stayed on the stack.
type StackBox struct {
	Range
	Depth    int
	Function *Function
	Category model.CategoryID
	Anchor   Anchor // finds the call's node in either tree

	first Sample // that is drawn in the box
}

// StackChart returns the boxes in a window, which takes the place of the query's Range. Where
// a pixel holds several samples the first stands for all, so edges are exact to a pixel.
// A box that reaches past the window is cut within a sample of its edge.
func (v *View) StackChart(ctx context.Context, w ChartWindow) ([]StackBox, error) {
	if w.Width <= 0 || w.Span.Duration() <= 0 {
		return nil, nil
	}
	times := v.timesOf(w.Thread)
	during := unite(v.query.During, allTime)
	pixel := w.Span.Duration() / float64(w.Width)
	chart := stackChart{view: v, window: w}
	row, end := times.Rows(w.Span.Start, w.Span.End)
	for row < end {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Pixels are counted from time 0, so that panning picks the same samples. A sample that
		// reaches past the pixel is not passed over, since it may fill many more.
		first := times.At(row)
		pixelEnd := (math.Floor(first.Start/pixel) + 1) * pixel
		next := row + 1
		if first.End < pixelEnd {
			next = min(end, times.FirstEndingAfter(next, pixelEnd))
		}
		chart.draw(Sample{w.Thread, row}, Range{first.Start, times.At(next - 1).End}, during)
		row = next
	}
	chart.closeFrom(0, chart.drawnUntil)
	return chart.boxes, nil
}

// draw shows a sample's stack for the parts of a span that lie in the query's During.
// A box has no place for a part of a sample, so a sample is drawn if it is mostly in the query's CPU state.
func (c *stackChart) draw(sample Sample, span Range, during timeSet) {
	if c.view.tip(sample) == none || c.view.stateShare(sample) < mostly {
		return
	}
	for _, allowed := range during.from(max(span.Start, c.window.Span.Start)) {
		part := Range{max(span.Start, allowed.Start), min(span.End, allowed.End)}
		if part.Start >= min(part.End, c.window.Span.End) {
			return
		}
		// Ends and starts that should meet may differ by rounding.
		const nanosecond = 1e-6
		if part.Start > c.drawnUntil+nanosecond {
			c.closeFrom(0, c.drawnUntil)
		}
		c.show(sample, part.Start)
		c.drawnUntil = part.End
	}
}

type stackChart struct {
	view       *View
	window     ChartWindow
	boxes      []StackBox
	open       []openCall // the last sample's stack, root first
	fresh      []int32    // scratch
	drawnUntil float64    // the end of the last sample
	changes    int        // counts the calls that have begun or ended
}

type openCall struct {
	row int32
	box int // or none if it is outside the window
}

// show moves on to a sample's stack, at a cost that follows how much of it changed.
func (c *stackChart) show(sample Sample, time float64) {
	s := c.view.shape
	tip := s.tipRow[c.view.tip(sample)]
	depth := sort.Search(len(c.open), func(i int) bool { return !s.contains(c.open[i].row, tip) })
	shared := int32(none)
	if depth > 0 {
		shared = c.open[depth-1].row
	}
	c.fresh = c.fresh[:0]
	for row := tip; row != shared; row = s.caller(row) {
		c.fresh = append(c.fresh, row)
	}
	selected := s.rows.selection
	leaf := selected.leafStack(selected.leaf(sample))
	for _, row := range slices.Backward(c.fresh) {
		if depth < len(c.open) && s.fn[c.open[depth].row] == s.fn[row] {
			c.open[depth].row = row // another line of the same call
		} else {
			c.closeFrom(depth, time)
			c.push(row, leaf, sample, time)
		}
		depth++
	}
	c.closeFrom(depth, time)
}

func (c *stackChart) push(row int32, leaf model.StackID, sample Sample, time float64) {
	c.changes++
	s := c.view.shape
	depth := len(c.open)
	call := openCall{row, none}
	if c.window.MinDepth <= depth && depth <= c.window.MaxDepth {
		call.box = len(c.boxes)
		c.boxes = append(c.boxes, StackBox{
			Range: Range{Start: time}, Depth: depth, Function: s.functions.At(s.fn[row]),
			Category: s.category(row), Anchor: Anchor{s.stack(row), s.inline(row), leaf}, first: sample,
		})
	}
	c.open = append(c.open, call)
}

func (c *stackChart) closeFrom(depth int, time float64) {
	c.changes += len(c.open) - depth
	for _, call := range c.open[depth:] {
		if call.box != none {
			c.boxes[call.box].End = time
		}
	}
	c.open = c.open[:depth]
}
