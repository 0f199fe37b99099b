package analysis

import (
	"iter"
	"math"
	"sort"

	"tokay/model"
)

// Query says which samples to look at, and how. Its zero value is every sample of every thread.
// As in the Firefox Profiler, transforms come first, then the frame filters, then the search.
type Query struct {
	Threads []int // indexes into Profile.Threads, summed; all of them if empty
	Source  Source
	Range   Range
	// During keeps only samples inside one of these spans, which may overlap. Nil sets no
	// limit, whereas an empty slice keeps nothing.
	During []Range
	// EndsAt keeps only stacks whose outermost frame in a library is one of these (see Health).
	EndsAt []model.FrameID
	NoIdle bool
	// Search holds terms between commas. A stack is kept if each term occurs, in any case,
	// in the name, file or library of one of its functions.
	Search string

	Implementation Implementation
	NoInlines      bool
	// FoldUnnamed shows each run of unnamed frames in one library, or in none, as one row.
	FoldUnnamed bool
	// Library, if set, leaves out every frame that lies elsewhere.
	Library    *model.LibID
	Transforms []Transform

	// Keep lists anchors that Tree.Find should place even if other threads gave them.
	Keep []Anchor
}

// Implementation chooses frames by the language of their code.
type Implementation uint8

// The implementations.
const (
	AllFrames    Implementation = iota
	JSFrames                    // scripts, and the labels of DOM calls
	NativeFrames                // all but scripts and JIT code
)

// Source chooses one of a thread's tables of samples.
type Source uint8

// The sources.
const (
	Timing Source = iota
	JSAllocations
	NativeAllocations   // the rows that allocate
	NativeDeallocations // the rows that free, as positive sizes
)

// Of returns the table that the source reads in a thread.
func (s Source) Of(thread *model.Thread) *model.Samples {
	switch s {
	case Timing:
		return &thread.Samples
	case JSAllocations:
		return &thread.JSAllocations
	default:
		return &thread.NativeAllocations
	}
}

// weight returns what a row weighs, and whether it counts at all.
func (s Source) weight(samples *model.Samples, row int) (float64, bool) {
	weight := samples.WeightOf(row)
	switch {
	case samples.Stack[row] == none || math.IsNaN(weight) || math.IsInf(weight, 0):
		return 0, false
	case s == NativeAllocations:
		return weight, weight > 0
	case s == NativeDeallocations:
		return -weight, weight < 0
	}
	return weight, true
}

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
		if span = (Range{max(span.Start, limit.Start), min(span.End, limit.End)}); span.Start < span.End {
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
			if rest = rest.from(times[row]); len(rest) == 0 {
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

// Sample is one row of a thread's table, in the Source of the View that it is used with.
type Sample struct{ Thread, Row int }
