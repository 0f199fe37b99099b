package model

import "tokay/internal/model/intern"

// Source is what a profile knows of one script or source file, beyond its name.
type Source struct {
	ID   string // equals Func.SourceID; empty if the profile gives none
	File string
	// StartLine and StartColumn place a script inside its document. They count from 1, and are 0 if unknown.
	StartLine, StartColumn int32
	SourceMapURL           string
	Content                string // the text itself, if the profile carries it
}

// SourceKey is equal for a Source and the functions that are defined in it.
type SourceKey struct{ id, file string }

// SourceKeyOf returns the key for a source's ID and file. The file counts only if there is no ID.
func SourceKeyOf(id, file string) SourceKey {
	if id != "" {
		return SourceKey{id: id}
	}
	return SourceKey{file: file}
}

// SourcePosition is a place in one of a profile's Sources. Line and Column count from 1.
type SourcePosition struct {
	Source       int32
	Line, Column int32
}

// Originals holds the places in the original sources that another tool has found through source maps.
// Most profiles have none.
type Originals struct {
	Funcs  map[FuncID]SourcePosition  // where a function is defined
	Frames map[FrameID]SourcePosition // what a frame was executing
}

// Source returns the index of a source. Of several with one key, the first is kept.
func (b *Builder) Source(source Source) int32 {
	return intern.Index(b.sources, SourceKeyOf(source.ID, source.File), &b.profile.Sources, source)
}
