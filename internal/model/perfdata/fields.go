package perfdata

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// fields reads the fields of a record one after another. Past the end it gives zeros and sets short,
// so the caller checks only once.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) bytes(size uint64) []byte {
	if size > uint64(len(f.rest)) {
		f.rest = nil
		f.short = true
		return nil
	}
	taken := f.rest[:size]
	f.rest = f.rest[size:]
	return taken
}

// array takes count items of one size.
func (f *fields) array(count, size uint64) []byte {
	tooMany := uint64(len(f.rest)) + 1
	return f.bytes(min(count, tooMany) * size) // The product cannot overflow.
}

func (f *fields) u32() uint32 {
	data := f.bytes(4)
	if data == nil {
		return 0
	}
	return binary.LittleEndian.Uint32(data)
}

func (f *fields) u64() uint64 {
	data := f.bytes(8)
	if data == nil {
		return 0
	}
	return binary.LittleEndian.Uint64(data)
}

// id reads a process's or a thread's number, which is -1 for none.
func (f *fields) id() int32 { return int32(f.u32()) }

// sizedText reads a text that follows its size.
func (f *fields) sizedText() string { return text(f.bytes(uint64(f.u32()))) }

// text returns what comes before the first zero byte.
func text(padded []byte) string {
	before, _, _ := bytes.Cut(padded, []byte{0})
	return strings.ToValidUTF8(string(before), "\uFFFD")
}
