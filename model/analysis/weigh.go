package analysis

import "slices"

// keptLoad is the outcome of weighLeaves, with all of a query that it depends on.
type keptLoad struct {
	span     Range
	times    timeSet
	load     amounts
	timeOnly []int32
}

// weighLeavesOnce is weighLeaves, unless the selection's last view of that CPU state had the same samples.
// A search, a transform and new names all leave them as they are.
func (v *View) weighLeavesOnce(selected *selection) {
	kept := &selected.lastLoads[min(v.query.CPU, Waiting)]
	last := kept.Load()
	if last != nil && last.span == v.query.Range && slices.Equal(last.times, v.times) {
		v.load = last.load
		v.timeOnly = last.timeOnly
		return
	}
	v.weighLeaves(selected)
	kept.Store(&keptLoad{v.query.Range, v.times, v.load, v.timeOnly})
}

// weighLeaves sums the samples in the view's times by their leaves.
func (v *View) weighLeaves(selected *selection) {
	v.load = selected.newLoad()
	switch {
	case v.query.CPU != AnyCPUState && selected.timed():
		v.weighState(selected)
		return
	case v.query.CPU == Waiting:
		return // A thread allocates only while it runs.
	}
	var whole sampleRun
	for _, thread := range selected.threads {
		stamps := v.samples(thread).Time
		if !selected.timed() {
			for lo, hi := range v.times.rows(stamps) {
				whole.add(thread, lo, hi)
			}
			continue
		}
		v.times.cover(v.analyzer.SampleTimes(thread), stamps,
			func(lo, hi int) { whole.add(thread, lo, hi) },
			func(row int) { v.weighPart(selected, thread, row) })
	}
	v.weighWhole(selected, &whole)
}

func (s *selection) newLoad() amounts { return newAmounts(s.leaves.size, s.scaleWeight(1)) }

// weighWhole adds samples that lie wholly in the view's times.
func (v *View) weighWhole(selected *selection, samples *sampleRun) {
	// Each further core needs sums of its own, which pay only if there are several samples to a leaf.
	bounds := []int{0, samples.count}
	if samples.count > 2*selected.leaves.size {
		bounds = splits(samples.count)
	}
	sizerOf := selected.chooseSizers(v.analyzer.recording)
	loads := make([]amounts, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		load := v.load
		if share > 0 {
			load = selected.newLoad()
		}
		for span := range samples.between(lo, hi) {
			if selected.source.weighsOneEach(v.samples(span.thread)) {
				v.weighTicks(selected, span, sizerOf(span.thread), &load)
			} else {
				v.weighRows(selected, span, sizerOf(span.thread), &load)
			}
		}
		loads[share] = load
	})
	v.load = loads[0]
	for share := 1; share < len(loads); share++ {
		v.load.addAll(&loads[share])
	}
}

// weighRows adds the samples of a span to a load.
func (v *View) weighRows(selected *selection, span sampleSpan, sizeOfRows sizer, load *amounts) {
	samples := v.samples(span.thread)
	for row := span.lo; row < span.hi; row++ {
		weight, counts := selected.source.weight(samples, row)
		if !counts || !v.hasWantedFate(Sample{span.thread, row}) {
			continue
		}
		scaled := selected.scaleWeight(weight)
		size := scaled
		if sizeOfRows != nil {
			size = sizeOfRows(row, row+1)
		}
		load.add(selected.leaves.rank(int32(samples.Stack[row])), amount{scaled, size, 1})
	}
}

// weighTicks is weighRows for samples that weigh 1 each, as all of Firefox's do. It adds each run of
// samples with one stack at once.
func (v *View) weighTicks(selected *selection, span sampleSpan, sizeOfRows sizer, load *amounts) {
	stacks := v.samples(span.thread).Stack[:span.hi]
	for lo := span.lo; lo < len(stacks); {
		stack := stacks[lo]
		hi := lo + 1
		for hi < len(stacks) && stacks[hi] == stack {
			hi++
		}
		if stack != none {
			count := int64(hi - lo)
			run := amount{count * load.unit, count * load.unit, count}
			if sizeOfRows != nil {
				run.size = sizeOfRows(lo, hi)
			}
			load.add(selected.leaves.rank(int32(stack)), run)
		}
		lo = hi
	}
}

// weighPart adds the part of a sample that lies in the view's times.
func (v *View) weighPart(selected *selection, thread, row int) {
	leaf := selected.leafOfRow(v.samples(thread), row)
	if leaf == none {
		return
	}
	weight, ms, stamped := v.part(thread, row)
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
	load    []int32
	tipOf   []int32
	before  amounts
	example []int32
}

// sumTipsOnce is sumTips, unless the shape's last view had the same samples. Inverting a tree, or going
// to another of the window's views, asks the same query again.
func (v *View) sumTipsOnce() {
	last := v.shape.lastSums.Load()
	if last != nil && isSameColumn(last.load, v.load.counts) && isSameColumn(last.tipOf, v.tipOf) {
		v.before = last.before
		v.example = last.example
		return
	}
	v.sumTips()
	v.shape.lastSums.Store(&keptSums{v.load.counts, v.tipOf, v.before, v.example})
}

// isSameColumn reports whether two columns are one in memory.
func isSameColumn[T any](a, b []T) bool { return len(a) > 0 && len(b) > 0 && &a[0] == &b[0] }

// sumTips turns the leaves' amounts into running sums over the tips.
func (v *View) sumTips() {
	tips := len(v.shape.tipRow)
	v.before.unit = v.load.unit
	together(
		func() { v.before.counts = sumsBefore(v.load.counts, v.tipOf, tips) },
		func() { v.before.weights = sumsBefore(v.load.weights, v.tipOf, tips) },
		func() { v.before.sizes = sumsBefore(v.load.sizes, v.tipOf, tips) },
		v.findExamples,
	)
}

func (v *View) findExamples() {
	example := make([]int32, len(v.shape.tipRow))
	counts := v.load.counts
	for leaf, tip := range v.tipOf {
		if tip != none && counts[leaf] > 0 {
			example[tip] = int32(leaf)
		}
	}
	v.example = example
}
