package analysis

import (
	"fmt"
	"slices"
)

// filter returns the tip of each leaf that passes a query's search and other tests of whole
// stacks, and none for the rest.
func (a *Analyzer) filter(s *shape, q *Query) []int32 {
	terms := searchTerms(q.Search)
	if len(terms) == 0 && !q.NoIdle && q.EndsAt == nil && q.Tab == 0 {
		return s.tipOf
	}
	return s.filters.get(fmt.Sprintf("%q %t %#v %d", q.Search, q.NoIdle, q.EndsAt, q.Tab), func() []int32 {
		tipOf := slices.Clone(s.tipOf)
		selected := s.rows.selection
		keep := func(passes func(leaf int) bool) {
			for leaf, tip := range tipOf {
				if tip != none && !passes(leaf) {
					tipOf[leaf] = none
				}
			}
		}
		if q.NoIdle {
			keep(func(leaf int) bool { return !a.profile.Categories[selected.leafCategory[leaf]].Idle() })
		}
		if q.Tab != 0 {
			inTab := selected.rowsOfTab(a.profile, q.Tab)
			keep(func(leaf int) bool { return inTab.has(selected.leafRow[leaf]) })
		}
		if q.EndsAt != nil {
			ends := slices.Sorted(slices.Values(q.EndsAt))
			outermost := a.stackEnds()
			keep(func(leaf int) bool {
				_, ok := slices.BinarySearch(ends, outermost[selected.leafStack(int32(leaf))])
				return ok
			})
		}
		for _, term := range terms {
			matching := newBitset(len(s.tipRow))
			for _, row := range s.outermost(s.functionsMatching(term)) {
				matching.addRange(s.tipsUnder(row))
			}
			keep(func(leaf int) bool { return matching.has(tipOf[leaf]) })
		}
		return tipOf
	})
}
