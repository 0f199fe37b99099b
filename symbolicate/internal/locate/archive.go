package locate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"

	"tokay/symbolicate/internal/packing"
)

var errEmptyArchive = errors.New("the archive holds no file")

// IsArchive reports whether a file that starts with these bytes is a zip.
func IsArchive(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

func (s *stored) members() ([]*zip.File, error) {
	archive, err := zip.NewReader(s.file, s.size)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged (%w)", err)
	}
	return archive.File, nil
}

// memberName allows for archivers on Windows that write backslashes.
func memberName(member *zip.File) string { return strings.ReplaceAll(member.Name, `\`, "/") }

// memberRange says where in an archive the bytes of one member lie, or why they cannot be read.
type memberRange struct {
	offset, size int64
	deflated     bool
	err          error
}

func (s *stored) rangeOf(member *zip.File) memberRange {
	encrypted := member.Flags&1 != 0
	if encrypted || member.Method != zip.Store && member.Method != zip.Deflate {
		return memberRange{err: errors.New("it is encrypted, or packed by a method other than deflate")}
	}
	offset, err := member.DataOffset()
	if err != nil || offset < 0 || offset > s.size || member.CompressedSize64 > uint64(s.size-offset) {
		return memberRange{err: errors.New("the archive is damaged")}
	}
	return memberRange{offset: offset, size: int64(member.CompressedSize64), deflated: member.Method == zip.Deflate}
}

// member returns a member that shares the archive's open file.
func (s *stored) member(at memberRange) (*stored, error) {
	if at.err != nil {
		return nil, at.err
	}
	return &stored{file: s.file, stat: s.stat, offset: at.offset, size: at.size, deflated: at.deflated}, nil
}

// findMember returns the member of a name from the archive that was opened at a path.
func (s *stored) findMember(path, name string) (*stored, error) {
	members, err := directories.read(path, s)
	if err != nil {
		return nil, err
	}
	at, found := members[name]
	if !found {
		return nil, absent{fs.ErrNotExist}
	}
	return s.member(at)
}

// entryMember returns the member that a zipped entry of a symbol store stands for. That is the one
// called as the entry is, but for the last letter, or else the largest.
func (s *stored) entryMember(entryName string) (*zip.File, error) {
	members, err := s.members()
	if err != nil {
		return nil, err
	}
	var largest *zip.File
	for _, member := range members {
		if strings.EqualFold(compressedName(Base(member.Name)), compressedName(entryName)) {
			return member, nil
		}
		if largest == nil || member.UncompressedSize64 > largest.UncompressedSize64 {
			largest = member
		}
	}
	if largest == nil {
		return nil, errEmptyArchive
	}
	return largest, nil
}

// UnzipEntry returns the content of a symbol store's file that is kept as a zip. The content is
// checked against the archive's checksum, and may be read for as long as the file is open.
func UnzipEntry(file *os.File, size int64, name string) (io.Reader, error) {
	archive := &stored{file: file, size: size}
	member, err := archive.entryMember(name)
	if err != nil {
		return nil, err
	}
	inner, err := archive.member(archive.rangeOf(member))
	if err != nil {
		return nil, err
	}
	content, err := member.Open()
	if err != nil {
		return nil, err
	}
	return packing.UnpackMember(content, inner.size)
}

// directories spares reading an archive's whole directory for each member that is opened. All
// searches share it, since each library's search opens its own files.
var directories directoryCache

// maxCachedMembers bounds the memory of the directories. Past it, they are all dropped.
const maxCachedMembers = maxFiles

type directoryCache struct {
	mutex   sync.Mutex
	byPath  map[string]directory
	members int
}

// directory lists the members of an archive, which is in the state that stat describes.
type directory struct {
	stat    fs.FileInfo
	members map[string]memberRange
}

func (c *directoryCache) read(path string, archive *stored) (map[string]memberRange, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	known, found := c.byPath[path]
	if found && os.SameFile(known.stat, archive.stat) && sameContent(known.stat, archive.stat) {
		return known.members, nil
	}
	list, err := archive.members()
	if err != nil {
		return nil, err
	}
	members := make(map[string]memberRange, len(list))
	for _, member := range slices.Backward(list) { // Of two members of one name, the first counts.
		members[memberName(member)] = archive.rangeOf(member)
	}
	if c.byPath == nil || c.members > maxCachedMembers {
		c.byPath = map[string]directory{}
		c.members = 0
	}
	c.byPath[path] = directory{archive.stat, members}
	c.members += len(members)
	return members, nil
}

func (c *directoryCache) clear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.byPath = nil
}
