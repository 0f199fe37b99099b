package diff

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/gecko"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s:\n got %v\nwant %s", what, got, want)
	}
}

type run struct {
	stack   []model.Func
	samples int
}

func viewOf(t *testing.T, interval float64, runs ...run) *analysis.View {
	p := &model.Profile{
		Meta: model.Meta{Interval: interval}, Categories: []model.Category{{Name: "Other", Color: "grey"}, {Name: "Idle", Color: "transparent"}},
		Libs: []model.Lib{{Name: "libxul.so"}}, Threads: make([]model.Thread, 1),
	}
	samples := &p.Threads[0].Samples
	for _, r := range runs {
		stack := model.StackID(model.None)
		for _, fn := range r.stack {
			p.Stacks.Parent, p.Stacks.Frame = append(p.Stacks.Parent, stack), append(p.Stacks.Frame, model.FrameID(len(p.Frames)))
			stack = model.StackID(len(p.Frames))
			frame := model.Frame{Func: model.FuncID(len(p.Funcs))}
			if fn.Name == "poll" {
				frame.Category = 1
			}
			p.Frames, p.Funcs = append(p.Frames, frame), append(p.Funcs, fn)
		}
		for range r.samples {
			samples.Stack, samples.Time = append(samples.Stack, stack), append(samples.Time, interval*float64(len(samples.Time)))
		}
	}
	return must(analysis.New(p, nil).View(t.Context(), analysis.Query{}))
}

func script(name, url string, line int32) model.Func {
	return model.Func{Name: name, Kind: model.Script, Lib: model.None, File: url, Line: line}
}

func native(name string) model.Func { return model.Func{Name: name, Kind: model.Native} }

func stack(funcs ...model.Func) []model.Func { return funcs }

func table(c *Comparison) string {
	var rows []string
	for _, row := range c.Rows {
		rows = append(rows, fmt.Sprint(row.Function.Name, row.Self, row.Total))
	}
	return strings.Join(rows, ", ")
}

func TestTimesAreComparedAcrossIntervals(t *testing.T) {
	main := native("main")
	from := viewOf(t, 1, run{stack(main, script("sort", "http://a:1/app.js?v=1", 3)), 100}, run{stack(main, native("gone")), 20}, run{stack(main), 80})
	to := viewOf(t, 2, run{stack(main, script("sort", "http://a:2/app.js?v=2", 9)), 150}, run{stack(main, native("new")), 4}, run{stack(main), 46})
	c := must(Compare(t.Context(), from, to, Absolute))
	expect(t, "total", fmt.Sprint(c.Total, c.Total.Percent(), c.Unit), "{200 400 false} 100tracing-ms")
	expect(t, "rows", table(c), "sort{100 300 false} {100 300 false}, gone{20 0 false} {20 0 false}, "+
		"main{80 92 true} {200 400 false}, new{0 8 true} {0 8 true}")
	expect(t, "shares", must(Compare(t.Context(), from, to, Shares)).Rows[0].Self, "{0.5 0.75 false}")

	for inverted, want := range map[bool]string{
		false: "[main {200 400 false} 1.000 sort {100 300 false} 0.667 gone {20 0 false} 0.700 new {0 8 true} 0.713]",
		true:  "[sort {100 300 false} 0.667 main {80 92 true} 0.953 gone {20 0 false} 0.987 new {0 8 true} 1.000]",
	} {
		var got []string
		tree := c.Tree(inverted)
		for _, box := range must(analysis.Flame(t.Context(), tree, analysis.Viewport{Right: 1, MaxDepth: 1}))[:4] {
			_, total := tree.Change(box.ID)
			got = append(got, fmt.Sprintf("%s %v %.3f", box.Function.Name, total, box.Right))
		}
		expect(t, "flame graph", got, want)
	}
}

func TestCopiesOfOneScriptCountOnce(t *testing.T) {
	outer := script("f", "app.js", 1)
	inner := outer
	inner.SourceID = "2"
	v := viewOf(t, 1, run{stack(outer, inner), 3}, run{stack(inner), 2})
	c := must(Compare(t.Context(), v, v, Absolute))
	expect(t, "rows", table(c), "f{5 5 true} {5 5 true}")
	expect(t, "top rows", len(c.Tree(false).Children(analysis.Root)), "1")
}

func TestAddressesAndURLsAreNotMatched(t *testing.T) {
	jit := func(name string) model.Func { return model.Func{Name: name, Kind: model.Unnamed, Lib: model.None} }
	label := func(name string) model.Func { return model.Func{Name: name, Lib: model.None} }
	from := viewOf(t, 1, run{stack(label("Reflow http://a:1/"), jit("0x10"), jit("0x20")), 3})
	to := viewOf(t, 1, run{stack(label("Reflow http://a:2/"), jit("0x30")), 3})
	expect(t, "rows", table(must(Compare(t.Context(), from, to, Absolute))),
		"unnamed frames{3 3 true} {3 3 true}, Reflow http://a:2/{0 0 true} {3 3 true}")
}

