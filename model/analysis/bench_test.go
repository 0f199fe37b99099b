package analysis

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"tokay/model"
	"tokay/model/gecko"
)

var (
	background = context.Background()

	nouns = strings.Fields("Frame Style Layer Text Image Cache Script Event Buffer Node Glyph Path Socket Timer Scope Tile")
	verbs = strings.Fields("Build Paint Resolve Parse Flush Update Measure Dispatch Decode Trace Compile Lookup")
)

func madeUpName(n int) string {
	return fmt.Sprintf("engine::%s%d::%s%s(int)", nouns[n/192%16], n/192, verbs[n%12], nouns[n/12%16])
}

// wideProfile has one thread of distinct call nodes, all sampled, in stacks about 40 deep.
// A quarter of its 50,000 frames are scripts, and the rest are addresses in 16 libraries.
func wideProfile(nodes int) *model.Profile {
	const frames = 50_000
	p := &model.Profile{Meta: model.Meta{Interval: 1}, Categories: testCategories, Threads: make([]model.Thread, 1)}
	for _, noun := range nouns {
		p.Libs = append(p.Libs, model.Lib{Name: "lib" + noun + ".so"})
	}
	for n := range frames {
		frame := model.Frame{Func: none, Lib: model.LibID(n / 192 % 16), Category: 1}
		if n%4 == 3 {
			frame = model.Frame{Func: model.FuncID(len(p.Funcs)), Lib: none, Category: 2}
			p.Funcs = append(p.Funcs, model.Func{Name: madeUpName(n), Kind: model.Script, Lib: none, File: "page.js"})
		} else {
			lib := &p.Libs[frame.Lib]
			frame.Address, lib.Addresses = int32(len(lib.Addresses)), append(lib.Addresses, model.Address{Value: uint64(n)})
		}
		p.Frames = append(p.Frames, frame)
	}
	r, samples := rand.New(rand.NewPCG(1, 1)), &p.Threads[0].Samples
	p.Stacks = model.Stacks{Parent: []model.StackID{none}, Frame: []model.FrameID{0}}
	path, depth := []model.StackID{0}, 40
	for stack := model.StackID(1); int(stack) < nodes; stack++ {
		draw := r.Float64() // a few functions are common and most are rare
		p.Stacks.Parent = append(p.Stacks.Parent, path[len(path)-1])
		p.Stacks.Frame = append(p.Stacks.Frame, 1+model.FrameID((frames-1)*draw*draw*draw))
		if len(path)+1 < depth {
			path = append(path, stack)
			continue
		}
		samples.Stack, samples.Time = append(samples.Stack, stack), append(samples.Time, float64(len(samples.Time)))
		for len(path) > 1 && r.Float64() < 0.8 {
			path = path[:len(path)-1]
		}
		depth = 34 + r.IntN(13)
	}
	return p
}

func madeUpNames(p *model.Profile, lib model.LibID, inlined int) *model.LibNames {
	names := &model.LibNames{}
	for _, address := range p.Libs[lib].Addresses {
		location := model.Location{Address: address.Value}
		for level := range 1 + inlined {
			location.Calls = append(location.Calls, model.Call{Name: madeUpName(int(address.Value) + level)})
		}
		names.Locations = append(names.Locations, location)
	}
	return names
}

// benchAnalyzer holds 5 million call nodes, or else the file that TOKAY_BENCH_PROFILE names.
var benchAnalyzer = sync.OnceValue(func() *Analyzer {
	if path := os.Getenv("TOKAY_BENCH_PROFILE"); path != "" {
		return New(readProfile(path), nil)
	}
	p := wideProfile(5_000_000)
	var symbols model.Symbols
	for lib := range p.Libs {
		symbols = append(symbols, madeUpNames(p, model.LibID(lib), 0))
	}
	return New(p, symbols)
})

func readProfile(path string) *model.Profile {
	file := must(os.Open(path))
	defer file.Close()
	return must(gecko.Read(background, file, gecko.Options{}))
}

// show does what the window does after an action: the tree, opened along its heaviest path.
func show(a *Analyzer, q Query) *Tree {
	tree := must(a.View(background, q)).Tree(false)
	tree.Heaviest(Root)
	return tree
}

// BenchmarkAction times the window's actions with every thread selected and no result cached.
func BenchmarkAction(b *testing.B) {
	a, base := benchAnalyzer(), Query{FoldUnnamed: true}
	tree := show(a, base)
	v, path := tree.View(), Path(tree, tree.Heaviest(Root))
	run := func(name string, action func(q Query)) {
		b.Run(name, func(b *testing.B) {
			show(a, base)
			for b.Loop() {
				action(base)
			}
		})
	}
	run("select threads", func(q Query) { a.selections.entries = nil; show(a, q) })
	selected := func() *selection { return a.selections.entries[0].value }
	run("invert", func(Query) { newTree(v, true) })
	start := 0.0
	run("range", func(q Query) {
		start++
		q.Range = Range{start, 1e9}
		show(a, q)
	})
	run("search", func(q Query) {
		a.shapes.entries[0].value.filters.entries, q.Search = nil, "layer, paint"
		show(a, q)
	})
	run("javascript only", func(q Query) { a.shapes.entries, q.Implementation = nil, JSFrames; show(a, q) })
	for kind := range TransformKind(len(transformTitles)) {
		transform, ok := tree.Transform(kind, path[len(path)/4])
		if !ok || kind == CollapseRecursion || kind == CollapseDirectRecursion {
			// The hottest function is the one that recurses most.
			transform, _ = v.Tree(true).Transform(kind, v.Tree(true).Children(Root)[0])
		}
		run(fmt.Sprint("transform ", int(kind), " ", kind), func(q Query) {
			a.shapes.entries, q.Transforms = nil, []Transform{transform}
			show(a, q)
		})
	}
	lib := must(v.Libraries(background))[0].Lib
	for inlined, name := range []string{"apply names", "apply names with inlined calls"} {
		names := madeUpNames(a.profile, lib, inlined)
		run(name, func(q Query) {
			selected().lastRows.Store(nil)
			show(a.WithSymbols(a.symbols.With(lib, new(*names))), q)
		})
	}
	run("function list", func(Query) { must(v.FunctionList(background)) })
	run("select a node", func(Query) { tree.Samples(path[len(path)/4]).Categories() })
	run("flame graph", func(Query) {
		must(Flame(background, newTree(v, false), Viewport{Right: 1, MaxDepth: 50, MinWidth: 1.0 / 1400}))
	})
	thread := a.BusiestThread()
	times := a.profile.Threads[thread].Samples.Time
	span := Range{times[0], times[len(times)-1]}
	run("stack chart", func(Query) { must(v.StackChart(background, ChartWindow{thread, span, 0, 50, 1400})) })
	a.Track(thread)
	run("track", func(Query) { a.Track(thread).Columns(span, 1400) })
}

func BenchmarkFinderKey(b *testing.B) {
	list := make([]FuncWeights, 500_000)
	for n := range list {
		list[n] = FuncWeights{Function: &Function{Name: madeUpName(n), Kind: model.Native}, Weights: Weights{Total: float64(n % 1000)}}
	}
	finder := NewFinder(list)
	for _, pattern := range strings.Fields("e en pntfr paintframe engine::layer") {
		b.Run(pattern, func(b *testing.B) {
			for b.Loop() {
				finder.last = narrowing{}
				must(finder.Find(b.Context(), pattern, 100))
			}
		})
	}
}
