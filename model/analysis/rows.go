package analysis

import (
	"slices"
	"sync"

	"tokay/model"
)

// rows is a selection in which each stack has become one row for its function, followed
// by one for each inlined call. Where nothing is inlined it shares the selection's columns.
type rows struct {
	forest
	selection *selection
	chains    chains    // by FrameID; empty for a frame that the selection lacks
	first     mapping   // from the selection's row, or the one past its last
	inlined   rankedSet // the rows that are not the first of their stack
	// functions returns the function of each row, in a column that shapes share.
	functions func() []FuncID
}

func newRows(s *selection, functions *Functions) *rows {
	r := &rows{forest: s.forest, selection: s, chains: newChains(len(s.profile.Frames))}
	hasInlined := false
	for frame := range int32(len(s.profile.Frames)) {
		if s.hasFrame[frame] {
			r.chains.funcs = functions.appendChain(r.chains.funcs, model.FrameID(frame))
		}
		r.chains.finish()
		hasInlined = hasInlined || len(r.chains.at(frame)) > 1
	}
	last := s.lastRows.Swap(nil)
	switch {
	case last != nil && slices.Equal(last.chains.starts, r.chains.starts):
		// Names that change no frame's number of calls move no row.
		r.forest, r.first, r.inlined = last.forest, last.first, last.inlined
	case hasInlined:
		r.addInlinedCalls()
	default:
		r.inlined = newBitset(len(s.end)).ranked()
	}
	r.functions = sync.OnceValue(r.findFunctions)
	s.lastRows.Store(r)
	return r
}

func (r *rows) addInlinedCalls() {
	s := r.selection
	first := r.numberRows()
	count := int(first[s.len()])
	r.first = first
	ends := make([]int32, count)
	firstRows := fillInParallel(len(s.end), count, func(firstRows bitset, lo, hi int) {
		starts := first[lo : hi+1]
		for i, stackEnd := range s.end[lo:hi] {
			firstRows.add(starts[i])
			ends[starts[i+1]-1] = first[stackEnd]
		}
	})
	spreadEnds(ends)
	inlined := complement(firstRows, count).ranked()
	findParent := func(row int32) int32 {
		// An inlined call comes right after its parent, so this is the first row of its stack.
		origin := row - inlined.rank(row)
		// The row before a stack's successor is its innermost; before the first comes none.
		return first[s.parent(origin)+1] - 1
	}
	r.forest = forest{ends, findParent}
	r.inlined = inlined
}

// numberRows returns the first row of each of the selection's, and then the number of rows.
func (r *rows) numberRows() mapping {
	s := r.selection
	first := make(mapping, s.len()+1)
	bounds := splits(len(s.end))
	eachShare(bounds, func(_, lo, hi int) {
		count := int32(0)
		for row, frames := range s.framesOfRows(lo, hi) {
			count = r.chains.countCalls(first[row+1:], frames, count)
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
	return r.chains.starts[r.selection.frame(r.origin(row))] + r.inline(row)
}

// findFunctions returns a new column with the function of each row.
func (r *rows) findFunctions() []FuncID {
	s := r.selection
	column := make([]FuncID, r.len())
	if r.first != nil {
		padded := r.chains.padded()
		inParallel(len(s.end), func(lo, hi int) {
			for row, frames := range s.framesOfRows(lo, hi) {
				r.copyChains(column, row, frames, padded)
			}
		})
		return column
	}
	ofFrame := r.chains.firsts()
	inParallel(len(s.end), func(lo, hi int) {
		for row, frames := range s.framesOfRows(lo, hi) {
			lookUp(column[row:], frames, ofFrame)
		}
	})
	return column
}

// lookUp is a function of its own, so that its loop has the registers to itself.
func lookUp(into []FuncID, frames []model.FrameID, ofFrame []FuncID) {
	into = into[:len(frames)]
	for i, frame := range frames {
		into[i] = ofFrame[frame]
	}
}

// countCalls writes the running sum of the lengths of some frames' chains, which starts at count. It returns the last.
func (c *chains) countCalls(into []int32, frames []model.FrameID, count int32) int32 {
	starts := c.starts
	for i, frame := range frames {
		count += starts[frame+1] - starts[frame]
		into[i] = count
	}
	return count
}

// firsts returns the first function of each chain that has one.
func (c *chains) firsts() []FuncID {
	firsts := make([]FuncID, len(c.starts)-1)
	for i, start := range c.starts[:len(firsts)] {
		if start < c.starts[i+1] {
			firsts[i] = c.funcs[start]
		}
	}
	return firsts
}

// shortChain is how many functions of a chain are copied at once.
const shortChain = 4

// padded returns the first functions of each chain. The cells past the end of a shorter one mean nothing.
func (c *chains) padded() [][shortChain]FuncID {
	padded := make([][shortChain]FuncID, len(c.starts)-1)
	for i := range padded {
		copy(padded[i][:], c.funcs[c.starts[i]:])
	}
	return padded
}

// copyChains writes the functions of some of the selection's rows, given the first of those and their frames.
func (r *rows) copyChains(column []FuncID, origin int32, frames []model.FrameID, padded [][shortChain]FuncID) {
	row := int(r.first[origin])
	nexts := r.first[origin+1:][:len(frames)]
	column = column[:nexts[len(nexts)-1]]
	for i, frame := range frames {
		next := int(nexts[i])
		// A fixed number of cells leaves no branch to mispredict, and the next chain overwrites the rest.
		if next <= row+shortChain && row+shortChain <= len(column) {
			*(*[shortChain]FuncID)(column[row : row+shortChain]) = padded[frame]
		} else {
			copy(column[row:], r.chains.at(int32(frame)))
		}
		row = next
	}
}
