package server

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"tokay/symbolicate/internal/locate"
)

// Cache keeps downloads as Dir/symbols-v1/ID/NAME. A file appears there whole, by a rename,
// and is never rewritten, so running copies of the program share it without locks.
type Cache struct {
	Dir   string // empty if there is nowhere to keep downloads
	Limit int64
}

const (
	partialPrefix = ".partial-"
	// abandonedAfter is how long a partial file must lie untouched to count as a dead process's.
	abandonedAfter = time.Hour
)

var errNoCache = errors.New("there is no cache folder to keep it in")

// root is ours alone, so that clearing it is safe whichever folder the user named.
func (c Cache) root() string { return filepath.Join(c.Dir, "symbols-v1") }

func (c Cache) folder(id string) (dir string, ok bool) {
	return filepath.Join(c.root(), strings.ToLower(id)), c.Dir != "" && locate.IsID(id)
}

// key prefers the Breakpad ID, which every profile with a code ID has too.
func key(m locate.Module) string {
	if locate.IsID(m.ID) {
		return m.ID
	}
	return m.CodeID
}

// Files lists the downloads kept under an ID, and marks them as used.
func (c Cache) Files(id string) []string {
	dir, ok := c.folder(id)
	if !ok {
		return nil
	}
	now := time.Now()
	_ = os.Chtimes(dir, now, now) // an absent or read-only folder needs no mark
	return locate.FilesIn(dir, "")
}

// holds reports whether a module's file of that name has been downloaded.
func (c Cache) holds(m locate.Module, name string) bool {
	return slices.ContainsFunc(c.Files(key(m)), func(path string) bool { return filepath.Base(path) == name })
}

// Discard deletes a file if it is one of the cache's, so that it can be downloaded again.
// It reports whether it did.
func (c Cache) Discard(path string) bool {
	return c.Dir != "" && filepath.Dir(filepath.Dir(path)) == c.root() && os.Remove(path) == nil
}

// store keeps content under a name from Module.StoreFiles, if check accepts the whole of it.
func (c Cache) store(m locate.Module, name string, content io.Reader, check func(path string) error) error {
	dir, ok := c.folder(key(m))
	if !ok {
		return errNoCache
	}
	partial, err := c.writePartial(content)
	defer os.Remove(partial)
	if err != nil {
		return err
	}
	if err := check(partial); err != nil {
		return err
	}
	// Another copy may trim the folder away between the two steps.
	for range 3 {
		if err = cmp.Or(os.MkdirAll(dir, 0o777), atomic.ReplaceFile(partial, filepath.Join(dir, name))); err == nil {
			c.trim(dir)
			break
		}
	}
	return err
}

func (c Cache) writePartial(content io.Reader) (path string, err error) {
	if err := os.MkdirAll(c.root(), 0o777); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(c.root(), partialPrefix)
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := io.Copy(file, io.LimitReader(content, c.Limit+1))
	if size > c.Limit {
		err = fmt.Errorf("it is larger than the cache's limit of %d bytes", c.Limit)
	}
	return file.Name(), cmp.Or(err, file.Sync(), file.Close())
}

// entry is the folder of one ID, or a partial download.
type entry struct {
	path    string
	size    int64
	used    time.Time
	partial bool
}

func (c Cache) entries() ([]entry, error) {
	if c.Dir == "" {
		return nil, nil
	}
	listing, err := os.ReadDir(c.root())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []entry
	for _, item := range listing {
		stat, err := item.Info()
		if err != nil {
			continue // another copy has just deleted it
		}
		e := entry{path: filepath.Join(c.root(), item.Name()), used: stat.ModTime()}
		e.partial = strings.HasPrefix(item.Name(), partialPrefix)
		for _, path := range locate.FilesIn(e.path, "") {
			if stat, err := os.Stat(path); err == nil {
				e.size += stat.Size()
			}
		}
		entries = append(entries, e)
	}
	return entries, err
}

// trim deletes what was used longest ago until the rest fits. What cannot be deleted now,
// such as a file that is open on Windows, is left for the next time.
func (c Cache) trim(keep string) {
	entries, _ := c.entries()
	slices.SortFunc(entries, func(a, b entry) int { return a.used.Compare(b.used) })
	excess := totalSize(entries) - c.Limit
	for _, e := range entries {
		if e.abandoned() || !e.partial && excess > 0 && e.path != keep {
			if os.RemoveAll(e.path) == nil {
				excess -= e.size
			}
		}
	}
}

func (e entry) abandoned() bool { return e.partial && time.Since(e.used) > abandonedAfter }

func totalSize(entries []entry) (size int64) {
	for _, e := range entries {
		size += e.size
	}
	return size
}

// Size returns how many bytes the downloads fill.
func (c Cache) Size() (int64, error) {
	entries, err := c.entries()
	return totalSize(entries), err
}

// Clear deletes the downloads, except those still under way.
func (c Cache) Clear() error {
	entries, err := c.entries()
	for _, e := range entries {
		if !e.partial || e.abandoned() {
			err = cmp.Or(err, os.RemoveAll(e.path))
		}
	}
	return err
}
