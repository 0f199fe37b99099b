package diff

import (
	"cmp"
	"slices"
	"sync"

	"tokay/model/analysis"
)

// Tree lays two call trees over each other. It is an analysis.CallTree whose weights are the
// mean of both sides, so that a flame graph has room for calls that only one side makes.
// Node.Func numbers the matched functions, and points into no table. Node.Total and Node.Self
// are in the comparison's unit, and the node's separate durations are not set.
type Tree struct {
	comparison *Comparison
	sides      [2]*analysis.Tree

	mu    sync.Mutex
	nodes []node
}

type node struct {
	analysis.Node
	members     [2][]analysis.NodeID // the nodes of each side that it stands for
	self, total [2]float64
	children    []analysis.NodeID
}

// Tree returns the merged call tree, or the inverted one. The first call is work for a worker.
func (c *Comparison) Tree(inverted bool) *Tree {
	if inverted {
		return c.inverted()
	}
	return c.forward()
}

func newTree(c *Comparison, inverted bool) *Tree {
	t := &Tree{comparison: c, nodes: make([]node, 1)}
	for i := range c.sides {
		t.sides[i] = c.sides[i].view.Tree(inverted)
		t.absorb(analysis.Root, i, analysis.Root, t.sides[i].Node(analysis.Root))
	}
	t.nodes[analysis.Root].Depth = -1
	t.Children(analysis.Root)
	return t
}

// absorb adds one side's node to a merged one.
func (t *Tree) absorb(into analysis.NodeID, side int, id analysis.NodeID, member analysis.Node) {
	n, s := &t.nodes[into], &t.comparison.sides[side]
	n.members[side] = append(n.members[side], id)
	self, total := s.sizes(member.Weights())
	n.self[side] += self
	n.total[side] += total
	n.Self += self * s.factor / 2
	n.Total += total * s.factor / 2
	n.HasChildren = n.HasChildren || member.HasChildren
	n.Inlined = n.Inlined && member.Inlined
	if into != analysis.Root && len(n.members[side]) == 1 {
		n.Function = t.comparison.functions[s.groupOf[member.Func]]
		n.Category = s.category[member.Category]
	}
}

// Node describes a node.
func (t *Tree) Node(id analysis.NodeID) analysis.Node {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.nodes[id].Node
}

// Change returns a node's figures on both sides.
func (t *Tree) Change(id analysis.NodeID) (self, total Change) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.comparison.change(t.nodes[id].self), t.comparison.change(t.nodes[id].total)
}

// Children returns a node's children, heaviest first. The caller must not change the slice.
func (t *Tree) Children(id analysis.NodeID) []analysis.NodeID {
	t.mu.Lock()
	defer t.mu.Unlock()
	parent := t.nodes[id]
	if parent.children != nil || !parent.HasChildren {
		return parent.children
	}
	var children []analysis.NodeID
	childOf := map[int32]analysis.NodeID{}
	for side, tree := range t.sides {
		for _, member := range parent.members[side] {
			for _, called := range tree.Children(member) {
				call := tree.Node(called)
				group := t.comparison.sides[side].groupOf[call.Func]
				if childOf[group] == analysis.Root {
					childOf[group] = analysis.NodeID(len(t.nodes))
					children = append(children, childOf[group])
					t.nodes = append(t.nodes, node{Node: analysis.Node{
						Parent:  id,
						Depth:   parent.Depth + 1,
						Func:    analysis.FuncID(group),
						Inlined: true,
					}})
				}
				t.absorb(childOf[group], side, called, call)
			}
		}
	}
	slices.SortStableFunc(children, func(a, b analysis.NodeID) int {
		return cmp.Compare(t.nodes[b].Total, t.nodes[a].Total)
	})
	t.nodes[id].children = children
	return children
}
