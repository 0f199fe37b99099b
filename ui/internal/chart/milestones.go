package chart

import (
	"tokay/internal/app/report"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
)

// PaintMilestones paints a dashed line down an axis's area for each milestone on it.
func PaintMilestones(canvas *paint.Canvas, axis paint.Axis, milestones []marker.Milestone) {
	const dash, gap = 4, 2
	for _, milestone := range milestones {
		if milestone.Time < axis.Start || milestone.Time > axis.End {
			continue
		}
		ink := canvas.Category(report.StyleOf(milestone).Color)
		for y := axis.Area.Y; y < axis.Area.Bottom(); y += dash + gap {
			canvas.Fill(paint.Rect{X: axis.X(milestone.Time), Y: y, W: 1, H: dash}, ink)
		}
	}
}
