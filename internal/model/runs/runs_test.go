package runs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tokay/internal/model/match"
	"tokay/internal/racetest"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
)

// program is a list of functions that call nothing, with their keys.
type program []summaryFunction

func newProgram(count int) program {
	var keys match.Keys
	functions := make(program, count)
	for i := range functions {
		function := &analysis.Function{Name: fmt.Sprint("step", i), Library: "app"}
		functions[i] = summaryFunction{key: keys.Of(function), function: function}
	}
	return functions
}

// side takes each run as the number of samples in each function. A sample lasts 1 ms.
func (p program) side(t *testing.T, samples [][]float64) *Side {
	t.Helper()
	side := NewSide(len(samples))
	for index, counts := range samples {
		summary := &Summary{unit: model.UnitMilliseconds, functions: slices.Clone(p)}
		for i, count := range counts {
			summary.functions[i].isSampled = count > 0
			summary.functions[i].self = count
			summary.functions[i].total = count
			summary.total += count
			summary.samples += count
		}
		if err := side.Add(index, fmt.Sprint("run", index), summary); err != nil {
			t.Fatal(err)
		}
	}
	return side
}

func (p program) compare(t *testing.T, before, after [][]float64) *Comparison {
	t.Helper()
	noDoubt := func(*analysis.Function, bool) bool { return false }
	c, err := Compare([2]*Side{p.side(t, before), p.side(t, after)}, diff.Absolute, noDoubt)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func poisson(random *rand.Rand, mean float64) float64 {
	if mean > 30 {
		return max(0, math.Round(mean+math.Sqrt(mean)*random.NormFloat64()))
	}
	count := 0.0
	for elapsed := random.ExpFloat64(); elapsed < mean; elapsed += random.ExpFloat64() {
		count++
	}
	return count
}

// simulate varies each function by 6% and the machine by 2%, and makes one run in twelve 20% slower throughout.
func simulate(random *rand.Rand, runs int, means []float64) [][]float64 {
	samples := make([][]float64, runs)
	for run := range samples {
		pace := math.Exp(0.02 * random.NormFloat64())
		if random.IntN(12) == 0 {
			pace *= 1.2
		}
		for _, mean := range means {
			samples[run] = append(samples[run], poisson(random, mean*pace*math.Exp(0.06*random.NormFloat64())))
		}
	}
	return samples
}

// zipfMeans shares about 4,000 samples among 200 functions.
func zipfMeans() []float64 {
	means := make([]float64, 200)
	for i := range means {
		means[i] = 680 / float64(i+1)
	}
	return means
}

func TestUnchangedRunsRaiseFewAlarms(t *testing.T) {
	racetest.Skip(t, "the statistics start no goroutine")
	const trials = 200
	means := zipfMeans()
	p := newProgram(len(means))
	for _, runs := range [][2]int{{2, 2}, {3, 3}, {5, 5}, {8, 8}, {3, 12}} {
		var rowAlarms, verdictAlarms int
		for seed := range uint64(trials) {
			random := rand.New(rand.NewPCG(seed, 1))
			c := p.compare(t, simulate(random, runs[0], means), simulate(random, runs[1], means))
			if c.Rows[0].Self.Significant() {
				rowAlarms++
			}
			if c.Verdict == Slower || c.Verdict == Faster {
				verdictAlarms++
			}
		}
		t.Logf("%v runs: %d alarms about rows and %d about the total", runs, rowAlarms, verdictAlarms)
		// The verdict is wrong 5% of the time by design. The limit allows for chance.
		if rowAlarms > trials*5/100 || verdictAlarms > trials*9/100 {
			t.Errorf("too many alarms with %v runs", runs)
		}
	}
}

func TestASlowerFunctionComesFirst(t *testing.T) {
	const trials = 200
	means := zipfMeans()
	p := newProgram(len(means))
	found := 0
	for seed := range uint64(trials) {
		random := rand.New(rand.NewPCG(seed, 2))
		guilty := 2 + random.IntN(3) // These have 3 to 6% of the time.
		slower := slices.Clone(means)
		slower[guilty] *= 1.5
		cause := p.compare(t, simulate(random, 8, means), simulate(random, 8, slower)).Cause()
		if cause != nil && cause.Function.Name == p[guilty].function.Name {
			found++
		}
	}
	t.Logf("found %d of %d", found, trials)
	if found < trials*95/100 {
		t.Fail()
	}
}

func TestOnAnUnsteadyMachineTheShareNamesTheSlowerFunction(t *testing.T) {
	const trials = 200
	// The machine's pace varies by a quarter from run to run, and each function by 3% beyond that.
	unsteady := func(random *rand.Rand, means []float64) [][]float64 {
		samples := make([][]float64, 8)
		for run := range samples {
			pace := math.Exp(0.25 * random.NormFloat64())
			for _, mean := range means {
				samples[run] = append(samples[run], poisson(random, mean*pace*math.Exp(0.03*random.NormFloat64())))
			}
		}
		return samples
	}
	means := []float64{1200, 750, 500, 80}
	slower := []float64{1560, 750, 500, 80}
	p := newProgram(len(means))
	var alarms, found, wrong int
	for seed := range uint64(trials) {
		random := rand.New(rand.NewPCG(seed, 3))
		if p.compare(t, unsteady(random, means), unsteady(random, means)).Cause() != nil {
			alarms++
		}
		cause := p.compare(t, unsteady(random, means), unsteady(random, slower)).Cause()
		switch {
		case cause == nil:
		case cause.Function.Name == p[0].function.Name:
			found++
		default:
			wrong++
		}
	}
	t.Logf("%d alarms, %d found and %d wrong, of %d", alarms, found, wrong, trials)
	if alarms > trials/10 || found < trials*85/100 || wrong > trials/20 {
		t.Fail()
	}
}

// withTotals returns runs of one function.
func withTotals(totals ...float64) [][]float64 {
	var samples [][]float64
	for _, total := range totals {
		samples = append(samples, []float64{total})
	}
	return samples
}

func TestVerdicts(t *testing.T) {
	steady := withTotals(1000, 1010, 990, 1005, 995)
	for _, c := range []struct {
		name          string
		before, after [][]float64
		want          Verdict
	}{
		{"a general slowdown", steady, withTotals(1100, 1110, 1090, 1105, 1095), Slower},
		{"a general gain", steady, withTotals(900, 910, 890, 905, 895), Faster},
		{"one very slow run", steady, withTotals(1000, 1010, 990, 1005, 995, 1001, 999, 3000), Same},
		{"wide noise", steady, withTotals(800, 1300, 900, 1200, 1100), Unsure},
		{"one run", steady, withTotals(5000), Unsure},
		{"two runs that differ by a sample", withTotals(1000, 1000), withTotals(1001, 1001), Same},
		{"no samples", withTotals(0, 0, 0, 0), withTotals(0, 0, 0, 0), Unsure},
		{"work that vanished", steady, withTotals(0, 0, 0, 0), Faster},
	} {
		got := newProgram(1).compare(t, c.before, c.after)
		if got.Verdict != c.want || math.IsNaN(got.Total.Low) {
			t.Errorf("%s: got %s with %+v, want %s", c.name, got.Verdict, got.Total, c.want)
		}
	}
}

func TestOneRunMakesNoRowSignificant(t *testing.T) {
	c := newProgram(1).compare(t, withTotals(1000, 1010, 990), withTotals(5000))
	if c.Rows[0].Self.Significant() || c.Rows[0].Self.HasBounds() || c.RunsNeeded != AdvisedRuns {
		t.Errorf("got %+v, and advice of %d runs", c.Rows[0].Self, c.RunsNeeded)
	}
}

func TestTheAdvisedRunsMostlySettleTheVerdict(t *testing.T) {
	p := newProgram(1)
	var unsure, settled int
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 3))
		record := func(runs int) *Comparison {
			return p.compare(t, simulate(random, runs, []float64{4000}), simulate(random, runs, []float64{4300}))
		}
		needed := record(8).RunsNeeded
		if needed > 0 && needed <= 100 {
			unsure++
			if record(needed).Verdict == Slower {
				settled++
			}
		}
	}
	if unsure < 20 || settled < unsure*7/10 {
		t.Errorf("the advice settled %d of %d", settled, unsure)
	}
}

