package gecko

import (
	"fmt"

	"tokay/internal/model/cleopatra"
)

// The values of model.Meta.Format.
const (
	formatGecko     = "gecko"
	formatProcessed = "processed"
	formatCleopatra = cleopatra.Format
)

// The newest versions that the reader was written against.
const (
	newestGecko     = 36
	newestProcessed = 75
)

// era lists the differences between versions that the data's own shape does not show.
// All others are read by shape: a column that exists is used, and one that does not is null.
type era struct {
	kernelMappings       bool // "libs" has a line of the kernel's map list for each mapping
	wholeLocations       bool // a script function's name is still its whole location string
	lineInFileName       bool // a script with a column has "URL:LINE" for its file, and the column for its line
	unmarkedLabels       bool // labels do not say whether they are relevant for JavaScript
	hasSources           bool // location strings may point into the process's "sources"
	durations            bool // a column "duration" holds the weights
	uncategorizedMarkers bool // markers may have no category
	steppedBack          bool // callers' addresses are already one less than the return address
}

func eraOf(format string, version int) era {
	if format == formatProcessed {
		return era{
			wholeLocations: version < 4, unmarkedLabels: version < 17, lineInFileName: version < 18,
			uncategorizedMarkers: version < 24, durations: version < 29, steppedBack: version >= 38,
		}
	}
	return era{
		kernelMappings: version < 4, unmarkedLabels: version < 14, hasSources: version >= 32,
		uncategorizedMarkers: version < 16 && format == formatGecko,
	}
}

// tooNew describes a version that is newer than the reader, and is empty for any other.
func tooNew(format string, version int) string {
	newest := newestGecko
	if format == formatProcessed {
		newest = newestProcessed
	}
	if version <= newest {
		return ""
	}
	return fmt.Sprintf("the profile has %s version %d, and the newest that Tokay knows is %d", format, version, newest)
}

// flagBits says how a bit of a processed table's "flags" column stands for older columns.
type flagBits struct {
	booleans map[string]int // the column is the bit
	optional map[string]int // the column's cell is null unless the bit is set
}

var (
	frameFlags = flagBits{ // from processed 71
		booleans: map[string]int{"inlineDepth": 1},
		optional: map[string]int{
			"address": 2, "lib": 2, "category": 4, "subcategory": 4, "nativeSymbol": 8, "line": 16, "column": 32,
			"originalLocation": 64,
		},
	}
	funcFlags = flagBits{ // from processed 75
		booleans: map[string]int{"isJS": 1, "relevantForJS": 2},
		optional: map[string]int{
			"resource":         4,
			"source":           8,
			"lineNumber":       16,
			"columnNumber":     32,
			"originalLocation": 64,
		},
	}
)

// expand gives a table with flags the columns that one without has.
func (bits flagBits) expand(t *table) {
	flags, found := t.columns["flags"]
	if !found {
		return
	}
	isSet := func(row, bit int) bool { return int(position(flags.at(row)))&bit != 0 }
	for name, bit := range bits.booleans {
		cells := make([]float64, t.rows)
		for row := range cells {
			if isSet(row, bit) {
				cells[row] = 1
			}
		}
		t.columns[name] = column{numbers: cells}
	}
	for name, bit := range bits.optional {
		cells := t.columns[name].numbers
		for row := range cells {
			if !isSet(row, bit) {
				cells[row] = null
			}
		}
	}
}
