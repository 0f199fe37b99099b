package report

import (
	"fmt"
	"math"

	"tokay/model"
	"tokay/model/analysis/diff"
)

// Trend is the verdict on one figure of a comparison.
type Trend uint8

// The trends.
const (
	Unchanged   Trend = iota
	WithinNoise       // The figures differ by no more than sampling alone could cause.
	Grew
	Shrank
)

// TrendOf judges a change.
func TrendOf(change diff.Change) Trend {
	switch {
	case change.Delta() == 0:
		return Unchanged
	case change.Noise:
		return WithinNoise
	case change.Delta() > 0:
		return Grew
	}
	return Shrank
}

// Strength is the size of a change as a part of its larger side, from 0 to 1. It is 0 for noise.
func Strength(change diff.Change) float64 {
	if change.Noise {
		return 0
	}
	larger := max(math.Abs(change.Before), math.Abs(change.After))
	return min(1, Share(math.Abs(change.Delta()), larger))
}

// Growth spells a change as a percentage of what was there before, as in "+33.3%".
func Growth(change diff.Change) string {
	if math.IsInf(change.Percent(), 0) {
		return "+" + Number(change.After) + " from nothing"
	}
	return fmt.Sprintf("%+.1f%%", change.Percent())
}

// GrewAbove reports whether a figure grew by more than a percentage, whether or not that is noise.
func GrewAbove(change diff.Change, percent float64) bool {
	// Equal sums of times, added in another order, differ in their last digits.
	const rounding = 1e-9
	return change.Percent() > percent+rounding
}

// Amounts spells the figures of a comparison for people.
type Amounts struct {
	// Unit is the comparison's Unit, and Scale is the one that it was made with.
	// Without a unit, the figures are counts.
	Unit  model.WeightUnit
	Scale diff.Scale
}

// Plain spells one side's figure.
func (a Amounts) Plain(value float64) string {
	if a.Scale == diff.Shares && value != 0 {
		return Percent(value)
	}
	if a.Unit == "" {
		return Figure(value)
	}
	return Weight(value, a.Unit)
}

// Signed spells the difference between the sides.
func (a Amounts) Signed(change diff.Change) string {
	if change.Delta() > 0 {
		return "+" + a.Plain(change.Delta())
	}
	return a.Plain(change.Delta())
}

// Describe spells the difference with its verdict, as in "+3 ms, within noise" or "+200 ms (+50%)".
func (a Amounts) Describe(change diff.Change) string {
	switch {
	case TrendOf(change) == Unchanged:
		return "no change"
	case TrendOf(change) == WithinNoise:
		return a.Signed(change) + ", within noise"
	case change.Before == 0:
		return a.Signed(change) + ", new"
	}
	return fmt.Sprintf("%s (%+.0f%%)", a.Signed(change), change.Percent())
}

// Summarize spells both sides and their difference.
func (a Amounts) Summarize(change diff.Change) string {
	return fmt.Sprintf("%s before, %s after: %s", a.Plain(change.Before), a.Plain(change.After), a.Describe(change))
}
