package table

import "slices"

// Groups is a tree of groups that each hold some items. The groups are numbered first,
// and then the items, group after group.
type Groups struct {
	// starts holds the number of each group's first item, and then the number after the last.
	starts []int32
}

// NewGroups returns a tree of groups of the given sizes.
func NewGroups(groups int, size func(group int) int) Groups {
	starts := make([]int32, groups+1)
	starts[0] = int32(groups)
	for group := range groups {
		starts[group+1] = starts[group] + int32(size(group))
	}
	return Groups{starts}
}

// Locate returns a node's group, and its position there or else None.
func (t Groups) Locate(node int32) (group, item int) {
	if node < t.starts[0] {
		return int(node), None
	}
	next, _ := slices.BinarySearch(t.starts, node+1)
	return next - 1, int(node - t.starts[next-1])
}

func (t Groups) span(node int32) (first, end int32) {
	switch {
	case node == None:
		return 0, t.starts[0]
	case node < t.starts[0]:
		return t.starts[node], t.starts[node+1]
	}
	return 0, 0
}

// HasChildren implements Tree.
func (t Groups) HasChildren(node int32) bool {
	first, end := t.span(node)
	return first < end
}

// Children implements Tree.
func (t Groups) Children(node int32) []int32 {
	first, end := t.span(node)
	children := make([]int32, end-first)
	for i := range children {
		children[i] = first + int32(i)
	}
	return children
}

// Item returns the node of a group's item.
func (t Groups) Item(group, item int) int32 { return t.starts[group] + int32(item) }
