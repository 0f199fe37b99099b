// Package locate finds binaries and symbol files on disk: in folders, in archives, and at
// the places that a library's path and IDs suggest.
//
// A file is known by its path, which for a member of an archive is "archive!/member".
// Compressed files are unpacked as they are read.
package locate

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"tokay/symbolicate/internal/packing"
)

const memberMark = "!/"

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
func SplitMember(path string) (file, member string) {
	// A folder's name may end in "!" too, so the archive is the first part that is a file.
	slashed := filepath.ToSlash(path)
	for at := 0; ; at += len(memberMark) {
		next := strings.Index(slashed[at:], memberMark)
		if next < 0 {
			return path, ""
		}
		at += next
		if stat, err := os.Stat(path[:at]); err == nil && !stat.IsDir() {
			return path[:at], slashed[at+len(memberMark):]
		}
	}
}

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
	if err != nil || member == "" {
		return s, err
	}
	inner, err := s.findMember(member)
	if err != nil {
		s.file.Close()
	}
	return inner, err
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

func isArchive(head []byte) bool { return len(head) >= 4 && string(head[:4]) == "PK\x03\x04" }

func (s *stored) members() ([]*zip.File, error) {
	archive, err := zip.NewReader(s.file, s.size)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged (%w)", err)
	}
	return archive.File, nil
}

// memberName allows for archivers on Windows that write backslashes.
func memberName(member *zip.File) string { return strings.ReplaceAll(member.Name, `\`, "/") }

func (s *stored) findMember(name string) (*stored, error) {
	members, err := s.members()
	if err != nil {
		return nil, err
	}
	for _, member := range members {
		if memberName(member) == name {
			return s.member(member)
		}
	}
	return nil, absent{fs.ErrNotExist}
}

// member shares the archive's open file.
func (s *stored) member(member *zip.File) (*stored, error) {
	if member.Flags&1 != 0 || member.Method != zip.Store && member.Method != zip.Deflate {
		return nil, errors.New("it is encrypted, or packed by a method other than deflate")
	}
	offset, err := member.DataOffset()
	if err != nil || offset < 0 || offset > s.size || member.CompressedSize64 > uint64(s.size-offset) {
		return nil, errors.New("the archive is damaged")
	}
	return &stored{s.file, s.stat, offset, int64(member.CompressedSize64), member.Method == zip.Deflate}, nil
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
