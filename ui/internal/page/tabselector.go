package page

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/task"
)

const allTabs = "All tabs"

// tabSelector narrows the page to one tab of the browser that was recorded.
type tabSelector struct {
	page      *Page
	tabs      []analysis.Tab
	button    *controls.Button
	choosing  *task.Task
	narrowing *task.Task

	// shown is the ID of the tab that the button and the timeline show, or 0.
	shown      uint64
	isOutdated bool
}

func newTabSelector(p *Page) *tabSelector {
	s := &tabSelector{
		page:      p,
		choosing:  p.Task("Finding the tab's threads"),
		narrowing: p.Task(""),
	}
	s.button = p.Controls().DropDown("Show only what one tab of the browser did", s.items)
	s.button.SetText(allTabs)
	s.setTabs(analysis.Tabs(p.doc.Profile))
	return s
}

// setTabs has the next update find the threads of the state's tab anew.
func (s *tabSelector) setTabs(tabs []analysis.Tab) {
	s.tabs = tabs
	s.isOutdated = s.shown != 0
	controls.SetShown(s.button, len(tabs) > 0)
}

// openMenu does what Space does on the button.
func (s *tabSelector) openMenu() { s.button.OnKey(fyne.KeySpace) }

// items lists the tabs with web pages, and then those of the browser and its extensions.
func (s *tabSelector) items() []*fyne.MenuItem {
	items := []*fyne.MenuItem{command.CheckedItem(allTabs, s.shown == 0, func() { s.choose(0) })}
	for i, tab := range s.tabs {
		if i == 0 || tab.IsWeb != s.tabs[i-1].IsWeb {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		label := fmt.Sprintf("%s (tab %d)", report.TabLabel(s.page.doc.Profile, tab), tab.ID)
		items = append(items, command.CheckedItem(label, tab.ID == s.shown, func() { s.choose(tab.ID) }))
	}
	return items
}

// choose goes to the thread that did most for a tab. The tab 0 stands for all, and keeps the threads.
func (s *tabSelector) choose(tab uint64) {
	p := s.page
	analyzer := p.snapshot.Analyzer
	markers := p.doc.Markers
	s.choosing.Start(func(ctx context.Context) (func(), error) {
		busiest, err := report.BusiestOfTab(ctx, analyzer, markers, tab)
		return func() {
			p.navigateAndReveal(func(state *viewstate.State) {
				state.Filters.Tab = tab
				if busiest != model.None {
					state.SelectThreads([]int{busiest})
				}
			})
		}, err
	})
}

// update follows the state, which Back and Forward change too.
func (s *tabSelector) update() {
	const widestLabel = 190
	id := s.page.state.Filters.Tab
	if id == s.shown && !s.isOutdated {
		return
	}
	s.isOutdated = false
	s.shown = id
	label := allTabs
	for _, tab := range s.tabs {
		if tab.ID == id {
			label = paint.Regular.Tail(report.TabLabel(s.page.doc.Profile, tab), widestLabel)
		}
	}
	s.button.SetText(label)
	s.button.SetOn(id != 0)
	controls.Relayout(s.page.views.row)

	markers := s.page.doc.Markers
	s.narrowing.Start(func(context.Context) (func(), error) {
		threads := markers.TabThreads(id)
		return func() { s.showTracks(threads) }, nil
	})
}

func (s *tabSelector) showTracks(threads []int) {
	if s.shown == 0 {
		s.page.timeline.ShowAllTabs()
	} else {
		s.page.timeline.ShowTab(threads)
	}
	s.page.timeline.Reveal(s.page.state.Filters.Threads...)
}
