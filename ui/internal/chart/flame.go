package chart

import (
	"context"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/task"
	"tokay/ui/internal/theme"
)

// ScrollMargin is how many rows beyond those in sight a chart should find boxes for.
const ScrollMargin = 12

// wholeFlame is the horizontal axis of a flame graph, on which a box's width is its share of the total.
var wholeFlame = analysis.Range{End: 1}

// FlameData is a call tree with all that a flame graph needs to show it.
type FlameData struct {
	Tree     analysis.CallTree
	Depth    int
	Inverted bool
	// WhyEmpty is shown if the tree has no nodes.
	WhyEmpty string
	Ink      func(*theme.Palette, *analysis.FlameBox) color.NRGBA
	Label    func(*analysis.Function) paint.Span
	Tip      func(*analysis.FlameBox) string
	Search   *Search
	// Boxes are those of a recent Viewport. They are shown at once, so that nothing flickers.
	Boxes    []analysis.FlameBox
	Selected analysis.NodeID
}

// Flame draws a call tree, or the comparison of two, as a flame graph.
type Flame struct {
	*Chart
	// OnSelect is called when the user selects a node, and OnActivate when they press Enter on it.
	OnSelect   func(analysis.NodeID)
	OnActivate func()
	// OnBoxes, if set, is given the boxes whenever others have been found.
	OnBoxes func([]analysis.FlameBox)

	data   FlameData
	shown  analysis.Range
	layout *task.Task
}

// NewFlame returns an empty flame graph. The task finds the boxes that come into sight.
func NewFlame(host *controls.Host, layout *task.Task) *Flame {
	f := &Flame{shown: wholeFlame, layout: layout, OnSelect: func(analysis.NodeID) {}, OnActivate: func() {}}
	f.Chart = New(host, f, f.paint)
	f.OnMoved = f.findBoxes
	f.OnClick = f.Click
	f.Pane.OnKey = f.key
	f.Pane.OnHover = f.hover
	return f
}

// Range implements Extent.
func (f *Flame) Range() (shown, whole analysis.Range) { return f.shown, wholeFlame }

// SetRange implements Extent.
func (f *Flame) SetRange(shown analysis.Range) {
	f.shown = shown
	f.Moved()
}

// Viewport returns the part of the graph for which boxes are needed now.
func (f *Flame) Viewport() analysis.Viewport {
	first, last := f.VisibleRows(ScrollMargin)
	return analysis.Viewport{
		Left:     f.shown.Start,
		Right:    f.shown.End,
		MinDepth: first,
		MaxDepth: last,
		MinWidth: f.Axis().PerUnit(),
	}
}

// Show replaces the tree. With reveal, it scrolls to the selected node.
func (f *Flame) Show(data FlameData, reveal bool) {
	upward := !data.Inverted
	if f.upward != upward {
		f.upward = upward
		f.rows = 0
		f.shown = wholeFlame
	}
	f.data = data
	f.SetRows(data.Depth)
	f.layout.Stop()
	if reveal {
		f.revealSelected()
	}
	f.Moved()
}

func (f *Flame) findBoxes() {
	tree := f.data.Tree
	if tree == nil {
		return
	}
	viewport := f.Viewport()
	f.layout.StartWhenFree(func(ctx context.Context) (func(), error) {
		boxes, err := analysis.Flame(ctx, tree, viewport)
		return func() {
			f.data.Boxes = boxes
			f.Pane.Refresh()
			if f.OnBoxes != nil {
				f.OnBoxes(boxes)
			}
		}, err
	})
}

func (f *Flame) paint(canvas *paint.Canvas) {
	if len(f.data.Boxes) == 0 {
		canvas.Message(canvas.Bounds(), f.data.WhyEmpty)
	}
	axis := f.Axis()
	for i := range f.data.Boxes {
		box := &f.data.Boxes[i]
		area, inSight := f.BoxArea(axis, box.Left, box.Right, box.Depth)
		if inSight {
			emphasis := f.data.Search.Emphasis(box.Function, box.ID == f.data.Selected)
			label := func() paint.Span { return f.data.Label(box.Function) }
			canvas.CallBox(area, f.data.Ink(canvas.Palette, box), emphasis, label)
		}
	}
}

// BoxAt returns the box at a point of the pane, or nil.
func (f *Flame) BoxAt(x, y float32) *analysis.FlameBox {
	depth := f.RowAt(y)
	share := f.Axis().Value(x)
	for i := range f.data.Boxes {
		box := &f.data.Boxes[i]
		if box.Depth == depth && box.Left <= share && share < box.Right {
			return box
		}
	}
	return nil
}

func (f *Flame) hover(x, y float32) (string, desktop.Cursor) {
	box := f.BoxAt(x, y)
	if box == nil {
		return "", nil
	}
	return f.data.Tip(box), nil
}

// Click selects a box. A double click zooms to the box, or zooms out if there is none.
func (f *Flame) Click(at controls.Press) {
	box := f.BoxAt(at.X, at.Y)
	switch {
	case box != nil && at.Double:
		f.SetRange(analysis.Range{Start: box.Left, End: box.Right})
	case at.Double:
		f.SetRange(wholeFlame)
	case box != nil:
		f.data.Selected = box.ID
		f.Pane.Refresh()
		f.OnSelect(box.ID)
	}
}

func (f *Flame) revealSelected() {
	if f.data.Selected == analysis.Root {
		return
	}
	box := analysis.FlameBoxOf(f.data.Tree, f.data.Selected)
	f.RevealRow(box.Depth)
	if box.Right <= f.shown.Start || box.Left >= f.shown.End {
		f.shown = Shifted(f.shown, box.Left-f.shown.Start, wholeFlame)
	}
}

func (f *Flame) key(key fyne.KeyName) bool {
	if f.data.Selected == analysis.Root {
		return false
	}
	if key == fyne.KeyReturn {
		f.OnActivate()
		return true
	}
	next, isArrow := Neighbour(f.data.Tree, f.data.Selected, key, f.upward)
	if !isArrow {
		return false
	}
	f.data.Selected = next
	f.revealSelected()
	f.Moved()
	f.OnSelect(next)
	return true
}
