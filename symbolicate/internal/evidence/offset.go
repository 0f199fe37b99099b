package evidence

import (
	"context"
	"math"
)

const (
	pageSize   = 4096
	maxTrials  = 4 << 20 // offsets tried in one pass; in a larger binary they lie further apart
	sampleSize = 24      // return addresses that each offset is tried on first

	// chance overstates how often an arbitrary address in code follows a call.
	chance = 1.0 / 8
	// doubt is the most that a suggested offset may be expected to fit by luck.
	doubt = 0.02
)

// SuggestOffset looks for the one constant that makes the return addresses, which ascend,
// follow calls. It returns 0 if none does, if several do, or if luck could explain it.
// Whole pages go first: a wrong load base is usually off by some, and among so few offsets
// fewer addresses are proof enough.
func (t *Text) SuggestOffset(ctx context.Context, returns []uint64) int64 {
	var size uint64
	for _, p := range t.parts {
		size += uint64(len(p.code))
	}
	fine := uint64(1)
	for size/fine > maxTrials {
		fine *= 2
	}
	for _, step := range []uint64{pageSize, fine} {
		if conclusive(len(returns), size/step+1) {
			if offset := t.bestOffset(ctx, returns, step); offset != 0 {
				return offset
			}
		}
	}
	return 0
}

// conclusive bounds the odds that any of the trials passes by luck.
func conclusive(returns int, trials uint64) bool {
	returns = min(returns, sampleSize)
	misses := Tolerated(returns)
	ways := math.Pow(float64(returns), float64(misses))
	return float64(trials)*ways*math.Pow(chance, float64(returns-misses)) <= doubt
}

// bestOffset slides the middle address over all of the code, in steps.
func (t *Text) bestOffset(ctx context.Context, returns []uint64, step uint64) int64 {
	sample := make([]uint64, min(len(returns), sampleSize))
	for i := range sample {
		sample[i] = returns[i*len(returns)/len(sample)]
	}
	middle := returns[len(returns)/2]
	var best uint64
	fewest, rivals := Tolerated(len(returns)), 0
	for _, p := range t.parts {
		for at := (middle - p.address) % step; at <= uint64(len(p.code)); at += step {
			if at/step%65536 == 0 && ctx.Err() != nil {
				return 0
			}
			offset := p.address + at - middle
			if limit := Tolerated(len(sample)); t.misses(sample, offset, limit) > limit {
				continue
			}
			switch misses := t.misses(returns, offset, fewest); {
			case misses < fewest:
				best, fewest, rivals = offset, misses, 1
			case misses == fewest:
				best, rivals = offset, rivals+1
			}
			if fewest == 0 && rivals > 1 {
				return 0
			}
		}
	}
	if rivals != 1 {
		return 0
	}
	return int64(best)
}

// misses counts the shifted addresses that follow no call, and stops once past the limit.
func (t *Text) misses(returns []uint64, offset uint64, limit int) int {
	n := 0
	for _, address := range returns {
		if !t.FollowsCall(address + offset) {
			if n++; n > limit {
				break
			}
		}
	}
	return n
}
