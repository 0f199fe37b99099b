package timeline

import (
	"fmt"
	"image/color"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

const (
	// markStripHeight is the top of a thread's track, where its marks lie.
	markStripHeight = 7
	// highlightHeight is the bottom of a thread's track, where the selected node's samples are marked.
	highlightHeight = 3
)

func (t *Timeline) paint(canvas *paint.Canvas) {
	all := canvas.Bounds()
	axis := t.Axis()
	canvas.Fill(all, canvas.Content)
	canvas.Within(t.body(), func() {
		for track, area := range t.shownTracks {
			if t.inSight(area) {
				t.paintLabel(canvas, track, area)
				t.paintTrack(canvas, track, area)
			}
		}
	})
	t.paintMargin(canvas, axis)
	canvas.Within(t.body(), func() { chart.PaintMilestones(canvas, axis, t.milestones) })
	t.paintRuler(canvas, axis)
	canvas.VLine(axis.Area, canvas.Line)
	canvas.Underline(paint.Rect{W: all.W, H: paint.RulerHeight}, canvas.Line)
	t.paintTrackCount(canvas)
	if t.hasMarkedRange() {
		t.paintMarkedRange(canvas, axis)
	}
	t.paintMove(canvas)
	t.film.paintEnlarged(canvas, axis)
	t.scroll.Paint(canvas)
	if t.Pane.Focused() {
		canvas.Fill(paint.Rect{Y: paint.RulerHeight - 2, W: all.W, H: 2}, canvas.AccentText)
	}
}

// paintMargin fills the room that the view's axis leaves at the right, and sums up each track there.
func (t *Timeline) paintMargin(canvas *paint.Canvas, axis paint.Axis) {
	margin := canvas.Bounds().From(axis.Area.Right())
	if margin.W < 1 {
		return
	}
	canvas.Fill(margin, canvas.Sidebar)
	canvas.VLine(margin, canvas.Line)
	canvas.Within(t.body(), func() {
		for track, area := range t.shownTracks {
			if t.inSight(area) {
				area = area.From(margin.X)
				if track.kind != delayTrack { // Its graph has the figure.
					canvas.Text(area.Inset(12, 0), track.total(), paint.Small, canvas.Dim)
				}
				canvas.Underline(area, theme.Fade(canvas.Line, 0.7))
			}
		}
	})
}

func (t *Timeline) paintMarkedRange(canvas *paint.Canvas, axis paint.Axis) {
	marked := t.host.State().Marked
	area := axis.Box(marked.Start, marked.End, 0, axis.Area.H)
	canvas.Fill(area, theme.Fade(canvas.AccentText, 0.13))
	canvas.VLine(area, canvas.AccentText)
	canvas.VLine(area.From(area.Right()), canvas.AccentText)
	label, button := t.zoomButton()
	canvas.Rounded(button, 5, canvas.Accent)
	canvas.TextCentered(button, label, paint.Small, canvas.OnAccent)
}

func (t *Timeline) paintTrackCount(canvas *paint.Canvas) {
	shown := 0
	for range t.shownTracks {
		shown++
	}
	text := fmt.Sprintf("%d of %s", shown, report.Counted(len(t.tracks), "track", "tracks"))
	area := paint.Rect{X: 10, W: t.labelWidth() - 30, H: paint.RulerHeight}
	end := canvas.Text(area, text, paint.Small, canvas.Dim)
	canvas.Icon(area.From(end+4), paint.PointDown, canvas.Dim)
}

func (t *Timeline) paintLabel(canvas *paint.Canvas, track *track, area paint.Rect) {
	const indent = 22
	label := paint.Rect{Y: area.Y, W: t.labelWidth(), H: area.H}
	font := paint.Regular
	if t.isSelected(track) {
		canvas.Fill(label, theme.Fade(canvas.AccentText, 0.13))
		canvas.Fill(paint.Rect{Y: area.Y, W: 3, H: area.H}, canvas.AccentText)
		font = paint.Bold
	}
	label = label.Inset(10, 0)
	text := track.label
	switch {
	case t.standsInForLeader(track):
		text = t.labelWithProcess(track)
	case !track.leads():
		label = label.From(indent)
	}
	ink := canvas.Dim
	if track.kind == threadTrack {
		ink = canvas.Palette.Text
	}
	amount := t.rangeAmount(track)
	if amount != "" {
		canvas.TextRight(label, amount, paint.Small, canvas.AccentText)
		label.W -= paint.Small.Width(amount) + 6
	}
	canvas.Text(label, text, font, ink)
	canvas.Underline(area, theme.Fade(canvas.Line, 0.7))
}

func (t *Timeline) paintTrack(canvas *paint.Canvas, track *track, area paint.Rect) {
	if track.data == nil {
		return
	}
	axis := t.Axis()
	axis.Area.Y = area.Y
	axis.Area.H = area.H - 1
	switch track.kind {
	case threadTrack:
		t.paintFindingSpans(canvas, track, axis)
		t.paintActivity(canvas, track, axis)
		paintWaiting(canvas, track, axis)
		if t.highlighted != nil && t.isSelected(track) {
			t.paintHighlight(canvas, track, axis)
		}
		paintMarks(canvas, axis, &track.data.marks.Overview, 4, theme.Fade(canvas.Dim, 0.55))
		paintMarks(canvas, axis, &track.data.memory.Work, 4, canvas.Category("orange"))
		paintMarks(canvas, axis, &track.data.fileIO, 4, canvas.Category("blue"))
		paintMarks(canvas, axis, &track.data.marks.LongTasks, 1, theme.Fade(canvas.Bad, 0.5))
		paintMarks(canvas, axis, &track.data.marks.Jank, 1, canvas.Bad)
		t.paintFindingTags(canvas, track, area)
	case counterTrack:
		paintCounter(canvas, track, axis)
	case delayTrack:
		paintPlots(canvas, track, axis)
		// Each track has its own scale, on which a hitch would otherwise look like a freeze.
		canvas.Text(axis.Area.Inset(6, 0), track.total(), paint.Small, canvas.Dim)
	case graphTrack, progressTrack:
		paintPlots(canvas, track, axis)
	case messageTrack:
		paintMessages(canvas, track.data, axis)
	case networkTrack:
		paintRequests(canvas, axis, track.data.requests)
	case screenshotTrack:
		t.film.paint(canvas, &track.data.screenshots, axis)
	}
}

// pixelsOf returns the times on an axis, and how many columns of pixels show them.
func pixelsOf(axis paint.Axis) (span analysis.Range, width int) {
	return analysis.Range{Start: axis.Start, End: axis.End}, max(1, int(axis.Area.W))
}

// paintActivity stacks, at each pixel, the share of the time that the thread spent in each category or library.
func (t *Timeline) paintActivity(canvas *paint.Canvas, track *track, axis paint.Axis) {
	// Idle categories keep the zero colour, and are not painted.
	inks := make([]color.NRGBA, len(track.data.activity.Colors))
	for id, name := range track.data.activity.Colors {
		if name != "" {
			inks[id] = canvas.Category(name)
		}
	}
	area := axis.Area
	fullHeight := area.H - markStripHeight - highlightHeight
	for x, shares := range track.columnsFor(pixelsOf(axis)).categoryShares {
		bar := paint.Rect{X: area.X + float32(x), Y: area.Bottom() - highlightHeight, W: 1}
		for id, share := range shares {
			if share > 0 && inks[id].A != 0 {
				bar.H = share * fullHeight
				bar.Y -= bar.H
				canvas.Fill(bar, inks[id])
			}
		}
	}
}

func (t *Timeline) paintHighlight(canvas *paint.Canvas, track *track, axis paint.Axis) {
	columns := track.columnsFor(pixelsOf(axis))
	if columns.highlighted != t.highlighted {
		columns.highlighted = t.highlighted
		columns.highlightShares = t.highlighted.Columns(track.thread, columns.span, columns.width)
	}
	bar := paint.Rect{Y: axis.Area.Bottom() - highlightHeight, W: 1, H: highlightHeight + 1}
	for x, share := range columns.highlightShares {
		if share > 0 {
			bar.X = axis.Area.X + float32(x)
			canvas.Fill(bar, theme.Fade(canvas.AccentText, 0.4+0.6*float64(share)))
		}
	}
}

// paintMarks paints a thin bar for each marker of a lane, at a distance from the track's top.
func paintMarks(canvas *paint.Canvas, axis paint.Axis, lane *marker.Lane, top float32, ink color.NRGBA) {
	span, width := pixelsOf(axis)
	bar := paint.Rect{Y: axis.Area.Y + top, H: 3}
	for _, box := range lane.Boxes(span.Start, span.End, width) {
		bar.X = axis.Area.X + float32(box.Left)
		bar.W = max(1, float32(box.Right-box.Left)-0.5)
		canvas.Fill(bar, ink)
	}
}
