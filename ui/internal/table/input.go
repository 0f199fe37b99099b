package table

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

const leastColumnWidth = 36

func (t *Table) listen() {
	t.OnPress = t.press
	t.OnDrag = t.drag
	t.OnHover = t.hover
	t.OnMenu = t.menu
	t.OnKey, t.OnRune = t.Key, t.letter
	t.OnResize = t.keepSelectionInSight
	t.OnScroll = func(_, _, dy float32) {
		t.fit()
		t.scroll.Wheel(dy)
		t.Refresh()
	}
	t.OnDragEnd = func() {
		if t.resizing != None && t.OnResized != nil {
			t.OnResized()
		}
	}
}

func (g *grid) columnAt(x float32) int {
	column := 0
	for column < len(g.edges)-2 && x >= g.edges[column+1] {
		column++
	}
	return column
}

// resizableAt returns the fixed column whose edge that faces the flexible one is at x.
func (t *Table) resizableAt(g *grid, x float32) int {
	for edge := 1; edge < len(t.Columns); edge++ {
		if x < g.edges[edge]-4 || x > g.edges[edge]+4 {
			continue
		}
		column := edge
		if edge <= t.flexibleColumn() {
			column = edge - 1
		}
		if t.Shows(column) {
			return column
		}
	}
	return None
}

func (t *Table) press(at controls.Press) {
	g := t.grid()
	t.resizing = None
	if t.scroll.Press(at) {
		t.Refresh()
		return
	}
	if at.Y < headerHeight {
		t.resizing = t.resizableAt(&g, at.X)
		if t.resizing == None && t.OnSort != nil {
			t.OnSort(g.columnAt(at.X))
		}
		return
	}
	row := t.RowAt(at.Y)
	if row == None {
		return
	}
	onArrow := false
	if g.treeColumn != None {
		left := t.cellArea(&g, row, g.treeColumn).X + cellPadding
		onArrow = at.X >= left-arrowWidth-4 && at.X < left
	}
	t.Select(row)
	if onArrow {
		t.Toggle()
	} else if at.Double {
		t.activate()
	}
}

func (t *Table) drag(_ controls.Press, x, y float32) {
	if t.resizing != None {
		edges := t.edges()
		width := edges[t.resizing+1] - x
		if t.resizing < t.flexibleColumn() {
			width = x - edges[t.resizing]
		}
		t.Columns[t.resizing].Width = min(max(width, leastColumnWidth), t.Size().Width/2)
		t.Refresh()
	} else if t.scroll.Drag(y) {
		t.Refresh()
	}
}

func (t *Table) hover(x, y float32) (string, desktop.Cursor) {
	g := t.grid()
	column := g.columnAt(x)
	row := t.RowAt(y)
	switch {
	case y < headerHeight && t.resizableAt(&g, x) != None:
		return "", desktop.HResizeCursor
	case y < headerHeight:
		return t.Columns[column].Tip, nil
	case row == None:
		return "", nil
	}
	cell := t.cell(t.outline.Node(row), column)
	if cell.Full != "" {
		return cell.Full, nil
	}
	line := cell.Spans
	if paint.Width(line) > t.cellArea(&g, row, column).W-2*cellPadding {
		return paint.String(line), nil
	}
	return "", nil
}

func (t *Table) menu(at controls.Press, onCanvas fyne.Position) {
	if row := t.RowAt(at.Y); row != None && t.OnContext != nil {
		t.Select(row)
		t.OnContext(t.Selected(), onCanvas)
	}
}

// Toggle opens or closes the selected row.
func (t *Table) Toggle() {
	if t.outline.IsOpen(t.Selected()) {
		t.outline.Close(t.selected)
	} else {
		t.outline.Open(t.selected)
	}
	t.Refresh()
}

func (t *Table) activate() {
	if t.OnActivate != nil {
		t.OnActivate(t.Selected())
	} else {
		t.Toggle()
	}
}

// Key moves the selection, and reports whether the key means anything to a table.
func (t *Table) Key(key fyne.KeyName) bool {
	steps := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -t.pageRows(), fyne.KeyPageDown: t.pageRows(),
		fyne.KeyHome: -t.outline.Len(), fyne.KeyEnd: t.outline.Len(),
	}
	if step, ok := steps[key]; ok {
		t.Select(t.selected + step)
		return true
	}
	node := t.Selected()
	switch {
	case node == None:
		return false
	case key == fyne.KeyReturn || key == fyne.KeyEnter:
		t.activate()
	case key == fyne.KeyLeft && t.outline.IsOpen(node), key == fyne.KeyRight && !t.outline.IsOpen(node):
		t.Toggle()
	case key == fyne.KeyRight:
		t.Select(t.selected + 1)
	case key == fyne.KeyLeft:
		t.Select(t.outline.parentRow(t.selected))
	default:
		return false
	}
	return true
}

func (t *Table) letter(letter rune) bool {
	if letter != '*' || t.OnOpenAll == nil || t.Selected() == None {
		return false
	}
	t.OnOpenAll(t.Selected())
	return true
}
