package gecko

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	"tokay/internal/model/unpack"
)

const (
	jslbMagic      = "\xdc\xdfJSLB\x01\x00"
	jslbVersion    = 1
	jslbHeaderSize = 20
	slabEntrySize  = 12
	// slabReuse bounds how often slabs may be referred to, in multiples of the file's size.
	slabReuse = 4
)

type slabKind uint32

const (
	slabInt8 slabKind = iota
	slabUint8
	slabInt16
	slabUint16
	slabInt32
	slabUint32
	slabFloat32
	slabFloat64
	slabInt64
	slabUint64
	slabJSON
)

var slabWidths = [...]int{1, 1, 2, 2, 4, 4, 4, 8, 8, 8, 1}

type slab struct {
	kind slabKind
	data []byte
}

// jslbReader spells a JSLB container out as the JSON that it stands for, so that one
// parser serves both.
type jslbReader struct {
	slabs  []slab
	open   []slab // what is left of each slab being spelled, innermost last
	budget int64  // bytes of slabs that may still be opened
	ready  []byte
	digits []byte
}

func openJSLB(content *unpack.Content) (io.Reader, error) {
	data, err := content.ReadAll()
	if err != nil {
		return nil, err
	}
	slabs, root, err := readSlabTable(data)
	if err != nil {
		return nil, err
	}
	reader := &jslbReader{slabs: slabs, budget: slabReuse * int64(len(data))}
	return reader, reader.push(uint64(root))
}

func readSlabTable(data []byte) (slabs []slab, root uint32, err error) {
	size := int64(len(data))
	word := func(at int64) uint32 { return binary.LittleEndian.Uint32(data[at:]) }
	cutOff := unpack.At(size, ErrCutOff)
	if size < jslbHeaderSize {
		return nil, 0, cutOff
	}
	if version := word(8); version != jslbVersion {
		return nil, 0, fmt.Errorf("the file is JSLB version %d, and Tokay reads version %d", version, jslbVersion)
	}
	end := jslbHeaderSize + int64(word(12))*slabEntrySize
	if end > size {
		return nil, 0, cutOff
	}
	for at := int64(jslbHeaderSize); at < end; at += slabEntrySize {
		kind := slabKind(word(at))
		start := int64(word(at + 4))
		length := int64(word(at + 8))
		if kind > slabJSON || length%int64(slabWidths[kind]) != 0 {
			return nil, 0, unpack.At(at, fmt.Errorf("no JSLB slab has type %d and %d bytes", kind, length))
		}
		if start+length > size {
			return nil, 0, cutOff
		}
		slabs = append(slabs, slab{kind, data[start : start+length]})
	}
	return slabs, word(16), nil
}

func (r *jslbReader) push(index uint64) error {
	if index >= uint64(len(r.slabs)) {
		return fmt.Errorf("JSLB slab %d is referred to, but there are %d", index, len(r.slabs))
	}
	next := r.slabs[index]
	r.budget -= int64(len(next.data))
	if r.budget < 0 || len(r.open) == maxDepth {
		return errors.New("the JSLB slabs refer to each other in a cycle, or too often")
	}
	r.open = append(r.open, next)
	if next.kind != slabJSON {
		r.ready = append(bytes.Clone(r.ready), '[')
	}
	return nil
}

func (r *jslbReader) Read(p []byte) (int, error) {
	for len(r.ready) == 0 {
		if len(r.open) == 0 {
			return 0, io.EOF
		}
		if top := &r.open[len(r.open)-1]; top.kind != slabJSON {
			r.spellNumbers(top)
		} else if err := r.spellJSON(top); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// slabReference matches from the key on. Its bare quotes cannot occur inside a string.
var slabReference = regexp.MustCompile(`"\$s"\s*:\s*(\d{1,10})\s*\}`)

// spellJSON passes on a slab's text up to its next reference, and opens what that refers to.
func (r *jslbReader) spellJSON(top *slab) error {
	text := top.data
	match := slabReference.FindSubmatchIndex(text)
	if match == nil {
		r.ready = text
		r.open = r.open[:len(r.open)-1]
		return nil
	}
	top.data = text[match[1]:]
	before, isReference := bytes.CutSuffix(bytes.TrimSpace(text[:match[0]]), []byte("{"))
	if !isReference {
		r.ready = text[:match[1]]
		return nil
	}
	r.ready = before
	index, _ := strconv.ParseUint(string(text[match[2]:match[3]]), 10, 64) // ten digits fit
	return r.push(index)
}

func (r *jslbReader) spellNumbers(top *slab) {
	text, width := r.digits[:0], slabWidths[top.kind]
	for len(top.data) > 0 && len(text) < chunkSize {
		text = appendSlabNumber(text, top.kind, top.data[:width])
		top.data = top.data[width:]
		if len(top.data) > 0 {
			text = append(text, ',')
		}
	}
	if len(top.data) == 0 {
		text = append(text, ']')
		r.open = r.open[:len(r.open)-1]
	}
	r.ready, r.digits = text, text
}

func appendSlabNumber(text []byte, kind slabKind, cell []byte) []byte {
	var padded [8]byte
	copy(padded[:], cell)
	word := binary.LittleEndian.Uint64(padded[:])
	switch kind {
	case slabInt8, slabInt16, slabInt32, slabInt64:
		unused := 64 - 8*len(cell)
		return strconv.AppendInt(text, int64(word<<unused)>>unused, 10)
	case slabFloat32:
		return appendFloat(text, float64(math.Float32frombits(uint32(word))))
	case slabFloat64:
		return appendFloat(text, math.Float64frombits(word))
	}
	return strconv.AppendUint(text, word, 10)
}

func appendFloat(text []byte, value float64) []byte {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return append(text, "null"...)
	}
	return strconv.AppendFloat(text, value, 'g', -1, 64)
}
