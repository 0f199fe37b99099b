package analysis

import (
	"errors"
	"fmt"
	"testing"

	"tokay/model"
)

func TestUnitsAreNeverAddedUp(t *testing.T) {
	p := sketch("run", "alloc")
	all := p.Threads[0].Samples
	p.Threads = []model.Thread{
		{Samples: model.Samples{Stack: all.Stack[1:], Time: all.Time[1:], Weight: []float64{4096}, Unit: model.UnitBytes}},
		{Samples: model.Samples{Stack: all.Stack[:1], Time: all.Time[:1]}},
		{Samples: model.Samples{Unit: model.UnitMilliseconds}},
	}
	a := New(p, nil)
	both := Query{Threads: []int{0, 1}}
	_, viewErr := a.View(t.Context(), both)
	_, healthErr := a.Health(t.Context(), both, nil)
	if !errors.Is(viewErr, ErrMixedUnits) || !errors.Is(healthErr, ErrMixedUnits) {
		t.Errorf("samples and bytes together give %v and %v", viewErr, healthErr)
	}
	for want, q := range map[string]Query{
		"run 1 samples [0]":   {},
		"run 1 samples []":    {Threads: []int{1, 2}},
		"alloc 4096 bytes []": {Threads: []int{0, 2}},
	} {
		v := must(a.View(t.Context(), q))
		expect(t, fmt.Sprint(q.Threads), fmt.Sprint(folded(v), " ", v.Unit(), " ", a.OmittedThreads(q)), want)
	}
}
