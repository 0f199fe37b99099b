package perfdata

import (
	"cmp"
	"slices"

	"tokay/internal/model/importing"
)

// process is a process during the replay.
type process struct {
	pid   int32
	space *addressSpace
	main  *thread // nil if it never showed up
	start uint64  // 0 if before the recording
}

// thread is a thread during the replay, and what it did.
type thread struct {
	process    *process
	tid, cpu   int32 // only an idle thread has a CPU
	name       string
	start, end uint64 // 0 if outside the recording

	samples []int32 // indexes of recording.samples, in order of time
	waits   importing.Waits[uint64]
}

// wait has times in nanoseconds, and its Sample indexes recording.samples.
type wait = importing.Wait[uint64]

// threadKey tells apart the idle threads, which all have the number 0, by their CPUs.
type threadKey struct{ tid, cpu int32 }

// replayer follows the threads and processes through the recording.
type replayer struct {
	*recording
	libraries *libraries
	// marksSwitches holds the answer of each event.
	marksSwitches []bool

	kernel    *addressSpace
	processes map[int32]*process    // the latest of each number
	current   map[threadKey]*thread // likewise
	threads   []*thread
	now       uint64
}

// replay gives each sample its mappings, and returns all threads in the order in which they showed up.
func (r *recording) replay() []*thread {
	p := &replayer{
		recording: r, libraries: r.newLibraries(),
		processes: map[int32]*process{}, current: map[threadKey]*thread{},
	}
	for _, e := range r.events {
		p.marksSwitches = append(p.marksSwitches, e.marksSwitches())
	}
	changes := r.changes
	r.changes = nil
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.time, b.time) })
	for _, index := range r.samplesByTime() {
		for len(changes) > 0 && changes[0].precedes(&r.samples[index], index) {
			p.apply(&changes[0])
			changes = changes[1:]
		}
		p.place(index)
	}
	for i := range changes {
		p.apply(&changes[i])
	}
	for _, t := range p.threads {
		t.waits.End(p.now) // A thread that hangs has no switch back.
	}
	return p.threads
}

func (r *recording) samplesByTime() []int32 {
	order := make([]int32, len(r.samples))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(r.samples[a].time, r.samples[b].time), cmp.Compare(a, b))
	})
	return order
}

func (c *change) precedes(s *sample, index int32) bool {
	return c.time < s.time || c.time == s.time && c.samplesBefore <= index
}

func (p *replayer) place(index int32) {
	s := &p.samples[index]
	p.now = max(p.now, s.time)
	t := p.threadOf(s.origin)
	s.kernelSpace = p.kernel
	s.userSpace = t.process.space
	t.samples = append(t.samples, index)
	t.waits.Ran()
	if p.marksSwitches[s.event] {
		t.waits.AboutToLeave(index)
	}
}

func (p *replayer) apply(c *change) {
	p.now = max(p.now, c.time)
	switch c.kind {
	case recordMmap, recordMmap2:
		p.addMapping(c)
	case recordKernelSymbol:
		m := c.mapped.blankMapping()
		m.name = c.mapped.path
		p.kernel = p.kernel.with(m)
	case recordComm:
		t := p.threadOf(c.origin)
		t.name = c.name
		if c.misc&miscExec != 0 {
			t.process.space = nil
			t.end = 0 // If another thread made the exec, the main thread has exited and that one takes its number.
		}
	case recordFork:
		p.fork(c)
	case recordExit:
		t := p.threadOf(c.origin)
		t.waits.End(c.time)
		t.end = c.time
	case recordSwitch, recordSwitchCPUWide:
		p.switchThread(c)
	}
}

func (p *replayer) addMapping(c *change) {
	switch c.misc & miscMode {
	case modeKernel:
		p.kernel = p.kernel.with(p.libraries.kernelMapping(c.mapped))
	case modeUser:
		process := p.processOf(c.pid)
		process.space = process.space.with(p.libraries.userMapping(c.pid, c.mapped))
	}
}

func (p *replayer) processOf(pid int32) *process {
	known := p.processes[pid]
	if known == nil {
		known = &process{pid: pid}
		p.processes[pid] = known
	}
	return known
}

func keyOf(o origin) threadKey {
	if o.isIdle() {
		return threadKey{cpu: o.cpu}
	}
	return threadKey{tid: o.tid, cpu: -1}
}

func (p *replayer) threadOf(o origin) *thread {
	known := p.current[keyOf(o)]
	if known != nil {
		return known
	}
	return p.addThread(o)
}

func (p *replayer) addThread(o origin) *thread {
	key := keyOf(o)
	t := &thread{process: p.processOf(o.pid), tid: key.tid, cpu: key.cpu}
	if o.tid == o.pid {
		t.process.main = t
	}
	p.current[key] = t
	p.threads = append(p.threads, t)
	return t
}

// fork starts a thread, which may take the number of one that has ended. It has its parent's name, and
// a new process also has its parent's mappings.
func (p *replayer) fork(c *change) {
	// perf makes up a fork for each thread that ran before the recording, and lists its mappings itself.
	isMadeUp := c.misc&miscExec != 0 || c.time == 0 && p.current[keyOf(c.origin)] != nil
	if isMadeUp {
		p.threadOf(c.origin)
		return
	}
	if c.pid != c.parentPID {
		p.processes[c.pid] = &process{pid: c.pid, space: p.processOf(c.parentPID).space, start: c.time}
	}
	parent := p.current[threadKey{tid: c.parentTID, cpu: -1}]
	child := p.addThread(c.origin)
	child.start = c.time
	if parent != nil {
		child.name = parent.name
	}
}

func (p *replayer) switchThread(c *change) {
	if c.tid <= 0 { // The idle thread waits for nothing, and one that is gone has no number.
		return
	}
	t := p.threadOf(c.origin)
	switch {
	case c.misc&miscSwitchOut == 0:
		t.waits.End(c.time)
	case t.end == 0:
		t.waits.Begin(c.time, c.misc&miscPreempted != 0)
	}
}
