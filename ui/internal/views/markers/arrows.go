package markers

import (
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
)

// arrowReach is how many steps of a flow are drawn on each side of the selected marker.
const arrowReach = 3

// arrowEnd is where an arrow starts or ends. A step that has no lane in the chart lies on the chart's
// upper edge, towards its thread's track in the timeline.
type arrowEnd struct {
	x, y    float32
	inChart bool
}

// paintFlows draws arrows along the selected marker's flows.
func (c *markerChart) paintFlows(canvas *paint.Canvas) {
	selected := c.owner.selected
	for _, flow := range c.owner.flows {
		steps := stepsAround(flow, selected, arrowReach)
		for i := 1; i < len(steps); i++ {
			paintArrow(canvas, c.endOf(steps[i-1]), c.endOf(steps[i]))
		}
		c.labelNeighbours(canvas, stepsAround(flow, selected, 1))
	}
}

func (c *markerChart) endOf(step marker.Step) arrowEnd {
	axis := c.Axis()
	end := arrowEnd{x: axis.X(min(max(step.Time, axis.Start), axis.End)), y: c.Top}
	row, _ := c.find(step.Marker)
	if row != model.None {
		end.y = c.RowY(row) + paint.BoxHeight - 1 // Along the lower edge, an arrow strikes out no label.
		end.inChart = true
	}
	return end
}

// paintArrow goes along the row of its start, and then up or down to its end. From outside the chart
// it first comes down, and then goes along the row of its end.
func paintArrow(canvas *paint.Canvas, from, to arrowEnd) {
	const half = paint.IconSize / 2
	if !from.inChart && !to.inChart {
		return
	}
	corner := arrowEnd{x: to.x, y: from.y}
	if !from.inChart {
		corner = arrowEnd{x: from.x, y: to.y}
	}
	paintStroke(canvas, from, corner)
	paintStroke(canvas, corner, to)

	head := paint.Rect{X: to.x - half, Y: to.y - half, W: paint.IconSize, H: paint.IconSize}
	icon := paint.PointDown
	switch {
	case corner.y == to.y && to.x-corner.x >= paint.IconSize:
		icon = paint.PointRight
		head.X -= half
	case from.y > to.y:
		icon = paint.PointUp
		head.Y += half
	default:
		head.Y -= paint.BoxHeight
	}
	canvas.Icon(head, icon, canvas.Palette.Text)
}

// paintStroke joins two points that lie side by side, or one above the other.
func paintStroke(canvas *paint.Canvas, a, b arrowEnd) {
	stroke := paint.Rect{X: min(a.x, b.x), Y: min(a.y, b.y)}
	stroke.W = max(a.x, b.x) - stroke.X + 1
	stroke.H = max(a.y, b.y) - stroke.Y + 1
	canvas.Fill(stroke, canvas.Palette.Text)
}

// labelNeighbours names the threads of the steps next to the selected marker that lie on another thread.
// The one before is named at the left of its arrow and the one after at the right, so that both can be read.
func (c *markerChart) labelNeighbours(canvas *paint.Canvas, steps marker.Flow) {
	const gap = 8
	selected := c.owner.selected
	area := c.Axis().Area
	for i, step := range steps {
		end := c.endOf(step)
		if end.inChart || step.Marker.Thread == selected.Thread {
			continue
		}
		thread := report.ThreadsLabel(c.owner.profile, []int{int(step.Marker.Thread)})
		isBefore := i < steps.Position(selected)
		text := "to " + thread
		if isBefore {
			text = "from " + thread
		}
		label := paint.Rect{X: end.x + gap, Y: c.Top + 1, W: paint.Small.Width(text) + 12, H: paint.BoxHeight - 2}
		atLeft := end.x - gap - label.W
		if isBefore && atLeft >= area.X || label.Right() > area.Right() {
			label.X = atLeft
		}
		canvas.Rounded(label, 4, canvas.Accent)
		canvas.TextCentered(label, text, paint.Small, canvas.OnAccent)
	}
}
