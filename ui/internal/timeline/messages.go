package timeline

import (
	"context"
	"image/color"
	"sort"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
)

// messageRow is the upper or the lower half of an IPC track. It has a tick wherever the thread dealt with a message.
type messageRow struct {
	// The sender of a synchronous message waits for the answer. Both lists are in order of timeOf.
	ordinary, synchronous []marker.Marker
	timeOf                func(marker.Marker) float64
}

func prepareMessages(markers *marker.Index, thread int) *trackData {
	outgoing, incoming := markers.Messages(thread)
	return &trackData{
		outgoing: newMessageRow(outgoing, func(m marker.Marker) float64 { return m.Start }),
		incoming: newMessageRow(incoming, func(m marker.Marker) float64 { return m.End }),
	}
}

func newMessageRow(messages []marker.Marker, timeOf func(marker.Marker) float64) messageRow {
	row := messageRow{timeOf: timeOf}
	for _, message := range messages {
		if strings.HasPrefix(message.Name, "Sync") {
			row.synchronous = append(row.synchronous, message)
		} else {
			row.ordinary = append(row.ordinary, message)
		}
	}
	return row
}

func (r *messageRow) count() int { return len(r.ordinary) + len(r.synchronous) }

// firstBetween returns the first of some messages whose tick lies between two places on an axis.
func (r *messageRow) firstBetween(messages []marker.Marker, axis paint.Axis, left, right float32) (marker.Marker, bool) {
	start := axis.Value(left)
	first := sort.Search(len(messages), func(i int) bool { return r.timeOf(messages[i]) >= start })
	if first == len(messages) || r.timeOf(messages[first]) >= axis.Value(right) {
		return marker.Marker{}, false
	}
	return messages[first], true
}

func paintMessages(canvas *paint.Canvas, data *trackData, axis paint.Axis) {
	axis.Area = axis.Area.Inset(0, 2)
	axis.Area.H = (axis.Area.H - 1) / 2
	data.outgoing.paint(canvas, axis, canvas.Category("purple"))
	axis.Area.Y = axis.Area.Bottom() + 1
	data.incoming.paint(canvas, axis, canvas.Category("green"))
}

// paint costs in proportion to the width, however many messages there are.
func (r *messageRow) paint(canvas *paint.Canvas, axis paint.Axis, ink color.NRGBA) {
	tick := axis.Area
	tick.W = 1
	for ; tick.X < axis.Area.Right(); tick.X++ {
		_, hasSynchronous := r.firstBetween(r.synchronous, axis, tick.X, tick.Right())
		_, hasOrdinary := r.firstBetween(r.ordinary, axis, tick.X, tick.Right())
		switch {
		case hasSynchronous:
			canvas.Fill(tick, canvas.Bad)
		case hasOrdinary:
			canvas.Fill(tick, ink)
		}
	}
}

// messageAt returns the message whose tick is nearest to x, in the upper or the lower half of a track.
func messageAt(data *trackData, axis paint.Axis, x float32, upperHalf bool) (marker.Marker, bool) {
	row := &data.incoming
	if upperHalf {
		row = &data.outgoing
	}
	const farthest = 3
	for reach := float32(1); reach <= farthest; reach++ {
		for _, messages := range [][]marker.Marker{row.synchronous, row.ordinary} {
			message, found := row.firstBetween(messages, axis, x-reach, x+reach)
			if found {
				return message, true
			}
		}
	}
	return marker.Marker{}, false
}

// messageItems lead to the other end of the message at a point of an IPC track, if there is one.
func (t *Timeline) messageItems(track *track, x, depth float32) []*fyne.MenuItem {
	message, onMessage := t.markAt(track, x, depth)
	if !onMessage || message.Incomplete {
		return nil
	}
	isOutgoing := depth < track.height()/2
	label := "Go to the Sender"
	if isOutgoing {
		label = "Go to the Receiver"
	}
	// The other thread's markers may not have been paired yet, which takes time.
	markers := t.markers
	goToOtherEnd := func() {
		t.findingOtherEnd.Start(func(context.Context) (func(), error) {
			flows := markers.Flows(message)
			if len(flows) == 0 {
				return func() {}, nil
			}
			steps := flows[0]
			other := steps[0]
			if isOutgoing {
				other = steps[len(steps)-1]
			}
			return func() { t.showMarker(other.Marker) }, nil
		})
	}
	return []*fyne.MenuItem{fyne.NewMenuItem(label, goToOtherEnd)}
}
