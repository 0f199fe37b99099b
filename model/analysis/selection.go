package analysis

import (
	"fmt"
	"math"
	"slices"

	"tokay/model"
)

// selection holds the stacks that some threads use, as rows in preorder.
type selection struct {
	forest
	source  Source
	threads []int // sorted
	unit    model.WeightUnit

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
	table := &r.profile.Stacks
	used := newBitset(len(table.Parent))
	use := func(stacks []model.StackID) {
		for _, stack := range stacks {
			for ; stack != none && !used.has(int32(stack)); stack = table.Parent[stack] {
				used.add(int32(stack))
			}
		}
	}
	use(foreign)
	for _, thread := range threads {
		use(source.Of(&r.profile.Threads[thread]).Stack)
	}
	s.members = used.ranked()
	together(func() { s.layOutStacks(r.profile) }, func() { r.categories() })
	s.findLeaves(r)
	return s
}

func (s *selection) layOutStacks(p *model.Profile) {
	stacks := s.members.members()
	parents := make([]int32, len(stacks))
	inParallel(len(stacks), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			parents[i] = int32(p.Stacks.Parent[stacks[i]])
			if parents[i] != none {
				parents[i] = s.members.rank(parents[i])
			}
		}
	})
	s.forest, s.rowOf = layOut(parents)
	s.stack = make([]model.StackID, len(stacks))
	s.frame = parents
	inParallel(len(stacks), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := s.rowOf[i]
			s.stack[row] = model.StackID(stacks[i])
			s.frame[row] = int32(p.Stacks.Frame[stacks[i]])
		}
	})
	frames := renumber(s.frame, len(p.Frames))
	s.frames = frames.members()
}

func (s *selection) findLeaves(r *recording) {
	count := 0
	for _, thread := range s.threads {
		count += len(s.source.Of(&r.profile.Threads[thread]).Stack)
	}
	all := make([]int32, 0, count)
	magnitude := 0.0
	for _, thread := range s.threads {
		samples := s.source.Of(&r.profile.Threads[thread])
		first := len(all)
		for i, stack := range samples.Stack {
			row := int32(none)
			if weight, counts := s.source.weight(samples, i); counts {
				row = s.row(stack)
				magnitude += math.Abs(weight)
			}
			all = append(all, row)
		}
		s.leafOf = append(s.leafOf, all[first:])
	}
	leaves := renumber(all, int(s.len()))
	s.leafRow = leaves.members()
	s.leafCategory = make([]model.CategoryID, len(s.leafRow))
	categories := r.categories()
	for leaf, row := range s.leafRow {
		s.leafCategory[leaf] = categories[s.stack[row]]
	}
	s.chooseScales(r, magnitude)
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
