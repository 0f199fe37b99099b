package analysis

import (
	"context"
	"errors"
)

// checkEvery is how many steps a long loop takes between looks at its context.
const checkEvery = 1 << 14

// SkipChildren is returned by Walk's visitor to leave out what lies under a node.
var SkipChildren = errors.New("skip this node's children") //nolint:revive,staticcheck // named like fs.SkipDir

// Walk visits every node of the tree or inverted tree, depth first and heaviest first, until
// the visitor fails. It keeps only the current path in memory, so Node.Parent means nothing.
func (v *View) Walk(ctx context.Context, inverted bool, visit func(Node) error) error {
	t := newTree(v, inverted)
	return t.walk(ctx, func(id NodeID) error { return visit(t.describe(id)) })
}

// Stacks visits each distinct stack with its weight, until the visitor fails. Functions come
// root first, or leaf first if inverted, in a slice that is used again for the next stack.
func (v *View) Stacks(ctx context.Context, inverted bool, visit func(stack []FuncID, weight float64) error) error {
	t := newTree(v, inverted)
	var stack []FuncID
	return t.walk(ctx, func(id NodeID) error {
		n := &t.nodes[id]
		if stack = append(stack[:n.depth], n.fn); n.ending.count == 0 {
			return nil
		}
		return visit(stack, v.weight(n.ending))
	})
}

// walk uses up the tree: it forgets each node's descendants once they have been visited.
func (t *Tree) walk(ctx context.Context, visit func(NodeID) error) error {
	type level struct {
		rest           []NodeID
		nodes, cursors int // how many there were when the level was opened
	}
	levels := []level{{t.children(Root), len(t.nodes), len(t.cursors)}}
	for step := 0; len(levels) > 0; step++ {
		if step%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		top := &levels[len(levels)-1]
		if len(top.rest) == 0 {
			levels = levels[:len(levels)-1]
			continue
		}
		id := top.rest[0]
		top.rest, t.nodes, t.cursors = top.rest[1:], t.nodes[:top.nodes], t.cursors[:top.cursors]
		if err := visit(id); err == nil {
			children := t.children(id)
			levels = append(levels, level{children, len(t.nodes), len(t.cursors)})
		} else if !errors.Is(err, SkipChildren) {
			return err
		}
	}
	return nil
}

// eachRowByDepth visits, in preorder, each shown row that has samples under it.
func (v *View) eachRowByDepth(ctx context.Context, visit func(row int32, depth int, total amount)) error {
	var ends []int32
	for s, row, step := v.shape, int32(0), 0; row < s.len(); row, step = row+1, step+1 {
		if step%checkEvery == 0 && ctx.Err() != nil {
			break
		}
		if total := v.total(row); total.count == 0 {
			row = s.end[row] - 1
		} else if s.fn[row] >= 0 {
			for len(ends) > 0 && ends[len(ends)-1] <= row {
				ends = ends[:len(ends)-1]
			}
			visit(row, len(ends), total)
			ends = append(ends, s.end[row])
		}
	}
	return ctx.Err()
}

// Depth counts the frames of the view's deepest stack, and so the rows of its charts.
func (v *View) Depth(ctx context.Context) (int, error) {
	deepest := 0
	err := v.eachRowByDepth(ctx, func(_ int32, depth int, _ amount) { deepest = max(deepest, depth+1) })
	return deepest, err
}
