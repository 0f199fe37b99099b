package runs

import (
	"context"
	"math"

	"tokay/internal/model/match"
	"tokay/internal/model/samplesize"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// Summary is one run on its way to a Side.
type Summary struct {
	run
	unit model.WeightUnit
	// functions holds those outside the samples too, because they help to pair the others.
	functions []summaryFunction
	// calls is the call tree, parents first. It is empty unless it was asked for.
	calls []summaryCall
}

type summaryFunction struct {
	key         match.Key
	function    *analysis.Function
	category    model.Category
	isSampled   bool
	self, total float64
}

// Absent returns the summary of a run that has none of the chosen threads. It counts as nothing.
func Absent(p *model.Profile) *Summary { return &Summary{run: run{startTime: p.Meta.StartTime}} }

// Summarize reduces what a query finds in a run to its figures. Only withTree keeps the call tree.
func Summarize(
	ctx context.Context, analyzer *analysis.Analyzer, markers *marker.Index, query analysis.Query, withTree bool,
) (*Summary, error) {
	view, err := analyzer.View(ctx, query)
	if err != nil {
		return nil, err
	}
	s := Absent(analyzer.Profile())
	s.unit = view.Unit()
	s.samples = samplesIn(view)
	if s.unit == model.UnitSamples {
		s.unit = model.UnitMilliseconds
	}
	_, s.total = sizesOf(view, analysis.Weights{Total: view.Total(), TotalMs: view.TotalMs()})
	s.threads = sampledKinds(analyzer, query)
	s.markers, err = totalMarkers(ctx, markers, query)
	if err != nil {
		return nil, err
	}
	indexOf := s.listFunctions(view.Functions())
	if err := s.weighFunctions(ctx, view, indexOf); err != nil {
		return nil, err
	}
	if withTree {
		s.calls = listCalls(view, indexOf, s.total)
	}
	return s, ctx.Err()
}

// samplesIn counts the samples that were taken, of which one row may merge several.
func samplesIn(view *analysis.View) float64 {
	profile := view.Analyzer().Profile()
	if view.Unit() == model.UnitSamples {
		return math.Abs(view.Total())
	}
	if profile.Meta.NoTimes {
		size := samplesize.Of(profile, view.Unit())
		if size > 0 {
			return math.Abs(view.Total()) / size
		}
	}
	return float64(view.Samples())
}

// sizesOf returns what is compared: the durations, or the weights if those are bytes.
func sizesOf(view *analysis.View, w analysis.Weights) (self, total float64) {
	if view.Timed() {
		return w.SelfMs, w.TotalMs
	}
	return w.Self, w.Total
}

// listFunctions makes one entry for each key, and returns the entry of each FuncID.
// The unnamed functions of a library share one, because their names are only addresses.
func (s *Summary) listFunctions(functions *analysis.Functions) []int32 {
	var keys match.Keys
	byKey := make(map[match.Key]int32, functions.Len())
	indexOf := make([]int32, functions.Len())
	for id := range analysis.FuncID(functions.Len()) {
		function := functions.At(functions.Folded(id))
		key := keys.Of(function)
		index, isKnown := byKey[key]
		if !isKnown {
			index = int32(len(s.functions))
			byKey[key] = index
			s.functions = append(s.functions, summaryFunction{key: key, function: function})
		}
		indexOf[id] = index
	}
	return indexOf
}

func (s *Summary) weighFunctions(ctx context.Context, view *analysis.View, indexOf []int32) error {
	sampled, err := view.FunctionList(ctx)
	if err != nil {
		return err
	}
	// Adding up the list would count a sample twice if it holds two functions of one entry.
	weights, err := view.GroupWeights(ctx, indexOf, len(s.functions))
	if err != nil {
		return err
	}
	categories := view.Analyzer().Profile().Categories
	for _, listed := range sampled {
		index := indexOf[listed.Func]
		fn := &s.functions[index]
		if !fn.isSampled {
			fn.isSampled = true
			fn.category = categories[listed.Category]
			fn.self, fn.total = sizesOf(view, weights[index])
		}
	}
	return nil
}
