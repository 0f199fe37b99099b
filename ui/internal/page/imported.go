package page

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// This file has the controls that only another profiler's file needs.

// widestChoice is the width of the longest label on a button that shows a text from the file.
const widestChoice = 190

// newEventButton returns the button that chooses among a file's events. It is hidden unless there are several.
func newEventButton(p *Page) *controls.Button {
	meta := p.doc.Profile.Meta // A pointer would keep the profile in memory after the page has moved to another.
	button := p.Controls().DropDown("Which of the file's events to show", func() []*fyne.MenuItem {
		var items []*fyne.MenuItem
		for _, event := range meta.Events {
			choose := func() { p.ChooseEvent(event.Name) }
			items = append(items, command.CheckedItem(report.EventLabel(event), event.Name == meta.Event, choose))
		}
		return items
	})
	button.SetText(paint.Regular.Tail("Event: "+meta.Event, widestChoice))
	controls.SetShown(button, len(meta.Events) > 1)
	return button
}

// ChooseEvent asks the window to show another of the file's events.
func (p *Page) ChooseEvent(name string) {
	if name != p.doc.Profile.Meta.Event {
		p.OnEventChosen(name)
	}
}

// CarryOver gives a page that has not started the view and the search of a page of another event.
func (p *Page) CarryOver(from viewstate.State) {
	p.state.View = from.View
	p.state.Filters.Search = from.Filters.Search
	p.state = p.withKnownView(p.state)
}

func (p *Page) hasTimes() bool { return !p.doc.Profile.Meta.NoTimes }

// threadBar takes the timeline's place in a profile without times. It says why, and chooses the threads.
type threadBar struct {
	page   *Page
	row    *fyne.Container
	button *controls.Button
	// all are the threads that can be added up.
	all []int
}

func newThreadBar(p *Page) *threadBar {
	b := &threadBar{page: p, all: p.state.Filters.Threads}
	b.button = p.Controls().DropDown("Which threads or labels to show", b.items)
	controls.SetShown(b.button, len(p.doc.Profile.Threads) > 1)
	reason := p.Controls().Hint("There is no timeline or stack chart, because " + report.NoTimes + ".")
	b.row = controls.Row(32, reason, b.button, reason)
	return b
}

// items lists the heaviest threads. A longer menu would not fit on the screen.
func (b *threadBar) items() []*fyne.MenuItem {
	const mostListed = 25
	p := b.page
	item := func(label string, threads []int) *fyne.MenuItem {
		isShown := slices.Equal(threads, p.state.Filters.Threads)
		return command.CheckedItem(label, isShown, func() { p.SelectThreads(threads) })
	}
	items := []*fyne.MenuItem{item(b.label(b.all), b.all), fyne.NewMenuItemSeparator()}
	summaries := p.snapshot.Analyzer.Threads()
	heaviest := report.HeaviestThreads(summaries)
	for _, thread := range heaviest[:min(len(heaviest), mostListed)] {
		weight := report.Weight(summaries[thread].Weight, p.doc.Profile.Threads[thread].Samples.Unit)
		items = append(items, item(report.Joined(b.label([]int{thread}), weight), []int{thread}))
	}
	if len(heaviest) > mostListed {
		rest := slices.Sorted(slices.Values(heaviest[mostListed:]))
		items = append(items, item("The other "+report.Counted(len(rest), "thread", "threads"), rest))
	}
	return items
}

func (b *threadBar) label(threads []int) string {
	const widest = 2 * widestChoice
	profile := b.page.doc.Profile
	if len(threads) == len(profile.Threads) {
		return "All " + report.Counted(len(threads), "thread", "threads")
	}
	return paint.Regular.Tail(threadsName(profile, threads), widest)
}

func threadsName(profile *model.Profile, threads []int) string {
	if len(threads) == 1 {
		return profile.Threads[threads[0]].Name
	}
	return report.ThreadsLabel(profile, threads)
}

func (b *threadBar) update() {
	b.button.SetText(b.label(b.page.state.Filters.Threads))
	controls.Relayout(b.row)
}
