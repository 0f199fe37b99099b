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

	load amounts // of each leaf
	// timeOnly holds the leaf of each sample that gives the view some time but no weight.
	timeOnly []int32
	before   amounts // for each tip and the one past the last, the sum of the earlier tips
	example  []int32 // a sampled leaf of each tip that has samples

	forward, inverted func() *Tree
	waiting           func() *View
}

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
			together(func() { v.shape = a.shapeFor(selected, &q) }, func() { v.weighLeavesOnce(selected) })
			err = v.shape.err
		},
		func() { v.tipOf = a.filter(v.shape, &q) },
		v.sumTipsOnce,
	} {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		stage()
		if err != nil {
			return nil, err
		}
	}
	v.deferRest()
	return v, nil
}

// deferRest sets up what is worked out only when it is first asked for.
func (v *View) deferRest() {
	v.forward = sync.OnceValue(func() *Tree { return newTree(v, false) })
	v.inverted = sync.OnceValue(func() *Tree { return newTree(v, true) })
	v.waiting = sync.OnceValue(v.newWaitingView)
}

// Analyzer returns what made the view, and so its profile and symbols.
func (v *View) Analyzer() *Analyzer { return v.analyzer }

// Functions returns the table that the view's FuncIDs point into.
func (v *View) Functions() *Functions { return v.shape.functions }

// Total returns the weight of all the samples in the view.
func (v *View) Total() float64 { return v.weight(v.all()) }

// TotalMs returns the duration of all the samples in the view. It is 0 unless the view is Timed.
func (v *View) TotalMs() float64 { return v.ms(v.all()) }

// Timed reports whether the samples stand for time, and not for bytes.
func (v *View) Timed() bool { return v.shape.rows.selection.timed() }

// Share returns which part of the view some samples are, given their weight and their duration.
// It follows the duration if the view is Timed, as the order of rows and the widths of boxes do.
func (v *View) Share(weight, ms float64) float64 {
	part := weight
	whole := v.Total()
	if v.Timed() {
		part = ms
		whole = v.TotalMs()
	}
	if whole == 0 {
		return 0
	}
	return part / whole
}

// Empty reports whether the view holds no part of any sample.
func (v *View) Empty() bool { return v.all().count == 0 }

// Samples counts the samples in the view. One that only lends it some time from beyond the edge of
// its range is not counted, so that ranges which adjoin do not both count it.
func (v *View) Samples() int {
	count := int(v.all().count)
	for _, leaf := range v.timeOnly {
		if v.tipOf[leaf] != none {
			count--
		}
	}
	return count
}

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

// timesOf returns where a thread's samples are drawn. An allocation is drawn like a single tick.
func (v *View) timesOf(thread int) *model.SampleTimes {
	times := &v.analyzer.sampleTimes()[thread]
	if v.query.Source == Timing {
		return times
	}
	return times.OfEvents(v.samples(thread))
}

func (v *View) weight(a amount) float64 { return v.shape.rows.selection.weightOf(a.weight) }

func (v *View) ms(a amount) float64 { return v.shape.rows.selection.msOf(a.size) }

func (v *View) weights(self, total amount) Weights {
	return Weights{Self: v.weight(self), Total: v.weight(total), SelfMs: v.ms(self), TotalMs: v.ms(total)}
}

func (v *View) all() amount { return v.before.at(int32(len(v.shape.tipRow))) }

func (v *View) atTip(tip int32) amount { return v.before.at(tip + 1).minus(v.before.at(tip)) }

func (v *View) total(row int32) amount {
	lo, hi := v.shape.tipsUnder(row)
	return v.before.at(hi).minus(v.before.at(lo))
}

// sampled reports whether any sample lies under a row. It is quicker than total.
func (v *View) sampled(row int32) bool {
	lo, hi := v.shape.tipsUnder(row)
	return v.before.counts[hi] > v.before.counts[lo]
}

func (v *View) self(row int32) amount {
	if !v.shape.tips.has(row) {
		return amount{}
	}
	return v.atTip(v.shape.tips.rank(row))
}

// tip returns where a sample ends, or none if a filter other than time leaves it out.
func (v *View) tip(sample Sample) int32 {
	leaf := v.shape.rows.selection.leaf(sample)
	if leaf == none || !v.hasWantedFate(sample) {
		return none
	}
	return v.tipOf[leaf]
}
