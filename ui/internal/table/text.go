package table

import (
	"cmp"
	"strconv"
	"strings"

	"tokay/ui/internal/paint"
)

// Texts returns a row's cells as they read on screen.
func (t *Table) Texts(row int) []string {
	texts := make([]string, len(t.Columns))
	for i := range texts {
		texts[i] = strings.TrimSpace(paint.String(t.cell(t.outline.Node(row), i).Spans))
	}
	return texts
}

// SelectedText returns the selected row's cells with tabs between them, or "" if no row is selected.
func (t *Table) SelectedText() string {
	if t.Selected() == None {
		return ""
	}
	return strings.Join(t.Texts(t.selected), "\t")
}

// Export returns the titles, and a function for a worker that lists the rows as they are
// now. A tree gets a first column with each row's depth.
func (t *Table) Export() (titles []string, rows func() [][]string) {
	isTree, columns, cells, copyOutline := t.outline.tree != nil, len(t.Columns), t.cell, t.outline.Copy()
	if isTree {
		titles = append(titles, "Depth")
	}
	for _, column := range t.Columns {
		titles = append(titles, column.Title)
	}
	return titles, func() [][]string {
		outline := copyOutline()
		lines := make([][]string, outline.Len())
		for row := range lines {
			if isTree {
				lines[row] = append(lines[row], strconv.Itoa(outline.Depth(row)))
			}
			for column := range columns {
				cell := cells(outline.Node(row), column)
				lines[row] = append(lines[row], cmp.Or(cell.Exact, paint.String(cell.Spans)))
			}
		}
		return lines
	}
}
