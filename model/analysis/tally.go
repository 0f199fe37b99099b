package analysis

import "context"

// tally sums the samples of the rows that share a key. It is kept small, since a pass
// reaches for one at random for every row.
type tally struct {
	self, total         int64
	selfSize, totalSize int64
	busiest             champion // among the rows
	until               int32    // the end of the last subtree counted; a row before it is recursion
}

func (t *tally) sampled() bool { return t.busiest != 0 }

func (v *View) weightsOf(t *tally) Weights {
	return v.weights(amount{weight: t.self, size: t.selfSize}, amount{weight: t.total, size: t.totalSize})
}

// tally sums the shown rows by a key below keys. A row whose key is none is left out.
func (v *View) tally(ctx context.Context, keys int, keyOf func(row int32) int32) ([]tally, error) {
	bounds := splits(len(v.shape.fn))
	shares := make([][]tally, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		shares[share] = make([]tally, keys)
		v.tallyRows(ctx, shares[share], int32(lo), int32(hi), keyOf)
	})
	for _, share := range shares[1:] {
		for key, part := range share {
			t := &shares[0][key]
			t.self += part.self
			t.selfSize += part.selfSize
			t.total += part.total
			t.totalSize += part.totalSize
			t.busiest = max(t.busiest, part.busiest)
		}
	}
	return shares[0], ctx.Err()
}

// tallyRows adds one share of the rows to its own tallies.
func (v *View) tallyRows(ctx context.Context, tallies []tally, lo, hi int32, keyOf func(row int32) int32) {
	s := v.shape
	if lo > 0 {
		// An earlier share counts the whole subtrees of the rows above this one's first.
		for _, row := range s.ancestors(lo) {
			if s.fn[row] >= 0 && v.sampled(row) && keyOf(row) != none {
				tallies[keyOf(row)].until = s.end[row]
			}
		}
	}
	batch := make([]keyedRow, 0, tallyBatch)
	for row := lo; row < hi && ctx.Err() == nil; {
		batch, row = v.keyRows(batch[:0], row, min(hi, row+tallyBatch), keyOf)
		for i := range batch {
			r := &batch[i]
			t := &tallies[r.key]
			before := v.before.at(r.firstTip)
			self := v.before.at(r.nextTip).minus(before)
			t.self += self.weight
			t.selfSize += self.size
			if r.row >= t.until {
				total := v.before.at(r.endTip).minus(before)
				t.total += total.weight
				t.totalSize += total.size
				t.until = r.end
				t.busiest = t.busiest.against(total, r.row)
			}
		}
	}
}

// Rows are tallied in batches, by a loop so short that its cache misses overlap.
const tallyBatch = 512

// keyedRow is a row that counts. Its own tip, if it is one, lies from firstTip up to nextTip, and
// the tips of its subtree reach up to endTip.
type keyedRow struct {
	key, row, end             int32
	firstTip, nextTip, endTip int32
}

// keyRows appends the rows of a span that count, and returns the next row that may have samples.
func (v *View) keyRows(batch []keyedRow, row, hi int32, keyOf func(row int32) int32) ([]keyedRow, int32) {
	fns, ends := v.shape.fn, v.shape.end
	tips, sums := &v.shape.tips, v.before.cells
	for nextTip := tips.rank(row); row < hi; row++ {
		firstTip, end := nextTip, ends[row]
		endTip := tips.rank(end)
		if sums[endTip].count == sums[firstTip].count {
			nextTip = endTip
			row = end - 1
			continue
		}
		nextTip += int32(tips.bitset[row>>6] >> (row & 63) & 1)
		if fns[row] < 0 {
			continue
		}
		if key := keyOf(row); key != none {
			batch = append(batch, keyedRow{key, row, end, firstTip, nextTip, endTip})
		}
	}
	return batch, row
}
