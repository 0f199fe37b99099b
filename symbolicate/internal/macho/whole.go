package macho

import (
	"io"

	"tokay/symbolicate/internal/le"
)

// IsWhole reports whether each slice of a file holds all the segments that its header describes.
func IsWhole(r io.ReaderAt, size int64) bool {
	list, err := readSlices(r, size)
	if err != nil || len(list) == 0 {
		return false
	}
	for _, s := range list {
		h, err := readHeader(r, s)
		if err != nil || h.storedSize > s.size {
			return false
		}
	}
	return true
}

// segmentEnd returns where in its slice the bytes of a segment end.
func (h *header) segmentEnd(command le.Bytes) uint64 {
	offset := h.pointer(command, 24+2*h.pointerSize)
	size := h.pointer(command, 24+3*h.pointerSize)
	if size == 0 {
		return 0
	}
	return offset + size
}
