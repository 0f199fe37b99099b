package app

import (
	"context"
	"slices"

	"tokay/app/settings"
	"tokay/internal/symbolicate/scripts"
	"tokay/symbolicate"
)

// AddFolders puts folders, binaries, symbol files, source maps or archives at the top of the search,
// and symbolicates again. As with every change to a Document, an error means only that the
// settings could not be saved. A file that holds no symbols is not saved in them.
func (d *Document) AddFolders(paths ...string) error {
	added := absolutePaths(paths)
	// The paths may be new and yet lie in a folder that was read before they were there.
	d.source.session.Rescan()
	d.mapSession.Rescan()
	d.change(func() {
		d.folders = union(added, d.folders)
		d.restart()
	})
	kept := slices.DeleteFunc(slices.Clone(added), isFileWithoutSymbols)
	return d.remember(func(s *settings.Settings) { s.SymbolFolders = union(kept, s.SymbolFolders) })
}

// isFileWithoutSymbols is false for any folder, since a build may yet fill it.
func isFileWithoutSymbols(path string) bool {
	if !isRegular(path) || scripts.HoldsMaps(context.Background(), path) {
		return false
	}
	_, err := symbolicate.Probe(context.Background(), path)
	return err != nil
}

// RemoveFolder takes a path out of the search, and with it the names that it gave.
func (d *Document) RemoveFolder(path string) error {
	return d.changeFolders(func(folders []string) []string { return without(folders, path) })
}

// MoveFolder gives a path another position in the search.
func (d *Document) MoveFolder(path string, position int) error {
	others := without(d.Snapshot().Folders, path)
	ahead := others[:max(0, min(position, len(others)))]
	// The saved list can differ from this document's, so the move is told by what precedes it.
	return d.changeFolders(func(folders []string) []string {
		if !slices.Contains(folders, path) {
			return folders
		}
		folders = without(folders, path)
		at := 0
		for i, folder := range folders {
			if slices.Contains(ahead, folder) {
				at = i + 1
			}
		}
		return slices.Insert(folders, at, path)
	})
}

// Rescan reads every folder afresh and symbolicates again. It also resumes after Cancel.
func (d *Document) Rescan() {
	d.source.session.Rescan()
	d.mapSession.Rescan()
	d.change(d.restart)
}

// changeFolders applies an edit, which must not write to its argument, here and in the settings.
func (d *Document) changeFolders(edit func([]string) []string) error {
	d.change(func() {
		d.folders = edit(d.folders)
		d.restart()
	})
	return d.remember(func(s *settings.Settings) { s.SymbolFolders = edit(s.SymbolFolders) })
}

func absolutePaths(paths []string) []string {
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = absolute(LocalPath(path))
	}
	return full
}

// union joins lists, keeping the first of any repeats.
func union(lists ...[]string) []string {
	var all []string
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(other string) bool { return other == item })
}
