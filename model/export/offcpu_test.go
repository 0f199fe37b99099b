package export

import (
	"reflect"
	"testing"

	"tokay/model"
	"tokay/model/analysis"
)

func TestProcessedKeepsSwitchEvents(t *testing.T) {
	b := model.NewBuilder()
	stack := b.Stack(model.None, b.FuncFrame(model.BlankFrame(), b.Func(model.Func{Name: "main"})))
	spans := [][]model.OffCPUSpan{{{Start: 1.25, End: 5}, {Start: 6, End: 9}}, {}, nil}
	for _, offCPU := range spans {
		thread := model.NewThread("worker")
		thread.OffCPU = offCPU
		thread.Samples = model.Samples{
			Stack: []model.StackID{stack, stack, stack}, Unit: model.UnitMilliseconds,
			Time: []float64{5, 6, 9}, Weight: []float64{3.75, 1, 3},
		}
		b.AddThread(thread)
	}
	p, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	whole := (&sample{Profile: p}).reopen(t, Options{Format: Processed})
	for i, want := range spans {
		if !reflect.DeepEqual(whole.Threads[i].OffCPU, want) {
			t.Errorf("thread %d was off the CPU in %#v, and not in %#v", i, whole.Threads[i].OffCPU, want)
		}
	}
	part := whole.reopen(t, Options{Format: Processed, Threads: []int{0}, Range: analysis.Range{Start: 5.5, End: 10}})
	if !reflect.DeepEqual(part.Threads[0].OffCPU, spans[0][1:]) {
		t.Errorf("the range has the spans %v", part.Threads[0].OffCPU)
	}
}
