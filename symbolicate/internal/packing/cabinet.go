package packing

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"

	"tokay/symbolicate/internal/lzx"
)

// The fixed parts of a Microsoft cabinet, as they lie in the file.
type (
	cabinetHeader struct {
		_              [16]byte
		FilesAt        uint32
		_              [6]byte
		Folders, Files uint16
		Flags          uint16
		_              [4]byte
	}
	cabinetReserve struct {
		Header        uint16
		Folder, Block uint8
	}
	cabinetFolder struct {
		BlocksAt       uint32
		Blocks, Method uint16
	}
	cabinetFile struct {
		Size, Offset uint32
		Folder       uint16
	}
	cabinetBlock struct {
		Checksum      uint32
		Packed, Plain uint16
	}
)

const (
	cabinetSpansFiles = 3 // flags
	cabinetHasReserve = 4
	cabinetStored     = 0 // methods
	cabinetMSZIP      = 1
	cabinetQuantum    = 2
	cabinetLZX        = 3
	mszipWindow       = 32 << 10
)

var errCabinet = errors.New("the cabinet is damaged")

// cabinet streams the first file of a cabinet; a symbol store's hold no other.
type cabinet struct {
	input    counter
	err      error // sticks, so that a run of reads needs one check
	deflated bool
	reserved int64 // bytes before each block's data
	left     int64 // bytes of the file still to decode

	packed  []byte
	window  []byte // the latest output, which the next block may refer to
	unread  []byte // the part of the latest block that has not been returned
	inflate io.Reader
	lzx     *lzx.Decoder // nil for the other methods
}

func openCabinet(r *bufio.Reader) (io.Reader, error) {
	c := &cabinet{input: counter{Reader: r}, inflate: flate.NewReader(bytes.NewReader(nil))}
	var (
		header  cabinetHeader
		reserve cabinetReserve
		folder  cabinetFolder
		file    cabinetFile
	)
	c.decode(&header)
	if header.Flags&cabinetSpansFiles != 0 {
		return nil, errors.New("the cabinet is one part of a set")
	}
	if header.Flags&cabinetHasReserve != 0 {
		c.decode(&reserve)
		c.skip(int64(reserve.Header))
	}
	c.decode(&folder)
	c.skip(int64(header.FilesAt) - c.input.bytes)
	c.decode(&file)
	c.skip(int64(folder.BlocksAt) - c.input.bytes)
	if c.err != nil || header.Folders == 0 || header.Files == 0 || file.Folder != 0 || file.Offset != 0 {
		return nil, errCabinet
	}
	c.reserved = int64(reserve.Block)
	c.left = int64(file.Size)
	err := c.useMethod(folder.Method)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// useMethod takes a folder's method, which for LZX also holds the size of the window.
func (c *cabinet) useMethod(method uint16) (err error) {
	switch method & 0xf {
	case cabinetStored:
	case cabinetMSZIP:
		c.deflated = true
	case cabinetLZX:
		c.lzx, err = lzx.NewDecoder(int(method >> 8 & 0x1f))
	case cabinetQuantum:
		err = errors.New("the cabinet is packed with Quantum: unpack it with expand or cabextract")
	default:
		err = errors.New("the cabinet is packed by an unknown method")
	}
	return err
}

func (c *cabinet) decode(into any) {
	if c.err == nil {
		c.err = binary.Read(&c.input, binary.LittleEndian, into)
	}
}

func (c *cabinet) skip(n int64) {
	if n < 0 {
		c.err = errors.New("its parts overlap")
	}
	if c.err == nil {
		_, c.err = io.CopyN(io.Discard, &c.input, n)
	}
}

func (c *cabinet) Read(p []byte) (int, error) {
	if len(c.unread) == 0 && c.left == 0 {
		return 0, io.EOF
	}
	if len(c.unread) == 0 && c.err == nil {
		c.nextBlock()
	}
	if errors.Is(c.err, io.EOF) {
		c.err = io.ErrUnexpectedEOF
	}
	if c.err != nil {
		return 0, fmt.Errorf("%w (%w)", errCabinet, c.err)
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *cabinet) nextBlock() {
	var block cabinetBlock
	c.decode(&block)
	c.skip(c.reserved)
	c.packed = append(c.packed[:0], make([]byte, block.Packed)...)
	c.decode(c.packed)
	switch {
	case c.err != nil:
	case block.Plain == 0:
		c.err = errors.New("a block is empty")
	case block.Checksum != 0 && c.reserved == 0 && block.Checksum != block.sum(c.packed):
		c.err = errors.New("a block's checksum is wrong")
	default:
		c.unread, c.err = c.unpackBlock(int(block.Plain))
		c.unread = c.unread[:min(int64(len(c.unread)), c.left)]
		c.left -= int64(len(c.unread))
	}
}

func (c *cabinet) unpackBlock(size int) ([]byte, error) {
	if c.lzx != nil {
		return c.lzx.Frame(c.packed, size)
	}
	history := c.window[max(0, len(c.window)-mszipWindow):]
	var source io.Reader = bytes.NewReader(c.packed)
	if c.deflated {
		stream, ok := bytes.CutPrefix(c.packed, []byte("CK"))
		if !ok {
			return nil, errors.New("a block has no signature")
		}
		if err := c.inflate.(flate.Resetter).Reset(bytes.NewReader(stream), history); err != nil {
			return nil, err
		}
		source = c.inflate
	}
	c.window = append(append(c.window[:0], history...), make([]byte, size)...)
	plain := c.window[len(history):]
	if _, err := io.ReadFull(source, plain); err != nil {
		return nil, err
	}
	return plain, nil
}

// sum XORs the sizes and the data as little-endian words; leftover bytes count as big-endian.
func (b cabinetBlock) sum(data []byte) uint32 {
	sum := uint32(b.Packed) | uint32(b.Plain)<<16
	for ; len(data) >= 4; data = data[4:] {
		sum ^= binary.LittleEndian.Uint32(data)
	}
	var rest uint32
	for _, b := range data {
		rest = rest<<8 | uint32(b)
	}
	return sum ^ rest
}
