// Package le reads little-endian fields at fixed offsets of untrusted data.
package le

import (
	"bytes"
	"encoding/binary"
	"io"
	"iter"
	"strings"
	"unsafe"
)

// Bytes is a structure or a table. Whatever lies past its end reads as zero or as empty,
// so a damaged offset cannot panic.
type Bytes []byte

// ReadAt copies at most size bytes, fewer if the file ends first. The caller limits size.
func ReadAt(r io.ReaderAt, offset, size int64) (Bytes, error) {
	data := make(Bytes, size)
	n, err := r.ReadAt(data, offset)
	if err == io.EOF {
		err = nil
	}
	return data[:n], err
}

// From returns the bytes from an offset on.
func (b Bytes) From(at uint64) Bytes {
	return b[min(at, uint64(len(b))):]
}

// Slice returns at most size bytes from an offset.
func (b Bytes) Slice(at, size uint64) Bytes {
	b = b.From(at)
	return b[:min(size, uint64(len(b)))]
}

// Rows yields each whole row of a table.
func (b Bytes) Rows(size int) iter.Seq[Bytes] {
	return func(yield func(Bytes) bool) {
		for rest := b; len(rest) >= size && yield(rest[:size]); {
			rest = rest[size:]
		}
	}
}

// U8 reads one byte.
func (b Bytes) U8(at uint64) uint64 {
	if b = b.From(at); len(b) < 1 {
		return 0
	}
	return uint64(b[0])
}

// U16 reads two bytes. Like U8 and U32 it widens them, so that sums of fields cannot overflow.
func (b Bytes) U16(at uint64) uint64 {
	if b = b.From(at); len(b) < 2 {
		return 0
	}
	return uint64(binary.LittleEndian.Uint16(b))
}

// U32 reads four bytes.
func (b Bytes) U32(at uint64) uint64 {
	if b = b.From(at); len(b) < 4 {
		return 0
	}
	return uint64(binary.LittleEndian.Uint32(b))
}

// U64 reads eight bytes.
func (b Bytes) U64(at uint64) uint64 {
	if b = b.From(at); len(b) < 8 {
		return 0
	}
	return binary.LittleEndian.Uint64(b)
}

// maxText is far longer than any real name. It keeps a table with no NUL in it from being
// searched and copied whole for each of its entries.
const maxText = 1 << 16

// View returns the text from an offset to the next NUL. It points into the data, so it must
// not outlive a mapped file.
func (b Bytes) View(at uint64) string {
	text, _, _ := bytes.Cut(b.Slice(at, maxText), []byte{0})
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Text returns a copy of what View returns.
func (b Bytes) Text(at uint64) string { return strings.Clone(b.View(at)) }
