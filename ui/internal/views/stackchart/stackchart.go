// Package stackchart is the Stack Chart view, which shows one thread's stacks in order of time.
// Like every view, it reaches the page only through view.Host.
package stackchart

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/internal/model/tracedvalues"
	"tokay/model"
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
	ID:         "stack-chart",
	Title:      "Stack Chart",
	Needs:      report.HasStacks | report.HasTimes,
	HasNodes:   true,
	Searchable: true,
	New:        newStackView,
}

type stackView struct {
	host       view.Host
	chart      *chart.Chart
	object     fyne.CanvasObject
	layout     *task.Task
	legend     *chart.Legend
	evenButton *controls.Button

	shown *view.Result
	calls
	search   *chart.Search
	measures *measures
	// arguments reads those of the thread on show. It is nil if the tracer recorded none.
	arguments *tracedvalues.Reader
}

// calls are the boxes in sight.
type calls struct {
	boxes []box
	// steps place the boxes while every stack has the same width. Otherwise they are nil.
	steps    analysis.Steps
	swatches []analysis.Swatch
}

// evenOption is set in the state while every stack has the same width.
const evenOption = "stack-chart.same-widths"

func isEven(state viewstate.State) bool { return state.Option(evenOption) != "" }

func flipEven(state *viewstate.State) {
	if isEven(*state) {
		state.SetOption(evenOption, "")
	} else {
		state.SetOption(evenOption, "yes")
	}
}

// box is one call. It is selected if its call node is.
type box struct {
	analysis.StackBox
	selected bool
}

func newStackView(host view.Host) view.View {
	v := &stackView{host: host, layout: host.Task("Drawing the stack chart")}
	v.measures = &measures{thread: model.None}
	v.chart = chart.NewOnTimeline(host, v.paint)
	v.chart.OnMoved = v.updateBoxes
	v.chart.OnClick = v.click
	v.chart.Pane.OnKey = v.key
	v.chart.Pane.OnHover = v.hover
	v.chart.Pane.OnMenu = v.showMenu
	const evenTip = "Give every stack the same width, however long it lasted, so that short calls show"
	v.evenButton = host.Controls().Toggle("Same widths", evenTip, func() { host.Navigate(flipEven) })
	v.legend = chart.NewLegend(host, v.evenButton)
	pane := host.TimeAxes().Join(v.chart.Pane, v.hoverAxis)
	v.object = controls.Column(pane, pane, v.legend.Object)
	return v
}

// hoverAxis has no area while the chart's widths are not times, so that it shares no line with the timeline.
func (v *stackView) hoverAxis() paint.Axis {
	axis := v.chart.Axis()
	if v.steps != nil {
		axis.Area.H = 0
	}
	return axis
}

// place returns where a span of time is drawn, as a span of the chart's axis.
func (v *stackView) place(span analysis.Range) analysis.Range {
	if v.steps == nil {
		return span
	}
	shown := v.host.State().Span(v.host.Snapshot().Profile)
	return analysis.Range{
		Start: shown.Start + v.steps.Share(span.Start)*shown.Duration(),
		End:   shown.Start + v.steps.Share(span.End)*shown.Duration(),
	}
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
	markers := v.host.Document().Markers
	measured := v.measures
	arguments := v.arguments
	return func(ctx context.Context, result *view.Result) (func(), error) {
		depth, err := result.View.Depth(ctx)
		if err != nil {
			return nil, err
		}
		threads := result.Query.Threads
		if len(threads) > 0 && threads[0] != measured.thread {
			measured = findMeasures(markers, threads[0])
			arguments = argumentsOf(&result.Profile().Threads[threads[0]])
		}
		found, err := findCalls(ctx, result, window, result.Node)
		return func() {
			v.measures = measured
			v.arguments = arguments
			v.show(result, found, depth)
		}, err
	}
}

func argumentsOf(thread *model.Thread) *tracedvalues.Reader {
	if thread.TracedValues.Buffer == "" {
		return nil
	}
	return tracedvalues.NewReader(thread.TracedValues)
}

