package markers

import (
	"strings"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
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

	fields := index.Fields(m)
	if len(fields) > 0 {
		page.Heading("Details")
	}
	for _, field := range fields {
		page.Fact(field.Label, field.Value)
	}

	cause := index.CauseNames(m, d.owner.host.Snapshot().Symbols)
	if len(cause) > 0 {
		page.Heading("Caused by")
	}
	for _, name := range foldUnnamed(cause) {
		page.Row(controls.Field{Spans: paint.Plain(name)})
	}
}

func (d *detailsPanel) composePhases(page *controls.Page, request marker.Marker) {
	phases := d.owner.index.Phases(request)
	if len(phases) > 0 {
		page.Heading("Phases")
	}
	for i, phase := range phases {
		swatch := paint.Span{Icon: paint.Square, Ink: page.Category(phaseColor(i, len(phases)))}
		duration := phase.End - phase.Start
		share := report.Share(duration, request.Duration())
		page.Row(
			controls.Field{Spans: []paint.Span{swatch, {Text: phase.Name}}},
			controls.Field{Spans: paint.Plain(report.Duration(duration)), Width: 80, Right: true, Bar: share},
		)
	}
}

// foldUnnamed shows each run of frames without names as one line, as the call tree does.
func foldUnnamed(names []string) []string {
	var lines []string
	for len(names) > 0 {
		run := 0
		for run < len(names) && isPlaceholder(names[run]) {
			run++
		}
		if run > 1 {
			lines = append(lines, report.Count(run)+" frames without names")
			names = names[run:]
		} else {
			lines = append(lines, names[0])
			names = names[1:]
		}
	}
	return lines
}

// isPlaceholder reports whether a frame's name is only its address, or that of its function.
func isPlaceholder(name string) bool {
	return strings.HasPrefix(name, "0x") || strings.HasPrefix(name, "fun_")
}
