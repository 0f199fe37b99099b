package pprof

import (
	"strings"

	"github.com/google/pprof/profile"

	"tokay/internal/model/importing"
	"tokay/model"
)

// ratio converts a value. Dividing by a whole number is exact more often than multiplying by its inverse.
type ratio struct{ times, over float64 }

// timeUnits convert to milliseconds, and sizeUnits to bytes. The keys have no plural s.
var (
	timeUnits = map[string]ratio{
		"nanosecond": {1, 1e6}, "ns": {1, 1e6}, "microsecond": {1, 1e3}, "us": {1, 1e3}, "µs": {1, 1e3},
		"millisecond": {1, 1}, "ms": {1, 1}, "second": {1e3, 1}, "sec": {1e3, 1}, "s": {1e3, 1},
		"minute": {60e3, 1}, "hour": {3600e3, 1},
	}
	sizeUnits = map[string]ratio{
		"byte": {1, 1}, "b": {1, 1}, "kilobyte": {1 << 10, 1}, "kb": {1 << 10, 1},
		"megabyte": {1 << 20, 1}, "mb": {1 << 20, 1}, "gigabyte": {1 << 30, 1}, "gb": {1 << 30, 1},
	}
)

// unitOf returns the unit of a sample type's weights, and how its values become such weights.
func unitOf(sampleType *profile.ValueType) (model.WeightUnit, ratio) {
	name := strings.ToLower(sampleType.Unit)
	for _, spelling := range []string{name, strings.TrimSuffix(name, "s")} {
		scale, isTime := timeUnits[spelling]
		if isTime {
			return model.UnitMilliseconds, scale
		}
		scale, isSize := sizeUnits[spelling]
		if isSize {
			return model.UnitBytes, scale
		}
	}
	if name != "count" && name != "" {
		return model.CountOf(importing.Text(name)), ratio{1, 1}
	}
	// The type says what is counted, as in "alloc_objects" and "goroutine".
	noun := sampleType.Type[strings.LastIndexByte(sampleType.Type, '_')+1:]
	if noun == "goroutine" {
		noun += "s"
	}
	if !strings.HasSuffix(noun, "s") {
		noun = "events"
	}
	return model.CountOf(importing.Text(noun)), ratio{1, 1}
}
