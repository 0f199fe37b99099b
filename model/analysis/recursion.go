package analysis

import "slices"

// collapseRecursion makes each inner call a sibling of the outermost. Hiding the inner calls
// instead would charge their time to the line of the recursive call.
//
//	A           A
//	  B1          B1
//	    C           C
//	      B2        E
//	        D     B2
//	    E           D
func (s *shape) collapseRecursion(t *Transform, is []bool) {
	calls := s.rowsOfFunctions(is)
	var direct bitset
	if t.kind == CollapseDirectRecursion {
		direct = s.withHiddenUnder(calls, s.viewer(t.filter).shownRows())
	}
	s.liftInnerCalls(s.outermostOf(calls), calls, direct)
}

// move takes the rows from before a collapse of recursion to those after it, and back.
type move struct{ to, from shifts }

// moved returns the shape's row for one of rows.
func (s *shape) moved(row int32) int32 {
	for i := range s.moves {
		row = s.moves[i].to.at(row)
	}
	return row
}

// unmoved is the reverse of moved.
func (s *shape) unmoved(row int32) int32 {
	for i := len(s.moves) - 1; i >= 0; i-- {
		row = s.moves[i].from.at(row)
	}
	return row
}

// liftInnerCalls collapses the recursion among some calls. Unless direct is nil, only a call whose parent is
// in it counts as an inner one. No row leaves the span of its outermost call, so each span is rearranged by itself.
func (s *shape) liftInnerCalls(outermost []int32, calls, direct bitset) {
	if len(outermost) == 0 {
		return
	}
	var ends []int32
	var fns []FuncID
	together(
		func() { ends = make([]int32, len(s.end)) },
		func() { fns = make([]FuncID, len(s.fn)) },
	)
	bounds := splits(len(ends))
	lifters := make([]*lifter, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		first, from := s.spansFrom(outermost, int32(lo))
		after, to := s.spansFrom(outermost, int32(hi))
		l := &lifter{old: &s.forest, oldFns: s.fn, isCall: calls, direct: direct, ends: ends, fns: fns, next: from}
		for _, outer := range outermost[first:after] {
			hasInner := l.findCalls(outer)
			if hasInner {
				l.keepUntil(outer)
				l.rearrange()
			}
		}
		l.keepUntil(to)
		l.moveFunctions()
		lifters[share] = l
	})
	var pieces, firstCalls []*stepList
	for _, l := range lifters {
		pieces = append(pieces, &l.pieces)
		firstCalls = append(firstCalls, &l.firstCalls)
	}
	to := shifts{joinSteps(pieces, len(ends))}
	from := to.inverse(len(ends))
	firstCall := joinSteps(firstCalls, len(ends))
	old := s.forest
	findParent := func(row int32) int32 {
		row = from.at(row)
		if calls.has(row) {
			row = firstCall.at(row)
		}
		parent := old.parent(row)
		if parent == none {
			return none
		}
		return to.at(parent)
	}
	s.forest = forest{ends, findParent}
	s.fn = fns
	s.sharesFunctions = false
	s.moves = append(s.moves, move{to, from})
	s.moveEnds(to.at)
}

// spansFrom returns the index of the first outermost call from a row on, and the first such row that lies under
// no earlier call.
func (s *shape) spansFrom(outermost []int32, row int32) (index int, start int32) {
	index, _ = slices.BinarySearch(outermost, row)
	if index == 0 {
		return 0, row
	}
	return index, max(row, s.end[outermost[index-1]])
}
