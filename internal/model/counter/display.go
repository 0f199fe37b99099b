// Package counter says how a profile's counters want to be shown, and sums them over any range of time.
//
// A counter describes itself in the "display" of the processed format, which is CounterDisplayConfig in the
// Firefox Profiler's src/types/profile.ts. The package is the lowest that knows those words.
package counter

import (
	"cmp"
	"encoding/json"
	"slices"

	"tokay/model"
	"tokay/model/analysis/marker"
)

// The units that have a meaning. A counter may name any other, which is then shown as it is.
const (
	Bytes         = "bytes"
	PicowattHours = "pWh"
	Percent       = "percent"
)

// maxRows is how many rows of a tooltip are kept.
const maxRows = 16

// Display says how to show a counter.
type Display struct {
	Label string `json:"label"`
	Unit  string `json:"unit"`
	Color string `json:"color"`
	// Markers chooses the markers of the process's main thread that the track shows. It may be empty.
	Markers marker.Place `json:"markerSchemaLocation"`
	// SortWeight is lower for a track that lies higher.
	SortWeight float64 `json:"sortWeight"`
	// Rows is empty unless the counter has a tooltip of its own.
	Rows []Row `json:"tooltipRows"`
}

// Row is one line of a tooltip.
type Row struct {
	Label string `json:"label"`
	// LabelKey is set in the rows that the Firefox Profiler gives to Firefox's own counters.
	LabelKey string `json:"labelKey"`
	// Source names the figure, such as "rate" or "selection-total".
	Source         string `json:"source"`
	Format         Format `json:"format"`
	NeedsSelection bool   `json:"requiresPreviewSelection"`
}

// Format says how to spell a row's figure.
type Format struct {
	// Unit is "bytes", "bytes-per-second", "percent" or "number".
	Unit string `json:"unit"`
	// Carbon is "per-byte", "per-watthour" or empty.
	Carbon string `json:"co2"`
	// Scale is "power", "energy" or empty. It outranks Unit.
	Scale string `json:"scale"`
}

// DisplayOf returns what a counter says of itself. Its category decides what it leaves out or has damaged.
func DisplayOf(c *model.Counter) Display {
	usual := usualDisplay(c)
	usual.Color = cmp.Or(c.Color, usual.Color)
	display := usual
	err := json.Unmarshal(c.Display, &display)
	if err != nil {
		return usual
	}
	display.Label = cmp.Or(display.Label, usual.Label)
	display.Color = cmp.Or(display.Color, usual.Color)

	// The stock rows are left out, so that a recording reads the same before and after it was processed.
	rows := slices.DeleteFunc(display.Rows, func(row Row) bool { return row.Source == "" })
	display.Rows = nil
	if slices.ContainsFunc(rows, func(row Row) bool { return row.LabelKey == "" }) {
		display.Rows = rows[:min(len(rows), maxRows)]
	}
	return display
}

func usualDisplay(c *model.Counter) Display {
	switch c.Category {
	case "Bandwidth":
		return Display{Label: "Bandwidth", Unit: Bytes, Color: "blue", SortWeight: 10}
	case "Memory":
		return Display{Label: "Memory", Unit: Bytes, Color: "orange", SortWeight: 20, Markers: marker.InMemoryTrack}
	case "power":
		return Display{Label: c.Name, Unit: PicowattHours, Color: "green", SortWeight: 30}
	}
	if IsProcessCPU(c) {
		return Display{Label: "Process CPU", Unit: Percent, Color: "blue", SortWeight: 40}
	}
	return Display{Label: c.Name, Color: "blue", SortWeight: 50}
}

// IsProcessCPU reports whether a counter is Firefox's count of the CPU that a whole process used.
func IsProcessCPU(c *model.Counter) bool { return c.Category == "CPU" && c.Name == "processCPU" }
