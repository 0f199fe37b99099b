package analysis

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// filter returns the tip of each leaf that passes a query's search and other tests of whole
// stacks, and none for the rest.
func (a *Analyzer) filter(s *shape, q *Query) []int32 {
	terms := searchTerms(q.Search)
	if len(terms) == 0 && !q.NoIdle && q.EndsAt == nil && q.Tab == 0 {
		return s.tipOf
	}
	return s.filters.get(fmt.Sprintf("%q %t %#v %d", terms, q.NoIdle, q.EndsAt, q.Tab), func() []int32 {
		tipOf, selected := slices.Clone(s.tipOf), s.rows.selection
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
			ends, outermost := slices.Sorted(slices.Values(q.EndsAt)), a.outermost()
			keep(func(leaf int) bool {
				_, ok := slices.BinarySearch(ends, outermost[selected.stack[selected.leafRow[leaf]]])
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

func searchTerms(search string) [][]byte {
	var terms [][]byte
	for term := range strings.SplitSeq(search, ",") {
		if term = strings.TrimSpace(term); term != "" {
			terms = append(terms, appendLower(nil, term))
		}
	}
	return terms
}

// functionsMatching marks the functions that hold a term. It reads only the selection's.
func (s *shape) functionsMatching(term []byte) []bool {
	is := make([]bool, s.functions.Len())
	for _, id := range s.rows.chains.funcs {
		is[id] = true
	}
	inParallel(len(is), func(lo, hi int) {
		var text []byte
		for id := lo; id < hi; id++ {
			if fn := s.functions.all[id]; is[id] || fn.Folded || fn.collapsed || fn.otherCode {
				text = fn.appendSearchText(text[:0])
				is[id] = bytes.Contains(text, term)
			}
		}
	})
	return is
}

// appendSearchText puts commas between the fields, since no term can match across one.
func (f *Function) appendSearchText(text []byte) []byte {
	for _, field := range [...]string{f.Name, f.File, f.Library} {
		text = append(appendLower(text, field), ',')
	}
	return text
}

// appendLower is strings.ToLower without a new string for each of half a million names.
func appendLower(lower []byte, text string) []byte {
	for _, r := range text {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	return lower
}

// Matcher returns a test of whether a function holds any term of a search, for highlighting.
func Matcher(search string) func(*Function) bool {
	terms := searchTerms(search)
	return func(fn *Function) bool {
		if len(terms) == 0 {
			return false
		}
		text := fn.appendSearchText(nil)
		return slices.ContainsFunc(terms, func(term []byte) bool { return bytes.Contains(text, term) })
	}
}
