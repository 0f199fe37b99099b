// Package longslice makes and grows slices that may reach millions of items.
package longslice

import "unsafe"

// hugePageSize is that of x86-64, and of arm64 with its usual pages.
const hugePageSize = 2 << 20

// Make is make for a slice that will be filled. The first use of fresh memory takes longer than most work on it,
// so a long slice gets huge pages where the system gives them on request.
func Make[T any](length, capacity int) []T {
	items := make([]T, length, capacity)
	var item T
	size := capacity * int(unsafe.Sizeof(item))
	if size >= 2*hugePageSize {
		PreferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), size))
	}
	return items
}

// WithCapacity returns a copy of items that has room for that many.
func WithCapacity[T any](items []T, capacity int) []T { return append(Make[T](0, capacity), items...) }

// Append is append that doubles the capacity. Go's own adds a quarter to a long slice, and so copies it over and over.
func Append[T any](items []T, item T) []T {
	if len(items) == cap(items) {
		items = WithCapacity(items, 2*len(items)+1)
	}
	return append(items, item)
}
