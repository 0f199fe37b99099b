package ui

import (
	"context"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/model/analysis"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"

	"tokay/ui/internal/controls"
)

var wholeFlame = analysis.Range{End: 1}

// flameData is a call tree with all that a flame graph needs to show it.
type flameData struct {
	tree     analysis.CallTree
	depth    int
	inverted bool
	empty    string
	ink      func(*theme.Palette, *analysis.FlameBox) color.NRGBA
	tip      func(*analysis.FlameBox) string
	// matches picks out the functions that a search found. It is nil without a search.
	matches func(*analysis.Function) bool
}

// flameGraph draws a call tree, or the comparison of two.
type flameGraph struct {
	chart
	data     flameData
	shown    analysis.Range
	boxes    []analysis.FlameBox
	selected analysis.NodeID
	boxing   *task

	onSelect   func(analysis.NodeID)
	onActivate func()
}

func newFlameGraph(host *controls.Host, boxing *task) *flameGraph {
	f := &flameGraph{shown: wholeFlame, boxing: boxing, onSelect: func(analysis.NodeID) {}, onActivate: func() {}}
	f.window = func() (shown, whole analysis.Range) { return f.shown, wholeFlame }
	f.setWindow = func(shown analysis.Range) {
		f.shown = shown
		f.moved()
	}
	f.init(host, f.paint)
	f.onMoved, f.onPress, f.pane.OnKey = f.fetch, f.click, f.key
	f.pane.OnHover = func(x, y float32) (string, desktop.Cursor) {
		if box := f.boxAt(x, y); box != nil {
			return f.data.tip(box), nil
		}
		return "", nil
	}
	return f
}

func (f *flameGraph) viewport() analysis.Viewport {
	first, last := f.visibleRows(12)
	return analysis.Viewport{Left: f.shown.Start, Right: f.shown.End, MinDepth: first, MaxDepth: last, MinWidth: f.axis().PerUnit()}
}

// show swaps the tree. The boxes are those of a recent viewport, so that nothing flickers.
func (f *flameGraph) show(data flameData, boxes []analysis.FlameBox, selected analysis.NodeID, reveal bool) {
	if f.upward == data.inverted {
		f.upward, f.rows, f.shown = !data.inverted, 0, wholeFlame
	}
	f.data, f.boxes, f.selected = data, boxes, selected
	f.setRows(data.depth)
	f.boxing.stop()
	if reveal {
		f.revealSelected()
	}
	f.moved()
}

func (f *flameGraph) fetch() {
	tree, viewport := f.data.tree, f.viewport()
	if tree == nil {
		return
	}
	f.boxing.follow(func(ctx context.Context) func() {
		boxes, _ := analysis.Flame(ctx, tree, viewport) // It fails only if cancelled.
		return func() {
			f.boxes = boxes
			f.pane.Refresh()
		}
	})
}

func (f *flameGraph) paint(c *paint.Canvas) {
	if len(f.boxes) == 0 {
		c.Message(c.Bounds(), f.data.empty)
	}
	axis := f.axis()
	for i := range f.boxes {
		box := &f.boxes[i]
		area := axis.Box(box.Left, box.Right, f.rowY(box.Depth), paint.BoxHeight)
		if box.Right > axis.Start && box.Left < axis.End && area.Bottom() > 0 && area.Y < axis.Area.H {
			c.ChartBox(area, f.data.ink(c.Palette, box), emphasis(box.ID == f.selected, f.data.matches, box.Function), box.Function.ShortName)
		}
	}
}

func emphasis(selected bool, matches func(*analysis.Function) bool, fn *analysis.Function) paint.Emphasis {
	switch {
	case selected:
		return paint.Selected
	case matches != nil && !matches(fn):
		return paint.Faint
	}
	return paint.Normal
}

func (f *flameGraph) boxAt(x, y float32) *analysis.FlameBox {
	depth, at := f.rowAt(y), f.axis().Value(x)
	for i := range f.boxes {
		if box := &f.boxes[i]; box.Depth == depth && box.Left <= at && at < box.Right {
			return box
		}
	}
	return nil
}

// click selects a box. A double click zooms to it, or out if there is none.
func (f *flameGraph) click(at controls.Press) {
	box := f.boxAt(at.X, at.Y)
	switch {
	case box != nil && at.Double:
		f.setWindow(analysis.Range{Start: box.Left, End: box.Right})
	case at.Double:
		f.setWindow(wholeFlame)
	case box != nil:
		f.selected = box.ID
		f.pane.Refresh()
		f.onSelect(box.ID)
	}
}

func (f *flameGraph) revealSelected() {
	if f.selected == analysis.Root {
		return
	}
	box := analysis.FlameBoxOf(f.data.tree, f.selected)
	if f.revealRow(box.Depth); box.Right <= f.shown.Start || box.Left >= f.shown.End {
		f.shown = panned(f.shown, box.Left-f.shown.Start, wholeFlame)
	}
}

func (f *flameGraph) key(key fyne.KeyName) bool {
	if f.selected == analysis.Root {
		return false
	}
	if key == fyne.KeyReturn {
		f.onActivate()
		return true
	}
	next, ok := neighbour(f.data.tree, f.selected, key, f.upward)
	if ok {
		f.selected = next
		f.revealSelected()
		f.moved()
		f.onSelect(next)
	}
	return ok
}

// neighbour returns where an arrow key leads from a node: to a sibling, the parent or the heaviest child.
func neighbour(tree analysis.CallTree, from analysis.NodeID, key fyne.KeyName, upward bool) (analysis.NodeID, bool) {
	parent := tree.Node(from).Parent
	toChild := fyne.KeyDown
	if upward {
		toChild = fyne.KeyUp
	}
	switch key {
	case fyne.KeyLeft, fyne.KeyRight:
		siblings := tree.Children(parent)
		at := slices.Index(siblings, from) + 1
		if key == fyne.KeyLeft {
			at -= 2
		}
		return siblings[min(max(at, 0), len(siblings)-1)], true
	case toChild:
		children := tree.Children(from)
		if len(children) == 0 {
			return from, true
		}
		return children[0], true
	case fyne.KeyUp, fyne.KeyDown:
		if parent == analysis.Root {
			return from, true
		}
		return parent, true
	}
	return from, false
}
