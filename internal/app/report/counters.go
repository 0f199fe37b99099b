package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokay/internal/model/counter"
	"tokay/internal/model/metafields"
	"tokay/model"
	"tokay/model/analysis"
)

const (
	msPerSecond              = 1000
	secondsPerHour           = 3600
	wattHoursPerPicowattHour = 1e-12

	// worldGramsPerKilowattHour is the world's mean CO₂e of electricity, as the Firefox Profiler takes it from CO2.js.
	worldGramsPerKilowattHour = 472.94
	// gramsPerByte follows version 4 of the Sustainable Web Design model: 0.22 kWh for each gigabyte, at 494 g
	// for each kWh. That leaves out running the user's device, which the power counters measure.
	gramsPerByte = 0.22e-9 * 494
)

// Counter is one of a profile's counters, made ready to give the figures of any time or range at once.
type Counter struct {
	counter.Display
	Graph *analysis.Graph

	profile  *model.Profile
	recorded *model.Counter
	sums     *counter.Sums
}

// NewCounter reads all rows of a counter, so the window calls it from a worker.
func NewCounter(p *model.Profile, index int) *Counter {
	recorded := &p.Counters[index]
	return &Counter{
		Display:  counter.DisplayOf(recorded),
		Graph:    analysis.NewGraph(recorded),
		profile:  p,
		recorded: recorded,
		sums:     counter.NewSums(recorded),
	}
}

// CounterTotals are a counter's figures for a range. One that the counter does not have is nil.
type CounterTotals struct {
	// Samples counts the rows in the range.
	Samples int `json:"samples"`
	// Total is the sum of those rows, in the counter's unit. For a level such as memory, it is the net change.
	Total float64 `json:"total"`
	// PerSecond is the mean of a rate.
	PerSecond *float64 `json:"perSecond,omitzero"`
	// Swing is the distance from a level's lowest point to its highest.
	Swing      *float64 `json:"swing,omitzero"`
	Operations *float64 `json:"operations,omitzero"`
	WattHours  *float64 `json:"wattHours,omitzero"`
	Watts      *float64 `json:"watts,omitzero"`
	GramsCO2e  *float64 `json:"gramsCO2e,omitzero"`
	CPUMs      *float64 `json:"cpuMs,omitzero"`

	// isUnrecorded is set if the range lies wholly before or after the counter's rows, so that its zeros mean nothing.
	isUnrecorded bool
}

func recordedAs(value float64) *float64 { return &value }

// Totals sums the part of a span that lies in the recording. The zero span stands for all of it.
func (c *Counter) Totals(span analysis.Range) CounterTotals {
	span = withinRecording(c.profile, span)
	sum := c.sums.Over(span)
	totals := CounterTotals{Samples: sum.Rows, Total: sum.Total, isUnrecorded: !c.touches(span)}
	if sum.Operations != 0 {
		totals.Operations = &sum.Operations
	}
	if !c.Graph.Rate {
		totals.Swing = recordedAs(sum.High - sum.Low)
		return totals
	}
	perMs := Share(sum.Total, span.Duration())
	totals.PerSecond = recordedAs(perMs * msPerSecond)
	switch {
	case c.Unit == counter.PicowattHours:
		totals.WattHours = recordedAs(sum.Total * wattHoursPerPicowattHour)
		totals.Watts = recordedAs(watts(perMs))
		totals.GramsCO2e = recordedAs(carbonOfEnergy(c.profile, *totals.WattHours))
	case c.Unit == counter.Bytes && c.recorded.Category == "Bandwidth":
		totals.GramsCO2e = recordedAs(carbonOfTransfer(sum.Total))
	case c.cpuUnitsPerMs() > 0:
		totals.CPUMs = recordedAs(sum.Total / c.cpuUnitsPerMs())
	}
	return totals
}

// touches reports whether the counter was being recorded at some time in a span.
func (c *Counter) touches(span analysis.Range) bool {
	times := c.recorded.Time
	return len(times) > 0 && span.End > times[0] && span.Start <= times[len(times)-1]
}

func withinRecording(p *model.Profile, span analysis.Range) analysis.Range {
	// A range leaves out its end, where the last row may lie.
	whole := analysis.Range{Start: p.Meta.Start, End: math.Nextafter(p.Meta.End, math.Inf(1))}
	if span == (analysis.Range{}) {
		return whole
	}
	start := max(span.Start, whole.Start)
	return analysis.Range{Start: start, End: max(start, min(span.End, whole.End))}
}

// cpuUnitsPerMs returns 0 unless the counter holds CPU time. On Windows it holds cycles.
func (c *Counter) cpuUnitsPerMs() float64 {
	if !counter.IsProcessCPU(c.recorded) {
		return 0
	}
	return map[string]float64{"ns": 1e6, "µs": 1e3}[c.profile.Meta.CPUUnit]
}

