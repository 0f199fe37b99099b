package perfdata

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tokay/model"
)

// busyMachine has forks, an exec, a library that replaces another, and records that are out of order.
func busyMachine() *writer {
	w := newWriter(clockEvent, faultEvent)
	w.sample(at{3, 10, 10}, 0, 0x1010) // It comes before its mapping in the file.
	w.exec(at{1, 10, 10}, "shell")
	w.mmap(at{2, 10, 10}, 0x1000, 0x3000, 0x400, "/bin/shell")
	w.fork(at{4, 20, 20}, 10)
	w.mmap(at{5, 10, 10}, 0x2000, 0x1000, 0, "/lib/plugin.so (deleted)")
	w.sample(at{6, 10, 10}, 0, 0x2010, 0x3020, 0x1030, 0xbad, 0)
	w.sample(at{6, 20, 20}, 0, 0x2010)
	w.sample(at{6.5, 20, 20}, 1, 0x2018)
	w.exec(at{7, 20, 20}, "tool")
	w.sample(at{8, 20, 20}, 0, 0x2010)
	w.mmap(at{9, 20, 20}, 0x2000, 0x1000, 0x1000, "/bin/tool")
	w.sample(at{10, 20, 20}, 0, 0x2010)
	w.exit(at{11, 20, 20})
	w.fork(at{12, 10, 20}, 10) // A thread takes the number.
	w.sample(at{13, 10, 20}, 0, 0x2010)
	w.fork(at{14, 10, 21}, 10)
	w.comm(at{15, 10, 21}, "worker")
	w.sample(at{16, 10, 21}, 0, 0x1010)
	return w
}

func TestForksExecsAndNewMappings(t *testing.T) {
	w := busyMachine()
	for name, data := range map[string][]byte{
		"file":             w.file(),
		"pipe":             w.pipe(),
		"compressed file":  w.compressed(recordCompressed).file(),
		"compressed pipe":  w.compressed(recordCompressed).pipe(),
		"newer compressed": w.compressed(recordCompressed2).file(),
	} {
		t.Run(name, func(t *testing.T) {
			wantListing(t, mustRead(t, data, Options{}),
				"10/10 shell: shell+410 1",
				"10/10 shell: shell+430 shell+2420 plugin.so+10 1",
				"20/20 tool: shell+1410 1",
				"20/20 tool: 0x2010 1",
				"20/20 tool: tool+1010 1",
				"10/20 shell: plugin.so+10 1",
				"10/21 worker: shell+410 1")
			wantListing(t, mustRead(t, data, Options{Event: "page-faults"}), "20/20 tool: shell+1418 7")
		})
	}
}

func TestKernelFrames(t *testing.T) {
	const kernel, module, bpf = 0xffffffff9a000000, 0xffffffffc0100000, 0xffffffffc0200000
	w := newWriter(clockEvent)
	w.mmapKernel(kernel, 0x100000, kernel, "[kernel.kallsyms]_text")
	w.mmapKernel(module, 0x1000, 0, "/lib/modules/6.1/ext4.ko")
	w.buildID(modeKernel, []byte("0123456789abcdefghij"), "/boot/vmlinux")
	w.buildID(modeKernel, []byte("12345678"), "/lib/modules/6.1/ext4.ko")
	w.add(at{1, 5, 5}, recordKernelSymbol, 0, uint64(bpf), uint32(0x40), uint32(1), "bpf_prog_filter")
	w.exec(at{1, 5, 5}, "cat")
	w.mmap(at{1, 5, 5}, 0x1000, 0x1000, 0, "/bin/cat")
	w.rawSample(at{2, 5, 5}, 0, modeKernel, bpf+4,
		[]uint64{7, contextKernel, bpf + 4, module + 0x20, kernel + 0x30, contextUser, 0x1040, 0x1050})
	w.rawSample(at{3, 0, 0}, 0, modeKernel, kernel+0x60, 0)

	p := mustRead(t, w.file(), Options{})
	wantListing(t, p,
		"5/5 cat: cat+50 cat+40 [kernel.kallsyms]+30 ext4.ko+20 bpf_prog_filter 1",
		"0/0.0 swapper/0: [kernel.kallsyms]+60 1")
	if p.Libs[0].CodeID != "303132333435363738396162636465666768696a" || p.Libs[1].CodeID != "3132333435363738" {
		t.Errorf("the kernel has the ID %s, and its module %s", p.Libs[0].CodeID, p.Libs[1].CodeID)
	}
	idle := p.Frames[p.Stacks.Frame[p.Threads[1].Samples.Stack[0]]]
	if !p.Categories[idle.Category].Idle() {
		t.Error("the idle thread is not idle")
	}
	addresses := p.Libs[2].Addresses
	if !addresses[0].Return || addresses[1].Return {
		t.Errorf("only the caller has a return address: %+v", addresses)
	}
}

