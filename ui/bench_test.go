package ui

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/page"
	"tokay/ui/internal/views/flame"
)

// BenchmarkWindow measures each action from the input until its outcome is painted into pixels.
// That includes the workers' part, and leaves out only OpenGL's.
func BenchmarkWindow(b *testing.B) {
	for _, input := range [][2]string{{"wide", "TOKAY_BENCH_WIDE"}, {"large", "TOKAY_BENCH_LARGE"}} {
		path := os.Getenv(input[1])
		if path == "" {
			continue
		}
		b.Run(input[0], func(b *testing.B) {
			r := newRig(b)
			if input[0] == "large" {
				benchmarkFirstRows(b, r, path)
			}
			p := r.load(path)
			benchmarkSelection(b, r, p, "show_a_thread")
			// Every thread together makes the largest tree that a profile has.
			p.SelectThreads(report.ThreadsOf(p.Snapshot().Profile, analysis.Query{}))
			r.settle()
			if len(p.State().Filters.Threads) > 1 {
				benchmarkSelection(b, r, p, "merge_all_threads")
			}
			benchmarkChanges(b, r, p)
			benchmarkNewNames(b, r, p)
			benchmarkFlameGraph(b, r, p)
			benchmarkRows(b, r, p)
		})
	}
	b.Run("fuzzy_search_of_500,000_functions", benchmarkFinder)
}

// measure times an action, which gets the number of its round, and the painting of the panes that it changes.
func (r *rig) measure(b *testing.B, name string, action func(round int), panes ...*controls.Pane) {
	b.Run(name, func(b *testing.B) {
		r.settle()
		runtime.GC()
		for round := 0; b.Loop(); round++ {
			action(round)
			render(panes...)
		}
	})
}

func render(panes ...*controls.Pane) {
	for _, pane := range panes {
		pane.Render(int(pane.Size().Width), int(pane.Size().Height))
	}
}

// benchmarkFirstRows opens a file as far as the rows of its first process.
func benchmarkFirstRows(b *testing.B, r *rig, path string) {
	b.Run("first_rows_of_the_file", func(b *testing.B) {
		for b.Loop() {
			r.Open(app.Input{Path: path})
			r.awaitRows()
			render(r.currentTable().Pane, r.timeline())
			b.StopTimer()
			if !r.profile().IsPartial() {
				b.Skip("the file is read too quickly for its first process to be shown")
			}
			r.closeAll()
			b.StartTimer()
		}
	})
	r.closeAll()
}

func benchmarkRows(b *testing.B, r *rig, p *page.Page) {
	p.ShowView(viewstate.CallTree)
	r.settle()
	list := r.currentTable()
	r.press(fyne.KeyHome)
	r.write("*")
	rows := list.Outline().Len()
	b.Logf("%d rows are open", rows)
	r.measure(b, "scroll", func(round int) { list.SetTopRow(round * 7919 % rows) }, list.Pane)
	r.measure(b, "hover", func(round int) { list.MouseMoved(mouse(400, float32(30+round%200), 0)) })
	r.measure(b, "select", func(round int) { list.Select(round * 7919 % rows) }, list.Pane, r.timeline())
	small := rows / 2
	for list.Outline().Depth(small) < 30 || !list.Outline().IsOpen(list.NodeAt(small)) {
		small = (small + 1) % rows
	}
	list.Select(small)
	r.measure(b, "expand", func(int) { list.Toggle() }, list.Pane)
}

func benchmarkFlameGraph(b *testing.B, r *rig, p *page.Page) {
	p.ShowView(flame.Spec.ID)
	r.settle()
	graph := p.View(flame.Spec.ID).(*flame.View).Graph
	graph.RevealRow(0)
	r.measure(b, "zoom_the_flame_graph", func(round int) {
		graph.Zoom([]float64{0.5, 2}[round/8%2], 0.3)
		r.settle()
	}, graph.Pane)
	graph.SetRange(analysis.Range{End: 0.05})
	r.measure(b, "pan_the_flame_graph", func(round int) {
		graph.Pan([]float32{100, -100}[round/50%2])
		r.settle()
	}, graph.Pane)
}

func benchmarkChanges(b *testing.B, r *rig, p *page.Page) {
	list := r.currentTable()
	start := p.State()
	whole := start.Zoomed(p.Snapshot().Profile)
	// Each round asks for something new, so that no cache can answer it. It waits for the view,
	// but not for the sidebar and the banner, which follow.
	ask := func(change func(round int, state *viewstate.State)) func(int) {
		return func(round int) {
			p.Adjust(func(state *viewstate.State) {
				*state = start
				change(round, state)
			})
			for p.Computing() {
				r.step()
			}
		}
	}
	goToStart := ask(func(int, *viewstate.State) {})
	slide := func(round int, state *viewstate.State) {
		state.Marked = analysis.Range{Start: whole.Start + float64(round%97+1), End: whole.End}
	}
	r.measure(b, "change_range", ask(slide), list.Pane, r.timeline())
	// No cache keeps a tree, so each round inverts anew.
	r.measure(b, "invert", ask(func(_ int, state *viewstate.State) { state.View = viewstate.Inverted }), list.Pane)

	goToStart(0)
	functions, err := p.Result().View.FunctionList(b.Context())
	r.must(err)
	name := func(round int) string { return functions[round%len(functions)].Function.ShortName() }
	r.measure(b, "search", ask(func(round int, state *viewstate.State) { state.Filters.Search = name(round) }), list.Pane)
	goToStart(0)
	transforms := transformsToMeasure(p.Result().View)
	for _, title := range slices.Sorted(maps.Keys(transforms)) {
		r.measure(b, "transform:_"+title, ask(func(round int, state *viewstate.State) {
			state.Push(viewstate.Step{Transform: &transforms[title][round%variants]})
		}), list.Pane)
	}
	goToStart(0)
}

