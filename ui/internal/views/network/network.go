// Package network is the Network view. It lists the requests of the selected threads' processes, beside a
// waterfall on the timeline's axis. Like every view, it reaches the page only through view.Host.
package network

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// Spec describes the view.
var Spec = view.Spec{
	ID:    viewstate.Network,
	Title: "Network",
	Key:   command.ShiftCtrl(fyne.KeyN),
	Needs: report.HasRequests | report.HasTimes,
	New:   newNetworkView,
}

// The keys under which the view keeps its options in the state.
const (
	searchOption = viewstate.RequestSearch
	// everywhereOption is set to show the requests of all processes, whichever threads are selected.
	everywhereOption = "network.allProcesses"
)

type networkView struct {
	host    view.Host
	profile *model.Profile
	index   *marker.Index

	table   *table.Table
	split   *controls.Split
	slot    *fyne.Container
	details *detailsPanel

	everywhereButton *controls.Button
	loadsButton      *controls.Button
	copyLoadsButton  *controls.Button
	searchBox        *controls.Entry
	searchField      fyne.CanvasObject

	// rows are in the order of the table.
	rows       []report.RequestRow
	milestones []marker.Milestone

	loadsSheet *controls.Sheet
	loadsBox   fyne.CanvasObject
	loads      []report.PageLoad
	hasLoads   bool // the first result has arrived
}

func newNetworkView(host view.Host) view.View {
	doc := host.Document()
	factory := host.Controls()
	v := &networkView{host: host, profile: doc.Profile, index: doc.Markers}
	v.table = factory.Table("network", tableColumns()...)
	v.table.SortByTitles(startColumn, host.Refresh)
	v.table.Ascending = true
	v.table.OnSelect = func(int32) { v.recordSelection() }
	v.table.OnActivate = func(int32) { v.markSelectedRange() }
	v.table.OnContext = func(_ int32, at fyne.Position) { v.showMenu(at) }
	v.addWaterfall()

	v.details = newDetailsPanel(v)
	list := host.TimeAxes().Join(v.table.Pane, v.axis)
	v.split = factory.Split("request", controls.Bottom, detailsHeight, v.details.box, list)
	v.split.ShowPanel(false)

	v.everywhereButton = factory.Toggle("All processes",
		"Show the requests of every process, and not only of the selected threads' own", v.flipEverywhere)
	v.loadsSheet = factory.Sheet(v.composePageLoads)
	v.loadsBox = controls.On(controls.Content, v.loadsSheet)
	v.slot = container.NewStack(v.split.Container)
	v.loadsButton = factory.Toggle("Page loads", "Sum up each page load: paints, requests, CPU and jank", v.flipPageLoads)
	v.copyLoadsButton = factory.Button("Copy Summary", "", func() { host.Copy(v.loadsSheet.Text()) })
	v.searchBox = factory.SearchBox("Search requests (Ctrl+F)", v.setSearch)
	v.searchField = controls.Wide(widgets.SearchWidth, v.searchBox)
	return v
}

func (v *networkView) Object() fyne.CanvasObject {
	var front fyne.CanvasObject = v.split.Container
	if showsPageLoads(v.host.State()) {
		front = v.loadsBox
	}
	v.host.Controls().SwapIn(v.slot, front)
	return v.slot
}

func (v *networkView) Focus() {
	if showsPageLoads(v.host.State()) {
		v.loadsSheet.Focus()
	} else {
		v.table.Focus()
	}
}

func (v *networkView) Table() *table.Table {
	if showsPageLoads(v.host.State()) {
		return nil
	}
	return v.table
}

func (v *networkView) SearchBox() *controls.Entry   { return v.searchBox }
func (v *networkView) TimeAxis() (paint.Axis, bool) { return v.axis(), !showsPageLoads(v.host.State()) }

func showsEverywhere(state viewstate.State) bool { return state.Option(everywhereOption) != "" }

func (v *networkView) Summary() string {
	state := v.host.State()
	threads := state.Filters.Threads
	where := report.ThreadsLabel(v.profile, threads)
	switch {
	case showsEverywhere(state):
		where = "All processes"
	case len(threads) == 1:
		where = report.ProcessName(&v.profile.Threads[threads[0]])
	}
	if showsPageLoads(state) {
		return report.Joined(report.Counted(len(v.loads), "page load", "page loads"), where)
	}
	return report.Joined(report.SummarizeRequests(v.rows), where)
}

