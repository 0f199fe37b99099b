package analysis

import (
	"slices"

	"tokay/model"
)

const none = model.None

// forest is a set of trees in preorder, so that a subtree is a span of rows:
//
//	row  end
//	0    4     A
//	1    3       B
//	2    3         C
//	3    4       D
type forest struct {
	end []int32 // the first row after the subtree
	// findParent is asked only for a row that does not come right after its parent. Those are so few
	// that a column of parents would cost more to fill than it could save.
	findParent func(row int32) int32
}

func (f *forest) len() int32 { return int32(len(f.end)) }

// parent returns the row above one, or none.
func (f *forest) parent(row int32) int32 {
	if row == 0 || f.end[row-1] > row {
		return row - 1
	}
	return f.findParent(row)
}

func (f *forest) contains(ancestor, row int32) bool { return ancestor <= row && row < f.end[ancestor] }

// outermostOf returns those of some rows that lie under no other.
func (f *forest) outermostOf(rows bitset) []int32 {
	bounds := splits(len(f.end))
	shares := make([][]int32, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		from, limit := int32(lo), int32(hi)
		if lo > 0 {
			// An earlier share finds the rows above this one's first.
			for _, above := range f.ancestors(from) {
				if rows.has(above) {
					from = f.end[above]
				}
			}
		}
		var found []int32
		for row := rows.next(from, limit); row < limit; row = rows.next(f.end[row], limit) {
			found = append(found, row)
		}
		shares[share] = found
	})
	return slices.Concat(shares...)
}

// ancestors returns the rows above one, nearest first.
func (f *forest) ancestors(row int32) (rows []int32) {
	for row = f.parent(row); row != none; row = f.parent(row) {
		rows = append(rows, row)
	}
	return rows
}

// spreadEnds fills in the ends that are still 0. Such a row has one child, which comes next and ends with it.
func spreadEnds(ends []int32) {
	bounds := splits(len(ends))
	// A share must not read the next one's cells while they are written.
	following := make([]int32, len(bounds)-1)
	for share, hi := range bounds[1:] {
		for hi < len(ends) && ends[hi] == 0 {
			hi++
		}
		following[share] = int32(len(ends))
		if hi < len(ends) {
			following[share] = ends[hi]
		}
	}
	eachShare(bounds, func(share, lo, hi int) {
		cells, end := ends[lo:hi], following[share]
		for i := len(cells) - 1; i >= 0; i-- {
			own := cells[i]
			if own != 0 {
				end = own
			}
			cells[i] = end
		}
	})
}
