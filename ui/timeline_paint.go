package ui

import (
	"fmt"
	"image/color"
	"math"

	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

func (t *timeline) paint(c *paint.Canvas) {
	c.Fill(c.Bounds(), c.Content)
	axis := t.axis()
	c.Within(t.body(), func() {
		for track, area := range t.rows {
			if t.onScreen(area) {
				t.paintTrack(c, track, area)
			}
		}
	})
	c.Ruler(axis, t.p.profile.Meta.Start)
	c.VLine(axis.Area, c.Line)
	c.Underline(paint.Rect{W: c.Bounds().W, H: paint.RulerHeight}, c.Line)
	t.paintTrackCount(c)
	if label, button := t.zoomButton(); label != "" {
		marked := axis.Box(t.p.place.dragged.Start, t.p.place.dragged.End, 0, axis.Area.H)
		c.Fill(marked, theme.Fade(c.AccentText, 0.13))
		c.VLine(marked, c.AccentText)
		c.VLine(marked.From(marked.Right()), c.AccentText)
		c.Rounded(button, 5, c.Accent)
		c.TextCentered(button, label, paint.Small, c.OnAccent)
	}
	t.film.paintEnlarged(c, axis)
	t.scroll.Paint(c)
	if t.pane.Focused() {
		c.Fill(paint.Rect{Y: paint.RulerHeight - 2, W: c.Bounds().W, H: 2}, c.AccentText)
	}
}

func (t *timeline) paintTrackCount(c *paint.Canvas) {
	shown := 0
	for range t.rows {
		shown++
	}
	label := paint.Rect{X: 10, W: trackLabelWidth - 30, H: paint.RulerHeight}
	end := c.Text(label, fmt.Sprintf("%d of %s", shown, counted(len(t.tracks), "track", "tracks")), paint.Small, c.Dim)
	c.Icon(label.From(end+4), paint.PointDown, c.Dim)
}

func (t *timeline) paintTrack(c *paint.Canvas, track *track, area paint.Rect) {
	label, font, ink := paint.Rect{Y: area.Y, W: trackLabelWidth, H: area.H}, paint.Regular, c.Palette.Text
	if t.isSelected(track) {
		c.Fill(label, theme.Fade(c.AccentText, 0.13))
		c.Fill(paint.Rect{Y: area.Y, W: 3, H: area.H}, c.AccentText)
		font = paint.Bold
	}
	if label = label.Inset(10, 0); !track.leads {
		label = label.From(22)
	}
	if track.kind != threadTrack {
		ink = c.Dim
	}
	c.Text(label, track.label, font, ink)
	c.Underline(area, theme.Fade(c.Line, 0.7))
	if track.data == nil {
		return
	}
	axis := t.axis()
	axis.Area.Y, axis.Area.H = area.Y, area.H-1
	switch track.kind {
	case threadTrack:
		t.paintActivity(c, track, axis)
		paintMarks(c, axis, &track.data.marks.Overview, 4, theme.Fade(c.Dim, 0.55))
		paintMarks(c, axis, &track.data.marks.LongTasks, 1, theme.Fade(c.Bad, 0.5))
		paintMarks(c, axis, &track.data.jank, 1, c.Bad)
	case counterTrack:
		paintCounter(c, track, axis)
	case screenshotTrack:
		t.film.paint(c, &track.data.film, axis)
	}
}

func spanOf(axis paint.Axis) analysis.Range { return analysis.Range{Start: axis.Start, End: axis.End} }

func (t *timeline) paintActivity(c *paint.Canvas, track *track, axis paint.Axis) {
	const highlightStrip = 3
	area, width := axis.Area, max(1, int(axis.Area.W))
	inks := make([]color.NRGBA, len(t.p.profile.Categories))
	for id, category := range t.p.profile.Categories {
		if !category.Idle() {
			inks[id] = c.Category(category.Color)
		}
	}
	for x, shares := range track.columns(spanOf(axis), width).shares {
		bar := paint.Rect{X: area.X + float32(x), Y: area.Bottom() - highlightStrip, W: 1}
		for id, share := range shares {
			if share > 0 && inks[id].A != 0 {
				bar.H = share * (area.H - markStrip - highlightStrip)
				bar.Y -= bar.H
				c.Fill(bar, inks[id])
			}
		}
	}
	if t.highlighted == nil || !t.isSelected(track) {
		return
	}
	for x, share := range t.highlighted.Columns(track.thread, spanOf(axis), width) {
		if share > 0 {
			c.Fill(paint.Rect{X: area.X + float32(x), Y: area.Bottom() - highlightStrip, W: 1, H: highlightStrip + 1},
				theme.Fade(c.AccentText, 0.4+0.6*float64(share)))
		}
	}
}

func paintMarks(c *paint.Canvas, axis paint.Axis, lane *marker.Lane, top float32, ink color.NRGBA) {
	for _, box := range lane.Boxes(axis.Start, axis.End, max(1, int(axis.Area.W))) {
		c.Fill(paint.Rect{X: axis.Area.X + float32(box.Left), Y: axis.Area.Y + top, W: max(1, float32(box.Right-box.Left)-0.5), H: 3}, ink)
	}
}

func paintCounter(c *paint.Canvas, track *track, axis paint.Axis) {
	area, ink := axis.Area, c.Category("orange")
	if track.data.graph.Rate {
		ink = c.Category("blue")
	}
	for x, value := range track.columns(spanOf(axis), max(1, int(area.W))).heights {
		if !math.IsNaN(value) {
			height := 1 + float32(shareOf(value, track.data.graph.Max))*(area.H-4)
			bar := paint.Rect{X: area.X + float32(x), Y: area.Bottom() - height, W: 1, H: height}
			c.Fill(bar, theme.Fade(ink, 0.25))
			bar.H = 1.5
			c.Fill(bar, ink)
		}
	}
}
