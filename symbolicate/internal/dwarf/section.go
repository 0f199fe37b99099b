package dwarf

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"sync/atomic"

	"tokay/internal/longslice"

	"github.com/edsrzf/mmap-go"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

// Compression is how a section is packed. The numbers are those of ELF's ch_type.
type Compression uint32

// The kinds of compression.
const (
	Zlib Compression = 1
	Zstd Compression = 2
)

// Section is one section as its file stores it. The zero value is an absent section.
type Section struct {
	Data        []byte
	Compression Compression // 0 for none
	Size        uint64      // after decompression; unused without
}

// ZDebug unwraps a section whose name starts with ".zdebug_" or "__zdebug_".
func ZDebug(data []byte) Section {
	const headerSize = 12
	if len(data) < headerSize || string(data[:4]) != "ZLIB" {
		return Section{Data: data}
	}
	return Section{Data: data[headerSize:], Compression: Zlib, Size: binary.BigEndian.Uint64(data[4:])}
}

// inflateStep is how far a stream runs ahead of what was asked for.
const inflateStep = 128 << 10

// A stream is a section that is decompressed only as far as anyone has read it, by whichever
// goroutine first needs the bytes. Different streams thus inflate in parallel.
type stream struct {
	name      string
	bigEndian bool
	data      []byte
	ready     atomic.Int64 // how much of data is valid
	spent     atomic.Int64

	lock   sync.Mutex
	ctx    context.Context
	source io.Reader // nil if there is nothing more to decompress
	memory mmap.MMap
	err    error
}

func newStream(ctx context.Context, name string, section Section, bigEndian bool) *stream {
	s := &stream{ctx: ctx, name: name, bigEndian: bigEndian}
	if section.Compression == 0 {
		s.data = section.Data
		s.ready.Store(int64(len(s.data)))
	} else if section.Size > 0 {
		s.err = s.prepare(section)
	}
	return s
}

func (s *stream) prepare(section Section) (err error) {
	if section.Size > min(maxSectionSize, smallSection+maxRatio*uint64(len(section.Data))) {
		return fmt.Errorf("it claims to expand to %d bytes, which is past the limit", section.Size)
	}
	// Memory from outside the heap goes back to the system at once, and does not double
	// the amount of garbage that the collector lets pile up.
	if s.memory, err = mmap.MapRegion(nil, int(section.Size), mmap.COPY, mmap.ANON, 0); err != nil {
		return err
	}
	s.data = s.memory
	longslice.PreferHugePages(s.data)
	s.source, err = decompressor(section)
	return err
}

func decompressor(section Section) (io.Reader, error) {
	const zlibHeaderSize = 2
	switch {
	case section.Compression == Zlib && len(section.Data) > zlibHeaderSize:
		// The checksum comes last, where most lookups never get.
		return flate.NewReader(bytes.NewReader(section.Data[zlibHeaderSize:])), nil
	case section.Compression == Zstd:
		// With no goroutines of its own, the decoder touches the file only under our guard,
		// and needs no closing.
		return zstd.NewReader(bytes.NewReader(section.Data),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	}
	return nil, errors.New("its compression is unknown")
}

// close frees the stream, and returns what went wrong with it.
func (s *stream) close() error {
	if s.memory != nil {
		s.err = errors.Join(s.err, s.memory.Unmap())
	}
	return s.err
}

// upTo returns the section's bytes from its start to at least end, if it has that many.
func (s *stream) upTo(end uint64) []byte {
	end = min(end, uint64(len(s.data)))
	for uint64(s.ready.Load()) < end {
		if !s.advance(int64(end)) {
			break
		}
	}
	return s.data[:s.ready.Load()]
}

// advance decompresses one more step, unless another goroutine has reached end meanwhile.
func (s *stream) advance(end int64) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	ready := s.ready.Load()
	if ready >= end {
		return true
	}
	if s.err != nil || s.ctx.Err() != nil {
		return false
	}
	var count int
	count, s.err = io.ReadFull(s.source, s.data[ready:min(ready+inflateStep, int64(len(s.data)))])
	if s.ready.Add(int64(count)) == int64(len(s.data)) {
		s.source = nil // its buffers add up over thousands of .dwo files
	}
	return s.err == nil
}

// at returns a cursor at an offset, which can read at least size bytes if there are as many.
func (s *stream) at(offset, size uint64) cursor {
	c := cursor{data: s.upTo(offset + min(size, math.MaxUint64-offset)), bigEndian: s.bigEndian}
	c.seek(offset)
	return c
}

// from returns a cursor for data whose length is not known beforehand.
func (s *stream) from(offset uint64) cursor { return s.at(offset, math.MaxUint64) }

// item reads element number index of an array of numbers that starts at base.
func (s *stream) item(base, index uint64, size uint8) (uint64, bool) {
	c := s.at(base+index*uint64(size), uint64(size))
	value := c.uint(size)
	return value, !c.failed
}

// text returns the string at an offset, which points into the section, or "" if it is too long.
func (s *stream) text(offset uint64) string {
	c := s.at(offset, maxTextLength)
	c.data = c.data[:min(len(c.data), c.at+maxTextLength)]
	start := c.at
	text := c.text()
	if excess := c.at - start - freeTextLength; excess > 0 && !s.spend(excess) {
		return ""
	}
	return text
}

// spend records that a table of some size was read, and reports whether that was allowed.
func (s *stream) spend(size int) bool {
	return s.spent.Add(int64(size)) <= maxPasses*s.ready.Load()+smallSection
}
