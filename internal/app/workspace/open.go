package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"tokay/app"
	"tokay/app/settings"
)

// InputError means that a workspace's profile is missing, or has changed.
type InputError struct {
	Workspace string
	// Name is the profile's path as the workspace has it.
	Name string
	// Changed is the file that lies there with other content. It is empty if the profile is missing.
	Changed string
}

func (e *InputError) Error() string {
	if e.Changed != "" {
		return fmt.Sprintf("%s: the profile %q has changed since the workspace was saved", e.Workspace, e.Name)
	}
	return fmt.Sprintf("%s: the profile %q is missing", e.Workspace, e.Name)
}

// Find returns the input that has an entry's content. If it is not where it was, it may be anywhere in the
// workspace's own folder, under any name. Unless ctx ends, the error is an *InputError.
func (w *Workspace) Find(ctx context.Context, entry Entry) (app.Input, error) {
	recorded := entry.File.paths(w.folder())
	for _, path := range slices.Concat(recorded, filesIn(w.folder())) {
		if entry.Matches(ctx, path) {
			return app.Input{Path: path, Member: entry.Member}, nil
		}
	}
	if ctx.Err() != nil {
		return app.Input{}, ctx.Err()
	}
	failure := &InputError{Workspace: w.Name(), Name: entry.File.String()}
	for _, path := range append(recorded, filepath.Join(w.folder(), entry.File.name())) {
		if sizeOf(path) >= 0 {
			failure.Changed = path
			break
		}
	}
	return app.Input{}, failure
}

func filesIn(folder string) []string {
	children, _ := os.ReadDir(folder) // A folder that cannot be listed has nothing to offer.
	var paths []string
	for _, child := range children {
		paths = append(paths, filepath.Join(folder, child.Name()))
	}
	return paths
}

// Matches reports whether a file has the content that the entry was saved with.
func (e Entry) Matches(ctx context.Context, path string) bool {
	size := sizeOf(path)
	if size <= 0 || size != e.Size {
		return false
	}
	hash, err := hashOf(ctx, path)
	return err == nil && hash == e.SHA256
}

// sizeOf returns -1 unless a path leads to a regular file.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	return info.Size()
}

func hashOf(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	const chunk = 4 << 20
	hash := sha256.New()
	for ctx.Err() == nil {
		_, err := io.CopyN(hash, file, chunk)
		if errors.Is(err, io.EOF) {
			return hex.EncodeToString(hash.Sum(nil)), nil
		}
		if err != nil {
			return "", err
		}
	}
	return "", ctx.Err()
}

// Options adds an entry's symbols, fixes and sources to the user's own options, which outrank them.
// It leaves out the symbols and maps that are missing, and names them in the warning, which is otherwise "".
func (w *Workspace) Options(entry Entry, own app.Options) (options app.Options, warning string) {
	var missing []Location
	find := func(location Location) string {
		path := location.find(w.folder())
		if path == "" && location != (Location{}) {
			missing = append(missing, location)
		}
		return path
	}
	options = own
	options.Workspace = w.Path
	options.Salvage = own.Salvage || entry.Salvage
	options.Event = cmp.Or(own.Event, entry.Event)
	options.Symbols.Paths = slices.Clone(own.Symbols.Paths)
	for _, location := range entry.Symbols {
		if path := find(location); path != "" {
			options.Symbols.Paths = append(options.Symbols.Paths, path)
		}
	}

	// Among fixes and maps, the last one counts.
	options.Fixes = nil
	for _, stored := range entry.Libraries {
		options.Fixes = append(options.Fixes, stored.named(find(stored.File)))
	}
	options.Fixes = append(options.Fixes, own.Fixes...)
	options.Maps = nil
	for _, stored := range entry.Maps {
		if path := find(stored.File); path != "" {
			options.Maps = append(options.Maps, app.NamedMap{Script: stored.Script, File: path})
		}
	}
	options.Maps = append(options.Maps, own.Maps...)

	// Sources that are missing cost no names, and the source view tells of them when they are wanted.
	options.SourcePrefixes = slices.Clone(own.SourcePrefixes)
	for _, stored := range entry.Sources {
		if path := stored.To.find(w.folder()); path != "" {
			options.SourcePrefixes = append(options.SourcePrefixes, settings.Prefix{From: stored.From, To: path})
		}
	}
	return options, w.describeMissing(missing)
}

func (w *Workspace) describeMissing(locations []Location) string {
	if len(locations) == 0 {
		return ""
	}
	text := fmt.Sprintf("%s names symbols that are missing: %q", w.Name(), locations[0])
	if len(locations) > 1 {
		text += fmt.Sprintf(" and %d more", len(locations)-1)
	}
	return text
}

func (f LibraryFix) named(file string) app.NamedFix {
	fix := app.NamedFix{Library: f.Library}
	fix.File = file
	fix.Arch = f.Arch
	if f.Offset != nil {
		fix.Bias = *f.Offset
		fix.BiasSet = true
	}
	return fix
}
