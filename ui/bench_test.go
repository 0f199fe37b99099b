package ui

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
)

// BenchmarkWindow measures each action from the input until its outcome is painted into pixels.
// That includes the workers' part, and leaves out only OpenGL's.
func BenchmarkWindow(b *testing.B) {
	for _, input := range [][2]string{{"wide", "TOKAY_BENCH_WIDE"}, {"large", "TOKAY_BENCH_LARGE"}} {
		if path := os.Getenv(input[1]); path != "" {
			b.Run(input[0], func(b *testing.B) {
				r := newRig(b)
				p := r.load(path)
				p.selectThreads(everyThread(p))
				r.settle()
				benchmarkRows(b, r, p)
				benchmarkCharts(b, r, p)
				benchmarkQuestions(b, r, p)
			})
		}
	}
	b.Run("fuzzy_search_of_500,000_functions", benchmarkFinder)
}

// measure times an action, with its number, and the painting of the panes that it changes.
func (r *rig) measure(b *testing.B, name string, action func(int), panes ...*controls.Pane) {
	b.Run(name, func(b *testing.B) {
		r.settle()
		runtime.GC()
		for round := 0; b.Loop(); round++ {
			action(round)
			for _, pane := range panes {
				pane.Render(int(pane.Size().Width), int(pane.Size().Height))
			}
		}
	})
}

// untilShown waits for the view, but not for the sidebar and the banner, which follow it.
func (r *rig) untilShown(p *profilePage) {
	for p.computing.busy() {
		r.step()
	}
}

func benchmarkRows(b *testing.B, r *rig, p *profilePage) {
	list := r.currentTable()
	r.press(fyne.KeyHome)
	r.write("*")
	rows := list.Outline().Len()
	b.Logf("%d rows are open", rows)
	r.measure(b, "scroll", func(round int) { list.SetTopRow(round * 7919 % rows) }, list.Pane)
	r.measure(b, "hover", func(round int) { list.MouseMoved(mouse(400, float32(30+round%200), 0)) })
	r.measure(b, "select", func(round int) { list.Select(round * 7919 % rows) }, list.Pane, p.timeline.pane)
	small := rows / 2
	for list.Outline().Depth(small) < 30 || !list.Outline().IsOpen(list.NodeAt(small)) {
		small = (small + 1) % rows
	}
	list.Select(small)
	r.measure(b, "expand", func(int) { list.Toggle() }, list.Pane)
	p.views[callTreeID] = newTreeView(p, false)
}

func benchmarkCharts(b *testing.B, r *rig, p *profilePage) {
	p.place.picked = false
	p.showView(flameID)
	r.settle()
	graph := p.views[flameID].(*flameView).graph
	graph.revealRow(0)
	boxed := func() {
		for graph.boxing.busy() {
			r.step()
		}
	}
	r.measure(b, "zoom_the_flame_graph", func(round int) {
		graph.zoom([]float64{0.5, 2}[round/8%2], 0.3)
		boxed()
	}, graph.pane)
	graph.setWindow(analysis.Range{End: 0.05})
	r.measure(b, "pan_the_flame_graph", func(round int) {
		graph.pan([]float32{100, -100}[round/50%2])
		boxed()
	}, graph.pane)
}

func benchmarkQuestions(b *testing.B, r *rig, p *profilePage) {
	p.place.picked = false
	p.showView(callTreeID)
	r.settle()
	list, start, whole := r.currentTable(), p.place, p.place.zoomed(p.profile)
	// Each round asks something new, so that no cache can answer it.
	ask := func(change func(round int, at *place)) func(int) {
		return func(round int) {
			p.adjust(func(at *place) {
				*at = start
				change(round, at)
			})
			r.untilShown(p)
		}
	}
	sliding := func(round int) analysis.Range {
		return analysis.Range{Start: whole.Start + float64(round%97+1), End: whole.End}
	}
	r.measure(b, "change_range", ask(func(round int, at *place) { at.dragged = sliding(round) }), list.Pane, p.timeline.pane)
	r.measure(b, "invert", ask(func(round int, at *place) { at.view, at.dragged = invertedID, sliding(round) }), list.Pane)

	ask(func(int, *place) {})(0)
	functions, err := p.scene.view.FunctionList(p.ctx)
	r.must(err)
	name := func(round int) string { return functions[round%len(functions)].Function.ShortName() }
	r.measure(b, "search", ask(func(round int, at *place) { at.filters.Search = name(round) }), list.Pane)
	r.measure(b, "transform", ask(func(round int, at *place) {
		merge := analysis.NamedTransform(analysis.MergeFunction, name(round))
		at.push(step{transform: &merge})
	}), list.Pane)

	lib, names := namesForLargestLibrary(p.profile)
	r.measure(b, "apply_one_library's_names", func(round int) {
		renamed := *p.snapshot
		fresh := *names
		renamed.Symbols = renamed.Symbols.With(lib, &fresh)
		renamed.Analyzer = renamed.Analyzer.WithSymbols(renamed.Symbols)
		p.snapshot = &renamed
		ask(func(int, *place) {})(round)
	}, list.Pane)
	p.snapshot = p.doc.Snapshot()
}

// namesForLargestLibrary stands in for a debug file: every other address has an inlined call.
func namesForLargestLibrary(p *model.Profile) (model.LibID, *model.LibNames) {
	var largest model.LibID
	for id := range p.Libs {
		if len(p.Libs[id].Addresses) > len(p.Libs[largest].Addresses) {
			largest = model.LibID(id)
		}
	}
	names := &model.LibNames{Settled: true}
	for i, address := range p.Libs[largest].Addresses {
		calls := []model.Call{{Name: fmt.Sprintf("engine::Function%x()", address.Value>>8)}, {Name: fmt.Sprint("inlined", i%500)}}
		names.Locations = append(names.Locations, model.Location{Address: address.Guess(), Calls: calls[:1+i%2]})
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
	f := r.load(r.synthetic("functions.json", stacks...)).showFinder()
	r.settle()
	patterns := []string{"stylupdgly", "eng42text", "cachelayer"}
	for round := 0; b.Loop(); round++ {
		pattern := patterns[round/9%len(patterns)]
		f.entry.SetText(pattern[:round%9+1])
		r.settle()
		f.list.Render(int(f.list.Size().Width), int(f.list.Size().Height))
	}
}

// everyThread makes the largest tree that a profile has.
func everyThread(p *profilePage) []int {
	threads := make([]int, len(p.profile.Threads))
	for i := range threads {
		threads[i] = i
	}
	return threads
}
