// Package stackchart is the Stack Chart view, which shows one thread's stacks in order of time.
// Like every view, it reaches the page only through view.Host.
package stackchart

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
)

// Spec describes the view.
var Spec = view.Spec{
	ID: "stack-chart", Title: "Stack Chart", HasNodes: true, Searchable: true, NeedsTimes: true, New: newStackView,
}

type stackView struct {
	host   view.Host
	chart  *chart.Chart
	object fyne.CanvasObject
	layout *task.Task

	shown  *view.Result
	boxes  []box
	search *chart.Search
}

// box is one call. It is selected if its call node is.
type box struct {
	analysis.StackBox
	selected bool
}

func newStackView(host view.Host) view.View {
	v := &stackView{host: host, layout: host.Task("Drawing the stack chart")}
	v.chart = chart.NewOnTimeline(host, v.paint)
	v.chart.OnMoved = v.updateBoxes
	v.chart.OnClick = v.click
	v.chart.Pane.OnKey = v.key
	v.chart.Pane.OnHover = v.hover
	v.chart.Pane.OnMenu = v.showMenu
	v.object = host.TimeAxes().Join(v.chart.Pane, v.chart.Axis)
	return v
}

func (v *stackView) Object() fyne.CanvasObject    { return v.object }
func (v *stackView) Focus()                       { v.chart.Pane.Focus() }
func (v *stackView) TimeAxis() (paint.Axis, bool) { return v.chart.Axis(), true }

func (v *stackView) Summary() string {
	threads := v.host.State().Filters.Threads
	if len(threads) == 0 {
		return ""
	}
	thread := report.ThreadsLabel(v.host.Snapshot().Profile, threads[:1])
	return report.Joined(thread, "Ctrl+wheel zooms, dragging pans")
}

func (v *stackView) Plan(*view.Request) view.Builder {
	window := v.windowInSight()
	return func(ctx context.Context, result *view.Result) (func(), error) {
		depth, err := result.View.Depth(ctx)
		if err != nil {
			return nil, err
		}
		boxes, err := findBoxes(ctx, result, window, result.Node)
		return func() { v.show(result, boxes, depth) }, err
	}
}

func (v *stackView) show(result *view.Result, boxes []box, depth int) {
	v.shown = result
	v.boxes = boxes
	v.search = chart.NewSearch(result.Query.Search)
	v.layout.Stop()
	v.chart.SetRows(depth)
	v.chart.Pane.Refresh()
	if result.Reveal && result.Node != analysis.Root {
		v.chart.RevealRow(result.Tree.Node(result.Node).Depth)
		v.updateBoxes()
	}
}

// windowInSight returns the times and depths for which boxes are needed now.
func (v *stackView) windowInSight() analysis.ChartWindow {
	axis := v.chart.Axis()
	first, last := v.chart.VisibleRows(chart.ScrollMargin)
	return analysis.ChartWindow{
		Span:     analysis.Range{Start: axis.Start, End: axis.End},
		MinDepth: first,
		MaxDepth: last,
		Width:    int(axis.Area.W),
	}
}

// findBoxes returns the calls of the result's first thread that lie in a window.
func findBoxes(
	ctx context.Context, result *view.Result, window analysis.ChartWindow, selected analysis.NodeID,
) ([]box, error) {
	if len(result.Query.Threads) == 0 {
		return nil, nil
	}
	window.Thread = result.Query.Threads[0]
	calls, err := result.View.StackChart(ctx, window)
	selectedNode := result.Tree.Node(selected)
	boxes := make([]box, len(calls))
	for i, call := range calls {
		boxes[i].StackBox = call
		// Finding a call's node is slow, so it is done only for calls that could be the selected one.
		if call.Function == selectedNode.Function && call.Depth == selectedNode.Depth {
			node, _ := result.Tree.Find(call.Anchor)
			boxes[i].selected = node == selected
		}
	}
	return boxes, err
}

func (v *stackView) updateBoxes() {
	result := v.shown
	if result == nil {
		return
	}
	window := v.windowInSight()
	selected := result.Node
	v.layout.StartWhenFree(func(ctx context.Context) (func(), error) {
		boxes, err := findBoxes(ctx, result, window, selected)
		return func() {
			v.boxes = boxes
			v.chart.Pane.Refresh()
		}, err
	})
}

