package analysis

import (
	"math"
	"math/rand/v2"
	"testing"

	"tokay/model"
)

// withCPU gives a thread of a sketch readings in µs. Each follows the sample that it covers.
func withCPU(p *model.Profile, thread int, readings ...float64) {
	p.Meta.CPUUnit = "µs"
	p.Threads[thread].Samples.CPU = append([]float64{0}, readings...)
	p.Threads[thread].Sampling = model.Sampling{
		Tick: 1, Runs: true, WallClock: true, StampedAtStart: true, HasCPU: true,
	}
}

func TestEachKindOfEvidenceSplitsTheTime(t *testing.T) {
	tests := []struct {
		name             string
		record           func(*model.Profile)
		evidence         model.CPUEvidence
		running, waiting string
		split            CPUSplit
	}{
		{
			"the idle category", func(*model.Profile) {},
			model.IdleCategory, "a 1, a;lock 2", "wait 1", CPUSplit{3, 0, 1},
		},
		{
			"nothing", func(p *model.Profile) { p.Categories = []model.Category{{Color: "grey"}} },
			model.NoCPUEvidence, "a 1, a;lock 2, wait 1", "", CPUSplit{4, 0, 0},
		},
		{
			"CPU time, which the last sample lacks", func(p *model.Profile) { withCPU(p, 0, 1200, 250, 0) },
			model.CPUTime, "a 1, a;lock 0.25", "a;lock 1.75, wait 1", CPUSplit{1.25, 1.75, 1},
		},
		{
			"cycles", func(p *model.Profile) {
				withCPU(p, 0, 4e6, 1e6, math.NaN())
				p.Meta.CPUUnit = "variable CPU cycles"
			},
			model.CPUCycles, "a 1, a;lock 1.25", "a;lock 0.75, wait 1", CPUSplit{2.25, 0.75, 1},
		},
		{
			"switches before CPU time", func(p *model.Profile) {
				withCPU(p, 0, 1000, 1000, 1000)
				p.Threads[0].OffCPU = []model.OffCPUSpan{{Start: 1.5, End: 2.25}, {Start: 2.5, End: 9}}
			},
			model.SwitchEvents, "a 1, a;lock 0.75", "a;lock 1.25, wait 1", CPUSplit{1.75, 1.25, 1},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := sketch("a", "a;lock", "a;lock", "wait")
			test.record(p)
			expect(t, "running", folded(viewOf(p, Query{CPU: Running})), test.running)
			expect(t, "waiting", folded(viewOf(p, Query{CPU: Waiting})), test.waiting)
			analyzer := New(p, nil)
			if analyzer.CPUEvidence(0) != test.evidence {
				t.Errorf("the evidence is %v", analyzer.CPUEvidence(0))
			}
			for _, split := range []CPUSplit{analyzer.Threads()[0].CPU, viewOf(p, Query{}).CPUSplit()} {
				if split != test.split {
					t.Errorf("the split is %v, want %v", split, test.split)
				}
			}
		})
	}
}

func TestTheTrackTellsWaitingInATaskFromIdle(t *testing.T) {
	p := sketch("a", "a;lock", "a;lock", "wait")
	withCPU(p, 0, 1000, 250, 0)
	running, blocked := New(p, nil).Track(0).Activity(Range{0, 4}, 4)
	expect(t, "running", running, "[[0 1 0] [0 0.25 0] [0 0 0] [1 0 0]]")
	expect(t, "blocked", blocked, "[0 0.75 1 0]")
}

func addRandomEvidence(r *rand.Rand, p *model.Profile) {
	p.Meta.CPUUnit = "µs"
	for i := range p.Threads {
		thread := &p.Threads[i]
		switch r.IntN(3) {
		case 0:
			thread.Sampling.HasCPU = true
			for range thread.Samples.Time {
				thread.Samples.CPU = append(thread.Samples.CPU, pick(r, 0, 1000*r.Float64(), 5000, math.NaN(), -1))
			}
		case 1:
			for time := 0.0; time < 40; time += 3 {
				span := model.OffCPUSpan{Start: time + r.Float64(), End: time + 1 + 2*r.Float64()}
				thread.OffCPU = append(thread.OffCPU, span)
			}
		}
	}
}

func TestRunningAndWaitingAddUpToTheWhole(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r *rand.Rand, _ oracle) {
		p := randomProfile(r)
		addRandomEvidence(r, p)
		analyzer := New(p, nil)
		var query Query
		randomizeFrameFilters(r, &query)
		randomizeSampleFilters(r, &query)
		if query.Range != (Range{}) {
			query.Range.End += r.Float64()
		}
		whole := must(analyzer.View(background, query))
		left := map[FuncID]Weights{}
		for state, sign := range map[CPUState]float64{AnyCPUState: 1, Running: -1, Waiting: -1} {
			query.CPU = state
			saved := must(throughJSON(t, SaveQuery(p, Query{CPU: state})).Resolve(p))
			if saved.CPU != state {
				t.Errorf("state %d was saved as %d", state, saved.CPU)
			}
			view := must(analyzer.View(background, query))
			if state == Waiting && view.TotalMs() != whole.Waiting().TotalMs() {
				t.Errorf("the query waits for %v ms, and the whole for %v", view.TotalMs(), whole.Waiting().TotalMs())
			}
			for _, row := range must(view.FunctionList(background)) {
				sum := left[row.Func]
				sum.Self += sign * row.Self
				sum.Total += sign * row.Total
				sum.SelfMs += sign * row.SelfMs
				sum.TotalMs += sign * row.TotalMs
				left[row.Func] = sum
			}
		}
		for id, sum := range left {
			if max(math.Abs(sum.Self), math.Abs(sum.Total), math.Abs(sum.SelfMs), math.Abs(sum.TotalMs)) > 1e-5 {
				t.Errorf("%s has %+v that is neither running nor waiting", whole.Functions().At(id).Name, sum)
			}
		}
	})
}

func TestMeanwhileListsWhatRanDuringTheWait(t *testing.T) {
	p := sketch(
		"a", "a;lock", "a;lock", "a;lock", "a",
		"early", "hold;lib!?", "hold", "other", "late",
		"early", "wait", "wait", "wait", "late")
	all := p.Threads[0].Samples
	p.Threads = make([]model.Thread, 3)
	for i := range p.Threads {
		p.Threads[i].Samples = model.Samples{Stack: all.Stack[5*i : 5*i+5], Time: all.Time[:5]}
	}
	withCPU(p, 0, 1000, 0, 100, 0)
	withCPU(p, 1, 1000, 1000, 500, 1000)
	withCPU(p, 2, 1000, 10, 0, 0)

	view := viewOf(p, Query{Threads: []int{0}, Range: Range{0, 3.5}})
	found := must(view.Tree(false).Samples(Root).Meanwhile(background))
	expect(t, "waits", found.Waits, "[{1 3.5}]")
	if len(found.Threads) != 1 {
		t.Fatalf("these ran: %+v", found.Threads)
	}
	run := found.Threads[0]
	got := []any{found.Ms, run.Thread, run.RunningMs, run.Function.Name, run.FunctionMs}
	expect(t, "run", got, "[2.5 1 2 hold 1.5]")
}
