package runs

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"

	"tokay/model/analysis/diff"
)

// falseAlarmRate is the chance that a family of tests finds any change where there is none.
const falseAlarmRate = 0.05

// Change is one figure of a typical run on both sides. Its Noise is set unless the bounds exclude zero.
type Change struct {
	diff.Change
	// Low and High bound the growth. They are infinite if a side has only one run, or the function is in doubt.
	Low, High float64
}

// Significant reports whether the runs show that the figure changed.
func (c Change) Significant() bool { return !c.Noise }

// HasBounds reports whether there were enough runs to bound the growth.
func (c Change) HasBounds() bool { return !math.IsInf(c.High, 0) }

func newChange(before, after, low, high float64) Change {
	// Equal sums of times, added in another order, differ in their last digits.
	rounding := 1e-9 * max(math.Abs(before), math.Abs(after))
	isNoise := low <= rounding && high >= -rounding
	return Change{Change: diff.Change{Before: before, After: after, Noise: isNoise}, Low: low, High: high}
}

func unboundedChange(before, after float64) Change {
	return newChange(before, after, math.Inf(-1), math.Inf(1))
}

func (c Change) unbounded() Change { return unboundedChange(c.Before, c.After) }

// estimate is a side's figure, with the square of its standard error.
type estimate struct {
	mean, squaredError float64
	// freedom is the error's degrees of freedom. It is 0 if the error is unknown.
	freedom float64
}

// estimateOf returns the mean of some values, which are taken to have at least a given standard deviation.
func estimateOf(values []float64, leastSpread float64) estimate {
	count := float64(len(values))
	variance := max(stats.Variance(values), leastSpread*leastSpread)
	return estimate{mean: stats.Mean(values), squaredError: variance / count, freedom: count - 1}
}

// test is Welch's t-test, with Bonferroni's allowance for the number of figures that it is used on.
// It is not safe for concurrent use.
type test struct {
	level float64
	// quantiles are slow to work out. They are kept by tenths of a degree of freedom.
	quantiles map[int]float64
}

func newTest(figures int) *test {
	return &test{level: falseAlarmRate / float64(max(1, figures)), quantiles: map[int]float64{}}
}

func (t *test) judge(sides [2]estimate) Change {
	before := sides[Before]
	after := sides[After]
	if before.freedom == 0 || after.freedom == 0 {
		return unboundedChange(before.mean, after.mean)
	}
	margin := 0.0
	squaredError := before.squaredError + after.squaredError
	if squaredError > 0 {
		beforePart := before.squaredError / squaredError
		afterPart := after.squaredError / squaredError
		freedom := 1 / (beforePart*beforePart/before.freedom + afterPart*afterPart/after.freedom)
		margin = t.quantile(freedom) * math.Sqrt(squaredError)
	}
	growth := after.mean - before.mean
	return newChange(before.mean, after.mean, growth-margin, growth+margin)
}

// quantile rounds the degrees of freedom down, which widens the bounds a little.
func (t *test) quantile(freedom float64) float64 {
	tenths := max(10, int(10*freedom))
	quantile, isKnown := t.quantiles[tenths]
	if !isKnown {
		quantile = -stats.InvCDF(stats.TDist{V: float64(tenths) / 10})(t.level / 2)
		t.quantiles[tenths] = quantile
	}
	return quantile
}

// mannWhitneyBounds returns the 95% interval for the shift between two sets, which needs four values in each.
// It assumes no distribution, so one very slow run does not widen it much.
func mannWhitneyBounds(before, after []float64) (low, high float64) {
	var differences []float64
	for _, from := range before {
		for _, to := range after {
			differences = append(differences, to-from)
		}
	}
	slices.Sort(differences)
	outside := criticalU(len(before), len(after))
	return differences[outside], differences[len(differences)-1-outside]
}

// criticalU returns the largest value of Mann and Whitney's U at which a two-sided test rejects.
func criticalU(before, after int) int {
	// The exact distribution is slow for large sets, and is then close to a normal one.
	const mostExactPairs = 400
	pairs := before * after
	if pairs > mostExactPairs {
		normal := stats.NormalDist{
			Mu:    float64(pairs) / 2,
			Sigma: math.Sqrt(float64(pairs) * float64(before+after+1) / 12),
		}
		return int(normal.InvCDF(falseAlarmRate/2) - 0.5)
	}
	exact := stats.UDist{N1: before, N2: after}
	u := 0
	for exact.CDF(float64(u+1)) <= falseAlarmRate/2 {
		u++
	}
	return u
}

// median returns 0 for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
