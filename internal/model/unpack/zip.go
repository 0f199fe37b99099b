package unpack

import (
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/zip"
)

// A zip begins with its first member or, if it has none, with the end of its directory.
const (
	zipMagic      = "PK\x03\x04"
	emptyZipMagic = "PK\x05\x06"
)

// openZip opens the only wanted member of a zip.
func openZip(packed *Content, wanted func(head []byte) bool) (io.Reader, error) {
	data, err := packed.ReadAll()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive == nil { // If there is an archive, the error is only about its members' paths.
		return nil, fmt.Errorf("the zip is damaged or incomplete: %w", err)
	}
	var names []string
	var profile *zip.File
	for _, member := range archive.File {
		if wanted(MemberHead(member)) {
			names = append(names, member.Name)
			profile = member
		}
	}
	switch len(names) {
	case 0:
		return nil, fmt.Errorf("%w: no file in the zip is one", ErrNotProfile)
	case 1:
		return profile.Open()
	}
	return nil, &ArchiveError{Names: names}
}

// MemberHead is Head for a member of a zip. It is empty if the member cannot be opened.
func MemberHead(member *zip.File) []byte {
	content, err := member.Open()
	if err != nil {
		return nil
	}
	defer content.Close()
	return Head(content)
}

// OpenMember inflates a member of a zip, unless that would pass the limit on expansion.
// It can go by the recorded size, because the zip reader stops there.
func OpenMember(member *zip.File) (io.Reader, error) {
	size := member.UncompressedSize64
	if size > freeContent && size/maxExpansion > member.CompressedSize64 {
		return nil, OverLimit(maxExpansion, "bytes unpacked for each byte of the file")
	}
	return member.Open()
}
