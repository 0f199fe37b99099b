package analysis

import "tokay/model"

// rows is a selection in which each stack has become one row for its function, followed
// by one for each inlined call. Where nothing is inlined it shares the selection's columns.
type rows struct {
	forest
	selection *selection
	chains    chains    // for each of the selection's frames
	first     mapping   // from the selection's row, or the one past its last
	inlined   rankedSet // the rows that are not the first of their stack
}

func newRows(s *selection, functions *Functions) *rows {
	r := &rows{forest: s.forest, selection: s, chains: newChains(len(s.frames))}
	for _, frame := range s.frames {
		r.chains.funcs = functions.appendChain(r.chains.funcs, model.FrameID(frame))
		r.chains.finish()
	}
	if len(r.chains.funcs) > len(s.frames) {
		r.addInlinedCalls()
	} else {
		r.inlined = newBitset(len(s.frame)).ranked()
	}
	return r
}

func (r *rows) addInlinedCalls() {
	s, starts := r.selection, r.chains.starts
	first, count := make([]int32, s.len()+1), int32(0)
	for stack, frame := range s.frame {
		count += starts[frame+1] - starts[frame]
		first[stack+1] = count
	}
	var parent, end []int32
	together(
		func() { parent = inlinedParents(s.parent, first) },
		func() { end, r.inlined = inlinedEnds(s.end, first) },
	)
	r.forest, r.first = forest{parent, end}, first
}

func inlinedParents(parents, first []int32) []int32 {
	column := make([]int32, first[len(parents)])
	for row := range column {
		column[row] = int32(row - 1)
	}
	for stack, parent := range parents {
		// The row before a stack's successor is its innermost; before the first comes none.
		column[first[stack]] = first[parent+1] - 1
	}
	return column
}

func inlinedEnds(ends, first []int32) (column []int32, inlined rankedSet) {
	column = make([]int32, first[len(ends)])
	inner := newBitset(len(column))
	for stack, end := range ends {
		row, after := first[stack], first[end]
		column[row] = after
		for row++; row < first[stack+1]; row++ {
			column[row] = after
			inner.add(row)
		}
	}
	return column, inner.ranked()
}

// origin returns the selection's row for a row.
func (r *rows) origin(row int32) int32 { return row - r.inlined.rank(row+1) }

// innermost returns the last row of one of the selection's rows.
func (r *rows) innermost(stack int32) int32 { return r.first.at(stack+1) - 1 }

// inline returns a row's place in its frame's chain.
func (r *rows) inline(row int32) int32 { return row - r.first.at(r.origin(row)) }

// site returns a row's frame and level in one number, an index into the chains' functions.
func (r *rows) site(row int32) int32 {
	return r.chains.starts[r.selection.frame[r.origin(row)]] + r.inline(row)
}

func (r *rows) function(row int32) FuncID { return r.chains.funcs[r.site(row)] }

// functions returns a new column with the function of each row.
func (r *rows) functions() []FuncID {
	column, frames, funcs := make([]FuncID, r.len()), r.selection.frame, r.chains.funcs
	inParallel(len(frames), func(lo, hi int) {
		if r.first == nil {
			for i, frame := range frames[lo:hi] {
				column[lo+i] = funcs[frame]
			}
			return
		}
		row := r.first[lo]
		for _, frame := range frames[lo:hi] {
			for _, fn := range r.chains.at(frame) {
				column[row] = fn
				row++
			}
		}
	})
	return column
}
