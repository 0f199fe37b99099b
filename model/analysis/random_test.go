package analysis

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"tokay/model"
)

var testCategories = []model.Category{
	{Name: "Idle", Color: "transparent"}, {Name: "Other", Color: "grey"}, {Name: "Layout", Color: "purple"},
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomProfile has so few functions that recursion, equal paths and runs are common.
func randomProfile(r *rand.Rand) *model.Profile {
	p := &model.Profile{Meta: model.Meta{Interval: 1}, Categories: testCategories}
	p.Funcs = []model.Func{
		{Name: "(root)", Lib: none},
		{Name: "get Element.width", Lib: none, RelevantForJS: true},
		{Name: "draw", Kind: model.Script, Lib: none, File: "Page.js"},
		{Name: "größe", Kind: model.Script, Lib: none, File: "Page.js"},
		{Name: "draw", Kind: model.Script, Lib: none, File: "chart.js"},
		{Name: "0x7f01", Kind: model.Unnamed, Lib: none},
		{Name: "0x7f02", Kind: model.Unnamed, Lib: none},
		{Name: "Paint(int)", Kind: model.Native, Lib: 0},
	}
	category := func() model.CategoryID { return pick[model.CategoryID](r, none, none, none, 0, 1, 2) }
	for range 8 {
		fn := model.FuncID(r.IntN(len(p.Funcs)))
		p.Frames = append(p.Frames, model.Frame{Func: fn, Lib: none, Category: category(), Line: r.Int32N(3)})
	}
	for lib, name := range []string{"libxul.so", "libc.so"} {
		p.Libs = append(p.Libs, model.Lib{Name: name})
		for address := range int32(4) {
			p.Libs[lib].Addresses = append(p.Libs[lib].Addresses, model.Address{Value: 0x100 + uint64(address)})
			p.Frames = append(p.Frames, model.Frame{Func: none, Lib: model.LibID(lib), Address: address, Category: category()})
		}
	}
	stacks := 1 + r.IntN(120)
	for stack := range stacks {
		parent := max(none, stack-1-r.IntN(pick(r, 1, 2, 6, 40)))
		p.Stacks.Parent = append(p.Stacks.Parent, model.StackID(parent))
		p.Stacks.Frame = append(p.Stacks.Frame, model.FrameID(r.IntN(len(p.Frames))))
	}
	for range 3 {
		samples, weighted := model.Samples{Unit: model.UnitSamples}, r.IntN(3) == 0
		for row := range r.IntN(40) {
			samples.Stack = append(samples.Stack, model.StackID(r.IntN(stacks+1)-1))
			samples.Time = append(samples.Time, float64(row))
			if weighted {
				samples.Weight = append(samples.Weight, pick(r, 0, 0.25, 3, 1000, -3))
			}
		}
		// The last row has no stack, so that it only ends the one before it.
		if rows := len(samples.Stack); rows > 0 {
			samples.Stack[rows-1] = none
		}
		// A sample fills the millisecond after its stamp. With two ticks, time is not in proportion to weight.
		sampling := model.Sampling{Tick: pick(r, 1.0, 1.0, 2.0), StampedAtStart: true}
		p.Threads = append(p.Threads, model.Thread{Samples: samples, Sampling: sampling})
	}
	return p
}

func randomSymbols(r *rand.Rand, p *model.Profile) (symbols model.Symbols) {
	for lib := range p.Libs {
		if r.IntN(3) == 0 {
			continue
		}
		names := &model.LibNames{}
		for _, address := range p.Libs[lib].Addresses {
			location := model.Location{Address: address.Value, HasFunc: r.IntN(2) == 0, FuncStart: 0x100}
			for range r.IntN(4) {
				name := pick(r, "Paint(int)", "Reflow() const", "malloc", "Flush")
				location.Calls = append(location.Calls, model.Call{Name: name, Line: r.Int32N(3)})
			}
			names.Locations = append(names.Locations, location)
		}
		symbols = symbols.With(model.LibID(lib), names)
	}
	return symbols
}

func randomizeFrameFilters(r *rand.Rand, q *Query) {
	q.Implementation = pick(r, AllFrames, AllFrames, AllFrames, JSFrames, NativeFrames)
	q.NoInlines, q.FoldUnnamed = r.IntN(4) == 0, r.IntN(2) == 0
	q.Library = pick(r, nil, nil, nil, nil, nil, nil, new(model.LibID(0)), new(model.LibID(1)))
}

func randomizeSampleFilters(r *rand.Rand, q *Query) {
	span := func() Range { start := r.IntN(25); return Range{float64(start), float64(start + 1 + r.IntN(20))} }
	q.Threads = pick(r, nil, nil, []int{0}, []int{2, 1, 2})
	q.Range = pick(r, Range{}, span())
	q.During = pick(r, nil, nil, nil, []Range{span(), span(), span()})
	q.NoIdle = r.IntN(4) == 0
	q.Search = pick(r, "", "", "", "", "PAINT", "page.js", "libc, draw ,", "GRÖ", "0x", "unnamed")
}

// forSeeds runs a test on many small profiles. A failure names its seed.
func forSeeds(t *testing.T, seeds int, test func(t *testing.T, r *rand.Rand, o oracle)) {
	t.Helper()
	// Small as they are, the profiles must take the parallel paths too.
	defer func(share, cores int) { minShare = share; runtime.GOMAXPROCS(cores) }(minShare, runtime.GOMAXPROCS(3))
	for seed := 0; seed < seeds && !t.Failed(); seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, uint64(seed)))
			minShare = pick(r, 1, 1000)
			p := randomProfile(r)
			test(t, r, oracle{p, randomSymbols(r, p)})
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// allNodes opens a whole tree, and returns its nodes with parents first.
func allNodes(tree CallTree) []NodeID {
	nodes := []NodeID{Root}
	for i := 0; i < len(nodes); i++ {
		nodes = append(nodes, tree.Children(nodes[i])...)
	}
	return nodes[1:]
}

