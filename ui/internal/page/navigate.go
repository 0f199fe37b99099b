package page

import (
	"slices"

	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/view"
)

// State implements view.Host.
func (p *Page) State() viewstate.State { return p.state }

// Navigate implements view.Host.
func (p *Page) Navigate(change func(*viewstate.State)) {
	p.history.Leave(p.state)
	p.Adjust(change)
}

// navigateAndReveal is Navigate, after which the view scrolls to the selection.
func (p *Page) navigateAndReveal(change func(*viewstate.State)) {
	p.reveal = true
	p.Navigate(change)
}

// Jump implements view.Host.
func (p *Page) Jump(change func(*viewstate.State)) {
	p.navigateAndReveal(change)
	p.FocusPage()
}

// Adjust implements view.Host.
func (p *Page) Adjust(change func(*viewstate.State)) {
	change(&p.state)
	p.dropUnpickedSelection()
	p.stateChanged()
	p.compute()
}

// Record implements view.Host.
func (p *Page) Record(change func(*viewstate.State)) { change(&p.state) }

// Drag implements view.Host.
func (p *Page) Drag(marked analysis.Range) {
	if marked == p.state.Marked {
		return
	}
	p.state.Marked = marked
	p.dropUnpickedSelection()
	p.stateChanged()
	p.Refresh()
}

// dropUnpickedSelection lets the selection move to the heaviest path, unless the user has picked it.
func (p *Page) dropUnpickedSelection() {
	if !p.state.Selection.Picked {
		p.state.Selection.Anchored = false
	}
}

// stateChanged shows at once as much of a new state as needs no worker.
func (p *Page) stateChanged() {
	p.seeking.Stop()
	p.ClearAnnouncement()
	p.banners.answer.HideGoodNews()
	p.views.update(p)
	p.views.selector.update()
	p.putViewOnStage()
	p.filters.update()
	p.timeline.Update()
	if p.threadBar != nil {
		p.threadBar.update()
	}
	p.UpdateWindow()
}

func (p *Page) goBack()    { p.restore(p.history.Back(p.state)) }
func (p *Page) goForward() { p.restore(p.history.Forward(p.state)) }

func (p *Page) restore(state viewstate.State) {
	p.state = state
	p.reveal = true
	p.stateChanged()
	p.compute()
	p.FocusPage()
}

// ShowView goes to a view, and gives it the keyboard.
func (p *Page) ShowView(id viewstate.ViewID) {
	if id != p.state.View && p.Offers(id) {
		p.navigateAndReveal(func(state *viewstate.State) { state.View = id })
	}
	p.FocusPage()
}

// SelectThreads shows some threads. It does nothing if there are none.
func (p *Page) SelectThreads(threads []int) {
	if len(threads) > 0 && !slices.Equal(threads, p.state.Filters.Threads) {
		p.Navigate(func(state *viewstate.State) { state.SelectThreads(threads) })
	}
}

// ShownThreads returns the threads whose tracks are not hidden.
func (p *Page) ShownThreads() []int { return p.timeline.ShownThreads() }

// keepSteps goes back along the breadcrumbs until count are left.
func (p *Page) keepSteps(count int) {
	p.navigateAndReveal(func(state *viewstate.State) { state.KeepSteps(count) })
}

// removeLastBreadcrumb takes back the marked range, or else the last step.
func (p *Page) removeLastBreadcrumb() {
	switch {
	case p.state.Marked != viewstate.NoRange:
		view.ClearRange(p)
	case len(p.state.Steps) > 0:
		p.keepSteps(len(p.state.Steps) - 1)
	}
}
