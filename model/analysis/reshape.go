package analysis

import "tokay/model"

func (s *shape) apply(t *Transform) error {
	switch {
	case t.kind.takesPath():
		return s.applyToPath(t)
	case t.kind == FocusCategory:
		return s.focusCategory(t)
	case t.kind == CollapseLibrary:
		return s.collapseLibrary(t)
	case t.kind == KeepMatching:
		return s.keepMatching(t)
	}
	is, err := s.functionsOf(t)
	if err != nil {
		return err
	}
	switch t.kind {
	case FocusFunction:
		s.keepOnly(s.outermost(is))
	case FocusSelf:
		s.focusSelf(t, is)
	case MergeFunction:
		s.hideRows(s.rowsOfFunctions(is))
	case CollapseFunction:
		callees := convertEach(s.outermost(is), func(row int32) rowSpan { return rowSpan{row + 1, s.end[row]} })
		s.hideSpans(callees)
	case DropFunction:
		dropped := s.rowsUnder(s.outermost(is))
		s.keepSamples(func(row int32) bool { return !dropped.has(row) })
	default:
		s.collapseRecursion(t, is)
	}
	return nil
}

// focusSelf keeps the samples whose innermost shown frame is a function's. The frames that the filter
// hides beneath it stay, so that another filter then shows what its self time went into.
func (s *shape) focusSelf(t *Transform, is []bool) {
	shown := s.viewer(t.filter).shownRows()
	calls := s.rowsOfFunctions(is)
	// An inlined call of the function may be filtered out, and must then not become a root.
	s.hideRows(difference(calls, shown))
	calls = intersection(calls, shown)
	s.keepSamples(s.withHiddenUnder(calls, shown).has)
	outermost := s.outermostOf(calls)
	// Collapsing moves no row out of the span of its outermost call, so the gaps between those stay as they are.
	gaps := s.gapsAround(outermost)
	s.liftInnerCalls(outermost, calls, nil)
	s.hideSpans(gaps)
}

// rowsUnder marks the subtrees of some rows.
func (s *shape) rowsUnder(rows []int32) bitset {
	under := newBitset(len(s.fn))
	for _, row := range rows {
		under.addRange(row, s.end[row])
	}
	return under
}

// keepSamples drops the samples that end at any row but the wanted ones.
func (s *shape) keepSamples(wanted func(row int32) bool) {
	s.moveEnds(func(row int32) int32 {
		if wanted(row) {
			return row
		}
		return none
	})
}

// keepMatching drops each sample that lacks one of a search's terms in the frames that are shown.
func (s *shape) keepMatching(t *Transform) error {
	if t.names == nil {
		return t.noMatch()
	}
	s.label(t, t.names[0])
	shown := s.viewer(t.filter).shownRows()
	for _, term := range searchTerms(t.names[0]) {
		matches := s.functionsMatching(term)
		is := make([]bool, len(matches))
		for id := range is {
			is[id] = matches[t.filter.rename(s.functions, FuncID(id))]
		}
		kept := s.rowsUnder(s.outermostOf(intersection(s.rowsOfFunctions(is), shown)))
		s.keepSamples(kept.has)
	}
	return nil
}

func (s *shape) focusCategory(t *Transform) error {
	category, err := s.categoryOf(t)
	if err != nil {
		return err
	}
	s.ownFunctions()
	selected := s.rows.selection
	inParallel(len(selected.end), func(lo, hi int) {
		for origin, categories := range gatherInBatches(s.categories, &selected.stackOf, lo, hi) {
			s.hideOtherCategories(origin, categories, category)
		}
	})
	return nil
}

// hideOtherCategories is given the categories of the selection's rows from one on.
func (s *shape) hideOtherCategories(origin int32, categories []model.CategoryID, kept model.CategoryID) {
	first := s.rows.first
	if first == nil && s.moves == nil {
		// The rows are the selection's own. Writing every cell leaves no branch to mispredict.
		fns := s.fn[origin:]
		for i, category := range categories {
			fn := fns[i]
			if category != kept {
				fn = hidden
			}
			fns[i] = fn
		}
		return
	}
	for i, category := range categories {
		if category == kept {
			continue
		}
		stack := origin + int32(i)
		for row := first.at(stack); row < first.at(stack+1); row++ {
			s.fn[s.moved(row)] = hidden
		}
	}
}

func (s *shape) collapseLibrary(t *Transform) error {
	whole, err := s.wholeOf(t)
	if err != nil {
		return err
	}
	inside := make([]bool, s.functions.Len())
	for id := range inside {
		inside[id] = s.functions.whole(FuncID(id)) == whole
	}
	calls := s.rowsOfFunctions(inside)
	inRun := s.withHiddenUnder(calls, s.viewer(t.filter).shownRows())
	s.ownFunctions()
	inParallel(len(calls), func(lo, hi int) {
		for row := range calls.within(lo, hi) {
			parent := s.parent(row)
			s.fn[row] = whole
			if parent != none && inRun.has(parent) {
				s.fn[row] = hidden
			}
		}
	})
	return nil
}