func TestWorkInARenamedScriptComesBeforeWaiting(t *testing.T) {
	shared := run{stack(script("grow", "lib.js", 1)), 1}
	from := viewOf(t, 1, run{stack(script("grow", "one.html", 1)), 100}, run{stack(native("poll")), 500}, shared)
	to := viewOf(t, 1, run{stack(script("grow", "three.html", 1)), 300}, run{stack(native("poll")), 1500}, shared)
	expect(t, "rows", table(must(Compare(t.Context(), from, to, Absolute))),
		"grow{100 300 false} {100 300 false}, grow{1 1 true} {1 1 true}, poll{500 1500 false} {500 1500 false}")
}

func TestAFewExportsAreNoReasonToWarn(t *testing.T) {
	for want, sides := range map[bool][2]naming{
		false: {{3, 1, true}, {4, 0.25, true}},
		true:  {{300, 1, true}, {400, 0.25, true}},
	} {
		expect(t, fmt.Sprint(sides), sides[0].outnames(sides[1]), fmt.Sprint(want))
	}
}

func TestNamesOnOneSideOnly(t *testing.T) {
	named := viewOf(t, 1, run{stack(native("main")), 5})
	p := *named.Analyzer().Profile()
	p.Libs = []model.Lib{{Name: "libxul.so", Addresses: []model.Address{{Value: 0x10}}}}
	p.Frames = []model.Frame{{Func: model.None}}
	bare := must(analysis.New(&p, nil).View(t.Context(), analysis.Query{}))
	expect(t, "warnings", must(Compare(t.Context(), named, bare, Absolute)).Warnings,
		`[libxul.so has names only in the "before" profile, so its functions cannot be matched]`)

	bytes := must(analysis.New(&p, nil).View(t.Context(), analysis.Query{Source: analysis.JSAllocations}))
	_, err := Compare(t.Context(), named, bytes, Absolute)
	expect(t, "time against bytes", err, "one side is weighed in milliseconds and the other in bytes")
}

func recording(t *testing.T, name string) *analysis.Analyzer {
	file := must(os.Open("../../../testdata/profiles/" + name))
	defer file.Close()
	return analysis.New(must(gecko.Read(t.Context(), file, gecko.Options{})), nil)
}

func TestARecordingEqualsItsProcessedCopy(t *testing.T) {
	from, to := recording(t, "firefox-esr-153.json.gz"), recording(t, "firefox-esr-153-processed-75.json.gz")
	for _, pair := range PairThreads(from, to) {
		if pair.Before != pair.After {
			t.Errorf("threads are paired as %v", pair)
		}
	}
	q := analysis.Query{FoldUnnamed: true}
	c := must(Compare(t.Context(), must(from.View(t.Context(), q)), must(to.View(t.Context(), q)), Absolute))
	if len(c.Rows) < 100 || len(c.Warnings) > 0 {
		t.Errorf("%d rows, with the warnings %q", len(c.Rows), c.Warnings)
	}
	for _, row := range c.Rows {
		if row.Self.Delta() != 0 || row.Total.Delta() != 0 {
			t.Errorf("%s changed by %v and %v", row.Function.Name, row.Self, row.Total)
		}
	}
}

func TestPairThreads(t *testing.T) {
	threads := func(list ...model.Thread) *analysis.Analyzer { return analysis.New(&model.Profile{Threads: list}, nil) }
	tab := func(site string) model.Thread { return model.Thread{Name: "GeckoMain", ProcessType: "tab", Site: site} }
	parent := model.Thread{Name: "GeckoMain", ProcessType: "default"}
	pairs := PairThreads(
		threads(parent, tab("old.test"), tab("same.test"), model.Thread{Name: "Renderer"}),
		threads(tab("same.test"), tab("new.test"), model.Thread{Name: "Compositor"}, parent))
	expect(t, "pairs", pairs, "[{0 3} {1 1} {2 0} {3 -1} {-1 2}]")
}

func TestAPanicOnOneSideIsAnError(t *testing.T) {
	sound := viewOf(t, 1, run{stack(native("main")), 5})
	broken := viewOf(t, 1, run{stack(native("main")), 5})
	*broken.Functions() = analysis.Functions{}
	_, err := Compare(t.Context(), broken, sound, Absolute)
	if crash.Find(err) == nil {
		t.Errorf("got %v, want an internal error", err)
	}
}
