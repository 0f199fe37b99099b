package counter

import (
	"math"
	"slices"
	"sort"

	"tokay/model"
	"tokay/model/analysis"
)

// blockRows is how many rows share one entry of the lows and the highs.
const blockRows = 1024

// Sums holds a counter's running sums, so that a range's figures are quick enough to follow a drag.
// The first row counts as 0, because it holds the change since some unknown time.
type Sums struct {
	times []float64
	// levels and operations hold, at i, the sum of the rows before row i.
	levels, operations []float64
	// lows and highs hold the extremes of each block of levels.
	lows, highs []float64
}

// Sum is what the rows in a range of time add up to.
type Sum struct {
	Rows       int
	Total      float64
	Operations float64
	// Low and High are the extremes of the running sum, from its level at the start of the range on.
	Low, High float64
}

// NewSums takes one pass over a counter.
func NewSums(c *model.Counter) *Sums {
	s := &Sums{
		times:      c.Time,
		levels:     runningSum(c.Count, len(c.Time)),
		operations: runningSum(c.Operations, len(c.Time)),
	}
	for block := range slices.Chunk(s.levels, blockRows) {
		s.lows = append(s.lows, slices.Min(block))
		s.highs = append(s.highs, slices.Max(block))
	}
	return s
}

// runningSum takes a nil column for one of zeros.
func runningSum(column []float64, rows int) []float64 {
	sums := make([]float64, rows+1)
	for row := 1; row < len(column); row++ {
		sum := sums[row] + column[row]
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			sum = sums[row]
		}
		sums[row+1] = sum
	}
	return sums
}

// Over sums the rows whose times lie in a span.
func (s *Sums) Over(span analysis.Range) Sum {
	first := sort.SearchFloat64s(s.times, span.Start)
	end := max(first, sort.SearchFloat64s(s.times, span.End))
	return s.ofRows(first, end)
}

// OfRow returns the figures of a single row.
func (s *Sums) OfRow(row int) Sum { return s.ofRows(row, row+1) }

// Level returns the running sum up to and with a row.
func (s *Sums) Level(row int) float64 { return s.levels[row+1] }

func (s *Sums) ofRows(first, end int) Sum {
	sum := Sum{
		Rows:       end - first,
		Total:      s.levels[end] - s.levels[first],
		Operations: s.operations[end] - s.operations[first],
		Low:        s.levels[end],
		High:       s.levels[end],
	}
	for at := first; at < end; {
		if at%blockRows == 0 && at+blockRows <= end {
			sum.Low = min(sum.Low, s.lows[at/blockRows])
			sum.High = max(sum.High, s.highs[at/blockRows])
			at += blockRows
		} else {
			sum.Low = min(sum.Low, s.levels[at])
			sum.High = max(sum.High, s.levels[at])
			at++
		}
	}
	return sum
}
