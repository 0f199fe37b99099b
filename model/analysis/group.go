package analysis

import (
	"cmp"
	"slices"
	"strings"
)

// grouper is a tree's scratch space for sorting cursors by function. Its columns are narrow,
// since the top of an inverted tree deals a million cursors into tens of thousands of groups.
type grouper struct {
	groupOf []int32 // by FuncID, counted from 1; all 0 between uses
	cursors []cursor
	member  []int32 // the group of each cursor

	next []int32 // counts a group's cursors, and then is where its next one goes
	sums []groupSum
}

type groupSum struct {
	total   amount
	busiest champion
}

// group makes one child for each function among a span of cursors, by a counting sort.
func (t *Tree) group(parent NodeID, lo, hi int32) []NodeID {
	g := &t.grouper
	first := len(t.nodes)
	g.cursors = append(g.cursors[:0], t.cursors[lo:hi]...)
	g.count(t.view.shape)
	t.nodes = slices.Grow(t.nodes, len(g.next))[:first+len(g.next)]
	children, depth := t.nodes[first:], t.nodes[parent].depth+1
	for i, count := range g.next {
		children[i] = node{parent: parent, depth: depth, lo: lo, hi: lo + count}
		g.next[i] = lo
		lo += count
	}
	if len(g.cursors) < minShare {
		t.deal()
		t.weigh(children)
	} else {
		together(t.deal, func() { t.weigh(children) })
	}
	s := t.view.shape
	for i, sum := range g.sums {
		n := &children[i]
		n.total, n.example = sum.total, g.cursors[sum.busiest.index()]
		n.fn = s.fn[n.example.at]
		n.inlined = !slices.ContainsFunc(t.cursors[n.lo:n.hi], func(c cursor) bool { return !s.inlined(c.at) })
		g.groupOf[n.fn] = 0
	}
	return t.sorted(NodeID(first), children)
}

func (g *grouper) count(s *shape) {
	if g.groupOf == nil {
		g.groupOf = make([]int32, s.functions.Len())
	}
	member := slices.Grow(g.member[:0], len(g.cursors))
	next := g.next[:0]
	for _, c := range g.cursors {
		group := &g.groupOf[s.fn[c.at]]
		if *group == 0 {
			next = append(next, 0)
			*group = int32(len(next))
		}
		member = append(member, *group-1)
		next[*group-1]++
	}
	g.member, g.next = member, next
}

func (t *Tree) deal() {
	g := &t.grouper
	for i, c := range g.cursors {
		next := &g.next[g.member[i]]
		t.cursors[*next] = c
		*next++
	}
}

// weigh goes through the cursors in the order they came in, which at the top is that of memory.
func (t *Tree) weigh(children []node) {
	v, g := t.view, &t.grouper
	g.sums = append(g.sums[:0], make([]groupSum, len(children))...)
	for i, c := range g.cursors {
		var total, ending amount
		if !t.inverted {
			total = v.total(c.at)
			ending = v.self(c.at)
		} else {
			total = v.atTip(c.tip)
			if t.uncalled.has(c.at) {
				ending = total
			}
		}
		sum := &g.sums[g.member[i]]
		sum.total = sum.total.plus(total)
		sum.busiest = sum.busiest.against(total, int32(i))
		if n := &children[g.member[i]]; ending.count > 0 {
			n.ending = n.ending.plus(ending)
		}
	}
}

// sorted returns the IDs of new nodes by weight and then name.
func (t *Tree) sorted(first NodeID, nodes []node) []NodeID {
	if len(nodes) == 1 {
		return []NodeID{first}
	}
	type key struct {
		size int64
		id   NodeID
	}
	keys := make([]key, len(nodes))
	for i := range nodes {
		keys[i] = key{nodes[i].total.magnitude(), first + NodeID(i)}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(b.size, a.size) })
	ids := make([]NodeID, len(keys))
	var ties [][]NodeID
	start := 0
	for i := range keys {
		ids[i] = keys[i].id
		if i+1 < len(keys) && keys[i+1].size == keys[i].size {
			continue
		}
		if i > start {
			ties = append(ties, ids[start:i+1])
		}
		start = i + 1
	}
	t.sortTies(ties, len(ids))
	return ids
}

// sortTies orders each run of equally heavy nodes by name. Comparing names is the slow part of sorting,
// and most of the thousands of rows at the top of an inverted tree are tied, so the cores take turns at the runs.
func (t *Tree) sortTies(ties [][]NodeID, nodes int) {
	type key struct {
		name string
		id   NodeID
	}
	if len(ties) == 0 {
		return
	}
	functions := t.view.shape.functions
	bounds := splits(nodes)
	eachShare(bounds, func(share, _, _ int) {
		var keys []key
		for at := share; at < len(ties); at += len(bounds) - 1 {
			keys = keys[:0]
			for _, id := range ties[at] {
				keys = append(keys, key{functions.At(t.nodes[id].fn).Name, id})
			}
			slices.SortFunc(keys, func(a, b key) int {
				return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.id, b.id))
			})
			for i := range keys {
				ties[at][i] = keys[i].id
			}
		}
	})
}
