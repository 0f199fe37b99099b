// Package markers is the Markers view. It shows the markers of the selected threads as a chart or as a
// table, and follows flows from one to another. Like every view, it reaches the page only through view.Host.
package markers

import (
	"cmp"
	"context"
	"fmt"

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
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

const viewID = viewstate.Markers

// Spec describes the view.
var Spec = view.Spec{
	ID:       viewID,
	Title:    "Markers",
	Needs:    report.HasMarkers | report.HasTimes,
	New:      newMarkersView,
	Menu:     "Markers",
	Commands: menuCommands,
}

type markersView struct {
	host    view.Host
	profile *model.Profile
	index   *marker.Index

	split   *controls.Split
	slot    *fyne.Container
	chart   *markerChart
	table   *markerTable
	details *detailsPanel
	log     *logControls
	hasLogs bool

	layoutButtons  []*controls.Button
	groupingButton *controls.Button
	keepButton     *controls.Button
	scriptsButton  *controls.Button
	searchBox      *controls.Entry
	searchField    fyne.CanvasObject

	narrowing    *task.Task
	findingFlows *task.Task
	following    *task.Task
	copying      *task.Task

	// found is nil until the first result has arrived.
	found *foundMarkers
	// inRange are the found markers that touch the page's range, and fieldKeys are their fields.
	inRange   []marker.Marker
	fieldKeys []string
	// causes names functions as the call tree of the last result would.
	causes report.Causes
	// selected is the zero Marker while none is selected. Its flows are nil until they have been found.
	selected marker.Marker
	flows    []marker.Flow
}

func newMarkersView(host view.Host) view.View {
	doc := host.Document()
	v := &markersView{host: host, profile: doc.Profile, index: doc.Markers}
	v.narrowing = host.Task("Finding the samples")
	v.findingFlows = host.Task("Finding the marker's flows")
	v.following = host.Task("Following the marker")
	v.copying = host.Task("Copying the log")
	v.hasLogs = len(report.LogThreads(v.profile, v.index)) > 0
	v.log = newLogControls(v)
	v.chart = newMarkerChart(v)
	v.table = newMarkerTable(v)
	v.details = newDetailsPanel(v)

	factory := host.Controls()
	v.slot = container.NewStack(v.chart.object)
	v.split = factory.Split("sidebar", controls.Right, widgets.SidebarWidth, v.details.Box, v.slot)
	for _, each := range layouts {
		v.layoutButtons = append(v.layoutButtons, factory.Button(each.title, "", func() { v.setLayout(each.layout) }))
	}
	v.groupingButton = factory.DropDown("", v.groupingItems)
	v.keepButton = factory.Button("Keep Samples Inside",
		"Show in the call tree only the samples that fall inside the markers listed here", v.keepSamplesInsideListed)
	v.scriptsButton = factory.Toggle("JavaScript causes",
		"Leave native frames out of what caused a marker. This is the call tree's JavaScript filter.",
		v.flipScriptsOnly)
	v.searchBox = factory.SearchBox("Search markers (Ctrl+F)", v.setSearch)
	v.searchField = controls.Wide(widgets.SearchWidth, v.searchBox)
	return v
}

func (v *markersView) options() options { return optionsOf(v.host.State()) }

func (v *markersView) offers(offered layout) bool { return offered != asLog || v.hasLogs }

func (v *markersView) setLayout(chosen layout) {
	v.host.Jump(func(state *viewstate.State) {
		state.View = viewID
		state.SetOption(layoutOption, string(chosen))
	})
}

func (v *markersView) setSearch(terms string) {
	if terms != v.options().search {
		v.host.Adjust(func(state *viewstate.State) { state.SetOption(searchOption, terms) })
	}
}

func (v *markersView) setGrouping(chosen grouping) {
	v.host.Navigate(func(state *viewstate.State) {
		state.SetOption(layoutOption, string(asTable))
		chosen.saveIn(state)
	})
}

func (v *markersView) showsScriptsOnly() bool {
	return v.host.State().Filters.Implementation == analysis.JSFrames
}

func (v *markersView) flipScriptsOnly() {
	flipped := analysis.JSFrames
	if v.showsScriptsOnly() {
		flipped = analysis.AllFrames
	}
	v.host.Navigate(func(state *viewstate.State) { state.Filters.Implementation = flipped })
}

// frontPane returns the table or the chart, whichever the layout shows.
func (v *markersView) frontPane() *controls.Pane {
	if v.options().layout.isTable() {
		return v.table.Pane
	}
	return v.chart.Pane
}

func (v *markersView) Object() fyne.CanvasObject {
	front := v.chart.object
	if v.options().layout.isTable() {
		front = v.table.Pane
	}
	v.host.Controls().SwapIn(v.slot, front)
	return v.split.Container
}

func (v *markersView) TimeAxis() (paint.Axis, bool) {
	return v.chart.Axis(), !v.options().layout.isTable()
}

func (v *markersView) Focus()                     { v.frontPane().Focus() }
func (v *markersView) SearchBox() *controls.Entry { return v.searchBox }

func (v *markersView) Table() *table.Table {
	if !v.options().layout.isTable() {
		return nil
	}
	return v.table.Table
}

func (v *markersView) Summary() string {
	if v.options().layout == asLog {
		return report.Joined(report.Counted(len(v.inRange), "message", "messages"), "All threads")
	}
	count := report.Counted(len(v.inRange), "marker", "markers")
	return report.Joined(count, report.ThreadsLabel(v.profile, v.host.State().Filters.Threads))
}

func (v *markersView) Controls() (left, right []fyne.CanvasObject) {
	current := v.options()
	for i, button := range v.layoutButtons {
		button.SetOn(layouts[i].layout == current.layout)
		if v.offers(layouts[i].layout) {
			left = append(left, button)
		}
	}
	groupingLabel := "Not grouped"
	if current.grouping.on {
		groupingLabel = "By " + cmp.Or(current.grouping.field, "name")
	}
	v.groupingButton.SetText(groupingLabel)
	if v.searchBox.Text != current.search {
		v.searchBox.SetText(current.search)
	}
	v.scriptsButton.SetOn(v.showsScriptsOnly())
	left = append(left, controls.AtLeast(2, 0))
	controls.SetShown(v.keepButton, v.host.Contents().Include(report.HasStacks))
	controls.SetShown(v.scriptsButton, v.host.Contents().Include(report.HasScripts) || v.showsScriptsOnly())
	if current.layout == asLog {
		left = append(left, v.log.objects()...)
	} else {
		left = append(left, v.groupingButton, v.keepButton, v.scriptsButton)
	}
	return left, []fyne.CanvasObject{v.searchField}
}

func (v *markersView) groupingItems() []*fyne.MenuItem {
	const mostFields = 20
	current := v.options().grouping
	item := func(label string, offered grouping) *fyne.MenuItem {
		return command.CheckedItem(label, offered == current, func() { v.setGrouping(offered) })
	}
	items := []*fyne.MenuItem{
		item("Not grouped", grouping{}),
		item("By name", grouping{on: true, field: marker.ByName}),
		item("By the function that caused them", grouping{on: true, field: byCause}),
	}
	for _, key := range v.fieldKeys[:min(len(v.fieldKeys), mostFields)] {
		items = append(items, item("By field “"+key+"”", grouping{on: true, field: key}))
	}
	if len(v.fieldKeys) > mostFields {
		items = append(items, &fyne.MenuItem{Label: "Search for a marker to see its fields here", Disabled: true})
	}
	return items
}

func (v *markersView) Plan(request *view.Request) view.Builder {
	wanted := optionsOf(request.State)
	span := request.State.Span(v.profile)
	lastFound := v.found
	buildTable := v.table.plan(wanted)
	return func(ctx context.Context, result *view.Result) (func(), error) {
		found, err := findMarkers(ctx, v.index, result, wanted, lastFound)
		if err != nil {
			return nil, err
		}
		inRange := marker.Within(found.markers, span.Start, span.End)
		fieldKeys := v.index.FieldKeys(inRange)
		causes := report.Causes{Markers: v.index, Analyzer: result.Snapshot.Analyzer, Query: result.Query}
		selectedKey := result.State.Option(viewstate.SelectedMarker)
		selected := v.index.Find(selectedKey)
		var showLayout func()
		if wanted.layout.isTable() {
			showLayout, err = buildTable(ctx, inRange, causes, result.Reveal)
		} else {
			lanes := lanesWithin(found.lanes, span)
			showLayout = func() { v.chart.show(lanes, result.Reveal) }
		}
		return func() {
			v.found = found
			v.inRange = inRange
			v.fieldKeys = fieldKeys
			v.causes = causes
			// The user may have selected another marker meanwhile.
			isCurrent := selectedKey == v.host.State().Option(viewstate.SelectedMarker)
			v.table.selectionIsNew = isCurrent && selected != v.selected
			if v.table.selectionIsNew {
				v.showSelected(selected)
			}
			v.keepButton.SetEnabled(len(inRange) > 0)
			showLayout()
			v.details.update()
		}, err
	}
}

func (v *markersView) whyEmpty() string {
	current := v.options()
	switch {
	case v.found == nil:
		return ""
	case len(v.found.markers) > 0:
		return "Nothing of this kind lies in the selected range."
	case current.layout == asLog:
		return cmp.Or(report.BadSearch(current.search), report.WhyNoLogs(v.found.logModules))
	case current.search != "":
		return cmp.Or(report.BadSearch(current.search), fmt.Sprintf("No marker matches “%s”.", current.search))
	}
	return "No markers were recorded on this thread."
}

func (v *markersView) selectMarker(chosen marker.Marker) {
	key := v.index.Key(chosen)
	v.host.Record(func(state *viewstate.State) { state.SetOption(viewstate.SelectedMarker, key) })
	v.showSelected(chosen)
}

func (v *markersView) showSelected(chosen marker.Marker) {
	v.selected = chosen
	v.findFlows()
	v.details.update()
	v.details.Sheet.Rewind()
	v.host.UpdateWindow()
}
