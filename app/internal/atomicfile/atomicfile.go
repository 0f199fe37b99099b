// Package atomicfile replaces a file whole or not at all. It touches only that file, and a draft in its folder.
package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write replaces the file at path with what fill writes. If fill or the disk fails, or the
// process dies, the old file stays as it was.
//
// It behaves as a shell's ">" does in every other way: a
// new file gets the umask's permissions, a symlink stays one, a read-only file is refused,
// and a pipe or device is written to instead of being replaced.
func Write(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case old.IsDir():
		return syscall.EISDIR
	case !old.Mode().IsRegular():
		return stream(path, fill)
	case old.Mode().Perm()&0o222 == 0:
		return fs.ErrPermission
	}
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	return replace(target, old, fill)
}

// followLinks is filepath.EvalSymlinks for a path whose last link may lead to a file that does not exist yet.
func followLinks(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		// Split does not clean the path, in which "link/.." is the parent of the link's target.
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil // It is no link.
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + string(filepath.Separator) + target
		}
	}
	return "", syscall.ELOOP
}

func stream(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return fill(file)
}

// replace writes a draft and moves it to path. The old file's information is nil if there is none.
func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	draft, err := newDraft(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer draft.discard()
	// Only an old file could be lost to a power cut, so a new one need not wait for the disk.
	if old == nil {
		err = fill(draft.file)
	} else {
		// Some file systems have no permissions to copy, which is no reason to fail.
		_ = draft.file.Chmod(old.Mode().Perm())
		err = fillAndSync(draft.file, fill)
	}
	if err != nil {
		return err
	}
	if err := draft.finish(); err != nil {
		return err
	}
	return rename(draft.path, path)
}

var errInUse = errors.New("it cannot be replaced; close any program that has it open")

// rename tries for a moment, since Windows replaces no file that is open, and a virus scanner opens every new one.
func rename(from, to string) error {
	err := robustio.Rename(from, to)
	if runtime.GOOS == "windows" && robustio.IsEphemeralError(err) {
		return errInUse
	}
	return err
}

func fillAndSync(file *os.File, fill func(io.Writer) error) error {
	writer := &earlySyncer{file: file}
	if err := cmp.Or(fill(writer), writer.wait()); err != nil {
		return err
	}
	return file.Sync()
}
