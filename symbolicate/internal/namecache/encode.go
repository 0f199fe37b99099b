package namecache

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"
	"unsafe"

	"tokay/model"
)

// An entry's file holds these parts. Every number but the checksum is an unsigned varint.
//
//	the magic and the key
//	the number of texts, and the length of each
//	the texts
//	the rows, in which a text is given by its position; see encode
//	the CRC-32 of all that, in four bytes, little-endian
const (
	magic        = "Tokay names 1\n"
	checksumSize = 4
	maxEntrySize = 256 << 20
)

// The flags of a location.
const (
	hasFunc = 1 << iota
	hasNote
	endIsGuessed
)

// An encoding is an entry that is ready to be written. Its texts are most of it, and are not copied.
type encoding struct {
	positions map[textIdentity]int
	texts     []string
	textSize  int
	lengths   []byte
	rows      []byte
}

// textIdentity knows a text by where its bytes lie. Readers share the bytes of a name that repeats, and
// hashing the names themselves would slow the first lookup by a tenth.
type textIdentity struct {
	start  *byte
	length int
}

func encode(e entry) *encoding {
	out := &encoding{positions: make(map[textIdentity]int, 3*len(e.Locations))}
	out.number(uint64(e.Symbols))
	out.number(uint64(len(e.references)))
	for r := range e.references {
		out.text(r.path)
		out.text(r.buildID)
		out.text(r.offered)
		out.number(uint64(r.settledAfter))
	}
	out.number(uint64(len(e.Locations)))
	for _, l := range e.Locations {
		note, isNoted := e.Notes[l.Address]
		out.number(l.Address)
		out.number(l.FuncStart)
		out.number(l.FuncSize)
		out.number(flag(l.HasFunc, hasFunc) | flag(isNoted, hasNote) | flag(note.EndIsGuessed, endIsGuessed))
		out.text(note.InlinedName)
		out.number(uint64(len(l.Calls)))
		for _, call := range l.Calls {
			out.call(call)
		}
	}
	return out
}

func flag(isSet bool, value uint64) uint64 {
	if isSet {
		return value
	}
	return 0
}

func (e *encoding) call(call model.Call) {
	e.text(call.Name)
	e.text(call.RawName)
	e.text(call.File)
	e.number(uint64(call.Line))
	e.text(call.Defined.File)
	e.number(uint64(call.Defined.Line))
	e.number(uint64(call.Defined.Column))
	e.number(call.Defined.Start)
}

func (e *encoding) number(number uint64) { e.rows = binary.AppendUvarint(e.rows, number) }

func (e *encoding) text(text string) {
	var identity textIdentity
	if text != "" {
		identity = textIdentity{unsafe.StringData(text), len(text)}
	}
	position, known := e.positions[identity]
	if !known {
		position = len(e.texts)
		e.positions[identity] = position
		e.texts = append(e.texts, text)
		e.textSize += len(text)
		e.lengths = binary.AppendUvarint(e.lengths, uint64(len(text)))
	}
	e.number(uint64(position))
}

func (e *encoding) head(key key) []byte {
	head := append([]byte(magic), key[:]...)
	return binary.AppendUvarint(head, uint64(len(e.texts)))
}

func (e *encoding) size() int64 {
	return int64(len(e.head(key{})) + len(e.lengths) + e.textSize + len(e.rows) + checksumSize)
}

func (e *encoding) writeTo(file io.Writer, key key) error {
	checksum := crc32.NewIEEE()
	w := bufio.NewWriterSize(io.MultiWriter(file, checksum), 256<<10)
	// The writer keeps its first error for Flush.
	_, _ = w.Write(e.head(key))
	_, _ = w.Write(e.lengths)
	for _, text := range e.texts {
		_, _ = w.WriteString(text)
	}
	_, _ = w.Write(e.rows)
	err := w.Flush()
	if err != nil {
		return err
	}
	return binary.Write(file, binary.LittleEndian, checksum.Sum32())
}
