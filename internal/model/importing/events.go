package importing

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tokay/model"
)

// NanosecondsPerMs converts the times of perf and its relatives.
const NanosecondsPerMs = 1e6

// PerfEvent describes one of Linux's perf events, whose samples weigh their periods.
// The period of a clock is in nanoseconds, so the reader must convert it.
func PerfEvent(name string) model.Event {
	bare := bareEventName(name)
	switch {
	case bare == "cpu-clock" || bare == "task-clock":
		return model.Event{Name: name, Unit: model.UnitMilliseconds}
	case bare == "cpu-cycles":
		return model.Event{Name: name, Unit: model.CountOf("cycles")}
	case strings.HasSuffix(bare, "s"):
		return model.Event{Name: name, Unit: model.CountOf(bare)}
	}
	return model.Event{Name: name, Unit: model.CountOf("events")}
}

// bareEventName takes off the modifiers of "cycles:u", the terms of "cycles/freq=99/", and the
// counting unit of "cpu_core/cycles/".
func bareEventName(name string) string {
	first, rest, hasSlash := strings.Cut(name, "/")
	inside, _, _ := strings.Cut(rest, "/")
	inside, _, _ = strings.Cut(inside, ",")
	isUnit := first == "cpu" || strings.HasPrefix(first, "cpu_") || strings.HasPrefix(first, "armv")
	if hasSlash && isUnit {
		first = inside
	}
	bare, modifiers, _ := strings.Cut(first, ":")
	if strings.Trim(modifiers, "ukhIGHpPSDWebR") != "" {
		return "" // a tracepoint, such as "syscalls:sys_enter_read"
	}
	return bare
}

var (
	// coreEvent matches "cpu_atom/cycles/P".
	coreEvent = regexp.MustCompile(`^(?:cpu_(?:core|atom|lowpower)|armv\d\w+|apple_\w+)/([\w.-]+)(?::(\w+))?/(\w*)$`)
	// eventTerms matches "context-switches/period=1/u".
	eventTerms = regexp.MustCompile(`^([^/]+)/(?:(?:period|freq|call-graph|stack-size|max-stack)=\w+,?)+/(\w*)$`)
)

// WithoutCoreKind turns "cpu_atom/cycles/P" into "cycles:P". perf records an event once for each kind of core,
// and only all of them together show what a program did.
func WithoutCoreKind(event string) string { return nameAndModifiers(coreEvent, event) }

// WithoutTerms leaves out how an event was sampled, and so turns "cycles/freq=99/u" into "cycles:u".
func WithoutTerms(event string) string { return nameAndModifiers(eventTerms, event) }

// nameAndModifiers joins what a pattern captures of an event. One that does not match stays as it is.
func nameAndModifiers(pattern *regexp.Regexp, event string) string {
	parts := pattern.FindStringSubmatch(event)
	if parts == nil {
		return event
	}
	modifiers := strings.Join(parts[2:], "")
	return strings.TrimSuffix(parts[1]+":"+modifiers, ":")
}

// WeighByClock turns the weights of a thread's samples from a clock's periods into milliseconds.
// Each such sample stands for the time before it.
func WeighByClock(thread *model.Thread) {
	weights := thread.Samples.Weight
	for row := range weights {
		weights[row] /= NanosecondsPerMs
	}
	if len(weights) > 0 {
		thread.Sampling = model.Sampling{Tick: weights[len(weights)-1]}
	}
}

// NameProcesses names each process that has no name after its main thread, as Linux does.
func NameProcesses(threads []model.Thread) {
	names := map[string]string{}
	for i := range threads {
		if threads[i].IsMain {
			names[threads[i].PID] = threads[i].Name
		}
	}
	for i := range threads {
		threads[i].ProcessName = cmp.Or(threads[i].ProcessName, names[threads[i].PID])
	}
}

// cpuTimeEvent is in no file. It has the samples of a count of cycles. Those come at a steady
// rate while a thread runs, so the gaps between them tell how long each lasts.
const cpuTimeEvent = "cpu-time"

// WithCPUTime adds an event that measures time, if the recorded ones count cycles and none is a clock.
// It also returns the index of the event whose samples the added one has, or -1.
func WithCPUTime(events []model.Event) ([]model.Event, int) {
	hasClock := slices.ContainsFunc(events, func(event model.Event) bool { return event.Unit.IsTime() })
	cycles := slices.IndexFunc(events, func(event model.Event) bool { return event.Unit == model.CountOf("cycles") })
	if hasClock || cycles < 0 {
		return events, -1
	}
	return append(events, model.Event{Name: cpuTimeEvent, Unit: model.UnitSamples}), cycles
}
