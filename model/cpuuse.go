package model

import (
	"errors"
	"math"
	"slices"
	"sort"
)

// This file is the one place that splits a sample's time into running and waiting.

// CPUEvidence is what tells a thread's running from its waiting.
type CPUEvidence uint8

// The kinds of evidence, weakest first.
const (
	NoCPUEvidence CPUEvidence = iota // every sample counts as running
	IdleCategory                     // a sample in an idle category is waiting, and any other is running
	CPUCycles                        // readings of CPU use in a unit that is no time
	CPUTime                          // readings of CPU time
	SwitchEvents                     // Thread.OffCPU
)

// OffCPUSpan is a time in which the scheduler had taken a thread off the CPU.
type OffCPUSpan struct{ Start, End float64 }

// CPUUse splits one thread's Samples into running and waiting. It stores nothing for each sample.
type CPUUse struct {
	Evidence CPUEvidence
	times    *SampleTimes
	offCPU   []OffCPUSpan
	perMs    float64 // the units of Samples.CPU in a fully busy millisecond
}

// CPUUse returns the split of each thread, given the profile's SampleTimes. It may read every
// sample, so the caller should keep the result.
func (p *Profile) CPUUse(times []SampleTimes) []CPUUse {
	perMs := p.Meta.cpuPerMs()
	readings := CPUTime
	if perMs == 0 {
		perMs = p.highestCPURate()
		readings = CPUCycles
	}
	hasIdle := slices.ContainsFunc(p.Categories, func(category Category) bool { return category.Idle() })
	uses := make([]CPUUse, len(p.Threads))
	for i := range uses {
		use := CPUUse{times: &times[i], offCPU: p.Threads[i].OffCPU, perMs: perMs}
		switch {
		case use.offCPU != nil:
			use.Evidence = SwitchEvents
		case times[i].HasCPU && perMs > 0:
			use.Evidence = readings
		case hasIdle:
			use.Evidence = IdleCategory
		}
		uses[i] = use
	}
	return uses
}

// highestCPURate returns the most CPU units that any thread used in a millisecond. That stands for fully busy.
func (p *Profile) highestCPURate() float64 {
	highest := 0.0
	for thread := range p.Threads {
		s := &p.Threads[thread].Samples
		for row := 1; row < len(s.CPU); row++ {
			elapsed := s.Time[row] - s.Time[row-1]
			if elapsed > 0 && s.CPU[row]/elapsed > highest {
				highest = s.CPU[row] / elapsed
			}
		}
	}
	return highest
}

// Running returns the share of a row's time, from 0 to 1, in which the thread ran. It waited for the rest.
// The time is the row's SampleTimes.At. Where nothing was measured, isIdle decides: it says whether the
// row's stack is in an idle category.
func (u *CPUUse) Running(row int, time SampleTime, isIdle bool) (share float64, isMeasured bool) {
	length := time.End - time.Start
	ran := math.NaN()
	switch u.Evidence {
	case SwitchEvents:
		ran = length - u.timeOffCPU(time)
	case CPUTime, CPUCycles:
		ran = u.reading(row) / u.perMs
	}
	isMeasured = !math.IsNaN(ran) && length > timeEpsilon
	switch {
	case !isMeasured && isIdle:
		return 0, false
	case !isMeasured:
		return 1, false
	case ran >= length-timeEpsilon:
		return 1, true
	case ran <= timeEpsilon:
		return 0, true
	}
	return ran / length, true
}

// reading returns the CPU use during a row's time, or NaN. A reading covers the time since the previous
// stamp, so the first counts from an unknown time.
func (u *CPUUse) reading(row int) float64 {
	readings := u.times.samples.CPU
	if u.times.StampedAtStart {
		row++
	}
	if row == 0 || row == len(readings) {
		return math.NaN()
	}
	return readings[row]
}

func (u *CPUUse) timeOffCPU(time SampleTime) float64 {
	first := sort.Search(len(u.offCPU), func(i int) bool { return u.offCPU[i].End > time.Start })
	sum := 0.0
	for _, span := range u.offCPU[first:] {
		if span.Start >= time.End {
			break
		}
		sum += min(span.End, time.End) - max(span.Start, time.Start)
	}
	return sum
}

func validateOffCPU(spans []OffCPUSpan) error {
	previousEnd := math.Inf(-1)
	for _, span := range spans {
		inOrder := previousEnd <= span.Start && span.Start <= span.End
		if !inOrder {
			return errors.New("its spans off the CPU overlap or are out of order")
		}
		previousEnd = span.End
	}
	return nil
}
