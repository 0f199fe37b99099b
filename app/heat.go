package app

import (
	"cmp"
	"math"
	"slices"

	"tokay/model"
)

// heat is the self weight of every library and address, over all threads. It needs no
// names, so it can order the work that finds them.
type heat struct {
	libs      []float64
	addresses [][]float64 // by library, then as in Lib.Addresses
}

func measureHeat(p *model.Profile) *heat {
	h := &heat{libs: make([]float64, len(p.Libs)), addresses: make([][]float64, len(p.Libs))}
	for id := range p.Libs {
		h.addresses[id] = make([]float64, len(p.Libs[id].Addresses))
	}
	for i := range p.Threads {
		samples := &p.Threads[i].Samples
		for row, stack := range samples.Stack {
			if stack == model.None {
				continue
			}
			if frame := &p.Frames[p.Stacks.Frame[stack]]; frame.Lib != model.None {
				weight := math.Abs(samples.WeightOf(row))
				h.libs[frame.Lib] += weight
				h.addresses[frame.Lib][frame.Address] += weight
			}
		}
	}
	return h
}

// hottest returns up to count of a library's addresses, as indexes into Lib.Addresses.
func (h *heat) hottest(lib model.LibID, count int) []int32 {
	weights := h.addresses[lib]
	order := make([]int32, len(weights))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(weights[b], weights[a]) })
	return order[:min(count, len(order))]
}
