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
	breaksRun := func(int32) bool { return false }
	if t.kind == CollapseDirectRecursion {
		breaksRun = s.viewer(t.filter).shows
	}
	together(
		func() { s.parent, s.source = slices.Clone(s.parent), s.source.filled(s.rows.len()) },
		func() { s.end, s.movedTo = slices.Clone(s.end), s.movedTo.filled(s.rows.len()) },
	)
	for leaf, row := range s.tipOf {
		if row != none {
			s.tipOf[leaf] = s.source[row]
		}
	}
	inParallel(len(s.fn), func(lo, hi int) {
		from, _ := slices.BinarySearch(outermost, int32(lo))
		to, _ := slices.BinarySearch(outermost, int32(hi))
		var runs []recursionRun
		for _, outer := range outermost[from:to] {
			var lifted bool
			runs, lifted = s.liftInnerCalls(outer, is, breaksRun, runs[:0])
			if lifted {
				s.rearrange(outer)
			}
		}
	})
	for leaf, row := range s.tipOf {
		if row != none {
			s.tipOf[leaf] = s.movedTo[row]
		}
	}
}

// recursionRun is the subtree of a call that is not recursive, or of a row that ends a
// direct recursion, for which first is none.
type recursionRun struct{ end, first int32 }

// liftInnerCalls changes the parents under an outermost call. It returns its scratch slice.
func (s *shape) liftInnerCalls(
	outer int32, is []bool, breaksRun func(int32) bool, runs []recursionRun,
) (_ []recursionRun, lifted bool) {
	runs = append(runs, recursionRun{s.end[outer], outer})
	for row := outer + 1; row < s.end[outer]; row++ {
		for runs[len(runs)-1].end <= row {
			runs = runs[:len(runs)-1]
		}
		first := runs[len(runs)-1].first
		switch calls := s.fn[row] >= 0 && is[s.fn[row]]; {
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

// rearrange puts the span that starts at a row back in preorder.
func (s *shape) rearrange(lo int32) {
	hi, above := s.end[lo], s.parent[lo]
	parents := s.parent[lo:hi]
	for i, parent := range parents {
		parents[i] = max(none, parent-lo)
	}
	f, moved := layOut(parents)
	fns := slices.Clone(s.fn[lo:hi])
	sources := slices.Clone(s.source[lo:hi])
	for from, to := range moved {
		row := lo + to
		s.parent[row] = above
		if f.parent[to] != none {
			s.parent[row] = lo + f.parent[to]
		}
		s.end[row] = lo + f.end[to]
		s.fn[row] = fns[from]
		s.source[row] = sources[from]
		s.movedTo[sources[from]] = row
	}
}
