package model

import (
	"bytes"
	"sort"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/klauspost/compress/s2"
)

// payloadBlockSize is large enough to compress well, and unpacks in a few microseconds.
const payloadBlockSize = 32 << 10

// Payloads holds each marker row's data as JSON, undecoded until someone looks at it.
// Payloads are most of a real profile and very repetitive, so they are kept in compressed blocks.
type Payloads struct {
	blocks   []*payloadBlock
	tail     []byte   // the rows after the last block
	tailFrom int      // the first of those rows
	ends     []uint32 // where each row ends in its block or in the tail
}

type payloadBlock struct {
	from   int // its first row
	packed []byte
	// The unpacked text stays until the next collection, so reading rows in any order is cheap.
	text atomic.Pointer[weak.Pointer[[]byte]]
}

var packingRoom = sync.Pool{New: func() any { return new([2 * payloadBlockSize]byte) }}

// Append adds the next row's payload, which is empty if the row has none.
func (p *Payloads) Append(payload []byte) {
	p.tail = append(p.tail, payload...)
	p.ends = append(p.ends, uint32(len(p.tail)))
	if len(p.tail) < payloadBlockSize {
		return
	}
	room := packingRoom.Get().(*[2 * payloadBlockSize]byte)
	defer packingRoom.Put(room)
	packed := s2.Encode(room[:], p.tail) //nolint:staticcheck // its successor is another module, and these blocks are never stored
	p.blocks = append(p.blocks, &payloadBlock{from: p.tailFrom, packed: bytes.Clone(packed)})
	p.tail, p.tailFrom = p.tail[:0], len(p.ends)
}

// At returns a row's payload, a JSON object without its stack, or nothing. The caller must
// not change the bytes, which are valid until the next Append. It is safe for concurrent use.
func (p *Payloads) At(row int) []byte {
	text, from := p.tail, p.tailFrom
	if row < from {
		block := p.blocks[sort.Search(len(p.blocks), func(i int) bool { return p.blocks[i].from > row })-1]
		text, from = block.unpack(), block.from
	}
	start, end := uint32(0), p.ends[row]
	if row > from {
		start = p.ends[row-1]
	}
	return text[start:end:end]
}

func (b *payloadBlock) unpack() []byte {
	if cached := b.text.Load(); cached != nil {
		if text := cached.Value(); text != nil {
			return *text
		}
	}
	text, _ := s2.Decode(nil, b.packed) // Append's own output always decodes
	cached := weak.Make(&text)
	b.text.Store(&cached)
	return text
}
