package marker

import (
	"cmp"
	"slices"
	"strings"

	"tokay/model"
)

// Milestone is a moment in the loading of a page.
type Milestone struct {
	Kind MilestoneKind
	Time float64
	// SinceNavigation is how long the page had been loading, or 0 if that was not recorded.
	SinceNavigation float64
	Page            string // its URL, or empty
}

// MilestoneKind says what happened. It is the name of the marker that Firefox writes.
type MilestoneKind string

// The kinds of milestone.
const (
	FirstContentfulPaint   MilestoneKind = "FirstContentfulPaint"
	LargestContentfulPaint MilestoneKind = "LargestContentfulPaint"
	DOMContentLoaded       MilestoneKind = "DOMContentLoaded"
	Load                   MilestoneKind = "Load"
)

// Milestones returns, in order of time, those of the pages in some threads' processes.
// It leaves out embedded frames and the browser's own pages.
func (x *Index) Milestones(threads ...int) []Milestone {
	processes := x.processesOf(threads)
	var milestones []Milestone
	for thread := range x.profile.Threads {
		candidate := &x.profile.Threads[thread]
		if slices.Contains(threads, thread) || candidate.IsMain && processes[candidate.PID] {
			milestones = append(milestones, x.milestones[thread]()...)
		}
	}
	slices.SortStableFunc(milestones, func(a, b Milestone) int { return cmp.Compare(a.Time, b.Time) })
	return milestones
}

func (x *Index) findMilestones(thread int) []Milestone {
	markers := x.Markers(thread)
	// These markers last from the start of their page's navigation.
	startOfPage := map[*model.Page]float64{}
	pageByStart := map[float64]*model.Page{}
	for i := range markers {
		m := &markers[i]
		if m.Name != "DocumentLoad" && m.Name != string(FirstContentfulPaint) {
			continue
		}
		page := x.pageOf(m)
		if page != nil && !m.Instant {
			startOfPage[page] = m.Start
			pageByStart[m.Start] = page
		}
	}

	var milestones []Milestone
	largestPaints := map[float64]bool{}
	for i := range markers {
		m := &markers[i]
		milestone := Milestone{Kind: MilestoneKind(m.Name), Time: m.End, SinceNavigation: m.Duration()}
		var page *model.Page
		switch milestone.Kind {
		case FirstContentfulPaint:
			page = x.pageOf(m)
		case LargestContentfulPaint:
			// Each larger paint has a marker. The last one counts, and it is listed first because it is the longest.
			if largestPaints[m.Start] {
				continue
			}
			largestPaints[m.Start] = true
			// Firefox may write the marker when the page is left, under the ID of the next one.
			page = cmp.Or(pageByStart[m.Start], x.pageOf(m))
		case DOMContentLoaded, Load:
			if x.text(m, "category") != "Navigation" || x.rowsOf(m.Thread).Phase[m.first] == model.IntervalEnd {
				continue
			}
			page = x.pageOf(m)
			if page == nil && len(x.profile.Pages) > 0 {
				continue // A document that is no page, such as an SVG image, has these events too.
			}
			milestone.Time = m.Start
			milestone.SinceNavigation = 0
			start, known := startOfPage[page]
			if known {
				milestone.SinceNavigation = max(0, m.Start-start)
			}
		default:
			continue
		}
		if page != nil && !isTopWebPage(page) {
			continue
		}
		if page != nil {
			milestone.Page = page.URL
		}
		milestones = append(milestones, milestone)
	}
	return milestones
}

var browserSchemes = []string{"about", "chrome", "resource", "moz-extension", "moz-src"}

func isTopWebPage(page *model.Page) bool {
	scheme, _, _ := strings.Cut(page.URL, ":")
	return page.EmbedderInnerWindowID == 0 && !slices.Contains(browserSchemes, scheme)
}
