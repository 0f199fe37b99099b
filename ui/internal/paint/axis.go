package paint

import (
	"math"
	"slices"
	"strconv"

	"tokay/model"
)

// RulerHeight is the height of the strip that labels an Axis.
const RulerHeight = 20

// Axis spreads a span of values, such as times, over an area's width. It counts in
// float64, since float32 cannot tell milliseconds apart after a few hours.
type Axis struct {
	Area       Rect
	Start, End float64
}

// X returns where a value lies.
func (a Axis) X(value float64) float32 {
	return a.Area.X + float32((value-a.Start)/(a.End-a.Start)*float64(a.Area.W))
}

// Value returns what lies at x.
func (a Axis) Value(x float32) float64 {
	return a.Start + float64((x-a.Area.X)/a.Area.W)*(a.End-a.Start)
}

// Clamped returns the value nearest to x that is on the axis.
func (a Axis) Clamped(x float32) float64 { return min(max(a.Value(x), a.Start), a.End) }

// PerUnit returns how much one unit of width stands for.
func (a Axis) PerUnit() float64 { return (a.End - a.Start) / float64(max(a.Area.W, 1)) }

// Box returns the part of the area's width that a span covers, at least one unit wide.
func (a Axis) Box(start, end float64, y, height float32) Rect {
	left := a.X(max(start, a.Start))
	right := a.X(min(end, a.End))
	return Rect{left, y, max(right-left, 1), height}
}

// Ruler labels a profile's axis along the top of its area, counting from the profile's start.
// It leaves out a label that would reach into one of the areas that are taken.
func (c *Canvas) Ruler(a Axis, meta *model.Meta, taken ...Rect) {
	const leastGap = 90
	zero := meta.Start
	strip := Rect{a.Area.X, a.Area.Y, a.Area.W, RulerHeight}
	if !(a.End > a.Start) || strip.W <= 0 {
		return
	}
	step := roundStep(a.PerUnit() * leastGap)
	first := math.Ceil((a.Start - zero) / step)
	for tick := range int(strip.W/leastGap) + 2 {
		time := (first + float64(tick)) * step
		label := strip.From(a.X(zero + time))
		text := tickLabel(time, step)
		if meta.AxisInBytes {
			text = strconv.FormatFloat(math.Abs(time), 'f', -1, 32) + " B"
		}
		if label.W > 0 {
			c.VLine(label, c.Line)
		}
		inked := Rect{label.X + 5, label.Y, Small.Width(text), label.H}
		if Small.Fits(text, label.W-5) && !slices.ContainsFunc(taken, inked.Overlaps) {
			c.Text(label.From(label.X+5), text, Small, c.Dim)
		}
	}
}

// roundStep returns the smallest of 1, 2, 5, 10, 20 and so on that is at least least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

func tickLabel(ms, step float64) string {
	decimals := max(0, 3-int(math.Floor(math.Log10(step))))
	return strconv.FormatFloat(math.Abs(ms/1000), 'f', decimals, 64) + " s"
}
