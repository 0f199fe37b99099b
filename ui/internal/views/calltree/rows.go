package calltree

import (
	"context"

	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/table"
	"tokay/ui/internal/view"
)

// rowsBefore is the table as it was when a new tree was asked for. A worker uses it to open the same
// rows in the new tree, and to scroll so that the row at which the user is looking does not move.
type rowsBefore struct {
	result *view.Result // nil before the first
	wanted []analysis.Anchor

	outline     *table.Outline
	edits       int
	copyOutline func() *table.Outline
	// keepAll is set if every row on show should be on show afterwards, and not only the wanted ones.
	keepAll bool

	topRow int
	// steadyNode is to stay where it is, steadyLine rows below the top. It may be table.None.
	steadyNode int32
	steadyLine int
}

func (v *treeView) captureRows(request *view.Request) rowsBefore {
	outline := v.table.Outline()
	before := rowsBefore{
		result:      v.shown,
		wanted:      v.wanted,
		outline:     outline,
		edits:       outline.Edits(),
		copyOutline: outline.Copy(),
		topRow:      v.table.TopRow(),
	}
	before.keepAll = before.edits > 0 || continuesFrom(request, v.shown)

	steadyRow := before.topRow
	if v.table.OnScreen(v.table.SelectedRow()) {
		steadyRow = v.table.SelectedRow()
	}
	before.steadyNode = v.table.NodeAt(steadyRow)
	before.steadyLine = steadyRow - before.topRow
	return before
}

// continuesFrom reports whether the rows that were opened for an earlier result should stay open
// although the user did not open them. They should if the user has picked one, or if names have changed.
func continuesFrom(request *view.Request, earlier *view.Result) bool {
	selection := request.State.Selection
	if earlier == nil || !selection.Anchored {
		return false
	}
	newlyPicked := selection.Picked && selection != earlier.State.Selection
	renamed := request.Snapshot.Analyzer != earlier.Snapshot.Analyzer
	return newlyPicked || renamed
}

// editedSince reports whether the user has opened or closed a row since the rows were captured.
func (b *rowsBefore) editedSince(list *table.Table) bool {
	return list.Outline() == b.outline && b.outline.Edits() != b.edits
}

// wantedRows returns an anchor for each row that should be on show in the new tree.
func (b *rowsBefore) wantedRows(ctx context.Context) []analysis.Anchor {
	if !b.keepAll {
		return b.wanted
	}
	var anchors []analysis.Anchor
	outline := b.copyOutline()
	for row := 0; row < outline.Len() && ctx.Err() == nil; row++ {
		node := outline.Node(row)
		// A root is always on show, and an open row is implied by its children.
		if outline.Depth(row) > 0 && !outline.IsOpen(node) {
			anchors = append(anchors, b.result.Tree.Anchor(analysis.NodeID(node)))
		}
	}
	return anchors
}

// topRowIn returns the row of the new outline to scroll to, so that the steady node keeps its line.
func (b *rowsBefore) topRowIn(result *view.Result, outline *table.Outline) int {
	if b.steadyNode == table.None {
		return 0
	}
	anchor := b.result.Tree.Anchor(analysis.NodeID(b.steadyNode))
	node, _ := result.Tree.Find(anchor)
	return max(0, outline.Row(int32(node))-b.steadyLine)
}

// openRows returns an outline that shows the selected node, and each wanted one that the tree has.
func openRows(ctx context.Context, result *view.Result, wanted []analysis.Anchor) *table.Outline {
	var open table.NodeSet
	cells.OpenAbove(&open, result.Tree, result.Node)
	cells.OpenAbove(&open, result.Tree, result.HeaviestLeaf)
	for i := 0; i < len(wanted) && ctx.Err() == nil; i++ {
		node, _ := result.Tree.Find(wanted[i])
		cells.OpenAbove(&open, result.Tree, node)
	}
	return cells.Outline(result.Tree, open)
}
