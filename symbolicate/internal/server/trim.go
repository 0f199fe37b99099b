package server

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tokay/symbolicate/internal/locate"
)

// abandonedAfter is how long a partial file must lie untouched to count as a dead process's.
const abandonedAfter = time.Hour

// entry is the folder of one ID, or a partial file.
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
			continue // Another copy of the program has just deleted it.
		}
		e := entry{path: filepath.Join(c.root(), item.Name()), used: stat.ModTime()}
		e.partial = strings.HasPrefix(item.Name(), partialPrefix)
		if e.partial {
			e.size = stat.Size()
		} else {
			e.size = folderSize(e.path)
		}
		if e.partial || stat.IsDir() {
			entries = append(entries, e)
		}
	}
	return entries, err
}

func folderSize(dir string) (size int64) {
	for _, path := range locate.FilesIn(dir, "") {
		stat, err := os.Stat(path)
		if err == nil {
			size += stat.Size()
		}
	}
	return size
}

// trim deletes what was used longest ago, apart from one folder, until the rest fits. What cannot
// be deleted, such as a file that is open on Windows, is left for the next time.
func (c Cache) trim(keep string) {
	entries, _ := c.entries()
	slices.SortFunc(entries, func(a, b entry) int { return a.used.Compare(b.used) })
	excess := totalSize(entries) - c.Limit
	for _, e := range entries {
		abandoned := e.partial && time.Since(e.used) > abandonedAfter
		surplus := !e.partial && excess > 0 && e.path != keep
		if !abandoned && !surplus {
			continue
		}
		if err := os.RemoveAll(e.path); err == nil {
			excess -= e.size
		}
	}
}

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

// Clear deletes the downloads and the partial files. A download that is under way goes on.
func (c Cache) Clear() error {
	entries, err := c.entries()
	for _, e := range entries {
		removeErr := os.RemoveAll(e.path)
		err = cmp.Or(err, removeErr)
	}
	return err
}
