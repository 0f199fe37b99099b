package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokay/model"
)

// sketch makes a profile with one sample each millisecond for each stack, written as "a;b;c".
// "lib!f" is an address in a library, where "f+g" has g inlined and "?" has no name.
// Any other name is a label, and "wait" is idle.
func sketch(stacks ...string) *model.Profile {
	p := &model.Profile{Meta: model.Meta{Interval: 1}, Categories: testCategories, Threads: make([]model.Thread, 1)}
	frames, samples := map[string]model.FrameID{}, &p.Threads[0].Samples
	for time, text := range stacks {
		stack := model.StackID(none)
		for name := range strings.SplitSeq(text, ";") {
			if _, ok := frames[name]; !ok {
				frames[name], p.Frames = model.FrameID(len(p.Frames)), append(p.Frames, sketchFrame(p, name))
			}
			p.Stacks.Parent, p.Stacks.Frame = append(p.Stacks.Parent, stack), append(p.Stacks.Frame, frames[name])
			stack = model.StackID(len(p.Stacks.Frame) - 1)
		}
		samples.Stack, samples.Time = append(samples.Stack, stack), append(samples.Time, float64(time))
	}
	return p
}

func sketchFrame(p *model.Profile, name string) model.Frame {
	library, chain, native := strings.Cut(name, "!")
	if !native {
		p.Funcs = append(p.Funcs, model.Func{Name: name, Lib: none})
		frame := model.Frame{Func: model.FuncID(len(p.Funcs) - 1), Lib: none, Category: none}
		if name == "wait" {
			frame.Category = 0
		}
		return frame
	}
	id := slices.IndexFunc(p.Libs, func(lib model.Lib) bool { return lib.Name == library })
	if id < 0 {
		id, p.Libs = len(p.Libs), append(p.Libs, model.Lib{Name: library, Saved: &model.LibNames{}})
	}
	lib := &p.Libs[id]
	location := model.Location{Address: 0x10 + uint64(len(lib.Addresses))}
	for call := range strings.SplitSeq(chain, "+") {
		if call[0] != '?' {
			location.Calls = append(location.Calls, model.Call{Name: call, File: call + ".c", Line: int32(location.Address)})
		}
	}
	lib.Addresses, lib.Saved.Locations = append(lib.Addresses, model.Address{}), append(lib.Saved.Locations, location)
	return model.Frame{Func: none, Lib: model.LibID(id), Address: int32(len(lib.Addresses) - 1), Category: none}
}

func viewOf(p *model.Profile, q Query) *View { return must(New(p, nil).View(background, q)) }

func folded(v *View) string {
	var lines []string
	must(0, v.Stacks(background, false, func(stack []FuncID, weight float64) error {
		var names []string
		for _, fn := range stack {
			names = append(names, v.Functions().At(fn).Name)
		}
		lines = append(lines, fmt.Sprint(strings.Join(names, ";"), " ", weight))
		return nil
	}))
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s:\n got %v\nwant %s", what, got, want)
	}
}

func TestNamedTransforms(t *testing.T) {
	p := sketch("a;xul!f(int);xul!g;b", "a;b;c;b", "a;wait")
	for want, transform := range map[string]Transform{
		"b 1, b;c;b 1":                        NamedTransform(FocusFunction, "b"),
		"b;c;b 1":                             NamedTransform(FocusSubtree, "a", "b"),
		"a;b;c 1":                             NamedTransform(FocusInvertedSubtree, "b", "c"),
		"wait 1":                              NamedTransform(FocusCategory, "idle"),
		"a;b;c;b 1, a;g;b 1, a;wait 1":        NamedTransform(MergeFunction, "f"),
		"a;c;b 1, a;f(int);g;b 1, a;wait 1":   NamedTransform(MergeNode, "a", "b"),
		"a;b;c;b 1, a;f(int) 1, a;wait 1":     NamedTransform(CollapseFunction, "f(int)"),
		"a;b;c;b 1, a;wait 1, a;xul;b 1":      NamedTransform(CollapseLibrary, "xul"),
		"a;b 1, a;f(int);g;b 1, a;wait 1":     NamedTransform(CollapseRecursion, "b"),
		"a;b;c;b 1, a;f(int);g;b 1, a;wait 1": NamedTransform(CollapseDirectRecursion, "b"),
		"a;wait 1":                            NamedTransform(DropFunction, "b"),
	} {
		expect(t, transform.kind.String(), folded(viewOf(p, Query{Transforms: []Transform{transform}})), want)
		_, err := New(p, nil).View(t.Context(), Query{Transforms: []Transform{NamedTransform(transform.kind, "absent")}})
		if !errors.Is(err, ErrNoMatch) || !strings.Contains(err.Error(), `"absent"`) {
			t.Errorf("%s of an absent name: %v", transform.kind, err)
		}
	}
}

