package analysis

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func sameMap[V comparable](t *testing.T, what string, got, want map[string]V) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestTreesEqualPlainStacks(t *testing.T) {
	forViews(t, 1500, func(t *testing.T, _ *rand.Rand, v *View, samples []plainSample) {
		if v.Samples() != len(samples) {
			t.Fatalf("%d samples, want %d", v.Samples(), len(samples))
		}
		for _, inverted := range []bool{false, true} {
			tree, got, keys := v.Tree(inverted), map[string]Weights{}, map[NodeID]string{}
			for _, id := range allNodes(tree) {
				n, children := tree.Node(id), tree.Children(id)
				keys[id] = keys[n.Parent] + ";" + plainOf(n.Function).String()
				got[keys[id]] = n.Weights()
				sorted := slices.IsSortedFunc(children, func(a, b NodeID) int {
					return int(4 * (math.Abs(tree.Node(b).TotalMs) - math.Abs(tree.Node(a).TotalMs)))
				})
				if !sorted || n.HasChildren != (len(children) > 0) || n.Depth != strings.Count(keys[id], ";")-1 {
					t.Fatalf("%s is %+v with children %v", keys[id], n, children)
				}
			}
			sameMap(t, fmt.Sprint("inverted ", inverted), got, plainTree(samples, inverted))
		}
	})
}

func TestWalksEqualPlainStacks(t *testing.T) {
	forViews(t, 200, func(t *testing.T, r *rand.Rand, v *View, samples []plainSample) {
		inverted := r.IntN(2) == 0
		nodes, keys := map[string]Weights{}, []string{""}
		must(0, v.Walk(t.Context(), inverted, func(n Node) error {
			keys = append(keys[:n.Depth+1], keys[n.Depth]+";"+plainOf(n.Function).String())
			nodes[keys[n.Depth+1]] = n.Weights()
			return nil
		}))
		sameMap(t, "nodes", nodes, plainTree(samples, inverted))

		got, want, depth := map[string]float64{}, map[string]float64{}, 0
		must(0, v.Stacks(t.Context(), inverted, func(stack []FuncID, weight float64) error {
			key := ""
			for _, fn := range stack {
				key += ";" + plainOf(v.Functions().At(fn)).String()
			}
			got[key] = weight
			return nil
		}))
		for _, sample := range samples {
			want[sample.paths(inverted)[len(sample.calls)-1]] += sample.weight
			depth = max(depth, len(sample.calls))
		}
		sameMap(t, "stacks", got, want)
		if got := must(v.Depth(t.Context())); got != depth {
			t.Errorf("depth %d, want %d", got, depth)
		}
	})
}

func listed(list []FuncWeights) map[string]Weights {
	byName := map[string]Weights{}
	for _, row := range list {
		byName[plainOf(row.Function).String()] = row.Weights
	}
	return byName
}

func keyIf(condition bool, key any) string {
	if !condition {
		return ""
	}
	return fmt.Sprint(key)
}

func TestListsEqualPlainStacks(t *testing.T) {
	forViews(t, 500, func(t *testing.T, r *rand.Rand, v *View, samples []plainSample) {
		ctx := t.Context()
		list := must(v.FunctionList(ctx))
		sameMap(t, "functions", listed(list), plainTally(samples, func(c []plainCall, i int) string { return c[i].String() }))
		libs := map[string]Weights{}
		for _, lib := range must(v.Libraries(ctx)) {
			libs[fmt.Sprint(lib.Lib)] = lib.Weights
		}
		sameMap(t, "libraries", libs, plainTally(samples, func(c []plainCall, i int) string { return keyIf(c[i].lib != none, c[i].lib) }))
		if len(list) == 0 {
			return
		}
		row := pick(r, list...)
		fn := plainOf(row.Function)
		if got := must(v.FunctionWeights(ctx, row.Func)); got != row.Weights {
			t.Errorf("%v alone weighs %v, and in the list %v", fn, got, row.Weights)
		}
		sameMap(t, "callers", listed(must(v.Callers(ctx, row.Func))), plainTally(samples, func(c []plainCall, i int) string {
			return keyIf(i > 0 && c[i].plainFunc == fn, c[max(0, i-1)].plainFunc)
		}))
		sameMap(t, "callees", listed(must(v.Callees(ctx, row.Func))), plainTally(samples, func(c []plainCall, i int) string {
			return keyIf(i > 0 && c[i-1].plainFunc == fn, c[i].plainFunc)
		}))
		if row.Function.collapsed || row.Function.Unnamed() {
			return
		}
		lines := map[string]Weights{}
		for _, line := range must(v.Lines(ctx, row.Func)) {
			lines[strconv.Itoa(int(line.Line))] = line.Weights
		}
		sameMap(t, "lines", lines, plainTally(samples, func(c []plainCall, i int) string { return keyIf(c[i].plainFunc == fn, c[i].line) }))
	})
}

