package dwarf

import "math"

// These keep time and memory in proportion to a file's size, however it is damaged. Each is
// far above what the largest real programs need. What lies past one is reported as damage.
const (
	// A section may expand to maxSectionSize, and beyond smallSection by at most maxRatio,
	// which is about all that deflate can reach. Real sections expand 3 to 20 times.
	maxSectionSize = min(16<<30, math.MaxInt)
	smallSection   = 16 << 20
	maxRatio       = 1100
	maxZstdWindow  = 128 << 20

	// maxPasses bounds how often the tables of a section are read over. Entries may share
	// a table, but unbounded sharing would let a small file cost quadratic time.
	maxPasses = 32

	maxUnits       = 1 << 20
	maxAbbrevs     = 1 << 24 // in all of a file's tables
	maxAttributes  = 255     // of one entry, where they may take no bytes at all
	maxSpans       = 1 << 22 // of one entry
	maxPaths       = 1 << 20 // of one line table
	maxInlineDepth = 1024
	maxLinks       = 16 // from a function to its name; real chains have up to three
	maxNesting     = 64 // of the namespaces, classes and blocks around a function
	maxLocalDepth  = 8  // of lambdas and local classes within each other

	// A string may have maxTextLength bytes, but what is over freeTextLength counts as a pass.
	maxTextLength  = 1 << 20
	freeTextLength = 4 << 10
	// A longer name of a member function goes without its scopes.
	maxQualifiedLength = 64 << 10
)
