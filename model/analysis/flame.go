package analysis

import (
	"context"
	"math"
)

// Viewport is the visible part of a flame graph, whose whole width runs from 0 to 1.
type Viewport struct {
	Left, Right        float64
	MinDepth, MaxDepth int     // both included
	MinWidth           float64 // narrower boxes are left out, with all that is under them
}

// FlameBox is one node's place in a flame graph.
type FlameBox struct {
	ID NodeID
	Node
	Left, Right float64
}

// Flame returns the boxes that a viewport shows, parents first and the heaviest leftmost.
// It opens only the nodes that it draws.
func Flame(ctx context.Context, t CallTree, view Viewport) ([]FlameBox, error) {
	var boxes []FlameBox
	pending := []FlameBox{flameRoot(t)}
	for step := 0; len(pending) > 0; step++ {
		if step%checkEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		parent := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		eachFlameChild(t, &parent, func(box FlameBox) bool {
			if box.Left >= view.Right || box.Right-box.Left < view.MinWidth {
				return false
			}
			if box.Right > view.Left && box.Depth >= view.MinDepth {
				boxes = append(boxes, box)
			}
			if box.Right > view.Left && box.Depth < view.MaxDepth && box.HasChildren {
				pending = append(pending, box)
			}
			return true
		})
	}
	return boxes, nil
}

// FlameBoxOf returns one node's box, to zoom or scroll to it.
func FlameBoxOf(t CallTree, id NodeID) FlameBox {
	box := flameRoot(t)
	for _, step := range Path(t, id) {
		parent := box
		eachFlameChild(t, &parent, func(child FlameBox) bool {
			box = child
			return child.ID != step
		})
	}
	return box
}

func flameRoot(t CallTree) FlameBox { return FlameBox{ID: Root, Node: t.Node(Root), Right: 1} }

// eachFlameChild lays a box's children out from its left. Their widths follow their durations, or their
// weights if they have none. Where both signs cancel out in the parent, they are cut off at its right.
func eachFlameChild(t CallTree, parent *FlameBox, visit func(FlameBox) bool) {
	timed := parent.TotalMs != 0
	size := func(node *Node) float64 {
		if timed {
			return math.Abs(node.TotalMs)
		}
		return math.Abs(node.Total)
	}
	scale := 0.0
	if size(&parent.Node) != 0 {
		scale = (parent.Right - parent.Left) / size(&parent.Node)
	}
	left := parent.Left
	for _, id := range t.Children(parent.ID) {
		node := t.Node(id)
		right := min(parent.Right, left+size(&node)*scale)
		if !visit(FlameBox{id, node, left, right}) {
			return
		}
		left = right
	}
}
