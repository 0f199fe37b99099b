package analysis

import (
	"cmp"
	"slices"

	"tokay/model"
)

// SampleSet is the samples that pass through one node.
type SampleSet struct {
	view  *View
	tips  bitset
	total amount
}

// Samples returns the samples that make up a node's total; for Root, all those in the view.
func (t *Tree) Samples(id NodeID) *SampleSet {
	s := t.view.shape
	set := &SampleSet{view: t.view, tips: newBitset(len(s.tipRow))}
	t.mu.Lock()
	defer t.mu.Unlock()
	set.total = t.nodes[id].total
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

// Has reports whether a sample, or a part of it, is in the set.
func (s *SampleSet) Has(sample Sample) bool {
	if !s.passes(sample) || s.view.stateShare(sample) == 0 {
		return false
	}
	if s.view.times.has(s.view.samples(sample.Thread).Time[sample.Row]) {
		return true
	}
	weight, ms := s.Part(sample)
	return weight != 0 || ms != 0
}

// passes reports whether a sample's stack is in the set, whatever its time.
func (s *SampleSet) passes(sample Sample) bool {
	tip := s.view.tip(sample)
	return tip != none && s.tips.has(tip)
}

// Part returns the weight and the duration that a sample gives to the set. At the edge of the view's
// range, or if it asks for one CPU state, they are less than the sample's own.
func (s *SampleSet) Part(sample Sample) (weight, ms float64) {
	v := s.view
	if !s.passes(sample) {
		return 0, 0
	}
	share := v.stateShare(sample)
	if v.Timed() {
		weight, ms, _ = v.part(sample.Thread, sample.Row)
		return weight * share, ms * share
	}
	samples := v.samples(sample.Thread)
	if v.times.has(samples.Time[sample.Row]) {
		weight, _ = v.query.Source.weight(samples, sample.Row)
	}
	return weight * share, 0
}

// Columns returns, for each pixel column of a thread's track, the share of its sampled time that
// is in the set. It looks at no more than 16 samples in a column, evenly spread.
func (s *SampleSet) Columns(thread int, span Range, width int) []float32 {
	const probes = 16
	times := s.view.timesOf(thread)
	shares := make([]float32, max(0, width))
	for x := range shares {
		column := span.column(x, width)
		lo, hi := times.Rows(column.Start, column.End)
		count := min(probes, hi-lo)
		var sampled, inSet float64
		for probe := range count {
			row := lo + (hi-lo)*probe/count
			time := times.At(row)
			visible := Range{max(time.Start, column.Start), min(time.End, column.End)}
			sampled += max(0, visible.Duration())
			if s.passes(Sample{thread, row}) {
				inSet += s.view.times.overlap(visible) * s.view.stateShare(Sample{thread, row})
			}
		}
		if sampled > 0 {
			shares[x] = float32(inSet / sampled)
		}
	}
	return shares
}

// CategoryWeight is the time spent in one category.
type CategoryWeight struct {
	Category model.CategoryID
	Weight   float64
	Ms       float64 // 0 if the weight is in bytes
}

// Categories splits the samples by the category of their innermost recorded frame, heaviest first.
func (s *SampleSet) Categories() []CategoryWeight {
	v := s.view
	sums := make([]amount, len(v.analyzer.profile.Categories))
	for leaf, category := range v.shape.rows.selection.leafCategory {
		if tip := v.tipOf[leaf]; tip != none && s.tips.has(tip) {
			sums[category] = sums[category].plus(v.load.at(int32(leaf)))
		}
	}
	var list []CategoryWeight
	for category, sum := range sums {
		if sum.count > 0 {
			list = append(list, CategoryWeight{model.CategoryID(category), v.weight(sum), v.ms(sum)})
		}
	}
	slices.SortStableFunc(list, func(a, b CategoryWeight) int {
		return cmp.Compare(sums[b.Category].size, sums[a.Category].size)
	})
	return list
}

// Duration returns the time that the samples stand for, which is the TotalMs of their node.
func (s *SampleSet) Duration() float64 { return s.view.ms(s.total) }
