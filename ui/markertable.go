package ui

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// markerTable lists markers, alone or in groups.
type markerTable struct {
	*table.Table
	v      *markersView
	groups []marker.Group // nil for a flat list
	// at returns a node's marker, or false for a group.
	at func(node int32) (marker.Marker, bool)
}

func newMarkerTable(v *markersView) *markerTable {
	t := &markerTable{v: v}
	t.Table = v.p.newTable("markers", table.Column{Title: "Start", Width: 90, Right: true},
		table.Column{Title: "Duration", Width: 96, Right: true}, table.Column{Title: "Marker"}, table.Column{Title: "Category", Width: 110})
	sortOn(t.Table, 0, func() { v.p.compute() })
	t.Ascending = true
	t.OnSelect = func(node int32) {
		chosen, _ := t.at(node)
		v.choose(chosen)
	}
	t.OnActivate = func(node int32) {
		if _, isMarker := t.at(node); isMarker {
			v.selectRange()
		} else {
			t.Toggle()
		}
	}
	t.OnContext = func(_ int32, at fyne.Position) { v.showMenu(at) }
	return t
}

func compareMarkers(column int, a, b *marker.Marker) int {
	switch column {
	case 0:
		return cmp.Compare(a.Start, b.Start)
	case 1:
		return cmp.Compare(a.Duration(), b.Duration())
	case 2:
		return cmp.Compare(a.Name, b.Name)
	}
	return cmp.Compare(a.Category, b.Category)
}

func (t *markerTable) plan(wanted markerQuestion) func(context.Context, []marker.Marker) (show func(reveal bool), err error) {
	sorted, selected := sorter(t.Table, compareMarkers), t.v.selected
	index, profile := t.v.p.markers, t.v.p.profile
	return func(ctx context.Context, markers []marker.Marker) (func(bool), error) {
		if markers = sorted(markers); !wanted.grouped {
			row := slices.Index(markers, selected)
			return func(reveal bool) {
				t.at, t.Empty, t.Columns[0].Title = func(node int32) (marker.Marker, bool) { return markers[node], true }, t.v.whyEmpty(), "Start"
				t.groups = nil
				t.SetRows(table.List(len(markers)), func(node int32, column int) table.Cell { return markerCell(index, profile, markers[node], column) }, row)
				if reveal && row != table.None {
					t.Reveal(row, 3)
				}
			}, nil
		}
		groups, err := index.Group(ctx, markers, wanted.groupBy)
		return func(bool) { t.showGroups(groups, index, profile) }, err
	}
}

func (t *markerTable) showGroups(groups []marker.Group, index *marker.Index, profile *model.Profile) {
	tree := table.NewGroups(len(groups), func(group int) int { return len(groups[group].Markers) })
	t.Empty, t.Columns[0].Title = t.v.whyEmpty(), "Count, start"
	t.at = func(node int32) (marker.Marker, bool) {
		if group, item := tree.Locate(node); item != table.None {
			return groups[group].Markers[item], true
		}
		return marker.Marker{}, false
	}
	outline, selected := t.reopen(groups, tree)
	t.SetRows(outline, func(node int32, column int) table.Cell {
		at, item := tree.Locate(node)
		switch group := &groups[at]; {
		case item != table.None:
			return markerCell(index, profile, group.Markers[item], column)
		case column == 0:
			return figureCell(float64(group.Count))
		case column == 1:
			return durationCell(group.Total)
		case column == 2:
			return table.Cell{Spans: []paint.Span{{Text: cmp.Or(group.Key, "(without this field)"), Font: paint.Bold}}}
		}
		return table.Cell{}
	}, outline.Row(selected))
}

// reopen keeps groups of the same keys open, and the selected group or marker selected.
func (t *markerTable) reopen(groups []marker.Group, tree table.Groups) (_ *table.Outline, selected int32) {
	before := map[string]int32{}
	for node, group := range t.groups {
		before[group.Key] = int32(node)
	}
	open, selected := table.NodeSet{}, int32(table.None)
	for at, group := range groups {
		node, known := before[group.Key]
		if known && node == t.Selected() {
			selected = int32(at)
		}
		if known && t.Outline().IsOpen(node) {
			open.Add(int32(at))
			if item := slices.Index(group.Markers, t.v.selected); item != table.None {
				selected = tree.Item(at, item)
			}
		}
	}
	t.groups = groups
	return table.NewOutline(tree, open), selected
}

func durationCell(ms float64) table.Cell {
	if ms == 0 {
		return figureCell(0)
	}
	return table.Cell{Spans: paint.Plain(duration(ms)), Exact: exact(ms)}
}

func markerCell(index *marker.Index, p *model.Profile, m marker.Marker, column int) table.Cell {
	switch column {
	case 0:
		return table.Cell{Spans: paint.Plain(moment(p, m.Start)), Exact: exact(m.Start - p.Meta.Start)}
	case 1:
		return durationCell(m.Duration())
	case 2:
		line := []paint.Span{swatch(p.Categories, m.Category), {Text: m.Name}}
		if label := index.Label(m, marker.InTable); label != m.Name {
			line = append(line, dimCell("   "+label).Spans...)
		}
		return table.Cell{Spans: line}
	}
	return dimCell(p.Categories[m.Category].Name)
}
