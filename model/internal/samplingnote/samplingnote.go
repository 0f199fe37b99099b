// Package samplingnote writes and reads the note in which an export records how its threads were sampled.
//
// A model.Sampling is inferred from the whole recording. An export may hold only some threads or a range,
// or lack the fields that told the profiler, so without the note it could reopen with other times.
// The package imports only model.
package samplingnote

import (
	"encoding/json"
	"slices"

	"tokay/model"
)

// Key is the note's member of a profile's "meta".
const Key = "tokaySampling"

const version = 1

// Note is the stored form. It holds no text, so that no removal of personal data changes it.
type Note struct {
	Version int `json:"version"`
	// Threads has one entry for each thread of the file, in order.
	Threads []model.Sampling `json:"threads"`
	// OffCPU has each thread's spans as start, end, start and so on, or null if its switches were not recorded.
	OffCPU []*[]float64 `json:"offCPU,omitempty"`
}

// Of returns the note for an export of some threads, given the times of all.
func Of(times []model.SampleTimes, threads []int) Note {
	note := Note{Version: version}
	for _, thread := range threads {
		note.Threads = append(note.Threads, times[thread].Sampling)
	}
	return note
}

// AddOffCPU adds the spans of the same threads, as far as they touch the time from start to end.
func (n *Note) AddOffCPU(p *model.Profile, threads []int, start, end float64) {
	for i, thread := range threads {
		spans := p.Threads[thread].OffCPU
		if spans == nil {
			continue
		}
		if n.OffCPU == nil {
			n.OffCPU = make([]*[]float64, len(threads))
		}
		bounds := []float64{}
		for _, span := range spans {
			if span.End >= start && span.Start <= end {
				bounds = append(bounds, span.Start, span.End)
			}
		}
		n.OffCPU[i] = &bounds
	}
}

// spansOf returns nil for bounds that are missing or damaged.
func spansOf(bounds *[]float64) []model.OffCPUSpan {
	if bounds == nil || len(*bounds)%2 != 0 || !slices.IsSorted(*bounds) {
		return nil
	}
	spans := []model.OffCPUSpan{}
	for pair := range slices.Chunk(*bounds, 2) {
		spans = append(spans, model.OffCPUSpan{Start: pair[0], End: pair[1]})
	}
	return spans
}

// Apply gives a profile's threads the Sampling and the OffCPU in its note. A note is ignored if it is damaged, or if
// another tool has since removed threads. The sampling is then inferred, as for any other file.
func Apply(p *model.Profile) {
	var note Note
	err := json.Unmarshal(p.Meta.Rest[Key], &note)
	if err != nil || note.Version != version || len(note.Threads) != len(p.Threads) {
		return
	}
	for i, sampling := range note.Threads {
		p.Threads[i].Sampling = sampling
		if len(note.OffCPU) == len(note.Threads) {
			p.Threads[i].OffCPU = spansOf(note.OffCPU[i])
		}
	}
}
