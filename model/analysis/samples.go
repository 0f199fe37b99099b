package analysis

import (
	"cmp"
	"slices"

	"tokay/model"
)

// SampleSet is the samples that pass through one node.
type SampleSet struct {
	view *View
	tips bitset
}

// Samples returns the samples that make up a node's total; for Root, all those in the view.
func (t *Tree) Samples(id NodeID) *SampleSet {
	s := t.view.shape
	set := &SampleSet{t.view, newBitset(len(s.tipRow))}
	t.mu.Lock()
	defer t.mu.Unlock()
	if id == Root {
		set.tips.addRange(0, int32(len(s.tipRow)))
	}
	for _, c := range t.span(id) {
		if t.inverted {
			set.tips.add(c.tip)
		} else {
			set.tips.addRange(s.tipsUnder(c.at))
		}
	}
	return set
}

// Has reports whether a sample is in the set.
func (s *SampleSet) Has(sample Sample) bool {
	tip := s.view.tip(sample)
	return tip != none && s.tips.has(tip) && s.view.times.has(s.view.samples(sample.Thread).Time[sample.Row])
}

// Columns returns, for each pixel column of a thread's track, the share of its samples that
// are in the set. It looks at no more than 16 samples in a column, evenly spread.
func (s *SampleSet) Columns(thread int, span Range, width int) []float32 {
	const probes = 16
	times, shares := s.view.samples(thread).Time, make([]float32, max(0, width))
	for x := range shares {
		column := span.column(x, width)
		lo, hi := column.rows(times)
		if lo == hi {
			// The column lies within the time that the next sample stands for, if any.
			if lo == len(times) || times[lo]-covered(times, lo, s.view.analyzer.interval()) >= column.End {
				continue
			}
			hi++
		}
		count := min(probes, hi-lo)
		for probe := range count {
			if s.Has(Sample{thread, lo + (hi-lo)*probe/count}) {
				shares[x] += 1 / float32(count)
			}
		}
	}
	return shares
}

// CategoryWeight is the time spent in one category.
type CategoryWeight struct {
	Category model.CategoryID
	Weight   float64
}

// Categories splits the samples by the category of their innermost recorded frame, heaviest first.
func (s *SampleSet) Categories() []CategoryWeight {
	v := s.view
	sums := make([]amount, len(v.analyzer.profile.Categories))
	for leaf, category := range v.shape.rows.selection.leafCategory {
		if tip := v.tipOf[leaf]; tip != none && s.tips.has(tip) {
			sums[category] = sums[category].plus(v.load[leaf])
		}
	}
	var list []CategoryWeight
	for category, sum := range sums {
		if sum.count > 0 {
			list = append(list, CategoryWeight{model.CategoryID(category), v.weight(sum)})
		}
	}
	slices.SortStableFunc(list, func(a, b CategoryWeight) int { return cmp.Compare(b.Weight, a.Weight) })
	return list
}

// Duration returns the time that the samples stand for on the timeline. Unlike their number
// times the interval, it holds where the profiler fell behind.
func (s *SampleSet) Duration() (total float64) {
	v := s.view
	selected, interval := v.shape.rows.selection, v.analyzer.interval()
	for at, thread := range selected.threads {
		times := v.samples(thread).Time
		for lo, hi := range v.times.rows(times) {
			for i, leaf := range selected.leafOf[at][lo:hi] {
				if leaf != none && v.tipOf[leaf] != none && s.tips.has(v.tipOf[leaf]) {
					total += covered(times, lo+i, interval)
				}
			}
		}
	}
	return total
}