// variants is more than the results that a cache keeps.
const variants = 3

// transformsToMeasure returns variants of each transform. They act on the functions with the most self time,
// which recurse most, or on nodes near the root of the heaviest path, which have the most below them.
func transformsToMeasure(samples *analysis.View) map[string][]analysis.Transform {
	tree, inverted := samples.Tree(false), samples.Tree(true)
	path := analysis.Path(tree, tree.Heaviest(tree.Children(analysis.Root)[0]))
	transforms := map[string][]analysis.Transform{}
	for kind := range analysis.FocusSelf + 1 {
		from, nodes := inverted, inverted.Children(analysis.Root)
		title := strings.ToLower(kind.String())
		switch kind {
		case analysis.FocusSubtree, analysis.MergeNode:
			from, nodes = tree, path
		case analysis.FocusInvertedSubtree:
			title += ", inverted"
		}
		for _, node := range nodes {
			transform, applies := from.Transform(kind, node)
			if kind == analysis.KeepMatching {
				transform, applies = analysis.NamedTransform(kind, from.Node(node).Function.ShortName()), true
			}
			if applies && len(transforms[title]) < variants {
				transforms[title] = append(transforms[title], transform)
			}
		}
	}
	return transforms
}

// showSnapshot waits for the view, but not for the sidebar and the findings.
func (r *rig) showSnapshot(p *page.Page, snapshot *app.Snapshot) {
	p.Record(func(state *viewstate.State) { state.Selection = viewstate.Selection{} })
	p.SetSnapshot(snapshot)
	for p.Computing() {
		r.step()
	}
}

// benchmarkSelection gives each round an analyzer that has shown nothing of the threads, so no cache can answer it.
func benchmarkSelection(b *testing.B, r *rig, p *page.Page, name string) {
	b.Run(name, func(b *testing.B) {
		r.settle()
		for b.Loop() {
			b.StopTimer()
			fresh := *p.Document().Snapshot()
			fresh.Analyzer = analysis.New(fresh.Profile, nil).WithNames(fresh.Names())
			// An earlier view has listed the functions and chosen the colours, as it would have in the window.
			fresh.Analyzer.Colors(p.State().ColorBy())
			_, err := fresh.Analyzer.View(b.Context(), analysis.Query{Source: analysis.JSAllocations})
			r.must(err)
			b.StartTimer()
			r.showSnapshot(p, &fresh)
			render(r.currentTable().Pane, r.timeline())
		}
		p.SetSnapshot(p.Document().Snapshot())
	})
}

// benchmarkNewNames hands the page snapshots of its own making, because no file holds names for the generated profiles.
func benchmarkNewNames(b *testing.B, r *rig, p *page.Page) {
	// The inlined calls change places in each round, so that rows move.
	lib, evenNames := namesForLargestLibrary(p.Snapshot().Profile, 0)
	_, oddNames := namesForLargestLibrary(p.Snapshot().Profile, 1)
	r.measure(b, "apply_one_library's_names", func(round int) {
		renamed := *p.Snapshot()
		freshNames := *[]*model.LibNames{evenNames, oddNames}[round%2]
		renamed.Symbols = renamed.Symbols.With(lib, &freshNames)
		renamed.Analyzer = renamed.Analyzer.WithSymbols(renamed.Symbols)
		r.showSnapshot(p, &renamed)
	}, r.currentTable().Pane)
	p.SetSnapshot(p.Document().Snapshot())
	r.settle()
}

// namesForLargestLibrary stands in for a debug file: every other address has an inlined call.
func namesForLargestLibrary(p *model.Profile, parity int) (model.LibID, *model.LibNames) {
	var largest model.LibID
	for id := range p.Libs {
		if len(p.Libs[id].Addresses) > len(p.Libs[largest].Addresses) {
			largest = model.LibID(id)
		}
	}
	names := &model.LibNames{Settled: true}
	for i, address := range p.Libs[largest].Addresses {
		calls := []model.Call{{Name: fmt.Sprintf("engine::Function%x()", address.Value>>8)}}
		if i%2 == parity {
			calls = append(calls, model.Call{Name: fmt.Sprint("inlined", i%500)})
		}
		names.Locations = append(names.Locations, model.Location{Address: address.Guess(), Calls: calls})
	}
	return largest, names
}

func benchmarkFinder(b *testing.B) {
	r := newRig(b)
	nouns := []string{"Frame", "Style", "Layer", "Text", "Image", "Cache", "Script", "Event", "Buffer", "Node", "Glyph"}
	stacks := make([][]string, 500_000)
	for i := range stacks {
		stacks[i] = []string{fmt.Sprintf("engine::%s%d::Update%s%s", nouns[i%11], i, nouns[i/11%11], nouns[i/121%11])}
	}
	r.load(r.synthetic("functions.json", stacks...))
	r.choose("Edit", "Go to Function")
	entry := onScreen[*controls.Entry](r)[0]
	list := onScreen[*controls.Pane](r)[0]
	patterns := []string{"stylupdgly", "eng42text", "cachelayer"}
	for round := 0; b.Loop(); round++ {
		pattern := patterns[round/9%len(patterns)]
		entry.SetText(pattern[:round%9+1])
		r.settle()
		list.Render(int(list.Size().Width), int(list.Size().Height))
	}
}
