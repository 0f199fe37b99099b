package page

import (
	"fyne.io/fyne/v2"

	"tokay/internal/app/viewstate"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
	"tokay/ui/internal/view"
)

// viewTab is one view of a page, with its button in the row of tabs.
type viewTab struct {
	spec   view.Spec
	view   view.View
	host   *viewHost
	button *controls.Button
}

// viewTabs are the views of a page.
type viewTabs struct {
	row  *fyne.Container
	byID map[viewstate.ViewID]viewTab
	// selector stands at the end of the row, because it narrows every view.
	selector *tabSelector
	// eventButton does too.
	eventButton *controls.Button
	// marked is the view that was on screen at the last update.
	marked viewstate.ViewID
}

func newViewTabs(p *Page, specs []view.Spec) *viewTabs {
	spacer := controls.AtLeast(0, 0)
	tabs := &viewTabs{row: controls.Row(30, spacer), byID: map[viewstate.ViewID]viewTab{}, selector: newTabSelector(p)}
	for _, spec := range specs {
		button := p.Controls().Tab(spec.Title, func() { p.ShowView(spec.ID) })
		tabs.byID[spec.ID] = p.newViewTab(spec, button)
		tabs.row.Objects = append(tabs.row.Objects, button)
	}
	tabs.eventButton = newEventButton(p)
	tabs.row.Objects = append(tabs.row.Objects, spacer, tabs.selector.button, tabs.eventButton)
	return tabs
}

func (p *Page) newViewTab(spec view.Spec, button *controls.Button) viewTab {
	tab := viewTab{spec: spec, host: newViewHost(p), button: button}
	if spec.NeedsWhole && p.doc.IsPartial() {
		tab.view = newPendingView(tab.host, spec)
	} else {
		tab.view = spec.New(tab.host)
	}
	return tab
}

// release lets go of the views of a page that is closing.
func (t *viewTabs) release() {
	for _, tab := range t.byID {
		tab.host.release()
	}
}

// renew replaces each view by a new one, because views remember nodes by the stacks of one profile.
func (t *viewTabs) renew(p *Page) { t.renewWhere(p, func(view.Spec) bool { return true }) }

func (t *viewTabs) renewWhere(p *Page, isOutdated func(view.Spec) bool) {
	for id, tab := range t.byID {
		if isOutdated(tab.spec) {
			tab.host.release()
			t.byID[id] = p.newViewTab(tab.spec, tab.button)
		}
	}
}

// update marks the tab of the view on screen. Any other view has a tab only if it has something to show.
func (t *viewTabs) update(p *Page) {
	if t.marked != p.state.View {
		t.marked = p.state.View
		p.timeAxes.HideLines() // A chart that goes from under the mouse is not told that the mouse has left.
	}
	for id, tab := range t.byID {
		isCurrent := id == p.state.View
		tab.button.SetOn(isCurrent)
		controls.SetShown(tab.button, isCurrent || p.Offers(id))
	}
	controls.Relayout(t.row)
}

// Offers reports whether the page has a view, and the profile has what the view needs.
func (p *Page) Offers(id viewstate.ViewID) bool {
	tab, isKnown := p.views.byID[id]
	return isKnown && p.contents.Include(tab.spec.Needs)
}

func (t *viewTabs) documentChanged() {
	for _, tab := range t.byID {
		follower, follows := tab.view.(view.DocumentFollower)
		if follows {
			follower.DocumentChanged()
		}
		withBadge, hasBadge := tab.view.(view.WithBadge)
		if hasBadge {
			tab.button.SetBadge(withBadge.Badge())
		}
	}
	controls.Relayout(t.row)
}

// View returns one of the page's views, whether or not it is on screen.
func (p *Page) View(id viewstate.ViewID) view.View { return p.views.byID[id].view }

// ViewSpec describes the view on screen.
func (p *Page) ViewSpec() view.Spec { return p.views.byID[p.state.View].spec }

func (p *Page) currentView() view.View { return p.View(p.state.View) }

// ViewTable returns the table of the view on screen, or nil.
func (p *Page) ViewTable() *table.Table {
	withTable, hasTable := p.currentView().(view.WithTable)
	if !hasTable {
		return nil
	}
	return withTable.Table()
}

// Table returns the table that the user is working in: the code panel's if that has the keyboard,
// or else the view's. It may be nil.
func (p *Page) Table() *table.Table {
	code := p.code.FocusedTable()
	if code != nil {
		return code
	}
	return p.ViewTable()
}

// SelectionText returns what Copy most likely means here, or "" if nothing is selected.
func (p *Page) SelectionText() string {
	withText, hasText := p.currentView().(view.WithText)
	list := p.Table()
	switch {
	case hasText:
		return withText.Text()
	case list != nil && list.Selected() != table.None:
		return list.SelectedText()
	case p.hasNode():
		return p.result.Function().Name
	}
	return ""
}

// DropAt returns what the view on screen does with a file that is dropped at a position, or nil.
func (p *Page) DropAt(at fyne.Position) view.DropUse {
	target, isTarget := p.currentView().(view.DropTarget)
	if !isTarget {
		return nil
	}
	return target.DropAt(at)
}

// FocusSearch puts the cursor in the view's search box. From a view without one, it goes to the call tree.
func (p *Page) FocusSearch() {
	box := p.filters.searchBox
	own, hasOwn := p.currentView().(view.WithSearchBox)
	if hasOwn {
		box = own.SearchBox()
	} else if !p.ViewSpec().Searchable {
		if !p.Offers(viewstate.CallTree) {
			return
		}
		p.ShowView(viewstate.CallTree)
	}
	p.Controls().Canvas.Focus(box)
	box.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// keepKeyboard is for a page that is about to renew its views. The function that it returns gives the keyboard to
// the new view, or to its search box if the user was typing in the old one's. Any other text box keeps it.
func (p *Page) keepKeyboard() (restore func()) {
	canvas := p.Controls().Canvas
	typedIn, isTyping := canvas.Focused().(*controls.Entry)
	if !isTyping {
		return p.FocusPage
	}
	old, hasOwn := p.currentView().(view.WithSearchBox)
	if !hasOwn || old.SearchBox() != typedIn {
		return func() {}
	}
	return func() {
		renewed, hasOwn := p.currentView().(view.WithSearchBox)
		if !hasOwn {
			p.FocusPage()
			return
		}
		p.filters.update()
		renewed.SearchBox().CursorColumn = typedIn.CursorColumn
		canvas.Focus(renewed.SearchBox())
	}
}
