package analysis

import (
	"math"
	"slices"
	"sort"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// Graph is a counter, or another quantity over time, as the timeline draws it.
type Graph struct {
	// Rate is set if the values are the counter's units for each millisecond. Otherwise
	// they are its running sum, counted from its lowest point.
	Rate bool
	// Min and Max are the lowest and the highest value, widened to hold 0. A counter's Min is always 0.
	Min, Max float64

	times, values []float64
	peaks         []float64 // the highest value in each block
}

const graphBlock = 64

// NewGraph prepares a counter for drawing, as its Display asks. Without one, memory is a running sum
// and the rest are rates.
func NewGraph(c *model.Counter) *Graph {
	g := &Graph{Rate: isRate(c), times: c.Time, values: make([]float64, len(c.Time))}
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
	for row := range g.values {
		g.values[row] -= lowest
	}
	g.findPeaks()
	return g
}

func isRate(c *model.Counter) bool {
	switch rawjson.Text(rawjson.Get(c.Display, "graphType")) {
	case "line-rate":
		return true
	case "line-accumulated":
		return false
	}
	return c.Category != "Memory"
}

// NewStepGraph prepares values for drawing, each of which holds from its time until the next.
// The times must be in order, and no value may be NaN. The graph keeps both slices.
func NewStepGraph(times, values []float64) *Graph {
	g := &Graph{times: times, values: values}
	g.findPeaks()
	return g
}

func (g *Graph) findPeaks() {
	for block := range slices.Chunk(g.values, graphBlock) {
		peak := slices.Max(block)
		g.peaks = append(g.peaks, peak)
		g.Max = max(g.Max, peak)
		g.Min = min(g.Min, slices.Min(block))
	}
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
