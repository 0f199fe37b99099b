package analysis

import (
	"math"
	"slices"

	"tokay/model"
)

// amount is the total weight, size and number of some samples. The count is needed because weights
// can sum to zero. The size is their duration, or their weight again if that is in bytes. Order and
// widths follow the size. Both are scaled to integers, whose running sums can be subtracted exactly.
type amount struct{ weight, size, count int64 }

func (a amount) plus(b amount) amount {
	return amount{a.weight + b.weight, a.size + b.size, a.count + b.count}
}

func (a amount) minus(b amount) amount {
	return amount{a.weight - b.weight, a.size - b.size, a.count - b.count}
}

// magnitude orders amounts, counting a loss in a difference profile like a gain.
func (a amount) magnitude() int64 { return max(a.size, -a.size) }

// amounts is a column of amounts. It stores no sizes while each equals its weight, as it does
// for evenly sampled threads, since the speed of a pass is that of memory.
type amounts struct {
	cells []weightAndCount
	sizes []int64
}

type weightAndCount struct{ weight, count int64 }

func newAmounts(n int, withSizes bool) amounts {
	column := amounts{cells: newSums[weightAndCount](n)}
	if withSizes {
		column.sizes = newSums[int64](n)
	}
	return column
}

func (c *amounts) at(i int32) amount {
	cell := c.cells[i]
	if c.sizes == nil {
		return amount{cell.weight, cell.weight, cell.count}
	}
	return amount{cell.weight, c.sizes[i], cell.count}
}

func (c *amounts) add(i int32, a amount) {
	if a.size != a.weight {
		c.storeSizes()
	}
	c.cells[i].weight += a.weight
	c.cells[i].count += a.count
	if c.sizes != nil {
		c.sizes[i] += a.size
	}
}

func (c *amounts) storeSizes() {
	if c.sizes != nil {
		return
	}
	c.sizes = make([]int64, len(c.cells))
	for i, cell := range c.cells {
		c.sizes[i] = cell.weight
	}
}

// accumulate turns the column into its running sums.
func (c *amounts) accumulate() {
	cells, sizes := c.cells, c.sizes
	var sum weightAndCount
	for i, cell := range cells {
		sum.weight += cell.weight
		sum.count += cell.count
		cells[i] = sum
	}
	var sumOfSizes int64
	for i, size := range sizes {
		sumOfSizes += size
		sizes[i] = sumOfSizes
	}
}

// scales turns a selection's weights and durations into the integers of an amount, and back.
type scales struct {
	perWeight float64
	// A size is perSize times a number of units, each of which lasts unitMs. That is 0 for bytes.
	perSize, unitMs float64
	// sizes holds the size of each sample of each of the selection's threads. It is nil if each
	// size equals its weight.
	sizes [][]int64
}

// exactScale returns the power of ten that keeps most digits while a sum of this size
// stays exact as a float64. Whole weights keep all of theirs.
func exactScale(sum float64) float64 {
	const exact, mostDigits = 1 << 53, 12
	return math.Pow10(int(min(mostDigits, math.Floor(math.Log10(exact/min(sum, math.MaxFloat64))))))
}

// chooseScales is given the sum of the magnitudes of the selection's weights.
func (s *selection) chooseScales(r *recording, totalWeight float64) {
	s.perWeight = exactScale(totalWeight)
	s.perSize = s.perWeight
	if !s.timed() {
		return
	}
	times := r.sampleTimes()
	unitMs, even := commonMsPerWeight(times, s.threads)
	s.unitMs = unitMs
	if even {
		return
	}
	totalMs := 0.0
	for _, thread := range s.threads {
		totalMs += mostMs(&times[thread], &r.profile.Threads[thread].Samples)
	}
	s.unitMs = 1
	s.perSize = exactScale(totalMs)
	s.sizes = byThread(&s.samples, make([]int64, s.samples.len()))
	inParallel(s.samples.len(), func(lo, hi int) {
		for at, span := range s.samples.spans(lo, hi) {
			sizes, ofThread := s.sizes[at], &times[s.threads[at]]
			for row := span.lo; row < span.hi; row++ {
				sizes[row] = s.sizeOf(ofThread.At(row).Ms)
			}
		}
	})
}

// mostMs bounds the sum of the magnitudes of a thread's durations. Each follows a gap or a weight.
func mostMs(times *model.SampleTimes, samples *model.Samples) float64 {
	if times.Len() == 0 {
		return 0
	}
	ticks := float64(times.Len())
	for row := range samples.Weight {
		if weight, counts := Timing.weight(samples, row); counts {
			ticks += math.Abs(weight)
		}
	}
	return ticks*times.Tick + samples.Time[times.Len()-1] - samples.Time[0]
}

// commonMsPerWeight reports whether one factor turns every weight of some threads into its duration.
func commonMsPerWeight(times []model.SampleTimes, threads []int) (float64, bool) {
	common := 0.0
	for _, thread := range threads {
		if times[thread].Len() == 0 {
			continue
		}
		factor, even := times[thread].MsPerWeight()
		if !even || common != 0 && factor != common {
			return 0, false
		}
		common = factor
	}
	return common, true
}

// timed reports whether the selection's samples stand for time.
func (s *selection) timed() bool { return s.source == Timing && s.unit.IsTime() }

func (s *scales) scaleWeight(weight float64) int64 { return int64(math.Round(weight * s.perWeight)) }

func (s *scales) sizeOf(ms float64) int64 { return int64(math.Round(ms / s.unitMs * s.perSize)) }

func (s *scales) weightOf(weight int64) float64 { return float64(weight) / s.perWeight }

func (s *scales) msOf(size int64) float64 { return roundMs(float64(size) / s.perSize * s.unitMs) }

