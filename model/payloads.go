package model

import (
	"bytes"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/klauspost/compress/s2"

	"tokay/internal/crash"
)

// payloadBlockSize is large enough to compress well, and unpacks in a few microseconds.
const payloadBlockSize = 32 << 10

// Payloads holds each marker row's data as JSON, undecoded until someone looks at it.
// Payloads are most of a real profile and very repetitive, so they are kept in compressed blocks.
type Payloads struct {
	blocks []*payloadBlock
	tail   payloadRows // the rows after the last block
}

// payloadRows are consecutive payloads.
type payloadRows struct {
	from int      // the first row
	ends []uint32 // where each row ends in text
	text []byte
}

func (r *payloadRows) has(row int) bool { return row >= r.from && row < r.from+len(r.ends) }

func (r *payloadRows) at(row int) []byte {
	start := uint32(0)
	end := r.ends[row-r.from]
	if row > r.from {
		start = r.ends[row-r.from-1]
	}
	return r.text[start:end:end]
}

type payloadBlock struct {
	from    int
	ends    []uint32
	packing sync.Once
	text    []byte // compressed, once pack has returned
	failure error  // a panic in pack
	// The unpacked text stays until the next collection, so reading rows in any order is cheap.
	unpacked atomic.Pointer[weak.Pointer[[]byte]]
}

// blockRoom holds a block's text, packed or not, unless its last payload is unusually long.
type blockRoom [2 * payloadBlockSize]byte

var blockRooms = sync.Pool{New: func() any { return new(blockRoom) }}

func newRoom() []byte { return blockRooms.Get().(*blockRoom)[:0] }

func releaseRoom(room []byte) {
	if cap(room) == len(blockRoom{}) {
		blockRooms.Put((*blockRoom)(room[:cap(room)]))
	}
}

// Append adds the next row's payload, which is empty if the row has none.
// Full blocks are compressed in the background.
func (p *Payloads) Append(payload []byte) {
	tail := &p.tail
	tail.text = append(tail.text, payload...)
	tail.ends = append(tail.ends, uint32(len(tail.text)))
	if len(tail.text) < payloadBlockSize {
		return
	}
	block := &payloadBlock{from: tail.from, ends: slices.Clone(tail.ends), text: tail.text}
	p.blocks = append(p.blocks, block)
	*tail = payloadRows{from: tail.from + len(tail.ends), ends: tail.ends[:0], text: newRoom()}
	go block.pack()
}

// Finish waits for the compression, and gives up the room that further rows would have taken.
func (p *Payloads) Finish() {
	for _, block := range p.blocks {
		block.packedText()
	}
	room := p.tail.text
	p.tail.text = append([]byte(nil), room...)
	releaseRoom(room)
}

// At returns a row's payload, a JSON object without its stack, or nothing. The caller must
// not change the bytes, which are valid until the next Append or Finish. It is safe for concurrent use.
func (p *Payloads) At(row int) []byte {
	if row >= p.tail.from {
		return p.tail.at(row)
	}
	block := p.blockOf(row)
	rows := payloadRows{block.from, block.ends, block.sharedText()}
	return rows.at(row)
}

func (p *Payloads) rows() int { return p.tail.from + len(p.tail.ends) }

func (p *Payloads) blockOf(row int) *payloadBlock {
	return p.blocks[sort.Search(len(p.blocks), func(i int) bool { return p.blocks[i].from > row })-1]
}

// pack compresses the block, once. It does not panic, so it may run on a goroutine of its own.
func (b *payloadBlock) pack() {
	b.packing.Do(func() {
		b.failure = crash.Catch(func() error {
			plain := b.text
			room := newRoom()
			//nolint:staticcheck // Encode's successor is another module, and these blocks are never stored.
			b.text = bytes.Clone(s2.Encode(room, plain))
			releaseRoom(plain)
			releaseRoom(room)
			return nil
		})
	})
}

// packedText waits for pack. If that has panicked, the panic goes on in the caller's goroutine.
func (b *payloadBlock) packedText() []byte {
	b.pack()
	if b.failure != nil {
		panic(b.failure)
	}
	return b.text
}

func (b *payloadBlock) unpack(room []byte) []byte {
	text, _ := s2.Decode(room, b.packedText()) // pack's own output always decodes
	return text
}

func (b *payloadBlock) sharedText() []byte {
	if cached := b.unpacked.Load(); cached != nil {
		if text := cached.Value(); text != nil {
			return *text
		}
	}
	text := b.unpack(nil)
	cached := weak.Make(&text)
	b.unpacked.Store(&cached)
	return text
}

// A PayloadCursor reads many rows that are roughly in order, without leaving garbage behind.
type PayloadCursor struct {
	payloads *Payloads
	held     payloadRows
	debt     int // rows to be read before another block is worth unpacking
}

// These keep rows that are in no order from unpacking a block each: they fall back on At.
const (
	rowsPerUnpacking = 16
	maxCursorDebt    = 32 * rowsPerUnpacking
)

// Cursor returns a cursor for one goroutine.
func (p *Payloads) Cursor() *PayloadCursor { return &PayloadCursor{payloads: p} }

// At is Payloads.At, but its bytes are valid only until the next call.
func (c *PayloadCursor) At(row int) []byte {
	c.debt = max(0, c.debt-1)
	if !c.held.has(row) {
		if row >= c.payloads.tail.from || c.debt > maxCursorDebt {
			return c.payloads.At(row)
		}
		block := c.payloads.blockOf(row)
		c.held = payloadRows{block.from, block.ends, block.unpack(c.held.text)}
		c.debt += rowsPerUnpacking
	}
	return c.held.at(row)
}
