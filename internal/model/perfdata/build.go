package perfdata

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// profileMaker turns the replayed threads into a profile.
type profileMaker struct {
	*recording
	shown    *choice
	stacks   *stackMaker
	waitRows importing.WaitRows
	// zero is the reading of the clock at which the time axis starts.
	zero uint64
	// spent is the memory for stacks and frames that the budget has been charged.
	spent int
}

func (r *recording) build(ctx context.Context, threads []*thread, shown *choice) (*model.Profile, error) {
	r.chains.ids = nil // The map is large, and no chain is added any more.
	m := &profileMaker{recording: r, shown: shown, stacks: newStackMaker(r.builder, r.chains.links)}
	m.zero = r.earliestTime(threads)
	m.describe(threads)
	for _, t := range threads {
		err := cmp.Or(ctx.Err(), m.addThread(t))
		if err != nil {
			return nil, err
		}
	}
	if len(r.builder.Profile().Threads) == 0 {
		return nil, errNoSamples
	}
	if r.events[0].isMonotonic {
		m.noteWhenJITCodeRan()
	}
	r.losses.kernelAddresses = m.stacks.unplacedKernel
	if m.stacks.unplacedUser {
		r.losses.unmapped = r.countUnmapped()
	}
	r.warnOfLosses()
	m.waitRows.WarnOfMissingStacks(r.builder)
	profile := r.builder.Profile()
	if shown.tick == 0 {
		profile.Meta.Interval = importing.UsualInterval(profile.Threads)
	}
	return r.builder.Finish()
}

// earliestTime goes by all events, so that each of them has the same time axis.
func (r *recording) earliestTime(threads []*thread) uint64 {
	earliest := uint64(math.MaxUint64)
	for _, t := range threads {
		if len(t.samples) > 0 {
			earliest = min(earliest, r.samples[t.samples[0]].time)
		}
		if len(t.waits.Ended) > 0 {
			earliest = min(earliest, t.waits.Ended[0].Start)
		}
	}
	return earliest
}

func (m *profileMaker) ms(time uint64) float64 {
	if time < m.zero {
		return -float64(m.zero-time) / nsPerMs
	}
	return float64(time-m.zero) / nsPerMs
}

func (m *profileMaker) describe(threads []*thread) {
	listed := categories[:categoryIdle]
	if slices.ContainsFunc(m.chains.links, func(l link) bool { return l.isIdle }) {
		listed = categories
	}
	m.builder.SetCategories(listed)

	meta := &m.builder.Profile().Meta
	meta.Format = Format
	meta.Interval = m.shown.tick
	meta.Product = productOf(threads)
	meta.Platform = "Linux"
	if m.osRelease != "" {
		meta.OSCPU = "Linux " + m.osRelease
	}
	meta.ABI = m.arch
	meta.CPU = m.cpuName
	meta.LogicalCPUs = m.cpuCount
	if m.clockStart != 0 {
		meta.StartTime = float64(m.clockStart+m.zero) / nsPerMs
	}
	meta.StackBytes = m.stackBytes(m.shown)
	meta.StackWalk = meta.StackBytes > 0
	for index, e := range m.events {
		if m.shown.needs(index, e) {
			meta.StackWalk = meta.StackWalk || e.sampleFields&fieldChain != 0
			meta.NoTimes = meta.NoTimes || e.sampleFields&fieldTime == 0
		}
	}
}

// productOf returns the name of the process that has most samples.
func productOf(threads []*thread) string {
	counts := map[*process]int{}
	var busiest *process
	for _, t := range threads {
		if t.tid > 0 {
			counts[t.process] += len(t.samples)
		}
		if counts[t.process] > counts[busiest] {
			busiest = t.process
		}
	}
	if busiest == nil {
		return ""
	}
	return busiest.name()
}

func (p *process) name() string {
	switch {
	case p.pid == 0:
		return importing.IdleName
	case p.main == nil:
		return ""
	}
	return p.main.name
}

