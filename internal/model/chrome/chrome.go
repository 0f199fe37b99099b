// Package chrome reads the traces of Chrome, Node.js and other programs that write Google's "Trace Event Format",
// and V8's CPU profiles, which are defined by Profiler.Profile in the Chrome DevTools Protocol.
//
// Every event keeps its name. What Firefox records as one marker and Chrome as several events, such as a request
// or the load of a page, is also added under Firefox's name for it, so that the same views show both.
//
// The package reads the stream that it is given, and makes its profile with model.Builder.
package chrome

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// The values of model.Meta.Format.
const (
	TraceFormat      = "chrome"
	CPUProfileFormat = "cpuprofile"
)

// The first event's phase may lie far behind its arguments.
var eventArrayStart = regexp.MustCompile(`(?s)^\s*\[\s*\{(\s*"args"\s*:\s*\{|.*"ph"\s*:)`)

// SniffEventArray reports whether content that begins with head is a trace that is a bare array of events.
// The other forms are objects, and are known by their keys.
func SniffEventArray(head []byte) bool { return eventArrayStart.Match(head) }

// SniffNodes tells a CPU profile from other JSON that has the key "nodes".
func SniffNodes(head []byte) bool { return bytes.Contains(head, []byte(`"callFrame"`)) }

// ReadTrace reads a trace. With salvage, a file that was cut off gives the events before the cut.
func ReadTrace(content *unpack.Content, salvage bool) (*model.Profile, error) {
	t := newTrace(content.Budget())
	readErr := crash.Catch(func() error { return t.read(newStream(content, content.Budget())) })
	err := t.decoding.wait()
	if err != nil {
		return nil, err
	}
	if isFatal(readErr, salvage) {
		return nil, readErr
	}
	if readErr != nil {
		t.builder.Warn(fmt.Sprintf("%v; only the events before the cut are shown", readErr))
	}
	err = t.build()
	switch {
	case err != nil:
		return nil, err
	case len(t.builder.Profile().Threads) > 0:
		return t.builder.Finish()
	case readErr != nil:
		return nil, fmt.Errorf("%w, and no event in it is complete", readErr)
	}
	return nil, errors.New("the trace holds no event with a time")
}

// ReadCPUProfile reads a CPU profile as one thread. With salvage, a file that was cut off gives the samples
// whose times come before the cut.
func ReadCPUProfile(content *unpack.Content, salvage bool) (*model.Profile, error) {
	var recorded cpuProfile
	readErr := recorded.read(newStream(content, content.Budget()))
	if isFatal(readErr, salvage) {
		return nil, readErr
	}
	if readErr == nil && len(recorded.Samples) == 0 {
		return nil, fmt.Errorf("%w: its JSON has nodes, but no samples", unpack.ErrNotProfile)
	}
	builder := model.NewBuilder()
	if readErr != nil {
		complete := min(len(recorded.Samples), len(recorded.TimeDeltas))
		if complete == 0 {
			return nil, fmt.Errorf("%w, and no sample in it has its time", readErr)
		}
		recorded.Samples = recorded.Samples[:complete]
		recorded.TimeDeltas = recorded.TimeDeltas[:complete]
		builder.Warn(fmt.Sprintf("%v; only the samples before the cut are shown", readErr))
	}
	thread := model.NewThread("Main")
	thread.IsMain = true
	thread.ProcessName = "V8"
	err := addSamples(builder, &thread, []*cpuProfile{&recorded})
	if err != nil {
		return nil, err
	}
	builder.Profile().Meta = model.Meta{Format: CPUProfileFormat, Product: "V8", Interval: thread.Sampling.Tick}
	builder.AddThread(thread)
	return builder.Finish()
}

func isFatal(err error, salvage bool) bool {
	isSalvaged := salvage && errors.Is(err, unpack.ErrCutOff)
	return err != nil && !isSalvaged
}
