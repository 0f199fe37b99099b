package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"tokay/model"
)

// Nothing stands where a figure would be zero or is unknown.
const Nothing = "–"

var grouping = message.NewPrinter(language.English)

// Share returns a part of a whole from 0 to 1. Any part of nothing is 0.
func Share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// Percent spells a share with one decimal, as in "12.5%".
func Percent(share float64) string {
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}

// RoughPercent spells a share with no decimal. It never rounds a part up to the whole, or down to none.
func RoughPercent(share float64) string {
	if share > 0 && share < 1 {
		share = min(max(share, 0.01), 0.99)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Exact spells a value with every digit that it has, for CSV.
func Exact(value float64) string {
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Number spells a value with at most three decimals and no commas, so that a script can read it.
func Number(value float64) string {
	rounded := math.Round(value*1000) / 1000
	// A small negative value would otherwise be spelled "-0".
	return Exact(cmp.Or(rounded, 0))
}

// Count spells a whole number with commas between the thousands.
func Count(count int) string {
	return grouping.Sprint(count)
}

// Counted returns "1 library" or "2 libraries".
func Counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return Count(count) + " " + many
}

// Figure spells a value for people, with a decimal only where that tells something.
func Figure(value float64) string {
	switch {
	case value == 0:
		return Nothing
	case value == math.Trunc(value) || math.Abs(value) >= 1000:
		return grouping.Sprintf("%.0f", value)
	}
	return grouping.Sprintf("%.1f", value)
}

// Duration spells a time that is given in milliseconds, with a unit that suits its size.
func Duration(ms float64) string {
	size := math.Abs(ms)
	switch {
	case size >= 1000:
		return grouping.Sprintf("%.2f s", ms/1000)
	case size >= 100 || ms == math.Trunc(ms):
		return fmt.Sprintf("%.0f ms", ms)
	case size >= 1:
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%.3f ms", ms)
}

// Milliseconds spells a time for a column whose title has the unit. It has one decimal, so that the figures line up.
func Milliseconds(ms float64) string {
	const leastShown = 0.05
	switch {
	case ms == 0:
		return Nothing
	case ms > 0 && ms < leastShown:
		return "<0.1"
	}
	return grouping.Sprintf("%.1f", ms)
}

// Moment spells a time on a profile's clock as seconds from the profile's start.
// In a size profile it spells a position in bytes.
func Moment(p *model.Profile, time float64) string {
	if p.Meta.AxisInBytes {
		return Number(time-p.Meta.Start) + " B"
	}
	return fmt.Sprintf("%.3f s", (time-p.Meta.Start)/1000)
}

// ByteSize spells a size with three digits and a decimal unit.
func ByteSize(bytes float64) string {
	for _, unit := range []string{"B", "kB", "MB", "GB"} {
		if math.Abs(bytes) < 999.5 {
			return fmt.Sprintf("%.3g %s", bytes, unit)
		}
		bytes /= 1000
	}
	return fmt.Sprintf("%.1f TB", bytes)
}

// ShortCount spells a count in a narrow column. A large one keeps three digits, as in "1.25 G".
func ShortCount(count float64) string {
	const largestInFull = 99_999_999
	if math.Abs(count) <= largestInFull {
		return Figure(count)
	}
	return strings.TrimSuffix(ByteSize(count), "B")
}

// Weight spells a weight with its unit.
func Weight(value float64, unit model.WeightUnit) string {
	switch {
	case value == 0:
		return Nothing
	case unit == model.UnitBytes:
		return ByteSize(value)
	case unit == model.UnitMilliseconds:
		return Duration(value)
	case unit.IsCount() && value == 1:
		return "1 " + strings.TrimSuffix(unit.String(), "s")
	case unit.IsCount():
		return Figure(value) + " " + unit.String()
	case value == 1:
		return "1 sample"
	}
	return Figure(value) + " samples"
}
