package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"tokay/model"
)

// Weights is the time spent in something itself, and with all that it calls. A sample counts
// once in Total however often its stack holds the thing.
type Weights struct {
	// Self and Total are in the view's Unit.
	Self, Total float64
	// SelfMs and TotalMs are the durations of the same samples. They are 0 if the weights are bytes.
	SelfMs, TotalMs float64
}

// FuncWeights is one row of a list of functions.
type FuncWeights struct {
	Func     FuncID
	Function *Function
	Category model.CategoryID // of its busiest call
	Weights
}

// LibWeights is one row of a list of libraries.
type LibWeights struct {
	Lib model.LibID
	Weights
}

// sizes returns the magnitudes that lists are ordered by: the durations, or the weights if there are none.
func (w Weights) sizes() (self, total float64) {
	if w.SelfMs != 0 || w.TotalMs != 0 {
		return math.Abs(w.SelfMs), math.Abs(w.TotalMs)
	}
	return math.Abs(w.Self), math.Abs(w.Total)
}

// BySelf orders the greatest self time first, and then the greatest total. It goes by the durations,
// as shares do, and by the weights if those are bytes.
func BySelf(a, b Weights) int {
	selfA, totalA := a.sizes()
	selfB, totalB := b.sizes()
	return cmp.Or(cmp.Compare(selfB, selfA), cmp.Compare(totalB, totalA))
}

// ByTotal is like BySelf, but looks at the total first.
func ByTotal(a, b Weights) int {
	selfA, totalA := a.sizes()
	selfB, totalB := b.sizes()
	return cmp.Or(cmp.Compare(totalB, totalA), cmp.Compare(selfB, selfA))
}

// listFunctions tallies each row under the function of another row, which may be none.
func (v *View) listFunctions(
	ctx context.Context, order func(a, b Weights) int, subject func(row int32) int32,
) ([]FuncWeights, error) {
	s := v.shape
	tallies, err := v.tally(ctx, s.functions.Len(), func(row int32) int32 {
		row = subject(row)
		if row == none {
			return none
		}
		return int32(s.fn[row])
	})
	if err != nil {
		return nil, err
	}
	var list []FuncWeights
	for id := range FuncID(len(tallies)) {
		if t := &tallies[id]; t.sampled() {
			category := s.category(subject(t.busiest.index()))
			list = append(list, FuncWeights{id, s.functions.At(id), category, v.weightsOf(t)})
		}
	}
	slices.SortFunc(list, func(a, b FuncWeights) int {
		if o := order(a.Weights, b.Weights); o != 0 {
			return o
		}
		return cmp.Or(strings.Compare(a.Function.Name, b.Function.Name), cmp.Compare(a.Func, b.Func))
	})
	return list, nil
}

// FunctionList returns every function in the view's samples, by self, then total, then name.
// A library's functions are those whose Function.Lib is that library.
func (v *View) FunctionList(ctx context.Context) ([]FuncWeights, error) {
	return v.listFunctions(ctx, BySelf, func(row int32) int32 { return row })
}

// FunctionWeights returns one function's weights, wherever it is called.
func (v *View) FunctionWeights(ctx context.Context, fn FuncID) (Weights, error) {
	var self, total amount
	var until int32 // the end of the last subtree counted
	for i, other := range v.shape.fn {
		if other != fn {
			continue
		}
		row := int32(i)
		self = self.plus(v.self(row))
		if row >= until {
			total = total.plus(v.total(row))
			until = v.shape.end[row]
		}
	}
	return v.weights(self, total), ctx.Err()
}

// GroupWeights treats the functions of each group as one. groupOf gives each FuncID a number
// below groups, or None.
func (v *View) GroupWeights(ctx context.Context, groupOf []int32, groups int) ([]Weights, error) {
	tallies, err := v.tally(ctx, groups, func(row int32) int32 { return groupOf[v.shape.fn[row]] })
	weights := make([]Weights, groups)
	for group := range tallies {
		weights[group] = v.weightsOf(&tallies[group])
	}
	return weights, err
}

// Callers lists who calls a function, by total. The weights are the function's own, when
// called from there.
func (v *View) Callers(ctx context.Context, fn FuncID) ([]FuncWeights, error) {
	return v.listFunctions(ctx, ByTotal, func(row int32) int32 {
		if v.shape.fn[row] != fn {
			return none
		}
		return v.shape.caller(row)
	})
}

// Callees lists what a function calls, by total, with their weights when called from it.
func (v *View) Callees(ctx context.Context, fn FuncID) ([]FuncWeights, error) {
	return v.listFunctions(ctx, ByTotal, func(row int32) int32 {
		if caller := v.shape.caller(row); caller == none || v.shape.fn[caller] != fn {
			return none
		}
		return row
	})
}

// Libraries returns each library in the view's samples, by self and then total. What is left
// of the view's Total was spent outside libraries: in scripts, labels and JIT code.
func (v *View) Libraries(ctx context.Context) ([]LibWeights, error) {
	return v.listLibraries(ctx, func(*Function) bool { return true })
}

// UnnamedLibraries is Libraries for the frames that have no name.
func (v *View) UnnamedLibraries(ctx context.Context) ([]LibWeights, error) {
	return v.listLibraries(ctx, (*Function).Unnamed)
}

func (v *View) listLibraries(ctx context.Context, counts func(*Function) bool) ([]LibWeights, error) {
	libOf := make([]int32, v.shape.functions.Len())
	for id, fn := range v.shape.functions.all {
		libOf[id] = none
		if counts(fn) {
			libOf[id] = int32(fn.Lib)
		}
	}
	if !slices.ContainsFunc(v.shape.rows.chains.funcs, func(fn FuncID) bool { return libOf[fn] != none }) {
		return nil, nil
	}
	tallies, err := v.tally(ctx, len(v.analyzer.profile.Libs), func(row int32) int32 { return libOf[v.shape.fn[row]] })
	if err != nil {
		return nil, err
	}
	var list []LibWeights
	for lib := range tallies {
		if t := &tallies[lib]; t.sampled() {
			list = append(list, LibWeights{model.LibID(lib), v.weightsOf(t)})
		}
	}
	slices.SortStableFunc(list, func(a, b LibWeights) int { return BySelf(a.Weights, b.Weights) })
	return list, nil
}
