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
		for key, counts := range share.counts {
			weights := selfAndTotal{int64(counts.self) * v.before.unit, int64(counts.total) * v.before.unit}
			if share.weights != nil {
				weights = share.weights[key]
			}
			sizes := weights
			if share.sizes != nil {
				sizes = share.sizes[key]
			}
			t := &tallies[key]
			t.self = t.self.plus(amount{weight: weights.self, size: sizes.self})
			t.total = t.total.plus(amount{weight: weights.total, size: sizes.total})
			t.busiest = max(t.busiest, counts.busiest)
		}
	}
	return tallies, ctx.Err()
}

// tallyShare holds the sums of one share of the rows, by key. Its cells are kept small, since a
// pass reaches for one at random for every row.
type tallyShare struct {
	counts         []countTally
	weights, sizes []selfAndTotal // nil if the view does not store them
}

type selfAndTotal struct{ self, total int64 }

type countTally struct {
	busiest     champion
	self, total int32
	until       int32 // the end of the last subtree counted; a row before it is recursion
}

func (v *View) tallyRows(ctx context.Context, keys int, lo, hi int32, keyOf func(row int32) int32) tallyShare {
	s := v.shape
	share := tallyShare{counts: make([]countTally, keys)}
	if v.before.weights != nil {
		share.weights = make([]selfAndTotal, keys)
	}
	if v.before.sizes != nil {
		share.sizes = make([]selfAndTotal, keys)
	}
	if lo > 0 {
		// An earlier share counts the whole subtrees of the rows above this one's first.
		for _, row := range s.ancestors(lo) {
			if s.fn[row] >= 0 && v.sampled(row) && keyOf(row) != none {
				share.counts[keyOf(row)].until = s.end[row]
			}
		}
	}
	batch := make([]keyedRow, 0, tallyBatch)
	for row := lo; row < hi && ctx.Err() == nil; {
		batch, row = v.keyRows(batch[:0], row, min(hi, row+tallyBatch), keyOf)
		addCounts(share.counts, batch, v.before.counts)
		addSums(share.weights, batch, v.before.weights)
		addSums(share.sizes, batch, v.before.sizes)
	}
	return share
}

// addCounts also takes the subtree away from each row that turns out to be a recursive call.
func addCounts(tallies []countTally, batch []keyedRow, before []int32) {
	for i := range batch {
		r := &batch[i]
		t := &tallies[r.key]
		first := before[r.firstTip]
		t.self += before[r.nextTip] - first
		if r.row < t.until {
			r.endTip = r.firstTip
			continue
		}
		total := before[r.endTip] - first
		t.total += total
		t.until = r.end
		t.busiest = t.busiest.against(amount{count: int64(total)}, r.row)
	}
}

func addSums(tallies []selfAndTotal, batch []keyedRow, before []int64) {
	if before == nil {
		return
	}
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
	tips, sums := &v.shape.tips, v.before.counts
	for nextTip := tips.rank(row); row < hi; row++ {
		firstTip, end := nextTip, ends[row]
		endTip := tips.rank(end)
		if sums[endTip] == sums[firstTip] {
			nextTip = endTip
			row = end - 1
			continue
		}
		nextTip += tips.bit(row)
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