// addThread leaves out a thread that has nothing to show.
func (m *profileMaker) addThread(t *thread) error {
	added := m.newThread(t)
	for _, index := range t.samples {
		s := &m.samples[index]
		if !m.shown.includes[s.event] {
			continue
		}
		err := m.addRow(&added.Samples, m.stacks.stackOf(s), s.time, m.weightOf(s))
		if err != nil {
			return err
		}
	}
	if m.shown.withWaits && t.tid > 0 {
		err := m.addWaits(&added, t.waits.Ended)
		if err != nil {
			return err
		}
	}
	if len(added.Samples.Stack) == 0 {
		return nil
	}
	profile := m.builder.Profile()
	if len(profile.Threads) == maxThreads {
		return unpack.OverLimit(maxThreads, "threads")
	}
	if profile.Meta.NoTimes {
		added.Samples.Time = nil
	}
	m.builder.AddThread(added)
	return m.budget.Spend(threadMemory)
}

func (m *profileMaker) newThread(t *thread) model.Thread {
	added := model.NewThread(t.name)
	added.PID = strconv.Itoa(int(t.process.pid))
	added.TID = strconv.Itoa(int(t.tid))
	added.IsMain = t.tid == t.process.pid
	added.ProcessName = t.process.name()
	switch {
	case t.tid == 0 && t.cpu >= 0:
		added.Name = fmt.Sprintf("%s/%d", importing.IdleName, t.cpu)
		added.TID = fmt.Sprintf("0.%d", t.cpu)
	case t.name == "":
		added.Name = cmp.Or(added.ProcessName, "Thread "+added.TID)
	}
	added.Samples.Unit = m.shown.Unit
	if m.builder.Profile().Meta.NoTimes {
		if added.Samples.Unit == model.UnitSamples {
			added.Samples.Unit = model.UnitMilliseconds // Without times, a thread has no tick of its own.
		}
		return added
	}
	added.Sampling = model.Sampling{Tick: m.shown.tick, Runs: m.shown.Unit == model.UnitSamples}
	if t.start != 0 {
		added.Start = m.ms(t.start)
	}
	if t.end != 0 {
		added.End = m.ms(t.end)
	}
	if t.process.start != 0 {
		added.ProcessStart = m.ms(t.process.start)
	}
	return added
}

func (m *profileMaker) weightOf(s *sample) float64 {
	if m.shown.Unit.IsCount() {
		return float64(s.period)
	}
	return float64(s.period) * m.shown.msPerCount
}

func (m *profileMaker) addRow(rows *model.Samples, stack model.StackID, time uint64, weight float64) error {
	rows.Stack = append(rows.Stack, stack)
	rows.Time = append(rows.Time, m.ms(time))
	if rows.Unit != model.UnitSamples {
		rows.Weight = append(rows.Weight, weight)
	}
	return m.spendOnStacks()
}

// spendOnStacks accounts for the stacks and frames that were added since its last call.
func (m *profileMaker) spendOnStacks() error {
	profile := m.builder.Profile()
	if len(profile.Stacks.Frame) > maxLinks {
		return unpack.OverLimit(maxLinks, "stacks")
	}
	taken := len(profile.Stacks.Frame)*linkMemory + len(profile.Frames)*frameMemory
	unpaid := taken - m.spent
	m.spent = taken
	return m.budget.Spend(unpaid)
}

func (m *profileMaker) addWaits(added *model.Thread, waits []wait) error {
	added.OffCPU = make([]model.OffCPUSpan, 0, len(waits))
	for _, w := range waits {
		span := model.OffCPUSpan{Start: m.ms(w.Start), End: m.ms(w.End)}
		m.waitRows.Add(m.builder, added, span, m.stackOfWait(w), w.Preempted)
		err := m.spendOnStacks()
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *profileMaker) stackOfWait(w wait) model.StackID {
	if w.Sample == model.None {
		return model.None
	}
	s := &m.samples[w.Sample]
	if w.Preempted && s.user != noChain {
		s.kernel = noChain
	}
	return m.stacks.stackOf(s)
}
