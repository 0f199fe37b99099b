package object

import (
	"cmp"
	"slices"
)

// CodeSize adds up the sizes of some segments.
func CodeSize(code []Segment) (size uint64) {
	for _, s := range code {
		size += s.Size
	}
	return size
}

// Covered measures how much of the ascending code the extents cover. It sorts them.
func Covered(extents []Symbol, code []Segment) (total uint64) {
	slices.SortFunc(extents, func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
	var reached uint64
	for _, s := range extents {
		start, end := max(s.Address, reached), min(s.end(), sectionEnd(code, s.Address))
		if end > start {
			total, reached = total+end-start, end
		}
	}
	return total
}
