package gecko

import "tokay/internal/model/unpack"

// The limits lie far above real use. docs/formats.md states them.
const (
	maxValue      = unpack.MaxValue
	maxDepth      = 1000 // levels of JSON nesting
	maxRows       = 200_000_000
	maxStacks     = 2_000_000_000
	maxColumns    = 32        // cells in a row of a raw table
	maxItems      = 2_000_000 // libraries, pages, counters and the like, together
	maxThreads    = 200_000   // threads and processes together
	maxCategories = 10_000
)

var errTooManyRows = unpack.OverLimit(maxRows, "rows in one table")
