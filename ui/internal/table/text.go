package table

import (
	"cmp"
	"slices"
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

// FullTexts is Texts with whatever a cell has shortened spelled out.
func (t *Table) FullTexts(row int) []string {
	texts := t.Texts(row)
	for i := range texts {
		texts[i] = cmp.Or(t.cell(t.outline.Node(row), i).Full, texts[i])
	}
	return texts
}

// SelectedText returns the selected row's cells with tabs between them, or "" if no row is selected.
func (t *Table) SelectedText() string {
	if t.Selected() == None {
		return ""
	}
	var shown []string
	for column, text := range t.FullTexts(t.selected) {
		if !t.Columns[column].Hidden {
			shown = append(shown, text)
		}
	}
	return strings.Join(shown, "\t")
}

// Export returns the titles, and a function for a worker that lists the rows as they are now.
// A tree gets a first column with each row's depth.
func (t *Table) Export() (titles []string, rows func() [][]string) {
	isTree := t.outline.tree != nil
	if isTree {
		titles = append(titles, "Depth")
	}
	columns := slices.DeleteFunc(t.storedOrder(), func(column int) bool { return t.Columns[column].Hidden })
	for _, column := range columns {
		titles = append(titles, t.Columns[column].Title)
	}

	cells := t.cell
	copyOutline := t.outline.Copy()
	return titles, func() [][]string {
		outline := copyOutline()
		lines := make([][]string, outline.Len())
		for row := range lines {
			if isTree {
				lines[row] = append(lines[row], strconv.Itoa(outline.Depth(row)))
			}
			for _, column := range columns {
				cell := cells(outline.Node(row), column)
				lines[row] = append(lines[row], cmp.Or(cell.Exact, paint.String(cell.Spans)))
			}
		}
		return lines
	}
}
