package analysis

import "slices"

// collapseRecursion makes each inner call a sibling of the outermost. Hiding the inner calls
// instead would charge their time to the line of the recursive call.
//
//	A           A
//	  B1          B1
//	    C           C
//	      B2      B2
//	        D       D
//
// No row leaves the span of its outermost call, so each span is rearranged by itself.
func (s *shape) collapseRecursion(t *Transform, is []bool) {
	outermost := s.outermost(is)
	if len(outermost) == 0 {
		return
	}
	var breaksRun func(int32) bool
	if t.kind == CollapseDirectRecursion {
		breaksRun = s.viewer(t.filter).shows
	}
	wasMoved := s.source != nil
	if wasMoved {
		s.moveEnds(s.source.at)
	} else {
		// The forest is still that of the rows, which other shapes share.
		together(
			func() { s.parent, s.source = slices.Clone(s.parent), newSums[int32](len(s.fn)) },
			func() { s.end, s.movedTo = slices.Clone(s.end), newSums[int32](len(s.fn)) },
		)
	}
	inParallel(len(s.fn), func(lo, hi int) {
		from, _ := slices.BinarySearch(outermost, int32(lo))
		to, _ := slices.BinarySearch(outermost, int32(hi))
		var runs []recursionRun
		var scratch spanScratch
		for _, outer := range outermost[from:to] {
			var lifted bool
			runs, lifted = s.liftInnerCalls(outer, is, breaksRun, runs[:0])
			if lifted {
				s.rearrange(outer, &scratch)
			}
		}
	})
	s.moveEnds(s.movedTo.at)
}

// recursionRun is the subtree of a call that is not recursive, or of a row that ends a
// direct recursion, for which first is none.
type recursionRun struct{ end, first int32 }

// liftInnerCalls changes the parents under an outermost call. It returns its scratch slice.
// breaksRun is nil if no row ends a recursion.
func (s *shape) liftInnerCalls(
	outer int32, is []bool, breaksRun func(int32) bool, runs []recursionRun,
) (_ []recursionRun, lifted bool) {
	runs = append(runs, recursionRun{s.end[outer], outer})
	fns := s.fn[:s.end[outer]]
	for row := outer + 1; int(row) < len(fns); row++ {
		calls := fns[row] >= 0 && is[fns[row]]
		if !calls && breaksRun == nil {
			continue
		}
		for runs[len(runs)-1].end <= row {
			runs = runs[:len(runs)-1]
		}
		first := runs[len(runs)-1].first
		switch {
		case calls && first == none:
			runs = append(runs, recursionRun{s.end[row], row})
		case calls:
			s.parent[row], lifted = s.parent[first], true
		case first != none && breaksRun(row):
			runs = append(runs, recursionRun{s.end[row], none})
		}
	}
	return runs, lifted
}

// spanScratch holds a span's columns as they were before it was rearranged. It serves one span after another.
type spanScratch struct {
	parents, sources, rowOf []int32
	fns                     []FuncID
}

// rearrange puts the span that starts at a row back in preorder.
func (s *shape) rearrange(lo int32, old *spanScratch) {
	hi, above := s.end[lo], s.parent[lo]
	old.fns = append(old.fns[:0], s.fn[lo:hi]...)
	old.sources = append(old.sources[:0], s.source[lo:hi]...)
	old.parents = append(old.parents[:0], s.parent[lo:hi]...)
	old.rowOf = append(old.rowOf[:0], make([]int32, hi-lo)...)
	for i, parent := range old.parents {
		old.parents[i] = max(none, parent-lo)
	}
	span := forest{s.parent[lo:hi], s.end[lo:hi]}
	span.layOut(old.parents, old.rowOf)
	// The span's rows are numbered from 0 so far.
	for i, parent := range span.parent {
		span.end[i] += lo
		span.parent[i] += lo
		if parent == none {
			span.parent[i] = above
		}
	}
	for from, to := range old.rowOf {
		row := lo + to
		source := lo + int32(from) + old.sources[from]
		s.fn[row] = old.fns[from]
		s.source.set(row, source)
		s.movedTo.set(source, row)
	}
}
