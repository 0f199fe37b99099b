package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tokay/model"
)

// The tests here simulate profilers on a made-up program, whose true times are known.

var phaseNames = []string{"a", "b", "c", "sleep"}

const sleeping = 3

// program says which of phaseNames ran in each tick.
type program struct {
	tick  float64
	ticks []int
}

func randomProgram(r *rand.Rand) program {
	p := program{tick: pick(r, 0.25, 1, 1, 4, 10)}
	for phase := range 24 {
		p.ticks = append(p.ticks, slices.Repeat([]int{phase % len(phaseNames)}, 30+r.IntN(170))...)
	}
	return p
}

// truth returns how long a function ran in a span.
func (p program) truth(name string, span Range) (ms float64) {
	for i, fn := range p.ticks {
		if phaseNames[fn] == name {
			ms += max(0, min(span.End, float64(i+1)*p.tick)-max(span.Start, float64(i)*p.tick))
		}
	}
	return ms
}

// profiler describes one way to record a program.
type profiler struct {
	product      string
	statesTick   bool // or else it states 1 ms
	cpu          bool
	onCPU        bool // takes no samples during sleep
	merges       bool
	stampAtStart bool
	thins        bool // misses most ticks while "b" runs
}

var profilers = map[string]profiler{
	"Firefox":              {product: "Firefox", statesTick: true, cpu: true},
	"Firefox, late":        {product: "Firefox", statesTick: true, cpu: true, thins: true},
	"old Firefox, late":    {product: "Firefox", statesTick: true, thins: true},
	"Vernier":              {product: "Ruby/Vernier", merges: true, stampAtStart: true},
	"Vernier, late":        {product: "Ruby/Vernier", merges: true, stampAtStart: true, thins: true},
	"runs from the start":  {merges: true, stampAtStart: true},
	"runs to the end":      {merges: true},
	"runs with CPU, start": {merges: true, stampAtStart: true, cpu: true},
	"samply":               {statesTick: true, cpu: true, merges: true},
	"samply import":        {cpu: true, onCPU: true},
	"samply import, late":  {cpu: true, onCPU: true, thins: true},
	"perf":                 {onCPU: true},
	"perf, merged":         {onCPU: true, merges: true, stampAtStart: true},
}

func (how profiler) record(r *rand.Rand, run program) *model.Profile {
	p := sketch(phaseNames...)
	stacks := p.Threads[0].Samples.Stack
	p.Meta.Product, p.Meta.CPUUnit = how.product, "µs"
	if how.statesTick {
		p.Meta.Interval = run.tick
	}
	var s model.Samples
	jitter, cpu := pick(r, 0, 0.1), 0.0
	for i, fn := range run.ticks {
		if fn != sleeping {
			cpu += 1000 * run.tick
		}
		atEdge := i == 0 || i == len(run.ticks)-1 || run.ticks[i-1] != fn || run.ticks[i+1] != fn
		if how.onCPU && fn == sleeping || how.thins && fn == 1 && !atEdge && r.IntN(4) > 0 {
			continue
		}
		stamp := (float64(i) + jitter*r.Float64()) * run.tick
		last := len(s.Stack) - 1
		if !how.merges || last < 0 || s.Stack[last] != stacks[fn] {
			s.Stack, s.Time = append(s.Stack, stacks[fn]), append(s.Time, stamp)
			s.Weight, s.CPU = append(s.Weight, 1), append(s.CPU, cpu)
			cpu = 0
			continue
		}
		s.Weight[last]++
		if !how.stampAtStart {
			s.Time[last] = stamp
			s.CPU[last] += cpu
			cpu = 0
		}
	}
	if !how.merges {
		s.Weight = nil
	}
	if !how.cpu {
		s.CPU = nil
	}
	p.Threads[0].Samples = s
	return p
}

func forRecordings(t *testing.T, test func(t *testing.T, r *rand.Rand, run program, how profiler, a *Analyzer)) {
	t.Helper()
	for name, how := range profilers {
		for seed := 0; seed < 20 && !t.Failed(); seed++ {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
				r := rand.New(rand.NewPCG(4, uint64(seed)))
				run := randomProgram(r)
				test(t, r, run, how, New(how.record(r, run), nil))
			})
		}
	}
}

func (p program) randomSpan(r *rand.Rand) Range {
	length := float64(len(p.ticks)) * p.tick
	start := length * r.Float64()
	return Range{start, start + pick(r, 0.01, 0.3)*length*r.Float64()}
}

func selfByName(t *testing.T, a *Analyzer, q Query) map[string]Weights {
	byName := map[string]Weights{}
	for _, row := range must(must(a.View(t.Context(), q)).FunctionList(t.Context())) {
		byName[row.Function.Name] = row.Weights
	}
	return byName
}

func TestThinningAndMergingKeepEachFunctionsTime(t *testing.T) {
	forRecordings(t, func(t *testing.T, r *rand.Rand, run program, how profiler, a *Analyzer) {
		for _, span := range []Range{allTime, run.randomSpan(r), run.randomSpan(r), run.randomSpan(r)} {
			got := selfByName(t, a, Query{Range: span})
			for fn, name := range phaseNames {
				want := run.truth(name, span)
				if how.onCPU && fn == sleeping {
					want = 0
				}
				if math.Abs(got[name].SelfMs-want) > 0.015*want+run.tick {
					t.Errorf("%s has %v ms in %v, want %v; %+v", name, got[name].SelfMs, span, want, a.SampleTimes(0).Sampling)
				}
			}
		}
	})
}

