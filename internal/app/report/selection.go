package report

import (
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"tokay/model"
	"tokay/model/analysis"
)

// SummarizeView says in one line how many samples a view of some threads holds, what they weigh and how long they last.
func SummarizeView(view *analysis.View, threads []int) string {
	total := ""
	switch {
	case view.Empty():
	case view.Unit() != model.UnitSamples:
		total = Weight(view.Total(), view.Unit())
	case view.Total() != float64(view.Samples()):
		total = "they stand for " + Figure(view.Total())
	}
	duration := ""
	if view.Unit() == model.UnitSamples && view.TotalMs() != 0 {
		duration = Duration(view.TotalMs())
	}
	samples := Counted(view.Samples(), "sample", "samples")
	if view.Analyzer().Profile().Meta.NoTimes {
		samples = "" // Each row of such a file sums up any number of samples.
	}
	return Joined(samples, total, duration, ThreadsLabel(view.Analyzer().Profile(), threads))
}

// DescribeWeight spells what some samples of a view amount to, as in "12.5 ms, 25 samples (10.0%)".
func DescribeWeight(view *analysis.View, weight, ms float64) string {
	amount := Weight(weight, view.Unit())
	switch {
	case view.Unit() != model.UnitSamples:
	case weight == 0:
		amount = Duration(ms) // The range holds only a part of a long sample.
	default:
		amount = Duration(ms) + ", " + amount
	}
	return amount + " (" + Percent(view.Share(weight, ms)) + ")"
}

// WeightTitles returns the titles of a table's total and self columns.
func WeightTitles(unit model.WeightUnit) (total, self string) {
	switch unit {
	case model.UnitBytes:
		return "Bytes", "Self bytes"
	case model.UnitMilliseconds:
		return "Total ms", "Self ms"
	}
	if unit.IsCount() {
		return cases.Title(language.English, cases.NoLower).String(unit.String()), "Self"
	}
	return "Samples", "Self"
}
