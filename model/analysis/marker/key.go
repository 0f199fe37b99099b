package marker

import (
	"fmt"
	"slices"
	"sort"
)

// keyFormat holds a marker's thread, its start, and its position among the markers that start then.
const keyFormat = "%d %g %d"

// Key returns a text by which Find finds a marker again, also after the same file has been read anew.
// The key of the zero Marker is empty.
func (x *Index) Key(m Marker) string {
	if m == (Marker{}) {
		return ""
	}
	position := slices.Index(startingFrom(x.Markers(int(m.Thread)), m.Start), m)
	return fmt.Sprintf(keyFormat, m.Thread, m.Start, position)
}

// Find returns the marker with a key, or the zero Marker if there is none.
func (x *Index) Find(key string) Marker {
	var thread, position int
	var start float64
	_, err := fmt.Sscanf(key, keyFormat, &thread, &start, &position)
	if err != nil || thread < 0 || thread >= len(x.threads) {
		return Marker{}
	}
	markers := startingFrom(x.Markers(thread), start)
	if position < 0 || position >= len(markers) || markers[position].Start != start {
		return Marker{}
	}
	return markers[position]
}

// startingFrom returns the markers that start at a time or later.
func startingFrom(markers []Marker, time float64) []Marker {
	first := sort.Search(len(markers), func(i int) bool { return markers[i].Start >= time })
	return markers[first:]
}

// Position returns where a marker is in the lane, or -1.
func (l *Lane) Position(m Marker) int {
	later := startingFrom(l.Markers, m.Start)
	for i := 0; i < len(later) && later[i].Start == m.Start; i++ {
		if later[i] == m {
			return len(l.Markers) - len(later) + i
		}
	}
	return -1
}
