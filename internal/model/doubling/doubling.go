// Package doubling grows lists that may reach millions of items.
package doubling

// Append is append that doubles the capacity. Go's own adds a quarter to a long list, and so copies it over and over.
func Append[T any](items []T, item T) []T {
	if len(items) == cap(items) {
		items = append(make([]T, 0, 2*len(items)+1), items...)
	}
	return append(items, item)
}
