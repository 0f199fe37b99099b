package htmlreport

import (
	"context"
	"strconv"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/export"
)

// A flame graph has only so many boxes, which keeps the file small and quick to open.
const (
	// narrowestBox is the least share of the whole width that gets a box.
	narrowestBox = 0.0005
	deepestRow   = 300
	mostBoxes    = 20_000
	rowHeight    = 18
)

// flameGraph hangs from its roots, so that they are in sight however deep it is.
type flameGraph struct {
	Height int
	Boxes  []flameBox
	// Narrowest is the share below which calls are left out, as a percentage.
	Narrowest string
	Legend    []legendEntry
}

type legendEntry struct{ Name, Colour string }

type flameBox struct {
	// Left and Width are percentages of the whole width.
	Left, Width string
	Top         int
	// Colour is the name of a class in the style sheet. One that it lacks is grey.
	Colour    string
	Name, Tip string
}

// boxDescriber returns what a box says, and its colour.
type boxDescriber func(*analysis.FlameBox) (name, tip, colour string)

func newFlameGraph(
	ctx context.Context, view *analysis.View, colorBy analysis.ColorBy, scrubber *export.Scrubber,
) (flameGraph, error) {
	colors := view.Analyzer().Colors(colorBy)
	legend := analysis.Legend{}
	graph, err := layOutFlame(ctx, view.Tree(false), func(box *analysis.FlameBox) (name, tip, colour string) {
		name = scrubber.ShortFuncName(box.Function)
		weight := report.DescribeWeight(view, box.Total, box.TotalMs)
		tip = scrubber.FuncName(box.Function) + "\n" + originOf(box.Function, scrubber.TextScrubber) + "\n" + weight
		swatch := colors.Of(box.Function, box.Category)
		legend[swatch] += box.Right - box.Left
		return name, tip, knownColour(swatch.Color)
	})
	for _, swatch := range legend.Swatches() {
		graph.Legend = append(graph.Legend, legendEntry{scrubber.SwatchName(swatch), knownColour(swatch.Color)})
	}
	return graph, err
}

// knownColour keeps a profile's text out of the class attribute.
func knownColour(name string) string {
	switch name {
	case "blue", "lightblue", "brown", "green", "lightgreen", "magenta",
		"orange", "purple", "red", "lightred", "yellow", "darkgray":
		return name
	}
	return "grey"
}

// layOutFlame leaves out ever wider boxes until few enough are left.
func layOutFlame(ctx context.Context, tree analysis.CallTree, describe boxDescriber) (flameGraph, error) {
	viewport := analysis.Viewport{Right: 1, MaxDepth: deepestRow, MinWidth: narrowestBox}
	boxes, err := analysis.Flame(ctx, tree, viewport)
	for err == nil && len(boxes) > mostBoxes {
		viewport.MinWidth *= 2
		boxes, err = analysis.Flame(ctx, tree, viewport)
	}
	graph := flameGraph{Narrowest: percentage(viewport.MinWidth)}
	for i := range boxes {
		box := &boxes[i]
		drawn := flameBox{
			Left:  percentage(box.Left),
			Width: percentage(box.Right - box.Left),
			Top:   box.Depth * rowHeight,
		}
		drawn.Name, drawn.Tip, drawn.Colour = describe(box)
		graph.Boxes = append(graph.Boxes, drawn)
		graph.Height = max(graph.Height, drawn.Top+rowHeight)
	}
	return graph, err
}

func percentage(share float64) string { return strconv.FormatFloat(100*share, 'g', 6, 64) + "%" }