func (v *stackView) paint(canvas *paint.Canvas) {
	if len(v.boxes) == 0 && v.shown != nil {
		canvas.Message(v.chart.Body(), v.shown.WhyEmpty())
	}
	profile := v.host.Snapshot().Profile
	axis := v.chart.Axis()
	canvas.Within(v.chart.Body(), func() {
		for i := range v.boxes {
			call := &v.boxes[i]
			area, inSight := v.chart.BoxArea(axis, call.Start, call.End, call.Depth)
			if inSight {
				ink := canvas.Category(profile.Categories[call.Category].Color)
				label := func() paint.Span { return cells.BoxLabel(v.shown.Labels(), call.Function) }
				canvas.CallBox(area, ink, v.search.Emphasis(call.Function, call.selected), label)
			}
		}
	})
	canvas.Within(v.chart.Body(), func() { v.paintSelectedPath(canvas) })
	canvas.VLine(axis.Area, canvas.Line)
	v.chart.PaintRuler(canvas, profile)
}

// paintSelectedPath names the selected call and its callers in the margin, each beside its row.
func (v *stackView) paintSelectedPath(canvas *paint.Canvas) {
	if v.shown == nil {
		return
	}
	ink := canvas.AccentText
	for id := v.shown.Node; id != analysis.Root; id = v.shown.Tree.Node(id).Parent {
		node := v.shown.Tree.Node(id)
		label := paint.Rect{X: 10, Y: v.chart.RowY(node.Depth), W: v.chart.Left - 16, H: paint.BoxHeight}
		name := cells.Name(node.Function)
		name.Font = paint.Small
		name.Ink = ink
		canvas.Spans(label, []paint.Span{name}, false)
		ink = canvas.Dim
	}
}

// boxAt returns the call at a point of the pane, or nil.
func (v *stackView) boxAt(x, y float32) *box {
	if y < v.chart.Top || x < v.chart.Left {
		return nil
	}
	depth := v.chart.RowAt(y)
	time := v.chart.Axis().Value(x)
	for i := range v.boxes {
		call := &v.boxes[i]
		if call.Depth == depth && call.Start <= time && time < call.End {
			return call
		}
	}
	return nil
}

func (v *stackView) hover(x, y float32) (string, desktop.Cursor) {
	call := v.boxAt(x, y)
	if call == nil {
		return "", nil
	}
	profile := v.host.Snapshot().Profile
	when := report.Duration(call.Duration()) + " from " + report.Moment(profile, call.Start)
	return cells.FunctionTip(profile, call.Function, call.Category) + "\n" + when, nil
}

func (v *stackView) showMenu(at controls.Press, onCanvas fyne.Position) {
	if v.boxAt(at.X, at.Y) != nil {
		v.click(at)
		v.host.ShowNodeMenu(onCanvas)
	}
}

// click selects a call's node. A double click zooms to the call, or zooms out if there is none.
func (v *stackView) click(at controls.Press) {
	call := v.boxAt(at.X, at.Y)
	switch {
	case call != nil && at.Double:
		view.MarkRange(v.host, call.Range)
	case at.Double:
		view.ClearRange(v.host)
	case call != nil:
		node, _ := v.shown.Tree.Find(call.Anchor)
		v.selectNode(node)
	}
}

func (v *stackView) selectNode(node analysis.NodeID) {
	if node != analysis.Root {
		v.host.SelectNode(v.shown, node)
		v.chart.Moved()
	}
}

func (v *stackView) key(key fyne.KeyName) bool {
	result := v.shown
	if result != v.host.Result() || result.Function() == nil {
		return false
	}
	if key == fyne.KeyReturn {
		v.host.ShowSource()
		return true
	}
	next, isArrow := chart.Neighbour(result.Tree, result.Node, key, false)
	if isArrow {
		v.chart.RevealRow(result.Tree.Node(next).Depth)
		v.selectNode(next)
	}
	return isArrow
}
