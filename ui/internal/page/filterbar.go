package page

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filters"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// filterBar is the row above the view: the filters, the view's own controls, the breadcrumbs and the search.
type filterBar struct {
	page *Page
	row  *fyne.Container
	// sources are the kinds of sample that the profile has recorded.
	sources []analysis.Source

	sourceButton         *controls.Button
	implementationButton *controls.Button
	timeButton           *controls.Button
	switchButtons        []*controls.Button
	// frameFilters holds those buttons in the order in which they stand.
	frameFilters []fyne.CanvasObject

	backButton    *controls.Button
	forwardButton *controls.Button
	breadcrumbs   *breadcrumbs
	searchBox     *controls.Entry
	searchField   fyne.CanvasObject
}

func newFilterBar(p *Page, sources []analysis.Source) *filterBar {
	factory := p.Controls()
	b := &filterBar{page: p, breadcrumbs: newBreadcrumbs(p)}
	b.sourceButton = factory.DropDown("What to weigh: time or bytes", b.sourceItems)
	b.frameFilters = append(b.frameFilters, b.sourceButton)
	b.setSources(sources)
	b.implementationButton = factory.DropDown(filters.ImplementationTip, func() []*fyne.MenuItem {
		return filters.ImplementationItems(p.state.Filters.Implementation, p.setImplementation)
	})
	b.frameFilters = append(b.frameFilters, b.implementationButton)
	b.timeButton = factory.DropDown(filters.TimeTip, func() []*fyne.MenuItem {
		return filters.TimeItems(p.state.Filters.CPU, p.setTime)
	})
	b.frameFilters = append(b.frameFilters, b.timeButton)
	for _, each := range filters.Switches {
		button := factory.Toggle(each.Label, each.Tip, func() { p.flip(each) })
		b.switchButtons = append(b.switchButtons, button)
		b.frameFilters = append(b.frameFilters, button)
	}

	b.backButton = factory.IconButton(paint.Back, "Back (Alt+Left)", p.goBack)
	b.forwardButton = factory.IconButton(paint.Forward, "Forward (Alt+Right)", p.goForward)
	b.searchBox = factory.SearchBox("Search functions (Ctrl+F)", p.setSearch)
	b.searchField = controls.Wide(widgets.SearchWidth, b.searchBox)
	b.row = controls.Row(32, b.breadcrumbs.strip)
	return b
}

func (b *filterBar) setSources(sources []analysis.Source) {
	b.sources = sources
	controls.SetShown(b.sourceButton, len(sources) > 1)
}

func (b *filterBar) sourceItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, source := range b.sources {
		isCurrent := source == b.page.state.Filters.Source
		choose := func() { b.page.setSource(source) }
		items = append(items, command.CheckedItem(filters.SourceLabels[source], isCurrent, choose))
	}
	return items
}

// update follows the state and the view on screen.
func (b *filterBar) update() {
	query := b.page.state.Filters
	b.sourceButton.SetText(filters.SourceLabels[query.Source])
	b.sourceButton.SetOn(query.Source != analysis.Timing)
	b.implementationButton.SetText(filters.Implementations[query.Implementation].Label)
	b.implementationButton.SetOn(query.Implementation != analysis.AllFrames)
	b.timeButton.SetText(filters.Times[query.CPU].Label)
	b.timeButton.SetOn(query.CPU != analysis.AnyCPUState)
	// A choice that leaves samples out keeps its button, so that it can be seen and taken back.
	contents := b.page.contents
	controls.SetShown(b.implementationButton,
		contents.Include(report.HasScripts) || query.Implementation != analysis.AllFrames)
	controls.SetShown(b.timeButton, contents.Include(report.HasWaits) || query.CPU != analysis.AnyCPUState)
	for i, button := range b.switchButtons {
		button.SetOn(filters.Switches[i].IsOn(query))
		controls.SetShown(button, b.page.offersSwitch(filters.Switches[i]))
	}
	b.backButton.SetEnabled(b.page.history.CanGoBack())
	b.forwardButton.SetEnabled(b.page.history.CanGoForward())
	if b.searchBox.Text != query.Search {
		b.searchBox.SetText(query.Search)
	}
	b.row.Objects = b.objects()
	controls.Relayout(b.row)
	b.breadcrumbs.strip.Refresh()
}

// objects lists the controls that suit the view on screen, from left to right.
func (b *filterBar) objects() []fyne.CanvasObject {
	var frameFilters, left, right, search []fyne.CanvasObject
	spec := b.page.ViewSpec()
	if spec.HasNodes {
		frameFilters = b.frameFilters
	} else if spec.Searchable && b.page.state.Filters.Source != analysis.Timing {
		// Such a view weighs the samples too, and its shares must not be taken for shares of time.
		frameFilters = []fyne.CanvasObject{b.sourceButton}
	}
	own, hasOwn := b.page.currentView().(view.WithControls)
	if hasOwn {
		left, right = own.Controls()
	}
	if spec.Searchable {
		search = []fyne.CanvasObject{b.searchField}
	}
	history := []fyne.CanvasObject{b.backButton, b.forwardButton, b.breadcrumbs.strip}
	return slices.Concat(frameFilters, left, history, right, search)
}

func (p *Page) setImplementation(implementation analysis.Implementation) {
	p.navigateAndReveal(func(state *viewstate.State) { state.Filters.Implementation = implementation })
}

func (p *Page) setTime(time analysis.CPUState) {
	p.navigateAndReveal(func(state *viewstate.State) { state.Filters.CPU = time })
}

// offersSwitch reports whether a filter can change anything, or is not as a new view has it.
func (p *Page) offersSwitch(filter filters.Switch) bool {
	isAsAtFirst := filter.IsOn(p.state.Filters) == filter.IsOn(viewstate.New(model.None).Filters)
	return p.contents.Include(filter.Needs) || !isAsAtFirst
}

func (p *Page) flip(filter filters.Switch) {
	p.Navigate(func(state *viewstate.State) { filter.Flip(&state.Filters) })
}

// showOwnCode lists the user's own functions, the slowest first.
func (p *Page) showOwnCode() {
	p.Jump(func(state *viewstate.State) {
		state.View = viewstate.Functions
		state.Filters.OwnCode = true
		state.Filters.NoIdle = true
		state.Selection.Picked = false
	})
}

func (p *Page) setSource(source analysis.Source) {
	p.Navigate(func(state *viewstate.State) {
		state.Filters.Source = source
		state.Selection.Picked = false
	})
}

func (p *Page) setSearch(terms string) {
	if terms != p.state.Filters.Search {
		p.reveal = true
		p.Adjust(func(state *viewstate.State) { state.Filters.Search = terms })
	}
}
