package analysis

import (
	"cmp"
	"slices"
	"strings"
)

// grouper is a tree's scratch space for sorting cursors by function.
type grouper struct {
	groupOf []int32 // by FuncID, counted from 1; all 0 between uses
	groups  []group
	cursors []cursor
	member  []int32 // the group of each cursor
}

// group is a child in the making. Counting touches nothing larger, since the top of an
// inverted tree deals a million cursors into tens of thousands of groups.
type group struct {
	fn   FuncID
	next int32 // counts its cursors, and then is where the next one goes
}

// group makes one child for each function among a span of cursors, by a counting sort.
func (t *Tree) group(parent NodeID, lo, hi int32) []NodeID {
	s, g := t.view.shape, &t.grouper
	if g.groupOf == nil {
		g.groupOf = make([]int32, s.functions.Len())
	}
	g.cursors, g.groups = append(g.cursors[:0], t.cursors[lo:hi]...), g.groups[:0]
	g.member = slices.Grow(g.member[:0], len(g.cursors))
	for _, c := range g.cursors {
		fn := s.fn[c.at]
		if g.groupOf[fn] == 0 {
			g.groups = append(g.groups, group{fn: fn})
			g.groupOf[fn] = int32(len(g.groups))
		}
		g.member = append(g.member, g.groupOf[fn]-1)
		g.groups[g.groupOf[fn]-1].next++
	}
	first, depth := len(t.nodes), t.nodes[parent].depth+1
	t.nodes = slices.Grow(t.nodes, len(g.groups))
	for i, group := range g.groups {
		t.nodes = append(t.nodes, node{parent: parent, depth: depth, fn: group.fn, lo: lo, hi: lo + group.next})
		g.groupOf[group.fn], g.groups[i].next = 0, lo
		lo += group.next
	}
	for i, c := range g.cursors {
		next := &g.groups[g.member[i]].next
		t.cursors[*next] = c
		*next++
	}
	children := t.nodes[first:]
	inParallel(len(children), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			t.weigh(&children[i])
		}
	})
	return t.sorted(NodeID(first), children)
}

func (t *Tree) weigh(n *node) {
	v, span := t.view, t.cursors[n.lo:n.hi]
	var total, ending amount
	var busiest champion
	for i, c := range span {
		var own amount
		if !t.inverted {
			own, ending = v.total(c.at), ending.plus(v.self(c.at))
		} else if own = v.atTip(c.tip); v.shape.caller[c.at] == none {
			ending = ending.plus(own)
		}
		total, busiest = total.plus(own), busiest.against(own, int32(i))
	}
	n.total, n.ending, n.example = total, ending, span[busiest.index()]
	n.inlined = !slices.ContainsFunc(span, func(c cursor) bool { return !v.shape.inlined(c.at) })
}

// sorted returns the IDs of new nodes by weight and then name.
func (t *Tree) sorted(first NodeID, nodes []node) []NodeID {
	if len(nodes) == 1 {
		return []NodeID{first}
	}
	type key struct {
		size int64
		name string
		id   NodeID
	}
	keys := make([]key, len(nodes))
	for i := range nodes {
		keys[i] = key{nodes[i].total.size(), t.view.shape.functions.At(nodes[i].fn).Name, first + NodeID(i)}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if a.size != b.size {
			return cmp.Compare(b.size, a.size)
		}
		return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.id, b.id))
	})
	ids := make([]NodeID, len(keys))
	for i := range keys {
		ids[i] = keys[i].id
	}
	return ids
}
