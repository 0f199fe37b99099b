package analysis

import (
	"slices"

	"tokay/model"
)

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
	last := s.lastRows.Swap(nil)
	switch {
	case last != nil && slices.Equal(last.chains.starts, r.chains.starts):
		// Names that change no frame's number of calls move no row.
		r.forest, r.first, r.inlined = last.forest, last.first, last.inlined
	case len(r.chains.funcs) > len(s.frames):
		r.addInlinedCalls()
	default:
		r.inlined = newBitset(len(s.frame)).ranked()
	}
	s.lastRows.Store(r)
	return r
}

func (r *rows) addInlinedCalls() {
	s := r.selection
	first := r.numberRows()
	count := int(first[s.len()])
	r.first = first
	together(
		func() { r.parent = make([]int32, count) },
		func() { r.end = make([]int32, count) },
	)
	inlined := fillInParallel(len(s.frame), count, func(inlined bitset, lo, hi int) {
		parents, ends := r.parent, r.end
		stackParents := s.parent[lo:hi]
		row := first[lo]
		for i, stackEnd := range s.end[lo:hi] {
			// The row before a stack's successor is its innermost; before the first comes none.
			parents[row] = first[stackParents[i]+1] - 1
			end := first[stackEnd]
			ends[row] = end
			next := first[lo+i+1]
			for row++; row < next; row++ {
				parents[row] = row - 1
				ends[row] = end
				inlined.add(row)
			}
		}
	})
	r.inlined = inlined.ranked()
}

// numberRows returns the first row of each of the selection's, and then the number of rows.
func (r *rows) numberRows() mapping {
	frames, starts := r.selection.frame, r.chains.starts
	first := make(mapping, len(frames)+1)
	bounds := splits(len(frames))
	eachShare(bounds, func(_, lo, hi int) {
		count := int32(0)
		for i, frame := range frames[lo:hi] {
			count += starts[frame+1] - starts[frame]
			first[lo+i+1] = count
		}
	})
	// Each share has counted from 0.
	for share := 1; share < len(bounds)-1; share++ {
		earlier := first[bounds[share]]
		cells := first[bounds[share]+1 : bounds[share+1]+1]
		for i := range cells {
			cells[i] += earlier
		}
	}
	return first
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
			cells, funcs := column[lo:hi], funcs
			for i, frame := range frames[lo:hi] {
				cells[i] = funcs[frame]
			}
			return
		}
		starts, inlined := r.chains.starts, r.inlined.bitset
		stack := lo - 1
		// Going by rows, with no inner loop over a chain, leaves no branch to mispredict.
		for row := r.first[lo]; row < r.first[hi]; row++ {
			isInlined := int32(inlined[row>>6] >> (row & 63) & 1)
			stack += int(1 - isInlined)
			site := starts[frames[stack]] + row - r.first[stack]
			column[row] = funcs[site]
		}
	})
	return column
}