func TestFocusFollowsNewNames(t *testing.T) {
	p := sketch("a;xul!?1;b", "a;xul!?2;c", "a;d")
	a := New(p, nil)
	tree := must(a.View(t.Context(), Query{})).Tree(false)
	id, _ := tree.NodeOf(Sample{0, 0})
	focus, _ := tree.Transform(FocusSubtree, tree.Node(id).Parent)
	q := Query{Transforms: []Transform{focus}}
	expect(t, "before", folded(must(a.View(t.Context(), q))), "0x10;b 1")

	reflow := model.Location{Calls: []model.Call{{Name: "Reflow(int)"}}}
	names := &model.LibNames{Locations: []model.Location{reflow, reflow}, ForcedFile: "other.so"}
	v := must(a.WithSymbols(model.Symbols{names}).View(t.Context(), q))
	expect(t, "after", folded(v), "Reflow(int);b 1, Reflow(int);c 1")
	expect(t, "breadcrumbs", v.Breadcrumbs(), "[Focus node: Reflow]")
	expect(t, "forced", v.Tree(false).Node(v.Tree(false).Children(Root)[0]).Function.Forced, "true")
}

func TestTransformOfAListedFunction(t *testing.T) {
	p := sketch("a;b", "a;b", "a;c")
	v := viewOf(p, Query{})
	hottest := must(v.FunctionList(t.Context()))[0].Func
	tree := v.Tree(true)
	id := must(tree.HeaviestOf(t.Context(), hottest))
	drop, _ := tree.Transform(DropFunction, id)
	expect(t, "dropped", folded(viewOf(p, Query{Transforms: []Transform{drop}})), "a;c 1")
	for _, kind := range []TransformKind{MergeNode, CollapseLibrary} {
		if _, ok := tree.Transform(kind, id); ok {
			t.Errorf("%s applies to a label in an inverted tree", kind)
		}
	}
}

func TestATransformsAnchorIsFoundInOtherThreads(t *testing.T) {
	p := sketch("a;b;c", "a;b;d")
	all := p.Threads[0].Samples
	p.Threads = []model.Thread{
		{Samples: model.Samples{Stack: all.Stack[:1], Time: all.Time[:1]}},
		{Samples: model.Samples{Stack: all.Stack[1:], Time: all.Time[1:]}},
	}
	first := viewOf(p, Query{Threads: []int{0}}).Tree(false)
	anchor := first.Anchor(first.Heaviest(Root))
	collapse, _ := first.Transform(CollapseFunction, first.Heaviest(Root))
	second := viewOf(p, Query{Threads: []int{1}, Transforms: []Transform{collapse}}).Tree(false)
	id, exact := second.Find(anchor)
	expect(t, "the nearest node", fmt.Sprint(second.Node(id).Function.Name, " ", exact), "b false")
}

func TestWeights(t *testing.T) {
	p := sketch("a", "b", "c")
	thread := &p.Threads[0]
	thread.Samples.Weight = []float64{1e6, 0.1, 0.2}
	expect(t, "fractions beside a large sum", folded(viewOf(p, Query{})), "a 1e+06, b 0.1, c 0.2")

	thread.NativeAllocations = model.Samples{Stack: thread.Samples.Stack, Time: thread.Samples.Time, Weight: []float64{64, -16, 8}}
	expect(t, "allocations", folded(viewOf(p, Query{Source: NativeAllocations})), "a 64, c 8")
	expect(t, "deallocations", folded(viewOf(p, Query{Source: NativeDeallocations})), "b 16")
	empty := viewOf(p, Query{Source: JSAllocations})
	expect(t, "an empty source", fmt.Sprint(empty.Unit(), empty.Total(), empty.Tree(true).Children(Root)), "bytes0 []")
	expect(t, "during no marker", viewOf(p, Query{During: []Range{}}).Samples(), "0")
}

