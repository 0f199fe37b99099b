package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis/marker"
)

// The parts of the marker chart, from top to bottom.
const (
	userTimingLanes = iota
	eventLanes
	layoutLanes
	networkLanes
	delayLanes
	otherLanes
	// The default category holds Firefox's own bookkeeping, which should not fill the first screen.
	bookkeepingLanes
)

// ChartLanes lays markers out as a chart that leads with what a page's author knows: user timings,
// events, layout and network, and then long tasks and jank.
func ChartLanes(p *model.Profile, index *marker.Index, markers []marker.Marker) []marker.Lane {
	// All lanes of one name stay together, so the first of them decides.
	type laneName struct {
		category model.CategoryID
		name     string
	}
	lanes := index.Lanes(markers)
	parts := map[laneName]int{}
	for _, lane := range slices.Backward(lanes) {
		parts[laneName{lane.Category, lane.Name}] = chartPart(p, index, lane)
	}
	slices.SortStableFunc(lanes, func(a, b marker.Lane) int {
		return cmp.Compare(parts[laneName{a.Category, a.Name}], parts[laneName{b.Category, b.Name}])
	})
	return lanes
}

func chartPart(p *model.Profile, index *marker.Index, lane marker.Lane) int {
	payloadType := index.Type(lane.Markers[0])
	switch {
	case payloadType == "UserTiming":
		return userTimingLanes
	case payloadType == "DOMEvent":
		return eventLanes
	case lane.Name == "Styles" || strings.HasPrefix(lane.Name, "Reflow"):
		return layoutLanes
	case payloadType == "Network":
		return networkLanes
	case payloadType == "MainThreadLongTask" || payloadType == "Jank":
		return delayLanes
	case lane.Category == p.DefaultCategory():
		return bookkeepingLanes
	}
	return otherLanes
}

// MilestoneStyle is how a kind of milestone is shown. Color is a name as categories have them.
type MilestoneStyle struct{ Short, Title, Color string }

// navigationStart is the kind of the milestones that WithNavigations adds.
const navigationStart marker.MilestoneKind = "Navigation::Start"

var milestoneStyles = map[marker.MilestoneKind]MilestoneStyle{
	navigationStart:               {"Start", "Navigation began", "grey"},
	marker.FirstContentfulPaint:   {"FCP", "First contentful paint", "green"},
	marker.LargestContentfulPaint: {"LCP", "Largest contentful paint", "purple"},
	marker.DOMContentLoaded:       {"DCL", "DOMContentLoaded event", "blue"},
	marker.Load:                   {"Load", "Load event", "red"},
}

// WithNavigations adds to some milestones the start of each navigation that they are measured from.
func WithNavigations(milestones []marker.Milestone) []marker.Milestone {
	var starts []marker.Milestone
	for _, milestone := range milestones {
		if milestone.SinceNavigation > 0 {
			time := milestone.Time - milestone.SinceNavigation
			starts = append(starts, marker.Milestone{Kind: navigationStart, Time: time, Page: milestone.Page})
		}
	}
	byTime := func(a, b marker.Milestone) int { return cmp.Compare(a.Time, b.Time) }
	slices.SortStableFunc(starts, byTime)
	// The markers of one navigation may put its start a little apart.
	const sameStartMs = 1
	starts = slices.CompactFunc(starts, func(a, b marker.Milestone) bool { return math.Abs(a.Time-b.Time) < sameStartMs })
	all := slices.Concat(starts, milestones)
	slices.SortStableFunc(all, byTime)
	return all
}

// StyleOf returns the names and the colour of a milestone.
func StyleOf(milestone marker.Milestone) MilestoneStyle { return milestoneStyles[milestone.Kind] }

// StyleOfGroup returns the short name and the colour of one flag for milestones that lie close together.
func StyleOfGroup(milestones []marker.Milestone) MilestoneStyle {
	switch len(milestones) {
	case 1:
		return StyleOf(milestones[0])
	case 2:
		return MilestoneStyle{Short: StyleOf(milestones[0]).Short + ", " + StyleOf(milestones[1]).Short, Color: "grey"}
	}
	return MilestoneStyle{Short: "Page load", Color: "grey"}
}

// DescribeMilestones gives each milestone a line that says what happened and when.
// The URL of a page follows the lines of its milestones.
func DescribeMilestones(p *model.Profile, milestones ...marker.Milestone) string {
	var lines []string
	for i, milestone := range milestones {
		line := StyleOf(milestone).Title + " at " + Moment(p, milestone.Time)
		if milestone.SinceNavigation > 0 {
			line += ", " + Duration(milestone.SinceNavigation) + " after the navigation began"
		}
		lines = append(lines, line)
		if i == len(milestones)-1 || milestones[i+1].Page != milestone.Page {
			lines = append(lines, milestone.Page)
		}
	}
	return strings.Join(notEmpty(lines), "\n")
}
