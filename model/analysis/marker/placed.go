package marker

import "slices"

// PlacedMarks are the markers that their schemas send to one place in the timeline.
type PlacedMarks struct {
	// Collections are whole major and cycle collections. The thread does other work between their slices.
	Collections Lane
	// Work holds the outermost of the other markers.
	Work Lane
}

// The places in the timeline beside the overview.
const (
	InMemoryTrack Place = "timeline-memory"
	InFileStrip   Place = "timeline-fileio"
)

// PlacedMarks returns those of one thread.
func (x *Index) PlacedMarks(thread int, place Place) PlacedMarks {
	var marks PlacedMarks
	markers := x.Markers(thread)
	for i := range markers {
		m := &markers[i]
		s := x.schemaOf(m)
		// One without a start or an end would enclose all the rest.
		if m.Incomplete || !slices.Contains(s.Display, string(place)) {
			continue
		}
		switch {
		case s.Name == "FileIO" && x.value(m, "threadId") != nil:
			// The main thread also lists what other threads read and wrote, which did not hold it up.
		case s.Name == "GCMajor" || s.Name == "CC":
			marks.Collections.addOutermost(*m)
		default:
			marks.Work.addOutermost(*m)
		}
	}
	return marks
}
