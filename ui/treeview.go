package ui

import (
	"context"

	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/ui/internal/table"
)

// nodeTree lets a table show a call tree.
type nodeTree struct{ analysis.CallTree }

func (t nodeTree) Children(node int32) []int32 {
	children := t.CallTree.Children(max(analysis.NodeID(node), analysis.Root))
	nodes := make([]int32, len(children))
	for i, child := range children {
		nodes[i] = int32(child)
	}
	return nodes
}

func (t nodeTree) HasChildren(node int32) bool { return t.Node(analysis.NodeID(node)).HasChildren }

// openAbove opens a node's ancestors, up to the first that is open already.
func openAbove(open *table.NodeSet, tree analysis.CallTree, node analysis.NodeID) {
	for node != analysis.Root {
		if node = tree.Node(node).Parent; open.Has(int32(node)) {
			return
		}
		open.Add(int32(node))
	}
}

// enableOpenAll lets "*" open a whole subtree, which is left to a worker since it can hold millions of nodes.
func enableOpenAll(list *table.Table, opening *task) {
	list.OnOpenAll = func(top int32) {
		before, openAll := list.Outline(), list.Outline().OpenAll(top)
		opening.start(func(ctx context.Context) func() {
			after := openAll(ctx)
			return func() {
				if list.Outline() == before {
					list.SetOutline(after)
				}
			}
		})
	}
}

// sampleView is what the views of samples have in common.
type sampleView struct{ p *profilePage }

func (v sampleView) bar() (left, right []fyne.CanvasObject) {
	return v.p.filters.frames, v.p.filters.searchBox
}

// treeView is the call tree or the inverted tree.
type treeView struct {
	sampleView
	inverted bool
	table    *table.Table
	shown    *scene
	// rows marks each row that the user had on show when they last opened or closed one. Keeping
	// these, and not the rows of each later scene, brings back a branch that a range had hidden.
	rows []analysis.Anchor
}

func newTreeView(p *profilePage, inverted bool) *treeView {
	v := &treeView{sampleView: sampleView{p}, inverted: inverted}
	v.table = p.newTable("tree",
		table.Column{Title: "Total", Width: 78, Right: true, Tip: "The share of all samples in view, callees included"},
		table.Column{Title: "Samples", Width: 76, Right: true, Tip: "In this function and all that it calls"},
		table.Column{Title: "Self", Width: 72, Right: true, Tip: "In this function itself"},
		table.Column{Title: "Function"}, table.Column{Title: "Library", Width: 170})
	v.table.OnSelect = func(node int32) {
		if v.shown == p.scene {
			p.pick(analysis.NodeID(node))
		}
	}
	v.table.OnActivate = func(int32) { p.code.open(sourceListing) }
	v.table.OnContext = func(_ int32, at fyne.Position) { p.showNodeMenu(at) }
	enableOpenAll(v.table, p.task("Opening every row"))
	return v
}

func (v *treeView) object() fyne.CanvasObject { return v.p.sidebar.beside(v.table.Pane) }
func (v *treeView) focus()                    { v.table.Focus() }
func (v *treeView) list() *table.Table        { return v.table }

func (v *treeView) plan(asked *question) builder {
	asked.inverted = v.inverted
	before, outline, rows := v.shown, v.table.Outline(), v.rows
	edits, copyOutline := outline.Edits(), outline.Copy()
	// The row that stays where it is on screen: the selected one if that is in sight.
	steadyRow := v.table.TopRow()
	if v.table.OnScreen(v.table.SelectedRow()) {
		steadyRow = v.table.SelectedRow()
	}
	steady, oldTop := v.table.NodeAt(steadyRow), v.table.TopRow()
	keepAll := edits > 0 || before != nil && asked.place.anchored && asked.buildsOn(&before.question)
	return func(ctx context.Context, s *scene) (func(), error) {
		if keepAll {
			rows = anchorsOf(ctx, before.tree, copyOutline())
		}
		fresh := reopen(ctx, s, rows)
		selected, top := fresh.Row(int32(s.node)), 0
		if steady != table.None {
			node, _ := s.tree.Find(before.tree.Anchor(analysis.NodeID(steady)))
			top = max(0, fresh.Row(int32(node))-(steadyRow-oldTop))
		}
		return func() {
			if v.table.Outline() == outline && outline.Edits() != edits {
				v.p.compute() // A row was opened meanwhile.
				return
			}
			v.rows = rows
			v.show(s, fresh, selected, top+v.table.TopRow()-oldTop) // The user may have scrolled meanwhile.
		}, ctx.Err()
	}
}

// buildsOn reports whether the rows that were opened for an earlier question should stay
// open although the user did not open them: they have picked one, or only names have changed.
func (q *question) buildsOn(before *question) bool {
	picked := q.place.picked && (!before.place.picked || q.place.anchor != before.place.anchor)
	return picked || q.snapshot.Analyzer != before.snapshot.Analyzer
}

func anchorsOf(ctx context.Context, tree *analysis.Tree, outline *table.Outline) (anchors []analysis.Anchor) {
	for row := 0; row < outline.Len() && ctx.Err() == nil; row++ {
		// An open row is implied by its children.
		if node := outline.Node(row); outline.Depth(row) > 0 && !outline.IsOpen(node) {
			anchors = append(anchors, tree.Anchor(analysis.NodeID(node)))
		}
	}
	return anchors
}

// reopen shows the selected node and each of the anchored ones that the scene has.
func reopen(ctx context.Context, s *scene, anchors []analysis.Anchor) *table.Outline {
	var open table.NodeSet
	openAbove(&open, s.tree, s.node)
	openAbove(&open, s.tree, s.leaf)
	for i := 0; i < len(anchors) && ctx.Err() == nil; i++ {
		node, _ := s.tree.Find(anchors[i])
		openAbove(&open, s.tree, node)
	}
	return table.NewOutline(nodeTree{s.tree}, open)
}

func (v *treeView) show(s *scene, outline *table.Outline, selected, top int) {
	v.shown, v.table.Empty = s, s.whyEmpty()
	v.table.Columns[1].Title, v.table.Columns[2].Title = weightTitles(s.view.Unit())
	v.table.SetRows(outline, treeCells(s), selected)
	v.table.SetTopRow(top)
	if s.reveal && selected != table.None {
		v.table.Reveal(selected, 4)
	}
}

func treeCells(s *scene) table.Cells {
	total, categories := s.view.Total(), s.snapshot.Profile.Categories
	return func(id int32, column int) table.Cell {
		node := s.tree.Node(analysis.NodeID(id))
		switch column {
		case 0:
			return shareCell(node.Total, total)
		case 1:
			return figureCell(node.Total)
		case 2:
			return figureCell(node.Self)
		case 3:
			return functionCell(swatch(categories, node.Category), node.Function, node.Inlined)
		}
		return dimCell(origin(node.Function))
	}
}
