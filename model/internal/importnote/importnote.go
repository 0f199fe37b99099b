// Package importnote writes and reads the note in which a processed export records what only another
// profiler's file can say: which event it measures, what its weights count, that it has no times, and
// what it lacks.
package importnote

import (
	"encoding/json"

	"tokay/internal/model/importing"
	"tokay/model"
)

// Key is the note's member of a profile's "meta".
const Key = "tokayImport"

const version = 1

// An importer has a dozen short warnings at most. These limits keep a damaged note from filling the screen.
const (
	maxWarnings      = 32
	maxWarningLength = 1000
)

// Note is the stored form.
type Note struct {
	Version int    `json:"version"`
	Event   string `json:"event,omitzero"`
	NoTimes bool   `json:"noTimes,omitzero"`
	// Counts has one entry for each thread of the file, in order. It is the noun of a model.CountOf, or empty.
	// The Firefox Profiler knows no such units, so the thread itself calls its weights samples.
	Counts []string `json:"counts"`
	// Warnings are the importer's. They are of the whole recording, whichever part is exported.
	Warnings []string `json:"warnings,omitzero"`
}

// Of returns the note for an export of some threads. It reports false if there is nothing to say.
func Of(p *model.Profile, threads []int) (Note, bool) {
	note := Note{Version: version, Event: p.Meta.Event, NoTimes: p.Meta.NoTimes, Counts: make([]string, len(threads))}
	note.Warnings = importing.Warnings(p)
	isNeeded := note.Event != "" || note.NoTimes || len(note.Warnings) > 0
	for i, thread := range threads {
		unit := p.Threads[thread].Samples.Unit
		if unit.IsCount() {
			note.Counts[i] = unit.String()
			isNeeded = true
		}
	}
	return note, isNeeded
}

// Apply gives a profile what its note says. A note is ignored if it is damaged. If another tool
// has since removed threads, only its warnings hold.
func Apply(p *model.Profile) {
	var note Note
	err := json.Unmarshal(p.Meta.Rest[Key], &note)
	if err != nil || note.Version != version {
		return
	}
	for _, warning := range note.Warnings[:min(len(note.Warnings), maxWarnings)] {
		if len(warning) <= maxWarningLength {
			p.Warnings = append(p.Warnings, importing.Carried(warning))
		}
	}
	if len(note.Counts) != len(p.Threads) || len(p.Threads) == 0 {
		return
	}
	p.Meta.NoTimes = note.NoTimes
	for i, noun := range note.Counts {
		if noun != "" {
			p.Threads[i].Samples.Unit = model.CountOf(noun)
		}
	}
	if note.Event != "" {
		p.Meta.Event = note.Event
		p.Meta.Events = []model.Event{{Name: note.Event, Unit: p.Threads[0].Samples.Unit}}
	}
}
