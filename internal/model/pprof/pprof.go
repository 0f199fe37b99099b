// Package pprof reads the protocol buffers of pprof, which Go's runtime and many other profilers write.
//
// The format is defined by proto/profile.proto in github.com/google/pprof, whose package decodes it.
// A file has no times. It has no threads either, so its samples' labels take their place.
package pprof

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/google/pprof/profile"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// Format is the value of model.Meta.Format.
const Format = "pprof"

// Read reads the values of one sample type. If event is empty, that is the file's default, or else its last.
// With salvage, a file that was cut off gives the samples before the cut, if all that they refer to is there too.
func Read(content *unpack.Content, event string, salvage bool) (*model.Profile, error) {
	b := importing.NewBuilder(Format, content.Budget())
	decoded, err := decode(content, b, salvage)
	if err != nil {
		return nil, err
	}
	events := make([]model.Event, len(decoded.SampleType))
	for i, sampleType := range decoded.SampleType {
		unit, _ := unitOf(sampleType)
		events[i] = model.Event{Name: importing.Text(sampleType.Type), Unit: unit}
	}
	usual := slices.IndexFunc(events, func(event model.Event) bool { return event.Name == decoded.DefaultSampleType })
	if usual < 0 {
		usual = len(events) - 1
	}
	chosen, err := unpack.ChooseEvent(events, event, usual)
	if err != nil {
		return nil, err
	}
	b.SetEvents(events, chosen)
	meta := &b.Profile().Meta
	meta.NoTimes = true
	meta.StackWalk = true
	meta.StartTime = float64(decoded.TimeNanos) / importing.NanosecondsPerMs
	dropFrames(b, decoded)
	err = addSamples(b, decoded, chosen)
	if err != nil {
		return nil, err
	}
	return b.Finish()
}

// decode holds the whole file, because any part of it may refer to any other.
func decode(content *unpack.Content, b *importing.Builder, salvage bool) (*profile.Profile, error) {
	data, readErr := content.ReadAll()
	if readErr != nil && !errors.Is(readErr, unpack.ErrCutOff) {
		return nil, readErr
	}
	size, memory, err := measure(data)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		readErr = unpack.At(int64(len(data)), unpack.ErrCutOff)
	case err != nil:
		return nil, unpack.At(int64(size), errors.New("the pprof profile is damaged: no field begins here"))
	}
	if readErr != nil && !salvage {
		return nil, readErr
	}
	err = b.Charge(memory)
	if err != nil {
		return nil, err
	}
	decoded, err := parse(data[:size])
	switch {
	case err != nil && readErr != nil:
		return nil, fmt.Errorf("%w, and the names of its samples came after the cut", readErr)
	case err != nil:
		return nil, fmt.Errorf("the pprof profile is damaged or incomplete: %w", err)
	}
	return decoded, b.Salvage(readErr, salvage, len(decoded.Sample) > 0)
}

func parse(data []byte) (*profile.Profile, error) {
	decoded, err := profile.ParseUncompressed(data)
	switch {
	case err != nil:
		return nil, err
	case len(decoded.SampleType) == 0:
		return nil, errors.New("it has no sample type")
	case len(decoded.SampleType) > importing.MaxEvents:
		return nil, importing.ErrTooManyEvents
	}
	return decoded, decoded.CheckValid()
}

// measure returns the size of the fields that are complete, and estimates the memory that decoding them takes.
func measure(data []byte) (size, memory int, err error) {
	const memoryPerByte, memoryPerMessage, memoryPerPart = 8, 160, 48
	size, err = importing.EachField(data, func(field importing.Field) {
		memory += memoryPerMessage + len(field.Bytes)*memoryPerByte
		if field.ID > functionField {
			return
		}
		_, _ = importing.EachField(field.Bytes, func(part importing.Field) { // Decoding reports any error.
			if part.Bytes != nil {
				memory += memoryPerPart
			}
		})
	})
	return size, memory, err
}

// waitingTypes measure only time in which a thread did not run, as Go's block and mutex profiles do.
var waitingTypes = []string{"delay", "off_cpu", "off-cpu"}

func addSamples(b *importing.Builder, decoded *profile.Profile, column int) error {
	unit, scale := unitOf(decoded.SampleType[column])
	samples := slices.DeleteFunc(decoded.Sample, func(sample *profile.Sample) bool { return sample.Value[column] == 0 })
	threads := newThreadTable(b, samples)
	frames := newFrameTable(b)
	for _, sample := range samples {
		stack, err := frames.stackOf(sample)
		if err != nil {
			return err
		}
		own := &threads.of(sample).Samples
		own.Stack = append(own.Stack, stack)
		own.Weight = append(own.Weight, float64(sample.Value[column])*scale.times/scale.over)
		err = b.Charge(importing.RowMemory)
		if err != nil {
			return err
		}
	}
	for _, thread := range threads.all() {
		thread.Samples.Unit = unit
		if slices.Contains(waitingTypes, decoded.SampleType[column].Type) {
			thread.OffCPU = []model.OffCPUSpan{{Start: 0, End: math.MaxFloat64}}
		}
		b.AddThread(*thread)
	}
	return nil
}
