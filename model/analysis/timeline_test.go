package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tokay/model"
)

func TestTrackFollowsCPUUse(t *testing.T) {
	for unit, cpu := range map[string][]float64{
		"µs":                  {9e9, 500, math.NaN(), 3000, 250},
		"ns":                  {9e9, 5e5, math.NaN(), 1e6, 2.5e5},
		"variable CPU cycles": {9e9, 20, math.NaN(), 40, 10},
	} {
		p := sketch("a", "a", "a", "a", "wait")
		p.Meta.CPUUnit, p.Threads[0].Samples.CPU = unit, cpu
		expect(t, unit, New(p, nil).Track(0).Columns(Range{0, 6}, 6), "[[0 0 0] [0 0.5 0] [0 1 0] [0 1 0] [0.25 0 0] [0 0 0]]")
	}
}

func TestTrackEqualsPlainSums(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	p := sketch("wait", "a")
	stacks, samples, time := p.Threads[0].Samples.Stack, model.Samples{}, 0.0
	for range 1000 {
		time += pick(r, 0.5, 1, 7)
		samples.Stack, samples.Time = append(samples.Stack, pick(r, stacks...)), append(samples.Time, time)
		samples.CPU = append(samples.CPU, 500*r.Float64())
	}
	p.Meta.Product, p.Meta.CPUUnit, p.Threads[0].Samples = "Firefox", "µs", samples
	track := New(p, nil).Track(0)
	for range 50 {
		span, width := Range{Start: time*r.Float64() - 100}, 1+r.IntN(20)
		span.End = span.Start + pick(r, 3, 100, time)
		for x, got := range track.Columns(span, width) {
			column, want := span.column(x, width), [2]float64{}
			for row := 1; row < len(samples.Time); row++ {
				from, to := samples.Time[row-1]+1, samples.Time[row]+1 // The stamped tick lasts 1 ms.
				overlap := max(0, min(to, column.End)-max(from, column.Start))
				want[slices.Index(stacks, samples.Stack[row])] += samples.CPU[row] / 1000 * overlap / (to - from) / column.Duration()
			}
			if math.Abs(float64(got[0])-want[0])+math.Abs(float64(got[1])-want[1]) > 1e-5 {
				t.Fatalf("%v holds %v, want %v", column, got, want)
			}
		}
	}
}

func TestAPauseIsLeftEmpty(t *testing.T) {
	p := sketch("a", "a", "a", "b")
	p.Threads[0].Samples.Time = []float64{1, 2, 301, 302}
	v := viewOf(p, Query{})
	track := v.Analyzer().Track(0)
	expect(t, "track", track.Columns(Range{0, 400}, 4), "[[0 0.02 0] [0 0 0] [0 0 0] [0 0.02 0]]")
	for time, want := range map[float64]string{-5: "0 true", 1.2: "0 true", 2.2: "1 true", 50: "1 true", 250: "2 true", 999: "3 true"} {
		expect(t, fmt.Sprint("the sample at ", time), fmt.Sprint(track.SampleAt(time)), want)
	}
	var boxes []Range
	for _, box := range must(v.StackChart(t.Context(), ChartWindow{Span: Range{0, 400}, Width: 4000})) {
		boxes = append(boxes, box.Range)
	}
	expect(t, "stack chart", boxes, "[{1 3} {301 302} {302 303}]")
	a := v.Tree(false).Samples(v.Tree(false).Heaviest(Root))
	expect(t, "highlight", a.Columns(0, Range{0, 400}, 4), "[1 0 0 0.5]")
	expect(t, "highlight, zoomed in", a.Columns(0, Range{300, 302}, 4), "[0 0 1 1]")
}

func TestJank(t *testing.T) {
	nan := float32(math.NaN())
	spans := jankSpans([]float64{100, 130, 140, 160, 170, 180, 190, 300}, []float32{0, 30, nan, 60, 0, 10, 0, 80})
	expect(t, "spans", spans, "[{100 160} {220 300}]")
	spans = jankSpans([]float64{100, 110, 120, 130}, []float32{90, 70, 60, 0})
	expect(t, "a backlog that drains is one freeze", spans, "[{10 120}]")
}

func TestBusiestThreadPrefersThePage(t *testing.T) {
	p := sketch(slices.Repeat([]string{"a"}, 100)...)
	all := p.Threads[0].Samples
	for samples, want := range map[int]string{80: "1", 20: "0"} {
		page := model.Thread{IsMain: true, ProcessType: "tab", Samples: model.Samples{Stack: all.Stack[:samples], Time: all.Time[:samples]}}
		p.Threads = append(p.Threads[:1], page)
		expect(t, fmt.Sprint(samples, " samples beside 100"), New(p, nil).BusiestThread(), want)
	}
	expect(t, "no thread", New(&model.Profile{}, nil).BusiestThread(), "-1")
}

func TestCounterGraphs(t *testing.T) {
	counter := &model.Counter{Category: "Memory", Time: []float64{0, 1, 2, 4}, Count: []float64{999, 10, -30, 40}}
	expect(t, "memory", NewGraph(counter).Columns(Range{-1, 6}, 7), "[NaN 20 30 0 0 40 NaN]")
	counter.Category = "Bandwidth"
	expect(t, "a rate", NewGraph(counter).At(3), "20")

	r, long := rand.New(rand.NewPCG(3, 3)), &model.Counter{Category: "power"}
	for time := range 3000 {
		long.Time, long.Count = append(long.Time, float64(time)), append(long.Count, r.Float64())
	}
	for x, got := range NewGraph(long).Columns(Range{1, 2801}, 14) {
		expect(t, "a peak", got, fmt.Sprint(slices.Max(long.Count[1+200*x:][:200])))
	}
}
