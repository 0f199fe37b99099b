package timeline

import (
	"image/color"

	"tokay/internal/app/report"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// paintWaiting stripes, above each pixel's running time, the share in which the thread waited without being idle.
// No category is striped, and idle time stays blank.
func paintWaiting(canvas *paint.Canvas, track *track, axis paint.Axis) {
	const stripeWidth = 2
	inks := [...]color.NRGBA{theme.Fade(canvas.Dim, 0.35), theme.Fade(canvas.Dim, 0.12)}
	area := axis.Area
	fullHeight := area.H - markStripHeight - highlightHeight
	columns := track.columnsFor(pixelsOf(axis))
	for x, share := range columns.blockedShares {
		if share == 0 {
			continue
		}
		top := share
		for _, running := range columns.categoryShares[x] {
			top += running
		}
		bar := paint.Rect{X: area.X + float32(x), W: 1, H: share * fullHeight}
		bar.Y = area.Bottom() - highlightHeight - top*fullHeight
		canvas.Fill(bar, inks[x/stripeWidth%len(inks)])
	}
}

// describeStripes explains a track's stripes in its tooltip. It is empty if the track has none.
func describeStripes(track *track) string {
	blockedMs := track.summary.CPU.BlockedMs
	if blockedMs == 0 {
		return ""
	}
	return "waiting (striped) for " + report.Duration(blockedMs)
}
