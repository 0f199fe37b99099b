package analysis

import (
	"cmp"
	"math"
	"slices"

	"tokay/model"
)

// Heat says where a whole recording's samples fall, before any name is known.
type Heat struct {
	// Addresses holds the weights of each of each library's Addresses. Recursion counts
	// each time in Total, which is good enough for ranking. They have no durations.
	Addresses [][]Weights
	// Libs lists the libraries that have addresses, hottest first. Waiting is not heat,
	// so libraries that only idle samples reach come last.
	Libs []model.LibID
}

// MeasureHeat weighs every address and library of a profile by its timing samples.
func MeasureHeat(p *model.Profile) *Heat {
	self := make([]float64, len(p.Stacks.Frame))
	for i := range p.Threads {
		samples := &p.Threads[i].Samples
		for row, stack := range samples.Stack {
			if weight, counts := Timing.weight(samples, row); counts {
				self[stack] += math.Abs(weight)
			}
		}
	}
	heat := &Heat{Addresses: make([][]Weights, len(p.Libs))}
	for lib := range p.Libs {
		if count := len(p.Libs[lib].Addresses); count > 0 {
			heat.Addresses[lib], heat.Libs = make([]Weights, count), append(heat.Libs, model.LibID(lib))
		}
	}
	total := slices.Clone(self)
	libs := make([]Weights, len(p.Libs))
	categories := stackCategories(p)
	for stack := len(total) - 1; stack >= 0; stack-- {
		if parent := p.Stacks.Parent[stack]; parent != none {
			total[parent] += total[stack]
		}
		if frame := &p.Frames[p.Stacks.Frame[stack]]; frame.Func == none {
			heat.Addresses[frame.Lib][frame.Address].add(self[stack], total[stack])
			if !p.Categories[categories[stack]].Idle() {
				libs[frame.Lib].add(self[stack], total[stack])
			}
		}
	}
	slices.SortStableFunc(heat.Libs, func(a, b model.LibID) int { return BySelf(libs[a], libs[b]) })
	return heat
}

func (w *Weights) add(self, total float64) { w.Self, w.Total = w.Self+self, w.Total+total }

// Hottest returns indexes into a library's Addresses, by self and then total weight.
func (h *Heat) Hottest(lib model.LibID, limit int) []int32 {
	weights := h.Addresses[lib]
	order := make([]int32, len(weights))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(BySelf(weights[a], weights[b]), cmp.Compare(a, b)) })
	return order[:min(limit, len(order))]
}
