package analysis

import (
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"tokay/model"
)

// selection holds the stacks that some threads use. It is what all their views have in common.
type selection struct {
	profile *model.Profile
	source  Source
	threads []int // sorted
	unit    model.WeightUnit
	scales

	members rankedSet // of StackIDs
	// A leaf is a stack at which some sample was taken, numbered by its rank among those.
	leaves rankedSet

	// layOut fills in the next four. Samples can be weighed without them, and so meanwhile.
	layOut func()
	layout
	hasFrame     []bool // by FrameID
	leafRow      []int32
	leafCategory []model.CategoryID

	// These spare a query the work that the one before it did. See weighLeavesOnce and newRows.
	lastLoads [Waiting + 1]atomic.Pointer[keptLoad] // by CPUState
	lastRows  atomic.Pointer[rows]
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
		if leaf := transform.at.leaf; transform.names == nil && !s.has(leaf) {
			stacks = append(stacks, leaf)
		}
	}
	slices.Sort(stacks)
	return slices.Compact(stacks)
}

func (s *selection) has(stack model.StackID) bool {
	return stack >= 0 && int(stack) < len(s.profile.Stacks.Parent) && s.members.has(int32(stack))
}

// row returns the row of a stack, or none.
func (s *selection) row(stack model.StackID) int32 {
	if !s.has(stack) {
		return none
	}
	return s.rowOf.at(int32(stack))
}

func (s *selection) stack(row int32) model.StackID { return model.StackID(s.stackOf.at(row)) }

func (s *selection) frame(row int32) model.FrameID { return s.profile.Stacks.Frame[s.stack(row)] }

// framesOfRows yields the frames of a span of rows in batches, each with its first row.
func (s *selection) framesOfRows(lo, hi int) iter.Seq2[int32, []model.FrameID] {
	return gatherInBatches(s.profile.Stacks.Frame, &s.stackOf, lo, hi)
}

func (s *selection) samples(thread int) *model.Samples {
	return s.source.Of(&s.profile.Threads[thread])
}

func (r *recording) newSelection(threads []int, source Source, foreign []model.StackID) *selection {
	s := &selection{profile: r.profile, source: source, threads: threads, unit: r.commonUnit(threads, source)}
	together(
		func() { s.findMembers(r.runs(), foreign) },
		func() { s.chooseScales(r) },
	)
	s.layOut = sync.OnceFunc(func() {
		together(
			func() { s.layout = r.runs().layOut(&s.members) },
			func() { s.findCategories(r.categories()) },
			s.findFrames,
		)
		s.findLeafRows()
	})
	return s
}

func (s *selection) findMembers(runs *stackRuns, foreign []model.StackID) {
	leaves, sampled := s.findSampled()
	for _, stack := range foreign {
		if stack != none {
			sampled.add(int32(stack))
		}
	}
	s.members = runs.withCallers(sampled).ranked()
	s.leaves = leaves.ranked()
}

// findSampled marks the stacks of the samples that count, and those of all the samples.
func (s *selection) findSampled() (counted, all bitset) {
	stacks := len(s.profile.Stacks.Parent)
	counted, all = newBitset(stacks), newBitset(stacks)
	for _, thread := range s.threads {
		samples := s.samples(thread)
		if s.source.weighsOneEach(samples) {
			addStacks(counted, samples.Stack)
			continue
		}
		addStacks(all, samples.Stack)
		for row, stack := range samples.Stack {
			_, counts := s.source.weight(samples, row)
			if counts {
				counted.add(int32(stack))
			}
		}
	}
	all.addAll(counted)
	return counted, all
}

func addStacks(set bitset, stacks []model.StackID) {
	previous := model.StackID(none)
	for _, stack := range stacks {
		// A thread that waits has one stack for thousands of samples.
		if stack != previous && stack != none {
			set.add(int32(stack))
		}
		previous = stack
	}
}

func (s *selection) findFrames() {
	frames := make([]bool, len(s.profile.Frames))
	frameOf := s.profile.Stacks.Frame
	for stack := range s.members.within(0, len(s.members.bitset)) {
		frames[frameOf[stack]] = true
	}
	s.hasFrame = frames
}

func (s *selection) findCategories(ofStack []model.CategoryID) {
	s.leafCategory = make([]model.CategoryID, s.leaves.size)
	for leaf, stack := range s.leaves.inWords(0, len(s.leaves.bitset)) {
		s.leafCategory[leaf] = ofStack[stack]
	}
}

func (s *selection) findLeafRows() {
	s.leafRow = make([]int32, s.leaves.size)
	inParallel(len(s.leaves.bitset), func(lo, hi int) {
		for leaf, stack := range s.leaves.inWords(lo, hi) {
			s.leafRow[leaf] = s.rowOf.at(stack)
		}
	})
}

// leaf returns the leaf at which a sample was taken, or none.
func (s *selection) leaf(sample Sample) int32 {
	_, isSelected := slices.BinarySearch(s.threads, sample.Thread)
	if !isSelected {
		return none
	}
	samples := s.samples(sample.Thread)
	if sample.Row < 0 || sample.Row >= len(samples.Stack) {
		return none
	}
	return s.leafOfRow(samples, sample.Row)
}

// leafOfRow is leaf for a row that one of the selection's tables has.
func (s *selection) leafOfRow(samples *model.Samples, row int) int32 {
	_, counts := s.source.weight(samples, row)
	if !counts {
		return none
	}
	return s.leaves.rank(int32(samples.Stack[row]))
}

// leafAt returns the leaf of a stack, or none if no sample was taken there.
func (s *selection) leafAt(stack model.StackID) int32 {
	if !s.has(stack) || !s.leaves.has(int32(stack)) {
		return none
	}
	return s.leaves.rank(int32(stack))
}

func (s *selection) leafStack(leaf int32) model.StackID { return s.stack(s.leafRow[leaf]) }
