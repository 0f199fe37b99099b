package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"tokay/app/internal/atomicfile"
)

// errNewer means that a later release wrote the file, so this one leaves it alone.
var errNewer = errors.New("written by a newer Tokay, so changes last only until this one quits")

// Store is the settings file. Any number of goroutines and running copies may share one.
type Store struct {
	path string

	writing sync.Mutex // held across disk access, so that Get never waits for the disk
	// unsaved are the changes that have not reached the file; the next Update tries again.
	unsaved []func(*Settings)

	mu      sync.Mutex
	current Settings
}

// DefaultPath is where the user's settings lie, or empty if the user has no such folder.
func DefaultPath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tokay", "settings.json")
}

// Open reads the settings at path; with an empty path they live in memory alone.
// The Store is usable even when there is an error, which is worth showing to the user.
func Open(path string) (*Store, error) {
	s := &Store{path: path, current: defaults()}
	if path == "" {
		return s, nil
	}
	var err error
	s.current, err = s.read()
	if errors.Is(err, errDamaged) {
		// Update moves the file aside, under the lock.
		return s, s.Update(func(*Settings) {})
	}
	return s, s.describe(err)
}

// Path returns where the settings lie. It is empty if they live in memory alone.
func (s *Store) Path() string { return s.path }

// Get returns a copy of the settings as they were last read or changed.
func (s *Store) Get() Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current.clone()
}

// Update makes a change and saves it. The change is applied to what the file holds at that
// moment, so another running copy's changes are kept, and it may be called more than once.
// If saving fails the change still holds for this run.
func (s *Store) Update(change func(*Settings)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	next := s.Get()
	change(&next)
	s.set(next)
	if s.path == "" {
		return nil
	}
	s.unsaved = append(s.unsaved, change)
	return s.describe(s.save())
}

func (s *Store) set(next Settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = next.clone()
}

func (s *Store) describe(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

func (s *Store) save() error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(s.path + ".lock").Lock()
	if err != nil {
		return err
	}
	defer unlock()

	next, problem := s.read()
	switch {
	case errors.Is(problem, errDamaged):
		aside := s.path + ".damaged-" + time.Now().Format("20060102-150405.000000")
		if err := os.Rename(s.path, aside); err != nil {
			return err
		}
		next = s.Get()
		problem = fmt.Errorf("%w; it is kept as %s", problem, filepath.Base(aside))
	case problem != nil:
		return problem
	default:
		for _, change := range s.unsaved {
			change(&next)
		}
	}
	if err := atomicfile.Write(s.path, next.encode); err != nil {
		return cmp.Or(problem, err)
	}
	s.unsaved = nil
	s.set(next)
	return problem
}

var errDamaged = errors.New("the settings file is damaged")

// read returns as much as it understands of a newer file, and the defaults for any other
// that it cannot use.
func (s *Store) read() (Settings, error) {
	text, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return defaults(), nil
	} else if err != nil {
		return defaults(), err
	}
	saved := defaults()
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &saved)
	saved.forgetAbsurdValues()
	switch {
	case saved.Version > version:
		return saved.clone(), errNewer
	case err != nil:
		return defaults(), fmt.Errorf("%w (%w)", errDamaged, err)
	}
	return saved.clone(), nil
}

func (s *Settings) encode(w io.Writer) error {
	s.Version = version
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

// clone returns a copy that shares nothing, and whose maps exist even if a file said null.
func (s *Settings) clone() Settings {
	c := *s
	empty := defaults()
	c.Recent = slices.Clone(s.Recent)
	c.SymbolFolders = slices.Clone(s.SymbolFolders)
	c.SourcePrefixes = slices.Clone(s.SourcePrefixes)
	c.Servers = slices.Clone(s.Servers)
	c.AllowedHosts = slices.Clone(s.AllowedHosts)
	c.Fixes = empty.Fixes
	c.ProfileFixes = empty.ProfileFixes
	c.Splits = empty.Splits
	c.Columns = empty.Columns
	maps.Copy(c.Fixes, s.Fixes)
	maps.Copy(c.ProfileFixes, s.ProfileFixes)
	maps.Copy(c.Splits, s.Splits)
	for table, widths := range s.Columns {
		c.Columns[table] = slices.Clone(widths)
	}
	return c
}
