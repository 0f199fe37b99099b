package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/controls"
)

// side is one half of a comparison. It keeps its page's symbols and fixes, even later ones.
type side struct {
	page    *profilePage
	threads []int
	span    analysis.Range
}

func (p *profilePage) asSide() side {
	return side{page: p, threads: p.place.filters.Threads, span: p.place.query().Range}
}

func (s side) describeSpan() string {
	if s.span == noRange {
		return "Full range"
	}
	return moment(s.page.profile, s.span.Start) + " to " + moment(s.page.profile, s.span.End)
}

func (w *Window) askToCompare() { w.showMenu(below(w.toolbar.compare), w.compareItems()...) }

// compareItems offers whatever the selection on screen can be compared with.
func (w *Window) compareItems() (items []*fyne.MenuItem) {
	p := w.profile()
	if held := w.held; held.page != nil {
		label := fmt.Sprintf("With the Held Selection (%s)", joined(held.page.threadsLabel(held.threads), held.describeSpan()))
		items = append(items, fyne.NewMenuItem(label, func() { w.add(newComparePage(w, held, p.asSide())) }))
	}
	for _, other := range w.profiles() {
		if other != p {
			items = append(items, fyne.NewMenuItem("With "+w.label(other), func() { w.compareProfiles(other, p) }))
		}
	}
	return append(items,
		fyne.NewMenuItem("With Another Profile…", func() {
			w.askForProfile(func(opened *profilePage) {
				if p.ctx.Err() == nil {
					w.compareProfiles(p, opened)
				}
			})
		}),
		fyne.NewMenuItem("Hold This Range and Thread as “Before”", func() {
			w.held = p.asSide()
			w.status.announce("Held. Select another range or thread, then Compare again")
		}))
}

// compareProfiles takes the earlier tab as "before", and pairs the threads that are selected there.
func (w *Window) compareProfiles(a, b *profilePage) {
	if slices.Index(w.pages, page(a)) > slices.Index(w.pages, page(b)) {
		a, b = b, a
	}
	before, after := a.asSide(), b.asSide()
	var partners []int
	for _, pair := range diff.PairThreads(a.snapshot.Analyzer, b.snapshot.Analyzer) {
		if slices.Contains(before.threads, pair.Before) && pair.After >= 0 {
			partners = append(partners, pair.After)
		}
	}
	if len(partners) > 0 {
		after.threads = partners
	}
	w.add(newComparePage(w, before, after))
}

func (w *Window) comparisonsOf(p *profilePage) (found []*comparePage) {
	for _, page := range w.pages {
		if c, ok := page.(*comparePage); ok && (c.sides[0].page == p || c.sides[1].page == p) {
			found = append(found, c)
		}
	}
	return found
}

func (w *Window) closeComparisonsOf(p *profilePage) {
	for _, comparison := range w.comparisonsOf(p) {
		w.remove(comparison)
		w.status.announce("The comparison closed with its profile")
	}
	if w.held.page == p {
		w.held = side{}
	}
}

// compareSideRow says what one side is, and lets the user pair another thread.
type compareSideRow struct {
	c       *comparePage
	index   int
	row     *fyne.Container
	threads *controls.Button
	span    *controls.Button
	name    *controls.Button
}

func newCompareSideRow(c *comparePage, index int) *compareSideRow {
	r := &compareSideRow{c: c, index: index}
	r.name = controls.NewButton(c.host, controls.Link, "", func() { c.w.show(c.sides[index].page) }).WithTip("Go to this profile, to mend its symbols")
	r.threads = c.newDropDown(r.threadItems).WithTip("The threads on this side")
	r.span = c.newDropDown(r.spanItems).WithTip("The range on this side")
	r.row = controls.Row(32, nil, controls.Wide(50, controls.NewHint(c.host, [...]string{"Before", "After"}[index])), r.threads, r.span, r.name)
	return r
}

func (r *compareSideRow) update() {
	side := r.c.sides[r.index]
	r.name.SetText(r.c.w.label(side.page))
	r.span.SetText(side.describeSpan())
	if r.threads.SetText("All threads"); len(side.threads) > 0 {
		r.threads.SetText(side.page.threadsLabel(side.threads))
	}
	controls.Relayout(r.row)
}

func (r *compareSideRow) threadItems() []*fyne.MenuItem {
	side := &r.c.sides[r.index]
	item := func(label string, threads []int) *fyne.MenuItem {
		return checkedItem(label, slices.Equal(threads, side.threads), func() {
			side.threads = threads
			r.c.recompute()
		})
	}
	items := []*fyne.MenuItem{item("All threads", nil), item("Those selected in its tab", side.page.place.filters.Threads)}
	for _, thread := range side.page.timeline.shownThreads() {
		items = append(items, item(side.page.threadsLabel([]int{thread}), []int{thread}))
	}
	return items
}

func (r *compareSideRow) spanItems() []*fyne.MenuItem {
	side := &r.c.sides[r.index]
	item := func(label string, span analysis.Range) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			side.span = span
			r.c.recompute()
		})
	}
	return []*fyne.MenuItem{item("Full range", noRange), item("The range selected in its tab", side.page.place.query().Range)}
}