func (v *networkView) Controls() (left, right []fyne.CanvasObject) {
	state := v.host.State()
	v.everywhereButton.SetOn(showsEverywhere(state))
	v.loadsButton.SetOn(showsPageLoads(state))
	left = []fyne.CanvasObject{v.everywhereButton, v.loadsButton}
	if showsPageLoads(state) {
		left = append(left, v.copyLoadsButton)
	}
	search := state.Option(searchOption)
	if v.searchBox.Text != search {
		v.searchBox.SetText(search)
	}
	return left, []fyne.CanvasObject{v.searchField}
}

func (v *networkView) setSearch(terms string) {
	if terms != v.host.State().Option(searchOption) {
		v.host.Adjust(func(state *viewstate.State) {
			state.SetOption(searchOption, terms)
			state.SetOption(viewstate.PageLoads, "") // The search is among the requests.
		})
	}
}

func (v *networkView) flipEverywhere() {
	flipped := "yes"
	if showsEverywhere(v.host.State()) {
		flipped = ""
	}
	v.host.Navigate(func(state *viewstate.State) { state.SetOption(everywhereOption, flipped) })
}

func (v *networkView) Plan(request *view.Request) view.Builder {
	state := request.State
	search := state.Option(searchOption)
	query := analysis.Query{Threads: state.Filters.Threads, Range: request.Query.Range, Tab: state.Filters.Tab}
	if showsEverywhere(state) {
		query.Threads = nil
	}
	if showsPageLoads(state) {
		return v.planPageLoads(query)
	}
	sorted := table.Sorter(v.table, compareRows)
	return func(_ context.Context, result *view.Result) (func(), error) {
		rows := sorted(report.Requests(v.index, query, search))
		whyEmpty := ""
		if len(rows) == 0 {
			whyEmpty = report.WhyNoRequests(v.index, query, search)
		}
		milestones := v.index.Milestones(state.Filters.Threads...)
		return func() {
			v.table.Empty = whyEmpty
			v.milestones = milestones
			v.show(rows, result.Reveal)
		}, nil
	}
}

func (v *networkView) show(rows []report.RequestRow, reveal bool) {
	v.rows = rows
	selected := v.index.Find(v.host.State().Option(viewstate.SelectedRequest))
	selectedRow := slices.IndexFunc(rows, func(row report.RequestRow) bool { return row.Marker == selected })
	profile := v.profile
	rowCells := func(node int32, column int) table.Cell { return columns[column].cell(profile, &rows[node]) }
	v.table.SetRows(table.List(len(rows)), rowCells, selectedRow)
	v.updateDetails()
	if reveal && selectedRow != table.None {
		v.table.Reveal(selectedRow, 2)
	}
}

// selected returns the selected request, or nil.
func (v *networkView) selected() *report.RequestRow {
	node := v.table.Selected()
	if node == table.None {
		return nil
	}
	return &v.rows[node]
}

func (v *networkView) recordSelection() {
	key := v.index.Key(v.selected().Marker)
	v.host.Record(func(state *viewstate.State) { state.SetOption(viewstate.SelectedRequest, key) })
	v.updateDetails()
	// The details may have opened over the row.
	v.table.Reveal(v.table.SelectedRow(), 0)
	v.host.UpdateWindow()
}

func (v *networkView) clearSelection() {
	v.host.Adjust(func(state *viewstate.State) { state.SetOption(viewstate.SelectedRequest, "") })
	v.Focus()
}

func (v *networkView) updateDetails() {
	v.split.ShowPanel(v.selected() != nil)
	v.details.update()
}

func (v *networkView) markSelectedRange() {
	request := v.selected()
	if request != nil && request.End > request.Start {
		view.MarkRange(v.host, analysis.Range{Start: request.Start, End: request.End})
	}
}

func (v *networkView) copyURL() { v.host.Copy(v.selected().URL) }

func (v *networkView) showMenu(at fyne.Position) {
	v.host.Overlays().ShowMenu(at,
		fyne.NewMenuItem("Select the Request's Range", v.markSelectedRange),
		fyne.NewMenuItem("Copy URL", v.copyURL),
		fyne.NewMenuItem("Copy Details", func() { v.host.Copy(v.details.text()) }),
	)
}
