package table

import (
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"tokay/ui/internal/controls"
)

// parents is a tree in which each node names its parent.
type parents []int32

func (p parents) Children(node int32) (children []int32) {
	for child, parent := range p {
		if parent == node {
			children = append(children, int32(child))
		}
	}
	return children
}

func (p parents) HasChildren(node int32) bool { return slices.Contains(p, node) }

func shownRecursively(tree parents, open map[int32]bool, node, depth int32) (rows []row) {
	for _, child := range tree.Children(node) {
		rows = append(rows, row{child, depth})
		if open[child] {
			rows = append(rows, shownRecursively(tree, open, child, depth+1)...)
		}
	}
	return rows
}

func TestOutlineEqualsAPlainWalk(t *testing.T) {
	check := rapid.Custom(func(r *rapid.T) bool {
		tree := make(parents, rapid.IntRange(1, 80).Draw(r, "nodes"))
		for node := range tree {
			tree[node] = rapid.Int32Range(None, int32(node)-1).Draw(r, "parent")
		}
		outline, open := NewOutline(tree, nil), map[int32]bool{}
		for range 40 {
			at := rapid.IntRange(0, outline.Len()-1).Draw(r, "row")
			node := outline.Node(at)
			if open[node] {
				outline.Close(at)
			} else {
				outline.Open(at)
			}
			open[node] = !open[node]
			if !slices.Equal(outline.rows, shownRecursively(tree, open, None, 0)) {
				return false
			}
		}
		return true
	})
	for seed := range 100 {
		if !check.Example(seed) {
			t.Fatalf("seed %d: the rows differ from a plain walk", seed)
		}
	}
}

func newTable(t *testing.T, outline *Outline, asked *int) *Table {
	test.NewTempApp(t)
	host := &controls.Host{Tooltip: controls.NewTooltip(), OnKey: func(fyne.KeyName) {}}
	host.Now = func() time.Time { return time.Unix(0, 0) }
	table := New(host, Column{Title: "Count", Width: 80}, Column{Title: "Name"})
	window := test.NewTempWindow(t, table.Pane)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(400, 224))
	host.Canvas = window.Canvas()
	table.SetRows(outline, func(node int32, _ int) Cell {
		*asked++
		return Text(fmt.Sprint("node ", node))
	}, None)
	return table
}

func press(table *Table, x, y float32) {
	table.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, y)}, Button: desktop.MouseButtonPrimary})
}

func TestTwentyMillionRowsCostAScreenful(t *testing.T) {
	var asked int
	table := newTable(t, List(20_000_000), &asked)
	table.Key(fyne.KeyEnd)
	asked = 0
	if size := table.Render(400, 224).Bounds().Size(); size != image.Pt(400, 224) {
		t.Fatalf("painted %v", size)
	}
	if asked != 10*2 {
		t.Errorf("asked for %d cells to show 10 rows of 2", asked)
	}
	press(table, 200, headerHeight+25)
	if got := table.Selected(); got != 19_999_991 {
		t.Errorf("the second row on the last page is %d", got)
	}
}

func TestKeysWalkATree(t *testing.T) {
	var asked int
	table := newTable(t, NewOutline(parents{None, 0, 1, 0}, nil), &asked)
	for i, step := range []struct {
		key        fyne.KeyName
		node, rows int
	}{
		{fyne.KeyDown, 0, 1}, {fyne.KeyRight, 0, 3}, {fyne.KeyRight, 1, 3}, {fyne.KeyRight, 1, 4},
		{fyne.KeyEnd, 3, 4}, {fyne.KeyLeft, 0, 4}, {fyne.KeyLeft, 0, 1}, {fyne.KeyReturn, 0, 4},
	} {
		table.Key(step.key)
		if int(table.Selected()) != step.node || table.Outline().Len() != step.rows {
			t.Fatalf("step %d, %s: node %d of %d rows, want %d of %d", i, step.key, table.Selected(), table.Outline().Len(), step.node, step.rows)
		}
	}
}

func TestDraggingAnEdgeResizesItsColumn(t *testing.T) {
	var asked int
	table := newTable(t, List(1), &asked)
	press(table, 80, 10)
	table.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(120, 10)}})
	if got := table.Columns[0].Width; got != 120 {
		t.Errorf("the column is %v wide, want 120", got)
	}
}
