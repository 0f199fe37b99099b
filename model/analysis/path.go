package analysis

import "tokay/model"

// callPath is a sequence of functions to look for, from the root of a tree of either direction.
type callPath struct {
	length  int
	matches func(depth int, fn FuncID) bool
}

func (s *shape) applyToPath(t *Transform) error {
	v := s.viewer(t.filter)
	found := false
	if t.kind == FocusInvertedSubtree {
		found = v.focusInverted(t)
	} else if path := s.pathOf(t, v.pathTo); path.length > 0 {
		rows := v.rowsOf(path)
		found = len(rows) > 0
		if t.kind == FocusSubtree {
			s.keepOnly(rows)
		} else {
			v.mergeRows(rows)
		}
	}
	if !found && t.names != nil {
		return t.noMatch()
	}
	return nil
}

// pathOf returns the path that a transform names, or that leads to its anchor's row. It is
// empty, and the transform does nothing, if under new names an earlier one took the node away.
func (s *shape) pathOf(t *Transform, pathTo func(row int32) []FuncID) callPath {
	if t.names != nil {
		s.label(t, t.names[len(t.names)-1])
		return callPath{len(t.names), func(depth int, fn FuncID) bool {
			return s.functions.At(fn).isCalled(t.names[depth])
		}}
	}
	path := pathTo(s.rowAt(t.at.stack, t.at.inline))
	subject := s.anchoredFunction(t)
	if t.filter.ownCode && len(path) > 0 {
		subject = path[len(path)-1] // The anchor's own frame may have gone to its caller.
	}
	s.label(t, s.functions.At(subject).DisplayName())
	return callPath{len(path), func(depth int, fn FuncID) bool { return path[depth] == fn }}
}

// rowsOf returns the rows that make up the node at the end of a path.
func (v *viewer) rowsOf(path callPath) (found []int32) {
	type match struct {
		end int32
		fn  FuncID
	}
	open := []match{{v.len(), hidden}} // the rows that match the path so far
	for row := int32(0); row < v.len(); {
		for open[len(open)-1].end <= row {
			open = open[:len(open)-1]
		}
		switch fn := v.see(row, open[len(open)-1].fn); {
		case fn < 0:
			row++
		case !path.matches(len(open)-1, fn):
			row = v.end[row]
		case len(open) == path.length:
			found = append(found, row)
			row = v.end[row]
		default:
			open = append(open, match{v.end[row], fn})
			row++
		}
	}
	return found
}

// mergeRows hides rows, together with the frames that were folded into them.
func (v *viewer) mergeRows(rows []int32) {
	v.ownFunctions()
	for _, merged := range rows {
		run := v.see(merged, hidden)
		v.fn[merged] = hidden
		for row := merged + 1; row < v.end[merged]; row++ {
			if fn := v.see(row, run); fn >= 0 {
				row = v.end[row] - 1
			} else if fn == joined {
				v.fn[row] = hidden
			}
		}
	}
}

// focusInverted keeps the samples whose stacks end with a path, and cuts them at its last function.
func (v *viewer) focusInverted(t *Transform) (found bool) {
	seen := v.project(make([]FuncID, len(v.fn)))
	path := v.pathOf(t, func(top int32) (path []FuncID) {
		top = seen.owner(top)
		for row := seen.owner(v.endSoFar(t.at.leaf)); top != none && row >= top; row = seen.caller(row) {
			path = append(path, seen.fn[row])
		}
		return path
	})
	if path.length == 0 {
		return false
	}
	for leaf, end := range v.tipOf {
		v.tipOf[leaf] = none
		for depth, row := 0, seen.owner(end); row != none && path.matches(depth, seen.fn[row]); row = seen.caller(row) {
			depth++
			if depth == path.length {
				v.tipOf[leaf], found = row, true
				break
			}
		}
	}
	return found
}

// endSoFar returns the row at which a stack's samples end while the shape is unfinished.
func (s *shape) endSoFar(stack model.StackID) int32 {
	if leaf := s.rows.selection.leafAt(stack); leaf != none && s.tipOf[leaf] != none {
		return s.tipOf[leaf]
	}
	return s.rowAt(stack, innermost)
}
