// Package locate finds binaries and symbol files on disk: in folders, in archives, and at
// the places that a library's path, its IDs and the environment suggest. It writes only temporary
// files, and opens no connection and no network path.
//
// A file is known by its path, which for a member of an archive is "archive!/member".
// Compressed files are unpacked as they are read.
package locate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/klauspost/compress/flate"

	"tokay/internal/pathname"
	"tokay/symbolicate/internal/packing"
)

const memberMark = pathname.MemberMark

var (
	errFolder     = errors.New("it is a folder without binaries or symbol files")
	errNotRegular = errors.New("it is not a regular file")
)

// absent is the error for a path at which no file can be seen.
type absent struct{ error }

func (a absent) Unwrap() error { return a.error }

// IsAbsent tells a path that holds no file from a file that cannot be read. A folder is no
// file, since stores name theirs after libraries, and nor is a path through a locked folder.
func IsAbsent(err error) bool {
	_, is := errors.AsType[absent](err)
	return is
}

// SplitMember parts a path into its archive and member. A plain path has no member.
func SplitMember(path string) (file, member string) { return pathname.SplitMember(path) }

// stored is a file's bytes as they lie on disk: a whole file, or one member of an archive.
type stored struct {
	file         *os.File
	stat         fs.FileInfo
	offset, size int64
	deflated     bool // by the archive
}

// openStored refuses devices and pipes, for which even opening can block or have effects.
func openStored(path string) (*stored, error) {
	path, member := SplitMember(path)
	stat, err := os.Stat(path)
	if err != nil {
		return nil, absent{err}
	}
	if stat.IsDir() {
		return nil, absent{errFolder}
	}
	if !stat.Mode().IsRegular() {
		return nil, errNotRegular
	}
	s, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	inner, err := s.inside(path, member)
	if err != nil {
		s.file.Close()
	}
	return inner, err
}

// inside returns what a path means within a file: a member, the content of a symbol store's zipped
// entry, or else the file itself.
func (s *stored) inside(path, member string) (*stored, error) {
	if member != "" {
		return s.findMember(path, member)
	}
	if !strings.HasSuffix(path, "_") {
		return s, nil
	}
	head, err := s.head(make([]byte, headSize))
	if err != nil || !IsArchive(head) {
		return s, err
	}
	entry, err := s.entryMember(Base(path))
	if err != nil {
		return nil, err
	}
	return s.member(s.rangeOf(entry))
}

// openRegular opens what was a regular file a moment ago.
func openRegular(path string) (*stored, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	stat, err := file.Stat()
	if err == nil && !stat.Mode().IsRegular() {
		err = errNotRegular
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &stored{file: file, stat: stat, size: stat.Size()}, nil
}

func (s *stored) raw() *io.SectionReader { return io.NewSectionReader(s.file, s.offset, s.size) }

// headSize is read from every file in a folder, and holds most formats' first headers.
const headSize = 4096

// head returns the first stored bytes, in a buffer of headSize.
func (s *stored) head(buffer []byte) ([]byte, error) {
	buffer = buffer[:min(headSize, s.size)]
	_, err := s.file.ReadAt(buffer, s.offset)
	return buffer, err
}

func (s *stored) packed(head []byte) bool { return s.deflated || packing.IsPacked(head) }

func (s *stored) unpack() (io.Reader, error) {
	if s.deflated {
		return packing.Unpack(s.raw(), func(r io.Reader) io.Reader { return flate.NewReader(r) })
	}
	return packing.Unpack(s.raw(), nil)
}

// sameContent judges by size and time whether a file is as it was.
func sameContent(was, is fs.FileInfo) bool {
	return was.Size() == is.Size() && was.ModTime().Equal(is.ModTime())
}

// Cause drops the operation and path from an error, for a message that names the file itself.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
