package compare

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/shell"
)

// Source is the tab of a profile that is being compared.
type Source interface {
	shell.Page
	Snapshot() *app.Snapshot
	State() viewstate.State
	// ShownThreads returns the threads whose tracks are not hidden.
	ShownThreads() []int
	OnNamesSettled(do func())
	OnClose(do func())
	Closed() bool
}

// Side is one half of a comparison. It has its source's symbols and fixes, even later ones.
// The zero Side is none.
type Side struct {
	source  Source
	threads []int
	span    analysis.Range
}

// Selected returns the threads and the range that are selected in a profile's tab now.
func Selected(source Source) Side {
	query := source.State().Query()
	return Side{source: source, threads: query.Threads, span: query.Range}
}

// Paired returns what is selected in one tab, and the partners of those threads in another.
// If none has a partner, the second side is what is selected in its own tab.
func Paired(beforeSource, afterSource Source) (before, after Side) {
	before = Selected(beforeSource)
	after = Selected(afterSource)
	pairing := report.PairThreads(beforeSource.Snapshot().Analyzer, afterSource.Snapshot().Analyzer, before.threads)
	if len(pairing.After) > 0 {
		after.threads = pairing.After
	}
	return before, after
}

// IsOpen reports whether the side is that of a tab which is still open.
func (s Side) IsOpen() bool { return s.source != nil && !s.source.Closed() }

// Describe names the side's threads and range.
func (s Side) Describe() string { return report.Joined(s.describeThreads(), s.describeSpan()) }

func (s Side) describeThreads() string {
	return report.ThreadsLabel(s.source.Snapshot().Profile, s.threads)
}

func (s Side) describeSpan() string {
	if s.span == viewstate.NoRange {
		return "Full range"
	}
	profile := s.source.Snapshot().Profile
	return report.Moment(profile, s.span.Start) + " to " + report.Moment(profile, s.span.End)
}

// query adds the side's threads and range to the filters that both sides share.
func (s Side) query(filters analysis.Query) analysis.Query {
	filters.Threads = s.threads
	filters.Range = s.span
	return filters
}

// sideRow says what one side is, and lets the user choose other threads or another range for it.
type sideRow struct {
	page *Page
	// side points into the page, so it follows a swap.
	side          *Side
	row           *fyne.Container
	threadsButton *controls.Button
	spanButton    *controls.Button
	sourceLink    *controls.Button
}

func newSideRow(p *Page, index int, label string) *sideRow {
	factory := p.Controls()
	r := &sideRow{page: p, side: &p.sides[index]}
	r.threadsButton = factory.DropDown("The threads on this side", r.threadItems)
	r.spanButton = factory.DropDown("The range on this side", r.spanItems)
	r.sourceLink = controls.NewButton(factory.Host, controls.Link, "", func() { p.window.Show(r.side.source) })
	r.sourceLink.Tip = "Go to this profile, to mend its symbols"
	r.row = controls.Row(32, nil, controls.Wide(50, factory.Hint(label)), r.threadsButton, r.spanButton, r.sourceLink)
	return r
}

func (r *sideRow) update() {
	r.threadsButton.SetText(r.side.describeThreads())
	r.spanButton.SetText(r.side.describeSpan())
	r.sourceLink.SetText(r.page.window.Label(r.side.source))
	controls.Relayout(r.row)
}

func (r *sideRow) threadItems() []*fyne.MenuItem {
	source := r.side.source
	item := func(label string, threads []int) *fyne.MenuItem {
		return command.CheckedItem(label, slices.Equal(threads, r.side.threads), func() {
			r.side.threads = threads
			r.page.recompute()
		})
	}
	items := []*fyne.MenuItem{
		item("All threads", nil),
		item("Those selected in its tab", source.State().Filters.Threads),
	}
	for _, thread := range source.ShownThreads() {
		alone := []int{thread}
		items = append(items, item(report.ThreadsLabel(source.Snapshot().Profile, alone), alone))
	}
	return items
}

func (r *sideRow) spanItems() []*fyne.MenuItem {
	item := func(label string, span analysis.Range) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			r.side.span = span
			r.page.recompute()
		})
	}
	return []*fyne.MenuItem{
		item("Full range", viewstate.NoRange),
		item("The range selected in its tab", r.side.source.State().Query().Range),
	}
}
