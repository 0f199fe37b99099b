package app

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/klauspost/compress/zip"

	"tokay/internal/model/load"
	"tokay/internal/model/unpack"
	"tokay/internal/pathname"
	"tokay/model/gecko"
)

// zipArchive is an open zip whose members can each be named. A zip may hold one name several times,
// so each repeat is called by the name with a number: "profile.json", "profile-2.json" and so on.
// A backslash in a name counts as a slash, since some archivers on Windows store those.
type zipArchive struct {
	path   string
	reader *zip.ReadCloser
	// names has the name of each of the reader's files, and byName finds the file again.
	names  []string
	byName map[string]*zip.File
	// namesakes lists the files that the zip stores under each name.
	namesakes map[string][]*zip.File
	users     atomic.Int32
}

// openZip reads a zip's directory. The caller must release the archive.
func openZip(path string) (*zipArchive, error) {
	// Opening a pipe would take away its first bytes.
	if exists(path) && !isRegular(path) {
		return nil, zip.ErrFormat
	}
	reader, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	archive := &zipArchive{path: path, reader: reader}
	archive.nameMembers()
	archive.users.Store(1)
	return archive, nil
}

func (a *zipArchive) nameMembers() {
	a.byName = make(map[string]*zip.File, len(a.reader.File))
	a.namesakes = make(map[string][]*zip.File, len(a.reader.File))
	for _, member := range a.reader.File {
		member.Name = withSlashes(member.Name)
		a.namesakes[member.Name] = append(a.namesakes[member.Name], member)
	}
	lastNumber := map[string]int{}
	for _, member := range a.reader.File {
		name := member.Name
		for a.byName[name] != nil || (name != member.Name && a.namesakes[name] != nil) {
			number := max(lastNumber[member.Name], 1) + 1
			lastNumber[member.Name] = number
			stem := load.TrimExtensions(member.Name)
			name = fmt.Sprintf("%s-%d%s", stem, number, member.Name[len(stem):])
		}
		a.byName[name] = member
		a.names = append(a.names, name)
	}
}

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// hasFolder reports whether a name is that of a folder. A zip need not list its folders themselves.
func (a *zipArchive) hasFolder(name string) bool {
	name = withSlashes(name)
	member := a.byName[name]
	if member != nil {
		return strings.HasSuffix(member.Name, "/")
	}
	return slices.ContainsFunc(a.names, func(other string) bool { return pathname.InFolder(other, name) })
}

// isZipFolder reports whether an input is a folder inside a zip, as "runs.zip!/before/" is.
func isZipFolder(input Input, zips *zipCache) bool {
	if input.Member == "" {
		return false
	}
	archive, err := zips.open(input.Path)
	if err != nil {
		return false // Reading it as a profile will tell the error.
	}
	isFolder := archive.hasFolder(input.Member)
	_ = archive.release() // Nothing was written to it.
	return isFolder
}

// release closes the zip once its last user has let go of it.
func (a *zipArchive) release() error {
	if a.users.Add(-1) > 0 {
		return nil
	}
	return a.reader.Close()
}

// openProfile opens a member for the profile reader.
//
// A deflated member is handed over still compressed, framed as gzip (RFC 1952), which holds the same data.
// The reader then sees the true size on disk, so its limit on expansion covers the zip and all layers inside it.
func (a *zipArchive) openProfile(name string) (io.Reader, int64, error) {
	if a.hasFolder(name) {
		return nil, 0, syscall.EISDIR
	}
	member := a.byName[withSlashes(name)]
	if member == nil {
		return nil, 0, fs.ErrNotExist
	}
	// Some writers leave out the checksum, which gzip requires.
	if member.Method != zip.Deflate || member.CRC32 == 0 {
		content, err := unpack.OpenMember(member)
		return content, int64(member.UncompressedSize64), err
	}
	deflated, err := member.OpenRaw()
	if err != nil {
		return nil, 0, err
	}
	header := []byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff")
	trailer := binary.LittleEndian.AppendUint32(nil, member.CRC32)
	trailer = binary.LittleEndian.AppendUint32(trailer, uint32(member.UncompressedSize64))
	size := int64(len(header)+len(trailer)) + int64(member.CompressedSize64)
	return io.MultiReader(bytes.NewReader(header), deflated, bytes.NewReader(trailer)), size, nil
}

// openText opens a member as it was before it was zipped.
func (a *zipArchive) openText(name string) (io.Reader, int64, error) {
	member := a.byName[withSlashes(name)]
	if member == nil {
		return nil, 0, fs.ErrNotExist
	}
	content, err := unpack.OpenMember(member)
	return content, int64(member.UncompressedSize64), err
}

// openSidecar opens samply's names for a member. Namesakes pair with their sidecars in the zip's order.
func (a *zipArchive) openSidecar(name string) (io.Reader, int64, error) {
	member := a.byName[withSlashes(name)]
	if member == nil {
		return nil, 0, fs.ErrNotExist
	}
	sidecars := a.namesakes[gecko.SidecarPath(member.Name)]
	if len(sidecars) == 0 {
		return nil, 0, fs.ErrNotExist
	}
	position := slices.Index(a.namesakes[member.Name], member)
	sidecar := sidecars[min(position, len(sidecars)-1)]
	content, err := unpack.OpenMember(sidecar)
	return content, int64(sidecar.UncompressedSize64), err
}

// zipCache keeps the last zip open, so that a batch reads its directory once and not once for each member.
// A nil cache keeps nothing. It is safe for concurrent use.
type zipCache struct {
	mu   sync.Mutex
	last *zipArchive
}

// open returns an archive that the caller must release.
func (c *zipCache) open(path string) (*zipArchive, error) {
	if c == nil {
		return openZip(path)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == nil || c.last.path != path {
		archive, err := openZip(path)
		if err != nil {
			return nil, err
		}
		c.releaseLast()
		c.last = archive
	}
	c.last.users.Add(1)
	return c.last, nil
}

func (c *zipCache) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.releaseLast()
}

func (c *zipCache) releaseLast() {
	if c.last != nil {
		_ = c.last.release() // Nothing was written to it.
		c.last = nil
	}
}
