package analysis

import "tokay/model"

// rows is a selection in which each stack has become one row for its function, followed
// by one for each inlined call. Where nothing is inlined it shares the selection's columns.
type rows struct {
	forest
	selection *selection
	chains    chains  // for each of the selection's frames
	first     mapping // from the selection's row, or the one past its last
	origin    mapping // to the selection's row
}

func newRows(s *selection, functions *Functions) *rows {
	r := &rows{forest: s.forest, selection: s}
	for _, frame := range s.frames {
		r.chains.funcs = functions.AppendChain(r.chains.funcs, model.FrameID(frame))
		r.chains.finish()
	}
	if len(r.chains.funcs) > len(s.frames) {
		r.addInlinedCalls()
	}
	return r
}

func (r *rows) addInlinedCalls() {
	s := r.selection
	first := make([]int32, s.len()+1)
	for stack, frame := range s.frame {
		first[stack+1] = first[stack] + int32(len(r.chains.at(frame)))
	}
	count := first[s.len()]
	parent, end, origin := make([]int32, count), make([]int32, count), make([]int32, count)
	inParallel(len(s.frame), func(lo, hi int) {
		for stack := lo; stack < hi; stack++ {
			// The row before a stack's successor is its innermost; before the first comes none.
			above, after := first[s.parent[stack]+1]-1, first[s.end[stack]]
			for row := first[stack]; row < first[stack+1]; row++ {
				parent[row], end[row], origin[row] = above, after, int32(stack)
				above = row
			}
		}
	})
	r.forest, r.first, r.origin = forest{parent, end}, first, origin
}

// innermost returns the last row of one of the selection's rows.
func (r *rows) innermost(stack int32) int32 { return r.first.at(stack+1) - 1 }

// inline returns a row's place in its frame's chain.
func (r *rows) inline(row int32) int32 { return row - r.first.at(r.origin.at(row)) }

func (r *rows) function(row int32) FuncID {
	return r.chains.at(r.selection.frame[r.origin.at(row)])[r.inline(row)]
}

// functions returns a new column with the function of each row.
func (r *rows) functions() []FuncID {
	column, frames := make([]FuncID, r.len()), r.selection.frame
	inParallel(len(frames), func(lo, hi int) {
		if r.first == nil {
			for row := lo; row < hi; row++ {
				column[row] = r.chains.funcs[frames[row]]
			}
			return
		}
		for stack := lo; stack < hi; stack++ {
			for inline, fn := range r.chains.at(frames[stack]) {
				column[int(r.first[stack])+inline] = fn
			}
		}
	})
	return column
}
