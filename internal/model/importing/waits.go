package importing

import (
	"strings"

	"tokay/model"
)

// WallTime is an event that no file holds. It adds the threads' waiting to the samples of a clock.
var WallTime = model.Event{Name: "wall-time", Unit: model.UnitMilliseconds}

const (
	// PreemptedLabel ends the stack of a thread that could have run, but had to give its CPU to another.
	PreemptedLabel = "(waiting for a CPU)"
	// noStackLabel is the whole stack of a wait before which no sample was taken.
	noStackLabel = "(waiting, with no stack recorded)"
)

// IsSchedSwitch reports whether an event is the scheduler's tracepoint for a switch of threads.
func IsSchedSwitch(event string) bool { return strings.HasPrefix(event, "sched:sched_switch") }

// MarksSwitches reports whether an event's samples give the stack with which a thread leaves the CPU.
func MarksSwitches(event string) bool {
	bare := bareEventName(event)
	return bare == "context-switches" || bare == "cs" || IsSchedSwitch(event)
}

// Wait is a time in which a thread was off the CPU. The reader chooses the unit of time.
type Wait[Time uint64 | float64] struct {
	Start, End Time
	// Sample is the reader's number for the stack with which the thread left, or model.None.
	Sample int32
	// Preempted is set if the thread could have run on.
	Preempted bool
}

// Waits follows one thread on and off the CPU, in order of time. The zero value is ready for use.
type Waits[Time uint64 | float64] struct {
	// Ended holds the waits that have an end and a length. None overlaps another.
	Ended []Wait[Time]
	// Lost counts those of which nothing says when they ended.
	Lost int

	open       Wait[Time]
	isWaiting  bool
	leaving    int32
	hasLeaving bool
}

// Ran notes that the thread was seen to run. If it still seemed to wait, its switch back was not recorded.
func (w *Waits[Time]) Ran() {
	if w.isWaiting {
		w.Lost++
		w.isWaiting = false
	}
}

// AboutToLeave gives the next wait its stack.
func (w *Waits[Time]) AboutToLeave(sample int32) {
	w.leaving = sample
	w.hasLeaving = true
}

// Begin starts a wait.
func (w *Waits[Time]) Begin(time Time, preempted bool) {
	w.Ran()
	if len(w.Ended) > 0 {
		time = max(time, w.Ended[len(w.Ended)-1].End)
	}
	w.open = Wait[Time]{Start: time, Sample: model.None, Preempted: preempted}
	if w.hasLeaving {
		w.open.Sample = w.leaving
	}
	w.isWaiting = true
	w.hasLeaving = false
}

// End ends the wait, if there is one. The thread runs again or has exited, or the recording is over.
func (w *Waits[Time]) End(time Time) {
	if w.isWaiting && time > w.open.Start {
		w.open.End = time
		w.Ended = append(w.Ended, w.open)
	}
	w.isWaiting = false
	w.hasLeaving = false
}

// WaitRows turns waits into samples. The zero value is ready for use.
type WaitRows struct {
	// These count the times that a thread went to sleep with a stack recorded, and without one.
	placed, bare int
}

// Add adds a sample for a wait, which is stamped at its end as a clock's are. The stack may be model.None.
// If the thread was preempted it should lack the kernel's frames, which show only which interrupt happened to come.
func (r *WaitRows) Add(b *model.Builder, thread *model.Thread, span model.OffCPUSpan, stack model.StackID, preempted bool) {
	switch {
	case preempted:
		stack = withLabel(b, stack, PreemptedLabel)
	case stack == model.None:
		r.bare++
		stack = withLabel(b, stack, noStackLabel)
	default:
		r.placed++
	}
	thread.OffCPU = append(thread.OffCPU, span)
	samples := &thread.Samples
	samples.Stack = append(samples.Stack, stack)
	samples.Time = append(samples.Time, span.End)
	samples.Weight = append(samples.Weight, span.End-span.Start)
}

// WarnOfMissingStacks warns if the rows mostly fail to say where threads waited.
func (r *WaitRows) WarnOfMissingStacks(b *model.Builder) {
	if r.bare > r.placed {
		b.Warn("Most waits have no stack. To see where threads wait, add -e context-switches/period=1/ to perf record.")
	}
}

func withLabel(b *model.Builder, caller model.StackID, label string) model.StackID {
	return b.Stack(caller, b.FuncFrame(FrameIn(CategoryOther), b.Func(model.Func{Name: label})))
}
