package table

import (
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// Column describes one column. The one without a Width takes the rest, and holds the tree.
type Column struct {
	Title string
	Width float32
	Right bool
	Tip   string
	// Hidden leaves the column out of the table and of its export, as one that does not apply to these rows.
	Hidden bool
	// Restates marks a column that gives another's figures in a second unit. It is on screen only in a wide table,
	// or while the rows are sorted by it. An export always has it.
	Restates bool
	// AddedLater marks a column that the table's first release lacked. It comes last among the saved widths
	// and in an export, so that older settings and the scripts that read an export still fit.
	AddedLater bool

	// needed is the width of the widest figure that the column has shown.
	needed float32
}

// holdsFigures reports whether the column must never be cut, since half a number reads as another number.
func (c *Column) holdsFigures() bool { return c.Right }

// makeRoomFor widens a column of figures if a line would not fit, and reports whether it did.
func (c *Column) makeRoomFor(line []paint.Span) bool {
	if !c.holdsFigures() {
		return false
	}
	needed := paint.Width(line) + 2*cellPadding + 1
	if needed <= c.needed {
		return false
	}
	c.needed = needed
	return needed > c.Width
}

// Shows reports whether a column is on screen, as far as there is room for it.
func (t *Table) Shows(column int) bool {
	const wideTable = 1100
	stepsAside := t.Columns[column].Restates && t.Size().Width < wideTable && column != t.SortedBy
	return !t.Columns[column].Hidden && !stepsAside
}

// edges returns each column's left edge, and then the last one's right edge.
func (t *Table) edges() []float32 {
	edges := make([]float32, len(t.Columns)+1)
	for i, width := range t.fittedWidths() {
		edges[i+1] = edges[i] + width
	}
	return edges
}

// fittedWidths returns the widths on screen. When room is short, the columns at the right give way first,
// so that the main figures and the name stay readable. A column goes altogether before it cuts a figure.
func (t *Table) fittedWidths() []float32 {
	const leastFlexible, ampleFlexible = 130, 330
	flexible := t.flexibleColumn()
	widths := make([]float32, len(t.Columns))
	widths[flexible] = t.Size().Width - controls.ScrollBarWidth/2
	for i, column := range t.Columns {
		if i != flexible && t.Shows(i) {
			widths[i] = max(column.Width, column.needed)
			widths[flexible] -= widths[i]
		}
	}

	// The fewer the columns after the name, the more room it deserves.
	columnsAfter := max(1, len(widths)-1-flexible)
	wanted := max(leastFlexible, ampleFlexible/float32(columnsAfter))
	for i := len(widths) - 1; i >= 0 && widths[flexible] < wanted; i-- {
		if i == flexible {
			wanted = leastFlexible // The figures before the name give way only if they must.
			continue
		}
		given := min(widths[i], wanted-widths[flexible])
		if widths[i]-given < max(leastColumnWidth, t.Columns[i].needed) {
			given = widths[i]
		}
		widths[i] -= given
		widths[flexible] += given
	}
	return widths
}

func (t *Table) flexibleColumn() int {
	for i, column := range t.Columns {
		if column.Width == 0 {
			return i
		}
	}
	return None
}

// storedOrder returns the indexes of the columns, with those that were added later at the end.
func (t *Table) storedOrder() []int {
	var first, later []int
	for i, column := range t.Columns {
		if column.AddedLater {
			later = append(later, i)
		} else {
			first = append(first, i)
		}
	}
	return append(first, later...)
}

// Widths returns the columns' widths, for saving.
func (t *Table) Widths() []float32 {
	var widths []float32
	for _, column := range t.storedOrder() {
		widths = append(widths, t.Columns[column].Width)
	}
	return widths
}

// SetWidths restores what Widths returned, also in a release that had fewer columns.
func (t *Table) SetWidths(widths []float32) {
	order := t.storedOrder()
	for i, width := range widths[:min(len(widths), len(order))] {
		column := &t.Columns[order[i]]
		if column.Width > 0 {
			column.Width = max(width, leastColumnWidth)
		}
	}
}
