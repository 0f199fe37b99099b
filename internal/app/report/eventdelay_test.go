package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tokay/model"
)

func TestEventDelayIsLongestAsAFreezeBegins(t *testing.T) {
	unknown := float32(math.NaN())
	for name, c := range map[string]struct {
		recorded []float32
		want     []float64
	}{
		"one task":              {[]float32{0, 0, 10, 20, 30, 0}, []float64{0, 30, 20, 10, 0, 0}},
		"begun before the rest": {[]float32{500, 510, 520, 0}, []float64{20, 10, 0, 0}},
		"never ended":           {[]float32{0, 10, 20}, []float64{20, 10, 0}},
		"a gap in the figures":  {[]float32{0, unknown, 20, 0}, []float64{20, 20, 0, 0}},
		"negative":              {[]float32{0, -10, 0}, []float64{0, 0, 0}},
	} {
		samples := model.Samples{EventDelay: c.recorded}
		for row := range c.recorded {
			samples.Time = append(samples.Time, float64(10*row))
		}
		graph := EventDelay(&samples)
		var got []float64
		for _, time := range samples.Time {
			got = append(got, graph.At(time))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestEventDelayHoldsAFreezeThatOneSampleSaw(t *testing.T) {
	graph := EventDelay(&model.Samples{Time: []float64{0, 500, 501}, EventDelay: []float32{0, 450, 0}})
	if graph.At(49) != 0 || graph.At(50) != 450 || graph.Max != 450 {
		t.Errorf("got %v before the freeze, %v at its start, and at most %v", graph.At(49), graph.At(50), graph.Max)
	}
}

// A thread works off a queue. Its samples get the figure that Firefox would record, and the true wait of a
// click is the work that is left of all tasks that were queued before it.
func TestEventDelayIsThatOfASimulatedQueue(t *testing.T) {
	const length = 2000
	type task struct{ queued, end int }
	random := rand.New(rand.NewPCG(1, 2))
	var tasks []task
	for queued, free := 0, 0; queued < length/2; queued += 1 + random.IntN(60) {
		free = max(free, queued) + 1 + random.IntN(50)
		tasks = append(tasks, task{queued, free})
	}
	samples := model.Samples{Time: make([]float64, length), EventDelay: make([]float32, length)}
	want := make([]float64, length)
	for now := range length {
		samples.Time[now] = float64(now)
		running := slices.IndexFunc(tasks, func(each task) bool { return each.queued <= now && now <= each.end })
		if running >= 0 {
			samples.EventDelay[now] = float32(now - tasks[running].queued)
		}
		for _, each := range tasks {
			if each.queued <= now {
				want[now] = float64(max(0, each.end-now))
			}
		}
	}
	graph := EventDelay(&samples)
	for now, wait := range want {
		got := graph.At(float64(now))
		if got != wait {
			t.Fatalf("a click at %d ms waits %v ms, want %v", now, got, wait)
		}
	}
}
