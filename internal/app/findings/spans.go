package findings

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

var allTime = analysis.Range{Start: math.Inf(-1), End: math.Inf(1)}

// second is in ms.
const second = 1000

func spanOf(m marker.Marker) analysis.Range { return analysis.Range{Start: m.Start, End: m.End} }

func totalOf(spans []analysis.Range) float64 {
	total := 0.0
	for _, span := range spans {
		total += span.Duration()
	}
	return total
}

// The functions below take and return spans that are in order and apart, unless they say otherwise.

// extend adds a span that starts no earlier than the last one.
func extend(spans []analysis.Range, span analysis.Range) []analysis.Range {
	// Ends and starts that should meet may differ by rounding.
	const nanosecond = 1e-6
	last := len(spans) - 1
	if last < 0 || span.Start > spans[last].End+nanosecond {
		return append(spans, span)
	}
	spans[last].End = max(spans[last].End, span.End)
	return spans
}

// union takes spans in any order, which may overlap. It reuses their slice.
func union(spans []analysis.Range) []analysis.Range {
	slices.SortFunc(spans, func(a, b analysis.Range) int { return cmp.Compare(a.Start, b.Start) })
	united := spans[:0]
	for _, span := range spans {
		united = extend(united, span)
	}
	return united
}

// hull returns the time from the first of some spans to the last.
func hull(spans []analysis.Range) analysis.Range {
	return analysis.Range{Start: spans[0].Start, End: spans[len(spans)-1].End}
}

// gaps returns all the time outside some spans.
func gaps(spans []analysis.Range) []analysis.Range {
	var outside []analysis.Range
	start := allTime.Start
	for _, span := range spans {
		outside = append(outside, analysis.Range{Start: start, End: span.Start})
		start = span.End
	}
	return append(outside, analysis.Range{Start: start, End: allTime.End})
}

// overlap returns the time that two lists share. The first may be long.
func overlap(spans []analysis.Range, others ...analysis.Range) float64 {
	shared := 0.0
	for _, other := range others {
		first := sort.Search(len(spans), func(i int) bool { return spans[i].End > other.Start })
		for _, span := range spans[first:] {
			if span.Start >= other.End {
				break
			}
			shared += min(span.End, other.End) - max(span.Start, other.Start)
		}
	}
	return shared
}

// intersection returns the times that lie in both lists.
func intersection(a, b []analysis.Range) []analysis.Range {
	var shared []analysis.Range
	for len(a) > 0 && len(b) > 0 {
		part := analysis.Range{Start: max(a[0].Start, b[0].Start), End: min(a[0].End, b[0].End)}
		if part.Start < part.End {
			shared = append(shared, part)
		}
		if a[0].End < b[0].End {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return shared
}

// bursts returns the runs of spans that are dense: each span of a run lies in a second of which
// the spans fill at least leastMs. The runs are parts of the given slice.
func bursts(spans []analysis.Range, leastMs float64) [][]analysis.Range {
	var runs [][]analysis.Range
	runStart := 0
	runEnd := 0
	// The spans from first up to after are those that start in the second that first opens.
	after := 0
	filled := 0.0
	for first, span := range spans {
		for after < len(spans) && spans[after].Start < span.Start+second {
			filled += spans[after].Duration()
			after++
		}
		if filled >= leastMs {
			if first >= runEnd {
				runStart = first
				runs = append(runs, nil)
			}
			runEnd = after
			runs[len(runs)-1] = spans[runStart:runEnd]
		}
		filled -= span.Duration()
	}
	return runs
}
