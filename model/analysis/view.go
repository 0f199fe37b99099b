package analysis

import (
	"context"
	"sync"

	"tokay/model"
)

// View is the answer to one Query. Its methods that take a context read every row, and so
// belong on a worker.
type View struct {
	analyzer *Analyzer
	query    Query
	shape    *shape
	times    timeSet
	tipOf    []int32 // for each leaf, or none if it is filtered out

	load    []amount // of each leaf
	before  []amount // for each tip and the one past the last, the sum of the earlier tips
	example []int32  // a sampled leaf of each tip that has samples

	forward, inverted func() *Tree
}

// amount is the total weight and number of some samples. The count is needed because weights can sum to zero.
type amount struct{ weight, count int64 }

func (a amount) plus(b amount) amount { return amount{a.weight + b.weight, a.count + b.count} }

func (a amount) minus(b amount) amount { return amount{a.weight - b.weight, a.count - b.count} }

// size orders amounts, counting a loss in a difference profile like a gain.
func (a amount) size() int64 { return max(a.weight, -a.weight) }

// champion is the index with the most samples so far. Both are packed so that max picks it,
// since a branch on data that is still on its way from memory stalls a whole pass.
type champion int64

func (c champion) against(samples amount, index int32) champion {
	return max(c, champion(samples.count<<32|int64(index)))
}

func (c champion) index() int32 { return int32(c) }

// View answers a query. It fails if cancelled, for a thread that does not exist, and with
// ErrNoMatch or ErrMixedUnits. The query's slices must not be changed afterwards.
func (a *Analyzer) View(ctx context.Context, q Query) (*View, error) {
	// A stage that has begun is finished even if cancelled, since the next query will want it.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	selected, err := a.selectionFor(&q)
	if err != nil {
		return nil, err
	}
	v := &View{analyzer: a, query: q, times: unite(q.During, q.Range)}
	for _, stage := range []func(){
		func() {
			together(func() { v.shape = a.shapeFor(selected, &q) }, func() { v.weighLeaves(selected) })
			err = v.shape.err
		},
		func() { v.tipOf = a.filter(v.shape, &q) },
		v.sumTips,
	} {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if stage(); err != nil {
			return nil, err
		}
	}
	v.forward = sync.OnceValue(func() *Tree { return newTree(v, false) })
	v.inverted = sync.OnceValue(func() *Tree { return newTree(v, true) })
	return v, nil
}

func (v *View) weighLeaves(selected *selection) {
	load, one := make([]amount, len(selected.leafRow)), selected.amount(1)
	for at, thread := range selected.threads {
		samples := v.samples(thread)
		for lo, hi := range v.times.rows(samples.Time) {
			for i, leaf := range selected.leafOf[at][lo:hi] {
				if leaf == none {
					continue
				}
				sample := one
				if samples.Weight != nil {
					weight, _ := selected.source.weight(samples, lo+i)
					sample = selected.amount(weight)
				}
				load[leaf] = load[leaf].plus(sample)
			}
		}
	}
	v.load = load
}

func (v *View) sumTips() {
	before, example := make([]amount, len(v.shape.tipRow)+1), make([]int32, len(v.shape.tipRow))
	for leaf, tip := range v.tipOf {
		if load := v.load[leaf]; tip != none && load.count > 0 {
			before[tip+1], example[tip] = before[tip+1].plus(load), int32(leaf)
		}
	}
	var sum amount
	for i, own := range before {
		sum = sum.plus(own)
		before[i] = sum
	}
	v.before, v.example = before, example
}

// Analyzer returns what made the view, and so its profile and symbols.
func (v *View) Analyzer() *Analyzer { return v.analyzer }

// Functions returns the table that the view's FuncIDs point into.
func (v *View) Functions() *Functions { return v.shape.functions }

// Total returns the weight of all the samples in the view.
func (v *View) Total() float64 { return v.weight(v.all()) }

// Samples counts the samples in the view.
func (v *View) Samples() int { return int(v.all().count) }

// Unit returns what the weights count.
func (v *View) Unit() model.WeightUnit { return v.shape.rows.selection.unit }

// Tree returns the call tree, or the inverted one. The first call finds the roots, which
// is work for a worker; later calls return the same tree.
func (v *View) Tree(inverted bool) *Tree {
	if inverted {
		return v.inverted()
	}
	return v.forward()
}

func (v *View) samples(thread int) *model.Samples {
	return v.query.Source.Of(&v.analyzer.profile.Threads[thread])
}

func (v *View) weight(a amount) float64 { return float64(a.weight) / v.shape.rows.selection.scale }

func (v *View) all() amount { return v.before[len(v.before)-1] }

func (v *View) atTip(tip int32) amount { return v.before[tip+1].minus(v.before[tip]) }

func (v *View) total(row int32) amount {
	lo, hi := v.shape.tipsUnder(row)
	return v.before[hi].minus(v.before[lo])
}

func (v *View) self(row int32) amount {
	if !v.shape.tips.has(row) {
		return amount{}
	}
	return v.atTip(v.shape.tips.rank(row))
}

// tip returns where a sample ends, or none if a filter other than time leaves it out.
func (v *View) tip(sample Sample) int32 {
	if leaf := v.shape.rows.selection.leaf(sample); leaf != none {
		return v.tipOf[leaf]
	}
	return none
}
