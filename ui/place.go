package ui

import (
	"slices"

	"tokay/model"
	"tokay/model/analysis"
)

// place is what the user is looking at in a profile: all that Back and Forward restore.
// Its slices are never changed, so a copy is safe to keep or to give to a worker.
type place struct {
	view          viewID
	filters       analysis.Query // threads, source, search and the frame filters
	steps         []step
	flameInverted bool
	markers       markerQuestion
	// dragged is the range that is marked in the timeline, or zero.
	dragged analysis.Range

	// anchor marks the selected call node, if anchored. Until the user has picked one,
	// the selection moves to the heaviest path whenever the question changes.
	anchor           analysis.Anchor
	anchored, picked bool
}

// step is one breadcrumb. Only one of its ways to narrow the view is set.
type step struct {
	label     string
	zoom      analysis.Range
	transform *analysis.Transform
	library   *model.LibID
	during    []analysis.Range
	endsAt    []model.FrameID
}

var noRange analysis.Range

// zoomed returns the span that the timeline shows.
func (at *place) zoomed(p *model.Profile) analysis.Range {
	for _, step := range slices.Backward(at.steps) {
		if step.zoom != noRange {
			return step.zoom
		}
	}
	// A range leaves out its end, where the last sample may lie.
	const nanosecond = 1e-6
	return analysis.Range{Start: p.Meta.Start, End: max(p.Meta.End, p.Meta.Start+1) + nanosecond}
}

// span returns the times that the views show.
func (at *place) span(p *model.Profile) analysis.Range {
	if at.dragged != noRange {
		return at.dragged
	}
	return at.zoomed(p)
}

func (at *place) query() analysis.Query {
	q := at.filters
	for _, step := range at.steps {
		switch {
		case step.zoom != noRange:
			q.Range = step.zoom
		case step.transform != nil:
			q.Transforms = append(q.Transforms, *step.transform)
		case step.library != nil:
			q.Library = step.library
		case step.during != nil:
			q.During = step.during
		default:
			q.EndsAt = step.endsAt
		}
	}
	if at.dragged != noRange {
		q.Range = at.dragged
	}
	return q
}

// push adds a step. A query has one library, one set of markers and one set of stack ends,
// so such a step takes the place of the last of its kind.
func (at *place) push(next step) {
	at.steps = append(slices.DeleteFunc(slices.Clone(at.steps), func(old step) bool {
		return old.library != nil && next.library != nil || old.during != nil && next.during != nil ||
			old.endsAt != nil && next.endsAt != nil
	}), next)
}

// history is the places behind and ahead of the present one.
type history struct{ back, forward []place }

const maxHistory = 200

func (h *history) leave(from place) {
	h.back, h.forward = append(h.back[max(0, len(h.back)-maxHistory):], from), nil
}

// travel pops a place off one stack and pushes the present one on the other.
func travel(present *place, from, to *[]place) {
	last := len(*from) - 1
	*to = append(*to, *present)
	*present, *from = (*from)[last], (*from)[:last]
}

// goTo changes the place, as a step that Back undoes.
func (p *profilePage) goTo(change func(*place)) {
	p.history.leave(p.place)
	p.adjust(change)
}

// adjust changes the place without a step in the history, as for each key of a search.
func (p *profilePage) adjust(change func(*place)) {
	change(&p.place)
	if !p.place.picked {
		p.place.anchored = false
	}
	p.placeChanged(p.compute)
}

// drag moves the marked range while the mouse is still moving.
func (p *profilePage) drag(marked analysis.Range) {
	if marked != p.place.dragged {
		p.place.dragged, p.place.anchored = marked, p.place.picked
		p.placeChanged(p.computeNext)
	}
}

func (p *profilePage) back()    { p.travel(&p.history.back, &p.history.forward) }
func (p *profilePage) forward() { p.travel(&p.history.forward, &p.history.back) }

func (p *profilePage) travel(from, to *[]place) {
	if len(*from) > 0 {
		travel(&p.place, from, to)
		p.revealSelection = true
		p.placeChanged(p.compute)
		p.w.focusPage()
	}
}

func (p *profilePage) showView(id viewID) {
	if id != p.place.view {
		p.revealSelection = true
		p.goTo(func(at *place) { at.view = id })
	}
	p.w.focusPage()
}

// selectThread shows one thread or, with merge, adds it to those shown or takes it away.
func (p *profilePage) selectThread(thread int, merge bool) {
	threads := p.place.filters.Threads
	switch {
	case !merge:
		threads = []int{thread}
	case !slices.Contains(threads, thread):
		threads = append(slices.Clone(threads), thread)
	case len(threads) > 1:
		threads = slices.DeleteFunc(slices.Clone(threads), func(other int) bool { return other == thread })
	}
	p.selectThreads(threads)
}

func (p *profilePage) selectThreads(threads []int) {
	if len(threads) > 0 && !slices.Equal(threads, p.place.filters.Threads) {
		p.goTo(func(at *place) { at.filters.Threads, at.picked = threads, false })
	}
}

func (p *profilePage) zoomIn() {
	if marked := p.place.dragged; marked != noRange {
		p.goTo(func(at *place) {
			at.push(step{label: duration(marked.Duration()), zoom: marked})
			at.dragged = noRange
		})
	}
}

// markRange marks a span in the timeline, zooming out as far as it takes to show it.
func (p *profilePage) markRange(marked analysis.Range) {
	p.goTo(func(at *place) {
		at.dragged = marked
		at.steps = slices.DeleteFunc(slices.Clone(at.steps), func(s step) bool {
			return marked != noRange && s.zoom != noRange && (marked.Start < s.zoom.Start || marked.End > s.zoom.End)
		})
	})
}

// keepSteps goes back along the breadcrumbs.
func (p *profilePage) keepSteps(count int) {
	p.revealSelection = true
	p.goTo(func(at *place) { at.steps, at.dragged = at.steps[:count], noRange })
}

// narrow adds a step and shows its outcome in the call tree.
func (p *profilePage) narrow(next step) {
	p.goTo(func(at *place) {
		at.push(next)
		at.view, at.picked = callTreeID, false
	})
	p.w.focusPage()
}

func (p *profilePage) clearRange() {
	if p.place.dragged != noRange {
		p.markRange(noRange)
	}
}

// popStep takes back the marked range, or else the last breadcrumb.
func (p *profilePage) popStep() {
	if p.place.dragged != noRange {
		p.clearRange()
	} else if steps := len(p.place.steps); steps > 0 {
		p.keepSteps(steps - 1)
	}
}