func TestNodesKnowTheirSamples(t *testing.T) {
	forViews(t, 400, func(t *testing.T, r *rand.Rand, v *View, samples []plainSample) {
		tree := v.Tree(r.IntN(2) == 0)
		nodes := allNodes(tree)
		if len(nodes) == 0 {
			return
		}
		id := nodes[r.IntN(1+r.IntN(len(nodes)))]
		set, key := tree.Samples(id), keyOf(tree, id)
		through, got, want := map[Sample]bool{}, map[string]float64{}, map[string]float64{}
		for _, sample := range samples {
			paths := sample.paths(tree.Inverted())
			if slices.Contains(paths, key) {
				through[sample.Sample] = true
				want[fmt.Sprint(sample.category)] += sample.weight
			}
			own := paths[len(paths)-1]
			if tree.Inverted() {
				own = paths[0]
			}
			if found, ok := tree.NodeOf(sample.Sample); !ok || keyOf(tree, found) != own {
				t.Fatalf("%v is at %s, want %s", sample.Sample, keyOf(tree, found), own)
			}
		}
		for thread := range v.analyzer.profile.Threads {
			for row := range v.samples(thread).Stack {
				if sample := (Sample{thread, row}); set.Has(sample) != through[sample] {
					t.Fatalf("%v passes through %s: %t", sample, key, through[sample])
				}
			}
		}
		for _, category := range set.Categories() {
			got[fmt.Sprint(category.Category)] = category.Weight
		}
		sameMap(t, "categories", got, want)
	})
}

func TestAnchorsFindTheirNodes(t *testing.T) {
	forViews(t, 400, func(t *testing.T, r *rand.Rand, v *View, _ []plainSample) {
		inverted := r.IntN(2) == 0
		tree, fresh, other := v.Tree(inverted), newTree(v, inverted), v.Tree(!inverted)
		nodes := allNodes(tree)
		r.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
		for _, id := range nodes[:min(len(nodes), 40)] {
			anchor := tree.Anchor(id)
			if found, ok := fresh.Find(anchor); !ok || keyOf(fresh, found) != keyOf(tree, id) {
				t.Fatalf("%s was found as %s", keyOf(tree, id), keyOf(fresh, found))
			}
			if found, ok := other.Find(anchor); !ok || other.Node(found).Func != tree.Node(id).Func {
				t.Fatalf("%s was found in the other direction as %s", keyOf(tree, id), keyOf(other, found))
			}
		}
	})
}

func TestAnchorsAndTransformsSurviveNewSymbols(t *testing.T) {
	forSeeds(t, 500, func(t *testing.T, r *rand.Rand, o oracle) {
		before := New(o.Profile, randomSymbols(r, o.Profile))
		after := before.WithSymbols(o.symbols)
		q, _ := randomQuery(t, r, before)
		if labels := must(after.View(t.Context(), q)).Breadcrumbs(); len(labels) != len(q.Transforms) {
			t.Fatalf("%d transforms have the labels %q", len(q.Transforms), labels)
		}
		q = Query{FoldUnnamed: r.IntN(2) == 0}
		old, renamed := must(before.View(t.Context(), q)).Tree(false), must(after.View(t.Context(), q)).Tree(false)
		for _, id := range allNodes(old) {
			anchor := old.Anchor(id)
			calls, above := o.callsOf(anchor.stack), len(o.callsOf(o.Stacks.Parent[anchor.stack]))
			seen, _ := o.see(&q, calls[:min(len(calls), above+int(anchor.inline)+1)])
			want := (&plainSample{calls: seen}).paths(false)[len(seen)-1]
			if found, ok := renamed.Find(anchor); !ok || keyOf(renamed, found) != want {
				t.Fatalf("%s became %s, want %s", keyOf(old, id), keyOf(renamed, found), want)
			}
		}
	})
}

