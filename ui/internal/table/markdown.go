package table

import "tokay/internal/app/markdown"

// InSight returns the rows that are on screen, as they read there.
func (t *Table) InSight() markdown.Table {
	var shown markdown.Table
	treeColumn := t.flexibleColumn()
	for i, column := range t.Columns {
		if !column.Hidden {
			shown.Columns = append(shown.Columns, markdown.Column{
				Title:    column.Title,
				Right:    column.Right,
				Indented: t.outline.tree != nil && i == treeColumn,
			})
		}
	}
	for row := t.TopRow(); row < t.outline.Len() && (row == t.TopRow() || t.OnScreen(row)); row++ {
		line := markdown.Row{Depth: t.outline.Depth(row)}
		for i, text := range t.Texts(row) {
			if !t.Columns[i].Hidden {
				line.Cells = append(line.Cells, text)
			}
		}
		shown.Rows = append(shown.Rows, line)
	}
	return shown
}