func TestPartsOfARangeAddUp(t *testing.T) {
	forRecordings(t, func(t *testing.T, r *rand.Rand, run program, _ profiler, a *Analyzer) {
		// Every other piece is very short, so that several fall within one sample.
		cuts := []float64{math.Inf(-1), math.Inf(1)}
		for range 20 {
			cut := run.randomSpan(r).Start
			cuts = append(cuts, cut, cut+run.tick*r.Float64())
		}
		slices.Sort(cuts)
		var pieces [2][]Range
		for i := 1; i < len(cuts); i++ {
			pieces[i%2] = append(pieces[i%2], Range{cuts[i-1], cuts[i]})
		}
		even, odd := selfByName(t, a, Query{During: pieces[0]}), selfByName(t, a, Query{During: pieces[1]})
		for name, want := range selfByName(t, a, Query{}) {
			if even[name].Self+odd[name].Self != want.Self || math.Abs(even[name].SelfMs+odd[name].SelfMs-want.SelfMs) > 1e-4 {
				t.Errorf("%s has %v and %v, and in all %v", name, even[name], odd[name], want)
			}
		}
	})
}

func TestChartsAndTablesAgree(t *testing.T) {
	forRecordings(t, func(t *testing.T, r *rand.Rand, run program, _ profiler, a *Analyzer) {
		span := run.randomSpan(r)
		v := must(a.View(t.Context(), Query{Range: span}))
		drawn := map[string]float64{}
		for _, box := range must(v.StackChart(t.Context(), ChartWindow{Span: span, Width: 100_000})) {
			drawn[box.Function.Name] += min(box.End, span.End) - max(box.Start, span.Start)
		}
		tree := v.Tree(false)
		previous := math.Inf(1)
		for _, box := range must(Flame(t.Context(), tree, Viewport{Right: 1})) {
			parts := 0.0
			set := tree.Samples(box.ID)
			for row := range a.SampleTimes(0).Len() {
				_, ms := set.Part(Sample{0, row})
				parts += ms
			}
			for what, got := range map[string]float64{
				"its samples' parts": parts,
				"its duration":       set.Duration(),
				"its category":       set.Categories()[0].Ms,
				"its width":          (box.Right - box.Left) * v.TotalMs(),
				"its share":          v.Share(box.Total, box.TotalMs) * v.TotalMs(),
			} {
				if math.Abs(got-box.TotalMs) > 1e-4 {
					t.Errorf("%s has %v ms, but %v by %s", box.Function.Name, box.TotalMs, got, what)
				}
			}
			if got := drawn[box.Function.Name]; math.Abs(got-box.TotalMs) > 0.015*got+run.tick {
				t.Errorf("%s has %v ms, but %v in the stack chart", box.Function.Name, box.TotalMs, got)
			}
			if box.TotalMs > previous {
				t.Errorf("%s is out of order", box.Function.Name)
			}
			previous = box.TotalMs
		}
		whole := must(a.View(t.Context(), Query{})).TotalMs()
		if got := a.Threads()[0].Ms; math.Abs(got-whole) > 1e-4 {
			t.Errorf("the thread has %v ms, and its tree %v", got, whole)
		}
	})
}

func TestLagsAreFoundWhereTicksWereMissed(t *testing.T) {
	forRecordings(t, func(t *testing.T, _ *rand.Rand, run program, how profiler, a *Analyzer) {
		lags := must(a.Health(t.Context(), Query{}, nil)).Lags
		if !how.thins && len(lags) > 0 || how.thins && run.tick >= 4 && len(lags) == 0 {
			t.Errorf("got the lags %+v with %+v", lags, a.SampleTimes(0).Sampling)
		}
		for _, lag := range lags {
			if run.truth("b", lag.Range) < 0.6*lag.Duration() || lag.Taken > 0.55*lag.Due {
				t.Errorf("%+v is not where the ticks were missed", lag)
			}
		}
	})
}

func TestARangeInsideOneSample(t *testing.T) {
	p := sketch("run", "sleep", "run")
	p.Threads[0].Samples.Time = []float64{0, 900, 901}
	p.Threads[0].Samples.Weight = []float64{1, 900, 1}
	v := viewOf(p, Query{Range: Range{100, 500}})
	expect(t, "a run", fmt.Sprint(v.Total(), v.TotalMs(), v.Samples()), "400 400 1")
	v = viewOf(p, Query{Range: Range{0.25, 0.75}})
	expect(t, "a tick", fmt.Sprint(v.Total(), v.TotalMs(), v.Samples(), v.Empty()), "0 0.5 0 false")
}

func TestTracksWithoutCPUReadings(t *testing.T) {
	p := sketch("a", "a", "wait")
	p.Meta.CPUUnit, p.Threads[0].Samples.CPU = "µs", []float64{0, 0, 0}
	a := New(p, nil)
	expect(t, "track", a.Track(0).Columns(Range{0, 3}, 3), "[[0 1 0] [0 1 0] [1 0 0]]")
	expect(t, "busy", a.Threads()[0].Busy, "2")

	running := p.Threads[0]
	running.Samples.CPU = []float64{0, 1000, 0}
	p.Threads = append(p.Threads, running)
	expect(t, "beside a thread that has readings", New(p, nil).Track(0).Columns(Range{0, 3}, 1), "[[0 0 0]]")
}
