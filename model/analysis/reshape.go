package analysis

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
		s.eachCall(is, func(row int32) { s.fn[row] = hidden })
	case CollapseFunction:
		for _, row := range s.outermost(is) {
			s.hide(row+1, s.end[row])
		}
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
	viewer := s.viewer(t.filter)
	seen := viewer.project(make([]FuncID, len(s.fn)))
	s.keepSamples(func(row int32) bool {
		owner := seen.owner(row)
		return owner != none && is[s.fn[owner]]
	})
	// An inlined call of the function may be filtered out, and must then not become a root.
	s.eachCall(is, func(row int32) {
		if viewer.see(row, seen.shownAt(seen.caller(row))) == hidden {
			s.fn[row] = hidden
		}
	})
	s.collapseRecursion(t, is)
	s.keepOnly(s.outermost(is))
}

func (s *shape) hide(lo, hi int32) {
	for row := lo; row < hi; row++ {
		s.fn[row] = hidden
	}
}

// eachCall visits the rows of some functions, on several goroutines.
func (s *shape) eachCall(is []bool, visit func(row int32)) {
	inParallel(len(s.fn), func(lo, hi int) {
		for i, fn := range s.fn[lo:hi] {
			if fn >= 0 && is[fn] {
				visit(int32(lo + i))
			}
		}
	})
}

// keepOnly hides all but the subtrees of some rows, which must be in order and apart.
func (s *shape) keepOnly(rows []int32) {
	var from int32
	for _, row := range rows {
		s.hide(from, row)
		from = s.end[row]
	}
	s.hide(from, s.len())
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
	isShown := s.viewer(t.filter).shows
	for _, term := range searchTerms(t.names[0]) {
		matches := s.functionsMatching(term)
		is := make([]bool, len(matches))
		for id := range is {
			is[id] = matches[t.filter.rename(s.functions, FuncID(id))]
		}
		kept := s.rowsUnder(s.outermostWhere(is, isShown))
		s.keepSamples(kept.has)
	}
	return nil
}

func (s *shape) focusCategory(t *Transform) error {
	category, err := s.categoryOf(t)
	if err != nil {
		return err
	}
	stacks := s.rows.selection.stack
	inParallel(len(stacks), func(lo, hi int) {
		fns, categories, first, movedTo := s.fn, s.categories, s.rows.first, s.movedTo
		for stack := int32(lo); stack < int32(hi); stack++ {
			if categories[stacks[stack]] == category {
				continue
			}
			for row := first.at(stack); row < first.at(stack+1); row++ {
				fns[movedTo.at(row)] = hidden
			}
		}
	})
	return nil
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
	breaksRun := s.viewer(t.filter).shows
	inRun := make([]bool, len(s.fn))
	s.topDown(func(lo, hi int32) {
		fns, parents := s.fn, s.parent
		for row := lo; row < hi; row++ {
			fn, parent := fns[row], parents[row]
			continues := parent != none && inRun[parent]
			switch {
			case fn >= 0 && inside[fn]:
				inRun[row] = true
				fns[row] = whole
				if continues {
					fns[row] = hidden
				}
			case continues && !breaksRun(row):
				inRun[row] = true
			}
		}
	})
	return nil
}
