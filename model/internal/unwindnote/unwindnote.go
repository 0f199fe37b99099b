// Package unwindnote holds the names under which a processed export records why stacks that Tokay unwound
// stop where they do. They are a stored format and never change. The package imports only model.
package unwindnote

import (
	"encoding/json"

	"tokay/model"
)

const (
	// Key is the note's member of a profile's "meta".
	Key = "tokayUnwinding"
	// Column is the column of the frame table that holds each frame's model.Stop.
	Column = "unwindStop"

	version = 1
)

// Note is the stored form. It holds no text, so that no removal of personal data changes it.
type Note struct {
	Version    int `json:"version"`
	StackBytes int `json:"stackBytes"`
}

// Of returns the note for a profile whose samples held stack bytes.
func Of(p *model.Profile) Note { return Note{Version: version, StackBytes: p.Meta.StackBytes} }

// Apply gives a profile what its note holds, if it has one that can be read.
func Apply(p *model.Profile) {
	var note Note
	err := json.Unmarshal(p.Meta.Rest[Key], &note)
	if err == nil && note.Version == version && note.StackBytes > 0 {
		p.Meta.StackBytes = note.StackBytes
	}
}

// StopOf converts a cell of the column. A reason that this version does not know is none.
func StopOf(cell float64) model.Stop {
	if cell > 0 && cell <= float64(model.StopUnknownCode) {
		return model.Stop(cell)
	}
	return model.NoStop
}
