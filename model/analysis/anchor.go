package analysis

import (
	"math"
	"sort"

	"tokay/model"
)

// Anchor marks a node by one recorded stack that passes through it. It outlives any change of
// symbols or query, even one that splits or merges functions, and suits both directions of tree.
type Anchor struct {
	stack  model.StackID // ends in the node's frame
	inline int32         // the level in that frame's chain; clamped if the chain gets shorter
	leaf   model.StackID // a sampled stack that the other is the start of
}

// innermost is a level beyond any chain's.
const innermost = math.MaxInt32

// Anchor returns a mark for a node. That of Root is found as Root.
func (t *Tree) Anchor(id NodeID) Anchor {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch c := t.nodes[id].example; {
	case id == Root:
		return Anchor{stack: none, leaf: none}
	case t.inverted:
		return t.view.anchorThrough(c.at, c.tip)
	default:
		return t.view.anchorOf(c.at)
	}
}

// anchorOf marks a sampled row by its own samples, or else by the middle one of those under it.
func (v *View) anchorOf(row int32) Anchor {
	lo, hi := v.shape.tipsUnder(row)
	if v.self(row).count == 0 {
		counts := v.before.counts
		middle := counts[lo] + (counts[hi]-counts[lo])/2
		lo += int32(sort.Search(int(hi-lo), func(i int) bool { return counts[int(lo)+i+1] > middle }))
	}
	return v.anchorThrough(row, lo)
}

func (v *View) anchorThrough(row, tip int32) Anchor {
	selected := v.shape.rows.selection
	return Anchor{v.shape.stack(row), v.shape.inline(row), selected.leafStack(v.example[tip])}
}

// foundNodes remembers the nodes that rows were found at, so that many anchors along one deep
// path cost no more than the path.
type foundNodes struct {
	ofRow  map[int32]foundNode // forward
	climbs map[int32][]climbed // inverted, by the row that they start from
	byFunc map[nodeFunc]NodeID // the children of nodes that have many
}

// foundNode is the node of a row or, if it is not exact, the nearest node above.
type foundNode struct {
	id    NodeID
	exact bool
}

type climbed struct {
	row int32
	id  NodeID
}

type nodeFunc struct {
	parent NodeID
	fn     FuncID
}

// Find returns the node that an anchor marks. A frame that the query hides counts as part of
// its caller. If the view has no such node, Find returns the nearest one above, which may be
// Root, and false.
func (t *Tree) Find(a Anchor) (NodeID, bool) {
	s := t.view.shape
	return t.find(s.owner(s.rowAt(a.stack, a.inline)), t.view.endOf(a.leaf))
}

// endOf returns the shown row at which a stack ends, or none.
func (v *View) endOf(stack model.StackID) int32 {
	s := v.shape
	if leaf := s.rows.selection.leafAt(stack); leaf != none && s.tipOf[leaf] != none {
		return s.tipRow[s.tipOf[leaf]]
	}
	return s.owner(s.rowAt(stack, innermost))
}

// NodeOf returns the node that holds a sample's self time, as Find does for an anchor.
func (t *Tree) NodeOf(sample Sample) (NodeID, bool) {
	tip := t.view.tip(sample)
	if tip == none {
		return Root, false
	}
	row := t.view.shape.tipRow[tip]
	return t.find(row, row)
}

func (t *Tree) find(row, end int32) (NodeID, bool) {
	if row == none {
		return Root, false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.found.byFunc == nil {
		t.found = foundNodes{map[int32]foundNode{}, map[int32][]climbed{}, map[nodeFunc]NodeID{}}
	}
	if !t.inverted {
		return t.findForward(row)
	}
	if end == none || !t.view.shape.contains(row, end) {
		end = row
	}
	return t.findInverted(row, end)
}

func (t *Tree) findForward(row int32) (NodeID, bool) {
	s := t.view.shape
	at := foundNode{Root, true}
	var path []int32
	for ; row != none; row = s.caller(row) {
		if known, ok := t.found.ofRow[row]; ok {
			at = known
			break
		}
		path = append(path, row)
	}
	for i := len(path) - 1; i >= 0; i-- {
		if at.exact {
			at.id, at.exact = t.child(at.id, s.fn[path[i]])
		}
		t.found.ofRow[path[i]] = at
	}
	return at.id, at.exact
}

func (t *Tree) findInverted(row, end int32) (NodeID, bool) {
	s := t.view.shape
	climb := t.found.climbs[end]
	at := sort.Search(len(climb), func(i int) bool { return climb[i].row <= row })
	if at < len(climb) {
		return climb[at].id, true
	}
	id := Root
	next := end
	exact := true
	if len(climb) > 0 {
		last := climb[len(climb)-1]
		id = last.id
		next = s.caller(last.row)
	}
	for ; exact && next >= row; next = s.caller(next) {
		id, exact = t.child(id, s.fn[next])
		if exact {
			climb = append(climb, climbed{next, id})
		}
	}
	t.found.climbs[end] = climb
	return id, exact
}

// child returns a node's child for a function, or else the node itself and false.
func (t *Tree) child(parent NodeID, fn FuncID) (NodeID, bool) {
	const few = 32
	children := t.children(parent)
	// What the user looks at is mostly among the heaviest, which spares the index.
	for _, id := range children[:min(few, len(children))] {
		if t.nodes[id].fn == fn {
			return id, true
		}
	}
	if len(children) <= few {
		return parent, false
	}
	if _, indexed := t.found.byFunc[nodeFunc{parent, t.nodes[children[0]].fn}]; !indexed {
		for _, id := range children {
			t.found.byFunc[nodeFunc{parent, t.nodes[id].fn}] = id
		}
	}
	if id, ok := t.found.byFunc[nodeFunc{parent, fn}]; ok {
		return id, true
	}
	return parent, false
}
