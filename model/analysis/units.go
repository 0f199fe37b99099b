package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tokay/model"
)

// ErrMixedUnits is wrapped by the error for a query whose threads weigh their samples in different units.
var ErrMixedUnits = errors.New("threads with different units cannot be added up")

// unitOf returns what a thread's weights count. It reports false if the thread has no samples.
func (s Source) unitOf(thread *model.Thread) (model.WeightUnit, bool) {
	samples := s.Of(thread)
	usual := model.UnitSamples
	if s != Timing {
		usual = model.UnitBytes
	}
	return cmp.Or(samples.Unit, usual), len(samples.Stack) > 0
}

// mainUnit returns the unit of a query that names no thread. It is the commonest unit of time, or else of all.
func (r *recording) mainUnit(source Source) model.WeightUnit {
	rows := map[model.WeightUnit]int{}
	for i := range r.profile.Threads {
		thread := &r.profile.Threads[i]
		unit, _ := source.unitOf(thread)
		rows[unit] += len(source.Of(thread).Stack)
	}
	switch {
	case rows[model.UnitMilliseconds] > rows[model.UnitSamples]:
		return model.UnitMilliseconds
	case rows[model.UnitSamples] > 0:
		return model.UnitSamples
	}
	commonest := model.UnitBytes
	for _, unit := range slices.Sorted(maps.Keys(rows)) {
		if rows[unit] > rows[commonest] {
			commonest = unit
		}
	}
	return commonest
}

// MainUnit returns the unit of the threads that a query adds up if it names none.
func (a *Analyzer) MainUnit() model.WeightUnit { return a.mainUnit(Timing) }

// OmittedThreads returns the threads that a query leaves out although it names none, because their
// weights are in another unit than the rest. The user should be told of them.
func (a *Analyzer) OmittedThreads(q Query) []int {
	if len(q.Threads) > 0 {
		return nil
	}
	_, omitted := a.splitByMainUnit(q.Source)
	return omitted
}

// splitByMainUnit sorts the profile's threads into those that can be added up, and the others.
func (r *recording) splitByMainUnit(source Source) (kept, omitted []int) {
	main := r.mainUnit(source)
	for thread := range r.profile.Threads {
		unit, sampled := source.unitOf(&r.profile.Threads[thread])
		if sampled && unit != main {
			omitted = append(omitted, thread)
		} else {
			kept = append(kept, thread)
		}
	}
	return kept, omitted
}

// threadsOf returns a query's threads in order, each once.
func (r *recording) threadsOf(q *Query) ([]int, error) {
	if len(q.Threads) == 0 {
		threads, _ := r.splitByMainUnit(q.Source)
		return threads, nil
	}
	threads := slices.Compact(slices.Sorted(slices.Values(q.Threads)))
	for _, thread := range threads {
		if thread < 0 || thread >= len(r.profile.Threads) {
			return nil, fmt.Errorf("the profile has no thread %d", thread)
		}
	}
	return threads, r.checkUnits(threads, q.Source)
}

func (r *recording) checkUnits(threads []int, source Source) error {
	first := none
	var firstUnit model.WeightUnit
	for _, thread := range threads {
		unit, sampled := source.unitOf(&r.profile.Threads[thread])
		switch {
		case !sampled:
		case first == none:
			first, firstUnit = thread, unit
		case unit != firstUnit:
			return fmt.Errorf("%w: thread %d is weighed in %s and thread %d in %s; choose threads of one unit",
				ErrMixedUnits, first, firstUnit, thread, unit)
		}
	}
	return nil
}

// commonUnit returns the unit of threads that checkUnits has passed.
func (r *recording) commonUnit(threads []int, source Source) model.WeightUnit {
	for _, thread := range threads {
		if unit, ok := source.unitOf(&r.profile.Threads[thread]); ok {
			return unit
		}
	}
	usual, _ := source.unitOf(&model.Thread{})
	return usual
}
