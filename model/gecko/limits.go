package gecko

import "fmt"

// The limits lie far above real use. docs/formats.md states them.
const (
	maxText       = 64 << 30  // bytes of a profile after decompression
	maxHeld       = 4 << 30   // bytes of a zip, a JSLB file or a sidecar, which are read whole
	maxValue      = 256 << 20 // bytes of one string or marker payload
	maxWrappings  = 4         // layers of gzip and zip
	maxDepth      = 1000      // levels of JSON nesting
	maxRows       = 200_000_000
	maxStacks     = 2_000_000_000
	maxColumns    = 32        // cells in a row of a raw table
	maxItems      = 2_000_000 // libraries, pages, counters and the like, together
	maxThreads    = 200_000   // threads and processes together
	maxCategories = 10_000

	// In the first versions each sample lists its frames, and a row costs far more memory.
	maxListedFrames = 1_000_000 // in one sample
	maxListedRows   = 2_000_000 // samples or markers in one thread

	// Real profiles inflate 5 to 40 times. Past freeText bytes, maxExpansion stops a
	// decompression bomb long before maxText would.
	maxExpansion = 300
	freeText     = 64 << 20
)

var errTooManyRows = overLimit(maxRows, "rows in one table")

func overLimit(limit int64, what string) error {
	return fmt.Errorf("over the limit of %d %s", limit, what)
}
