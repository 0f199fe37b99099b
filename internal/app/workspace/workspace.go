// Package workspace keeps what a user has found, so that it can be opened again or handed to a colleague.
// A workspace is a .tokay file that names some profiles, each with its symbols, fixes, view and notes.
// docs/workspaces.md specifies the format. The package also stores the last view of each profile.
//
// A workspace may come from anyone. It has no field for a server or a host, its paths lead only to local
// files, and it reaches a document through app.Options, which never enter the user's settings.
//
// Most functions here read files, so the window calls them from a worker.
package workspace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tokay/app"
	"tokay/internal/app/viewstate"
)

// Extension ends the name of every workspace.
const Extension = ".tokay"

const (
	// formatName marks a file as a workspace.
	formatName = "tokay-workspace"
	// version is the one that Save writes. Read takes it and every earlier one.
	version = 1
)

// Workspace is the content of a .tokay file.
type Workspace struct {
	// Path is absolute. The entries' locations start from its folder.
	Path    string
	Entries []Entry

	// text is the file's content as it was read or written.
	text []byte
}

// storedWorkspace is the top of the file.
type storedWorkspace struct {
	Format   string  `json:"format"`
	Version  int     `json:"version"`
	Profiles []Entry `json:"profiles"`
}

// Entry is one profile of a workspace. Its slices are replaced and never changed, so a copy is safe to keep.
type Entry struct {
	File Location `json:"file"`
	// Member is set if the file is a zip of several profiles.
	Member string `json:"member,omitzero"`
	// Size and SHA256 are those of the whole file, as it lies on disk.
	Size    int64  `json:"size"`
	SHA256  string `json:"sha256"`
	Salvage bool   `json:"salvage,omitzero"`
	// Event is set if the file has several events, such as pprof's sample types.
	Event string `json:"event,omitzero"`

	Symbols   []Location     `json:"symbols,omitempty"`
	Libraries []LibraryFix   `json:"libraries,omitempty"`
	Maps      []MapFix       `json:"maps,omitempty"`
	Sources   []SourcePrefix `json:"sources,omitempty"`

	// View is what was on screen, or nil. Give it to Restore.
	View  *viewstate.Saved `json:"view,omitzero"`
	Notes []Note           `json:"notes,omitempty"`
}

// LibraryFix is the stored form of a symbolicate.Fix.
type LibraryFix struct {
	// Library is an ID, a path or a name, as app.FindLibs takes it.
	Library string   `json:"library"`
	File    Location `json:"file,omitzero"`
	Arch    string   `json:"arch,omitzero"`
	// Offset is nil unless one is set. An offset of 0 takes back the one that an export includes.
	Offset *int64 `json:"offset,omitzero"`
}

// MapFix is the source map that was chosen for the script with a URL.
type MapFix struct {
	Script string   `json:"script"`
	File   Location `json:"file"`
}

// SourcePrefix says where the sources lie whose recorded path starts with From.
type SourcePrefix struct {
	From string   `json:"from"`
	To   Location `json:"to"`
}

// IsNamed reports whether a path has a workspace's extension.
func IsNamed(path string) bool { return strings.EqualFold(filepath.Ext(path), Extension) }

// Name is short enough for a title.
func (w *Workspace) Name() string { return filepath.Base(w.Path) }

// Name is the name of the entry's profile, without its folder.
func (e Entry) Name() string { return path.Base(cmp.Or(e.Member, e.File.String())) }

// NameFor suggests a name for the workspace of a profile.
func NameFor(input app.Input) string {
	name := strings.TrimSuffix(input.Name(), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name)) + Extension
}

// ChangedOnDisk reports whether someone else has written the file since it was read or saved.
func (w *Workspace) ChangedOnDisk() bool {
	text, err := readAtMost(w.Path, maxFileSize)
	return err == nil && !bytes.Equal(text, w.text)
}

func (w *Workspace) folder() string { return filepath.Dir(w.Path) }

// Read reads a workspace, and none of the files that it names. The error is an *app.FileError.
func Read(path string) (*Workspace, error) {
	text, err := readAtMost(path, maxFileSize)
	if err != nil {
		return nil, &app.FileError{Name: path, Err: err}
	}
	entries, err := parse(text)
	if err != nil {
		return nil, &app.FileError{Name: path, Err: err}
	}
	return &Workspace{Path: realPath(path), Entries: entries, text: text}, nil
}

// readAtMost reads a regular file. Anything else, such as a pipe, could keep it waiting for ever.
func readAtMost(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > limit:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

var errNoWorkspace = errors.New("it is not a Tokay workspace")

// asUTF8 takes off a byte order mark, and decodes the UTF-16 that some editors save.
func asUTF8(text []byte) []byte {
	// The decoder replaces what is invalid, and so cannot fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return decoded
}

func parse(text []byte) ([]Entry, error) {
	text = asUTF8(text)
	if !bytes.Contains(text, []byte(formatName)) {
		return nil, errNoWorkspace
	}
	// The rest of a later version may have another shape, so the version is read by itself.
	var header struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	err := json.Unmarshal(text, &header)
	switch {
	case err != nil:
		return nil, damaged(err)
	case header.Format != formatName || header.Version < 1:
		return nil, errNoWorkspace
	case header.Version > version:
		return nil, fmt.Errorf("the workspace has version %d, and needs a newer Tokay than this one", header.Version)
	}
	if err := checkValueCount(text); err != nil {
		return nil, err
	}
	var stored storedWorkspace
	if err := json.Unmarshal(text, &stored); err != nil {
		return nil, damaged(err)
	}
	return stored.Profiles, checkEntries(stored.Profiles)
}

func damaged(cause error) error { return fmt.Errorf("the workspace is damaged: %w", cause) }

// encode refuses what parse would refuse, so that no workspace is written that cannot be read.
func encode(entries []Entry) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "\t")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(storedWorkspace{Format: formatName, Version: version, Profiles: entries}); err != nil {
		return nil, err
	}
	if text.Len() > maxFileSize {
		return nil, fmt.Errorf("it would be larger than the limit of %d MiB", maxFileSize>>20)
	}
	_, err := parse(text.Bytes())
	return text.Bytes(), err
}
