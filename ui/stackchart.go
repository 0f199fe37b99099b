package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// stackChartView shows one thread's stacks in order of time.
type stackChartView struct {
	sampleView
	chart
	shown   *scene
	boxes   []stackBox
	matches func(*analysis.Function) bool
	boxing  *task
}

// stackBox is a call, which is selected if its node is.
type stackBox struct {
	analysis.StackBox
	selected bool
}

func newStackChartView(p *profilePage) *stackChartView {
	v := &stackChartView{sampleView: sampleView{p}, boxing: p.task("Drawing the stack chart")}
	v.followTimeline(p)
	v.init(p.host, v.paint)
	v.onMoved, v.onPress, v.pane.OnKey = v.fetch, v.click, v.key
	v.pane.OnHover = func(x, y float32) (string, desktop.Cursor) {
		if box := v.boxAt(x, y); box != nil {
			return functionTip(box.Function, box.Category, p.profile) + "\n" + duration(box.Duration()) + " from " + moment(p.profile, box.Start), nil
		}
		return "", nil
	}
	v.pane.OnMenu = func(at controls.Press, onCanvas fyne.Position) {
		if v.boxAt(at.X, at.Y) != nil {
			v.click(at)
			p.showNodeMenu(onCanvas)
		}
	}
	return v
}

func (v *stackChartView) object() fyne.CanvasObject { return v.p.sidebar.beside(v.pane) }
func (v *stackChartView) focus()                    { v.pane.Focus() }

func (v *stackChartView) summary() string {
	threads := v.p.place.filters.Threads
	if len(threads) == 0 {
		return ""
	}
	return joined(v.p.threadsLabel(threads[:1]), "Ctrl+wheel zooms, dragging pans")
}

// boxer returns a function for a worker that finds the boxes now in sight.
func (v *stackChartView) boxer() func(context.Context, *scene, analysis.NodeID) ([]stackBox, error) {
	first, last := v.visibleRows(12)
	window := analysis.ChartWindow{Span: spanOf(v.axis()), MinDepth: first, MaxDepth: last, Width: int(v.axis().Area.W)}
	return func(ctx context.Context, s *scene, selected analysis.NodeID) ([]stackBox, error) {
		if len(s.query.Threads) == 0 {
			return nil, nil
		}
		window.Thread = s.query.Threads[0]
		found, err := s.view.StackChart(ctx, window)
		boxes, wanted := make([]stackBox, len(found)), s.tree.Node(selected)
		for i, box := range found {
			if boxes[i].StackBox = box; box.Function == wanted.Function && box.Depth == wanted.Depth {
				node, _ := s.tree.Find(box.Anchor)
				boxes[i].selected = node == selected
			}
		}
		return boxes, err
	}
}

func (v *stackChartView) plan(*question) builder {
	findBoxes := v.boxer()
	return func(ctx context.Context, s *scene) (func(), error) {
		depth, err := s.view.Depth(ctx)
		if err != nil {
			return nil, err
		}
		boxes, err := findBoxes(ctx, s, s.node)
		return func() {
			v.shown, v.boxes, v.matches = s, boxes, searchMatcher(s.query.Search)
			v.boxing.stop()
			v.setRows(depth)
			if v.pane.Refresh(); s.reveal && s.node != analysis.Root {
				v.revealRow(s.tree.Node(s.node).Depth)
				v.fetch()
			}
		}, err
	}
}

func (v *stackChartView) fetch() {
	s := v.shown
	if s == nil {
		return
	}
	findBoxes, selected := v.boxer(), s.node
	v.boxing.follow(func(ctx context.Context) func() {
		boxes, _ := findBoxes(ctx, s, selected) // It fails only if cancelled.
		return func() {
			v.boxes = boxes
			v.pane.Refresh()
		}
	})
}

func (v *stackChartView) paint(c *paint.Canvas) {
	if len(v.boxes) == 0 && v.shown != nil {
		c.Message(v.body(), v.shown.whyEmpty())
	}
	axis, categories := v.axis(), v.p.profile.Categories
	c.Within(v.body(), func() {
		for i := range v.boxes {
			box := &v.boxes[i]
			area := axis.Box(box.Start, box.End, v.rowY(box.Depth), paint.BoxHeight)
			if box.End > axis.Start && box.Start < axis.End && area.Bottom() > 0 && area.Y < axis.Area.H {
				c.ChartBox(area, c.Category(categories[box.Category].Color), emphasis(box.selected, v.matches, box.Function), box.Function.ShortName)
			}
		}
	})
	v.paintRuler(c, v.p.profile.Meta.Start)
}

func (v *stackChartView) boxAt(x, y float32) *stackBox {
	depth, time := v.rowAt(y), v.axis().Value(x)
	for i := range v.boxes {
		if box := &v.boxes[i]; y >= v.top && box.Depth == depth && box.Start <= time && time < box.End {
			return box
		}
	}
	return nil
}

// click selects a call's node. A double click zooms to the call, or out if there is none.
func (v *stackChartView) click(at controls.Press) {
	box := v.boxAt(at.X, at.Y)
	switch {
	case box != nil && at.Double:
		v.p.markRange(box.Range)
	case at.Double:
		v.p.clearRange()
	case box != nil && v.shown == v.p.scene:
		node, _ := v.shown.tree.Find(box.Anchor)
		v.pick(node)
	}
}

func (v *stackChartView) pick(node analysis.NodeID) {
	if node != analysis.Root {
		v.p.pick(node)
		v.moved()
	}
}

func (v *stackChartView) key(key fyne.KeyName) bool {
	s := v.shown
	if s != v.p.scene || s.function() == nil {
		return false
	}
	if key == fyne.KeyReturn {
		v.p.code.open(sourceListing)
		return true
	}
	next, ok := neighbour(s.tree, s.node, key, false)
	if ok {
		v.revealRow(s.tree.Node(next).Depth)
		v.pick(next)
	}
	return ok
}
