package runs

import "math"

const (
	// borrowedRuns is how many runs' worth of weight the spread of all functions has in that of each.
	borrowedRuns = 3
	// wellSampled is the mean number of samples from which a function shows more than sampling error.
	wellSampled = 20
	// leastTested is how many samples a figure needs, in all runs together, to be tested.
	leastTested = 10
	// paceError turns the median deviation of the paces into the error of their median. It is 1.48,
	// which gives a standard deviation, times 1.25, by which a median is less certain than a mean.
	paceError = 1.86
)

// shares sums, over a side's runs, the share that one figure has of its run's total. Working with shares
// takes out a run that is slow throughout. A run without the figure adds nothing.
type shares struct{ sum, sumOfSquares float64 }

func (s *shares) add(share float64) {
	s.sum += share
	s.sumOfSquares += share * share
}

// typicalRun is what turns a side's shares into figures.
type typicalRun struct {
	// runs counts those that have samples, since the others have no shares.
	runs float64
	// hasSpread is false if the side has only one run.
	hasSpread bool
	// total is the median of the runs' totals, and sample is the size of one sample.
	total, sample float64
	// sampleShare is the part of an average run that one sample has, among the runs that have samples.
	sampleShare float64
	// paceSpread is the median distance of a run's total from the typical one, as a part of that.
	paceSpread float64
}

func (s *Side) typicalRun() typicalRun {
	typical := typicalRun{total: median(s.totals()), hasSpread: len(s.runs) > 1}
	var size, samples float64
	var distances []float64
	for _, each := range s.runs {
		size += math.Abs(each.total)
		samples += each.samples
		if each.total != 0 {
			typical.runs++
		}
		if typical.total != 0 {
			distances = append(distances, math.Abs(each.total/typical.total-1))
		}
	}
	typical.sample = size / max(1, samples)
	typical.sampleShare = typical.runs / max(1, samples)
	typical.paceSpread = median(distances)
	return typical
}

// asShares returns the same run with a total of 1. The pace then makes no difference.
func (t typicalRun) asShares() typicalRun {
	switch {
	case t.total != 0:
		t.sample /= math.Abs(t.total)
	case t.runs > 0: // Most runs are empty, but the others have shares all the same.
		t.sample = t.sampleShare
	default:
		return t
	}
	t.total = 1
	t.paceSpread = 0
	return t
}

func (t typicalRun) mean(s shares) float64 { return t.total * s.sum / max(1, t.runs) }

func (t typicalRun) variance(s shares) float64 {
	if t.runs < 2 {
		return 0
	}
	return t.total * t.total * max(0, s.sumOfSquares-s.sum*s.sum/t.runs) / (t.runs - 1)
}

// samplesIn returns how many samples of a typical run make up a figure.
func (t typicalRun) samplesIn(s shares) float64 {
	if t.sample == 0 {
		return 0
	}
	return math.Abs(t.mean(s)) / t.sample
}

// estimate leans on the common spread, because a few runs say little about that of one function.
func (t typicalRun) estimate(s shares, commonSpread float64) estimate {
	mean := t.mean(s)
	if !t.hasSpread {
		return estimate{mean: mean}
	}
	runs := max(1, t.runs)
	sampling := math.Abs(mean) * t.sample
	expected := sampling + commonSpread*mean*mean
	freedom := runs - 1 + borrowedRuns
	variance := max(sampling, ((runs-1)*t.variance(s)+borrowedRuns*expected)/freedom)
	pace := paceError * t.paceSpread * mean
	return estimate{mean: mean, squaredError: (variance + pace*pace) / runs, freedom: freedom}
}

// judgeSizes is judgeAll, with one more demand while the total may not have changed: a figure's share must have.
// Each figure is its share of the median total. If that median jumps by chance, as on a machine with two speeds,
// all figures move with it.
func judgeSizes(typical [2]typicalRun, figures [][2]shares, total Change) []Change {
	changes := judgeAll(typical, figures)
	if total.Significant() {
		return changes
	}
	for i, share := range judgeShares(typical, figures) {
		if !share.Significant() {
			changes[i] = changes[i].undecided()
		}
	}
	return changes
}

// judgeShares is judgeAll for the figures as parts of each run's total.
func judgeShares(typical [2]typicalRun, figures [][2]shares) []Change {
	return judgeAll([2]typicalRun{typical[Before].asShares(), typical[After].asShares()}, figures)
}

// judgeAll tests a family of figures, such as the self times of all functions.
func judgeAll(typical [2]typicalRun, figures [][2]shares) []Change {
	isTested := func(figure [2]shares) bool {
		samples := 0.0
		for side, t := range typical {
			samples += t.runs * t.samplesIn(figure[side])
		}
		return samples >= leastTested
	}
	tested := 0
	for _, figure := range figures {
		if isTested(figure) {
			tested++
		}
	}
	test := newTest(tested)
	spread := commonSpread(typical, figures)
	changes := make([]Change, len(figures))
	for i, figure := range figures {
		before := typical[Before].estimate(figure[Before], spread)
		after := typical[After].estimate(figure[After], spread)
		changes[i] = test.judge([2]estimate{before, after})
		if !isTested(figure) {
			changes[i] = changes[i].undecided()
		}
	}
	return changes
}

// undecided widens the bounds to hold zero.
func (c Change) undecided() Change {
	return newChange(c.Before, c.After, min(c.Low, 0), max(c.High, 0))
}

// commonSpread returns by how much the well-sampled figures vary beyond sampling error. It is the median
// of their excess variance over their squared mean.
func commonSpread(typical [2]typicalRun, figures [][2]shares) float64 {
	var spreads []float64
	for _, figure := range figures {
		for side, t := range typical {
			if t.runs >= 2 && t.samplesIn(figure[side]) >= wellSampled {
				mean := t.mean(figure[side])
				spreads = append(spreads, (t.variance(figure[side])-math.Abs(mean)*t.sample)/(mean*mean))
			}
		}
	}
	return max(0, median(spreads))
}
