// Package importing holds what the readers of other profilers' formats share: a model.Builder that keeps
// to the file's budget of memory, the units of perf's events, and a reader of lines.
//
// It knows no format, and opens no file.
package importing

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tokay/internal/model/intern"
	"tokay/internal/model/location"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// These limits hold for every format that uses this package. docs/importing.md states them.
const (
	MaxDepth   = 1_000_000
	MaxThreads = 200_000
	MaxEvents  = 10_000
)

// The errors for input past the limits.
var (
	ErrTooDeep        = unpack.OverLimit(MaxDepth, "frames in one stack")
	ErrTooManyThreads = unpack.OverLimit(MaxThreads, "threads")
	ErrTooManyEvents  = unpack.OverLimit(MaxEvents, "events")
)

// These estimate the memory that each thing takes, in bytes.
const (
	// RowMemory is that of a sample or a stack.
	RowMemory = 64
	// FrameMemory is that of a frame with its function, or of a library.
	FrameMemory = 500
	// ThreadMemory is that of a thread without its samples.
	ThreadMemory = 2000
)

// The categories of an imported profile. None is idle, because no format says which functions wait.
const (
	CategoryOther model.CategoryID = iota
	CategoryUser
	CategoryKernel
	CategoryJava
	CategoryJavaScript
)

var categories = []model.Category{
	CategoryOther:      {Name: "Other", Color: "grey"},
	CategoryUser:       {Name: "User", Color: "blue"},
	CategoryKernel:     {Name: "Kernel", Color: "orange"},
	CategoryJava:       {Name: "Java", Color: "green"},
	CategoryJavaScript: {Name: "JavaScript", Color: "yellow"},
}

// FirstOwnCategory is the ID of the first category that a reader gives to NativeCategories.
const FirstOwnCategory = CategoryKernel + 1

// NativeCategories returns Other, User and Kernel, followed by a reader's own.
func NativeCategories(own ...model.Category) []model.Category {
	return slices.Concat(categories[:FirstOwnCategory], own)
}

// Idle is the category of the thread that a CPU runs when it has nothing to do. A reader lists it only if that
// thread was sampled, because a profile that has it claims to tell waiting from running.
var Idle = model.Category{Name: "Idle", Color: "transparent"}

// IdleName is what Linux calls that thread.
const IdleName = "swapper"

// KernelPath is what perf and its relatives call the Linux kernel.
const KernelPath = "[kernel.kallsyms]"

// Builder is a model.Builder for a file that names its functions itself.
type Builder struct {
	*model.Builder
	budget  *unpack.Budget
	charged int
	funcs   map[model.Func]model.FuncID
}

// NewBuilder returns a builder of a profile with a model.Meta.Format.
func NewBuilder(format string, budget *unpack.Budget) *Builder {
	b := &Builder{Builder: model.NewBuilder(), budget: budget, funcs: map[model.Func]model.FuncID{}}
	b.SetCategories(categories)
	b.Profile().Meta.Format = format
	return b
}

// Charge spends the budget on the stacks, frames and libraries that were added since the last call,
// and on some more bytes of the reader's own.
func (b *Builder) Charge(bytes int) error {
	p := b.Profile()
	used := len(p.Stacks.Frame)*RowMemory + (len(p.Frames)+len(p.Libs))*FrameMemory
	bytes += used - b.charged
	b.charged = used
	return b.budget.Spend(bytes)
}

// LibAt returns the library of which only a path is known. The empty path is for code whose library is unknown.
func (b *Builder) LibAt(path string) model.LibID { return b.Lib(location.Lib(path)) }

// NamedFrame returns the frame of a native function that is at a line, or at 0 if that is unknown.
// Unlike in Firefox's formats, functions of one name stay apart if they are defined in different places.
func (b *Builder) NamedFrame(function model.Func, line int32, category model.CategoryID) model.FrameID {
	function.Kind = model.Native
	id := intern.Index(b.funcs, function, &b.Profile().Funcs, function)
	frame := FrameIn(category)
	frame.Line = line
	return b.FuncFrame(frame, id)
}

// UnnamedFrame returns the frame of an address that no binary could name.
func (b *Builder) UnnamedFrame(address uint64, category model.CategoryID) model.FrameID {
	function := model.Func{Name: "0x" + strconv.FormatUint(address, 16), Kind: model.Unnamed}
	return b.FuncFrame(FrameIn(category), b.Func(function))
}

// FrameIn returns a blank frame of a category.
func FrameIn(category model.CategoryID) model.Frame {
	frame := model.BlankFrame()
	frame.Category = category
	return frame
}

// Salvage returns the error with which reading ended, unless the file is cut off and the user wants
// the samples before the cut. Then the error becomes a warning.
func (b *Builder) Salvage(err error, wanted, hasSamples bool) error {
	switch {
	case !wanted || !errors.Is(err, unpack.ErrCutOff):
		return err
	case !hasSamples:
		return fmt.Errorf("%w, and no sample in it is complete", err)
	}
	b.Warn(err.Error() + "; only the samples before the cut are shown")
	return nil
}

// SetEvents records what the file measures, and which of that the samples hold.
func (b *Builder) SetEvents(events []model.Event, chosen int) {
	meta := &b.Profile().Meta
	meta.Events = events
	meta.Event = events[chosen].Name
}

// Finish is model.Builder's, but it first works out the interval, which none of these formats states.
func (b *Builder) Finish() (*model.Profile, error) {
	p := b.Profile()
	if !p.Meta.NoTimes {
		p.Meta.Interval = cmp.Or(p.Meta.Interval, UsualInterval(p.Threads))
	}
	for i := range p.Threads {
		thread := &p.Threads[i]
		// Without a name, a process would be taken for Firefox's parent process.
		if thread.ProcessName == "" && thread.PID != "" {
			thread.ProcessName = "Process " + thread.PID
		}
		thread.ProcessName = cmp.Or(thread.ProcessName, "Program")
	}
	return b.Builder.Finish()
}

// UsualInterval returns the median of the first samples' durations, or else of the gaps between them.
func UsualInterval(threads []model.Thread) float64 {
	const mostPerThread = 1000
	var intervals []float64
	for i := range threads {
		samples := &threads[i].Samples
		for row := range min(len(samples.Time), mostPerThread) {
			switch {
			case samples.Unit == model.UnitMilliseconds:
				intervals = append(intervals, samples.WeightOf(row))
			case row > 0:
				intervals = append(intervals, samples.Time[row]-samples.Time[row-1])
			}
		}
	}
	intervals = slices.DeleteFunc(intervals, func(ms float64) bool { return ms <= 0 })
	if len(intervals) == 0 {
		return 0
	}
	slices.Sort(intervals)
	return intervals[len(intervals)/2]
}

// Text returns a copy of some bytes in which all that is not UTF-8 is replaced.
func Text[T string | []byte](text T) string {
	return strings.ToValidUTF8(string(text), string(utf8.RuneError))
}

// LineNumber returns a file's line or column, or 0 if no source can have it.
func LineNumber(number int64) int32 {
	if number < 0 || number != int64(int32(number)) {
		return 0
	}
	return int32(number)
}
