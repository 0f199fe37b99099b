package workspace

import (
	"cmp"
	"slices"
)

// This file carries into a new workspace those parts of an old one that no open document holds.

// movedTo returns the entry with its locations as seen from another folder.
func (e Entry) movedTo(folder, oldFolder string) Entry {
	if folder == oldFolder {
		return e
	}
	move := func(location *Location) {
		paths := location.paths(oldFolder)
		if len(paths) > 0 {
			*location = locate(folder, cmp.Or(location.find(oldFolder), paths[len(paths)-1]))
		}
	}
	moved := e.clone()
	move(&moved.File)
	for i := range moved.Symbols {
		move(&moved.Symbols[i])
	}
	for i := range moved.Libraries {
		move(&moved.Libraries[i].File)
	}
	for i := range moved.Maps {
		move(&moved.Maps[i].File)
	}
	for i := range moved.Sources {
		move(&moved.Sources[i].To)
	}
	return moved
}

// missing returns the entry with only those folders and fixes whose files are not on this machine.
func (e Entry) missing(folder string) Entry {
	isHere := func(location Location) bool { return location == Location{} || location.find(folder) != "" }
	rest := e.clone()
	rest.Symbols = slices.DeleteFunc(rest.Symbols, isHere)
	rest.Libraries = slices.DeleteFunc(rest.Libraries, func(fix LibraryFix) bool { return isHere(fix.File) })
	rest.Maps = slices.DeleteFunc(rest.Maps, func(fix MapFix) bool { return isHere(fix.File) })
	rest.Sources = slices.DeleteFunc(rest.Sources, func(prefix SourcePrefix) bool { return isHere(prefix.To) })
	return rest
}

// addAbsent adds another entry's folders and fixes, except where this one has chosen a file of its own.
func (e *Entry) addAbsent(other Entry) {
	for _, location := range other.Symbols {
		if !slices.Contains(e.Symbols, location) {
			e.Symbols = append(e.Symbols, location)
		}
	}
	for _, prefix := range other.Sources {
		if !slices.Contains(e.Sources, prefix) {
			e.Sources = append(e.Sources, prefix)
		}
	}
	for _, fix := range other.Libraries {
		at := slices.IndexFunc(e.Libraries, func(own LibraryFix) bool { return own.Library == fix.Library })
		if at < 0 {
			e.Libraries = append(e.Libraries, fix)
		} else {
			e.Libraries[at].File = cmp.Or(e.Libraries[at].File, fix.File)
		}
	}
	for _, fix := range other.Maps {
		if !slices.ContainsFunc(e.Maps, func(own MapFix) bool { return own.Script == fix.Script }) {
			e.Maps = append(e.Maps, fix)
		}
	}
}

// clone returns a copy whose folders and fixes may be changed.
func (e Entry) clone() Entry {
	e.Symbols = slices.Clone(e.Symbols)
	e.Libraries = slices.Clone(e.Libraries)
	e.Maps = slices.Clone(e.Maps)
	e.Sources = slices.Clone(e.Sources)
	return e
}
