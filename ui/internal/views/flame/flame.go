// Package flame is the Flame Graph view, which shows the call tree or the inverted one as boxes.
// Like every view, it reaches the page only through view.Host.
package flame

import (
	"context"
	"image/color"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

// Spec describes the view.
var Spec = view.Spec{
	ID:         "flame-graph",
	Title:      "Flame Graph",
	Needs:      report.HasStacks,
	HasNodes:   true,
	Searchable: true,
	Invert:     invert,
	New:        newFlameView,
}

// invertedOption is set in the state while the graph shows the inverted tree.
const invertedOption = "flame-graph.inverted"

func isInverted(state viewstate.State) bool { return state.Option(invertedOption) != "" }

func invert(state *viewstate.State) {
	if isInverted(*state) {
		state.SetOption(invertedOption, "")
	} else {
		state.SetOption(invertedOption, "yes")
	}
}

// View is the flame graph of one page.
type View struct {
	Graph *chart.Flame

	host         view.Host
	invertButton *controls.Button
	legend       *chart.Legend
	object       fyne.CanvasObject
	shown        *view.Result
}

func newFlameView(host view.Host) view.View {
	v := &View{host: host}
	v.Graph = chart.NewFlame(host.Controls().Host, host.Task("Drawing the flame graph"))
	v.Graph.OnSelect = func(node analysis.NodeID) { host.SelectNode(v.shown, node) }
	v.Graph.OnActivate = host.ShowSource
	v.Graph.Pane.OnMenu = v.showMenu
	v.legend = chart.NewLegend(host)
	v.Graph.OnBoxes = func(boxes []analysis.FlameBox) { v.legend.Show(v.shown.Colors.Legend(boxes)) }
	v.object = controls.Column(v.Graph.Pane, v.Graph.Pane, v.legend.Object)
	v.invertButton = host.Controls().Toggle("Invert", "Start from the functions that spent the time (I)", func() {
		host.Jump(invert)
	})
	return v
}

// Object implements view.View.
func (v *View) Object() fyne.CanvasObject { return v.object }

// Focus implements view.View.
func (v *View) Focus() { v.Graph.Pane.Focus() }

// Controls implements view.WithControls.
func (v *View) Controls() (left, right []fyne.CanvasObject) {
	v.invertButton.SetOn(isInverted(v.host.State()))
	return []fyne.CanvasObject{v.invertButton}, nil
}

func (v *View) showMenu(at controls.Press, onCanvas fyne.Position) {
	if v.Graph.BoxAt(at.X, at.Y) != nil {
		v.Graph.Click(at)
		v.host.ShowNodeMenu(onCanvas)
	}
}

// Plan implements view.View.
func (v *View) Plan(request *view.Request) view.Builder {
	request.Inverted = isInverted(request.State)
	viewport := v.Graph.Viewport()
	return func(ctx context.Context, result *view.Result) (func(), error) {
		data, err := layOut(ctx, result, viewport)
		return func() {
			v.shown = result
			v.Graph.Show(data, result.Reveal)
		}, err
	}
}

func layOut(ctx context.Context, result *view.Result, viewport analysis.Viewport) (chart.FlameData, error) {
	depth, err := result.View.Depth(ctx)
	if err != nil {
		return chart.FlameData{}, err
	}
	boxes, err := analysis.Flame(ctx, result.Tree, viewport)
	return chart.FlameData{
		Tree:     result.Tree,
		Depth:    depth,
		Inverted: result.Inverted,
		WhyEmpty: result.WhyEmpty(),
		Search:   chart.NewSearch(result.Query.Search),
		Boxes:    boxes,
		Selected: result.Node,
		Ink: func(palette *theme.Palette, box *analysis.FlameBox) color.NRGBA {
			return palette.Category(result.Colors.Of(box.Function, box.Category).Color)
		},
		Label: func(function *analysis.Function) paint.Span { return cells.BoxLabel(result.Labels(), function) },
		Tip:   func(box *analysis.FlameBox) string { return nodeTip(result, &box.Node) },
	}, err
}

func nodeTip(result *view.Result, node *analysis.Node) string {
	weights := "Total " + report.DescribeWeight(result.View, node.Total, node.TotalMs)
	if node.Self != 0 || node.SelfMs != 0 {
		weights += "\nSelf " + report.DescribeWeight(result.View, node.Self, node.SelfMs)
	}
	return cells.FunctionTip(result.Profile(), node.Function, node.Category) + "\n" + weights
}
