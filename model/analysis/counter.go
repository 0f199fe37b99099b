package analysis

import (
	"math"
	"sort"

	"tokay/model"
)

// Graph is a counter as the timeline draws it.
type Graph struct {
	// Rate is set if the values are the counter's units for each millisecond. Otherwise
	// they are its running sum, counted from its lowest point.
	Rate bool
	// Max is the highest value. The lowest is 0.
	Max float64

	times, values []float64
	peaks         []float64 // the highest value in each block
}

const graphBlock = 64

// NewGraph prepares a counter for drawing: memory as a running sum, and the rest as rates.
func NewGraph(c *model.Counter) *Graph {
	g := &Graph{Rate: c.Category != "Memory", times: c.Time, values: make([]float64, len(c.Time))}
	lowest := 0.0
	// The first row holds the change since some unknown time.
	for row := 1; row < len(g.values); row++ {
		change := c.Count[row]
		if math.IsNaN(change) {
			change = 0
		}
		if !g.Rate {
			g.values[row] = g.values[row-1] + change
			lowest = min(lowest, g.values[row])
		} else if elapsed := c.Time[row] - c.Time[row-1]; elapsed > 0 {
			g.values[row] = max(0, change/elapsed)
		}
	}
	g.peaks = make([]float64, len(g.values)/graphBlock+1)
	for row := range g.values {
		g.values[row] -= lowest
		g.peaks[row/graphBlock] = max(g.peaks[row/graphBlock], g.values[row])
		g.Max = max(g.Max, g.values[row])
	}
	return g
}

// At returns the value at a time, or NaN outside the counter's rows.
func (g *Graph) At(time float64) float64 {
	row := sort.SearchFloat64s(g.times, time)
	switch {
	case row == len(g.times) || time < g.times[0]:
		return math.NaN()
	case !g.Rate && g.times[row] > time:
		row-- // a sum holds until the next row, whereas a rate is since the last
	}
	return g.values[row]
}

// Columns returns the highest value in each pixel column of a span, or NaN where there is none.
func (g *Graph) Columns(span Range, width int) []float64 {
	columns := make([]float64, max(0, width))
	for x := range columns {
		column := span.column(x, width)
		highest := g.At(column.Start)
		for row, end := column.rows(g.times); row < end; row++ {
			value := g.values[row]
			if row%graphBlock == 0 && row+graphBlock <= end {
				value = g.peaks[row/graphBlock]
				row += graphBlock - 1
			}
			if !(highest >= value) {
				highest = value
			}
		}
		columns[x] = highest
	}
	return columns
}