func (v *stackView) show(result *view.Result, found calls, depth int) {
	v.shown = result
	v.calls = found
	v.legend.Show(found.swatches)
	v.evenButton.SetOn(isEven(result.State))
	v.chart.Top = paint.RulerHeight + v.measures.height()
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

// findCalls returns the calls of the result's first thread that lie in a window.
func findCalls(
	ctx context.Context, result *view.Result, window analysis.ChartWindow, selected analysis.NodeID,
) (found calls, err error) {
	if len(result.Query.Threads) == 0 {
		return found, nil
	}
	window.Thread = result.Query.Threads[0]
	var inSight []analysis.StackBox
	if isEven(result.State) {
		inSight, found.steps, err = result.View.EvenStackChart(ctx, window)
	} else {
		inSight, err = result.View.StackChart(ctx, window)
	}
	legend := analysis.Legend{}
	selectedNode := result.Tree.Node(selected)
	boxes := make([]box, len(inSight))
	for i, call := range inSight {
		legend[result.Colors.Of(call.Function, call.Category)] += call.Duration()
		boxes[i].StackBox = call
		// Finding a call's node is slow, so it is done only for calls that could be the selected one.
		if call.Function == selectedNode.Function && call.Depth == selectedNode.Depth {
			node, _ := result.Tree.Find(call.Anchor)
			boxes[i].selected = node == selected
		}
	}
	found.boxes = boxes
	found.swatches = legend.Swatches()
	return found, err
}

func (v *stackView) updateBoxes() {
	result := v.shown
	if result == nil {
		return
	}
	window := v.windowInSight()
	selected := result.Node
	v.layout.StartWhenFree(func(ctx context.Context) (func(), error) {
		found, err := findCalls(ctx, result, window, selected)
		return func() {
			v.calls = found
			v.legend.Show(found.swatches)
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
			placed := v.place(call.Range)
			area, inSight := v.chart.BoxArea(axis, placed.Start, placed.End, call.Depth)
			if inSight {
				ink := canvas.Category(v.shown.Colors.Of(call.Function, call.Category).Color)
				label := func() paint.Span { return cells.BoxLabel(v.shown.Labels(), call.Function) }
				canvas.CallBox(area, ink, v.search.Emphasis(call.Function, call.selected), label)
			}
		}
	})
	canvas.Within(v.chart.Body(), func() { v.paintSelectedPath(canvas) })
	v.paintMeasures(canvas)
	canvas.VLine(axis.Area, canvas.Line)
	if v.steps == nil {
		v.chart.PaintRuler(canvas, profile)
		return
	}
	ruler := paint.Rect{X: axis.Area.X, W: axis.Area.W, H: paint.RulerHeight}
	canvas.TextCentered(ruler, "Every stack has the same width, so widths are not times", paint.Small, canvas.Dim)
	canvas.Underline(paint.Rect{W: canvas.Bounds().W, H: v.chart.Top}, canvas.Line)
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
		if call.Depth != depth {
			continue
		}
		placed := v.place(call.Range)
		if placed.Start <= time && time < placed.End {
			return call
		}
	}
	return nil
}

func (v *stackView) hover(x, y float32) (string, desktop.Cursor) {
	profile := v.host.Snapshot().Profile
	measure, isMeasure := v.measureAt(x, y)
	if isMeasure {
		return cells.MarkerTip(v.host.Snapshot().Analyzer, v.host.Document().Markers, measure), nil
	}
	call := v.boxAt(x, y)
	if call == nil {
		return "", nil
	}
	when := report.Duration(call.Duration()) + " from " + report.Moment(profile, call.Start)
	tip := cells.FunctionTip(profile, call.Function, call.Category) + "\n" + when
	if v.arguments != nil {
		tip += "\n" + report.DescribeArguments(v.shown.View, call.StackBox, v.arguments)
	}
	return strings.TrimSuffix(tip, "\n"), nil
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
	measure, isMeasure := v.measureAt(at.X, at.Y)
	switch {
	case isMeasure && at.Double:
		view.MarkRange(v.host, analysis.Range{Start: measure.Start, End: measure.End})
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
