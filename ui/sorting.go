package ui

import (
	"slices"

	"tokay/ui/internal/table"
)

// sortOn lets the user sort a table by its titles. A second click turns the order round.
func sortOn(list *table.Table, first int, resort func()) {
	list.SortedBy = first
	list.OnSort = func(column int) {
		if column == list.SortedBy {
			list.Ascending = !list.Ascending
		} else {
			list.SortedBy, list.Ascending = column, !list.Columns[column].Right
		}
		resort()
	}
}

// sorter returns a function for a worker that sorts a copy of some rows as the table now asks.
func sorter[T any](list *table.Table, compare func(column int, a, b *T) int) func([]T) []T {
	column, direction := list.SortedBy, -1
	if list.Ascending {
		direction = 1
	}
	return func(rows []T) []T {
		order := func(a, b T) int { return direction * compare(column, &a, &b) }
		if !slices.IsSortedFunc(rows, order) {
			rows = slices.Clone(rows)
			slices.SortStableFunc(rows, order)
		}
		return rows
	}
}
