package analysis

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"tokay/model"
)

// randomParents has runs that may be longer than a word of a bitset.
func randomParents(r *rand.Rand, stacks int) (parents []model.StackID) {
	runLength := pick(r, 1, 3, 30, 300)
	for stack := range stacks {
		parent := stack - 1
		if r.IntN(runLength) == 0 {
			parent = max(none, stack-1-r.IntN(pick(r, 3, 100, stacks)))
		}
		parents = append(parents, model.StackID(parent))
	}
	return parents
}

// plainPreorder lists some stacks and their callers by recursion, with the end of each one's subtree.
func plainPreorder(parents []model.StackID, sampled []int32) (order []model.StackID, ends []int32) {
	used := map[model.StackID]bool{}
	for _, leaf := range sampled {
		for stack := model.StackID(leaf); stack != none && !used[stack]; stack = parents[stack] {
			used[stack] = true
		}
	}
	children := map[model.StackID][]model.StackID{}
	for stack := range model.StackID(len(parents)) {
		if used[stack] {
			children[parents[stack]] = append(children[parents[stack]], stack)
		}
	}
	var visit func(model.StackID)
	visit = func(parent model.StackID) {
		for _, stack := range children[parent] {
			row := len(order)
			order = append(order, stack)
			ends = append(ends, 0)
			visit(stack)
			ends[row] = int32(len(order))
		}
	}
	visit(none)
	return order, ends
}

func TestLayoutEqualsPlainPreorder(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r *rand.Rand, _ oracle) {
		parents := randomParents(r, pick(r, 0, 1, 63, 64, 128, 700, 5000))
		var sampled []int32
		set := newBitset(len(parents))
		for range len(parents) / pick(r, 1, 5, 60) {
			sampled = append(sampled, r.Int32N(int32(len(parents))))
			set.add(sampled[len(sampled)-1])
		}
		order, ends := plainPreorder(parents, sampled)

		runs := findStackRuns(parents)
		members := runs.withCallers(set).ranked()
		l := runs.layOut(&members)
		if !slices.Equal(l.end, ends) {
			t.Fatalf("the ends are %v, want %v", l.end, ends)
		}
		for row, stack := range order {
			parent := model.StackID(l.parent(int32(row)))
			if parent != none {
				parent = order[parent]
			}
			if l.rowOf.at(int32(stack)) != int32(row) || l.stackOf.at(int32(row)) != int32(stack) || parent != parents[stack] {
				t.Fatalf("stack %d is not at row %d under stack %d", stack, row, parents[stack])
			}
		}
		lo := r.IntN(len(order)/8 + 1)
		var gathered []model.StackID
		for first, batch := range gatherInBatches(parents, &l.stackOf, lo, len(order)) {
			if int(first) != lo+len(gathered) {
				t.Fatalf("a batch starts at %d after %d rows from %d", first, len(gathered), lo)
			}
			gathered = append(gathered, batch...)
		}
		want := convertEach(order[lo:], func(stack model.StackID) model.StackID { return parents[stack] })
		if !slices.Equal(gathered, want) {
			t.Fatalf("gathered %v, want %v", gathered, want)
		}
	})
}

// makeRecursive gives a profile many stacks of a few frames, and samples that stay at one stack for a while.
func makeRecursive(r *rand.Rand, p *model.Profile) {
	const stacks = 300
	frames := r.Perm(len(p.Frames))[:2+r.IntN(4)]
	p.Stacks = model.Stacks{}
	for stack := range stacks {
		parent := stack - 1
		if r.IntN(4) == 0 {
			parent = r.IntN(stack+1) - 1
		}
		p.Stacks.Parent = append(p.Stacks.Parent, model.StackID(parent))
		p.Stacks.Frame = append(p.Stacks.Frame, model.FrameID(pick(r, frames...)))
	}
	stays := pick(r, 1, 4)
	for thread := range p.Threads {
		column := p.Threads[thread].Samples.Stack
		for row := range len(column) - 1 {
			column[row] = model.StackID(r.IntN(stacks))
			if row > 0 && r.IntN(stays) > 0 {
				column[row] = column[row-1]
			}
		}
	}
}

func TestCollapsesOfDeepRecursionEqualPlainStacks(t *testing.T) {
	forSeeds(t, 100, func(t *testing.T, r *rand.Rand, o oracle) {
		makeRecursive(r, o.Profile)
		a := New(o.Profile, o.symbols)
		var q Query
		var steps []plainStep
		for range 3 {
			randomizeFrameFilters(r, &q)
			tree := must(a.View(t.Context(), q)).Tree(false)
			nodes := allNodes(tree)
			if len(nodes) == 0 {
				continue
			}
			id := pick(r, nodes...)
			kind := pick(r, CollapseRecursion, CollapseDirectRecursion, CollapseDirectRecursion, FocusSelf, FocusCategory)
			transform, _ := tree.Transform(kind, id)
			steps = append(steps, plainStep{kind, funcsTo(tree, id), tree.Node(id).Category, q})
			q.Transforms = append(q.Transforms, transform)
		}
		randomizeFrameFilters(r, &q)
		// A transform must leave the columns that it shares with other views as they are.
		for _, count := range []int{len(steps), 0} {
			q.Transforms = q.Transforms[:count]
			v := must(a.View(t.Context(), q))
			for _, inverted := range []bool{false, true} {
				want := plainTree(o.samples(&q, steps[:count]), inverted)
				sameMap(t, fmt.Sprint(count, " transforms, inverted ", inverted), nodeWeights(v.Tree(inverted)), want)
			}
		}
	})
}

func TestLongChainsOfInlinedCallsEqualPlainStacks(t *testing.T) {
	forSeeds(t, 50, func(t *testing.T, r *rand.Rand, o oracle) {
		for lib := range o.Libs {
			o.symbols = o.symbols.With(model.LibID(lib), madeUpNames(o.Profile, model.LibID(lib), r.IntN(2*shortChain)))
		}
		tree := must(New(o.Profile, o.symbols).View(t.Context(), Query{})).Tree(false)
		sameMap(t, "nodes", nodeWeights(tree), plainTree(o.samples(&Query{}, nil), false))
	})
}

func nodeWeights(tree *Tree) map[string]Weights {
	weights := map[string]Weights{}
	keys := map[NodeID]string{}
	for _, id := range allNodes(tree) {
		n := tree.Node(id)
		keys[id] = keys[n.Parent] + ";" + plainOf(n.Function).String()
		weights[keys[id]] = n.Weights()
	}
	return weights
}
