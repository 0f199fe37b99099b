package timeline

import (
	"context"
	"slices"

	"tokay/internal/app/report"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
)

// milestoneFlag is the tag at the head of the lines of some milestones. It lies in the ruler, so it covers no track.
type milestoneFlag struct {
	milestones []marker.Milestone
	style      report.MilestoneStyle
	area       paint.Rect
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

// milestoneFlags returns the flags from left to right. Milestones whose flags would overlap share one.
func (t *Timeline) milestoneFlags() []milestoneFlag {
	axis := t.Axis()
	var flags []milestoneFlag
	for _, milestone := range t.milestones {
		if milestone.Time < axis.Start || milestone.Time > axis.End {
			continue
		}
		flag := newMilestoneFlag(axis, []marker.Milestone{milestone})
		// A flag at the right edge grows to the left, and so may reach more than one other.
		for len(flags) > 0 && flags[len(flags)-1].area.Right() >= flag.area.X {
			last := len(flags) - 1
			flag = newMilestoneFlag(axis, slices.Concat(flags[last].milestones, flag.milestones))
			flags = flags[:last]
		}
		flags = append(flags, flag)
	}
	return flags
}

// newMilestoneFlag puts a flag at the line of its first milestone.
func newMilestoneFlag(axis paint.Axis, milestones []marker.Milestone) milestoneFlag {
	const height = 14
	style := report.StyleOfGroup(milestones)
	width := paint.Small.Width(style.Short) + 7
	left := min(axis.X(milestones[0].Time), axis.Area.Right()-width)
	area := paint.Rect{X: left, Y: paint.RulerHeight - height - 1, W: width, H: height}
	return milestoneFlag{milestones: milestones, style: style, area: area}
}

// paintRuler paints the times, except where a flag or the zoom button takes their place.
func (t *Timeline) paintRuler(canvas *paint.Canvas, axis paint.Axis) {
	flags := t.milestoneFlags()
	_, zoomButton := t.zoomButton()
	taken := []paint.Rect{zoomButton}
	for _, flag := range flags {
		taken = append(taken, flag.area)
	}
	canvas.Ruler(axis, &t.profile.Meta, taken...)
	for _, flag := range flags {
		if flag.area.Overlaps(zoomButton) {
			continue
		}
		fill, ink := canvas.Wash(canvas.Category(flag.style.Color))
		canvas.Rounded(flag.area, 3, fill)
		canvas.TextCentered(flag.area, flag.style.Short, paint.Small, ink)
	}
}

// milestoneTip describes the milestones whose flag is at a point, or those whose lines are. It may be empty.
func (t *Timeline) milestoneTip(x, y float32) string {
	const (
		reach         = 2
		mostDescribed = 12
	)
	for _, flag := range t.milestoneFlags() {
		if flag.area.Holds(x, y) {
			return report.DescribeMilestones(t.profile, flag.milestones[:min(len(flag.milestones), mostDescribed)]...)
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