// roundMs rounds to a nanosecond, so that equal times print alike however they were added up.
func roundMs(ms float64) float64 {
	const nanoseconds, largest = 1e6, 1e9
	if math.Abs(ms) > largest {
		return ms
	}
	return math.Round(ms*nanoseconds) / nanoseconds
}

// keptLoad is the outcome of weighLeaves, with all of a query that it depends on.
type keptLoad struct {
	span     Range
	times    timeSet
	cpu      CPUState
	load     amounts
	timeOnly []int32
}

// weighLeavesOnce is weighLeaves, unless the selection's last view had the same samples. A search,
// a transform and new names all leave them as they are.
func (v *View) weighLeavesOnce(selected *selection) {
	last := selected.lastLoad.Load()
	if last != nil && last.span == v.query.Range && last.cpu == v.query.CPU && slices.Equal(last.times, v.times) {
		v.load = last.load
		v.timeOnly = last.timeOnly
		return
	}
	v.weighLeaves(selected)
	selected.lastLoad.Store(&keptLoad{v.query.Range, v.times, v.query.CPU, v.load, v.timeOnly})
}

// weighLeaves sums the samples in the view's times by their leaves.
func (v *View) weighLeaves(selected *selection) {
	v.load = newAmounts(len(selected.leafRow), selected.sizes != nil)
	switch {
	case v.query.CPU != AnyCPUState && selected.timed():
		v.weighState(selected)
		return
	case v.query.CPU == Waiting:
		return // A thread allocates only while it runs.
	}
	for at, thread := range selected.threads {
		if !selected.timed() {
			for lo, hi := range v.times.rows(v.samples(thread).Time) {
				v.weighAllocations(selected, at, lo, hi)
			}
			continue
		}
		whole := func(lo, hi int) { v.weighRows(selected, at, lo, hi) }
		times := &v.analyzer.sampleTimes()[thread]
		v.times.cover(times, v.samples(thread).Time, whole, func(row int) { v.weighPart(selected, at, row) })
	}
}

// weighRows adds whole samples of the selection's thread number at.
func (v *View) weighRows(selected *selection, at, lo, hi int) {
	samples := v.samples(selected.threads[at])
	leaves := selected.leafOf[at][lo:hi]
	cells := v.load.cells
	sizes := v.load.sizes
	if selected.sizes != nil {
		for i, size := range selected.sizes[at][lo:hi] {
			if leaves[i] != none {
				sizes[leaves[i]] += size
			}
		}
	}
	// An evenly sampled view stores sizes too once its range has cut a sample.
	sizeIsWeight := sizes != nil && selected.sizes == nil
	scaled := selected.scaleWeight(1)
	for i, leaf := range leaves {
		if leaf == none {
			continue
		}
		if samples.Weight != nil {
			weight, _ := selected.source.weight(samples, lo+i)
			scaled = selected.scaleWeight(weight)
		}
		cells[leaf].weight += scaled
		cells[leaf].count++
		if sizeIsWeight {
			sizes[leaf] += scaled
		}
	}
}

// weighPart adds the part of a sample that lies in the view's times.
func (v *View) weighPart(selected *selection, at, row int) {
	leaf := selected.leafOf[at][row]
	if leaf == none {
		return
	}
	weight, ms, stamped := v.part(selected.threads[at], row)
	if weight == 0 && ms == 0 && !stamped {
		return
	}
	v.load.add(leaf, amount{selected.scaleWeight(weight), selected.sizeOf(ms), 1})
	if weight == 0 && !stamped {
		v.timeOnly = append(v.timeOnly, leaf)
	}
}

// part returns what a timed sample gives to the view's times, and whether its stamp lies in them.
func (v *View) part(thread, row int) (weight, ms float64, stamped bool) {
	stamp := v.samples(thread).Time[row]
	weight, ms = v.times.part(&v.analyzer.sampleTimes()[thread], row, stamp)
	return weight, ms, v.times.has(stamp)
}

// keptSums is the outcome of sumTips, with what it was made from.
type keptSums struct {
	load    []weightAndCount
	tipOf   []int32
	before  amounts
	example []int32
}

// sumTipsOnce is sumTips, unless the shape's last view had the same samples. Inverting a tree, or going
// to another of the window's views, asks the same query again.
func (v *View) sumTipsOnce() {
	last := v.shape.lastSums.Load()
	if last != nil && isSameColumn(last.load, v.load.cells) && isSameColumn(last.tipOf, v.tipOf) {
		v.before = last.before
		v.example = last.example
		return
	}
	v.sumTips()
	v.shape.lastSums.Store(&keptSums{v.load.cells, v.tipOf, v.before, v.example})
}

// isSameColumn reports whether two columns are one in memory.
func isSameColumn[T any](a, b []T) bool { return len(a) > 0 && len(b) > 0 && &a[0] == &b[0] }

// sumTips turns the leaves' amounts into running sums over the tips.
func (v *View) sumTips() {
	v.before = newAmounts(len(v.shape.tipRow)+1, v.load.sizes != nil)
	v.example = make([]int32, len(v.shape.tipRow))
	before := v.before.cells
	example := v.example
	loads := v.load.cells
	sumWeights := func() {
		for leaf, tip := range v.tipOf {
			if load := loads[leaf]; tip != none && load.count > 0 {
				before[tip+1].weight += load.weight
				before[tip+1].count += load.count
				example[tip] = int32(leaf)
			}
		}
	}
	sumSizes := func() {
		sums, tipOf := v.before.sizes, v.tipOf
		for leaf, size := range v.load.sizes {
			if tip := tipOf[leaf]; tip != none {
				sums[tip+1] += size
			}
		}
	}
	together(sumWeights, sumSizes)
	v.before.accumulate()
}
