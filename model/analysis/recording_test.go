package analysis

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

const pageThread = 8

var realRecording = sync.OnceValue(func() *Analyzer {
	return New(readProfile("../../testdata/profiles/firefox-esr-153.json.gz"), nil)
})

func TestFiguresEqualTheFirefoxProfilers(t *testing.T) {
	a := realRecording()
	start := a.profile.Meta.Start
	for name, q := range map[string]Query{
		"range":  {Range: Range{start + 12000, start + 13500}},
		"search": {Search: "reflow"},
		"focus":  {Transforms: []Transform{NamedTransform(FocusFunction, "fitOneBar")}},
		"merge":  {Transforms: []Transform{NamedTransform(MergeFunction, "fitOneBar")}},
	} {
		q.Threads = []int{pageThread}
		var got []string
		for _, row := range must(must(a.View(t.Context(), q)).FunctionList(t.Context())) {
			if !row.Function.Unnamed() {
				got = append(got, fmt.Sprintf("%v\t%v\t%s\n", row.Self, row.Total, row.Function.Name))
			}
		}
		slices.Sort(got)
		want := slices.Sorted(strings.Lines(string(must(os.ReadFile("testdata/" + name + ".tsv")))))
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestThreadsOfARealRecording(t *testing.T) {
	a := realRecording()
	if got := a.BusiestThread(); got != pageThread {
		t.Errorf("the busiest thread is %d", got)
	}
	// profiler-cli's "thread list" gives these, counting also the CPU use of idle samples.
	for thread, cpu := range []float64{1247.890, 0.174, 1.239, 43.434, 45.870, 43.928, 43.443, 316.387, 3026.344} {
		summary := a.Threads()[thread]
		if summary.Idle != (cpu < 100) {
			t.Errorf("thread %d is %+v, and used %v ms", thread, summary, cpu)
		}
		if slices.ContainsFunc(a.profile.Threads[thread].Samples.CPU[1:], math.IsNaN) {
			continue // a track draws a missing reading as busy, whereas that list leaves it out
		}
		drawn, span := 0.0, Range{0, 15000}
		for _, column := range a.Track(thread).Columns(span, 100) {
			for _, share := range column {
				drawn += float64(share) * span.Duration() / 100
			}
		}
		if math.Abs(drawn-cpu) > 0.01*cpu+0.001 {
			t.Errorf("thread %d's track holds %v ms, want %v", thread, drawn, cpu)
		}
	}
}

func TestOneViewServesManyGoroutines(t *testing.T) {
	a := New(realRecording().profile, nil)
	shared := must(a.View(t.Context(), Query{Threads: []int{pageThread}, FoldUnnamed: true}))
	var group sync.WaitGroup
	for worker := range 6 {
		group.Go(func() {
			own := must(a.View(t.Context(), Query{Threads: []int{pageThread}, FoldUnnamed: true, NoIdle: worker < 3})).Tree(false)
			tree := shared.Tree(worker%2 == 0)
			for _, box := range must(Flame(t.Context(), own, Viewport{Right: 1, MaxDepth: 1000, MinWidth: 0.01})) {
				id, ok := tree.Find(own.Anchor(box.ID))
				if !ok || tree.Node(id).Func != box.Func || len(tree.Samples(id).Categories()) == 0 {
					t.Errorf("%s was found as %+v", box.Function.Name, tree.Node(id))
				}
			}
		})
	}
	group.Wait()
}
