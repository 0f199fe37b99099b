package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// sidePanel is a sheet with buttons under it.
type sidePanel struct {
	box, column, buttons *fyne.Container
	sheet                *controls.Sheet
}

func newSidePanel(host *controls.Host, compose func(*controls.Page), buttons ...fyne.CanvasObject) *sidePanel {
	s := &sidePanel{sheet: controls.NewSheet(host, compose), buttons: controls.Flow(buttons...)}
	s.column = controls.Column(s.sheet, s.sheet, s.buttons)
	s.box = controls.On(controls.Sidebar, s.column)
	return s
}

// refresh follows a change of content or of which buttons are shown.
func (s *sidePanel) refresh() {
	controls.Relayout(s.column)
	controls.Relayout(s.buttons)
	s.sheet.Refresh()
}

// nodeDetails is what the sidebar says of a call node.
type nodeDetails struct {
	scene      *scene
	node       analysis.Node
	line       analysis.SourceLine
	everywhere analysis.Weights
	categories []analysis.CategoryWeight
	// duration is 0 for a sample that weighs something other than time.
	duration float64
}

// nodeSidebar describes the selected call node, beside whichever view shows it.
type nodeSidebar struct {
	*sidePanel
	p                                  *profilePage
	split                              *controls.Split
	slot                               *fyne.Container
	source, assembly, callers, library *controls.Button
	details                            *nodeDetails
	describing                         *task
}

func newNodeSidebar(p *profilePage) *nodeSidebar {
	s := &nodeSidebar{p: p, slot: container.NewStack(), describing: p.task("")}
	s.source = p.button("Source", "Samples on each line (Enter)", func() { p.code.open(sourceListing) })
	s.assembly = p.button("Assembly", "Samples on each instruction (A)", func() { p.code.open(assemblyListing) })
	s.callers = p.button("Callers", "Who calls this function, and what it calls", func() {
		p.place.picked = true
		p.showView(functionsID)
	})
	s.library = p.button("Library", "Where the names come from (L)", func() { p.libraries.reveal(p.scene.function().Lib) })
	s.sidePanel = newSidePanel(p.host, s.compose, s.source, s.assembly, s.callers, s.library)
	s.enableButtons(nil)
	s.split = p.newSplit("sidebar", controls.Right, 312, s.box, s.slot)
	return s
}

// beside puts a view next to the sidebar, and returns the two.
func (s *nodeSidebar) beside(content fyne.CanvasObject) fyne.CanvasObject {
	s.p.swapIn(s.slot, content)
	return s.split.Container
}

func (s *nodeSidebar) enableButtons(fn *analysis.Function) {
	s.source.SetEnabled(fn != nil)
	s.callers.SetEnabled(fn != nil)
	s.assembly.SetEnabled(fn != nil && fn.Lib != model.None)
	s.library.SetEnabled(fn != nil && fn.Lib != model.None)
}

func (s *nodeSidebar) update() {
	shown, id, fn := s.p.scene, s.p.scene.node, s.p.scene.function()
	s.enableButtons(fn)
	s.describing.follow(func(ctx context.Context) func() {
		var (
			details *nodeDetails
			samples *analysis.SampleSet
		)
		if fn != nil && shown.place.view <= stackChartID {
			samples = shown.tree.Samples(id)
			details = &nodeDetails{scene: shown, node: shown.tree.Node(id), line: shown.tree.Line(id), categories: samples.Categories()}
			details.everywhere, _ = shown.view.FunctionWeights(ctx, details.node.Func) // It fails only if cancelled.
			if shown.view.Unit() == model.UnitSamples {
				details.duration = samples.Duration()
			}
		}
		return func() {
			s.details = details
			s.sheet.Refresh()
			s.p.timeline.highlight(samples)
		}
	})
}

func (s *nodeSidebar) compose(page *controls.Page) {
	d := s.details
	if d == nil {
		page.Empty = "Select a function to see its details."
		return
	}
	fn, view := d.node.Function, d.scene.view
	page.Title(fn.ShortName())
	page.Note(fn.Name[len(fn.ShortName()):])
	page.Note(joined(fn.Library, withLine(d.line.File, d.line.Line)))
	if d.node.Inlined {
		page.Note("Inlined into its caller")
	}
	if fn.Unnamed() {
		page.Callout(whyUnnamed(fn, s.p.snapshot))
	} else if fn.Forced {
		page.Callout("This name comes from a file of another build, which was chosen by hand. It may be wrong.")
	}
	weights := func(heading string, w analysis.Weights) {
		page.Heading(heading)
		weightRow(page, paint.Plain("Total"), w.Total, view.Total(), view.Unit())
		weightRow(page, paint.Plain("Self"), w.Self, view.Total(), view.Unit())
	}
	if d.scene.place.view != functionsID {
		weights("This call node", analysis.Weights{Self: d.node.Self, Total: d.node.Total})
		if d.duration > 0 {
			page.Line(controls.Line{Tip: "The time on the timeline that these samples stand for", Fields: []controls.Field{
				{Spans: paint.Plain("Time")}, {Spans: paint.Plain(duration(d.duration)), Width: 112, Right: true}, {Width: 60},
			}})
		}
	}
	weights("This function, everywhere", d.everywhere)
	if d.scene.place.view == functionsID {
		page.Heading("Categories of its heaviest call")
	} else {
		page.Heading("Categories")
	}
	categories := s.p.profile.Categories
	for _, share := range d.categories {
		label := []paint.Span{swatch(categories, share.Category), {Text: categories[share.Category].Name}}
		weightRow(page, label, share.Weight, d.node.Total, view.Unit())
	}
	if fn.RawName != "" && fn.RawName != fn.Name {
		page.Heading("Symbol")
		page.Paragraph(fn.RawName, paint.Mono, page.Dim)
	}
}

func weightRow(page *controls.Page, label []paint.Span, value, whole float64, unit model.WeightUnit) {
	share := shareOf(value, whole)
	page.Row(controls.Field{Spans: label},
		controls.Field{Spans: paint.Plain(weight(value, unit)), Width: 112, Right: true},
		controls.Field{Spans: paint.Plain(percent(share)), Width: 60, Right: true, Bar: share})
}