func TestHeaviestOfIsTheHeaviestNode(t *testing.T) {
	forViews(t, 200, func(t *testing.T, _ *rand.Rand, v *View, _ []plainSample) {
		tree, heaviest := v.Tree(false), map[FuncID]float64{}
		for _, id := range allNodes(tree) {
			n := tree.Node(id)
			heaviest[n.Func] = max(heaviest[n.Func], math.Abs(n.TotalMs))
		}
		for fn, want := range heaviest {
			if n := tree.Node(must(tree.HeaviestOf(t.Context(), fn))); n.Func != fn || math.Abs(n.TotalMs) != want {
				t.Fatalf("got %+v, want a total of %v", n, want)
			}
			if inverted := v.Tree(true); inverted.Node(must(inverted.HeaviestOf(t.Context(), fn))).Func != fn {
				t.Fatalf("%s is not found in the inverted tree", v.Functions().At(fn).Name)
			}
		}
	})
}

func TestStackChartEqualsPlainStacks(t *testing.T) {
	forViews(t, 400, func(t *testing.T, _ *rand.Rand, v *View, samples []plainSample) {
		w := ChartWindow{Thread: 0, Span: v.query.Range, MinDepth: 1, MaxDepth: 9, Width: 1000}
		if w.Span == (Range{}) {
			w.Span = Range{0, 50}
		}
		got, want, ends := map[string]string{}, map[string]string{}, map[string]bool{}
		for _, box := range must(v.StackChart(t.Context(), w)) {
			for time := max(box.Start, w.Span.Start); time < box.End; time++ {
				got[fmt.Sprint(time, box.Depth)] += plainOf(box.Function).String()
			}
			ends[fmt.Sprint(box.End, box.Depth)] = true
		}
		var last plainSample
		for _, sample := range samples {
			for depth := w.MinDepth; sample.Thread == 0 && depth <= min(w.MaxDepth, len(sample.calls)-1); depth++ {
				cell := fmt.Sprint(sample.Row, depth)
				want[cell] = sample.calls[depth].String()
				if last.Row == sample.Row-1 && ends[cell] && slices.Contains(last.paths(false), sample.paths(false)[depth]) {
					t.Fatalf("one call is split at %s", cell)
				}
			}
			last = sample
		}
		sameMap(t, "cells", got, want)
	})
}

func TestFlameShowsExactlyTheVisibleBoxes(t *testing.T) {
	forViews(t, 200, func(t *testing.T, r *rand.Rand, v *View, samples []plainSample) {
		if slices.ContainsFunc(samples, func(s plainSample) bool { return s.weight <= 0 }) {
			return
		}
		tree := v.Tree(r.IntN(2) == 0)
		view := Viewport{Left: 0.2001, Right: 0.7001, MinDepth: 1, MaxDepth: 6, MinWidth: 0.0301}
		got, want, lefts := map[string]string{}, map[string]string{}, map[NodeID]float64{}
		for _, box := range must(Flame(t.Context(), tree, view)) {
			got[keyOf(tree, box.ID)] = fmt.Sprintf("%.0f %.0f", 4*v.TotalMs()*box.Left, 4*v.TotalMs()*box.Right)
			if alone := FlameBoxOf(tree, box.ID); alone != box {
				t.Fatalf("alone it is %+v, want %+v", alone, box)
			}
		}
		for _, id := range allNodes(tree) {
			n := tree.Node(id)
			left, right := lefts[n.Parent], lefts[n.Parent]+n.TotalMs
			lefts[id], lefts[n.Parent] = left, right
			if all := v.TotalMs(); right/all > view.Left && left/all < view.Right && n.TotalMs/all >= view.MinWidth && n.Depth >= 1 && n.Depth <= 6 {
				want[keyOf(tree, id)] = fmt.Sprintf("%.0f %.0f", 4*left, 4*right)
			}
		}
		sameMap(t, "boxes", got, want)
	})
}
