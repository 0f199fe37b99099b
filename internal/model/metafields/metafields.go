// Package metafields reads the optional members of a profile's "meta" that the model keeps as JSON. They are
// described by ProfileMeta in the Firefox Profiler's src/types/profile.ts. A damaged member counts as absent.
package metafields

import (
	"cmp"
	"encoding/json"
	"slices"

	"tokay/model"
)

// read returns the zero value for a member that is absent or of another type.
func read[Value any](p *model.Profile, key string) Value {
	var value, zero Value
	err := json.Unmarshal(p.Meta.Rest[key], &value)
	if err != nil {
		return zero
	}
	return value
}

// VisibleThreads returns the threads whose tracks the profile's writer wants shown at first, or none.
func VisibleThreads(p *model.Profile) []int { return threadsIn(p, "initialVisibleThreads") }

// SelectedThreads returns the threads on which the profile's writer wants it to open, or none.
func SelectedThreads(p *model.Profile) []int { return threadsIn(p, "initialSelectedThreads") }

// threadsIn returns those of a list of threads that the profile has, in order and once each.
func threadsIn(p *model.Profile, key string) []int {
	threads := read[[]int](p, key)
	threads = slices.DeleteFunc(threads, func(thread int) bool { return thread < 0 || thread >= len(p.Threads) })
	slices.Sort(threads)
	return slices.Compact(threads)
}

// KeepsThreadOrder reports whether the profile's writer wants the tracks in the order of the file.
func KeepsThreadOrder(p *model.Profile) bool { return read[bool](p, "keepProfileThreadOrder") }

// GramsPerKilowattHour returns the CO₂e of the electricity where the profile was recorded, or 0.
func GramsPerKilowattHour(p *model.Profile) float64 {
	return max(0, read[float64](p, "gramsOfCO2ePerKWh"))
}

// VisualMetrics is what Browsertime measured in a video of a page's load. A figure is 0 if it is absent.
// Those that are times count milliseconds from the start of the navigation.
type VisualMetrics struct {
	FirstVisualChange, LastVisualChange                    float64
	SpeedIndex, ContentfulSpeedIndex, PerceptualSpeedIndex float64
	VisualComplete85, VisualComplete95, VisualComplete99   float64

	VisualProgress, ContentfulSpeedIndexProgress, PerceptualSpeedIndexProgress []ProgressStep
}

// ProgressStep says how complete the page looked from some time on.
type ProgressStep struct {
	// Time is on the profile's axis. Browsertime sometimes writes none.
	Time    *float64 `json:"timestamp"`
	Percent float64  `json:"percent"`
}

// Visual returns a profile's visual metrics. Each step has a time, and the steps are in order.
func Visual(p *model.Profile) VisualMetrics {
	metrics := read[VisualMetrics](p, "visualMetrics")
	metrics.VisualProgress = timedSteps(metrics.VisualProgress)
	metrics.ContentfulSpeedIndexProgress = timedSteps(metrics.ContentfulSpeedIndexProgress)
	metrics.PerceptualSpeedIndexProgress = timedSteps(metrics.PerceptualSpeedIndexProgress)
	return metrics
}

func timedSteps(steps []ProgressStep) []ProgressStep {
	steps = slices.DeleteFunc(steps, func(step ProgressStep) bool { return step.Time == nil })
	slices.SortStableFunc(steps, func(a, b ProgressStep) int { return cmp.Compare(*a.Time, *b.Time) })
	return steps
}