func TestHiddenKernelIsReported(t *testing.T) {
	w := newWriter(clockEvent)
	w.mmapKernel(0, 0, 0, "[kernel.kallsyms]_text")
	w.rawSample(at{2, 5, 5}, 0, modeKernel, 0xffffffff9a000010, 0)
	p := mustRead(t, w.file(), Options{})
	wantListing(t, p, "5/5 Thread 5: 0xffffffff9a000010 1")
	wantWarning(t, p, "kptr_restrict")
}

func TestWaits(t *testing.T) {
	w := newWriter(switchEvent, clockEvent)
	out := func(time float64, misc uint16) { w.add(at{time, 5, 5}, recordSwitch, miscSwitchOut|misc) }
	in := func(time float64) { w.add(at{time, 5, 5}, recordSwitch, 0) }
	w.exec(at{1, 5, 5}, "a")
	w.sample(at{10, 5, 5}, 1, 0x1)
	w.sample(at{10.5, 5, 5}, 0, 0x2)
	out(11, 0)
	in(31)
	out(32, 0) // The sample before the last wait is not this one's.
	in(35)
	w.rawSample(at{36, 5, 5}, 0, modeKernel, 0xff00, []uint64{4, contextKernel, 0xff00, contextUser, 0x3})
	out(36, miscPreempted)
	in(40)
	out(41, 0) // Its switch back is lost.
	w.sample(at{50, 5, 5}, 1, 0x4)
	w.sample(at{51, 5, 5}, 0, 0x5)
	out(51, 0) // It hangs until the recording ends.
	w.comm(at{60, 6, 6}, "other")

	p := mustRead(t, w.file(), Options{})
	wantListing(t, p, "5/5 a: 0x1 1", "5/5 a: 0x2 20", "5/5 a: (waiting, with no stack recorded) 3",
		"5/5 a: 0x3 (waiting for a CPU) 4", "5/5 a: 0x4 1", "5/5 a: 0x5 9")
	times := p.SampleTimes()
	use := p.CPUUse(times)[0]
	for row, want := range []float64{1, 0, 0, 0, 1, 0} {
		running, _ := use.Running(row, times[0].At(row), false)
		if running != want {
			t.Errorf("row %d ran for %v of its time", row, running)
		}
	}
	wantListing(t, mustRead(t, w.file(), Options{Event: "cpu-clock"}), "5/5 a: 0x1 1", "5/5 a: 0x4 1")
}

func TestCyclesAtAFrequencyAreTime(t *testing.T) {
	w := newWriter(testEvent{source: sourceHardware, rate: 500, flags: 1 << 10, fields: fieldPeriod})
	for i, period := range []int{1, 1, 1, 1, 6e6, 6e6, 3e6} {
		w.rawSample(at{float64(2 * i), 5, 5}, 0, modeUser, 0x10, period, 0)
	}
	samples := mustRead(t, w.file(), Options{Event: "cycles"}).Threads[0].Samples
	for row, want := range []float64{0, 0, 0, 0, 2, 2, 1} {
		if samples.Unit != model.UnitMilliseconds || math.Abs(samples.Weight[row]-want) > 1e-5 {
			t.Errorf("row %d weighs %v %s", row, samples.Weight[row], samples.Unit)
		}
	}
}

func TestAnEventThatWasRecordedTwiceCountsOnce(t *testing.T) {
	w := newWriter(clockEvent, clockEvent)
	w.sample(at{1, 5, 5}, 0, 0x10)
	w.sample(at{1.1, 5, 5}, 1, 0x20)
	wantListing(t, mustRead(t, w.file(), Options{}), "5/5 Thread 5: 0x10 1")
	wantListing(t, mustRead(t, w.file(), Options{Event: "cpu-clock-2"}), "5/5 Thread 5: 0x20 1")
}

