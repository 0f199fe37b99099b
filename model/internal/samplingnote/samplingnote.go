// Package samplingnote writes and reads the note in which an export records how its threads were sampled.
//
// A model.Sampling is inferred from the whole recording. An export may hold only some threads or a range,
// or lack the fields that told the profiler, so without the note it could reopen with other times.
// The package imports only model.
package samplingnote

import (
	"encoding/json"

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
}

// Of returns the note for an export of some threads, given the times of all.
func Of(times []model.SampleTimes, threads []int) Note {
	note := Note{Version: version}
	for _, thread := range threads {
		note.Threads = append(note.Threads, times[thread].Sampling)
	}
	return note
}

// Apply gives a profile's threads the Sampling in its note. A note is ignored if it is damaged, or if
// another tool has since removed threads. The sampling is then inferred, as for any other file.
func Apply(p *model.Profile) {
	var note Note
	err := json.Unmarshal(p.Meta.Rest[Key], &note)
	if err != nil || note.Version != version || len(note.Threads) != len(p.Threads) {
		return
	}
	for i, sampling := range note.Threads {
		p.Threads[i].Sampling = sampling
	}
}
