package table

import (
	"context"
	"slices"
)

// Tree is a hierarchy of nodes with small numbers. The children of None are its roots.
type Tree interface {
	Children(node int32) []int32
	HasChildren(node int32) bool
}

type row struct{ node, depth int32 }

// Outline is the rows of a tree whose open nodes show their children, or of a flat list.
// One can be built on a worker and then handed to a Table.
type Outline struct {
	tree   Tree // nil for a list
	length int  // of a list
	rows   []row
	open   NodeSet
	edits  int
}

// List returns the rows of a flat list, whose nodes are their positions.
func List(length int) *Outline { return &Outline{length: length} }

// NewOutline returns the rows of a tree with some nodes open. It takes over the set.
func NewOutline(tree Tree, open NodeSet) *Outline {
	o := &Outline{tree: tree, open: open}
	o.rows = o.below(row{None, -1})
	return o
}

// Len returns the number of rows.
func (o *Outline) Len() int { return o.length + len(o.rows) }

// Node returns a row's node.
func (o *Outline) Node(at int) int32 {
	if o.tree == nil {
		return int32(at)
	}
	return o.rows[at].node
}

// Depth returns how many ancestors a row has.
func (o *Outline) Depth(at int) int {
	if o.tree == nil {
		return 0
	}
	return int(o.rows[at].depth)
}

// Row returns where a node is shown, or None.
func (o *Outline) Row(node int32) int {
	return slices.IndexFunc(o.rows, func(r row) bool { return r.node == node })
}

// IsOpen reports whether a node shows its children.
func (o *Outline) IsOpen(node int32) bool { return o.open.Has(node) }

// Copy returns a function that makes a copy of the outline as it is now. Calling
// that is the slow part, and may be left to a worker.
func (o *Outline) Copy() func() *Outline {
	tree, length, open := o.tree, o.length, slices.Clone(o.open)
	return func() *Outline {
		if tree == nil {
			return List(length)
		}
		return NewOutline(tree, open)
	}
}

// OpenAll returns a function for a worker that makes a copy of a tree's outline in which
// all under a node is open.
func (o *Outline) OpenAll(top int32) func(context.Context) *Outline {
	tree, open, edits := o.tree, slices.Clone(o.open), o.edits
	return func(ctx context.Context) *Outline {
		for pending := []int32{top}; len(pending) > 0 && ctx.Err() == nil; {
			node := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; tree.HasChildren(node) {
				open.Add(node)
				pending = append(pending, tree.Children(node)...)
			}
		}
		opened := NewOutline(tree, open)
		opened.edits = edits + 1
		return opened
	}
}

// Edits counts the times that a row was opened or closed.
func (o *Outline) Edits() int { return o.edits }

// Open shows a row's children, and those of its descendants that were left open.
func (o *Outline) Open(at int) {
	if node := o.Node(at); o.tree != nil && !o.open.Has(node) && o.tree.HasChildren(node) {
		o.open.Add(node)
		o.rows = slices.Insert(o.rows, at+1, o.below(o.rows[at])...)
		o.edits++
	}
}

// Close hides a row's descendants.
func (o *Outline) Close(at int) {
	end := at + 1
	for end < len(o.rows) && o.rows[end].depth > o.rows[at].depth {
		end++
	}
	o.open.remove(o.rows[at].node)
	o.rows = slices.Delete(o.rows, at+1, end)
	o.edits++
}

// parentRow returns a root's own row.
func (o *Outline) parentRow(at int) int {
	for above := at - 1; above >= 0 && o.Depth(at) > 0; above-- {
		if o.rows[above].depth < o.rows[at].depth {
			return above
		}
	}
	return at
}

// below lists the shown descendants of a row. It keeps its own stack, as trees can be very deep.
func (o *Outline) below(top row) (rows []row) {
	pending := [][]int32{o.tree.Children(top.node)}
	for len(pending) > 0 {
		siblings := &pending[len(pending)-1]
		if len(*siblings) == 0 {
			pending = pending[:len(pending)-1]
			continue
		}
		node := (*siblings)[0]
		*siblings = (*siblings)[1:]
		rows = append(rows, row{node, top.depth + int32(len(pending))})
		if o.open.Has(node) {
			pending = append(pending, o.tree.Children(node))
		}
	}
	return rows
}

// NodeSet is a set of nodes, one bit each.
type NodeSet []uint64

// Has reports whether a node is in the set.
func (s NodeSet) Has(node int32) bool {
	return node >= 0 && int(node/64) < len(s) && s[node/64]&(1<<(node%64)) != 0
}

// Add puts a node in the set.
func (s *NodeSet) Add(node int32) {
	if missing := int(node/64) + 1 - len(*s); missing > 0 {
		*s = append(*s, make(NodeSet, missing)...)
	}
	(*s)[node/64] |= 1 << (node % 64)
}

func (s NodeSet) remove(node int32) {
	if s.Has(node) {
		s[node/64] &^= 1 << (node % 64)
	}
}
