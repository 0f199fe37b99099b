package model

// Thread is everything recorded on one thread.
type Thread struct {
	Name, ProcessName, ProcessType string
	PID, TID                       string
	IsMain                         bool
	Site                           string // the eTLD+1 that an isolated content process serves
	Private                        bool   // its process serves only private windows
	UserContextID                  uint64 // the container that its process serves, or 0
	ShowsMarkers                   bool   // its writer wants its markers drawn in its track
	// Windows are the innerWindowIDs that the file lists for the thread. Its frames and markers may add others.
	Windows []uint64

	// Lifetimes on the profile's axis. An end is +Inf if it came after the recording's.
	Start, End               float64
	ProcessStart, ProcessEnd float64
	Paused                   []PausedRange

	// Sampling says how Samples were taken, if the file or its reader knows. It is inferred if its Tick is 0.
	Sampling Sampling
	// OffCPU comes from the scheduler's switch events, in order and apart. It is nil if none were recorded, and
	// empty if the thread never left the CPU. Only time that a sample covers is counted, so a reader whose profiler
	// samples running threads alone must also add a sample for each span.
	OffCPU []OffCPUSpan

	Samples           Samples
	JSAllocations     Samples
	NativeAllocations Samples
	Markers           Markers

	TracedValues TracedValues
	TracerEvents []TracerEvent
	IsTracer     bool // the thread was made from another one's TracerEvents
}

// PausedRange is a span in which the profiler took no samples. An unknown bound is infinite.
type PausedRange struct {
	Start, End float64
	Reason     string
}

// WeightUnit is what a sample's weight counts, spelled as processed profiles spell it.
type WeightUnit string

// The units of weight. CountOf makes the others.
const (
	UnitSamples      WeightUnit = "samples"
	UnitMilliseconds WeightUnit = "tracing-ms"
	UnitBytes        WeightUnit = "bytes"
)

// Samples are stacks in order of time. Optional columns are nil, and NaN marks an absent cell.
type Samples struct {
	Stack      []StackID // None where no stack was taken
	Time       []float64
	Weight     []float64 // nil if every sample weighs 1
	Unit       WeightUnit
	CPU        []float64 // use since the previous sample, in Meta.CPUUnit
	EventDelay []float32
	// Responsiveness is what older recordings have in place of EventDelay.
	Responsiveness []float32
	// Arguments holds an offset into the thread's TracedValues, or a negative code of the tracer.
	Arguments []float64

	// Address and AllocatingThread pair a native allocation with the row that frees it.
	Address, AllocatingThread []float64
}

// WeightOf returns the weight of one row.
func (s *Samples) WeightOf(row int) float64 {
	if s.Weight == nil {
		return 1
	}
	return s.Weight[row]
}

// Counter is a quantity of one process over time, such as its memory.
type Counter struct {
	Name, Category, Description string
	PID                         string
	MainThread                  int // index into Threads
	Time                        []float64
	Count                       []float64 // change since the previous row
	Operations                  []float64 // nil if not recorded

	// Display is JSON that tells the Firefox Profiler how to draw the counter, or nil. Older files give only a Color.
	Display []byte
	Color   string
}
