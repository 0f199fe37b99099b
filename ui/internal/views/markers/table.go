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
	// selectionIsNew is set if the result being shown brings another selected marker than the view had.
	selectionIsNew bool
	// markerOf returns a node's marker, or false if the node is a group.
	markerOf func(node int32) (marker.Marker, bool)
}

// tableBuilder sorts and groups markers on a worker, and returns a function that shows them.
type tableBuilder func(
	ctx context.Context, markers []marker.Marker, causes report.Causes, reveal bool,
) (show func(), err error)

func newMarkerTable(owner *markersView) *markerTable {
	t := &markerTable{owner: owner}
	t.Table = owner.host.Controls().Table("markers",
		table.Column{Title: "Start", Width: 90, Right: true},
		table.Column{Title: "Duration", Width: 116, Right: true},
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

func (t *markerTable) plan(chosen options) tableBuilder {
	wanted := chosen.grouping
	isLog := chosen.layout == asLog
	sorted := table.Sorter(t.Table, compareMarkers)
	return func(ctx context.Context, markers []marker.Marker, causes report.Causes, reveal bool) (func(), error) {
		markers = sorted(markers)
		if !wanted.on || isLog {
			return func() { t.showList(markers, isLog, reveal) }, nil
		}
		if wanted.field == byCause {
			groups, err := causes.Group(ctx, markers)
			names := causeNames(groups, causes)
			return func() { t.showGroups(groups, names) }, err
		}
		groups, err := t.owner.index.Group(ctx, markers, wanted.field)
		names := fieldNames(groups)
		return func() { t.showGroups(groups, names) }, err
	}
}

// fieldNames returns the name of each group of markers that share a name or a field.
func fieldNames(groups []marker.Group) []table.Cell {
	names := make([]table.Cell, len(groups))
	for i, group := range groups {
		names[i].Spans = []paint.Span{{Text: cmp.Or(group.Key, "(without this field)"), Font: paint.Bold}}
	}
	return names
}

// causeNames returns the name of each group of markers that share a cause.
func causeNames(groups []marker.Group, causes report.Causes) []table.Cell {
	names := make([]table.Cell, len(groups))
	for i, group := range groups {
		function := causes.Function(group.Markers[0])
		if function == nil {
			names[i] = cells.Dim("(no stack, or no named function that the filters show)")
		} else {
			names[i] = table.Cell{Spans: causeSpans(function), Exact: group.Key}
		}
	}
	return names
}

func (t *markerTable) showList(markers []marker.Marker, isLog, reveal bool) {
	selectedRow := slices.Index(markers, t.owner.selected)
	t.groups = nil
	t.markerOf = func(node int32) (marker.Marker, bool) { return markers[node], true }
	t.Empty = t.owner.whyEmpty()
	t.Columns[startColumn].Title = "Start"
	t.showColumnsFor(isLog)
	rowCells := func(node int32, column int) table.Cell {
		if isLog && column == nameColumn {
			return t.owner.logCell(markers[node])
		}
		return t.markerCell(markers[node], column)
	}
	t.SetRows(table.List(len(markers)), rowCells, selectedRow)
	if reveal && selectedRow != table.None {
		t.Reveal(selectedRow, 3)
	}
}

// showColumnsFor gives a log's messages the room of the columns that say nothing about them.
func (t *markerTable) showColumnsFor(isLog bool) {
	t.Columns[durationColumn].Hidden = isLog
	t.Columns[categoryColumn].Hidden = isLog
}

// showGroups shows groups, each under the name with the same index. It brings the selected marker
// into sight only if that is a new one, as after following a flow, so that closed groups stay closed.
func (t *markerTable) showGroups(groups []marker.Group, names []table.Cell) {
	reveal := t.selectionIsNew

	tree := table.NewGroups(len(groups), func(group int) int { return len(groups[group].Markers) })
	outline, selectedNode := t.reopen(groups, tree, reveal)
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
	t.showColumnsFor(false)
	rowCells := func(node int32, column int) table.Cell {
		group, item := tree.Locate(node)
		if item == table.None {
			return groupCell(&groups[group], names[group], column)
		}
		return t.markerCell(groups[group].Markers[item], column)
	}
	t.SetRows(outline, rowCells, outline.Row(selectedNode))
	if reveal && selectedNode != table.None {
		t.Reveal(t.SelectedRow(), 3)
	}
}

// reopen returns an outline of new groups in which those with the keys of the open ones are open.
// It also returns the node of the selected group or marker, or table.None. With reveal, it opens that marker's group.
func (t *markerTable) reopen(groups []marker.Group, tree table.Groups, reveal bool) (*table.Outline, int32) {
	oldNodes := map[string]int32{}
	for node, group := range t.groups {
		oldNodes[group.Key] = int32(node)
	}
	var open table.NodeSet
	selectedNode := int32(table.None)
	for at, group := range groups {
		oldNode, wasShown := oldNodes[group.Key]
		if wasShown && oldNode == t.Selected() && !reveal {
			selectedNode = int32(at)
		}
		item := slices.Index(group.Markers, t.owner.selected)
		wasOpen := wasShown && t.Outline().IsOpen(oldNode)
		if !wasOpen && (!reveal || item == table.None) {
			continue
		}
		open.Add(int32(at))
		if item != table.None {
			selectedNode = tree.Item(at, item)
		}
	}
	return table.NewOutline(tree, open), selectedNode
}

func groupCell(group *marker.Group, name table.Cell, column int) table.Cell {
	switch column {
	case startColumn:
		return cells.Figure(float64(group.Count))
	case durationColumn:
		return cells.GroupDuration(group)
	case nameColumn:
		return name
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
		return cells.MarkerDuration(m)
	case nameColumn:
		line := []paint.Span{cells.ColorSwatch(t.owner.index.Color(m)), {Text: m.Name}}
		label := t.owner.index.Label(m, marker.InTable)
		if label != m.Name {
			line = append(line, cells.Dim("   "+label).Spans...)
		}
		return table.Cell{Spans: line}
	}
	return cells.Dim(profile.Categories[m.Category].Name)
}
