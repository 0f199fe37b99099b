package model

// Phase says which of a marker row's times count.
type Phase uint8

// The phases, numbered as profiles number them.
const (
	Instant       Phase = iota // Start only
	Interval                   // both
	IntervalStart              // Start only; closed by a later IntervalEnd of the same name
	IntervalEnd                // End only
)

// ScreenshotType is the type of a payload whose "url" indexes an image of a window in Strings.
const ScreenshotType = "CompositorScreenshot"

// Markers are one thread's marker rows as saved: unsorted, with starts and ends unpaired.
type Markers struct {
	Name       []int32 // index into Strings
	Start, End []float64
	Phase      []Phase
	Category   []CategoryID
	Type       []int32 // the payload's "type" as an index into Types, or None
	Payloads   Payloads
	Causes     []Cause // in order of Row
	// TID gives the thread that each row came from, if this thread was merged from several. Otherwise it is nil.
	TID []string

	Types []string
	// Strings is also what a payload's string-index fields point into.
	Strings []string
	// TimeShift must be added to the times inside Network and IPC payloads.
	TimeShift float64
}

// Len returns the number of rows.
func (m *Markers) Len() int { return len(m.Name) }

// Cause is the stack that a marker row carries, taken out of its payload.
type Cause struct {
	Row   int32
	Stack StackID
	Time  float64 // NaN if not recorded
	TID   string
}

// MarkerSchema says how to show the payloads of one type.
type MarkerSchema struct {
	Name                                 string
	Description                          string
	Display                              []string
	TooltipLabel, TableLabel, ChartLabel string
	Fields                               []MarkerField
	// Rest holds the schema's other fields as JSON, so that an export loses none.
	Rest map[string][]byte
}

// MarkerField is one key of a payload.
type MarkerField struct {
	Key, Label string
	Format     string        // such as "duration"; "table" has Columns
	Columns    []MarkerField // with Label and Format only
	Hidden     bool
	Private    []string // kinds of personal data in the value, such as "url"
}

// IndexesStrings reports whether the field's value is an index into Markers.Strings.
func (f *MarkerField) IndexesStrings() bool {
	return f.Format == "unique-string" || f.Format == "flow-id" || f.Format == "terminating-flow-id"
}
