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

// projection is a shape's rows as seen through a frame filter.
type projection struct {
	// fn holds the function of each row that is shown. Any other row holds a number below zero that gives
	// its owner (see ownedBy). That saves a column, whose fresh memory would cost more than all the work.
	fn    []FuncID
	trees *forest
}

// ownedBy returns what a row holds if its samples go to another, which may be none.
func ownedBy(owner int32) FuncID { return FuncID(-2 - owner) }

// owner returns the row itself if it is shown, and otherwise its caller.
func (p *projection) owner(row int32) int32 {
	if row == none || p.fn[row] >= 0 {
		return row
	}
	return -2 - int32(p.fn[row])
}

// caller returns the nearest row above that is shown, or none.
func (p *projection) caller(row int32) int32 { return p.owner(p.trees.parent(row)) }

// shownAt returns the function of a shown row, or hidden for none.
func (p *projection) shownAt(row int32) FuncID {
	if row == none {
		return hidden
	}
	return p.fn[row]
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
		skipped: newBitset(len(s.fn)),
		seenAs:  slices.Repeat([]FuncID{hidden}, count),
		folds:   make([]bool, count),
	}
	for id, fn := range s.functions.all {
		v.folds[id+1] = fn.Folded || fn.otherCode
		if f.shows(fn) {
			v.seenAs[id+1] = f.rename(s.functions, FuncID(id))
			if f.ownCode && !s.functions.IsOwn(FuncID(id)) {
				v.seenAs[id+1] = otherCodeIndex
			}
		}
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
	if v.sharesFunctions() && !hidesSome {
		return complement(v.skipped, len(v.fn))
	}
	return difference(v.rowsOfFunctions(is), v.skipped)
}

// changesFunctions reports whether the filter hides or renames any of the selection's calls.
func (v *viewer) changesFunctions() bool {
	return v.skipsRows || slices.ContainsFunc(v.rows.chains.funcs, func(fn FuncID) bool { return v.seenAs[fn+1] != fn })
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

// project writes what is seen of each row into a column, which may be the shape's own.
func (v *viewer) project(into []FuncID) projection {
	seen := projection{into, &v.forest}
	// Most functions are shown whatever calls them, so their rows need no look at their callers.
	alwaysSeenAs := slices.Clone(v.seenAs)
	for i, fn := range alwaysSeenAs {
		if v.folds[fn+1] || v.skipsRows {
			alwaysSeenAs[i] = hidden
		}
	}
	v.topDown(func(lo, hi int32) { v.projectRows(&seen, alwaysSeenAs, lo, hi) })
	return seen
}

func (v *viewer) projectRows(seen *projection, alwaysSeenAs []FuncID, lo, hi int32) {
	fns, shown, ends := v.fn[:hi], seen.fn[:hi], v.end[:hi]
	for row := copyWhileShown(shown, fns, alwaysSeenAs, lo); row < hi; {
		// A caller is looked up once for the rows that follow, up to one that is shown and may call others.
		caller := seen.caller(row)
		callerFn, until := seen.shownAt(caller), hi
		if caller != none {
			until = min(hi, ends[caller])
		}
		joins := hidden
		if v.folds[callerFn+1] {
			joins = callerFn
		}
		for row < until {
			row = fillWhileNotShown(shown[:until], fns, v.seenAs, row, joins, ownedBy(caller))
			if row == until {
				break
			}
			fn := v.see(row, callerFn)
			callsOthers := fn >= 0 && ends[row] > row+1
			if fn < 0 {
				fn = ownedBy(caller)
			}
			shown[row] = fn
			row++
			if callsOthers {
				break
			}
		}
		row = copyWhileShown(shown, fns, alwaysSeenAs, row)
	}
}

// copyWhileShown writes what is seen of each row from one on. It returns the first row that may not be shown.
func copyWhileShown(into, fns, alwaysSeenAs []FuncID, row int32) int32 {
	for ; int(row) < len(into); row++ {
		fn := alwaysSeenAs[fns[row]+1]
		if fn < 0 {
			break
		}
		into[row] = fn
	}
	return row
}

// fillWhileNotShown writes a value for each row from one on that is hidden or joins a run. It returns the first other row.
func fillWhileNotShown(into, fns, seenAs []FuncID, row int32, joins, value FuncID) int32 {
	for ; int(row) < len(into); row++ {
		fn := seenAs[fns[row]+1]
		if fn >= 0 && fn != joins {
			break
		}
		into[row] = value
	}
	return row
}
