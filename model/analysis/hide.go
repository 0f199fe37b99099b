package analysis

import "slices"

// This file holds the ways in which transforms hide rows.

// withHiddenUnder returns some rows together with the hidden ones under them, down to the next that is shown.
func (s *shape) withHiddenUnder(rows, shown bitset) bitset {
	all := slices.Clone(rows)
	for row := range complement(shown, len(s.fn)).within(0, len(all)) {
		parent := s.parent(row)
		if parent != none && all.has(parent) {
			all.add(row)
		}
	}
	return all
}

// rowSpan is the rows from lo up to hi.
type rowSpan struct{ lo, hi int32 }

func (s *shape) hideSpans(spans []rowSpan) {
	s.ownFunctions()
	inParallel(len(s.fn), func(lo, hi int) {
		for _, span := range spans {
			from, to := max(int(span.lo), lo), min(int(span.hi), hi)
			if from >= to {
				continue
			}
			cells := s.fn[from:to]
			for i := range cells {
				cells[i] = hidden
			}
		}
	})
}

func (s *shape) hideRows(rows bitset) {
	isEmpty := rows.next(0, s.len()) == s.len()
	if isEmpty {
		return
	}
	s.ownFunctions()
	inParallel(len(rows), func(lo, hi int) {
		for row := range rows.within(lo, hi) {
			s.fn[row] = hidden
		}
	})
}

// keepOnly hides all but the subtrees of some rows, which must be in order and apart.
func (s *shape) keepOnly(rows []int32) { s.hideSpans(s.gapsAround(rows)) }

// gapsAround returns the spans before, between and after the subtrees of some rows.
func (s *shape) gapsAround(rows []int32) []rowSpan {
	gaps := make([]rowSpan, 0, len(rows)+1)
	from := int32(0)
	for _, row := range rows {
		gaps = append(gaps, rowSpan{from, row})
		from = s.end[row]
	}
	return append(gaps, rowSpan{from, s.len()})
}
