package cells

import (
	"cmp"
	"strings"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/symbolicate"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// FunctionTip returns the first lines of a function's tooltip.
func FunctionTip(profile *model.Profile, function *analysis.Function, category model.CategoryID) string {
	// The name of a template's instance can run to pages, and the figures that follow it must stay in sight.
	const longest = 480
	name := function.Name
	if len(name) > longest {
		name = function.DisplayName() + "\n" + strings.ToValidUTF8(name[:longest], "") + "…"
	}
	return name + "\n" + report.Joined(report.Origin(function), profile.Categories[category].Name)
}

// MarkerTime says when a marker happened and how long it lasted.
func MarkerTime(profile *model.Profile, m marker.Marker) string {
	start := report.Moment(profile, m.Start)
	if m.Instant {
		return "at " + start
	}
	span := report.Duration(m.Duration()) + " from " + start
	if m.Incomplete {
		return "at least " + span
	}
	return span
}

// OriginalLabel comes before what report.OriginalOf says of a marker.
const OriginalLabel = "In the source"

// MarkerTip returns a marker's tooltip: its label, its time and its first fields.
func MarkerTip(analyzer *analysis.Analyzer, index *marker.Index, m marker.Marker) string {
	const mostFields = 8
	lines := []string{index.Label(m, marker.InTooltip), MarkerTime(analyzer.Profile(), m)}
	original := report.OriginalOf(analyzer, index, m)
	if original != "" {
		lines = append(lines, OriginalLabel+": "+original)
	}
	fields := index.Summary(m)
	for _, field := range fields[:min(len(fields), mostFields)] {
		lines = append(lines, field.Label+": "+field.Value)
	}
	for _, phase := range index.Phases(m) {
		lines = append(lines, phase.Name+": "+report.Duration(phase.End-phase.Start))
	}
	return strings.Join(lines, "\n")
}

// Evidence shows how many return addresses follow a call, in the colour of the verdict on that.
func Evidence(palette *theme.Palette, evidence symbolicate.Evidence) []paint.Span {
	text, tone := report.Evidence(evidence)
	return paint.Inked(cmp.Or(text, report.Nothing), Ink(palette, tone))
}
