package perfscript

import (
	"regexp"
	"strings"

	"tokay/internal/model/importing"
)

// switchTable follows the threads on and off the CPU. perf prints its lines in order of time.
//
// A text can tell of switches in two ways: by the records that --show-switch-events prints, and by the
// fields of the tracepoint sched:sched_switch. Both are followed, since only the end shows which is complete.
type switchTable struct {
	threads []*switchingThread // in order of appearance
	byTID   map[string]*switchingThread
	now     float64

	hasRecords bool
	// recordsWholeCPUs is set if the records are of all threads, and tracesIdle if the tracepoint's samples must be.
	recordsWholeCPUs, tracesIdle bool
	// showsTasks is set by what --show-task-events prints.
	showsTasks bool
}

type switchingThread struct {
	threadKey
	// The Sample of a wait is an importing.PendingStack.
	recorded, traced importing.Waits[float64]
	hasExited        bool
}

// waitMemory is that of a wait and the sample that it becomes.
const waitMemory = 2 * importing.RowMemory

var (
	// forkRecord captures the new thread of "PERF_RECORD_FORK(PID:TID):(PID:TID)".
	forkRecord = regexp.MustCompile(`^PERF_RECORD_FORK\(\d+:(\d+)\)`)
	// Each of these captures the state of the thread that leaves, and the ID of the next. The first
	// is the kernel's own wording, and the second that of libtraceevent's plugin.
	switchWordings = []*regexp.Regexp{
		regexp.MustCompile(` prev_state=(\S+) ==> next_comm=.* next_pid=(\d+) next_prio=`),
		regexp.MustCompile(`\] (\S+) ==> .*:(\d+) \[-?\d+\]`),
	}
)

// follow takes a sample or a record, and returns an estimate of the memory that it took.
func (t *switchTable) follow(h *header, stack importing.PendingStack) (memory int, err error) {
	if !h.hasTime {
		return 0, nil
	}
	t.now = max(t.now, h.ms)
	known := len(t.threads)
	thread := t.threadOf(h)
	switch {
	case h.record != "":
		t.addRecord(thread, h)
		memory = waitMemory
	case importing.IsSchedSwitch(h.event):
		thread.recorded.Ran()
		thread.recorded.AboutToLeave(int32(stack))
		t.addTrace(thread, h, stack)
		memory = waitMemory
	case importing.MarksSwitches(h.event):
		// This sample comes after the tracepoint's, so it does not show that the thread ran again.
		thread.recorded.Ran()
		thread.recorded.AboutToLeave(int32(stack))
	default:
		thread.recorded.Ran()
		thread.traced.Ran()
	}
	if len(t.threads) > importing.MaxThreads {
		return 0, importing.ErrTooManyThreads
	}
	return memory + (len(t.threads)-known)*importing.ThreadMemory, nil
}

// threadOf returns a throw-away thread for the idle one, which waits for nothing, and for one without an ID.
func (t *switchTable) threadOf(h *header) *switchingThread {
	if h.tid == "" || h.isIdle() || h.tid == "-1" {
		return &switchingThread{}
	}
	thread := t.byTID[h.tid]
	if thread == nil {
		if t.byTID == nil {
			t.byTID = map[string]*switchingThread{}
		}
		thread = &switchingThread{}
		t.byTID[h.tid] = thread
		t.threads = append(t.threads, thread)
	}
	thread.threadKey = threadKey{pid: h.pid, tid: h.tid, name: h.comm}
	return thread
}

func (t *switchTable) addRecord(thread *switchingThread, h *header) {
	is := func(kind string) bool { return strings.HasPrefix(h.record, "PERF_RECORD_"+kind) }
	switch {
	case is("SWITCH"):
		t.hasRecords = true
		t.recordsWholeCPUs = t.recordsWholeCPUs || is("SWITCH_CPU_WIDE")
		thread.addSwitch(h)
	case is("EXIT"):
		t.showsTasks = true
		thread.recorded.End(h.ms)
		thread.hasExited = true
	case is("COMM"):
		t.showsTasks = true
		if is("COMM exec") { // If another thread made the exec, it takes the ID of the main thread, which has exited.
			thread.hasExited = false
		}
	case is("FORK"):
		parts := forkRecord.FindStringSubmatch(h.record)
		if parts != nil && t.byTID[parts[1]] != nil { // It takes the ID of an earlier thread.
			t.byTID[parts[1]].hasExited = false
		}
	}
}

// addSwitch takes a record such as "PERF_RECORD_SWITCH OUT preempt".
func (t *switchingThread) addSwitch(h *header) {
	_, direction, _ := strings.Cut(h.record, " ")
	switch {
	case strings.HasPrefix(direction, "IN"):
		t.recorded.End(h.ms)
	case strings.HasPrefix(direction, "OUT") && !t.hasExited:
		t.recorded.Begin(h.ms, strings.HasPrefix(direction, "OUT preempt"))
	}
}

func (t *switchTable) addTrace(leaving *switchingThread, h *header, stack importing.PendingStack) {
	leaving.traced.Ran()
	state, nextTID, found := parseSwitch(h.trace)
	if !found {
		return
	}
	t.tracesIdle = t.tracesIdle || h.tid == "0"
	isDead := strings.ContainsAny(state, "XxZ")
	if !isDead {
		leaving.traced.AboutToLeave(int32(stack))
		leaving.traced.Begin(h.ms, strings.HasPrefix(state, "R"))
	}
	next := t.byTID[nextTID]
	if next != nil {
		next.traced.End(h.ms)
	}
}

func parseSwitch(trace string) (state, nextTID string, found bool) {
	for _, wording := range switchWordings {
		parts := wording.FindStringSubmatch(trace)
		if parts != nil {
			return parts[1], parts[2], true
		}
	}
	return "", "", false
}

// tellsOfWaits reports whether the text says both when threads left the CPU and when they came back.
// A trace of one program does not, because the sample of a switch belongs to the thread that leaves.
func (t *switchTable) tellsOfWaits() bool {
	ended, lost := 0, 0
	for _, thread := range t.threads {
		ended += len(thread.traced.Ended)
		lost += thread.traced.Lost
	}
	return t.hasRecords || ended > 0 && (lost == 0 || t.tracesIdle)
}

// waitsOf returns all waits of a thread, once the whole text is read. One that hangs has no switch back.
func (t *switchTable) waitsOf(thread *switchingThread) *importing.Waits[float64] {
	if !t.hasRecords {
		thread.traced.End(t.now)
		return &thread.traced
	}
	// Where whole CPUs are recorded, a thread that has exited also leaves its CPU, and looks like one that hangs.
	if !t.recordsWholeCPUs || t.showsTasks {
		thread.recorded.End(t.now)
	}
	return &thread.recorded
}