func watts(picowattHoursPerMs float64) float64 {
	return picowattHoursPerMs * wattHoursPerPicowattHour * msPerSecond * secondsPerHour
}

// carbonOfEnergy and carbonOfTransfer return grams of CO₂e.
func carbonOfEnergy(p *model.Profile, wattHours float64) float64 {
	return wattHours / 1000 * cmp.Or(metafields.GramsPerKilowattHour(p), worldGramsPerKilowattHour)
}

func carbonOfTransfer(bytes float64) float64 { return bytes * gramsPerByte }

// Amount spells the chief figure of some totals, as in "+3.2 MB" or "5 µWh".
// It is empty if the unit means nothing, or if the counter was not recorded in their range.
func (c *Counter) Amount(totals CounterTotals) string {
	switch {
	case totals.isUnrecorded:
		return ""
	case totals.CPUMs != nil:
		return Duration(*totals.CPUMs)
	case c.Unit == counter.Percent && c.Graph.Rate:
		return ""
	case !c.Graph.Rate && totals.Total > 0:
		return "+" + c.spell(totals.Total)
	}
	return c.spell(totals.Total)
}

// Summary spells all of some totals in one line.
func (c *Counter) Summary(totals CounterTotals) string {
	if totals.isUnrecorded {
		return "not recorded in this range"
	}
	parts := []string{c.Amount(totals)}
	switch {
	case totals.Swing != nil:
		parts = append(parts, c.spell(*totals.Swing)+" from lowest to highest")
	case c.Unit != counter.Percent || totals.CPUMs != nil:
		parts = append(parts, "mean "+c.spellRate(*totals.PerSecond/msPerSecond))
	}
	if totals.GramsCO2e != nil {
		parts = append(parts, "about "+carbon(*totals.GramsCO2e))
	}
	if totals.Operations != nil {
		parts = append(parts, Counted(int(*totals.Operations), "operation", "operations"))
	}
	return cmp.Or(Joined(parts...), Nothing)
}

// spell gives an amount in the counter's unit.
func (c *Counter) spell(amount float64) string {
	switch c.Unit {
	case counter.Bytes:
		return ByteSize(amount)
	case counter.PicowattHours:
		return withPrefix(amount*wattHoursPerPicowattHour, "Wh")
	case "":
		return plainFigure(amount)
	}
	return plainFigure(amount) + " " + c.Unit
}

func (c *Counter) spellRate(perMs float64) string {
	switch {
	case c.Unit == counter.PicowattHours:
		return withPrefix(watts(perMs), "W")
	case c.cpuUnitsPerMs() > 0:
		return RoughPercent(perMs/c.cpuUnitsPerMs()) + " of a core"
	case c.Unit == counter.Percent:
		return RoughPercent(Share(perMs, c.Graph.Max)) + " of its peak"
	}
	return c.spell(perMs*msPerSecond) + "/s"
}

// plainFigure keeps three digits, or all of the whole part.
func plainFigure(value float64) string {
	if math.Abs(value) >= 100 {
		return grouping.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

// withPrefix spells a value with three digits and the metric prefix that suits it.
func withPrefix(value float64, unit string) string {
	if value == 0 {
		return "0 " + unit
	}
	value *= 1e9
	for _, prefix := range []string{"n", "µ", "m", ""} {
		if math.Abs(value) < 999.5 {
			return plainFigure(value) + " " + prefix + unit
		}
		value /= 1000
	}
	return plainFigure(value) + " k" + unit
}

func carbon(grams float64) string { return withPrefix(grams, "g") + " CO₂e" }

// CountersOf returns the indexes of the counters of some threads' processes. No threads means all, as in a query.
func CountersOf(p *model.Profile, threads []int) []int {
	var indexes []int
	for index := range p.Counters {
		isOfProcess := func(thread int) bool { return p.Threads[thread].PID == p.Counters[index].PID }
		if len(threads) == 0 || slices.ContainsFunc(threads, isOfProcess) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// Process names the counter's process for people.
func (c *Counter) Process() string { return ProcessName(&c.profile.Threads[c.recorded.MainThread]) }

// counterSection gives the totals of every counter for a span. The zero span stands for the whole recording.
func counterSection(p *model.Profile, span analysis.Range) Section {
	section := Section{Heading: "Counters"}
	if span != (analysis.Range{}) {
		section.Heading += " from " + Moment(p, span.Start) + " to " + Moment(p, span.End)
	}
	for index := range p.Counters {
		c := NewCounter(p, index)
		section.Facts = append(section.Facts, Fact{c.Process(), c.Label + ": " + c.Summary(c.Totals(span))})
	}
	return section
}
