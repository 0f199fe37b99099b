// Package lzx undoes the LZX compression of Microsoft's cabinets.
//
// The format is defined by "Microsoft LZX Data Compression Format" and, with that document's errors
// mended, by [MS-PATCH]. The output comes in frames of 32 KB, one for each data block of the cabinet.
// The input is a run of blocks, each with its own Huffman codes, and a block may span frames.
package lzx

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// FrameSize is the size of every frame but the last.
const FrameSize = 32 << 10

// The window's size is a power of two between these. A Decoder holds about two windows in memory.
const (
	minWindowBits = 15
	maxWindowBits = 21
)

// The kinds of block.
const (
	verbatimBlock = 1
	alignedBlock  = 2 // The low three bits of its distances have a Huffman code of their own.
	storedBlock   = 3
)

const (
	literals       = 256
	minMatch       = 2
	longMatch      = 7 // in a symbol of the main code, it means that the length code gives the rest
	lengthSymbols  = 249
	alignedSymbols = 8
	// repeatSlots is how many slots stand for the latest distances.
	repeatSlots = 3
	maxSlots    = 50
)

var (
	errCutOff     = errors.New("the LZX data is cut off")
	errBadCode    = errors.New("the LZX data has a wrong Huffman code")
	errBadMatch   = errors.New("an LZX match reaches outside the data")
	errBadFrame   = errors.New("an LZX frame has the wrong size")
	errBlockKind  = errors.New("an LZX block is of an unknown kind")
	errUnusedData = errors.New("an LZX frame is followed by unused data")
)

// A slot is a range of distances. Its extra bits say which of them is meant.
type slot struct{ base, extraBits uint32 }

var slots = makeSlots()

func makeSlots() (table [maxSlots + 1]slot) {
	const mostExtraBits = 17
	for i := 1; i < len(table); i++ {
		table[i].base = table[i-1].base + 1<<table[i-1].extraBits
		table[i].extraBits = uint32(min(max(i/2-1, 0), mostExtraBits))
	}
	return table
}

// Decoder unpacks the frames of one stream in their order. After an error it must not be used again.
type Decoder struct {
	windowSize int
	input      bitReader
	history    []byte // the latest output, before its calls are translated back
	position   int64  // how many bytes the earlier frames held
	frame      []byte

	// translationSize is the bound up to which the targets of calls were made absolute, or 0 if none were.
	translationSize int32
	latest          [repeatSlots]uint32 // distances

	blockKind            uint32
	blockSize, blockLeft int
	// A block gives its code lengths as changes to those of the block before.
	mainLengths           []uint8
	lengthLengths         [lengthSymbols]uint8
	main, length, aligned code
}

// NewDecoder returns a decoder for a window of 1<<windowBits bytes.
func NewDecoder(windowBits int) (*Decoder, error) {
	if windowBits < minWindowBits || windowBits > maxWindowBits {
		return nil, fmt.Errorf("an LZX window of 2^%d bytes is outside the format's range", windowBits)
	}
	d := &Decoder{windowSize: 1 << windowBits, latest: [repeatSlots]uint32{1, 1, 1}}
	slotCount := 0
	for int(slots[slotCount].base) < d.windowSize {
		slotCount++
	}
	d.mainLengths = make([]uint8, literals+8*slotCount)
	return d, nil
}

// Frame unpacks the next frame, which has size bytes. The result is valid until the next call.
func (d *Decoder) Frame(packed []byte, size int) ([]byte, error) {
	followsShortFrame := d.position%FrameSize != 0
	if size <= 0 || size > FrameSize || followsShortFrame {
		return nil, errBadFrame
	}
	if len(d.input.rest()) > FrameSize {
		return nil, errUnusedData
	}
	d.input.add(packed)
	if d.position == 0 {
		d.readStreamHeader()
	}
	if len(d.history) >= 2*d.windowSize {
		d.history = append(d.history[:0], d.history[len(d.history)-d.windowSize:]...)
	}
	start := len(d.history)
	d.history = append(d.history, make([]byte, size)...)
	err := d.fill(start)
	if d.input.isPastEnd() {
		return nil, errCutOff
	}
	if err != nil {
		return nil, err
	}
	d.input.align()
	d.frame = append(d.frame[:0], d.history[start:]...)
	d.restoreCalls()
	d.position += int64(size)
	return d.frame, nil
}

