package model

import (
	"maps"
	"slices"
	"strings"
)

// Names is the whole layer of names over a Profile: of its libraries, and of its scripts.
type Names struct {
	Libs    Symbols
	Scripts *ScriptNames
}

// ScriptNames holds what source maps say of a profile's scripts. It never changes once it is built.
// A nil ScriptNames, like a missing entry, leaves a function or frame as it was recorded.
type ScriptNames struct {
	Funcs  map[FuncID]ScriptFunc
	Frames map[FrameID]ScriptPlace
}

// ScriptPlace is a place in a script or in an original source. Line and Column count from 1, and are 0 if unknown.
type ScriptPlace struct {
	File         string
	Line, Column int32
}

// ScriptFunc is a function as its author wrote it.
type ScriptFunc struct {
	// Name is the recorded one if the map does not tell a better one.
	Name string
	ScriptPlace
	// Ignored is set if the map's ignoreList covers the file, which is then someone else's code.
	Ignored bool
	// Forced is set if the user chose the map against the evidence.
	Forced bool
}

// ForcedSuffix follows a forced function's name in a file that has no other place for the mark.
const ForcedSuffix = " (forced)"

// Original returns what a map says of a function, if anything.
func (s *ScriptNames) Original(id FuncID) (ScriptFunc, bool) {
	if s == nil {
		return ScriptFunc{}, false
	}
	original, ok := s.Funcs[id]
	return original, ok
}

// Func returns one of a profile's functions under these names.
func (s *ScriptNames) Func(p *Profile, id FuncID) Func {
	original, ok := s.Original(id)
	if !ok {
		return p.Funcs[id]
	}
	fn := p.Funcs[id]
	fn.Name = original.Name
	if original.File != fn.File {
		// The ID is that of the script, and several scripts may hold code of one file.
		fn.SourceID = ""
	}
	fn.File = original.File
	fn.Line = original.Line
	fn.Column = original.Column
	return fn
}

// Place returns what a frame of a recorded function was executing. That can lie in another file than the
// function does, if a bundler has put the code of one function into another.
func (s *ScriptNames) Place(p *Profile, id FrameID) ScriptPlace {
	frame := &p.Frames[id]
	recorded := ScriptPlace{p.Funcs[frame.Func].File, frame.Line, frame.Column}
	if s == nil {
		return recorded
	}
	if place, ok := s.Frames[id]; ok {
		return place
	}
	if original, ok := s.Funcs[frame.Func]; ok && original.File != recorded.File {
		return ScriptPlace{File: original.File}
	}
	return recorded
}

// Apply returns the profile as if it had been recorded with these names, for a format that keeps a recording.
// The copy shares all else with p. A forced function's name ends in ForcedSuffix.
func (s *ScriptNames) Apply(p *Profile) *Profile {
	if s == nil {
		return p
	}
	named := *p
	named.Originals = Originals{maps.Clone(p.Originals.Funcs), maps.Clone(p.Originals.Frames)}
	changed := map[FuncID]bool{}
	named.Funcs = slices.Clone(p.Funcs)
	for id, original := range s.Funcs {
		if p.holdsOriginal(id, original) {
			continue
		}
		changed[id] = true
		delete(named.Originals.Funcs, id)
		named.Funcs[id] = s.Func(p, id)
		if original.Forced && !strings.HasSuffix(original.Name, ForcedSuffix) {
			named.Funcs[id].Name += ForcedSuffix
		}
	}
	named.Frames = slices.Clone(p.Frames)
	for id := range named.Frames {
		frame := &named.Frames[id]
		if !changed[frame.Func] {
			continue
		}
		delete(named.Originals.Frames, FrameID(id))
		place := s.Place(p, FrameID(id))
		// A recorded frame has no file but its function's.
		if place.File != named.Funcs[frame.Func].File {
			place = ScriptPlace{}
		}
		frame.Line = place.Line
		frame.Column = place.Column
	}
	return &named
}

// holdsOriginal reports whether the profile's own Originals already say this of a function.
func (p *Profile) holdsOriginal(id FuncID, original ScriptFunc) bool {
	saved, ok := p.Originals.Funcs[id]
	if !ok || original.Forced || original.Name != p.Funcs[id].Name {
		return false
	}
	return original.ScriptPlace == ScriptPlace{p.Sources[saved.Source].File, saved.Line, saved.Column}
}
