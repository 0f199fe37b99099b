package analysis

import "tokay/model"

// layout puts some of a profile's stacks in preorder, one in each row.
type layout struct {
	forest
	rowOf, stackOf shifts
}

// stackRuns divides a profile's stacks into runs, in which each is the child of the one before. A profiler adds
// the new frames of a sample together, so a run has several. It stays in one piece in preorder, and so can be
// handled at once. A stack from which a later run hangs is a fork:
//
//	stack  parent
//	0      none    A        the first run
//	1      0         B      a fork
//	2      1           C
//	3      1           D    the second run
//	4      3             E
type stackRuns struct {
	parents []model.StackID
	starts  bitset
}

func findStackRuns(parents []model.StackID) *stackRuns {
	starts := markByWords(len(parents), func(lo, hi int) (word uint64) {
		for stack := hi - 1; stack >= lo; stack-- {
			word = word<<1 | bitIf(int(parents[stack]) != stack-1)
		}
		return word
	})
	starts.add(0)
	return &stackRuns{parents, starts}
}

// withCallers returns some stacks together with all that lie above them.
func (r *stackRuns) withCallers(stacks bitset) bitset {
	return fillInParallel(len(stacks), len(r.parents), func(all bitset, lo, hi int) {
		for stack := range stacks.within(lo, hi) {
			for stack != none && !all.has(stack) {
				// The search stops at a known stack too, or a long run with many samples would be read for each.
				first := lastInEither(r.starts, all, stack)
				all.addRange(first, stack+1)
				stack = int32(r.parents[first])
			}
		}
	})
}

// layOut lays out a set of stacks, which must hold the parent of each. Only its runs and forks need to be
// placed one after another. The rows are then filled in on every core.
func (r *stackRuns) layOut(members *rankedSet) layout {
	p := newRunPlacer(r, members)
	p.measure()
	p.placeRuns()
	rowOf := shifts{steps{p.starts, p.place}}
	stackOf := rowOf.inverse(members.size)
	l := layout{rowOf: rowOf, stackOf: stackOf}
	l.end = p.findEnds(&rowOf, &stackOf)
	l.findParent = r.parentsOfRuns(&rowOf, &stackOf).at
	return l
}

// parentsOfRuns gives the first row of each run its parent.
func (r *stackRuns) parentsOfRuns(rowOf, stackOf *shifts) *steps {
	runs := &stackOf.by
	parents := make([]int32, len(runs.values))
	inParallel(len(runs.starts.bitset), func(lo, hi int) {
		for run, row := range runs.starts.inWords(lo, hi) {
			parent := int32(r.parents[row+runs.values[run]])
			if parent != none {
				parent = rowOf.at(parent)
			}
			parents[run] = parent
		}
	})
	return &steps{runs.starts, parents}
}

type runPlacer struct {
	parents       []model.StackID
	members       *rankedSet
	starts, forks rankedSet
	// forkEnd holds the end of each fork's subtree, as it would be if the fork's run did not move.
	forkEnd []int32
	// place holds how far each run's first row lies before the end of its parent, and later how far the run moves.
	place []int32
}

func newRunPlacer(runs *stackRuns, members *rankedSet) *runPlacer {
	parents := runs.parents
	starts := intersection(runs.starts, members.bitset)
	forks := fillInParallel(len(starts), len(parents), func(forks bitset, lo, hi int) {
		for start := range starts.within(lo, hi) {
			parent := parents[start]
			if parent != none {
				forks.add(int32(parent))
			}
		}
	})
	return &runPlacer{parents: parents, members: members, starts: starts.ranked(), forks: forks.ranked()}
}

// measure goes backwards, so that all that hangs from a run is known when its turn comes.
func (p *runPlacer) measure() {
	// Until its own run is reached, a fork's cell counts the rows that hang from it.
	forkEnd := newSums[int32](p.forks.size)
	place := make([]int32, p.starts.size)
	run := len(place)
	fork := int32(len(forkEnd))
	nextRank := int32(p.members.size)
	underRoots := int32(0)
	for start := range p.starts.backward() {
		rank := p.members.rank(start)
		size := nextRank - rank
		nextRank = rank
		for firstFork := p.forks.rank(start); fork > firstFork; {
			fork--
			size += forkEnd[fork]
			forkEnd[fork] = start + size
		}
		under := &underRoots
		parent := int32(p.parents[start])
		if parent != none {
			under = &forkEnd[p.forks.rank(parent)]
		}
		*under += size
		run--
		place[run] = *under
	}
	p.forkEnd = forkEnd
	p.place = place
}

// placeRuns goes forwards, so that a run's parent has its place before it.
func (p *runPlacer) placeRuns() {
	placed := steps{p.starts, p.place}
	for run, start := range p.starts.inWords(0, len(p.starts.bitset)) {
		parentEnd := int32(p.members.size)
		parent := int32(p.parents[start])
		if parent != none {
			parentEnd = p.forkEnd[p.forks.rank(parent)] + placed.at(parent)
		}
		row := parentEnd - p.place[run]
		p.place[run] = row - start
	}
}

// findEnds returns the end of each row's subtree.
func (p *runPlacer) findEnds(rowOf, stackOf *shifts) []int32 {
	ends := make([]int32, p.members.size)
	// A run's last row has no children, unless it is a fork.
	inParallel(len(stackOf.by.starts.bitset), func(lo, hi int) {
		for row := range stackOf.by.starts.within(lo, hi) {
			if row > 0 {
				ends[row-1] = row
			}
		}
	})
	inParallel(len(p.forks.bitset), func(lo, hi int) {
		for fork, stack := range p.forks.inWords(lo, hi) {
			shift := rowOf.by.at(stack)
			ends[stack+shift] = p.forkEnd[fork] + shift
		}
	})
	spreadEnds(ends)
	return ends
}
