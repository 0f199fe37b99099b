package pe

import "io"

// IsWhole reports whether a file holds all the sections and symbols that its headers describe.
func IsWhole(r io.ReaderAt, size int64) bool {
	file := &reader{ReaderAt: r}
	h, err := readHeader(file)
	if err != nil {
		return false
	}
	for _, s := range h.sections {
		if s.fileSize > 0 && s.offset+s.fileSize > uint64(size) {
			return false
		}
	}
	if h.symbolCount == 0 {
		return true
	}
	// The names follow the symbols, and begin with their own size.
	const sizeField = 4
	namesSize := max(sizeField, file.read(h.stringsAt(), sizeField).U32(0))
	return h.stringsAt()+namesSize <= uint64(size)
}
