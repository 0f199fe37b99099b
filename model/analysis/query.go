package analysis

import (
	"math"

	"tokay/model"
)

// Query says which samples to look at, and how. Its zero value is every sample of every thread.
// As in the Firefox Profiler, transforms come first, then the frame filters, then the search.
type Query struct {
	// Threads are indexes into Profile.Threads. Their samples are added up, so they must have one unit.
	// An empty list stands for all threads but the Analyzer's OmittedThreads.
	Threads []int
	Source  Source
	Range   Range
	// During keeps only samples inside one of these spans, which may overlap. Nil sets no
	// limit, whereas an empty slice keeps nothing.
	During []Range
	// EndsAt keeps only stacks whose outermost frame in a library is one of these (see Health).
	EndsAt []model.FrameID
	// Tab, unless it is 0, keeps only stacks with a frame of one of the pages in the Tab with this ID.
	Tab    uint64
	NoIdle bool
	CPU    CPUState
	// Search holds terms between commas. A stack is kept if each term occurs, in any case,
	// in the name, file or library of one of its functions. A term between slashes is also a regular expression.
	Search string

	Implementation Implementation
	NoInlines      bool
	// FoldUnnamed shows each run of unnamed frames in one library, or in none, as one row.
	FoldUnnamed bool
	// OwnCode gives the time of each frame that fails Functions.IsOwn to its caller. The outermost such
	// frames of a stack become one row (see Function.IsOtherCode), so no sample is lost.
	OwnCode bool
	// Library, if set, leaves out every frame that lies elsewhere.
	Library    *model.LibID
	Transforms []Transform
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
	// RetainedAllocations are the native allocations in the query's range that are not freed before its end.
	RetainedAllocations
	// FreedAllocations are the others in the range, so they show where the freed memory came from.
	FreedAllocations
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
	case s.pairsAllocations():
		return weight, weight > 0 && hasAddress(samples, row)
	case s == NativeDeallocations:
		return -weight, weight < 0
	}
	return weight, true
}

// weighsOneEach reports whether each row that has a stack weighs 1, so that a pass need not ask for weights.
func (s Source) weighsOneEach(samples *model.Samples) bool {
	return s == Timing && samples.Weight == nil
}

// Sample is one row of a thread's table, in the Source of the View that it is used with.
type Sample struct{ Thread, Row int }
