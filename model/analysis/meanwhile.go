package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tokay/model"
)

// Meanwhile says what the other threads ran while some samples waited.
type Meanwhile struct {
	// Waits are the times in which the samples were mostly waiting, in order. They suit Query.During.
	Waits []Range
	// Ms is the length of the waits together.
	Ms float64
	// Threads are those that ran at all, the busiest first. None of the waits is theirs.
	Threads []ThreadRun
}

// ThreadRun is what one thread ran during some waits.
type ThreadRun struct {
	Thread    int
	RunningMs float64
	// Function has most of that time, which is FunctionMs. A sample goes to the innermost function of
	// its stack that has a name.
	Function   *Function
	FunctionMs float64
}

// Meanwhile finds what ran during the set's waits, leaving out idle samples. It shows that two things
// happened at one time, and not that one waited for the other.
func (s *SampleSet) Meanwhile(ctx context.Context) (Meanwhile, error) {
	waits, waiters := s.waits()
	found := Meanwhile{Waits: waits}
	for _, wait := range waits {
		found.Ms += wait.Duration()
	}
	found.Ms = roundMs(found.Ms)
	for thread := range s.view.analyzer.profile.Threads {
		if ctx.Err() != nil {
			return Meanwhile{}, ctx.Err()
		}
		if waiters[thread] {
			continue
		}
		run := s.view.analyzer.runDuring(thread, waits)
		if run.RunningMs > 0 {
			found.Threads = append(found.Threads, run)
		}
	}
	slices.SortStableFunc(found.Threads, func(a, b ThreadRun) int { return cmp.Compare(b.RunningMs, a.RunningMs) })
	return found, nil
}

// waits returns the times in which the set's samples were mostly waiting, and the threads that have some.
func (s *SampleSet) waits() (timeSet, map[int]bool) {
	v := s.view
	waiters := map[int]bool{}
	if !v.Timed() || v.query.CPU == Running {
		return nil, waiters
	}
	spans := []Range{}
	for _, thread := range v.shape.rows.selection.threads {
		use := v.analyzer.usageOf(thread)
		v.times.eachSample(&use, func(row int) {
			if !s.passes(Sample{thread, row}) {
				return
			}
			sample := use.at(row)
			if sample.waiting >= mostly {
				count := len(spans)
				spans = v.times.appendOverlap(spans, Range{sample.Start, sample.End})
				waiters[thread] = waiters[thread] || len(spans) > count
			}
		})
	}
	return unite(spans, allTime), waiters
}

// eachSample visits, in order, the rows of a thread that may have a part in the set.
func (s timeSet) eachSample(thread *usage, visit func(row int)) {
	whole := func(lo, hi int) {
		for row := lo; row < hi; row++ {
			visit(row)
		}
	}
	s.cover(thread.times, thread.samples.Time, whole, visit)
}

// appendOverlap appends the parts of a range that lie in the set.
func (s timeSet) appendOverlap(spans []Range, r Range) []Range {
	for _, span := range s.from(r.Start) {
		part := Range{max(span.Start, r.Start), min(span.End, r.End)}
		if part.Start >= part.End {
			break
		}
		spans = append(spans, part)
	}
	return spans
}

func (a *Analyzer) runDuring(thread int, times timeSet) ThreadRun {
	use := a.usageOf(thread)
	byStack := map[model.StackID]float64{}
	times.eachSample(&use, func(row int) {
		sample := use.at(row)
		if sample.running > 0 && !sample.isIdle {
			_, ms := times.part(use.times, row, use.samples.Time[row])
			byStack[use.samples.Stack[row]] += ms * sample.running
		}
	})
	run := ThreadRun{Thread: thread}
	byFunction := map[*Function]float64{}
	for _, stack := range slices.Sorted(maps.Keys(byStack)) {
		function := a.innermostNamed(stack)
		run.RunningMs += byStack[stack]
		byFunction[function] += byStack[stack]
		if byFunction[function] > run.FunctionMs {
			run.Function = function
			run.FunctionMs = byFunction[function]
		}
	}
	run.RunningMs = roundMs(run.RunningMs)
	run.FunctionMs = roundMs(run.FunctionMs)
	return run
}

// innermostNamed returns the last function of a stack that has a name or, if none has, the root.
func (a *Analyzer) innermostNamed(stack model.StackID) *Function {
	functions := a.functions()
	var chain []FuncID
	var function *Function
	for ; stack != none; stack = a.profile.Stacks.Parent[stack] {
		chain = functions.appendChain(chain[:0], a.profile.Stacks.Frame[stack])
		function = functions.At(chain[len(chain)-1])
		if !function.Unnamed() {
			break
		}
	}
	return function
}
