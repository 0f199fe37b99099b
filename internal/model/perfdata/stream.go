package perfdata

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"

	"tokay/internal/model/unpack"
)

// The types of record. The kernel writes those below 64, and perf the others.
const (
	recordMmap          = 1
	recordLost          = 2
	recordComm          = 3
	recordExit          = 4
	recordThrottle      = 5
	recordFork          = 7
	recordSample        = 9
	recordMmap2         = 10
	recordLostSamples   = 13
	recordSwitch        = 14
	recordSwitchCPUWide = 15
	recordKernelSymbol  = 17
	recordAttributes    = 64
	recordTracingData   = 66
	recordBuildID       = 67
	recordHardwareTrace = 71
	recordEventUpdate   = 78
	recordFeature       = 80
	recordCompressed    = 81
	recordCompressed2   = 83
)

const (
	recordHeaderSize = 8
	maxRecordSize    = math.MaxUint16

	// Saved stacks are mostly alike, so they compress far better than text does.
	maxExpansion = 5000
	freeUnpacked = 64 << 20
	maxUnpacked  = 256 << 30
	// maxWindow is what zstd's highest level uses.
	maxWindow = 128 << 20
)

// record is one entry of a recording. Its body is valid until the next one is read.
type record struct {
	kind uint32
	misc uint16
	body []byte
}

// input is a stream of records that knows its position.
type input struct {
	reader *bufio.Reader
	offset int64
}

func cutOffAtEOF(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return unpack.ErrCutOff
	}
	return err
}

// take returns up to maxRecordSize bytes, which are valid until the next read.
func (in *input) take(size int) ([]byte, error) {
	data, err := in.reader.Peek(size)
	if err != nil {
		return nil, cutOffAtEOF(err)
	}
	return data, in.skip(uint64(size))
}

// read returns a copy of the next bytes. It allocates only for those that are there.
func (in *input) read(size uint64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in.reader, int64(size)))
	in.offset += int64(len(data))
	if err == nil && uint64(len(data)) < size {
		return nil, unpack.ErrCutOff
	}
	return data, err
}

func (in *input) skip(size uint64) error {
	skipped, err := in.reader.Discard(int(min(size, math.MaxInt)))
	in.offset += int64(skipped)
	return cutOffAtEOF(err)
}

// next returns io.EOF if the input ends between two records.
func (in *input) next() (record, error) {
	header, err := in.reader.Peek(recordHeaderSize)
	if len(header) == 0 {
		return record{}, err
	}
	if err != nil {
		return record{}, cutOffAtEOF(err)
	}
	if binary.LittleEndian.Uint64(header) == 0 {
		return record{}, fmt.Errorf("%w, and ends in zero bytes", unpack.ErrCutOff)
	}
	r := record{kind: binary.LittleEndian.Uint32(header), misc: binary.LittleEndian.Uint16(header[4:])}
	size := int(binary.LittleEndian.Uint16(header[6:]))
	if size < recordHeaderSize {
		return record{}, damaged("a record is smaller than its own header")
	}
	whole, err := in.take(size)
	if err != nil {
		return record{}, err
	}
	r.body = whole[recordHeaderSize:]
	return r, nil
}

func damaged(cause string) error { return errors.New("the file is damaged: " + cause) }

// recordWalk visits the records of a recording in the order of the file, which is not that of time.
type recordWalk struct {
	in    *input
	end   int64 // of the records, or noEnd
	visit func(record) error

	// packed is what the decompressor has not taken yet of the last compressed record.
	packed []byte
	// stopped is why no more compressed bytes come. The decompressor would reword it.
	stopped error
}

// noEnd stands for the end of records that last as long as the input.
const noEnd = math.MaxInt64

// walkRecords visits each record from the input's position on, also those inside compressed records.
func walkRecords(in *input, end int64, visit func(record) error) error {
	w := &recordWalk{in: in, end: end, visit: visit}
	err := w.advanceToPacked()
	if err == nil {
		err = w.walkPacked()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// advanceToPacked visits the plain records up to the next compressed one. It returns io.EOF after the last.
func (w *recordWalk) advanceToPacked() error {
	for len(w.packed) == 0 {
		if w.in.offset == w.end {
			return io.EOF
		}
		r, err := w.in.next()
		switch {
		case errors.Is(err, io.EOF) && w.end != noEnd:
			return unpack.ErrCutOff
		case err != nil:
			return err
		case w.in.offset > w.end:
			return damaged("its last record is too long")
		}
		err = w.handlePlain(r)
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *recordWalk) handlePlain(r record) error {
	f := fields{rest: r.body}
	switch r.kind {
	case recordCompressed:
		w.packed = r.body
	case recordCompressed2:
		w.packed = f.bytes(f.u64())
	case recordTracingData: // These two are followed by data that their size does not cover.
		return w.in.skip(uint64(f.u32()))
	case recordHardwareTrace:
		return w.in.skip(f.u64())
	default:
		return w.visit(r)
	}
	if f.short {
		return errShortRecord
	}
	return nil
}

// Read gives the decompressor the bodies of all compressed records as one stream.
func (w *recordWalk) Read(p []byte) (int, error) {
	if w.stopped == nil {
		w.stopped = w.advanceToPacked()
	}
	if w.stopped != nil {
		return 0, io.EOF
	}
	n := copy(p, w.packed)
	w.packed = w.packed[n:]
	return n, nil
}

// walkPacked visits the rest of the records. A record may be split between two compressed ones.
func (w *recordWalk) walkPacked() error {
	// With a concurrency of 1 the decoder starts no goroutine, so visit is called from this one alone.
	decoder, err := zstd.NewReader(w,
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return err
	}
	defer decoder.Close()

	unpacked := &input{reader: bufio.NewReaderSize(decoder, 4*maxRecordSize)}
	for {
		r, err := unpacked.next()
		switch {
		case err != nil && w.stopped != nil: // perf never ends its zstd frame, so the decoder always misses something.
			return w.endOfPacked(unpacked)
		case err != nil:
			return damaged("its compressed records cannot be read")
		case unpacked.offset > maxUnpacked:
			return unpack.OverLimit(maxUnpacked, "bytes")
		case unpacked.offset > max(freeUnpacked, w.in.offset*maxExpansion):
			return unpack.OverLimit(maxExpansion, "bytes unpacked for each byte of the file")
		}
		err = w.visit(r)
		if err != nil {
			return err
		}
	}
}

func (w *recordWalk) endOfPacked(unpacked *input) error {
	if errors.Is(w.stopped, io.EOF) && unpacked.reader.Buffered() > 0 {
		return unpack.ErrCutOff
	}
	return w.stopped
}
