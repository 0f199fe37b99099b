package cells

import (
	"context"

	"tokay/model/analysis"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
)

// Outline returns the rows of a call tree in which some nodes are open. It takes over the set.
func Outline(tree analysis.CallTree, open table.NodeSet) *table.Outline {
	return table.NewOutline(tableTree{tree}, open)
}

// tableTree lets a table show a call tree.
type tableTree struct{ tree analysis.CallTree }

func (t tableTree) Children(node int32) []int32 {
	parent := analysis.NodeID(node)
	if node == table.None {
		parent = analysis.Root
	}
	children := t.tree.Children(parent)
	nodes := make([]int32, len(children))
	for i, child := range children {
		nodes[i] = int32(child)
	}
	return nodes
}

func (t tableTree) HasChildren(node int32) bool {
	return t.tree.Node(analysis.NodeID(node)).HasChildren
}

// OpenAbove adds a node's ancestors to a set of open nodes, up to the first that is open already.
func OpenAbove(open *table.NodeSet, tree analysis.CallTree, node analysis.NodeID) {
	for node != analysis.Root {
		node = tree.Node(node).Parent
		if open.Has(int32(node)) {
			return
		}
		open.Add(int32(node))
	}
}

// EnableOpenAll lets "*" open a whole subtree of a table. That is left to a task, because a subtree
// can hold millions of nodes. Call it on the UI goroutine.
func EnableOpenAll(list *table.Table, opening *task.Task) {
	list.OnOpenAll = func(top int32) {
		before := list.Outline()
		openAll := before.OpenAll(top)
		opening.Start(func(ctx context.Context) (func(), error) {
			after := openAll(ctx)
			return func() {
				if list.Outline() == before {
					list.SetOutline(after)
				}
			}, nil
		})
	}
}
