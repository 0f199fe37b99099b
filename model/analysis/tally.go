package analysis

import "context"

// tally sums the samples of the rows that share a key.
type tally struct {
	self, total amount   // without counts
	busiest     champion // among the rows
}

func (t *tally) sampled() bool { return t.busiest != 0 }

func (v *View) weightsOf(t *tally) Weights { return v.weights(t.self, t.total) }

// tally sums the shown rows by a key below keys. A row whose key is none is left out.
func (v *View) tally(ctx context.Context, keys int, keyOf func(row int32) int32) ([]tally, error) {
	bounds := splits(len(v.shape.fn))
	shares := make([]tallyShare, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		shares[share] = v.tallyRows(ctx, keys, int32(lo), int32(hi), keyOf)
	})
	tallies := make([]tally, keys)
	for _, share := range shares {
		for key, weights := range share.weights {
			sizes := weights.selfAndTotal
			if share.sizes != nil {
				sizes = share.sizes[key]
			}
			t := &tallies[key]
			t.self = t.self.plus(amount{weight: weights.self, size: sizes.self})
			t.total = t.total.plus(amount{weight: weights.total, size: sizes.total})
			t.busiest = max(t.busiest, weights.busiest)
		}
	}
	return tallies, ctx.Err()
}

// tallyShare holds the sums of one share of the rows, by key. Its cells are kept small, since a
// pass reaches for one at random for every row.
type tallyShare struct {
	weights []weightTally
	sizes   []selfAndTotal // nil if each size equals its weight
}

type selfAndTotal struct{ self, total int64 }

type weightTally struct {
	selfAndTotal
	busiest champion
	until   int32 // the end of the last subtree counted; a row before it is recursion
}

func (v *View) tallyRows(ctx context.Context, keys int, lo, hi int32, keyOf func(row int32) int32) tallyShare {
	s := v.shape
	share := tallyShare{weights: make([]weightTally, keys)}
	if v.before.sizes != nil {
		share.sizes = make([]selfAndTotal, keys)
	}
	if lo > 0 {
		// An earlier share counts the whole subtrees of the rows above this one's first.
		for _, row := range s.ancestors(lo) {
			if s.fn[row] >= 0 && v.sampled(row) && keyOf(row) != none {
				share.weights[keyOf(row)].until = s.end[row]
			}
		}
	}
	batch := make([]keyedRow, 0, tallyBatch)
	for row := lo; row < hi && ctx.Err() == nil; {
		batch, row = v.keyRows(batch[:0], row, min(hi, row+tallyBatch), keyOf)
		addWeights(share.weights, batch, v.before.cells)
		if share.sizes != nil {
			addSizes(share.sizes, batch, v.before.sizes)
		}
	}
	return share
}

// addWeights also takes the subtree away from each row that turns out to be a recursive call.
func addWeights(tallies []weightTally, batch []keyedRow, before []weightAndCount) {
	for i := range batch {
		r := &batch[i]
		t := &tallies[r.key]
		first, end := before[r.firstTip], before[r.endTip]
		t.self += before[r.nextTip].weight - first.weight
		if r.row < t.until {
			r.endTip = r.firstTip
			continue
		}
		t.total += end.weight - first.weight
		t.until = r.end
		t.busiest = t.busiest.against(amount{count: end.count - first.count}, r.row)
	}
}

func addSizes(tallies []selfAndTotal, batch []keyedRow, before []int64) {
	for i := range batch {
		r := &batch[i]
		t := &tallies[r.key]
		t.self += before[r.nextTip] - before[r.firstTip]
		t.total += before[r.endTip] - before[r.firstTip]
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

// keyRows appends the rows of a span that count to a batch that has room for them. It returns the
// next row that may have samples.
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
			// Filling the cell in place is much quicker than copying a struct into it.
			batch = batch[:len(batch)+1]
			r := &batch[len(batch)-1]
			r.key = key
			r.row = row
			r.end = end
			r.firstTip = firstTip
			r.nextTip = nextTip
			r.endTip = endTip
		}
	}
	return batch, row
}