func TestAllKindsOfCoreAreShownTogether(t *testing.T) {
	w := newWriter(testEvent{config: 4 << 32, rate: 7}, testEvent{config: 8 << 32, rate: 9})
	w.sample(at{1, 5, 5}, 0, 0x10)
	w.sample(at{4, 5, 5}, 1, 0x20)
	p := mustRead(t, w.file(), Options{})
	wantListing(t, p, "5/5 Thread 5: 0x10 7", "5/5 Thread 5: 0x20 9")
	if p.Meta.Interval != 3 {
		t.Errorf("the interval is %v ms", p.Meta.Interval)
	}
}

func TestMissingMappingsAreReported(t *testing.T) {
	w := newWriter(clockEvent)
	w.mmap(at{1, 5, 5}, 0x7000, 0x1000, 0, "/bin/a")
	for i := range 30 {
		w.sample(at{float64(2 + i), 5, 5}, 0, 0x7010)
	}
	w.sample(at{40, 5, 5}, 0, 0x10)
	warnings := mustRead(t, w.file(), Options{}).Warnings
	if len(warnings) > 0 {
		t.Errorf("one stray sample gives %q", warnings)
	}
	for i := range 9 {
		w.sample(at{float64(41 + i), 5, 5}, 0, 0x20)
	}
	wantWarning(t, mustRead(t, w.file(), Options{}), "10 of 40 samples cannot be named")
}

func TestEventNames(t *testing.T) {
	for name, want := range map[string]string{
		"cpu_atom/cycles/P": "cycles:P", "cpu_core/cycles:P/": "cycles:P", "cycles:u": "cycles:u",
		"context-switches/period=1/": "context-switches", "cpu-clock/freq=99,call-graph=fp/u": "cpu-clock:u",
		"cpu/event=0x3c/": "cpu/event=0x3c/", "sched:sched_switch": "sched:sched_switch",
	} {
		got := (&event{name: name}).shownName()
		if got != want {
			t.Errorf("%s is shown as %s", name, got)
		}
	}
}

func TestJITCode(t *testing.T) {
	onMonotonicClock := clockEvent
	onMonotonicClock.flags = 1 << 25
	w := newWriter(onMonotonicClock)
	for _, pid := range []int32{5, 6} {
		w.mmap(at{1, pid, pid}, 0x7000, 0x1000, 0x7000, "//anon")
		w.sample(at{3, pid, pid}, 0, 0x7010, 0x7020)
		w.sample(at{4, pid, pid}, 0, 0x7030, 0x7020)
	}
	w.mmap(at{2, 6, 6}, 0x9000, 0x1000, 0, "/run/jit-6.dump")
	p := mustRead(t, w.file(), Options{})
	wantListing(t, p,
		"5/5 Thread 5: perf-5.map+7020 perf-5.map+7010 1", "5/5 Thread 5: perf-5.map+7020 perf-5.map+7030 1",
		"6/6 Thread 6: jit-6.dump+7020 jit-6.dump+7010 1", "6/6 Thread 6: jit-6.dump+7020 jit-6.dump+7030 1")
	want := []model.ClockSpan{{First: 3 * ms, Last: 4 * ms}, {First: 3 * ms, Last: 3 * ms}, {First: 4 * ms, Last: 4 * ms}}
	if p.Libs[0].Path != "/tmp/perf-5.map" || !slices.Equal(p.Libs[1].SampledAt, want) {
		t.Errorf("the libraries are %+v", p.Libs)
	}
}

func TestLostRecordsAreReported(t *testing.T) {
	w := busyMachine()
	w.add(at{20, 10, 10}, recordLost, 0, 1, 30)
	w.add(at{21, 10, 10}, recordLost, 0, 1, 12)
	w.add(at{}, recordLostSamples, 0, 42)
	wantWarning(t, mustRead(t, w.file(), Options{}), "perf lost 42 records")
}

func TestEveryAddressSpaceKeepsItsMappings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const size = 40
		spaces := []*addressSpace{nil}
		plain := [][size]*mapping{{}}
		for range rapid.IntRange(1, 30).Draw(t, "mappings") {
			start := rapid.Uint64Range(0, size).Draw(t, "start")
			m := &mapping{start: start, end: rapid.Uint64Range(start, size).Draw(t, "end")}
			cells := plain[len(plain)-1]
			for pc := m.start; pc < m.end; pc++ {
				cells[pc] = m
			}
			spaces = append(spaces, spaces[len(spaces)-1].with(m))
			plain = append(plain, cells)
		}
		for i, space := range spaces {
			for pc, want := range plain[i] {
				if space.find(uint64(pc)) != want {
					t.Fatalf("space %d is wrong at %d", i, pc)
				}
			}
		}
	})
}
