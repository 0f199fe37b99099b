package marker

import (
	"encoding/base64"
	"math"
	"slices"
	"strings"

	"tokay/model"
)

// Marks are what a thread's track in the timeline shows of its markers.
type Marks struct {
	Jank      Lane // where events waited for 50 ms or more, derived from the samples
	LongTasks Lane
	Overview  Lane // the outermost of the markers whose schemas ask for the timeline
}

// Marks returns the timeline's marks for one thread.
func (x *Index) Marks(thread int) Marks {
	marks := Marks{Jank: Lane{Name: "Jank"}, LongTasks: Lane{Name: "Long tasks"}, Overview: Lane{Name: "Markers"}}
	x.addJank(&marks.Jank, thread)
	markers := x.Markers(thread)
	for i := range markers {
		switch s := x.schemaOf(&markers[i]); {
		case s.Name == "MainThreadLongTask":
			marks.LongTasks.addOutermost(markers[i])
		// One without a start or an end would enclose all the rest.
		case slices.Contains(s.Display, string(inOverview)) && !markers[i].Incomplete:
			marks.Overview.addOutermost(markers[i])
		}
	}
	return marks
}

func (l *Lane) addOutermost(m Marker) {
	for len(l.Markers) > 0 && l.Markers[len(l.Markers)-1].Start > m.Start {
		l.Markers = l.Markers[:len(l.Markers)-1]
	}
	if len(l.Markers) == 0 || m.End > l.Markers[len(l.Markers)-1].End {
		l.Markers = append(l.Markers, m)
	}
}

// addJank marks each peak of the samples' delay, which grows until an event is handled.
func (x *Index) addJank(lane *Lane, thread int) {
	const noticeable = 50
	samples := &x.profile.Threads[thread].Samples
	delays := samples.EventDelay
	if delays == nil {
		delays = samples.Responsiveness
	}
	var delay, at float64
	mark := func() {
		if delay >= noticeable {
			lane.addOutermost(Marker{
				Name: "Jank", Start: at - delay, End: at, Thread: int32(thread),
				Category: x.profile.DefaultCategory(), first: model.None, last: model.None,
			})
		}
	}
	for row, next := range delays {
		if math.IsNaN(float64(next)) {
			continue
		}
		if float64(next) < delay {
			mark()
		}
		delay, at = float64(next), samples.Time[row]
	}
	mark()
}

// Screenshots returns a lane for each window that was filmed, named by the window's ID.
// Each marker lasts until the next, so Lane.At finds what was on screen at a time.
func (x *Index) Screenshots() []Lane {
	var lanes []Lane
	positions := map[string]int{}
	for thread := range x.profile.Threads {
		if !slices.Contains(x.profile.Threads[thread].Markers.Types, ScreenshotType) {
			continue
		}
		clear(positions)
		for _, m := range x.Markers(thread) {
			if x.Type(m) != ScreenshotType || m.Instant {
				continue
			}
			window := x.fieldText(&m, "windowID")
			if _, ok := positions[window]; !ok {
				positions[window], lanes = len(lanes), append(lanes, Lane{Category: m.Category, Name: window})
			}
			lanes[positions[window]].addOutermost(m)
		}
	}
	return lanes
}

// Image returns a screenshot as the bytes of a JPEG or PNG file, or nil if the marker holds none.
func (x *Index) Image(m Marker) []byte {
	if x.Type(m) != ScreenshotType {
		return nil
	}
	_, encoded, _ := strings.Cut(x.fieldText(&m, "url"), ";base64,")
	image, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(image) == 0 {
		return nil
	}
	return image
}
