package workspace

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/sourcepath"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
)

// Draft is one profile of a workspace that is about to be saved.
type Draft struct {
	// Document is nil for a profile that is not open. Old is then kept as it is.
	Document *app.Document
	View     viewstate.Saved
	Notes    []Note

	// Old is the profile's entry in the workspace at OldPath, if it came from one. What that names and
	// this machine lacks is kept, for the colleague who has it.
	Old     Entry
	OldPath string
}

// Save writes a workspace with one entry for each draft, whole or not at all.
// The only file that it replaces is another workspace.
func Save(ctx context.Context, path string, drafts ...Draft) (*Workspace, error) {
	if !mayReplace(path) {
		return nil, &app.FileError{Name: path, Err: errors.New("it exists and is no workspace; choose another file")}
	}
	saved := &Workspace{Path: realPath(path)}
	for _, draft := range drafts {
		entry, err := draft.entry(ctx, saved.folder())
		if err != nil {
			return nil, err
		}
		saved.Entries = append(saved.Entries, entry)
	}
	text, err := encode(saved.Entries)
	if err != nil {
		return nil, &app.FileError{Name: path, Err: err}
	}
	write := func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}
	if err := (app.Origins{}).ExportFile(ctx, path, write); err != nil {
		return nil, err
	}
	saved.text = text
	return saved, nil
}

// mayReplace is true for a workspace, even a damaged one, and where there is nothing to lose.
func mayReplace(path string) bool {
	_, err := os.Stat(path)
	if err != nil || sizeOf(path) == 0 {
		return true
	}
	const headSize = 256
	text, _ := readAtMost(path, maxFileSize) // What cannot be read is not known to be a workspace.
	head := asUTF8(text[:min(len(text), headSize)])
	return bytes.Contains(head, []byte(formatName))
}

func (d Draft) entry(ctx context.Context, folder string) (Entry, error) {
	oldFolder := filepath.Dir(d.OldPath)
	if d.Document == nil {
		return d.Old.movedTo(folder, oldFolder), nil
	}
	snapshot := d.Document.Snapshot()
	input := d.Document.Input
	hash, err := hashOf(ctx, input.Path)
	// The check comes second, so that it also covers a change while the file was hashed.
	if changed := d.Document.CheckFile(); changed != nil {
		return Entry{}, changed
	}
	if err != nil {
		return Entry{}, err
	}
	prefixes, err := usedPrefixes(ctx, snapshot, d.Document.SourcePrefixes())
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{
		File:      locate(folder, input.Path),
		Member:    input.Member,
		Size:      sizeOf(input.Path),
		SHA256:    hash,
		Salvage:   d.Document.Salvaged(),
		Libraries: libraryFixes(snapshot, folder),
		Maps:      mapFixes(snapshot, folder),
		View:      &d.View,
		Notes:     d.Notes,
	}
	if len(snapshot.Profile.Meta.Events) > 1 {
		entry.Event = snapshot.Profile.Meta.Event
	}
	for _, path := range snapshot.Folders {
		isSame := func(old Location) bool { return old.find(oldFolder) == path }
		movesAlong := isWithin(folder, inRealFolder(path))
		if movesAlong || wasUseful(snapshot, path) || slices.ContainsFunc(d.Old.Symbols, isSame) {
			entry.Symbols = append(entry.Symbols, locate(folder, path))
		}
	}
	for _, prefix := range prefixes {
		stored := SourcePrefix{From: prefix.From, To: locate(folder, prefix.To)}
		if !slices.Contains(entry.Sources, stored) {
			entry.Sources = append(entry.Sources, stored)
		}
	}
	entry.addAbsent(d.Old.missing(oldFolder).movedTo(folder, oldFolder))
	return entry, nil
}

// wasUseful reports whether a symbol folder held a file for this profile. The user's other folders are
// nothing to a colleague. While a search is under way, any folder may yet be useful.
func wasUseful(snapshot *app.Snapshot, folder string) bool {
	if snapshot.Total > 0 {
		return true
	}
	// Either may be a member of an archive.
	holds := func(file string) bool {
		return isWithin(folder, file) || isWithin(folder, app.ParseInput(file, nil).Path)
	}
	for _, library := range snapshot.Libraries {
		for _, candidate := range library.Candidates {
			if holds(candidate.Path) {
				return true
			}
		}
	}
	for _, script := range snapshot.ScriptStates {
		if holds(script.BundlePath()) {
			return true
		}
		for _, candidate := range script.Candidates {
			if holds(candidate.Path) {
				return true
			}
		}
	}
	return false
}

// usedPrefixes returns the prefixes that apply to some function's file.
func usedPrefixes(ctx context.Context, snapshot *app.Snapshot, all []settings.Prefix) ([]settings.Prefix, error) {
	if len(all) == 0 {
		return nil, nil
	}
	view, err := snapshot.Analyzer.View(ctx, analysis.Query{})
	if err != nil {
		return nil, err
	}
	functions := view.Functions()
	files := map[string]bool{}
	for id := range analysis.FuncID(functions.Len()) {
		files[functions.At(id).File] = true
	}
	isUnused := func(prefix settings.Prefix) bool {
		for file := range files {
			if file != "" && strings.HasPrefix(sourcepath.Plain(file), prefix.From) {
				return false
			}
		}
		return true
	}
	return slices.DeleteFunc(slices.Clone(all), isUnused), nil
}

func libraryFixes(snapshot *app.Snapshot, folder string) []LibraryFix {
	var fixes []LibraryFix
	for id, library := range snapshot.Libraries {
		fix := library.Fix
		if fix.File == "" && fix.Arch == "" && !fix.HasBias() {
			continue
		}
		stored := LibraryFix{Library: libraryName(snapshot.Profile, model.LibID(id)), Arch: fix.Arch}
		if fix.File != "" {
			stored.File = locate(folder, fix.File)
		}
		if fix.HasBias() {
			stored.Offset = &fix.Bias
		}
		fixes = append(fixes, stored)
	}
	return fixes
}

// libraryName returns a name for app.FindLibs that fits this library and, if possible, no other.
func libraryName(profile *model.Profile, id model.LibID) string {
	lib := &profile.Libs[id]
	for _, name := range []string{lib.ID, lib.Path} {
		if len(app.FindLibs(profile, name)) == 1 {
			return name
		}
	}
	return lib.Name
}

func mapFixes(snapshot *app.Snapshot, folder string) []MapFix {
	var fixes []MapFix
	for _, script := range snapshot.ScriptStates {
		// A map that was fetched is known by its URL, which a workspace never holds.
		if filepath.IsAbs(script.Chosen) {
			fixes = append(fixes, MapFix{Script: script.Recorded.File, File: locate(folder, script.Chosen)})
		}
	}
	return fixes
}
