package timeline

import (
	"math"
	"slices"

	"tokay/internal/app/viewstate"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// trackMove is a drag of a track's name. A process's topmost track takes the whole process along,
// and any other stays within its process.
type trackMove struct {
	track        *track
	wholeProcess bool
	to           gap
}

// gap is a place between two shown tracks where a dragged one may go.
type gap struct {
	// above is the shown track above the gap, or nil at the very top.
	above *track
	y     float32
}

func (m *trackMove) takes(track *track) bool {
	return track == m.track || m.wholeProcess && track.leader == m.track.leader
}

// moveTo follows a drag that began at one height among the names and has reached another.
func (t *Timeline) moveTo(fromY, y float32) {
	if t.move == nil {
		grabbed, _ := t.trackAt(fromY)
		if grabbed == nil {
			return
		}
		t.move = &trackMove{track: grabbed, wholeProcess: t.topmostOf(grabbed) == grabbed}
	}
	// Beyond an edge of the pane, each movement of the mouse scrolls.
	const scrollStep = 8
	switch body := t.body(); {
	case y < body.Y:
		t.scroll.By(-scrollStep)
	case y > body.Bottom():
		t.scroll.By(scrollStep)
	}
	distance := func(to gap) float64 { return math.Abs(float64(to.y - y)) }
	gaps := t.gapsFor(t.move)
	t.move.to = gaps[0]
	for _, to := range gaps {
		if distance(to) < distance(t.move.to) {
			t.move.to = to
		}
	}
	t.Update()
}

// gapsFor returns the places where a move may end. There is always one.
func (t *Timeline) gapsFor(move *trackMove) []gap {
	var gaps []gap
	var last gap
	for track, area := range t.shownTracks {
		startsProcess := last.above == nil || last.above.leader != track.leader
		if move.wholeProcess && startsProcess {
			gaps = append(gaps, gap{last.above, area.Y})
		}
		last = gap{track, area.Bottom()}
		if !move.wholeProcess && track.leader == move.track.leader {
			gaps = append(gaps, last)
		}
	}
	if move.wholeProcess || len(gaps) == 0 {
		gaps = append(gaps, last)
	}
	return gaps
}

// endMove stores the new order, if the drag was a move and has changed it.
func (t *Timeline) endMove() {
	move := t.move
	if move == nil {
		return
	}
	t.move = nil
	t.Pane.Refresh()
	if move.to.above != nil && move.takes(move.to.above) {
		return
	}
	var moved, others []*track
	position := 0
	for _, track := range t.tracks {
		if move.takes(track) {
			moved = append(moved, track)
			continue
		}
		others = append(others, track)
		above := move.to.above
		if above != nil && (track == above || move.wholeProcess && track.leader == above.leader) {
			position = len(others)
		}
	}
	order := slices.Insert(others, position, moved...)
	if slices.Equal(order, t.tracks) {
		return
	}
	keys := make([]string, len(order))
	for i, track := range order {
		keys[i] = track.key
	}
	t.host.Navigate(func(state *viewstate.State) { state.SetTrackOrder(keys) })
}

// paintMove tints the tracks that are being dragged, and draws a line where they would go.
func (t *Timeline) paintMove(canvas *paint.Canvas) {
	if t.move == nil {
		return
	}
	body := t.body()
	canvas.Within(body, func() {
		for track, area := range t.shownTracks {
			if t.move.takes(track) && t.inSight(area) {
				canvas.Fill(area, theme.Fade(canvas.Dim, 0.18))
			}
		}
		y := min(max(t.move.to.y-1, body.Y), body.Bottom()-2)
		canvas.Fill(paint.Rect{Y: y, W: body.W, H: 2}, canvas.AccentText)
	})
}
