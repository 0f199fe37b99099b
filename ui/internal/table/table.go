// Package table is the one table that every long list uses. It asks for the rows on
// screen only, so a million rows cost what a hundred do.
package table

import (
	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// None is the row, node or column that is no row, node or column.
const None = -1

const (
	headerHeight = 24
	cellPadding  = 8
)

// Cell is a line of text with a share drawn behind it.
type Cell struct {
	Spans []paint.Span
	Bar   float64
	// RunsOn lets the text go on over the columns to its right, which must be empty.
	RunsOn bool
	// Exact, if set, replaces the text in an export, which wants numbers without formatting.
	Exact string
	// Full, if set, is what the text is short for. It is shown on hover, and is copied with its row.
	Full string
}

// Cells gives the cell of a node in a column. It must be safe to call from a worker.
type Cells func(node int32, column int) Cell

// Text returns a cell of ordinary text.
func Text(text string) Cell { return Cell{Spans: paint.Plain(text)} }

// Table shows an Outline. Its callbacks speak of the outline's nodes, and may be nil.
type Table struct {
	*controls.Pane
	Columns []Column
	// Empty says why there are no rows.
	Empty string
	// SortedBy is the column whose title carries an arrow, or None.
	SortedBy  int
	Ascending bool

	OnSelect   func(node int32)
	OnActivate func(node int32)
	OnContext  func(node int32, at fyne.Position)
	OnSort     func(column int)
	OnResized  func()
	// OnOpenAll gets the node whose whole subtree the user wants open, since that can be slow.
	OnOpenAll func(node int32)
	// Marked tells the nodes whose rows are tinted, such as those that belong to a selection elsewhere.
	Marked func(node int32) bool
	// PaintOver paints over the rows.
	PaintOver func(c *paint.Canvas)

	cell     Cells
	outline  *Outline
	selected int
	scroll   controls.Scroll
	resizing int
	// height is the table's height before its last change of size.
	height float32
	// widened is set if a column has grown during the present painting.
	widened bool
}

// New returns an empty table.
func New(host *controls.Host, columns ...Column) *Table {
	t := &Table{Columns: columns, outline: List(0), selected: None, SortedBy: None, resizing: None}
	t.Pane = controls.NewPane(host, t.paint)
	t.listen()
	return t
}

// Outline returns what is being shown.
func (t *Table) Outline() *Outline { return t.outline }

// SetRows replaces the rows and the selected one, and keeps the scroll offset.
func (t *Table) SetRows(outline *Outline, cells Cells, selectedRow int) {
	t.outline = outline
	t.cell = cells
	t.selected = selectedRow
	t.Refresh()
}

// SetOutline shows other rows of the same tree, and keeps the selected node.
func (t *Table) SetOutline(outline *Outline) { t.SetRows(outline, t.cell, outline.Row(t.Selected())) }

// Selected returns the selected node, or None.
func (t *Table) Selected() int32 { return t.NodeAt(t.selected) }

// SelectedRow returns the selected row, or None.
func (t *Table) SelectedRow() int { return t.selected }

// NodeAt returns a row's node, or None.
func (t *Table) NodeAt(row int) int32 {
	if row < 0 || row >= t.outline.Len() {
		return None
	}
	return t.outline.Node(row)
}

// Select selects a row, brings it into view, and tells OnSelect.
func (t *Table) Select(row int) {
	if t.outline.Len() == 0 {
		return
	}
	t.selected = min(max(row, 0), t.outline.Len()-1)
	t.Reveal(t.selected, 0)
	if t.OnSelect != nil {
		t.OnSelect(t.Selected())
	}
}

// Deselect leaves no row selected, and does not tell OnSelect.
func (t *Table) Deselect() {
	t.selected = None
	t.Refresh()
}

// Reveal scrolls a row into view, with some rows around it.
func (t *Table) Reveal(row, around int) {
	t.fit()
	around = min(around, (t.pageRows()-1)/2)
	t.scroll.Reveal(float64(row-around)*theme.RowHeight, float64(2*around+1)*theme.RowHeight)
	t.Refresh()
}

// keepSelectionInSight scrolls if a change of size, as when a banner appears, has pushed the selected row out.
func (t *Table) keepSelectionInSight() {
	oldHeight := t.height
	t.height = t.Size().Height
	if t.selected == None {
		return
	}
	top := t.RowArea(t.selected).Y
	wasInSight := top >= headerHeight && top < oldHeight
	if wasInSight && t.height < oldHeight {
		t.Reveal(t.selected, 0)
	}
}

// TopRow returns the first row on screen.
func (t *Table) TopRow() int {
	t.fit()
	return int(t.scroll.Offset / theme.RowHeight)
}

// SetTopRow scrolls so that a row is the first on screen.
func (t *Table) SetTopRow(row int) {
	t.scroll.Offset = float64(row) * theme.RowHeight
	t.Refresh()
}

// OnScreen reports whether a row is in view.
func (t *Table) OnScreen(row int) bool {
	return row >= t.TopRow() && t.RowArea(row).Y < t.Size().Height
}

func (t *Table) body() paint.Rect {
	body := t.Bounds()
	body.Y, body.H = headerHeight, body.H-headerHeight
	return body
}

func (t *Table) pageRows() int { return max(1, int(t.body().H/theme.RowHeight)) }

func (t *Table) fit() { t.scroll.Fit(t.body(), float64(t.outline.Len())*theme.RowHeight) }

// RowArea returns where a row lies.
func (t *Table) RowArea(row int) paint.Rect {
	top := float64(row)*theme.RowHeight - float64(int(t.scroll.Offset))
	return paint.Rect{Y: headerHeight + float32(top), W: t.Size().Width, H: theme.RowHeight}
}

// RowAt returns the row at a height in the table, or None.
func (t *Table) RowAt(y float32) int {
	t.fit()
	row := int((t.scroll.Offset + float64(y-headerHeight)) / theme.RowHeight)
	if y < headerHeight || y > t.Size().Height || row >= t.outline.Len() {
		return None
	}
	return row
}
