package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
)

type markerLayout uint8

const (
	asChart markerLayout = iota
	asTable
	asNetwork
)

var markerLayoutNames = []string{asChart: "Chart", asTable: "Table", asNetwork: "Network"}

// markerQuestion is the part of a place that belongs to the markers.
type markerQuestion struct {
	layout  markerLayout
	search  string
	grouped bool
	groupBy string // a field's key, or marker.ByName
}

// foundMarkers are the markers that a search finds on some threads, at any time.
type foundMarkers struct {
	threads []int
	search  string
	layout  markerLayout
	all     []marker.Marker
	lanes   []marker.Lane
}

// markersView shows the markers of the selected threads as a chart, a table or network requests.
type markersView struct {
	p        *profilePage
	split    *controls.Split
	slot     *fyne.Container
	chart    *markerChart
	table    *markerTable
	details  *markerDetails
	layouts  []*controls.Button
	grouping *controls.Button
	keep     *controls.Button
	search   *controls.Entry
	right    []fyne.CanvasObject

	found *foundMarkers
	// inRange are those of them that touch the page's range, and fields the keys to group them by.
	inRange []marker.Marker
	fields  []string
	// selected is the zero Marker while none is.
	selected marker.Marker
}

func newMarkersView(p *profilePage) *markersView {
	v := &markersView{p: p}
	v.chart, v.table, v.details = newMarkerChart(v), newMarkerTable(v), newMarkerDetails(v)
	v.slot = container.NewStack(v.chart.pane)
	v.split = p.newSplit("sidebar", controls.Right, 312, v.details.box, v.slot)
	for layout, name := range markerLayoutNames {
		v.layouts = append(v.layouts, p.button(name, "", func() { v.setLayout(markerLayout(layout)) }))
	}
	v.grouping = p.newDropDown(v.groupingItems)
	v.keep = p.button("Keep Samples Inside", "Show in the call tree only the samples that fall inside the markers listed here", v.keepSamplesInside)
	v.search = p.newSearchEntry("Search markers (Ctrl+F)", func(text string) {
		if text != p.place.markers.search {
			p.adjust(func(at *place) { at.markers.search = text })
		}
	})
	v.right = []fyne.CanvasObject{controls.Wide(searchWidth, v.search)}
	return v
}

func (v *markersView) setLayout(layout markerLayout) {
	v.p.revealSelection = true
	v.p.goTo(func(at *place) { at.view, at.markers.layout = markersID, layout })
	v.p.w.focusPage()
}

func (v *markersView) front() *controls.Pane {
	if v.p.place.markers.layout == asTable {
		return v.table.Pane
	}
	return v.chart.pane
}

func (v *markersView) object() fyne.CanvasObject {
	v.p.swapIn(v.slot, v.front())
	return v.split.Container
}

func (v *markersView) focus() { v.front().Focus() }

func (v *markersView) list() *table.Table {
	if v.p.place.markers.layout == asTable {
		return v.table.Table
	}
	return nil
}

func (v *markersView) summary() string {
	return joined(counted(len(v.inRange), "marker", "markers"), v.p.threadsLabel(v.p.place.filters.Threads))
}

func (v *markersView) bar() (left, right []fyne.CanvasObject) {
	asked := v.p.place.markers
	for layout, button := range v.layouts {
		button.SetOn(markerLayout(layout) == asked.layout)
		left = append(left, button)
	}
	if v.grouping.SetText("Not grouped"); asked.grouped {
		v.grouping.SetText("By " + cmp.Or(asked.groupBy, "name"))
	}
	if v.search.Text != asked.search {
		v.search.SetText(asked.search)
	}
	return append(left, controls.AtLeast(2, 0), v.grouping, v.keep), v.right
}

func (v *markersView) groupingItems() []*fyne.MenuItem {
	const mostFields = 20
	item := func(label string, grouped bool, by string) *fyne.MenuItem {
		asked := v.p.place.markers
		return checkedItem(label, asked.grouped == grouped && asked.groupBy == by, func() { v.group(grouped, by) })
	}
	items := []*fyne.MenuItem{item("Not grouped", false, ""), item("By name", true, marker.ByName)}
	for _, key := range v.fields[:min(len(v.fields), mostFields)] {
		items = append(items, item("By field “"+key+"”", true, key))
	}
	if len(v.fields) > mostFields {
		items = append(items, &fyne.MenuItem{Label: "Search for a marker to see its fields here", Disabled: true})
	}
	return items
}

func (v *markersView) group(grouped bool, by string) {
	v.p.goTo(func(at *place) {
		at.view, at.markers.layout, at.markers.grouped, at.markers.groupBy = markersID, asTable, grouped, by
	})
}

