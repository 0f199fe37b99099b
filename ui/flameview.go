package ui

import (
	"context"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/theme"
)

// flameView shows the profile's call tree, or the inverted one, as a flame graph.
type flameView struct {
	sampleView
	graph  *flameGraph
	invert *controls.Button
	shown  *scene
}

func newFlameView(p *profilePage) *flameView {
	v := &flameView{sampleView: sampleView{p}, graph: newFlameGraph(p.host, p.task("Drawing the flame graph"))}
	v.invert = controls.NewButton(p.host, controls.Toggle, "Invert", v.flip).WithTip("Start from the functions that spent the time (I)")
	v.graph.onSelect = func(node analysis.NodeID) {
		if v.shown == p.scene {
			p.pick(node)
		}
	}
	v.graph.onActivate = func() { p.code.open(sourceListing) }
	v.graph.pane.OnMenu = func(at controls.Press, onCanvas fyne.Position) {
		if v.graph.boxAt(at.X, at.Y) != nil {
			v.graph.click(at)
			p.showNodeMenu(onCanvas)
		}
	}
	return v
}

func (v *flameView) flip() {
	v.p.revealSelection = true
	v.p.goTo(func(at *place) { at.flameInverted = !at.flameInverted })
}

func (v *flameView) object() fyne.CanvasObject { return v.p.sidebar.beside(v.graph.pane) }
func (v *flameView) focus()                    { v.graph.pane.Focus() }

func (v *flameView) bar() (left, right []fyne.CanvasObject) {
	v.invert.SetOn(v.p.place.flameInverted)
	left, right = v.sampleView.bar()
	return append(slices.Clone(left), v.invert), right
}

// searchMatcher returns nil if nothing is searched for.
func searchMatcher(search string) func(*analysis.Function) bool {
	if search == "" {
		return nil
	}
	holds, known := analysis.Matcher(search), map[*analysis.Function]bool{}
	return func(fn *analysis.Function) bool {
		matches, ok := known[fn]
		if !ok {
			matches = holds(fn)
			known[fn] = matches
		}
		return matches
	}
}

func (v *flameView) plan(asked *question) builder {
	asked.inverted = asked.place.flameInverted
	viewport := v.graph.viewport()
	return func(ctx context.Context, s *scene) (func(), error) {
		depth, err := s.view.Depth(ctx)
		if err != nil {
			return nil, err
		}
		boxes, err := analysis.Flame(ctx, s.tree, viewport)
		categories := s.snapshot.Profile.Categories
		data := flameData{
			tree: s.tree, depth: depth, inverted: s.inverted, empty: s.whyEmpty(), matches: searchMatcher(s.query.Search),
			ink: func(p *theme.Palette, box *analysis.FlameBox) color.NRGBA {
				return p.Category(categories[box.Category].Color)
			},
			tip: func(box *analysis.FlameBox) string { return nodeTip(&box.Node, s.view) },
		}
		return func() {
			v.shown = s
			v.graph.show(data, boxes, s.node, s.reveal)
		}, err
	}
}

func nodeTip(node *analysis.Node, view *analysis.View) string {
	share := func(label string, value float64) string {
		return label + " " + weight(value, view.Unit()) + " (" + percent(shareOf(value, view.Total())) + ")"
	}
	self := ""
	if node.Self != 0 {
		self = share("Self", node.Self)
	}
	return functionTip(node.Function, node.Category, view.Analyzer().Profile()) + "\n" + joined(share("Total", node.Total), self)
}

func functionTip(fn *analysis.Function, category model.CategoryID, p *model.Profile) string {
	return fn.Name + "\n" + joined(origin(fn), p.Categories[category].Name)
}
