package report

import (
	"math"
	"sort"

	"tokay/internal/model/counter"
	"tokay/model/analysis"
)

// CounterFocus says what of a counter the user is looking at.
type CounterFocus struct {
	// Time is under the mouse.
	Time float64
	// Visible is what the timeline shows, and Marked is the range selected in it, or the zero Range.
	Visible, Marked analysis.Range
}

// Tip returns the lines of a counter's tooltip: its own if it describes one, or else its value and its totals.
func (c *Counter) Tip(focus CounterFocus) []string {
	if len(c.Rows) > 0 {
		return c.describedTip(focus)
	}
	lines := []string{c.Label}
	value := c.Graph.At(focus.Time)
	switch {
	case math.IsNaN(value):
	case c.Graph.Rate:
		lines[0] += ": " + c.spellRate(value)
	default:
		lines[0] += ": " + c.spell(value) + " above the lowest"
	}
	if focus.Marked != (analysis.Range{}) {
		lines = append(lines, "Selected: "+c.Summary(c.Totals(focus.Marked)))
	}
	return append(lines, "In view: "+c.Summary(c.Totals(focus.Visible)))
}

func (c *Counter) describedTip(focus CounterFocus) []string {
	lines := []string{c.Label}
	for _, row := range c.Rows {
		if row.NeedsSelection && focus.Marked == (analysis.Range{}) {
			continue
		}
		value, exists := c.figureOf(row, focus)
		if exists {
			lines = append(lines, row.Label+": "+c.spellAs(row.Format, value))
		}
	}
	return lines
}

// figureOf returns the figure that a row of a tooltip asks for. Rates are for each millisecond.
func (c *Counter) figureOf(row counter.Row, focus CounterFocus) (value float64, exists bool) {
	isMarked := focus.Marked.Duration() > 0 && c.touches(focus.Marked)
	switch row.Source {
	case "count-range":
		visible := c.sums.Over(focus.Visible)
		return visible.High - visible.Low, c.touches(focus.Visible)
	case "committed-range-total":
		return c.sums.Over(focus.Visible).Total, c.touches(focus.Visible)
	case "selection-total":
		return c.sums.Over(focus.Marked).Total, isMarked
	case "selection-rate":
		return Share(c.sums.Over(focus.Marked).Total, focus.Marked.Duration()), isMarked
	}

	sample, hasSample := c.sampleAt(focus.Time)
	if !hasSample {
		return 0, false
	}
	own := c.sums.OfRow(sample)
	rate := Share(own.Total, c.recorded.Time[sample]-c.recorded.Time[max(0, sample-1)])
	switch row.Source {
	case "count":
		if row.Format.Scale == "power" {
			return rate, true // The count is the energy since the sample before.
		}
		return own.Total, true
	case "rate":
		return rate, true
	case "cpu-ratio":
		return Share(rate, c.Graph.Max), c.Graph.Rate
	case "accumulated":
		return c.sums.Level(sample) - c.sums.Over(focus.Visible).Low, true
	case "sample-number":
		return own.Operations, c.recorded.Operations != nil
	}
	return 0, false
}

// sampleAt returns the row that the graph shows at a time. A level holds until the next row, and a rate since the last.
func (c *Counter) sampleAt(time float64) (row int, exists bool) {
	times := c.recorded.Time
	row = sort.SearchFloat64s(times, time)
	if row == len(times) || time < times[0] {
		return 0, false
	}
	if !c.Graph.Rate && times[row] > time {
		row--
	}
	return row, true
}

func (c *Counter) spellAs(format counter.Format, value float64) string {
	text := plainFigure(value)
	switch {
	case format.Scale == "power":
		return withPrefix(watts(value), "W")
	case format.Scale == "energy":
		value *= wattHoursPerPicowattHour
		text = withPrefix(value, "Wh")
	case format.Unit == "bytes":
		text = ByteSize(value)
	case format.Unit == "bytes-per-second":
		value *= msPerSecond
		text = ByteSize(value) + "/s"
	case format.Unit == "percent":
		text = Percent(value)
	}
	switch {
	case format.Carbon == "per-byte":
		return Joined(text, "about "+carbon(carbonOfTransfer(value)))
	case format.Carbon == "per-watthour" && format.Scale == "energy":
		return Joined(text, "about "+carbon(carbonOfEnergy(c.profile, value)))
	}
	return text
}
