package timeline

import (
	"cmp"
	"image/color"
	"math"
	"sort"
	"strings"

	"tokay/internal/app/report"
	"tokay/internal/model/metafields"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// The styles of a plot, as a marker's schema names them. Any other is drawn as a bare line.
const (
	filledLine = "line-filled"
	bars       = "bar"
)

// plot is one quantity over time. The plots of a track share one scale.
type plot struct {
	graph        *analysis.Graph
	style, color string
}

// plotColors are given in turn to the plots that name none.
var plotColors = []string{"blue", "orange", "green", "purple", "magenta"}

func prepareMarkerGraph(markers *marker.Index, graph marker.Graph) *trackData {
	plotted, values := markers.GraphValues(graph)
	data := &trackData{plotted: plotted}
	for i, described := range graph.Plots {
		steps := markerSteps(plotted, values[i], described.Type == bars)
		data.plots = append(data.plots, plot{graph: steps, style: described.Type, color: plotColor(graph, i)})
	}
	return data
}

func plotColor(graph marker.Graph, position int) string {
	return cmp.Or(graph.Plots[position].Color, plotColors[position%len(plotColors)])
}

// describePlots is the legend of a marker graph.
func describePlots(graph marker.Graph) string {
	var parts []string
	for i, described := range graph.Plots {
		parts = append(parts, described.Key+" ("+plotColor(graph, i)+")")
	}
	return strings.Join(parts, ", ")
}

// markerSteps makes each value last until the next marker. A bar ends with its own marker, if that is earlier.
func markerSteps(markers []marker.Marker, values []float64, isBar bool) *analysis.Graph {
	var times, levels []float64
	for i, m := range markers {
		times = append(times, m.Start)
		levels = append(levels, values[i])
		isLast := i == len(markers)-1
		switch {
		case isLast:
			times = append(times, m.End)
			levels = append(levels, values[i])
		case isBar && m.End < markers[i+1].Start:
			times = append(times, m.End)
			levels = append(levels, 0)
		}
	}
	return analysis.NewStepGraph(times, levels)
}

// plottedAt returns the marker that starts close to x, or else the last one before it.
func plottedAt(markers []marker.Marker, axis paint.Axis, x float32) (marker.Marker, bool) {
	const reach = 2
	begun := sort.Search(len(markers), func(i int) bool { return markers[i].Start > axis.Value(x+reach) })
	if begun == 0 {
		return marker.Marker{}, false
	}
	latest := markers[begun-1]
	isPastTheEnd := begun == len(markers) && axis.Value(x-reach) > latest.End
	return latest, !isPastTheEnd
}

func delayPlot(samples *model.Samples) plot {
	return plot{graph: report.EventDelay(samples), style: filledLine, color: "red"}
}

// progressPlot holds shares from 0 to 1. The last lasts until the end of the profile.
func progressPlot(steps []metafields.ProgressStep, end float64) plot {
	var times, shares []float64
	for _, step := range steps {
		times = append(times, *step.Time)
		shares = append(shares, step.Percent/100)
	}
	last := len(steps) - 1
	graph := analysis.NewStepGraph(append(times, max(end, times[last])), append(shares, shares[last]))
	graph.Max = max(graph.Max, 1)
	return plot{graph: graph, style: filledLine, color: "purple"}
}

func paintPlots(canvas *paint.Canvas, track *track, axis paint.Axis) {
	var low, high float64
	for _, plot := range track.data.plots {
		low = min(low, plot.graph.Min)
		high = max(high, plot.graph.Max)
	}
	area := axis.Area
	yOf := func(value float64) float32 {
		return area.Bottom() - 1 - float32(report.Share(value-low, high-low))*(area.H-4)
	}
	zero := yOf(0) + 1
	for i, values := range track.columnsFor(pixelsOf(axis)).values {
		plot := track.data.plots[i]
		ink := plotInk(canvas, plot.color)
		for x, value := range values {
			if math.IsNaN(value) {
				continue
			}
			left := area.X + float32(x)
			y := yOf(value)
			filled := paint.Rect{X: left, Y: min(y, zero), W: 1, H: max(y-zero, zero-y)}
			if plot.style == bars {
				if value != 0 {
					canvas.Fill(filled, ink)
				}
				continue
			}
			if plot.style == filledLine {
				canvas.Fill(filled, theme.Fade(ink, 0.25))
			}
			// The line reaches back to the value before, so that a narrow peak is more than a dot.
			before := y
			if x > 0 && !math.IsNaN(values[x-1]) {
				before = yOf(values[x-1])
			}
			canvas.Fill(paint.Rect{X: left, Y: min(y, before), W: 1, H: 1.5 + max(y-before, before-y)}, ink)
		}
	}
}

// plotInk knows "ink" too, which graphs may name and categories may not.
func plotInk(canvas *paint.Canvas, name string) color.NRGBA {
	if name == "ink" {
		return canvas.Palette.Text
	}
	return canvas.Category(name)
}