func TestSourceAndAddresses(t *testing.T) {
	v := viewOf(sketch("xul!f+g", "xul!f+g", "xul!f;libc!?", "xul!h+f+g;xul!f"), Query{})
	list := must(v.FunctionList(t.Context()))
	f := list[slices.IndexFunc(list, func(row FuncWeights) bool { return row.Function.Name == "f" })].Func
	var got []string
	for _, row := range must(v.Addresses(t.Context(), f)) {
		got = append(got, fmt.Sprintf("%x %v", row.Address, row.Weights))
	}
	expect(t, "addresses", got, "[10 {2 2 2 2} 11 {1 2 1 2} 12 {0 1 0 1}]")
	expect(t, "lines", must(v.Lines(t.Context(), f)), "[{{f.c 16} {0 2 0 2}} {{f.c 17} {1 2 1 2}} {{f.c 18} {0 1 0 1}}]")
	tree := v.Tree(false)
	g := tree.Heaviest(Root)
	expect(t, "the heaviest node", fmt.Sprint(tree.Line(g), tree.Node(g).Inlined, tree.Node(tree.Node(g).Parent).Inlined), "{g.c 16} true false")
	expect(t, "unnamed", must(v.UnnamedLibraries(t.Context())), "[{1 {1 1 1 1}}]")
}

func TestHeatPutsWaitingLast(t *testing.T) {
	heat := MeasureHeat(sketch("xul!?1;wait;libc!?", "xul!?1;wait;libc!?", "xul!?1;xul!?2"))
	expect(t, "libraries", heat.Libs, "[0 1]")
	expect(t, "addresses", heat.Addresses, "[[{0 3 0 0} {1 1 0 0}] [{2 2 0 0}]]")
	expect(t, "hottest", heat.Hottest(0, 1), "[1]")
}

func TestShortName(t *testing.T) {
	for name, want := range map[string]string{
		"main":                                   "main",
		"A::B<int>::f(int (*)(char)) const &":    "A::B<int>::f",
		"(anonymous namespace)::f()":             "(anonymous namespace)::f",
		"(anonymous namespace)::f":               "(anonymous namespace)::f",
		"A::operator()(int)":                     "A::operator()",
		"A::operator()":                          "A::operator()",
		"f(int)::{lambda()#1}::operator()()":     "f(int)::{lambda()#1}::operator()",
		"core::ptr::drop_in_place<(u8, String)>": "core::ptr::drop_in_place<(u8, String)>",
		"-[NSView(Layers) draw:]":                "-[NSView(Layers) draw:]",
		"(unknown)":                              "(unknown)",
	} {
		expect(t, name, (&Function{Name: name, Kind: model.Native}).ShortName(), want)
	}
}

func TestViewFails(t *testing.T) {
	a := New(sketch("a"), nil)
	_, err := a.View(t.Context(), Query{Threads: []int{3}})
	expect(t, "a missing thread", err, "the profile has no thread 3")
	ctx, cancel := context.WithCancel(t.Context())
	v := must(a.View(ctx, Query{}))
	cancel()
	_, viewErr := a.View(ctx, Query{})
	_, listErr := v.FunctionList(ctx)
	expect(t, "cancelled", []error{viewErr, listErr, v.Walk(ctx, false, nil)}, "[context canceled context canceled context canceled]")
}

func TestAStack30000Deep(t *testing.T) {
	const depth, cycle = 30_000, 1000
	names := make([]string, depth)
	for i := range names {
		names[i] = fmt.Sprint("f", i%cycle)
	}
	p := sketch(strings.Join(names, ";"))
	v := viewOf(p, Query{})
	for _, inverted := range []bool{false, true} {
		tree, other := v.Tree(inverted), v.Tree(!inverted)
		path := Path(tree, tree.Heaviest(Root))
		expect(t, "the heaviest path", len(path), "30000")
		for i, id := range path {
			if found, _ := other.Find(tree.Anchor(id)); other.Node(found).Depth != depth-1-i {
				t.Fatalf("the node at depth %d was found at %d", i, other.Node(found).Depth)
			}
		}
		expect(t, "flame boxes", len(must(Flame(t.Context(), tree, Viewport{Right: 1, MaxDepth: depth}))), "30000")
	}
	expect(t, "chart boxes", len(must(v.StackChart(t.Context(), ChartWindow{0, Range{0, 1}, 0, depth, 100}))), "30000")
	collapsed := viewOf(p, Query{Transforms: []Transform{NamedTransform(CollapseRecursion, "f0")}})
	expect(t, "without recursion", must(collapsed.Depth(t.Context())), "1000")
}
