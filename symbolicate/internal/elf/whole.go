package elf

import (
	"io"
)

// IsWhole reports whether a file holds all that its headers describe.
func IsWhole(r io.ReaderAt, size int64) bool {
	parts := &partReader{source: r, size: uint64(size)}
	h, err := readHeaders(parts.fetch)
	if err != nil {
		return false
	}
	for _, s := range h.sections {
		// The first section has no name and no bytes. Its size may stand for the number of sections.
		if s.name != "" && s.stored() && s.offset+s.size > uint64(size) {
			return false
		}
	}
	if len(h.sections) > 0 {
		// A debug file may keep the segments of its binary without their bytes.
		return true
	}
	for _, s := range h.segments {
		if s.fileSize > 0 && s.offset+s.fileSize > uint64(size) {
			return false
		}
	}
	return true
}
