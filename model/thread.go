package model

// Thread is everything recorded on one thread.
type Thread struct {
	Name, ProcessName, ProcessType string
	PID, TID                       string
	IsMain                         bool
	Site                           string // the eTLD+1 that an isolated content process serves
	Private                        bool   // its process serves only private windows

	// Lifetimes on the profile's axis. An end is +Inf if it came after the recording's.
	Start, End               float64
	ProcessStart, ProcessEnd float64
	Paused                   []PausedRange

	// Sampling says how Samples were taken, if the file or its reader knows. It is inferred if its Tick is 0.
	Sampling Sampling

	Samples           Samples
	JSAllocations     Samples
	NativeAllocations Samples
	Markers           Markers
}

// PausedRange is a span in which the profiler took no samples. An unknown bound is infinite.
type PausedRange struct {
	Start, End float64
	Reason     string
}

// WeightUnit is what a sample's weight counts, spelled as processed profiles spell it.
type WeightUnit string

// The units of weight.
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
}
