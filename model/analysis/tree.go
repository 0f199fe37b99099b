package analysis

import (
	"slices"
	"sync"

	"tokay/model"
)

// NodeID is a node of one Tree. To find the same node in another, keep its Anchor.
type NodeID int32

// Root is the unseen parent of a tree's top rows. It also stands for no node.
const Root NodeID = 0

// Node is one row of a tree.
type Node struct {
	Parent      NodeID
	Depth       int // 0 for a child of Root
	Func        FuncID
	Function    *Function // nil for Root
	Total, Self float64   // in an inverted tree, only the top rows have Self
	// TotalMs and SelfMs are the durations of the same samples. They are 0 if the weights are bytes.
	TotalMs, SelfMs float64
	Category        model.CategoryID
	Inlined         bool // the compiler inlined every call that the node stands for
	HasChildren     bool
}

// Weights returns the node's four figures.
func (n Node) Weights() Weights {
	return Weights{Self: n.Self, Total: n.Total, SelfMs: n.SelfMs, TotalMs: n.TotalMs}
}

// CallTree is what a table or flame graph needs of a tree, be it a Tree or a comparison of two.
type CallTree interface {
	// Children returns a node's children, heaviest first. The caller must not change the slice.
	Children(NodeID) []NodeID
	Node(NodeID) Node
}

// Tree is a call tree, or an inverted one whose top rows are where time was spent and whose
// children are callers. A node's children are worked out when first asked for.
type Tree struct {
	view     *View
	inverted bool
	uncalled bitset // the rows at which the climbs of an inverted tree end

	mu      sync.Mutex
	nodes   []node
	cursors []cursor
	grouper grouper
	found   foundNodes
}

// cursor is one of the rows that a node merges. An inverted tree has one for each tip, and
// opening a node moves the cursors in its span one caller up and regroups them in place.
type cursor struct {
	at  int32
	tip int32 // where the climb began; unused in a forward tree
}

type node struct {
	total    amount
	ending   amount // the samples that go to no child
	children []NodeID
	parent   NodeID
	depth    int32
	fn       FuncID
	lo, hi   int32  // span of Tree.cursors
	example  cursor // the busiest
	inlined  bool
}

func (n *node) hasChildren() bool { return n.total.count > n.ending.count }

func newTree(v *View, inverted bool) *Tree {
	t := &Tree{view: v, inverted: inverted}
	if inverted {
		t.uncalled = v.shape.rowsWithoutCaller()
	}
	t.nodes = []node{{total: v.all(), depth: -1, fn: none}}
	t.children(Root)
	return t
}

// View returns the view that the tree shows.
func (t *Tree) View() *View { return t.view }

// Inverted reports whether a node's children are its callers.
func (t *Tree) Inverted() bool { return t.inverted }

// Node describes a node. Root has the view's total.
func (t *Tree) Node(id NodeID) Node {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.describe(id)
}

func (t *Tree) describe(id NodeID) Node {
	n, v := &t.nodes[id], t.view
	d := Node{
		Parent: n.parent, Depth: int(n.depth), Func: n.fn,
		Total: v.weight(n.total), TotalMs: v.ms(n.total),
		Inlined: n.inlined, HasChildren: n.hasChildren(),
	}
	if id != Root {
		d.Function, d.Category = v.shape.functions.At(n.fn), v.shape.category(n.example.at)
	}
	if !t.inverted {
		d.Self, d.SelfMs = v.weight(n.ending), v.ms(n.ending)
	} else if n.depth == 0 {
		d.Self, d.SelfMs = d.Total, d.TotalMs
	}
	return d
}

// Children returns a node's children, heaviest first and then by name. Those of Root are the
// top rows. The caller must not change the slice.
func (t *Tree) Children(id NodeID) []NodeID {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.children(id)
}

func (t *Tree) children(id NodeID) []NodeID {
	if n := &t.nodes[id]; n.children != nil || !n.hasChildren() {
		return n.children
	}
	var lo, hi int32
	if t.inverted {
		lo, hi = t.climb(id)
	} else {
		lo, hi = t.descend(id)
	}
	children := t.group(id, lo, hi)
	t.nodes[id].children = children
	return children
}

// descend adds a cursor for each sampled row that a node's rows call, and returns their span.
func (t *Tree) descend(id NodeID) (lo, hi int32) {
	s := t.view.shape
	first := len(t.cursors)
	addTopRows := func(row, end int32) {
		for row < end {
			// Only a row that holds a tip can have samples. A transform may leave millions that hold none.
			tip := s.nextTip(row)
			if tip >= end {
				return
			}
			for s.end[row] <= tip || s.fn[row] < 0 {
				row++
			}
			if t.view.sampled(row) {
				t.cursors = append(t.cursors, cursor{at: row})
			}
			row = s.end[row]
		}
	}
	if id == Root {
		addTopRows(0, s.len())
	}
	for _, c := range t.span(id) {
		addTopRows(c.at+1, s.end[c.at])
	}
	return int32(first), int32(len(t.cursors))
}

// climb moves a node's cursors to their callers, and returns the span of those that had one.
func (t *Tree) climb(id NodeID) (lo, hi int32) {
	s := t.view.shape
	if id == Root {
		t.cursors = make([]cursor, 0, len(s.tipRow))
		sums := t.view.before.counts
		for tip, row := range s.tipRow {
			if sums[tip+1] > sums[tip] {
				t.cursors = append(t.cursors, cursor{row, int32(tip)})
			}
		}
		return 0, int32(len(t.cursors))
	}
	span := t.span(id)
	moved := int32(0)
	for i, c := range span {
		c.at = s.caller(c.at)
		if c.at != none {
			span[i], span[moved] = span[moved], c
			moved++
		}
	}
	return t.nodes[id].lo, t.nodes[id].lo + moved
}

func (t *Tree) span(id NodeID) []cursor { return t.cursors[t.nodes[id].lo:t.nodes[id].hi] }

// Path returns the nodes from a top row down to the given one.
func Path(t CallTree, id NodeID) []NodeID {
	var path []NodeID
	for ; id != Root; id = t.Node(id).Parent {
		path = append(path, id)
	}
	slices.Reverse(path)
	return path
}
