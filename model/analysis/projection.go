package analysis

import "slices"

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

// projectRows spends most of its time in two short loops, for the rows that need no closer look.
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
			fn := v.see(row, callerFn)
			if fn < 0 {
				shown[row] = ownedBy(caller)
				row = fillWhileNotShown(shown[:until], fns, v.seenAs, row+1, joins, ownedBy(caller))
				continue
			}
			shown[row] = fn
			row++
			if ends[row-1] > row {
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

// fillWhileNotShown writes a value for each row from one on that is hidden or joins a run.
// It returns the first row that is neither.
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
