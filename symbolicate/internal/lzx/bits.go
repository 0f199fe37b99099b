package lzx

import "encoding/binary"

// bitReader reads little-endian 16-bit words, each from its highest bit. Past the end it gives
// zeros, so that a run of reads needs one check of isPastEnd.
type bitReader struct {
	data []byte
	next int // the index of the first byte that is not in bits

	bits  uint64 // loaded and not yet read, at the high end
	count uint32
}

// rest returns the unread bytes. The reader must be aligned.
func (r *bitReader) rest() []byte { return r.data[min(r.next, len(r.data)):] }

// add appends to the unread bytes, which may be the padding of a stored block. The reader must be aligned.
func (r *bitReader) add(more []byte) {
	r.data = append(r.data[:0], r.rest()...)
	r.data = append(r.data, more...)
	r.next = 0
}

// peek returns the next bits, of which there may be up to 32.
func (r *bitReader) peek(count uint32) uint32 {
	for r.count < count {
		if r.next+2 <= len(r.data) {
			r.bits |= uint64(binary.LittleEndian.Uint16(r.data[r.next:])) << (48 - r.count)
		}
		r.next += 2
		r.count += 16
	}
	return uint32(r.bits >> (64 - count))
}

// skip drops bits that peek has returned.
func (r *bitReader) skip(count uint32) {
	r.bits <<= count
	r.count -= count
}

func (r *bitReader) read(count uint32) uint32 {
	value := r.peek(count)
	r.skip(count)
	return value
}

// used returns the number of bytes in the words of which some bit has been read.
func (r *bitReader) used() int { return r.next - int(r.count/16*2) }

func (r *bitReader) isPastEnd() bool { return r.used() > len(r.data) }

// align drops the rest of the current word.
func (r *bitReader) align() {
	r.next = r.used()
	r.bits = 0
	r.count = 0
}

// take returns the next bytes, or nil if there are too few. The reader must be aligned.
func (r *bitReader) take(size int) []byte {
	r.next += size
	if r.next > len(r.data) {
		return nil
	}
	return r.data[r.next-size : r.next]
}
