package analysis

import (
	"slices"

	"tokay/model"
)

// A viewer sees one of these in place of the function of a row that is not shown, and a transform writes the
// first. The row's samples go to the nearest row above that is shown, and vanish if there is none.
const (
	hidden FuncID = -1
	joined FuncID = -2 // continues its caller's run of unnamed frames, or of other code
)

// frameFilter says which frames a query shows. A transform remembers the one that it was made under,
// because a call path seen without native frames means more than one path with them.
type frameFilter struct {
	implementation Implementation
	noInlines      bool
	fold           bool
	ownCode        bool
	library        model.LibID // or none
}

func (q *Query) frameFilter() frameFilter {
	f := frameFilter{q.Implementation, q.NoInlines, q.FoldUnnamed, q.OwnCode, none}
	if q.Library != nil {
		f.library = *q.Library
	}
	return f
}

func (f frameFilter) shows(fn *Function) bool {
	switch {
	case f.library != none && fn.Lib != f.library:
		return false
	case f.implementation == JSFrames:
		return fn.Kind == model.Script || fn.relevantForJS
	case f.implementation == NativeFrames:
		return fn.Kind != model.Script && (fn.Lib != none || !fn.Unnamed())
	}
	return true
}

// rename returns the function that stands for another, if it is shown.
func (f frameFilter) rename(functions *Functions, id FuncID) FuncID {
	if f.fold {
		return functions.Folded(id)
	}
	return id
}

// seenAs returns what a function looks like where nothing calls it, which may be hidden.
func (f frameFilter) seenAs(functions *Functions, id FuncID) FuncID {
	switch {
	case !f.shows(functions.At(id)):
		return hidden
	case f.ownCode && !functions.IsOwn(id):
		return otherCodeIndex
	}
	return f.rename(functions, id)
}

// changes reports whether the filter hides or renames any of some rows.
func (f frameFilter) changes(r *rows, functions *Functions) bool {
	if f.noInlines && r.inlined.size > 0 {
		return true
	}
	return slices.ContainsFunc(r.chains.funcs, func(fn FuncID) bool { return f.seenAs(functions, fn) != fn })
}

// viewer looks at a shape's rows through a frame filter.
type viewer struct {
	*shape
	skipped   bitset // rows
	skipsRows bool
	// These are indexed by FuncID + 1, so that hidden rows need no branch.
	seenAs []FuncID
	folds  []bool // whether the function stands for a run
}

func (s *shape) viewer(f frameFilter) *viewer {
	count := s.functions.Len() + 1
	v := &viewer{
		shape:   s,
		skipped: newBitset(len(s.end)),
		seenAs:  slices.Repeat([]FuncID{hidden}, count),
		folds:   make([]bool, count),
	}
	for id, fn := range s.functions.all {
		v.folds[id+1] = fn.Folded || fn.otherCode
		v.seenAs[id+1] = f.seenAs(s.functions, FuncID(id))
	}
	if f.noInlines {
		for _, row := range s.rows.inlined.members() {
			v.skipped.add(s.moved(row))
			v.skipsRows = true
		}
	}
	return v
}

// see returns what the filter shows of a row, given what it shows of the row's caller.
func (v *viewer) see(row int32, caller FuncID) FuncID {
	fn := v.seenAs[v.fn[row]+1]
	if v.skipped.has(row) {
		return hidden
	}
	if v.folds[caller+1] && fn == caller {
		return joined
	}
	if fn == otherCodeIndex && caller != hidden {
		return hidden
	}
	return fn
}

// shownRows marks the rows that can be seen, if only as part of a folded run.
// Other code cannot, since it goes to its caller.
func (v *viewer) shownRows() bitset {
	is := make([]bool, v.functions.Len())
	for id, fn := range v.seenAs[1:] {
		is[id] = fn >= 0 && fn != otherCodeIndex
	}
	hidesSome := slices.ContainsFunc(v.rows.chains.funcs, func(fn FuncID) bool { return !is[fn] })
	if v.sharesFunctions && !hidesSome {
		return complement(v.skipped, len(v.fn))
	}
	return difference(v.rowsOfFunctions(is), v.skipped)
}

// pathTo returns the functions seen from the root down to a row.
func (v *viewer) pathTo(row int32) (path []FuncID) {
	caller := hidden
	for _, step := range slices.Backward(append([]int32{row}, v.ancestors(row)...)) {
		if fn := v.see(step, caller); fn >= 0 {
			path = append(path, fn)
			caller = fn
		}
	}
	return path
}
