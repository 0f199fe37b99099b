package model

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Sampling says how a profiler took one thread's samples. No format states all of it, and some
// state a wrong interval, so it is inferred from the samples. Exports store it under these JSON names.
type Sampling struct {
	// Tick is the real time between two samples, in ms.
	Tick float64 `json:"tick"`
	// WallClock is set if the profiler samples a thread whether or not it runs, so that a gap means
	// missed ticks. Otherwise a gap may be sleep, and belongs to nobody unless the CPU use explains it.
	WallClock bool `json:"wallClock"`
	// Runs is set if a weight counts the successive ticks that were merged into one sample, or is always 1.
	// Other weights, such as the differences in a comparison, say nothing about the time axis.
	Runs bool `json:"runs"`
	// StampedAtStart is set if a sample stands for the time after its stamp, and not the time before.
	StampedAtStart bool `json:"stampedAtStart"`
	// HasCPU is set if Samples.CPU holds readings. Some systems write 0 for every thread throughout.
	HasCPU bool `json:"hasCPU"`
}

// SampleTimes returns the times of each thread's Samples. It reads the weighted threads, and a few
// thousand of the other samples, so the caller should keep the result.
func (p *Profile) SampleTimes() []SampleTimes {
	times := make([]SampleTimes, len(p.Threads))
	mergedPauses := map[*PausedRange][]PausedRange{} // The threads of a process share one list.
	for i, sampling := range inferSampling(p) {
		thread := &p.Threads[i]
		if thread.Sampling.Tick >= timeEpsilon && thread.Sampling.Tick <= longestSpanMs {
			sampling = thread.Sampling
			sampling.HasCPU = sampling.HasCPU && thread.Samples.CPU != nil
			sampling.Runs = sampling.Runs && cmp.Or(thread.Samples.Unit, UnitSamples) == UnitSamples
		}
		times[i] = SampleTimes{Sampling: sampling, samples: &thread.Samples, cpuPerMs: p.Meta.cpuPerMs()}
		times[i].singleTicks = sampling.Runs && !sampling.StampedAtStart &&
			thread.Samples.Weight == nil && thread.Samples.Unit != UnitMilliseconds
		if len(thread.Paused) == 0 {
			continue
		}
		list := &thread.Paused[0]
		if mergedPauses[list] == nil {
			mergedPauses[list] = mergePauses(thread.Paused)
		}
		times[i].pauses = mergedPauses[list]
	}
	return times
}

// widenSpanToSampleTimes makes room for a first or last sample that lasts longer than the stated interval.
func (p *Profile) widenSpanToSampleTimes() {
	for _, times := range p.SampleTimes() {
		if times.Len() > 0 {
			p.Meta.Start = min(p.Meta.Start, times.At(0).Start)
			p.Meta.End = max(p.Meta.End, times.At(times.Len()-1).End)
		}
	}
}

func mergePauses(pauses []PausedRange) []PausedRange {
	pauses = slices.Clone(pauses)
	slices.SortFunc(pauses, func(a, b PausedRange) int { return cmp.Compare(a.Start, b.Start) })
	merged := pauses[:1]
	for _, pause := range pauses[1:] {
		last := &merged[len(merged)-1]
		if pause.Start <= last.End {
			last.End = max(last.End, pause.End)
		} else {
			merged = append(merged, pause)
		}
	}
	return merged
}

// cpuPerMs returns how many units of Samples.CPU make a millisecond, or 0 if they are no time.
func (m *Meta) cpuPerMs() float64 {
	switch m.CPUUnit {
	case "ns":
		return 1e6
	case "µs":
		return 1e3
	}
	return 0
}

// samplingEvidence is what a profile as a whole says about its sampler.
type samplingEvidence struct {
	stated   float64 // the interval that the file states
	cpuPerMs float64
	hasCPU   bool
	// Gecko samples on the wall clock. So does Vernier, which stamps runs at their start and always states 1 ms.
	byGecko, byVernier bool
}

func newSamplingEvidence(p *Profile) *samplingEvidence {
	e := &samplingEvidence{
		stated:    1,
		cpuPerMs:  p.Meta.cpuPerMs(),
		byGecko:   recordedByGecko(p),
		byVernier: strings.Contains(p.Meta.Product, "Vernier"),
	}
	if p.Meta.Interval > 0 {
		e.stated = min(max(p.Meta.Interval, timeEpsilon), longestSpanMs)
	}
	for i := range p.Threads {
		// The first reading counts from an unknown time.
		cpu := p.Threads[i].Samples.CPU
		e.hasCPU = e.hasCPU || len(cpu) > 1 && slices.ContainsFunc(cpu[1:], func(use float64) bool { return use > 0 })
	}
	return e
}

// recordedByGecko looks for what only Gecko's own profiler writes. The product is not enough,
// because converters of perf's output call theirs Firefox too. They mark it as presymbolicated.
func recordedByGecko(p *Profile) bool {
	m := &p.Meta
	says := func(key string) bool {
		return !slices.Contains([]string{"", `""`, "null", "false", "0"}, string(m.Rest[key]))
	}
	switch {
	case says("importedFrom"):
		return false
	case len(m.Features) > 0 || len(m.ThreadFilters) > 0 || says("toolkit") || m.Format == "cleopatra":
		return true
	}
	return m.Product == "Firefox" && !says("presymbolicated")
}

