package model

import (
	"math"
	"strings"
	"unicode"
)

// Event is one of the things that another profiler's file measures, such as "cpu-clock" or "alloc_space".
type Event struct {
	Name string
	Unit WeightUnit // of its samples' weights
}

const (
	countPrefix = "count:"
	longestNoun = 40 // in letters
)

// CountOf returns the unit of weights that count something other than time or bytes. The noun is a
// plural, such as "cycles" or "objects". It may come from a file: only its start is kept, without odd characters.
//
// CountOf("samples") differs from UnitSamples, because nothing says how long such a sample lasts.
func CountOf(noun string) WeightUnit {
	var kept []rune
	for _, letter := range strings.TrimSpace(noun) {
		isPlain := unicode.IsLetter(letter) || unicode.IsDigit(letter) || strings.ContainsRune(" -_:./", letter)
		if isPlain && len(kept) < longestNoun {
			kept = append(kept, letter)
		}
	}
	if len(kept) == 0 {
		return countPrefix + "events"
	}
	return WeightUnit(countPrefix + string(kept))
}

// IsCount reports whether the unit comes from CountOf.
func (u WeightUnit) IsCount() bool { return strings.HasPrefix(string(u), countPrefix) }

// IsTime reports whether weights in the unit stand for time. The empty unit is UnitSamples.
func (u WeightUnit) IsTime() bool { return u != UnitBytes && !u.IsCount() }

// String returns the noun of a unit that comes from CountOf, and any other unit as it is.
func (u WeightUnit) String() string { return strings.TrimPrefix(string(u), countPrefix) }

// IsImported reports whether the profile was read from a format that is not one of Firefox's.
func (m *Meta) IsImported() bool {
	return m.Format != "gecko" && m.Format != "processed" && m.Format != "cleopatra"
}

// layEndToEnd gives times to samples that were recorded without any. Each starts where the one before it ends.
func (t *Thread) layEndToEnd() {
	samples := &t.Samples
	t.Sampling = Sampling{Tick: 1, StampedAtStart: true}
	samples.Time = make([]float64, len(samples.Stack))
	for row := 1; row < len(samples.Time); row++ {
		length := 1.0
		if samples.Unit == UnitMilliseconds && row <= len(samples.Weight) {
			length = min(math.Abs(samples.Weight[row-1]), longestSpanMs)
		}
		samples.Time[row] = samples.Time[row-1] + length
	}
}
