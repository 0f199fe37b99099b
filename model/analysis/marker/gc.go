package marker

import (
	"cmp"
	"slices"
	"strings"

	"tokay/model/internal/rawjson"
)

// This file words the statistics of Firefox's garbage collector, which no schema describes.

// gcKeys has, by the type of a payload, the key of its statistics.
var gcKeys = map[string]string{"GCMajor": "timings", "GCSlice": "timings", "GCMinor": "nursery"}

// Summary returns a marker's details for people to read. These are its Fields, except that a garbage collection
// has its reason, sizes and longest phases with their units.
func (x *Index) Summary(m Marker) []Field {
	summary := x.gcSummary(&m)
	if summary != nil {
		return summary
	}
	return x.Fields(m)
}

// gcSummary returns nil for any other marker, and for a collection without statistics.
func (x *Index) gcSummary(m *Marker) []Field {
	key, isGC := gcKeys[x.schemaOf(m).Name]
	if !isGC {
		return nil
	}
	stats := gcStatistics(x.value(m, key))
	var summary []Field
	add := func(key, label, value string) {
		if value != "" {
			summary = append(summary, Field{key, label, value})
		}
	}
	add("reason", "Reason", stats.text("reason"))
	add("status", "Status", stats.textExcept("status", "complete", "completed"))
	add("budget", "Budget", stats.text("budget"))
	add("heap", "Heap", joinBoth(stats.size("allocated_bytes"), " → ", stats.size("post_heap_size")))
	add("survived", "Survived", joinBoth(stats.size("bytes_tenured"), " of ", stats.size("bytes_used")))
	add("pause", "Pause", stats.number("pause", formatDuration))
	add("pauses", "All pauses", stats.number("total_time", formatDuration))
	add("longestPause", "Longest pause", stats.number("max_pause", formatDuration))
	add("notIncremental", "Not incremental", stats.textExcept("nonincremental_reason", "None"))
	add("states", "State", joinBoth(stats.text("initial_state"), " → ", stats.text("final_state")))
	add("trigger", "Trigger", joinBoth(stats.size("trigger_amount"), ", of a limit of ", stats.size("trigger_threshold")))
	add("mallocHeap", "Malloc heap",
		joinBoth(stats.size("pre_malloc_heap_size"), " → ", stats.size("post_malloc_heap_size")))
	add("nursery", "Nursery", joinBoth(stats.size("cur_capacity"), " → ", stats.size("new_capacity")))
	add("cells", "Cells survived", joinBoth(stats.count("cells_tenured"), " of ", stats.count("cells_allocated_nursery")))
	add("slices", "Slices", stats.count("slices"))
	add("zones", "Zones", joinBoth(stats.count("zones_collected"), " of ", stats.count("total_zones")))
	add("minorGCs", "Minor GCs", stats.count("minor_gcs"))
	add("pageFaults", "Page faults", stats.count("page_faults"))
	for _, phase := range stats.longestPhases() {
		add("phase."+phase.name, "Phase", formatDuration(phase.ms)+" in "+phase.name)
	}
	return summary
}

// joinBoth returns the first text, followed by the second if there are both.
func joinBoth(first, between, second string) string {
	if first == "" || second == "" {
		return first
	}
	return first + between + second
}

// gcStatistics is a JSON object. Its methods return "" for what it lacks.
type gcStatistics []byte

func (s gcStatistics) text(key string) string  { return rawjson.Text(rawjson.Get(s, key)) }
func (s gcStatistics) size(key string) string  { return s.number(key, formatBytes) }
func (s gcStatistics) count(key string) string { return s.number(key, formatInteger) }

func (s gcStatistics) textExcept(key string, usual ...string) string {
	text := s.text(key)
	if slices.Contains(usual, text) {
		return ""
	}
	return text
}

func (s gcStatistics) number(key string, format func(float64) string) string {
	number, isNumber := rawjson.Number(rawjson.Get(s, key))
	if !isNumber {
		return ""
	}
	return format(number)
}

type gcPhase struct {
	name string
	ms   float64
}

// longestPhases goes by each phase's own time. A name is a path, and "mark" includes the time of "mark.mark_roots".
func (s gcStatistics) longestPhases() []gcPhase {
	const most, shortestMs = 6, 0.001
	// A raw profile has milliseconds under "times" or "totals", and all else is in microseconds.
	times := rawjson.Get(s, "phase_times")
	msPerUnit := 0.001
	for _, key := range []string{"times", "totals"} {
		if times == nil {
			times = rawjson.Get(s, key)
			msPerUnit = 1
		}
	}
	var phases []gcPhase
	inChildren := map[string]float64{}
	for key, value := range rawjson.Members(times) {
		time, isNumber := rawjson.Number(value)
		phase := gcPhase{string(key), time * msPerUnit}
		if isNumber && phase.name != "Total" {
			phases = append(phases, phase)
			parent := phase.name[:max(0, strings.LastIndexByte(phase.name, '.'))]
			inChildren[parent] += phase.ms
		}
	}
	for i := range phases {
		phases[i].ms -= inChildren[phases[i].name]
	}
	phases = slices.DeleteFunc(phases, func(phase gcPhase) bool { return phase.ms < shortestMs })
	slices.SortStableFunc(phases, func(a, b gcPhase) int { return cmp.Compare(b.ms, a.ms) })
	return phases[:min(most, len(phases))]
}

// gcLabel returns the text of a collection for the table or the chart, or "".
func (x *Index) gcLabel(m *Marker, place Place) string {
	var details []detail
	for _, field := range x.gcSummary(m) {
		details = append(details, detail{Field: field})
	}
	return labelFromDetails(details, place)
}
