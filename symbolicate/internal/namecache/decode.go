package namecache

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"unsafe"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

// decode returns an empty entry unless the data is whole and has the key. The entry's texts point into
// the data, which must not change afterwards.
func decode(data []byte, key key) entry {
	head := append([]byte(magic), key[:]...)
	end := len(data) - checksumSize
	if end < len(head) || !bytes.HasPrefix(data, head) {
		return entry{}
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return entry{}
	}
	d := decoder{rest: data[len(head):end]}
	d.readTexts()
	e := d.entry()
	if d.failed || len(d.rest) > 0 {
		return entry{}
	}
	return e
}

type decoder struct {
	rest   []byte
	texts  []string
	failed bool
}

func (d *decoder) fail() {
	d.failed = true
	d.rest = nil
}

func (d *decoder) number() uint64 {
	number, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return number
}

// count reads how many items follow, each of which takes at least some bytes.
func (d *decoder) count(itemSize int) int {
	count := d.number()
	if count > uint64(len(d.rest)/itemSize) {
		d.fail()
		return 0
	}
	return int(count)
}

func (d *decoder) readTexts() {
	lengths := make([]int, d.count(2))
	for i := range lengths {
		lengths[i] = d.count(1)
	}
	d.texts = make([]string, len(lengths))
	for i, length := range lengths {
		if length > len(d.rest) {
			d.fail()
			return
		}
		d.texts[i] = unsafe.String(unsafe.SliceData(d.rest), length)
		d.rest = d.rest[length:]
	}
}

func (d *decoder) text() string {
	position := d.number()
	if position >= uint64(len(d.texts)) {
		d.fail()
		return ""
	}
	return d.texts[position]
}

// These are how many numbers each kind of row has.
const (
	referenceFields = 4
	locationFields  = 6
	callFields      = 8
)

func (d *decoder) entry() entry {
	e := entry{references: map[reference]bool{}}
	e.Symbols = int(d.number())
	for range d.count(referenceFields) {
		r := reference{path: d.text(), buildID: d.text(), offered: d.text(), settledAfter: int(d.number())}
		e.references[r] = true
	}
	e.Locations = make([]model.Location, d.count(locationFields))
	for i := range e.Locations {
		l := &e.Locations[i]
		l.Address = d.number()
		l.FuncStart = d.number()
		l.FuncSize = d.number()
		flags := d.number()
		l.HasFunc = flags&hasFunc != 0
		note := object.Note{EndIsGuessed: flags&endIsGuessed != 0, InlinedName: d.text()}
		if flags&hasNote != 0 {
			e.SetNote(i, note)
		}
		l.Calls = d.calls()
		if i > 0 && l.Address <= e.Locations[i-1].Address {
			d.fail()
		}
	}
	return e
}

func (d *decoder) calls() []model.Call {
	count := d.count(callFields)
	if count == 0 {
		return nil
	}
	calls := make([]model.Call, count)
	for i := range calls {
		call := &calls[i]
		call.Name = d.text()
		call.RawName = d.text()
		call.File = d.text()
		call.Line = int32(d.number())
		call.Defined.File = d.text()
		call.Defined.Line = int32(d.number())
		call.Defined.Column = int32(d.number())
		call.Defined.Start = d.number()
	}
	return calls
}
