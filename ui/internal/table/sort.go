package table

import "slices"

// SortByTitles lets the user sort the table with a click on a column's title, and turn the order round
// with another. The table starts sorted by a column or None. After each click it calls resort.
func (t *Table) SortByTitles(first int, resort func()) {
	t.SortedBy = first
	t.OnSort = func(column int) {
		if column == t.SortedBy {
			t.Ascending = !t.Ascending
		} else {
			t.SortedBy = column
			t.Ascending = !t.Columns[column].Right // Figures start with the largest.
		}
		resort()
	}
}

// Sorter returns a function for a worker that puts rows in the order that the table asks for now.
// It leaves the rows that it is given as they are.
func Sorter[T any](t *Table, compare func(column int, a, b *T) int) func([]T) []T {
	column := t.SortedBy
	direction := -1
	if t.Ascending {
		direction = 1
	}
	order := func(a, b T) int { return direction * compare(column, &a, &b) }
	return func(rows []T) []T {
		if slices.IsSortedFunc(rows, order) {
			return rows
		}
		sorted := slices.Clone(rows)
		slices.SortStableFunc(sorted, order)
		return sorted
	}
}
