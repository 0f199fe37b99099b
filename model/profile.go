// Package model holds a recording (Profile) and the layer of names over it (Symbols).
// Neither changes once built, so both are shared between goroutines without locks.
//
// The reader of a file format makes a Profile with a Builder. This package knows no format and opens no file.
package model

// Each of a Profile's tables has its own type of index, so that mixing them up is a compile error.
type (
	// LibID indexes Profile.Libs.
	LibID int32
	// FuncID indexes Profile.Funcs.
	FuncID int32
	// FrameID indexes Profile.Frames.
	FrameID int32
	// StackID indexes the columns of Profile.Stacks.
	StackID int32
	// CategoryID indexes Profile.Categories.
	CategoryID int16
)

// None is the value of any index that points nowhere.
const None = -1

// Profile is one recording: every process and thread on one time axis, in milliseconds.
// Nothing in it depends on the version of the file that it came from.
type Profile struct {
	Meta       Meta
	Categories []Category
	Libs       []Lib
	Funcs      []Func
	Frames     []Frame
	Stacks     Stacks
	Threads    []Thread
	Counters   []Counter
	Schemas    []MarkerSchema
	Pages      []Page
	Sources    []Source // only those of which more is known than the name
	Originals  Originals
	Overheads  []Overhead
	Warnings   []string // what the user should know about how the file was read
}

// Meta describes the recording. Any of it may be absent.
type Meta struct {
	// Format is "gecko", "processed" or "cleopatra", or else names another profiler's format, such as "pprof".
	Format  string
	Version int // 0 if the format has none

	// Events lists what an imported file measures. The samples are those of the one that Event names.
	Events []Event
	Event  string
	// NoTimes is set if the file does not say when its samples were taken. Their times then only keep them in order.
	NoTimes bool

	Interval   float64 // between samples
	StartTime  float64 // time 0, meant to be in ms since 1970; see Profile.Date
	Start, End float64 // the span of the recording on the time axis
	// AxisInBytes is set in a size profile. All its times are positions in a file, and Interval is a size.
	AxisInBytes bool

	Product, BuildID, Channel string
	Platform, OSCPU, ABI, CPU string
	PhysicalCPUs, LogicalCPUs int
	Features, ThreadFilters   []string
	Extensions                []Extension

	// StackBytes is the most that a sample saved of its stack for Tokay to unwind, or 0 if none saved any.
	StackBytes int

	StackWalk      bool
	NamedInFirefox bool   // Firefox named the native frames itself while it recorded
	CPUUnit        string // of Samples.CPU: "ns", "µs" or "variable CPU cycles"

	// Rest holds the file's other meta fields as JSON, so that an export loses none.
	Rest map[string][]byte
}

// Extension is an add-on that was installed during the recording.
type Extension struct{ ID, Name, BaseURL string }

// Page is a document that was loaded during the recording.
type Page struct {
	TabID, InnerWindowID, EmbedderInnerWindowID uint64
	URL                                         string
	Private                                     bool
	Favicon                                     string // a data: URL, or empty
}

// Category groups frames and markers. Every profile has a grey one, and every category a subcategory.
type Category struct {
	Name          string
	Color         string // a CSS-like name from an open set
	Subcategories []string
}

// Idle reports whether time in the category is spent waiting.
func (c *Category) Idle() bool { return c.Color == "transparent" }

// DefaultCategory is the category of a root frame that names none.
func (p *Profile) DefaultCategory() CategoryID {
	for id := range p.Categories {
		if p.Categories[id].Color == "grey" {
			return CategoryID(id)
		}
	}
	return 0
}

// FuncKind says what a function's name stands for.
type FuncKind uint8

// The kinds of function.
const (
	Label   FuncKind = iota // a marker on the stack, such as "(root)"
	Script                  // JavaScript or WebAssembly
	Native                  // machine code with a name
	Unnamed                 // machine code known only by its address, such as JIT code
)

// Func is a function that the recording names without the help of a library's address.
type Func struct {
	Name          string
	Kind          FuncKind
	RelevantForJS bool   // a label that the JavaScript filter keeps
	Lib           LibID  // of a Native function, else None
	File          string // a script's URL or a source path
	SourceID      string // tells apart scripts that share a URL
	Line, Column  int32  // where the function starts; 0 if unknown
}

// Frame is either a recorded function or an address in a library. Inlined calls are
// not frames: they belong to the names of an address.
type Frame struct {
	Func          FuncID // None for an address in a library
	Lib           LibID  // None for a recorded function
	Address       int32  // index into Libs[Lib].Addresses
	Line, Column  int32  // being executed; 0 if unknown
	Category      CategoryID
	Subcategory   int16
	InnerWindowID uint64
}

// Stacks is a prefix tree in columns. Parent[i] < i, so one forward loop replaces recursion.
// Equal stacks may appear more than once. A frame whose Category is None takes its caller's.
type Stacks struct {
	Parent []StackID // None at a root
	Frame  []FrameID
}
