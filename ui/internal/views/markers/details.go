package markers

import (
	"fmt"
	"slices"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/widgets"
)

// detailsPanel describes the selected marker.
type detailsPanel struct {
	*widgets.SidePanel
	owner         *markersView
	rangeButton   *controls.Button
	samplesButton *controls.Button
}

func newDetailsPanel(owner *markersView) *detailsPanel {
	factory := owner.host.Controls()
	d := &detailsPanel{owner: owner}
	d.rangeButton = factory.Button("Select Range", "Select this marker's range in the timeline (Enter)",
		owner.markSelectedRange)
	d.samplesButton = factory.Button("Show Its Samples", "Select its range and go to the call tree", d.showSamples)
	d.SidePanel = factory.SidePanel(d.compose, d.rangeButton, d.samplesButton)
	return d
}

func (d *detailsPanel) showSamples() {
	d.owner.markSelectedRange()
	d.owner.host.Jump(func(state *viewstate.State) { state.View = viewstate.CallTree })
}

func (d *detailsPanel) update() {
	d.rangeButton.SetEnabled(d.owner.hasSelectedInterval())
	d.samplesButton.SetEnabled(d.owner.hasSelectedInterval())
	controls.SetShown(d.samplesButton, d.owner.host.Contents().Include(report.HasStacks))
	d.Sheet.Refresh()
}

func (d *detailsPanel) compose(page *controls.Page) {
	m := d.owner.selected
	if m == (marker.Marker{}) {
		page.Empty = "Select a marker to see its details."
		return
	}
	profile := d.owner.profile
	index := d.owner.index
	page.Title(index.Label(m, marker.InTooltip))
	category := profile.Categories[m.Category].Name
	page.Note(report.Joined(cells.MarkerTime(profile, m), category, profile.Threads[m.Thread].Name))
	page.Note(index.Description(m))
	d.composePhases(page, m)
	d.composeFlows(page, m)

	fields := index.Summary(m)
	if len(fields) > 0 {
		page.Heading("Details")
	}
	for _, field := range fields {
		page.Fact(field.Label, field.Value)
	}
	page.Fact(cells.OriginalLabel, report.OriginalOf(d.owner.host.Snapshot().Analyzer, index, m))

	d.composeCause(page, m)
}

func (d *detailsPanel) composePhases(page *controls.Page, request marker.Marker) {
	phases := d.owner.index.Phases(request)
	if len(phases) > 0 {
		page.Heading("Phases")
		cells.Phases(page, request, phases)
	}
}

// composeFlows lists the steps around the marker on each of its flows, as links.
func (d *detailsPanel) composeFlows(page *controls.Page, m marker.Marker) {
	const reach = 2
	profile := d.owner.profile
	for _, flow := range d.owner.flows {
		page.Heading(fmt.Sprintf("Step %d of %d", flow.Position(m)+1, len(flow)))
		for _, step := range stepsAround(flow, m, reach) {
			time := controls.Field{Spans: paint.Plain(report.Moment(profile, step.Time)), Width: 70, Right: true}
			line := controls.Line{
				Fields: []controls.Field{{Spans: paint.Inked(step.Marker.Name, page.AccentText)}, time},
				Marked: step.Marker == m,
			}
			if step.Marker != m {
				line.OnTap = func() { d.owner.followTo(step) }
			}
			page.Line(line)
			page.Detail(report.ThreadsLabel(profile, []int{int(step.Marker.Thread)}), page.Dim)
		}
	}
	if len(d.owner.flows) > 0 {
		page.Note("Press O to follow it, and Alt+Left to return.")
	}
}

func (d *detailsPanel) composeCause(page *controls.Page, m marker.Marker) {
	_, hasStack := d.owner.index.Cause(m)
	if !hasStack {
		return
	}
	page.Heading("Caused by")
	stack := d.owner.causes.Stack(m)
	if len(stack) == 0 {
		page.Note("The filters hide every frame of its stack.")
	}
	responsible := d.owner.causes.Function(m)
	position := slices.Index(stack, responsible)
	for i, function := range stack {
		page.Line(controls.Line{
			Fields: []controls.Field{{Spans: causeSpans(function)}},
			Marked: i == position,
			Tip:    function.Name + "\n" + report.Origin(function) + "\nClick to look for it in the call tree",
			OnTap:  func() { d.owner.host.ShowFunction(function, viewstate.CallTree) },
		})
	}
}

// causeSpans shows a function as the call tree does, followed by its library or script.
func causeSpans(function *analysis.Function) []paint.Span {
	name := cells.Function(paint.Span{}, analysis.Labels{}, function, false).Spans
	if function.Folded {
		return name // It already names the library.
	}
	return append(name, cells.Dim("   "+report.Origin(function)).Spans...)
}
