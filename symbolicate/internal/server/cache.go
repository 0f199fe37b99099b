package server

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"tokay/internal/pathname"
	"tokay/internal/tempfile"
	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/locate"
)

// Cache keeps downloads as Dir/symbols-v1/ID/NAME. A file appears there by a rename and is never
// rewritten, so running copies of the program share the cache without locks.
type Cache struct {
	Dir   string // empty if there is nowhere to keep downloads
	Limit int64
}

const (
	// partialPrefix starts the name of a file on its way into the cache.
	partialPrefix = ".partial-"
	// unconfirmedSuffix ends the name of a file that looks whole, with no proof that it is.
	unconfirmedSuffix = ".unconfirmed"
)

var errNoCache = errors.New("there is no cache folder to keep it in")

// root is ours alone, so that clearing it is safe whichever folder the user named.
func (c Cache) root() string { return filepath.Join(c.Dir, "symbols-v1") }

func (c Cache) folder(id string) (dir string, ok bool) {
	return filepath.Join(c.root(), strings.ToLower(id)), c.Dir != "" && locate.IsID(id)
}

// portableName matches the names that every file system takes, with room for a suffix.
var portableName = regexp.MustCompile(`^[\w~+@-][\w .~+@-]{0,210}$`)

// pathOf returns where a module's file is kept. The name comes from Module.StoreFiles.
func (c Cache) pathOf(m locate.Module, name string) (path string, ok bool) {
	// Every profile that has a code ID has a Breakpad ID too, but a dwz supplement has none.
	id := m.ID
	if !locate.IsID(id) {
		id = m.CodeID
	}
	if !portableName.MatchString(name) || pathname.ForWindows(name) != name {
		digest := sha256.Sum256([]byte(name))
		name = fmt.Sprintf("%x", digest[:8])
	}
	dir, ok := c.folder(id)
	return filepath.Join(dir, name), ok
}

// Files lists the downloads kept under an ID, and marks them as used. The doubtful ones may have
// been cut off. They are better than nothing, but should be fetched again where that is allowed.
func (c Cache) Files(id string) (whole, doubtful []string) {
	dir, ok := c.folder(id)
	if !ok {
		return nil, nil
	}
	now := time.Now()
	_ = os.Chtimes(dir, now, now) // An absent or read-only folder needs no mark.
	for _, path := range locate.FilesIn(dir, "") {
		if isWhole(path) {
			whole = append(whole, path)
		} else {
			doubtful = append(doubtful, path)
		}
	}
	return whole, doubtful
}

// isWhole looks into a cached file each time, since not every copy of the program that shares the
// cache checks a download before it keeps it.
func isWhole(path string) bool {
	stat, err := os.Stat(path)
	if err != nil || !stat.Mode().IsRegular() || strings.HasSuffix(path, unconfirmedSuffix) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return formats.IsWhole(formats.Sniff(headOf(file)), file, stat.Size())
}

// holds reports whether the whole of a module's file has been downloaded.
func (c Cache) holds(m locate.Module, name string) bool {
	path, ok := c.pathOf(m, name)
	return ok && isWhole(path)
}

// Discard deletes a file if it is one of the cache's, so that it can be downloaded again.
// It reports whether it did.
func (c Cache) Discard(path string) bool {
	if c.Dir == "" || filepath.Dir(filepath.Dir(path)) != c.root() {
		return false
	}
	return os.Remove(path) == nil
}

// createTemporary makes a file for a download under way, of which nothing is left if the program ends.
func (c Cache) createTemporary() (*os.File, error) {
	if c.Dir == "" {
		return nil, errNoCache
	}
	if err := os.MkdirAll(c.root(), 0o777); err != nil {
		return nil, err
	}
	return tempfile.Create(c.root())
}

// keep puts a download into the cache.
func (c Cache) keep(m locate.Module, name string, file *download) error {
	path, ok := c.pathOf(m, name)
	if !ok {
		return errNoCache
	}
	err := c.save(file, path)
	// Windows does not replace a file that another copy of the program has just saved, and is reading.
	if err != nil && !isWhole(path) {
		return err
	}
	os.Remove(path + unconfirmedSuffix)
	return nil
}

// keepUnconfirmed puts a download into the cache that may have been cut off without a trace.
// A second download of the same size confirms it, and a longer one replaces it.
func (c Cache) keepUnconfirmed(m locate.Module, name string, file *download) error {
	path, ok := c.pathOf(m, name)
	if !ok {
		return errNoCache
	}
	earlier, err := os.Stat(path + unconfirmedSuffix)
	switch {
	case err == nil && earlier.Size() == file.size:
		return c.keep(m, name, file)
	case err == nil && earlier.Size() > file.size:
		return nil
	}
	if err := c.save(file, path+unconfirmedSuffix); err != nil {
		return err
	}
	if !isWhole(path) {
		os.Remove(path)
	}
	return nil
}

func (c Cache) save(file *download, path string) (err error) {
	// Another copy of the program may trim or clear the cache between the steps.
	const attempts = 3
	for range attempts {
		err = c.saveOnce(file, path)
		if err == nil {
			c.trim(filepath.Dir(path))
			return nil
		}
	}
	return err
}

func (c Cache) saveOnce(file *download, path string) error {
	partial := filepath.Join(c.root(), partialPrefix+rand.Text())
	defer os.Remove(partial)
	if err := tempfile.SaveAs(file.File, partial); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomic.ReplaceFile(partial, path)
}
