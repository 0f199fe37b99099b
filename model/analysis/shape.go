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

	// Collapsing recursion moves rows. These map a row to its number in rows, and back.
	source, movedTo shifts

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
		s := a.newShape(a.rows.get(selected, func() *rows { return newRows(selected, a.functions()) }))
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

func (a *Analyzer) newShape(r *rows) *shape {
	s := &shape{forest: r.forest, rows: r, functions: a.functions(), profile: a.profile, categories: a.categories()}
	findEnds := func() {
		ends := make([]int32, len(r.selection.leafRow))
		for leaf, stack := range r.selection.leafRow {
			ends[leaf] = r.innermost(stack)
		}
		s.tipOf = ends
	}
	together(func() { s.fn = r.functions() }, findEnds)
	return s
}

func (s *shape) finish(filter frameFilter) {
	s.projection = s.viewer(filter).project(s.fn)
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

func (s *shape) stack(row int32) model.StackID {
	return s.rows.selection.stack[s.rows.origin(s.source.at(row))]
}

func (s *shape) frame(row int32) *model.Frame {
	return &s.profile.Frames[s.profile.Stacks.Frame[s.stack(row)]]
}

func (s *shape) category(row int32) model.CategoryID { return s.categories[s.stack(row)] }

func (s *shape) inline(row int32) int32 { return s.rows.inline(s.source.at(row)) }

func (s *shape) inlined(row int32) bool { return s.rows.inlined.has(s.source.at(row)) }

// rowAt returns the row for a level of a stack's frame, or its innermost if it has fewer.
// It returns none if the stack is not in the selection.
func (s *shape) rowAt(stack model.StackID, inline int32) int32 {
	selected := s.rows.selection.row(stack)
	if selected == none {
		return none
	}
	first := s.rows.first.at(selected)
	return s.movedTo.at(first + max(0, min(inline, s.rows.innermost(selected)-first)))
}

// outermost returns the rows of some functions that lie under no other such row.
func (s *shape) outermost(is []bool) []int32 {
	return s.outermostWhere(is, func(int32) bool { return true })
}

// outermostWhere is outermost among the rows that pass a test.
func (s *shape) outermostWhere(is []bool, passes func(row int32) bool) []int32 {
	fns := s.fn
	bounds := splits(len(fns))
	shares := make([][]int32, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		row := int32(lo)
		if lo > 0 {
			// An earlier share finds the rows above this one's first.
			for _, above := range s.ancestors(row) {
				if fns[above] >= 0 && is[fns[above]] && passes(above) {
					row = s.end[above]
				}
			}
		}
		var found []int32
		for ; row < int32(hi); row++ {
			fn := fns[row]
			if fn >= 0 && is[fn] && passes(row) {
				found = append(found, row)
				row = s.end[row] - 1
			}
		}
		shares[share] = found
	})
	return slices.Concat(shares...)
}
