package network

import (
	"strings"

	"fyne.io/fyne/v2/driver/desktop"

	"tokay/internal/app/report"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// barMargin is the room above and below a request's bar.
const barMargin = 5

// addWaterfall has the table's column of starts painted as a chart.
func (v *networkView) addWaterfall() {
	plain := v.table.Handlers
	v.table.OnPaint = func(canvas *paint.Canvas) {
		plain.OnPaint(canvas)
		v.paintWaterfall(canvas)
	}
	v.table.OnHover = func(x, y float32) (string, desktop.Cursor) {
		tip := v.tipAt(x, y)
		if tip == "" {
			return plain.OnHover(x, y)
		}
		return tip, nil
	}
	// A drag may change the width of a column.
	v.table.OnDrag = func(from controls.Press, x, y float32) {
		plain.OnDrag(from, x, y)
		v.host.TimeAxes().Moved()
	}
}

// axis maps the page's range to the waterfall, from the top of its title down.
func (v *networkView) axis() paint.Axis {
	area, _ := v.table.ColumnArea(startColumn)
	area.W = max(1, area.W)
	area.H = v.table.Size().Height
	span := v.host.State().Span(v.profile)
	return paint.Axis{Area: area, Start: span.Start, End: span.End}
}

func (v *networkView) paintWaterfall(canvas *paint.Canvas) {
	axis := v.axis()
	title, body := v.table.ColumnArea(startColumn)
	canvas.Fill(title.Inset(1, 1), canvas.Content)
	rulerAxis := axis
	rulerAxis.Area.Y = (title.H - paint.RulerHeight) / 2
	canvas.Ruler(rulerAxis, &v.profile.Meta)
	if len(v.rows) == 0 {
		return
	}
	canvas.VLine(body, canvas.Line)
	canvas.VLine(body.From(body.Right()), canvas.Line)
	canvas.Within(body, func() {
		chart.PaintMilestones(canvas, axis, v.milestones)
		for row := v.table.TopRow(); row < len(v.rows) && v.table.OnScreen(row); row++ {
			v.paintBar(canvas, axis, row)
		}
	})
}

func (v *networkView) paintBar(canvas *paint.Canvas, axis paint.Axis, row int) {
	const leastWidth = 2
	request := &v.rows[row]
	line := v.table.RowArea(row).Inset(0, barMargin)
	bar := axis.Box(request.Start, request.End, line.Y, line.H)
	bar.W = max(bar.W, leastWidth)
	if row == v.table.SelectedRow() {
		canvas.Fill(bar.Inset(-1, -1), canvas.OnAccent)
	}
	canvas.Fill(bar, canvas.Category("grey"))
	for _, phase := range v.index.Phases(request.Marker) {
		// A phase that is thinner than a pixel would otherwise cover a longer one.
		shown := min(phase.End, axis.End) - max(phase.Start, axis.Start)
		if shown >= axis.PerUnit()/2 {
			canvas.Fill(axis.Box(phase.Start, phase.End, line.Y, line.H), canvas.Category(report.PhaseColor(phase)))
		}
	}
	if request.Outcome == marker.Failed || request.Outcome == marker.Cancelled {
		canvas.Icon(line.From(bar.Right()+3), paint.Cross, cells.Ink(canvas.Palette, request.Tone))
	}
}

// tipAt returns the tooltip of a URL or of the waterfall, and "" anywhere else.
func (v *networkView) tipAt(x, y float32) string {
	row := v.table.RowAt(y)
	if row == table.None {
		return ""
	}
	request := &v.rows[row]
	_, urls := v.table.ColumnArea(urlColumn)
	switch {
	case urls.Holds(x, y):
		return request.URL
	case !v.axis().Area.Holds(x, y):
		return ""
	}
	lines := []string{request.URL, report.Joined(request.Status, cells.MarkerTime(v.profile, request.Marker))}
	for _, phase := range v.index.Phases(request.Marker) {
		lines = append(lines, phase.Name+": "+report.Duration(phase.End-phase.Start))
	}
	return strings.Join(lines, "\n")
}
