package perfscript

import (
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"tokay/internal/model/importtest"
	"tokay/model"
)

// wantWeights compares the stacks of each thread, by its ID, to a thousandth of a millisecond.
func wantWeights(t *testing.T, p *model.Profile, want map[string]float64) {
	t.Helper()
	got := map[string]float64{}
	for i, thread := range p.Threads {
		for stack, weight := range importtest.Stacks(p, i) {
			got[thread.TID+" "+stack] = math.Round(weight*1000) / 1000
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

const switchRecords = `a 5 1.010000: 1000000 cpu-clock:
	10 work+0x1 (/a)

a 5 1.010500: 1 context-switches:
	ffffffff81000010 schedule+0x1 ([kernel.kallsyms])
	20 sleep+0x1 (/a)

a 5 1.011000: PERF_RECORD_SWITCH OUT
a 5 1.031000: PERF_RECORD_SWITCH IN
a 5 1.032000: PERF_RECORD_SWITCH OUT
a 5 1.035000: PERF_RECORD_SWITCH IN
a 5 1.036000: 1 context-switches:
	ffffffff81000010 schedule+0x1 ([kernel.kallsyms])
	10 work+0x1 (/a)

a 5 1.036000: PERF_RECORD_SWITCH OUT preempt
a 5 1.040000: PERF_RECORD_SWITCH IN
a 5 1.041000: PERF_RECORD_SWITCH OUT
a 5 1.050000: 1000000 cpu-clock:
	10 work+0x1 (/a)

b 6 1.051000: 1 context-switches:
	30 hang+0x1 (/a)

b 6 1.051000: PERF_RECORD_SWITCH OUT
a 5 1.060000: 1000000 cpu-clock:
	10 work+0x1 (/a)
`

func TestSwitchRecordsGiveWaitingTime(t *testing.T) {
	p := importtest.MustRead(t, []byte(switchRecords), reading("", false))
	wantWeights(t, p, map[string]float64{
		"5 work": 3, "5 sleep;schedule": 20, "5 (waiting, with no stack recorded)": 3, "5 work;(waiting for a CPU)": 4,
		"6 hang": 9,
	})
	if p.Meta.Event != "wall-time" || len(p.Threads[0].OffCPU) != 3 || p.Threads[1].Name != "b" || p.Meta.Interval != 1 {
		t.Errorf("got %+v and the threads %+v", p.Meta, p.Threads)
	}
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "ends were not recorded (1)") {
		t.Errorf("got the warnings %q", p.Warnings)
	}
	wantWeights(t, importtest.MustRead(t, []byte(switchRecords), reading("cpu-clock", false)), map[string]float64{"5 work": 3})
}

func TestWaitingIsAddedOnlyToTime(t *testing.T) {
	for event, want := range map[string]string{
		"cpu-clock:": "wall-time", "1000 cycles:": "wall-time", "1 context-switches:": "wall-time", "1 page-faults:": "page-faults",
	} {
		text := fmt.Sprintf("a 5 1.000000: %[1]s\n\t10 work (/a)\n\na 5 1.002000: %[1]s\n\t10 work (/a)\n\n", event) +
			"a 5 1.003000: PERF_RECORD_SWITCH OUT preempt\na 5 1.010000: PERF_RECORD_SWITCH IN\n"
		p := importtest.MustRead(t, []byte(text), reading("", false))
		switch {
		case p.Meta.Event != want:
			t.Errorf("%s opens on %q", event, p.Meta.Event)
		case strings.Contains(event, "switches"):
			wantWeights(t, p, map[string]float64{"5 work;(waiting for a CPU)": 7})
		case want == "wall-time":
			wantWeights(t, p, map[string]float64{"5 work": 4, "5 (waiting for a CPU)": 7})
		}
	}
}

const wholeCPUs = `a 5 [000] 1.000000: 1000000 cpu-clock:
	10 work+0x1 (/a)

a 5 [000] 1.001000: PERF_RECORD_EXIT(5:5):(4:4)
a 5 [000] 1.002000: PERF_RECORD_SWITCH_CPU_WIDE OUT          next pid/tid:     0/0
swapper 0 [000] 1.002000: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     5/5
swapper 0 [000] 1.003000: PERF_RECORD_SWITCH_CPU_WIDE OUT preempt  next pid/tid:     6/6
b 6 [000] 1.003000: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     0/0
b 6 [000] 1.004000: PERF_RECORD_SWITCH_CPU_WIDE OUT preempt  next pid/tid:     0/0
swapper 0 [000] 1.010000: PERF_RECORD_SWITCH_CPU_WIDE OUT          next pid/tid:     7/7
`

func TestAThreadThatHasExitedDoesNotWait(t *testing.T) {
	p := importtest.MustRead(t, []byte(wholeCPUs), reading("", false))
	wantWeights(t, p, map[string]float64{"5 work": 1, "6 (waiting for a CPU)": 6})

	withoutTasks := strings.Replace(wholeCPUs, "a 5 [000] 1.001000: PERF_RECORD_EXIT(5:5):(4:4)\n", "", 1)
	wantWeights(t, importtest.MustRead(t, []byte(withoutTasks), reading("", false)), map[string]float64{"5 work": 1})

	reused := wholeCPUs + `c 7 [000] 1.011000: PERF_RECORD_FORK(5:5):(7:7)
c 5 [000] 1.012000: PERF_RECORD_SWITCH_CPU_WIDE OUT preempt  next pid/tid:     7/7
c 5 [000] 1.014000: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     7/7
`
	p = importtest.MustRead(t, []byte(reused), reading("", false))
	wantWeights(t, p, map[string]float64{"5 work": 1, "5 (waiting for a CPU)": 2, "6 (waiting for a CPU)": 10})
}

// These are the two ways in which perf prints the fields of sched:sched_switch.
const (
	kernelWording = "prev_comm=a b prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=w/0:1 next_pid=%d next_prio=120"
	pluginWording = "a b:%d [120] %s ==> w/0:1:%d [-1]"
)

func tracedSwitch(wording string, ms, from int, state string, to int) string {
	fields := fmt.Sprintf(wording, from, state, to)
	return fmt.Sprintf("a b %d [000] 1.%03d000: sched:sched_switch: %s\n\t20 leave%s (/a)\n\n", from, ms, fields, state)
}

func clockSample(ms int) string {
	return fmt.Sprintf("a b 5 [000] 1.%03d000: 1000000 cpu-clock:\n\t10 work (/a)\n\n", ms)
}

func TestATraceOfAllSwitchesGivesWaitingTime(t *testing.T) {
	for _, wording := range []string{kernelWording, pluginWording} {
		text := clockSample(1) +
			tracedSwitch(wording, 2, 5, "S", 0) +
			tracedSwitch(wording, 12, 0, "R", 5) +
			tracedSwitch(wording, 13, 5, "R+", 6) +
			tracedSwitch(wording, 16, 6, "Z", 5) +
			clockSample(30)
		p := importtest.MustRead(t, []byte(text), reading("", false))
		wantWeights(t, p, map[string]float64{"5 work": 2, "5 leaveS": 10, "5 leaveR+;(waiting for a CPU)": 3})
	}
}

func TestATraceOfOneProgramGivesNoWaitingTime(t *testing.T) {
	// Only the switch between its own two threads is seen from both ends.
	text := tracedSwitch(kernelWording, 2, 5, "S", 6) +
		tracedSwitch(kernelWording, 3, 6, "S", 5) +
		tracedSwitch(kernelWording, 4, 5, "S", 0) +
		clockSample(500)
	p := importtest.MustRead(t, []byte(text), reading("", false))
	if p.Meta.Event != "cpu-clock" || len(p.Meta.Events) != 2 {
		t.Errorf("got the events %v", p.Meta.Events)
	}
}
