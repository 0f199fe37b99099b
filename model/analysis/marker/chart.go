package marker

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"tokay/model"
)

// Lane is one row of markers. None encloses another, so starts and ends are both in order.
type Lane struct {
	Category model.CategoryID
	Name     string
	depth    int // among the lanes of its name
	Markers  []Marker
}

// Lanes lays a list out as a chart, by category and then name. Markers of one name that
// overlap take further lanes, and its instants have one to themselves.
func (x *Index) Lanes(markers []Marker) []Lane {
	type key struct {
		category model.CategoryID
		name     string
	}
	tracks := map[key]*track{}
	for i := range markers {
		m := &markers[i]
		k := key{m.Category, m.Name}
		if x.schemaOf(m).Name == networkType {
			k.name = "Network requests" // each has a name of its own
		}
		if tracks[k] == nil {
			tracks[k] = &track{}
		}
		tracks[k].add(m)
	}
	var lanes []Lane
	for k, t := range tracks {
		if len(t.instants) > 0 {
			t.lanes = slices.Insert(t.lanes, 0, t.instants)
		}
		for depth, markers := range t.lanes {
			lanes = append(lanes, Lane{k.category, k.name, depth, markers})
		}
	}
	slices.SortFunc(lanes, func(a, b Lane) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Name, b.Name), cmp.Compare(a.depth, b.depth))
	})
	return lanes
}

// Nested lays out spans of any names together, each in the first lane that has room for it.
// Of those that start at one time the longest comes first, so that it lies above those within it.
func (x *Index) Nested(spans []Marker) []Lane {
	spans = slices.Clone(spans)
	slices.SortStableFunc(spans, func(a, b Marker) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
	var all track
	for i := range spans {
		all.add(&spans[i])
	}
	lanes := make([]Lane, len(all.lanes))
	for depth, markers := range all.lanes {
		lanes[depth] = Lane{depth: depth, Markers: markers}
	}
	return lanes
}

// track is the lanes of one name.
type track struct {
	instants []Marker
	lanes    [][]Marker
	turn     int
}

// add puts a marker in the first lane with room. Past the first few it tries only one lane,
// each in turn, so that thousands of overlapping markers do not take quadratic time.
func (t *track) add(m *Marker) {
	const few = 64
	if m.Instant {
		t.instants = append(t.instants, *m)
		return
	}
	hasRoom := func(lane []Marker) bool { return lane[len(lane)-1].End <= m.Start }
	depth := slices.IndexFunc(t.lanes[:min(few, len(t.lanes))], hasRoom)
	if depth < 0 && len(t.lanes) > few {
		if t.turn = (t.turn + 1) % (len(t.lanes) - few); hasRoom(t.lanes[few+t.turn]) {
			depth = few + t.turn
		}
	}
	if depth < 0 {
		depth, t.lanes = len(t.lanes), append(t.lanes, nil)
	}
	t.lanes[depth] = append(t.lanes[depth], *m)
}

// Box is where a marker is drawn, in pixels from the viewport's left, clipped to it.
// An instant has no width.
type Box struct {
	Marker      Marker
	Left, Right float64
	count       int // above 1 if later markers within the same pixel are drawn as this one
}

// Boxes returns what shows of a lane from start to end across width pixels. It costs
// in proportion to the width, however many markers there are.
func (l *Lane) Boxes(start, end float64, width int) []Box {
	if end <= start {
		return nil
	}
	pixel := func(time float64) float64 { return min(max((time-start)/(end-start), 0), 1) * float64(width) }
	var boxes []Box
	rest := l.Markers[sort.Search(len(l.Markers), func(i int) bool { return l.Markers[i].End >= start }):]
	for len(rest) > 0 && rest[0].Start <= end {
		box := Box{Marker: rest[0], Left: pixel(rest[0].Start)}
		edge := math.Floor(box.Left) + 1
		box.count = max(1, sort.Search(len(rest), func(i int) bool { return rest[i].Start > end || pixel(rest[i].End) >= edge }))
		box.Right = pixel(rest[box.count-1].End)
		boxes, rest = append(boxes, box), rest[box.count:]
	}
	return boxes
}

// At returns the marker nearest to a time, if one is within tolerance of it.
func (l *Lane) At(time, tolerance float64) (nearest Marker, ok bool) {
	next := sort.Search(len(l.Markers), func(i int) bool { return l.Markers[i].Start > time })
	if next < len(l.Markers) && l.Markers[next].Start-time <= tolerance {
		nearest, ok, tolerance = l.Markers[next], true, l.Markers[next].Start-time
	}
	if next > 0 && time-l.Markers[next-1].End <= tolerance {
		return l.Markers[next-1], true
	}
	return nearest, ok
}
