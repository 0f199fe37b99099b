package analysis

import (
	"iter"
	"math"
	"sort"

	"tokay/model"
)

// Range is a span of the profile's time axis, without its End. In a Query, the zero Range is all time.
type Range struct{ Start, End float64 }

// Duration returns the length of the span.
func (r Range) Duration() float64 { return r.End - r.Start }

// rows returns the span of sorted times that lie in the range.
func (r Range) rows(times []float64) (lo, hi int) {
	lo = sort.SearchFloat64s(times, r.Start)
	return lo, lo + sort.SearchFloat64s(times[lo:], r.End)
}

// column returns one of a number of equal parts of the range.
func (r Range) column(x, width int) Range {
	step := r.Duration() / float64(width)
	return Range{r.Start + float64(x)*step, r.Start + float64(x+1)*step}
}

var allTime = Range{math.Inf(-1), math.Inf(1)}

// timeSet is a sorted list of spans that do not touch.
type timeSet []Range

// unite returns the parts of some spans that lie within a limit. Nil spans stand for all time.
func unite(spans []Range, limit Range) timeSet {
	if limit == (Range{}) {
		limit = allTime
	}
	if spans == nil {
		return timeSet{limit}
	}
	var clipped, set timeSet
	for _, span := range spans {
		span = Range{max(span.Start, limit.Start), min(span.End, limit.End)}
		if span.Start < span.End {
			clipped = append(clipped, span)
		}
	}
	sort.Slice(clipped, func(i, j int) bool { return clipped[i].Start < clipped[j].Start })
	for _, span := range clipped {
		if last := len(set) - 1; last >= 0 && span.Start <= set[last].End {
			set[last].End = max(set[last].End, span.End)
		} else {
			set = append(set, span)
		}
	}
	return set
}

// from returns the spans that end after a time.
func (s timeSet) from(time float64) timeSet {
	return s[sort.Search(len(s), func(i int) bool { return s[i].End > time }):]
}

func (s timeSet) has(time float64) bool {
	rest := s.from(time)
	return len(rest) > 0 && rest[0].Start <= time
}

// rows yields the spans of sorted times that lie in the set. It skips ahead in both, since
// many markers may meet many threads that have few samples.
func (s timeSet) rows(times []float64) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		for rest, row := s, 0; row < len(times); rest = rest[1:] {
			rest = rest.from(times[row])
			if len(rest) == 0 {
				return
			}
			lo, hi := rest[0].rows(times[row:])
			if !yield(row+lo, row+hi) {
				return
			}
			row += hi
		}
	}
}

// cover visits, in order and once each, the samples that may have a part in the set. Those that lie
// wholly in one of its spans come as runs of rows. Like rows, it skips ahead in both.
func (s timeSet) cover(times *model.SampleTimes, stamps []float64, whole func(lo, hi int), partial func(row int)) {
	next := 0 // the first row that has not been visited
	for rest := s; next < times.Len(); rest = rest[1:] {
		rest = rest.from(min(times.At(next).Start, stamps[next]))
		if len(rest) == 0 {
			return
		}
		span := rest[0]
		lo, after := times.Rows(span.Start, span.End)
		lo = max(lo, next)
		for ; lo < after && !times.Within(lo, span.Start, span.End); lo++ {
			partial(lo)
		}
		hi := after
		for hi > lo && !times.Within(hi-1, span.Start, span.End) {
			hi--
		}
		if lo < hi {
			whole(lo, hi)
		}
		for row := max(lo, hi); row < after; row++ {
			partial(row)
		}
		next = max(next, after)
	}
}

// part returns the weight and the duration that a sample gives to the set.
func (s timeSet) part(times *model.SampleTimes, row int, stamp float64) (weight, ms float64) {
	time := times.At(row)
	for _, span := range s.from(min(time.Start, stamp)) {
		if span.Start > time.End {
			break
		}
		partWeight, partMs := times.Part(row, span.Start, span.End)
		weight += partWeight
		ms += partMs
	}
	return weight, ms
}

// overlap returns how much of a range lies in the set.
func (s timeSet) overlap(r Range) float64 {
	length := 0.0
	for _, span := range s.from(r.Start) {
		if span.Start >= r.End {
			break
		}
		length += max(0, min(span.End, r.End)-max(span.Start, r.Start))
	}
	return length
}
