package table

import "tokay/ui/internal/paint"

// ColumnArea returns where a column's title lies, and its cells. It serves an owner that paints over them.
func (t *Table) ColumnArea(column int) (title, cells paint.Rect) {
	edges := t.edges()
	title = paint.Rect{X: edges[column], W: edges[column+1] - edges[column], H: headerHeight}
	cells = t.body()
	cells.X = title.X
	cells.W = title.W
	return title, cells
}
