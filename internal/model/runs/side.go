// Package runs compares two sets of recordings, and takes its noise from how the recordings of a set differ.
//
// Summarize reduces one run to its figures, a Side gathers those, and Compare judges two sides. Nothing that
// is kept refers to a profile, so each can be dropped once it is summarised. The package reads no file.
// docs/comparing.md explains the method.
package runs

import (
	"fmt"
	"slices"
	"sync"

	"tokay/internal/model/match"
	"tokay/model"
	"tokay/model/analysis"
)

// Side gathers the runs of one build. Add is safe for concurrent use, and must not overlap with Compare.
type Side struct {
	mu   sync.Mutex
	runs []run
	unit model.WeightUnit
	// functions holds each function once, however many runs have it.
	functions []sideFunction
	indexOf   map[match.Key]int32
	tree      sideTree
}

// run is what is kept of one recording.
type run struct {
	name      string
	startTime float64
	total     float64
	samples   float64
	sizes     []functionSize // in order of function
	markers   map[markerKey]markerTotal
	threads   []ThreadKind
}

// functionSize is the time, or the bytes, of one function in one run.
type functionSize struct {
	function    int32
	self, total float64
}

type sideFunction struct {
	function *analysis.Function
	// category is the zero value until a run has sampled the function.
	category model.Category
	// firstRun is the earliest run that has the function, and firstSampled the earliest that sampled it.
	// They give the function and its category, so that neither depends on which worker was quicker.
	firstRun, firstSampled int
}

func (f *sideFunction) isSampled() bool { return f.firstSampled != model.None }

// NewSide returns a side with room for some runs, each of which must then be added.
func NewSide(count int) *Side {
	return &Side{runs: make([]run, count), indexOf: map[match.Key]int32{}, tree: newSideTree()}
}

// Add enters a run at its index. It fails if one run is weighed in time and another in bytes.
func (s *Side) Add(index int, name string, summary *Summary) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if summary.total != 0 {
		if s.unit != "" && s.unit != summary.unit {
			return fmt.Errorf("it is weighed in %s, and another run in %s", unitWord(summary.unit), unitWord(s.unit))
		}
		s.unit = summary.unit
	}
	added := summary.run
	added.name = name
	indexes := make([]int32, len(summary.functions))
	for i := range summary.functions {
		fn := &summary.functions[i]
		indexes[i] = s.addFunction(index, fn)
		if fn.isSampled {
			added.sizes = append(added.sizes, functionSize{indexes[i], fn.self, fn.total})
		}
	}
	slices.SortFunc(added.sizes, func(a, b functionSize) int { return int(a.function - b.function) })
	added.sizes = slices.Clone(added.sizes) // The clone has no spare room.
	s.runs[index] = added
	s.tree.add(summary, indexes)
	return nil
}

func (s *Side) addFunction(runIndex int, fn *summaryFunction) int32 {
	index, isKnown := s.indexOf[fn.key]
	if !isKnown {
		index = int32(len(s.functions))
		s.indexOf[fn.key] = index
		first := sideFunction{function: new(*fn.function), firstRun: runIndex, firstSampled: model.None}
		s.functions = append(s.functions, first)
	}
	known := &s.functions[index]
	isForced := known.function.Forced || fn.function.Forced
	if runIndex < known.firstRun {
		*known.function = *fn.function
		known.firstRun = runIndex
	}
	known.function.Forced = isForced
	if fn.isSampled && (!known.isSampled() || runIndex < known.firstSampled) {
		known.category = fn.category
		known.firstSampled = runIndex
	}
	return index
}

func (s *Side) functionsToMatch() match.Side {
	listed := match.Side{Functions: make([]*analysis.Function, len(s.functions))}
	for i := range s.functions {
		listed.Functions[i] = s.functions[i].function
		if s.functions[i].isSampled() {
			listed.Sampled = append(listed.Sampled, int32(i))
		}
	}
	return listed
}

func (s *Side) totals() []float64 {
	totals := make([]float64, len(s.runs))
	for i := range s.runs {
		totals[i] = s.runs[i].total
	}
	return totals
}

// sizeOf returns a function's size in the run, which is zero if the run did not sample it.
func (r *run) sizeOf(function int32) functionSize {
	at, found := slices.BinarySearchFunc(r.sizes, function, func(size functionSize, wanted int32) int {
		return int(size.function - wanted)
	})
	if !found {
		return functionSize{}
	}
	return r.sizes[at]
}
