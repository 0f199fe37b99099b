package pdb

import (
	"bytes"
	"errors"
	"io"
	"math"

	"tokay/symbolicate/internal/le"
)

const (
	magic          = "Microsoft C/C++ MSF 7.00\r\n"
	superblockSize = 512
	maxStreams     = 0xffff // which also is the number that stands for no stream
	emptyStream    = 0xffffffff
)

var errDirectory = errors.New("the PDB is cut off or its directory is damaged")

// container is a multi-stream file: numbered streams, each scattered over blocks.
type container struct {
	r         io.ReaderAt
	whole     le.Bytes // the same content, if it is in memory
	size      uint64
	blockSize uint64
	directory stream
	streams   []streamEntry
}

type streamEntry struct {
	size   uint64
	blocks uint64 // where the directory lists them
}

func openContainer(r io.ReaderAt, size int64) (*container, error) {
	header, err := le.ReadAt(r, 0, superblockSize)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(header, []byte("BSJB")):
		return nil, errors.New("a portable PDB describes .NET code, not machine code")
	case !bytes.HasPrefix(header, []byte(magic)):
		return nil, errors.New("not a PDB of version 7")
	}
	c := &container{r: r, size: uint64(size), blockSize: header.U32(32)}
	directorySize := header.U32(44)
	if c.blockSize < superblockSize || header.U32(40)*c.blockSize > c.size || directorySize > c.size {
		return nil, errDirectory
	}
	blockList := stream{c, 4 * c.blocksFor(directorySize), header.From(52)}
	c.directory = stream{c, directorySize, blockList.all()}
	count := c.directory.read(0, 4).U32(0)
	if count == 0 || count > maxStreams {
		return nil, errDirectory
	}
	next := 4 + 4*count
	for row := range c.directory.read(4, 4*count).Rows(4) {
		entry := streamEntry{size: row.U32(0), blocks: next}
		if entry.size == emptyStream {
			entry.size = 0
		}
		next += 4 * c.blocksFor(entry.size)
		if entry.size > c.size || next > directorySize {
			return nil, errDirectory
		}
		c.streams = append(c.streams, entry)
	}
	return c, nil
}

func (c *container) blocksFor(size uint64) uint64 {
	return (size + c.blockSize - 1) / c.blockSize
}

// stream returns a stream, which is empty if there is none of that number.
func (c *container) stream(number uint64) stream {
	return c.head(number, math.MaxUint32)
}

// head returns at most the first size bytes of a stream.
func (c *container) head(number, size uint64) stream {
	if number >= uint64(len(c.streams)) {
		return stream{}
	}
	entry := c.streams[number]
	size = min(size, entry.size)
	return stream{c, size, c.directory.read(entry.blocks, 4*c.blocksFor(size))}
}

type stream struct {
	in     *container
	size   uint64
	blocks le.Bytes
}

func (s stream) all() le.Bytes { return s.read(0, s.size) }

// read returns at most size bytes: fewer where the stream ends or a block lies outside the file.
// They may point into the file.
func (s stream) read(offset, size uint64) le.Bytes {
	if offset >= s.size {
		return nil
	}
	size = min(size, s.size-offset)
	data := s.inPlace(offset, size)
	if uint64(len(data)) == size {
		return data
	}
	return s.gather(offset, size)
}

// inPlace returns a part of the stream if its blocks follow each other in memory, as linkers mostly
// write them. A lookup skips most of a module's bytes, so copying them took a quarter of its time.
func (s stream) inPlace(offset, size uint64) le.Bytes {
	blockSize := s.in.blockSize
	first := offset / blockSize
	start := s.blocks.U32(4 * first)
	if start == 0 {
		return nil
	}
	for index := first + 1; index*blockSize < offset+size; index++ {
		if s.blocks.U32(4*index) != start+index-first {
			return nil
		}
	}
	return s.in.whole.Slice(start*blockSize+offset%blockSize, size)
}

// gather copies a part of the stream from its blocks.
func (s stream) gather(offset, size uint64) le.Bytes {
	data := make(le.Bytes, size)
	blockSize := s.in.blockSize
	for done := uint64(0); done < uint64(len(data)); {
		index, within := (offset+done)/blockSize, (offset+done)%blockSize
		piece := data.Slice(done, blockSize-within)
		block := s.blocks.U32(4 * index)
		if n, _ := s.in.r.ReadAt(piece, int64(block*blockSize+within)); n < len(piece) || block == 0 {
			return data[:done]
		}
		done += uint64(len(piece))
	}
	return data
}
