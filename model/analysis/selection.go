package analysis

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"tokay/model"
)

// selection holds the stacks that some threads use, as rows in preorder.
type selection struct {
	forest
	source  Source
	threads []int // sorted
	unit    model.WeightUnit
	samples sampleRun

	members rankedSet // of StackIDs
	rowOf   []int32   // by rank in members
	stack   []model.StackID
	frame   []int32 // index into frames
	frames  []int32 // the distinct FrameIDs

	// A leaf is a row at which some sample was taken.
	leafRow      []int32
	leafCategory []model.CategoryID
	leafOf       [][]int32 // for each of threads and each of its samples; none if it does not count

	scales

	// These spare a query the work that the one before it did. See weighLeavesOnce and newRows.
	lastLoad atomic.Pointer[keptLoad]
	lastRows atomic.Pointer[rows]
}

// selectionFor returns the stacks of a query's threads, and those that its transforms point at.
func (r *recording) selectionFor(q *Query) (*selection, error) {
	threads, err := r.threadsOf(q)
	if err != nil {
		return nil, err
	}
	including := func(foreign []model.StackID) *selection {
		return r.selections.get(fmt.Sprint(threads, q.Source, foreign), func() *selection {
			return r.newSelection(threads, q.Source, foreign)
		})
	}
	s := including(nil)
	if foreign := s.lacking(q); len(foreign) > 0 {
		s = including(foreign)
	}
	return s, nil
}

func (s *selection) lacking(q *Query) []model.StackID {
	var stacks []model.StackID
	for _, transform := range q.Transforms {
		if leaf := transform.at.leaf; transform.names == nil && s.row(leaf) == none {
			stacks = append(stacks, leaf)
		}
	}
	slices.Sort(stacks)
	return slices.Compact(stacks)
}

// row returns the row of a stack, or none.
func (s *selection) row(stack model.StackID) int32 {
	if stack < 0 || int(stack>>6) >= len(s.members.bitset) || !s.members.has(int32(stack)) {
		return none
	}
	return s.rowOf[s.members.rank(int32(stack))]
}

func (r *recording) newSelection(threads []int, source Source, foreign []model.StackID) *selection {
	s := &selection{source: source, threads: threads, unit: r.commonUnit(threads, source)}
	s.samples = newSampleRun(r.profile, threads, source)
	s.findMembers(r.profile.Stacks.Parent, foreign)
	// Most of the layout is work for one core, so the others do meanwhile what does not depend on it.
	together(
		func() { s.layOutStacks(r.profile) },
		func() { r.categories() },
		func() { s.chooseScales(r, s.totalWeight()) },
	)
	together(
		func() { s.findLeaves(r) },
		func() { s.findFrames(r.profile) },
	)
	return s
}

func (s *selection) findMembers(parents, foreign []model.StackID) {
	addWithCallers := func(used bitset, stacks []model.StackID) {
		for _, stack := range stacks {
			for ; stack != none && !used.has(int32(stack)); stack = parents[stack] {
				used.add(int32(stack))
			}
		}
	}
	used := fillInParallel(s.samples.len(), len(parents), func(used bitset, lo, hi int) {
		for at, span := range s.samples.spans(lo, hi) {
			addWithCallers(used, s.samples.tables[at].Stack[span.lo:span.hi])
		}
	})
	addWithCallers(used, foreign)
	s.members = used.ranked()
}

func (s *selection) layOutStacks(p *model.Profile) {
	members := &s.members
	words := len(members.bitset)
	parents := make([]int32, members.size)
	inParallel(words, func(lo, hi int) {
		for member, stack := range members.inWords(lo, hi) {
			parent := int32(p.Stacks.Parent[stack])
			if parent != none {
				parent = members.rank(parent)
			}
			parents[member] = parent
		}
	})
	s.forest = newForest(members.size)
	s.rowOf = newSums[int32](members.size)
	s.layOut(parents, s.rowOf)

	s.stack = make([]model.StackID, members.size)
	s.frame = parents // They have served, so their memory is used again.
	inParallel(words, func(lo, hi int) {
		for member, stack := range members.inWords(lo, hi) {
			row := s.rowOf[member]
			s.stack[row] = model.StackID(stack)
			s.frame[row] = int32(p.Stacks.Frame[stack])
		}
	})
}

// findFrames replaces each row's FrameID by its index among the distinct ones.
func (s *selection) findFrames(p *model.Profile) {
	frames := renumber(s.frame, len(p.Frames))
	s.frames = frames.members()
}

// totalWeight sums the magnitudes of the weights that count.
func (s *selection) totalWeight() float64 {
	total := 0.0
	for _, samples := range s.samples.tables {
		for row := range samples.Stack {
			weight, counts := s.source.weight(samples, row)
			if counts {
				total += math.Abs(weight)
			}
		}
	}
	return total
}

func (s *selection) findLeaves(r *recording) {
	all := make([]int32, s.samples.len())
	s.leafOf = byThread(&s.samples, all)
	inParallel(len(all), func(lo, hi int) {
		for at, span := range s.samples.spans(lo, hi) {
			s.findRowsOfSamples(at, span)
		}
	})
	leaves := renumber(all, int(s.len()))
	s.leafRow = leaves.members()
	s.leafCategory = make([]model.CategoryID, len(s.leafRow))
	categories := r.categories()
	for leaf, row := range s.leafRow {
		s.leafCategory[leaf] = categories[s.stack[row]]
	}
}

// findRowsOfSamples writes into leafOf the row of each of some samples of the selection's thread number at.
func (s *selection) findRowsOfSamples(at int, span rowSpan) {
	samples := s.samples.tables[at]
	rows := s.leafOf[at]
	for i := span.lo; i < span.hi; i++ {
		rows[i] = none
		_, counts := s.source.weight(samples, i)
		if counts {
			rows[i] = s.rowOf[s.members.rank(int32(samples.Stack[i]))]
		}
	}
}

// leaf returns the leaf at which a sample was taken, or none.
func (s *selection) leaf(sample Sample) int32 {
	at, ok := slices.BinarySearch(s.threads, sample.Thread)
	if !ok || sample.Row < 0 || sample.Row >= len(s.leafOf[at]) {
		return none
	}
	return s.leafOf[at][sample.Row]
}

// leafAt returns the leaf of a stack, or none if no sample was taken there.
func (s *selection) leafAt(stack model.StackID) int32 {
	if leaf, ok := slices.BinarySearch(s.leafRow, s.row(stack)); ok {
		return int32(leaf)
	}
	return none
}
