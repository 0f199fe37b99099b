package namecache

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/natefinch/atomic"

	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

// root is ours alone, so that clearing it is safe whichever folder the user named.
func (c Cache) root() string { return filepath.Join(c.Dir, "names-v1") }

// pathOf leaves the stamps out, so that an entry replaces the one that it outdates.
func (c Cache) pathOf(file object.Source, info object.Info) string {
	id := info.ID
	if !locate.IsID(id) {
		id = "0"
	}
	place := sha256.Sum256(fmt.Appendf(nil, "%q %d", file.Path, info.Slice))
	return filepath.Join(c.root(), fmt.Sprintf("%s-%x", id, place[:8]))
}

// load returns an entry and marks it as used. One that is absent, damaged or outdated comes back empty.
func load(path string, key key) entry {
	stat, err := os.Stat(path)
	if err != nil || !stat.Mode().IsRegular() || stat.Size() > maxEntrySize {
		return entry{}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return entry{}
	}
	now := time.Now()
	_ = os.Chtimes(path, now, now) // A read-only cache needs no mark.
	return decode(data, key)
}

// store does not wait for the disk, since the checksum exposes an entry that a power cut has spoiled.
func (c Cache) store(path string, key key, e entry) {
	encoded := encode(e)
	if encoded.size() > min(c.Limit, maxEntrySize) {
		return
	}
	c.makeRoom(encoded.size(), path)
	err := os.MkdirAll(c.root(), 0o777)
	if err != nil {
		return
	}
	draft, err := os.CreateTemp(c.root(), "draft-")
	if err != nil {
		return
	}
	defer os.Remove(draft.Name())
	err = cmp.Or(encoded.writeTo(draft, key), draft.Close())
	if err == nil {
		_ = atomic.ReplaceFile(draft.Name(), path) // On Windows, another program may have the entry open.
	}
}

// files lists the entries, and the drafts that running or killed programs have begun.
func (c Cache) files() ([]fs.FileInfo, error) {
	if c.Dir == "" {
		return nil, nil
	}
	listing, err := os.ReadDir(c.root())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []fs.FileInfo
	for _, item := range listing {
		stat, err := item.Info()
		if err == nil { // Another program may just have deleted it.
			files = append(files, stat)
		}
	}
	return files, err
}

// makeRoom deletes what was used longest ago, until an entry of some size fits at a path.
func (c Cache) makeRoom(size int64, path string) {
	files, _ := c.files()
	files = slices.DeleteFunc(files, func(file fs.FileInfo) bool { return file.Name() == filepath.Base(path) })
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		size += file.Size()
		if size > c.Limit {
			os.Remove(filepath.Join(c.root(), file.Name()))
		}
	}
}

// Size returns how many bytes the entries fill.
func (c Cache) Size() (size int64, err error) {
	files, err := c.files()
	for _, file := range files {
		size += file.Size()
	}
	return size, err
}

// Clear deletes the entries.
func (c Cache) Clear() error {
	files, err := c.files()
	for _, file := range files {
		removeErr := os.RemoveAll(filepath.Join(c.root(), file.Name()))
		err = cmp.Or(err, removeErr)
	}
	return err
}
