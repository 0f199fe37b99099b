package timeline

import (
	"fmt"
	"slices"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/paint"
)

// A network track deals its requests out to a few thin rows in turn, so that those that overlap can be told apart.
const (
	requestRows      = 5
	requestRowHeight = 4
	requestRowsTop   = 1
)

// requestBar returns where the request at a position in a track's list lies, and whether it is on the axis.
func requestBar(axis paint.Axis, requests []marker.Request, position int) (paint.Rect, bool) {
	request := &requests[position]
	y := axis.Area.Y + requestRowsTop + float32(position%requestRows)*requestRowHeight
	bar := axis.Box(request.Start, request.End, y, requestRowHeight-1)
	bar.W = max(bar.W, 2)
	return bar, request.End >= axis.Start && request.Start < axis.End
}

func paintRequests(canvas *paint.Canvas, axis paint.Axis, requests []marker.Request) {
	for position := range requests {
		bar, onAxis := requestBar(axis, requests, position)
		if !onAxis {
			continue
		}
		ink := canvas.Category("grey")
		outcome := requests[position].Outcome
		if outcome == marker.Finished || outcome == marker.Redirected {
			ink = canvas.Category("blue")
		}
		canvas.Fill(bar, ink)
	}
}

// requestAt returns the request at x whose bar is nearest to a height in the pane, or nil.
func (t *Timeline) requestAt(track *track, area paint.Rect, x, y float32) *marker.Request {
	const reach = 2
	if track.data == nil {
		return nil
	}
	axis := t.Axis()
	axis.Area.Y = area.Y
	var nearest *marker.Request
	leastDistance := area.H
	for position := range track.data.requests {
		bar, onAxis := requestBar(axis, track.data.requests, position)
		middle := bar.Y + bar.H/2
		distance := max(y-middle, middle-y)
		if onAxis && x >= bar.X-reach && x <= bar.Right()+reach && distance < leastDistance {
			nearest = &track.data.requests[position]
			leastDistance = distance
		}
	}
	return nearest
}

func (t *Timeline) requestTip(request *marker.Request) string {
	if request == nil {
		return ""
	}
	status := report.RequestRowOf(request).Status
	return fmt.Sprintf("%s\n%s", request.URL, report.Joined(status, cells.MarkerTime(t.profile, request.Marker)))
}

// showRequests goes to the Network view of a track's process, and selects a request unless that is nil.
func (t *Timeline) showRequests(track *track, request *marker.Request) {
	t.host.Jump(func(state *viewstate.State) {
		state.View = viewstate.Network
		if !slices.Contains(state.Filters.Threads, track.thread) {
			state.SelectThreads([]int{track.thread})
		}
		if request == nil {
			return
		}
		state.SetOption(viewstate.SelectedRequest, t.markers.Key(request.Marker))
		state.SetOption(viewstate.RequestSearch, "")
		if request.End < state.Marked.Start || request.Start >= state.Marked.End {
			state.Marked = viewstate.NoRange
		}
	})
}