func funcsTo(tree *Tree, id NodeID) (path []plainFunc) {
	for _, step := range Path(tree, id) {
		path = append(path, plainOf(tree.Node(step).Function))
	}
	return path
}

func keyOf(tree *Tree, id NodeID) (key string) {
	for _, fn := range funcsTo(tree, id) {
		key += ";" + fn.String()
	}
	return key
}

// randomQuery stacks transforms as a user would, changing the filters between them.
func randomQuery(t *testing.T, r *rand.Rand, a *Analyzer) (q Query, steps []plainStep) {
	for range r.IntN(4) {
		randomizeFrameFilters(r, &q)
		q.Threads = pick(r, nil, []int{0})
		tree := must(a.View(t.Context(), q)).Tree(r.IntN(3) == 0)
		nodes := allNodes(tree)
		if len(nodes) == 0 {
			continue
		}
		id := nodes[r.IntN(1+r.IntN(len(nodes)))]
		if transform, ok := tree.Transform(TransformKind(r.IntN(len(transformTitles))), id); ok {
			steps = append(steps, plainStep{transform.kind, funcsTo(tree, id), tree.Node(id).Category, q})
			q.Transforms = append(q.Transforms, transform)
		}
	}
	randomizeFrameFilters(r, &q)
	randomizeSampleFilters(r, &q)
	return q, steps
}

// forViews runs a test on random views, each with the samples that the oracle finds for it.
func forViews(t *testing.T, seeds int, test func(t *testing.T, r *rand.Rand, v *View, want []plainSample)) {
	t.Helper()
	forSeeds(t, seeds, func(t *testing.T, r *rand.Rand, o oracle) {
		a := New(o.Profile, nil)
		must(a.View(t.Context(), Query{})) // fills the caches that the names must not be taken from
		a = a.WithSymbols(o.symbols)
		q, steps := randomQuery(t, r, a)
		for range 2 {
			test(t, r, must(a.View(t.Context(), q)), o.samples(&q, steps))
			randomizeSampleFilters(r, &q)
		}
	})
}
