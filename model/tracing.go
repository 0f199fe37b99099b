package model

// Of what this file declares, Tokay shows only the traced values. The rest is kept so that an export loses none of it.

// TracedValues are the arguments that Firefox's JavaScript tracer has recorded for a thread.
// They can hold any of a page's data.
type TracedValues struct {
	Buffer string // in base64; Samples.Arguments holds offsets into it
	Shapes []byte // JSON that lists the property names of the objects in Buffer
}

// TracerEvent is one event of the JavaScript tracer of older versions of Firefox.
type TracerEvent struct {
	Name         string
	Start        float64 // in microseconds, on the profile's axis
	Duration     float64 // in microseconds; NaN if not recorded
	Line, Column float64 // NaN if not recorded
}

// Overhead is what the profiler measured of its own work in one process.
type Overhead struct {
	MainThread int       // index into Threads
	Time       []float64 // of each row
	// These are the microseconds that each part of taking a sample needed.
	Locking, MarkerCleaning, Counters, Threads []float64
	// Statistics is a JSON object, or nil.
	Statistics []byte
}
