// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/natefinch/atomic"
)

// Write replaces the file at path with what fill writes. If fill or the disk fails, or the
// process dies, the old file stays as it was.
//
// It behaves as a shell's ">" does in every other way, which atomic.WriteFile does not: a
// new file gets the umask's permissions, a symlink stays one, a read-only file is refused,
// and a pipe or device is written to instead of being replaced.
func Write(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replace(path, nil, fill)
	case err != nil:
		return err
	case old.IsDir():
		return syscall.EISDIR
	case !old.Mode().IsRegular():
		return stream(path, fill)
	case old.Mode().Perm()&0o222 == 0:
		return fs.ErrPermission
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return replace(path, old, fill)
}

func stream(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return fill(file)
}

func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	name := filepath.Join(filepath.Dir(path), ".tokay-"+rand.Text()+".tmp")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(name)
	defer file.Close()
	if old != nil {
		// Some file systems have no permissions to copy, which is no reason to fail.
		_ = file.Chmod(old.Mode().Perm())
	}
	writer := &earlySyncer{file: file}
	if err := cmp.Or(fill(writer), writer.wait()); err != nil {
		return err
	}
	// Only an old file could be lost to a power cut, so a new one need not wait for the disk.
	if old != nil {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	if err := file.Close(); err != nil {
		return err
	}
	return atomic.ReplaceFile(name, path)
}
