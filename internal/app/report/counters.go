package report

import (
	"tokay/model"
	"tokay/model/analysis"
)

// CounterName names a counter for people.
func CounterName(counter *model.Counter) string {
	switch counter.Category {
	case "Memory", "Bandwidth":
		return counter.Category
	case "CPU":
		return "Process CPU"
	}
	return counter.Name
}

// CounterValue spells a value of a counter's graph, in the unit that suits the counter.
func CounterValue(counter *model.Counter, graph *analysis.Graph, value float64) string {
	const (
		millisecondsPerSecond              = 1000
		wattsPerPicowattHourPerMillisecond = 3.6e-6
	)
	switch counter.Category {
	case "Memory":
		return ByteSize(value) + " above the lowest"
	case "Bandwidth":
		return ByteSize(value*millisecondsPerSecond) + "/s"
	case "power":
		return grouping.Sprintf("%.3g W", value*wattsPerPicowattHourPerMillisecond)
	}
	return RoughPercent(Share(value, graph.Max)) + " of its peak"
}
