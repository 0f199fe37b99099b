package markers

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

const (
	startColumn = iota // A group has its count here.
	durationColumn
	nameColumn
	categoryColumn
)

// markerTable lists markers, alone or in groups.
type markerTable struct {
	*table.Table
	owner *markersView
	// groups is nil for a flat list.
	groups []marker.Group
	// markerOf returns a node's marker, or false if the node is a group.
	markerOf func(node int32) (marker.Marker, bool)
}

// tableBuilder sorts and groups markers on a worker, and returns a function that shows them.
type tableBuilder func(ctx context.Context, markers []marker.Marker, reveal bool) (show func(), err error)

func newMarkerTable(owner *markersView) *markerTable {
	t := &markerTable{owner: owner}
	t.Table = owner.host.Controls().Table("markers",
		table.Column{Title: "Start", Width: 90, Right: true},
		table.Column{Title: "Duration", Width: 96, Right: true},
		table.Column{Title: "Marker"},
		table.Column{Title: "Category", Width: 110},
	)
	t.SortByTitles(startColumn, owner.host.Refresh)
	t.Ascending = true
	t.OnSelect = func(node int32) {
		chosen, _ := t.markerOf(node)
		owner.selectMarker(chosen)
	}
	t.OnActivate = t.activate
	t.OnContext = func(_ int32, at fyne.Position) { owner.showMenu(at) }
	return t
}

func (t *markerTable) activate(node int32) {
	_, isMarker := t.markerOf(node)
	if isMarker {
		t.owner.markSelectedRange()
	} else {
		t.Toggle()
	}
}

func compareMarkers(column int, a, b *marker.Marker) int {
	switch column {
	case startColumn:
		return cmp.Compare(a.Start, b.Start)
	case durationColumn:
		return cmp.Compare(a.Duration(), b.Duration())
	case nameColumn:
		return cmp.Compare(a.Name, b.Name)
	}
	return cmp.Compare(a.Category, b.Category)
}

func (t *markerTable) plan(wanted grouping) tableBuilder {
	sorted := table.Sorter(t.Table, compareMarkers)
	selected := t.owner.selected
	return func(ctx context.Context, markers []marker.Marker, reveal bool) (func(), error) {
		markers = sorted(markers)
		if wanted.on {
			groups, err := t.owner.index.Group(ctx, markers, wanted.field)
			return func() { t.showGroups(groups) }, err
		}
		selectedRow := slices.Index(markers, selected)
		return func() { t.showList(markers, selectedRow, reveal) }, nil
	}
}

func (t *markerTable) showList(markers []marker.Marker, selectedRow int, reveal bool) {
	t.groups = nil
	t.markerOf = func(node int32) (marker.Marker, bool) { return markers[node], true }
	t.Empty = t.owner.whyEmpty()
	t.Columns[startColumn].Title = "Start"
	rowCells := func(node int32, column int) table.Cell { return t.markerCell(markers[node], column) }
	t.SetRows(table.List(len(markers)), rowCells, selectedRow)
	if reveal && selectedRow != table.None {
		t.Reveal(selectedRow, 3)
	}
}

func (t *markerTable) showGroups(groups []marker.Group) {
	tree := table.NewGroups(len(groups), func(group int) int { return len(groups[group].Markers) })
	outline, selectedNode := t.reopen(groups, tree)
	t.groups = groups
	t.markerOf = func(node int32) (marker.Marker, bool) {
		group, item := tree.Locate(node)
		if item == table.None {
			return marker.Marker{}, false
		}
		return groups[group].Markers[item], true
	}
	t.Empty = t.owner.whyEmpty()
	t.Columns[startColumn].Title = "Count, start"
	rowCells := func(node int32, column int) table.Cell {
		group, item := tree.Locate(node)
		if item == table.None {
			return groupCell(&groups[group], column)
		}
		return t.markerCell(groups[group].Markers[item], column)
	}
	t.SetRows(outline, rowCells, outline.Row(selectedNode))
}

// reopen returns an outline of new groups in which those with the keys of the open ones are open.
// It also returns the node of the group or marker that was selected, or table.None.
func (t *markerTable) reopen(groups []marker.Group, tree table.Groups) (*table.Outline, int32) {
	oldNodes := map[string]int32{}
	for node, group := range t.groups {
		oldNodes[group.Key] = int32(node)
	}
	var open table.NodeSet
	selectedNode := int32(table.None)
	for at, group := range groups {
		oldNode, wasShown := oldNodes[group.Key]
		if !wasShown {
			continue
		}
		if oldNode == t.Selected() {
			selectedNode = int32(at)
		}
		if !t.Outline().IsOpen(oldNode) {
			continue
		}
		open.Add(int32(at))
		item := slices.Index(group.Markers, t.owner.selected)
		if item != table.None {
			selectedNode = tree.Item(at, item)
		}
	}
	return table.NewOutline(tree, open), selectedNode
}

func groupCell(group *marker.Group, column int) table.Cell {
	switch column {
	case startColumn:
		return cells.Figure(float64(group.Count))
	case durationColumn:
		return cells.Duration(group.Total)
	case nameColumn:
		name := cmp.Or(group.Key, "(without this field)")
		return table.Cell{Spans: []paint.Span{{Text: name, Font: paint.Bold}}}
	}
	return table.Cell{}
}

// markerCell reads only fields of the view that never change, so a worker may call it.
func (t *markerTable) markerCell(m marker.Marker, column int) table.Cell {
	profile := t.owner.profile
	switch column {
	case startColumn:
		sinceStart := m.Start - profile.Meta.Start
		return table.Cell{Spans: paint.Plain(report.Moment(profile, m.Start)), Exact: report.Exact(sinceStart)}
	case durationColumn:
		return cells.Duration(m.Duration())
	case nameColumn:
		line := []paint.Span{cells.Swatch(profile, m.Category), {Text: m.Name}}
		label := t.owner.index.Label(m, marker.InTable)
		if label != m.Name {
			line = append(line, cells.Dim("   "+label).Spans...)
		}
		return table.Cell{Spans: line}
	}
	return cells.Dim(profile.Categories[m.Category].Name)
}