func (v *markersView) plan(asked *question) builder {
	index, last, wanted := v.p.markers, v.found, asked.place.markers
	span, planTable := asked.place.span(v.p.profile), v.table.plan(wanted)
	return func(ctx context.Context, s *scene) (func(), error) {
		found, err := findMarkers(ctx, index, last, s, wanted)
		if err != nil {
			return nil, err
		}
		inRange := marker.Within(found.all, span.Start, span.End)
		fields, lanes := index.FieldKeys(inRange), lanesIn(found.lanes, span)
		show := func(reveal bool) { v.chart.show(lanes, reveal) }
		if wanted.layout == asTable {
			show, err = planTable(ctx, inRange)
		}
		return func() {
			v.found, v.inRange, v.fields = found, inRange, fields
			v.keep.SetEnabled(len(inRange) > 0)
			show(s.reveal)
			v.details.update()
		}, err
	}
}

// findMarkers reuses the last answer if only the range has changed, as it does in a drag.
func findMarkers(ctx context.Context, index *marker.Index, last *foundMarkers, s *scene, wanted markerQuestion) (*foundMarkers, error) {
	threads, catchAll := s.query.Threads, s.snapshot.Profile.DefaultCategory()
	if last != nil && slices.Equal(last.threads, threads) && last.search == wanted.search && last.layout == wanted.layout {
		return last, nil
	}
	found := &foundMarkers{threads: threads, search: wanted.search, layout: wanted.layout}
	all, err := index.Search(ctx, index.Markers(threads...), wanted.search)
	switch wanted.layout {
	case asTable:
		found.all = index.ShownIn(all, marker.InTable)
	case asChart:
		found.all = index.ShownIn(all, marker.InChart)
		found.lanes = index.Lanes(found.all)
		// The catch-all category holds Firefox's own bookkeeping, which should not fill the first screen.
		rank := map[model.CategoryID]int{catchAll: 1}
		slices.SortStableFunc(found.lanes, func(a, b marker.Lane) int { return rank[a.Category] - rank[b.Category] })
	case asNetwork:
		for i, each := range all {
			if index.Type(each) == "Network" {
				found.all = append(found.all, each)
				found.lanes = append(found.lanes, marker.Lane{Category: each.Category, Markers: all[i : i+1]})
			}
		}
	}
	return found, err
}

func (v *markersView) whyEmpty() string {
	switch asked := v.p.place.markers; {
	case v.found == nil:
		return ""
	case len(v.found.all) > 0:
		return "Nothing of this kind lies in the selected range."
	case asked.search != "":
		return fmt.Sprintf("No marker matches “%s”.", asked.search)
	case asked.layout == asNetwork:
		return "This thread made no network requests. The parent process sees them all."
	}
	return "No markers were recorded on this thread."
}

func (v *markersView) choose(chosen marker.Marker) {
	v.selected = chosen
	v.details.update()
	v.details.sheet.Rewind()
	v.p.w.update()
}

func (v *markersView) hasInterval() bool { return v.selected.End > v.selected.Start }

func (v *markersView) selectRange() {
	if v.hasInterval() {
		v.p.markRange(analysis.Range{Start: v.selected.Start, End: v.selected.End})
	}
}

func (v *markersView) keepSamplesInside() {
	label := "Inside markers"
	if search := v.p.place.markers.search; search != "" {
		label = "Inside “" + search + "”"
	}
	listed := v.inRange
	v.keepInside(label, func() []marker.Marker { return listed })
}

// keepInside narrows the call tree to the times of the markers that list gives on a worker.
func (v *markersView) keepInside(label string, list func() []marker.Marker) {
	v.p.seeking.start(func(context.Context) func() {
		// Nil would set no limit, whereas markers that cover no time keep no sample.
		during := append([]analysis.Range{}, marker.Covered(list())...)
		return func() { v.p.narrow(step{label: label, during: during}) }
	})
}

func (v *markersView) keepSamplesInsideNamesakes() {
	name, all := v.selected.Name, v.found.all
	v.keepInside("Inside "+name, func() []marker.Marker {
		return slices.DeleteFunc(slices.Clone(all), func(m marker.Marker) bool { return m.Name != name })
	})
}

// markerCommands are what can be done with the markers on screen.
func markerCommands() []pageCommand {
	listed := func(p *profilePage) bool { return p.place.view == markersID && len(p.markersView.inRange) > 0 }
	interval := func(p *profilePage) bool { return listed(p) && p.markersView.hasInterval() }
	return []pageCommand{
		{label: "Select the Marker's Range", when: interval, run: func(p *profilePage) { p.markersView.selectRange() }},
		{label: "Keep Samples Inside Markers of This Name", when: interval, run: func(p *profilePage) { p.markersView.keepSamplesInsideNamesakes() }},
		{label: "Keep Samples Inside All Listed Markers", when: listed, run: func(p *profilePage) { p.markersView.keepSamplesInside() }},
		{label: "Group…", when: listed, run: func(p *profilePage) { p.markersView.grouping.Tap() }},
		{label: "Copy Details", when: listed, run: func(p *profilePage) { p.w.copy(p.markersView.details.sheet.Text()) }},
	}
}

func (v *markersView) showMenu(at fyne.Position) {
	v.p.w.showMenu(at, menuItems(v.p.w.onPage(markerCommands()...))...)
}
