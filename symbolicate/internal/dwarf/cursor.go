package dwarf

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// A cursor reads numbers from bytes. A read past the end gives zero and sets failed, so
// callers check once for each record, not once for each field.
type cursor struct {
	data      []byte
	at        int
	bigEndian bool
	failed    bool
}

func (c *cursor) more() bool { return c.at < len(c.data) }

func (c *cursor) fail() {
	c.at, c.failed = len(c.data), true
}

func (c *cursor) seek(offset uint64) {
	if offset > uint64(len(c.data)) {
		c.fail()
		return
	}
	c.at = int(offset)
}

func (c *cursor) take(size uint64) []byte {
	if size > uint64(len(c.data)-c.at) {
		c.fail()
		return nil
	}
	c.at += int(size)
	return c.data[c.at-int(size) : c.at]
}

// sub takes some bytes and returns a cursor over them.
func (c *cursor) sub(size uint64) cursor {
	data := c.take(size)
	return cursor{data: data, bigEndian: c.bigEndian, failed: c.failed}
}

func (c *cursor) byte() byte {
	if !c.more() {
		c.failed = true
		return 0
	}
	c.at++
	return c.data[c.at-1]
}

// uint reads an unsigned number of up to eight bytes.
func (c *cursor) uint(size uint8) uint64 {
	if size > 8 {
		c.fail()
		return 0
	}
	var padded [8]byte
	word := c.data[c.at:]
	if len(word) >= 8 {
		c.at += int(size)
	} else {
		copy(padded[:], c.take(uint64(size)))
		word = padded[:]
	}
	value, spare := binary.LittleEndian.Uint64(word), 64-8*size
	if c.bigEndian {
		return bits.ReverseBytes64(value) >> spare
	}
	return value << spare >> spare
}

func (c *cursor) int(size uint8) int64 {
	spare := 64 - 8*size
	return int64(c.uint(size)<<spare) >> spare
}

func (c *cursor) uleb() uint64 {
	var value uint64
	for shift := uint(0); ; shift += 7 {
		b := c.byte()
		value |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

func (c *cursor) sleb() int64 {
	start := c.at
	value := c.uleb()
	spare := max(0, 64-7*(c.at-start))
	return int64(value<<spare) >> spare
}

// text reads a string that ends in NUL. The result points into the data.
func (c *cursor) text() string {
	size := bytes.IndexByte(c.data[c.at:], 0)
	if size < 0 {
		c.fail()
		return ""
	}
	return unsafe.String(&c.take(uint64(size) + 1)[0], size)
}

// length reads the length that starts a unit or a record, whose form also gives the size
// of the offsets within.
func (c *cursor) length() (length uint64, offsetSize uint8) {
	const wide = 0xffffffff
	if length = c.uint(4); length == wide {
		return c.uint(8), 8
	}
	return length, 4
}
