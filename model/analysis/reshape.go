package analysis

func (s *shape) apply(t *Transform) error {
	switch {
	case t.Kind.takesPath():
		return s.applyToPath(t)
	case t.Kind == FocusCategory:
		return s.focusCategory(t)
	case t.Kind == CollapseLibrary:
		return s.collapseLibrary(t)
	}
	is, err := s.functionsOf(t)
	if err != nil {
		return err
	}
	switch t.Kind {
	case FocusFunction:
		s.keepOnly(s.outermost(is))
	case MergeFunction:
		s.hideWhere(func(row int32) bool { return is[s.fn[row]] })
	case CollapseFunction:
		for _, row := range s.outermost(is) {
			s.hide(row+1, s.end[row])
		}
	case DropFunction:
		s.dropSamplesUnder(s.outermost(is))
	default:
		s.collapseRecursion(t, is)
	}
	return nil
}

func (s *shape) applyToPath(t *Transform) error {
	seen := s.seenThrough(t.lens)
	path := s.pathOf(t, &seen)
	if path.length == 0 {
		return nil // under new names, an earlier transform has taken the node away
	}
	var found bool
	if t.Kind == FocusInvertedSubtree {
		found = s.focusInverted(&seen, path)
	} else {
		rows := s.rowsOfPath(&seen, path)
		found = len(rows) > 0
		if t.Kind == FocusSubtree {
			s.keepOnly(rows)
		} else {
			s.mergeRows(&seen, rows)
		}
	}
	if !found && t.names != nil {
		return t.noMatch()
	}
	return nil
}

func (s *shape) rowsOfPath(seen *projection, path callPath) []int32 {
	var found, open []int32 // open holds the ends of the rows that match the path so far
	for row := int32(0); row < s.len(); {
		for len(open) > 0 && open[len(open)-1] <= row {
			open = open[:len(open)-1]
		}
		switch fn := seen.fn[row]; {
		case fn < 0:
			row++
		case !path.matches(len(open), fn):
			row = s.end[row]
		case len(open) == path.length-1:
			found = append(found, row)
			row = s.end[row]
		default:
			open = append(open, s.end[row])
			row++
		}
	}
	return found
}

// focusInverted keeps the samples whose stacks end with a path, and cuts them at its last function.
func (s *shape) focusInverted(seen *projection, path callPath) (found bool) {
	for leaf, end := range s.tipOf {
		s.tipOf[leaf] = none
		for depth, row := 0, seen.owner(end); row != none && path.matches(depth, seen.fn[row]); row = seen.caller[row] {
			if depth++; depth == path.length {
				s.tipOf[leaf], found = row, true
				break
			}
		}
	}
	return found
}

// mergeRows hides rows, together with the frames that were folded into them.
func (s *shape) mergeRows(seen *projection, rows []int32) {
	for _, merged := range rows {
		s.fn[merged] = hidden
		for row := merged + 1; row < s.end[merged]; row++ {
			if seen.fn[row] >= 0 {
				row = s.end[row] - 1
			} else if seen.fn[row] == joined {
				s.fn[row] = hidden
			}
		}
	}
}

func (s *shape) hide(lo, hi int32) {
	for row := lo; row < hi; row++ {
		s.fn[row] = hidden
	}
}

func (s *shape) hideWhere(unwanted func(row int32) bool) {
	inParallel(len(s.fn), func(lo, hi int) {
		for row := int32(lo); row < int32(hi); row++ {
			if s.fn[row] >= 0 && unwanted(row) {
				s.fn[row] = hidden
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

func (s *shape) dropSamplesUnder(rows []int32) {
	dropped := newBitset(len(s.fn))
	for _, row := range rows {
		dropped.addRange(row, s.end[row])
	}
	for leaf, row := range s.tipOf {
		if row != none && dropped.has(row) {
			s.tipOf[leaf] = none
		}
	}
}

func (s *shape) focusCategory(t *Transform) error {
	category, err := s.categoryOf(t)
	if err == nil {
		s.hideWhere(func(row int32) bool { return s.category(row) != category })
	}
	return err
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
	breaksRun := s.shownBy(t.lens)
	inRun := newBitset(len(s.fn))
	for i, fn := range s.fn {
		row, parent := int32(i), s.parent[i]
		continues := parent != none && inRun.has(parent)
		switch {
		case fn >= 0 && inside[fn]:
			inRun.add(row)
			if s.fn[row] = whole; continues {
				s.fn[row] = hidden
			}
		case continues && !breaksRun(row):
			inRun.add(row)
		}
	}
	return nil
}

// shownBy returns a test of whether a lens lets a row be seen, if only as part of a folded run.
func (s *shape) shownBy(l lens) func(row int32) bool {
	return func(row int32) bool {
		fn := s.fn[row]
		return fn >= 0 && l.shows(s.functions.At(fn)) && (!l.noInlines || !s.inlined(row))
	}
}
