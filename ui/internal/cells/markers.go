package cells

import (
	"tokay/internal/app/report"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

// MarkerDuration shows how long a marker lasted, or the lower bound if its start or its end was not recorded.
func MarkerDuration(m marker.Marker) table.Cell {
	if m.Incomplete {
		return uncertain(m.DurationText(report.Duration), m.DurationText(report.Exact))
	}
	return Duration(m.Duration())
}

// GroupDuration is MarkerDuration for the total of a group.
func GroupDuration(group *marker.Group) table.Cell {
	if group.Incomplete > 0 {
		return uncertain(group.TotalText(report.Duration), group.TotalText(report.Exact))
	}
	return Duration(group.Total)
}

func uncertain(text, exact string) table.Cell {
	return table.Cell{Spans: paint.Inked(text, theme.Current().Warn), Exact: exact}
}

// Phases adds to a page a row for each phase of a request, with its colour and its share of the time.
func Phases(page *controls.Page, request marker.Marker, phases []marker.Phase) {
	for _, phase := range phases {
		swatch := paint.Span{Icon: paint.Square, Ink: page.Category(report.PhaseColor(phase))}
		duration := phase.End - phase.Start
		share := report.Share(duration, request.Duration())
		page.Row(
			controls.Field{Spans: []paint.Span{swatch, {Text: phase.Name}}},
			controls.Field{Spans: paint.Plain(report.Duration(duration)), Width: 80, Right: true, Bar: share},
		)
	}
}
