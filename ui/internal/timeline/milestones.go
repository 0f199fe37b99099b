package timeline

import (
	"context"
	"slices"

	"tokay/internal/app/report"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/paint"
)

// milestoneLabel is the tag at the foot of a milestone's line.
type milestoneLabel struct {
	marker.Milestone
	area paint.Rect
}

// followThreads brings newly selected threads into sight, and has the milestones of their pages looked for.
func (t *Timeline) followThreads() {
	threads := t.host.State().Filters.Threads
	if slices.Equal(threads, t.selectedThreads) {
		return
	}
	t.selectedThreads = threads
	if len(threads) == 1 {
		t.keepShown(threads)
		t.scrollTo(threads[0])
	}
	t.milestones = nil
	markers := t.markers
	t.findingMilestones.Start(func(context.Context) (func(), error) {
		milestones := report.WithNavigations(markers.Milestones(threads...))
		return func() {
			t.milestones = milestones
			t.Pane.Refresh()
		}, nil
	})
}

// milestoneLabels puts each label beside its line, as low as it can lie without covering another.
// One that finds no room is left out, and the line's tooltip must do.
func (t *Timeline) milestoneLabels() []milestoneLabel {
	const height = 14
	axis := t.Axis()
	var labels []milestoneLabel
	for _, milestone := range t.milestones {
		if milestone.Time < axis.Start || milestone.Time > axis.End {
			continue
		}
		area := paint.Rect{X: axis.X(milestone.Time), Y: axis.Area.Bottom() - height, H: height - 1}
		area.W = paint.Small.Width(report.StyleOf(milestone).Short) + 7
		if area.Right() > axis.Area.Right() {
			area.X -= area.W
		}
		isCovered := func(other milestoneLabel) bool {
			return other.area.Y == area.Y && other.area.X < area.Right() && area.X < other.area.Right()
		}
		for slices.ContainsFunc(labels, isCovered) {
			area.Y -= height
		}
		if area.Y >= paint.RulerHeight {
			labels = append(labels, milestoneLabel{milestone, area})
		}
	}
	return labels
}

func (t *Timeline) paintMilestones(canvas *paint.Canvas) {
	axis := t.Axis()
	canvas.Within(t.body(), func() { chart.PaintMilestones(canvas, axis, t.milestones) })
	for _, label := range t.milestoneLabels() {
		style := report.StyleOf(label.Milestone)
		fill, ink := canvas.Wash(canvas.Category(style.Color))
		canvas.Rounded(label.area, 3, fill)
		canvas.TextCentered(label.area, style.Short, paint.Small, ink)
	}
}

// milestoneTip describes the milestone whose label is at a point, or those whose lines are. It may be empty.
func (t *Timeline) milestoneTip(x, y float32) string {
	const reach = 2
	for _, label := range t.milestoneLabels() {
		if label.area.Holds(x, y) {
			return report.DescribeMilestones(t.profile, label.Milestone)
		}
	}
	axis := t.Axis()
	var near []marker.Milestone
	for _, milestone := range t.milestones {
		distance := axis.X(milestone.Time) - x
		if max(distance, -distance) <= reach && axis.Area.Holds(x, y) {
			near = append(near, milestone)
		}
	}
	return report.DescribeMilestones(t.profile, near...)
}
