package macho

import (
	"encoding/binary"
	"errors"
	"io"

	"tokay/symbolicate/internal/le"
)

const (
	fatMagic   = 0xcafebabe
	fatMagic64 = 0xcafebabf
	// maxSlices tells a fat file from a Java class, which has its version, 45 or more, there.
	maxSlices = 44
)

// slice is the part of a file that is for one architecture.
type slice struct{ offset, size uint64 }

// readSlices returns the slices of a fat file, or any other file whole.
func readSlices(r io.ReaderAt, size int64) ([]slice, error) {
	const headerSize, entrySize, entrySize64 = 8, 20, 32
	header, err := le.ReadAt(r, 0, headerSize+maxSlices*entrySize64)
	if err != nil {
		return nil, err
	}
	be := binary.BigEndian
	if len(header) < headerSize || be.Uint32(header) != fatMagic && be.Uint32(header) != fatMagic64 {
		return []slice{{0, uint64(size)}}, nil
	}
	count, rowSize := uint64(be.Uint32(header[4:])), entrySize
	if count > maxSlices {
		return nil, errors.New("not a Mach-O file")
	}
	if be.Uint32(header) == fatMagic64 {
		rowSize = entrySize64
	}
	var list []slice
	for row := range header.Slice(headerSize, count*uint64(rowSize)).Rows(rowSize) {
		s := slice{uint64(be.Uint32(row[8:])), uint64(be.Uint32(row[12:]))}
		if rowSize == entrySize64 {
			s = slice{be.Uint64(row[8:]), be.Uint64(row[16:])}
		}
		s.offset = min(s.offset, uint64(size))
		s.size = min(s.size, uint64(size)-s.offset)
		list = append(list, s)
	}
	return list, nil
}
