package marker

import (
	"encoding/base64"
	"slices"
	"strings"

	"tokay/model"
)

// Marks are what a thread's track in the timeline shows of its markers.
type Marks struct {
	LongTasks Lane
	Overview  Lane // the outermost of the markers whose schemas ask for the timeline
	Jank      Lane
}

// Marks returns the timeline's marks for one thread.
func (x *Index) Marks(thread int) Marks {
	marks := Marks{LongTasks: Lane{Name: "Long tasks"}, Overview: Lane{Name: "Markers"}, Jank: Lane{Name: "Jank"}}
	markers := x.Markers(thread)
	for i := range markers {
		switch s := x.schemaOf(&markers[i]); {
		case s == jankSchema:
			marks.Jank.addOutermost(markers[i])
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
	if len(l.Markers) == 0 || m.End > l.Markers[len(l.Markers)-1].End {
		l.Markers = append(l.Markers, m)
	}
}

// Screenshots returns a lane for each window that was filmed, named by the window's ID.
// Each marker lasts until the next, so Lane.At finds what was on screen at a time.
func (x *Index) Screenshots() []Lane {
	var lanes []Lane
	positions := map[string]int{}
	for thread := range x.profile.Threads {
		if !slices.Contains(x.profile.Threads[thread].Markers.Types, model.ScreenshotType) {
			continue
		}
		clear(positions)
		for _, m := range x.Markers(thread) {
			if x.Type(m) != model.ScreenshotType || m.Instant {
				continue
			}
			window := x.fieldText(&m, "windowID")
			if _, ok := positions[window]; !ok {
				positions[window] = len(lanes)
				lanes = append(lanes, Lane{Category: m.Category, Name: window})
			}
			lanes[positions[window]].addOutermost(m)
		}
	}
	return lanes
}

// Image returns a screenshot as the bytes of a JPEG or PNG file, or nil if the marker holds none.
func (x *Index) Image(m Marker) []byte {
	if x.Type(m) != model.ScreenshotType {
		return nil
	}
	_, encoded, _ := strings.Cut(x.fieldText(&m, "url"), ";base64,")
	image, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(image) == 0 {
		return nil
	}
	return image
}