// The expected values are those of the printed tables of U and of t, for two-sided tests at 5%.
func TestCriticalValues(t *testing.T) {
	for _, c := range [][3]int{{4, 4, 0}, {5, 5, 2}, {8, 8, 13}, {4, 10, 5}, {20, 20, 127}} {
		if got := criticalU(c[0], c[1]); got != c[2] {
			t.Errorf("U for %d and %d runs is %d, want %d", c[0], c[1], got, c[2])
		}
	}
	// The approximation for large sets may err by one, towards wider bounds.
	if got := criticalU(30, 30); got != 316 && got != 317 {
		t.Errorf("U for 30 runs a side is %d, and the table has 317", got)
	}
	for freedom, want := range map[float64]float64{1: 12.706, 4: 2.776, 20: 2.086} {
		if got := newTest(1).quantile(freedom); math.Abs(got-want) > 0.001 {
			t.Errorf("t for %v degrees is %v, want %v", freedom, got, want)
		}
	}
}

func TestRowsAddUpToTheTypicalRun(t *testing.T) {
	c := newProgram(2).compare(t, [][]float64{{30, 70}, {60, 140}, {27, 63}}, [][]float64{{0, 50}, {0, 50}})
	self, _ := c.InEachRun(&c.Rows[0])
	got := fmt.Sprintf("%s %.1f %.1f %v", c.Rows[0].Function.Name, c.Rows[0].Self.Before, c.Rows[1].Self.Before, self)
	if want := "step0 30.0 70.0 [[30 60 27] [0 0]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The machine has two speeds. By chance, most earlier runs had the one and most later runs the other.
func TestAPaceThatTheTotalDoesNotShowChangesNoFunction(t *testing.T) {
	quick := []float64{3000, 2000, 1000}
	for name, other := range map[string][]float64{"slow runs": {3900, 2600, 1300}, "empty runs": {0, 0, 0}} {
		before := [][]float64{quick, quick, quick, quick, quick, other, other, other}
		after := [][]float64{quick, quick, quick, other, other, other, other, other}
		c := newProgram(3).compare(t, before, after)
		if c.Verdict != Unsure {
			t.Errorf("%s: the verdict is %s", name, c.Verdict)
		}
		for _, row := range c.Rows {
			if row.Self.Significant() || row.Total.Significant() || row.Share.Significant() {
				t.Errorf("%s: %s is said to have changed", name, row.Function.Name)
			}
		}
	}
}

// With two functions, one's share shrinks by exactly as much as the other's grows.
func TestOfTwoEqualChangesOfShareTheLargerInTimeIsNamed(t *testing.T) {
	for slower := 1300.0; slower < 1320; slower++ {
		var before, after [][]float64
		for _, pace := range []float64{0.6, 0.7, 0.8, 1, 1, 1.2, 1.4, 1.6} {
			before = append(before, []float64{pace * 1000, pace * 1000})
			after = append(after, []float64{pace * 1000, pace * slower})
		}
		cause := newProgram(2).compare(t, before, after).Cause()
		if cause == nil || cause.Function.Name != "step1" {
			t.Fatalf("with %v ms in step1, the cause is %+v", slower, cause)
		}
	}
}
