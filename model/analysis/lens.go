package analysis

import "tokay/model"

// A row that is not shown has one of these in place of a function. Its samples go to the
// nearest row above that is shown, and vanish if there is none.
const (
	hidden FuncID = -1
	joined FuncID = -2 // continues its caller's run of unnamed frames
)

// lens holds a query's frame filters. A transform remembers the lens that it was made under,
// because a call path seen without native frames means more than one path with them.
type lens struct {
	implementation Implementation
	noInlines      bool
	fold           bool
	library        model.LibID // or none
}

func (q *Query) lens() lens {
	l := lens{q.Implementation, q.NoInlines, q.FoldUnnamed, none}
	if q.Library != nil {
		l.library = *q.Library
	}
	return l
}

func (l lens) shows(fn *Function) bool {
	switch {
	case l.library != none && fn.Lib != l.library:
		return false
	case l.implementation == JSFrames:
		return fn.Kind == model.Script || fn.RelevantForJS
	case l.implementation == NativeFrames:
		return fn.Kind != model.Script && (fn.Lib != none || !fn.Unnamed())
	}
	return true
}

// rename returns the function that stands for another, if it is shown.
func (l lens) rename(functions *Functions, id FuncID) FuncID {
	if l.fold {
		return functions.folded(id)
	}
	return id
}

// projection is a shape's rows as seen through a lens.
type projection struct {
	fn     []FuncID
	caller []int32 // the nearest row above that is shown, or none
}

// owner returns the row itself if it is shown, and otherwise its caller.
func (p *projection) owner(row int32) int32 {
	if row == none || p.fn[row] >= 0 {
		return row
	}
	return p.caller[row]
}

// project writes what a lens shows of each row into a column, which may be the shape's own.
func (s *shape) project(l lens, into []FuncID) projection {
	seenAs, folds := make([]FuncID, s.functions.Len()), newBitset(s.functions.Len())
	for id, fn := range s.functions.all {
		if seenAs[id] = hidden; l.shows(fn) {
			seenAs[id] = l.rename(s.functions, FuncID(id))
		}
		if fn.Folded {
			folds.add(int32(id))
		}
	}
	callers := make([]int32, len(into))
	s.topDown(func(lo, hi int32) {
		fns, parents, into, callers, seenAs := s.fn, s.parent, into, callers, seenAs // kept in registers
		for row := lo; row < hi; row++ {
			fn, caller := fns[row], parents[row]
			if fn >= 0 {
				fn = seenAs[fn]
			}
			if l.noInlines && s.inlined(row) {
				fn = hidden
			}
			if caller != none {
				// Read ahead of the test, which then needs no branch that would be mispredicted.
				if above := callers[caller]; into[caller] < 0 {
					caller = above
				}
			}
			if caller != none && into[caller] == fn && folds.has(int32(fn)) {
				fn = joined
			}
			into[row], callers[row] = fn, caller
		}
	})
	return projection{into, callers}
}

// seenThrough returns a projection that leaves the shape as it is.
func (s *shape) seenThrough(l lens) projection { return s.project(l, make([]FuncID, len(s.fn))) }