func (d *Decoder) readStreamHeader() {
	translatesCalls := d.input.read(1) == 1
	if translatesCalls {
		high := d.input.read(16)
		d.translationSize = int32(high<<16 | d.input.read(16))
	}
}

// fill decodes the history from an index to its end.
func (d *Decoder) fill(at int) (err error) {
	for at < len(d.history) && err == nil && !d.input.isPastEnd() {
		end := min(at+d.blockLeft, len(d.history))
		d.blockLeft -= end - at
		switch {
		case end == at:
			err = d.readBlockHeader()
		case d.blockKind == storedBlock:
			copy(d.history[at:end], d.input.take(end-at))
		default:
			err = d.decodeSymbols(at, end)
		}
		at = end
	}
	return err
}

func (d *Decoder) readBlockHeader() error {
	if d.blockKind == storedBlock {
		d.input.take(d.blockSize % 2) // padding
	}
	d.blockKind = d.input.read(3)
	high := d.input.read(16)
	d.blockSize = int(high<<8 | d.input.read(8))
	d.blockLeft = d.blockSize
	switch d.blockKind {
	case verbatimBlock:
		return d.readCodes()
	case alignedBlock:
		err := d.aligned.readPlain(&d.input, alignedSymbols, 3)
		if err != nil {
			return err
		}
		return d.readCodes()
	case storedBlock:
		return d.readStoredHeader()
	}
	return errBlockKind
}

func (d *Decoder) readStoredHeader() error {
	d.input.read(1) // The padding has at least one bit.
	d.input.align()
	distances := d.input.take(4 * repeatSlots)
	if distances == nil {
		return errCutOff
	}
	for i := range d.latest {
		d.latest[i] = binary.LittleEndian.Uint32(distances[4*i:])
	}
	return nil
}

func (d *Decoder) readCodes() error {
	for _, lengths := range [][]uint8{d.mainLengths[:literals], d.mainLengths[literals:], d.lengthLengths[:]} {
		err := updateLengths(&d.input, lengths)
		if err != nil {
			return err
		}
	}
	err := d.main.build(d.mainLengths)
	if err != nil {
		return err
	}
	return d.length.build(d.lengthLengths[:])
}

// decodeSymbols fills a part of the history with literals and matches.
func (d *Decoder) decodeSymbols(at, end int) error {
	for at < end {
		symbol := d.main.decode(&d.input)
		if symbol == noSymbol {
			return errBadCode
		}
		if symbol < literals {
			d.history[at] = byte(symbol)
			at++
			continue
		}
		length, distance, err := d.readMatch(symbol - literals)
		if err != nil {
			return err
		}
		if length > end-at || distance <= 0 || distance > min(at, d.windowSize) {
			return errBadMatch
		}
		// A match that is longer than its distance repeats its own output.
		from := at - distance
		for matchEnd := at + length; at < matchEnd; {
			at += copy(d.history[at:matchEnd], d.history[from:at])
		}
	}
	return nil
}

// readMatch reads what follows a match's symbol, which holds its slot and the start of its length.
func (d *Decoder) readMatch(match int) (length, distance int, err error) {
	length = match % 8
	if length == longMatch {
		more := d.length.decode(&d.input)
		if more == noSymbol {
			return 0, 0, errBadCode
		}
		length += more
	}
	index := match / 8
	if index < repeatSlots {
		d.latest[0], d.latest[index] = d.latest[index], d.latest[0]
		return length + minMatch, int(d.latest[0]), nil
	}
	extra, err := d.readExtraBits(slots[index].extraBits)
	newest := slots[index].base + extra - (repeatSlots - 1)
	d.latest = [repeatSlots]uint32{newest, d.latest[0], d.latest[1]}
	return length + minMatch, int(newest), err
}

func (d *Decoder) readExtraBits(count uint32) (uint32, error) {
	if d.blockKind != alignedBlock || count < 3 {
		return d.input.read(count), nil
	}
	high := d.input.read(count - 3)
	low := d.aligned.decode(&d.input)
	if low == noSymbol {
		return 0, errBadCode
	}
	return high<<3 | uint32(low), nil
}
