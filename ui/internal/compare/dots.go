package compare

import (
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2/driver/desktop"

	"tokay/internal/app/report"
	"tokay/internal/model/runs"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

const (
	dotPanelWidth = 330
	plotMargin    = 12
	// A plot has a title, a caption, a lane for each side and a line for its axis.
	plotLineHeight = 18
	laneHeight     = 26
	plotHeight     = 3*plotLineHeight + 2*laneHeight + plotMargin
	laneLabelWidth = 52
	dotRadius      = 4
)

// dotPanel plots each run as a dot: for the total, and for the selected function.
type dotPanel struct {
	surface *controls.Surface
	// comparison is nil while there is nothing to show.
	comparison *report.RunComparison
	plots      []dotPlot
}

// dotPlot is one figure in every run.
type dotPlot struct {
	title, caption string
	change         diff.Change
	values         [2][]float64
}

func newDotPanel(host *controls.Host) *dotPanel {
	d := &dotPanel{}
	d.surface = controls.NewSurface(host, d.paint)
	d.surface.OnHover = d.hover
	return d
}

func (d *dotPanel) show(comparison *report.RunComparison) {
	d.comparison = comparison
	d.selectFunction(nil)
}

// selectFunction takes nil for no function.
func (d *dotPanel) selectFunction(function *analysis.Function) {
	defer d.surface.Refresh()
	d.plots = nil
	c := d.comparison
	if c == nil {
		return
	}
	totals := [2][]float64{c.Totals(runs.Before), c.Totals(runs.After)}
	d.addPlot("Total of each run", report.Amounts{Unit: c.Unit}, c.Total, totals)
	row := c.RowOf(function)
	if row == nil {
		return
	}
	name := report.ShortLabel(c.Labels, function)
	self, total := c.InEachRun(row)
	d.addPlot("Self: "+name, c.Amounts, row.Self, self)
	if !slices.Equal(slices.Concat(self[:]...), slices.Concat(total[:]...)) {
		d.addPlot("With callees: "+name, c.Amounts, row.Total, total)
	}
}

func (d *dotPanel) addPlot(title string, amounts report.Amounts, change runs.Change, values [2][]float64) {
	caption := report.Joined(amounts.Describe(change.Change), amounts.Bounds(change))
	d.plots = append(d.plots, dotPlot{title: title, caption: caption, change: change.Change, values: values})
}

func (d *dotPanel) areaOf(plot int) paint.Rect {
	area := d.surface.Bounds().Inset(plotMargin, plotMargin/2)
	area.Y += float32(plot) * plotHeight
	area.H = plotHeight - plotMargin
	return area
}

func (d *dotPanel) paint(canvas *paint.Canvas) {
	canvas.Fill(canvas.Bounds(), canvas.Sidebar)
	for i := range d.plots {
		d.plots[i].paint(canvas, d.areaOf(i), d.comparison)
	}
	if len(d.plots) == 1 {
		canvas.Message(d.areaOf(1), "Select a function to see it in each run.")
	}
}

func (p *dotPlot) paint(canvas *paint.Canvas, area paint.Rect, comparison *report.RunComparison) {
	line := area
	line.H = plotLineHeight
	canvas.Text(line, p.title, paint.Bold, canvas.Palette.Text)
	line.Y += plotLineHeight
	canvas.Text(line, p.caption, paint.Regular, changeInk(canvas.Palette, p.change))
	for side, label := range []string{"Before", "After"} {
		axis := p.laneAxis(area, side)
		labelArea := paint.Rect{X: area.X, Y: axis.Area.Y, W: laneLabelWidth, H: laneHeight}
		canvas.Text(labelArea, label, paint.Regular, canvas.Dim)
		canvas.HLine(paint.Rect{X: axis.Area.X, Y: axis.Area.Y + laneHeight/2, W: axis.Area.W, H: 1}, canvas.Border)
		for run := range p.values[side] {
			canvas.Rounded(p.dotArea(axis, side, run), dotRadius, p.dotInk(canvas.Palette, side))
		}
	}
	axis := p.laneAxis(area, runs.After)
	labels := paint.Rect{X: axis.Area.X, Y: axis.Area.Bottom(), W: axis.Area.W, H: plotLineHeight}
	lowest, highest := p.extremes()
	if lowest == highest {
		canvas.TextCentered(labels, comparison.Spell(lowest), paint.Small, canvas.Dim)
		return
	}
	canvas.Text(labels, comparison.Spell(lowest), paint.Small, canvas.Dim)
	canvas.TextRight(labels, comparison.Spell(highest), paint.Small, canvas.Dim)
}

// dotInk is translucent, so that dots which overlap show it.
func (p *dotPlot) dotInk(palette *theme.Palette, side int) color.NRGBA {
	const opacity = 0.7
	if side == runs.Before {
		return theme.Fade(palette.Dim, opacity)
	}
	return theme.Fade(changeInk(palette, p.change), opacity)
}

func (p *dotPlot) extremes() (lowest, highest float64) {
	all := slices.Concat(p.values[:]...)
	return slices.Min(all), slices.Max(all)
}

// laneAxis runs from the lowest value of either side to the highest.
func (p *dotPlot) laneAxis(area paint.Rect, side int) paint.Axis {
	lane := area.From(area.X+laneLabelWidth).Inset(dotRadius, 0)
	lane.Y += 2*plotLineHeight + float32(side)*laneHeight
	lane.H = laneHeight
	lowest, highest := p.extremes()
	if lowest == highest {
		return paint.Axis{Area: lane, Start: lowest - 1, End: highest + 1}
	}
	return paint.Axis{Area: lane, Start: lowest, End: highest}
}

// dotArea puts the runs from top to bottom in their order. That parts equal ones, and shows a drift as a slope.
func (p *dotPlot) dotArea(axis paint.Axis, side, run int) paint.Rect {
	const room = laneHeight - 2*dotRadius - 4
	order := (float32(run) + 0.5) / float32(len(p.values[side]))
	x := axis.X(p.values[side][run])
	y := axis.Area.Y + laneHeight/2 + (order-0.5)*room
	return paint.Rect{X: x - dotRadius, Y: y - dotRadius, W: 2 * dotRadius, H: 2 * dotRadius}
}

// hover names the run whose dot is nearest, if one is near.
func (d *dotPanel) hover(x, y float32) (string, desktop.Cursor) {
	tip := ""
	nearest := 2.0 * dotRadius
	for i := range d.plots {
		plot := &d.plots[i]
		for side, values := range plot.values {
			axis := plot.laneAxis(d.areaOf(i), side)
			for run, value := range values {
				dot := plot.dotArea(axis, side, run)
				distance := math.Hypot(float64(dot.X+dotRadius-x), float64(dot.Y+dotRadius-y))
				if distance < nearest {
					nearest = distance
					tip = report.LastPart(d.comparison.Runs[side][run].Name) + "\n" + d.comparison.Spell(value)
				}
			}
		}
	}
	return tip, nil
}
