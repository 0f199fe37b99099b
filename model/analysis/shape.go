package analysis

import (
	"fmt"
	"slices"
	"sync/atomic"

	"tokay/model"
)

// shape is a selection after a query's transforms and frame filters. Rows are hidden, not
// removed, so most transforms rewrite only the column of functions.
type shape struct {
	forest
	projection
	rows       *rows
	functions  *Functions
	profile    *model.Profile
	categories []model.CategoryID // of the profile's stacks

	// sharesFunctions is set while fn is the column of the rows, which other shapes read too.
	sharesFunctions bool
	// Each collapse of recursion moves rows. See moved and unmoved.
	moves []move

	// A tip is a shown row at which some leaf's samples end. Tips are numbered in the order
	// of their rows, so those of a subtree are a span.
	tips   rankedSet
	tipRow []int32
	tipOf  []int32 // for each leaf, or none; it holds rows until the shape is finished

	labels   []string // of the transforms
	err      error
	filters  memo[string, []int32]
	lastSums atomic.Pointer[keptSums]
}

type shapeKey struct {
	selection *selection
	steps     string
}

func (a *Analyzer) shapeFor(selected *selection, q *Query) *shape {
	key := shapeKey{selected, fmt.Sprintf("%#v %#v", q.frameFilter(), q.Transforms)}
	return a.shapes.get(key, func() *shape {
		selected.layOut()
		named := a.rows.get(selected, func() *rows { return newRows(selected, a.functions()) })
		s := a.newShape(named, q)
		for _, transform := range q.Transforms {
			if transform.names != nil {
				transform.filter = q.frameFilter()
			}
			if err := s.apply(&transform); err != nil {
				return &shape{err: err}
			}
		}
		s.finish(q.frameFilter())
		return s
	})
}

func (a *Analyzer) newShape(r *rows, q *Query) *shape {
	s := &shape{forest: r.forest, rows: r, functions: a.functions(), profile: a.profile, categories: a.categories()}
	if len(q.Transforms) == 0 && q.frameFilter().changes(r, s.functions) {
		// The filter will write over the column, and until the first transform nothing else would read it.
		s.fn = r.findFunctions()
	} else {
		s.fn = r.functions()
		s.sharesFunctions = true
	}
	s.tipOf = slices.Clone(r.selection.leafRow)
	if r.first != nil {
		s.moveEnds(r.innermost)
	}
	return s
}

// ownFunctions must be called before the column of functions is changed.
func (s *shape) ownFunctions() {
	if !s.sharesFunctions {
		return
	}
	own := make([]FuncID, len(s.fn))
	inParallel(len(own), func(lo, hi int) { copy(own[lo:hi], s.fn[lo:hi]) })
	s.fn = own
	s.sharesFunctions = false
}

func (s *shape) finish(filter frameFilter) {
	switch {
	case !s.sharesFunctions:
		s.projection = s.viewer(filter).project(s.fn)
	case filter.changes(s.rows, s.functions):
		s.projection = s.viewer(filter).project(make([]FuncID, len(s.fn)))
	default:
		s.projection = projection{s.fn, &s.forest}
	}
	s.moveEnds(s.owner)
	s.tips = renumber(s.tipOf, len(s.fn))
	s.tipRow = s.tips.members()
}

// moveEnds gives each leaf that still counts another row, or none, while the shape is unfinished.
func (s *shape) moveEnds(move func(row int32) int32) {
	inParallel(len(s.tipOf), func(lo, hi int) {
		ends := s.tipOf[lo:hi]
		for i, row := range ends {
			if row != none {
				ends[i] = move(row)
			}
		}
	})
}

// tipsUnder returns the span of the tips in a row's subtree, the row's own included.
func (s *shape) tipsUnder(row int32) (lo, hi int32) {
	return s.tips.rank(row), s.tips.rank(s.end[row])
}

// rowsWithoutCaller marks the shown rows that lie under no other. That is quicker than asking a million rows
// for their callers.
func (s *shape) rowsWithoutCaller() bitset {
	fns, ends := s.fn, s.end
	rows := newBitset(len(fns))
	for row := int32(0); int(row) < len(fns); {
		if fns[row] < 0 {
			row++
			continue
		}
		rows.add(row)
		row = ends[row]
	}
	return rows
}

// nextTip returns the first row from one on that is a tip, or else the number of rows.
func (s *shape) nextTip(row int32) int32 {
	tip := int(s.tips.rank(row))
	if tip == len(s.tipRow) {
		return s.len()
	}
	return s.tipRow[tip]
}

func (s *shape) stack(row int32) model.StackID {
	return s.rows.selection.stack(s.rows.origin(s.unmoved(row)))
}

func (s *shape) frame(row int32) *model.Frame {
	return &s.profile.Frames[s.profile.Stacks.Frame[s.stack(row)]]
}

func (s *shape) category(row int32) model.CategoryID { return s.categories[s.stack(row)] }

func (s *shape) inline(row int32) int32 { return s.rows.inline(s.unmoved(row)) }

func (s *shape) inlined(row int32) bool { return s.rows.inlined.has(s.unmoved(row)) }

// rowAt returns the row for a level of a stack's frame, or its innermost if it has fewer.
// It returns none if the stack is not in the selection.
func (s *shape) rowAt(stack model.StackID, inline int32) int32 {
	selected := s.rows.selection.row(stack)
	if selected == none {
		return none
	}
	first := s.rows.first.at(selected)
	return s.moved(first + max(0, min(inline, s.rows.innermost(selected)-first)))
}

// rowsOfFunctions marks the rows of some functions. It reads every row, so that later steps need not.
func (s *shape) rowsOfFunctions(is []bool) bitset {
	// With a cell for the hidden rows, the loop needs no branch.
	bitOf := make([]uint8, len(is)+1)
	for id := range is {
		bitOf[id+1] = uint8(bitIf(is[id]))
	}
	return markByWords(len(s.fn), func(lo, hi int) (word uint64) {
		fns := s.fn[lo:hi]
		for i := len(fns) - 1; i >= 0; i-- {
			word = word<<1 | uint64(bitOf[max(fns[i], hidden)+1])
		}
		return word
	})
}

// outermost returns the rows of some functions that lie under no other such row.
func (s *shape) outermost(is []bool) []int32 { return s.outermostOf(s.rowsOfFunctions(is)) }
