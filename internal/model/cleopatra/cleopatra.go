// Package cleopatra reads the text format of Cleopatra, the Gecko profiler's first front end.
//
// The format is defined by Cleopatra's js/parserWorker.js. A file is one thread.
// The package reads the stream that it is given, and makes its profile with model.Builder.
package cleopatra

import (
	"errors"
	"math"
	"regexp"
	"slices"

	"tokay/internal/model/location"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// Format is the value of model.Meta.Format.
const Format = "cleopatra"

// interval is the time between samples that have none. The file does not state it.
const interval = 1

var firstSample = regexp.MustCompile(`^\s*(?:[a-z]-.*\n\s*)*s-`)

// Sniff reports whether content that begins with head is in this format.
func Sniff(head []byte) bool { return firstSample.Match(head) }

// Read reads a profile. With salvage, a file that was cut off gives the samples before the cut.
func Read(content *unpack.Content, salvage bool) (*model.Profile, error) {
	r := &reader{builder: model.NewBuilder(), budget: content.Budget(), frames: map[string]model.FrameID{}}
	err := Scan(content, r.addSample)
	if salvage && errors.Is(err, unpack.ErrCutOff) {
		r.builder.Warn(unpack.SalvageWarning(err, 1))
	} else if err != nil {
		return nil, err
	}
	r.builder.Profile().Meta = model.Meta{Format: Format, Interval: interval}
	r.builder.AddThread(r.thread())
	return r.builder.Finish()
}

type reader struct {
	builder *model.Builder
	budget  *unpack.Budget
	frames  map[string]model.FrameID // by location string
	samples model.Samples
	markers []marker
}

// marker takes its time from a sample.
type marker struct {
	name   string
	sample int
}

// These estimate the memory that each thing takes, in bytes.
const (
	rowMemory    = 80
	markerMemory = 240
	frameMemory  = 500
)

func (r *reader) addSample(sample *Sample) error {
	stacks := &r.builder.Profile().Stacks
	knownStacks := len(stacks.Frame)
	knownFrames := len(r.frames)
	for _, name := range sample.Markers {
		r.markers = append(r.markers, marker{name: name, sample: len(r.samples.Stack)})
	}
	stack := model.StackID(model.None)
	for _, text := range sample.Frames {
		stack = r.builder.Stack(stack, r.frame(text))
	}
	r.samples.Stack = append(r.samples.Stack, stack)
	r.samples.Time = append(r.samples.Time, sample.Time)
	r.samples.Responsiveness = append(r.samples.Responsiveness, float32(sample.Responsiveness))

	newRows := 1 + len(stacks.Frame) - knownStacks
	newFrames := len(r.frames) - knownFrames
	return r.budget.Spend(newRows*rowMemory + newFrames*frameMemory + len(sample.Markers)*markerMemory)
}

func (r *reader) frame(text string) model.FrameID {
	id, found := r.frames[text]
	if found {
		return id
	}
	parsed := location.Parse(text)
	location.GuessRelevance(&parsed.Func)
	if parsed.Func.Kind == model.Native {
		parsed.Func.Lib = r.builder.Lib(location.Lib(parsed.Lib))
	}
	frame := model.BlankFrame()
	frame.Line = parsed.Line
	id = r.builder.FuncFrame(frame, r.builder.Func(parsed.Func))
	r.frames[text] = id
	return id
}

func (r *reader) thread() model.Thread {
	thread := model.NewThread("Main")
	thread.IsMain = true
	thread.Samples = r.samples
	model.FillMissingTimes(thread.Samples.Time, interval)
	isRecorded := func(cell float32) bool { return !math.IsNaN(float64(cell)) }
	if !slices.ContainsFunc(thread.Samples.Responsiveness, isRecorded) {
		thread.Samples.Responsiveness = nil
	}
	var markers model.MarkerBuilder
	for _, m := range r.markers {
		markers.Add(model.MarkerRow{Name: m.name, Start: thread.Samples.Time[m.sample], Category: model.CategoryOther})
	}
	thread.Markers = markers.Markers()
	return thread
}
