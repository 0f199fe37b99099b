// Package simpleperf reads the reports of Android's simpleperf, as "simpleperf report-sample --protobuf"
// and Android Studio write them.
//
// The format is defined by cmd_report_sample.proto in simpleperf's source. A file is a magic word
// and a version, and then records that are protocol buffers, each after its size.
package simpleperf

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// Format is the value of model.Meta.Format.
const Format = "simpleperf"

// Sniff reports whether content that begins with head is in this format.
func Sniff(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Read reads the samples of one event, or of the first if event is empty. With salvage, a file that was
// cut off gives the samples before the cut. Their names come last in a file, so they may be lost.
func Read(content *unpack.Content, event string, salvage bool) (*model.Profile, error) {
	b := importing.NewBuilder(Format, content.Budget())
	r := &recording{builder: b, files: map[uint32]*file{}, byTID: map[int32]*thread{}, frameAt: map[frame]int32{}}
	err := r.readRecords(content)
	err = b.Salvage(err, salvage, r.samples > 0)
	if err != nil {
		return nil, err
	}
	events, sources := r.describeEvents()
	chosen, err := unpack.ChooseEvent(events, event, 0)
	if err != nil {
		return nil, err
	}
	b.SetEvents(events, chosen)
	r.describeRecording()
	for _, recorded := range r.threads {
		err = r.addSamplesOf(recorded, events[chosen], sources[chosen])
		if err != nil {
			return nil, err
		}
	}
	if len(b.Profile().Threads) == 0 {
		b.AddThread(model.NewThread("No samples"))
	}
	importing.NameProcesses(b.Profile().Threads)
	return b.Finish()
}

// describeEvents returns the recorded events, and after them those that can be worked out from them.
// For each it gives the index of the recorded event that has its samples.
func (r *recording) describeEvents() (events []model.Event, sources []int) {
	if len(r.events) == 0 {
		r.events = []string{"events"} // The first versions of simpleperf do not say which.
	}
	for index, name := range r.events {
		events = append(events, importing.PerfEvent(name))
		sources = append(sources, index)
	}
	events, cycles := importing.WithCPUTime(events)
	if cycles >= 0 {
		sources = append(sources, cycles)
	}
	hasSwitches := slices.ContainsFunc(r.threads, func(t *thread) bool { return len(t.switches) > 0 })
	if hasSwitches && slices.Contains(r.events, switchEvent) {
		events = append(events, model.Event{Name: offCPUEvent, Unit: model.UnitMilliseconds})
		sources = append(sources, slices.Index(r.events, switchEvent))
	}
	return events, sources
}

func (r *recording) describeRecording() {
	meta := &r.builder.Profile().Meta
	meta.StackWalk = true
	meta.Product = r.packageName
	meta.OSCPU = "Android"
	if r.androidSDK != "" {
		meta.OSCPU += ", API level " + r.androidSDK
	}
	if r.lost > 0 {
		r.builder.Warn(fmt.Sprintf("simpleperf lost %d samples while it recorded", r.lost))
	}
	if r.unfinished > 0 {
		r.builder.Warn(fmt.Sprintf("simpleperf could not unwind %d stacks to their roots", r.unfinished))
	}
}

// addSamplesOf adds a thread to the profile, unless it has no sample of the chosen event.
func (r *recording) addSamplesOf(recorded *thread, event model.Event, source int) error {
	out := model.NewThread(cmp.Or(recorded.name, fmt.Sprint("Thread ", recorded.tid)))
	out.TID = strconv.Itoa(int(recorded.tid))
	if recorded.pid != 0 {
		out.PID = strconv.Itoa(int(recorded.pid))
	}
	out.IsMain = out.PID == out.TID
	out.Samples.Unit = event.Unit

	var stacks []importing.PendingStack
	if event.Name == offCPUEvent {
		stacks = recorded.weighByWaits(&out, source)
	} else {
		stacks = recorded.weighByCounts(&out, source)
	}
	if len(stacks) == 0 {
		return nil
	}
	out.Samples.Stack = r.stacks.Resolve(r.builder, stacks, r.frameOf)
	r.builder.AddThread(out)
	return r.builder.Charge(0)
}

// weighByCounts gives a thread the times and the weights of one event's samples, and returns their stacks.
func (t *thread) weighByCounts(out *model.Thread, event int) []importing.PendingStack {
	var stacks []importing.PendingStack
	for _, s := range t.samples {
		if int(s.event) == event {
			stacks = append(stacks, s.stack)
			out.Samples.Time = append(out.Samples.Time, toMs(s.ns))
			out.Samples.Weight = append(out.Samples.Weight, float64(s.count))
		}
	}
	switch out.Samples.Unit {
	case model.UnitMilliseconds:
		importing.WeighByClock(out)
	case model.UnitSamples:
		out.Samples.Weight = nil
	}
	return stacks
}

func toMs(ns uint64) float64 { return float64(ns) / importing.NanosecondsPerMs }

// javaExtensions are those of the files from which Android runs Java and Kotlin.
var javaExtensions = []string{".jar", ".dex", ".odex", ".vdex", ".oat"}

func (r *recording) frameOf(index int32) model.FrameID {
	entry := r.frames[index]
	in := cmp.Or(r.files[entry.file], &file{})
	category := importing.CategoryUser
	switch {
	case strings.HasPrefix(in.path, "[kernel") || path.Ext(in.path) == ".ko":
		category = importing.CategoryKernel
	case entry.isJava || slices.Contains(javaExtensions, path.Ext(in.path)):
		category = importing.CategoryJava
	}
	b := r.builder
	switch {
	case entry.symbol >= 0 && int(entry.symbol) < len(in.symbols):
		return b.NamedFrame(model.Func{Name: in.symbols[entry.symbol], Lib: b.LibAt(in.path)}, 0, category)
	case strings.HasPrefix(in.path, "/") && category == importing.CategoryUser:
		address := model.Address{Value: entry.address, Space: model.RelativeOrLinked, Return: entry.isCaller}
		return b.AddressFrame(importing.FrameIn(category), b.LibAt(in.path), address)
	}
	return b.UnnamedFrame(entry.address, category)
}