// inferSampling returns each thread's Sampling. One sampler serves all threads, so they pool their
// evidence for its tick. Only a thread whose weights confirm a tick of its own keeps that.
func inferSampling(p *Profile) []Sampling {
	e := newSamplingEvidence(p)
	rows := 0
	for i := range p.Threads {
		rows += len(p.Threads[i].Samples.Time)
	}
	const pooledGaps = 8192
	stride := 1 + rows/pooledGaps

	all := make([]Sampling, len(p.Threads))
	var pooled, ownTicks []float64
	for i := range all {
		samples := &p.Threads[i].Samples
		all[i].HasCPU = e.hasCPU && samples.CPU != nil
		switch {
		case !samples.Unit.IsTime():
		case samples.Unit == UnitMilliseconds:
			all[i].StampedAtStart = stampedAtStart(samples, 1, true)
		case !slices.ContainsFunc(samples.Weight, func(weight float64) bool { return weight != 1 }):
			all[i].Runs = true
			all[i].StampedAtStart = e.byVernier
			pooled = append(pooled, e.tickGaps(samples, all[i], stride)...)
		default:
			e.inferRuns(samples, &all[i])
			if all[i].Tick > 0 {
				ownTicks = append(ownTicks, all[i].Tick)
			}
		}
	}

	common := e.commonTick(pooled, ownTicks)
	for i := range all {
		samples := &p.Threads[i].Samples
		confirmed := all[i].Tick > 0
		if !confirmed {
			all[i].Tick = common
		}
		weighted := all[i].Runs && slices.ContainsFunc(samples.Weight, func(weight float64) bool { return weight != 1 })
		if weighted && !confirmed && !e.byVernier {
			all[i].Runs = runsHaveRoom(samples, all[i])
		}
		// Gecko writes no weights. Those that do not match the stamps were not made from its samples.
		all[i].WallClock = all[i].Runs && (e.byVernier || e.byGecko && (confirmed || !weighted))
	}
	return all
}

// inferRuns fills in the Sampling of a weighted thread. It sets Tick only if the weights confirm one.
func (e *samplingEvidence) inferRuns(samples *Samples, s *Sampling) {
	notACount := func(weight float64) bool {
		return weight < 1 || weight > math.MaxInt32 || weight != math.Floor(weight)
	}
	s.Runs = !slices.ContainsFunc(samples.Weight, notACount)
	// samply, which records CPU use, stamps a run at its end.
	s.StampedAtStart = e.byVernier || s.Runs && stampedAtStart(samples, e.stated, samples.CPU == nil)
	if !s.Runs {
		return
	}
	const mostGaps, fewestGaps, agreeing = 1024, 3, 0.6
	gaps := e.tickGaps(samples, *s, 1+len(samples.Time)/mostGaps)
	slices.Sort(gaps)
	tick, found := e.usualGap(gaps)
	if found && (e.byVernier || len(gaps) >= fewestGaps && shareNear(gaps, tick, wideTolerance) >= agreeing) {
		s.Tick = tick
	}
}

// stampedAtStart reports whether each gap between stamps follows the weight before it, and not the
// weight after it. The right reading gives about the same time to every unit of weight. If neither
// is clearly steadier, the answer is usually.
func stampedAtStart(samples *Samples, statedMs float64, usually bool) bool {
	unsteadiness := func(offset int) (sum float64) {
		weights := samples.Weight
		previous := statedMs
		for later := 1; later < len(weights); later++ {
			perWeight := math.Abs((samples.Time[later] - samples.Time[later-1]) / weights[later-offset])
			// Among equal weights the readings agree, and jitter would drown the few rows that tell.
			tells := weights[later] != weights[later-1] || later > 1 && weights[later-1] != weights[later-2]
			change := math.Abs(perWeight-previous) / max(perWeight, previous)
			if tells && !math.IsNaN(change) {
				sum += change
			}
			previous = perWeight
		}
		return sum
	}
	const clearly = 0.75
	atStart := unsteadiness(1)
	atEnd := unsteadiness(0)
	if usually {
		return atEnd >= clearly*atStart
	}
	return atStart < clearly*atEnd
}

// runsHaveRoom reports whether most of the weights that are above 1 fit between the stamps as runs of ticks.
func runsHaveRoom(samples *Samples, s Sampling) bool {
	fitting, overfull := 0, 0
	for later := 1; later < len(samples.Time); later++ {
		weight := s.weightOfGap(samples, later)
		switch {
		case weight == 1:
		case samples.Time[later]-samples.Time[later-1] >= 0.75*weight*s.Tick:
			fitting++
		default:
			overfull++
		}
	}
	return len(samples.Time) > 1 && fitting >= overfull
}

// weightOfGap returns the weight of the sample that stands for the time between a row and the one before it.
func (s Sampling) weightOfGap(samples *Samples, later int) float64 {
	if s.StampedAtStart {
		return samples.WeightOf(later - 1)
	}
	return samples.WeightOf(later)
}
