package analysis

import "context"

// tally sums the samples of the rows that share a key. It is kept small, since a pass
// reaches for one at random for every row.
type tally struct {
	self, total int64
	busiest     champion // among the rows
	until       int32    // the end of the last subtree counted; a row before it is recursion
}

func (t *tally) sampled() bool { return t.busiest != 0 }

func (v *View) weights(t *tally) Weights {
	return Weights{v.weight(amount{weight: t.self}), v.weight(amount{weight: t.total})}
}

// tally sums the shown rows by a key below keys. A row whose key is none is left out.
func (v *View) tally(ctx context.Context, keys int, keyOf func(row int32) int32) ([]tally, error) {
	s, bounds := v.shape, splits(len(v.shape.fn))
	shares := make([][]tally, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		tallies := make([]tally, keys)
		if shares[share] = tallies; lo > 0 {
			// An earlier share counts the whole subtrees of the rows above this one's first.
			for _, row := range s.ancestors(int32(lo)) {
				if s.fn[row] >= 0 && v.total(row).count > 0 && keyOf(row) != none {
					tallies[keyOf(row)].until = s.end[row]
				}
			}
		}
		batch := make([]keyedRow, 0, tallyBatch)
		for row := int32(lo); row < int32(hi) && ctx.Err() == nil; {
			batch, row = v.keyRows(batch[:0], row, min(int32(hi), row+tallyBatch), keyOf)
			for _, r := range batch {
				t := &tallies[r.key]
				if t.self += r.self; r.row >= t.until {
					t.total, t.until, t.busiest = t.total+r.total.weight, r.end, t.busiest.against(r.total, r.row)
				}
			}
		}
	})
	for _, share := range shares[1:] {
		for key, part := range share {
			t := &shares[0][key]
			t.self, t.total, t.busiest = t.self+part.self, t.total+part.total, max(t.busiest, part.busiest)
		}
	}
	return shares[0], ctx.Err()
}

// Rows are tallied in batches, by a loop so short that its cache misses overlap.
const tallyBatch = 512

type keyedRow struct {
	total         amount
	self          int64
	key, row, end int32
}

// keyRows appends the rows of a span that count, and returns the next row that may have samples.
func (v *View) keyRows(batch []keyedRow, row, hi int32, keyOf func(row int32) int32) ([]keyedRow, int32) {
	fns, ends, tips, before := v.shape.fn, v.shape.end, &v.shape.tips, v.before
	for next := before[tips.rank(row)]; row < hi; row++ {
		start, end := next, ends[row]
		total := before[tips.rank(end)].minus(start)
		if total.count == 0 {
			row = end - 1
			continue
		}
		if next = before[tips.rank(row+1)]; fns[row] < 0 {
			continue
		}
		if key := keyOf(row); key != none {
			batch = append(batch, keyedRow{total, next.weight - start.weight, key, row, end})
		}
	}
	return batch, row
}
