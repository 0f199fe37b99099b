package ui

import (
	"strings"

	"tokay/model/analysis/marker"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// markerDetails is the sidebar of the markers.
type markerDetails struct {
	*sidePanel
	v                  *markersView
	selectRange, calls *controls.Button
}

func newMarkerDetails(v *markersView) *markerDetails {
	d := &markerDetails{v: v}
	d.selectRange = v.p.button("Select Range", "Select this marker's range in the timeline (Enter)", v.selectRange)
	d.calls = v.p.button("Show Its Samples", "Select its range and go to the call tree", func() {
		v.selectRange()
		v.p.showView(callTreeID)
	})
	d.sidePanel = newSidePanel(v.p.host, d.compose, d.selectRange, d.calls)
	return d
}

func (d *markerDetails) update() {
	d.selectRange.SetEnabled(d.v.hasInterval())
	d.calls.SetEnabled(d.v.hasInterval())
	d.sheet.Refresh()
}

func (p *profilePage) markerTime(m marker.Marker) string {
	switch {
	case m.Instant:
		return "at " + moment(p.profile, m.Start)
	case m.Incomplete:
		return "at least " + duration(m.Duration()) + " from " + moment(p.profile, m.Start)
	}
	return duration(m.Duration()) + " from " + moment(p.profile, m.Start)
}

func (p *profilePage) markerTip(m marker.Marker) string {
	const mostFields = 8
	lines := []string{p.markers.Label(m, marker.InTooltip), p.markerTime(m)}
	fields := p.markers.Fields(m)
	for _, field := range fields[:min(len(fields), mostFields)] {
		lines = append(lines, field.Label+": "+field.Value)
	}
	return strings.Join(lines, "\n")
}

func (d *markerDetails) compose(page *controls.Page) {
	p, m := d.v.p, d.v.selected
	if m == (marker.Marker{}) {
		page.Empty = "Select a marker to see its details."
		return
	}
	page.Title(p.markers.Label(m, marker.InTooltip))
	page.Note(joined(p.markerTime(m), p.profile.Categories[m.Category].Name, p.profile.Threads[m.Thread].Name))
	page.Note(p.markers.Description(m))
	if phases := p.markers.Phases(m); len(phases) > 0 {
		page.Heading("Phases")
		for i, phase := range phases {
			page.Row(controls.Field{Spans: []paint.Span{{Icon: paint.Square, Ink: page.Category(phaseColor(i, len(phases)))}, {Text: phase.Name}}},
				controls.Field{Spans: paint.Plain(duration(phase.End - phase.Start)), Width: 80, Right: true, Bar: shareOf(phase.End-phase.Start, m.Duration())})
		}
	}
	if fields := p.markers.Fields(m); len(fields) > 0 {
		page.Heading("Details")
		for _, field := range fields {
			page.Fact(field.Label, field.Value)
		}
	}
	if names := p.markers.CauseNames(m, p.snapshot.Symbols); len(names) > 0 {
		page.Heading("Caused by")
		for _, name := range foldAddresses(names) {
			page.Row(controls.Field{Spans: paint.Plain(name)})
		}
	}
}

// foldAddresses shows each run of frames without names as one line, as the call tree does.
func foldAddresses(names []string) (lines []string) {
	run := 0
	for i, name := range names {
		if !isPlaceholder(name) {
			lines = append(lines, name)
			continue
		}
		if run++; i+1 < len(names) && isPlaceholder(names[i+1]) {
			continue
		}
		if run > 1 {
			name = counted(run, "", "frames without names")
		}
		lines, run = append(lines, name), 0
	}
	return lines
}

func isPlaceholder(name string) bool {
	return strings.HasPrefix(name, "0x") || strings.HasPrefix(name, "fun_")
}
