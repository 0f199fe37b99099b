package dwarf

import (
	"math"
	"sync"
)

// Unit types of DWARF 5.
const (
	unitCompile      = 1
	unitPartial      = 3
	unitSkeleton     = 4
	unitSplitCompile = 5
)

// A unit is the entries of one compilation, or a part that several share.
type unit struct {
	*reader
	encoding
	offset       uint64 // in .debug_info
	data         []byte // from the header on, which is where references count from
	firstEntry   int
	abbrevOffset uint64
	splitID      uint64
	// skeleton is the part of a split unit that stays in the binary, with the addresses.
	skeleton *unit

	loading sync.Once // of the rest
	layouts *abbrevTable
	root    entry
}

// readUnit reads a header. It returns where the next one starts, and no unit if this one
// describes only types or cannot be read.
func (r *reader) readUnit(offset uint64) (u *unit, next uint64) {
	const longestLength = 12
	c := r.info.at(offset, longestLength)
	length, offsetSize := c.length()
	lengthSize := uint64(c.at) - offset
	if c.failed || length > uint64(len(r.info.data)) || len(*r.units.Load()) >= maxUnits {
		r.problems.addAt(damagedUnit, offset)
		return nil, math.MaxUint64
	}
	size := lengthSize + length
	if length == 0 { // padding
		return nil, offset + size
	}
	c = r.info.at(offset, size)
	c = c.sub(size)
	c.take(lengthSize)

	u = &unit{reader: r, offset: offset, data: c.data}
	version := c.uint(2)
	kind := byte(unitCompile)
	u.version = uint8(version)
	u.offsetSize = offsetSize
	if version >= 5 {
		kind = c.byte()
		u.addressSize = c.byte()
		u.abbrevOffset = c.uint(offsetSize)
	} else {
		u.abbrevOffset, u.addressSize = c.uint(offsetSize), c.byte()
	}
	if kind == unitSkeleton || kind == unitSplitCompile {
		u.splitID = c.uint(8)
	}
	u.firstEntry = c.at
	if c.failed || version < 2 || version > 5 || u.addressSize == 0 || u.addressSize > 8 {
		r.problems.addAt(damagedUnit, offset)
		return nil, math.MaxUint64
	}
	if kind != unitCompile && kind != unitPartial && kind != unitSkeleton && kind != unitSplitCompile {
		return nil, offset + size
	}
	return u, offset + size
}

func (u *unit) end() uint64 { return u.offset + uint64(len(u.data)) }

func (u *unit) cursor(position uint64) cursor {
	c := cursor{data: u.data, bigEndian: u.file.BigEndian}
	c.seek(position)
	return c
}

// load reads the unit's layouts and its root entry. Every other method needs them.
func (u *unit) load() *unit {
	u.loading.Do(func() {
		u.layouts = &abbrevTable{} // in case the file faults below
		u.layouts = u.abbrevs.table(u.abbrev, abbrevKey{u.abbrevOffset, u.encoding})
		if !u.readEntry(uint64(u.firstEntry), &u.root) {
			u.root = entry{}
			u.problems.addAt(damagedUnit, u.offset)
		}
		if id := u.root[fieldSplitID]; id.present() {
			u.splitID = id.number
		}
	})
	return u
}

// tagAt returns the tag of the entry at a position, or 0 if there is no entry.
func (u *unit) tagAt(position uint64) uint16 {
	c := u.cursor(position)
	layout := u.layouts.find(c.uleb())
	if layout == nil {
		return 0
	}
	return layout.tag
}

func (u *unit) readEntry(position uint64, into *entry) bool {
	c := u.cursor(position)
	layout := u.layouts.find(c.uleb())
	if layout == nil {
		return false
	}
	layout.read(&c, u.encoding, into)
	return !c.failed
}

// tableBase returns where the unit's part of an indexed section starts. A split unit has the
// section to itself, so its part follows the header: a length and then headerSize bytes.
func (u *unit) tableBase(base field, headerSize uint64) uint64 {
	if v := u.root[base]; v.present() || u.version < 5 {
		return v.number
	}
	if u.offsetSize == 8 {
		return 12 + headerSize
	}
	return 4 + headerSize
}

// text resolves a string. The result points into the file. Inline strings are read from
// within, which is the data that the value came from.
func (u *unit) text(v value, within []byte) string {
	switch v.form {
	case formString:
		c := cursor{data: within}
		c.seek(v.number)
		return c.text()
	case formStrp:
		return u.str.text(v.number)
	case formLineStrp:
		return u.lineStr.text(v.number)
	case formStrx, formStrx1, formStrx2, formStrx3, formStrx4, formGNUStrIndex:
		if offset, ok := u.strOffsets.item(u.tableBase(fieldStrOffsetsBase, 4), v.number, u.offsetSize); ok {
			return u.str.text(offset)
		}
	case formStrpSup, formGNUStrpAlt:
		if shared := u.supplement(); shared != nil {
			return shared.str.text(v.number)
		}
	}
	return ""
}

func (u *unit) rootText(f field) string { return u.text(u.root[f], u.data) }

// follow resolves a reference to a loaded unit and a position in it. The unit is nil if the
// reference leads nowhere.
func (u *unit) follow(v value) (*unit, uint64) {
	r := u.reader
	switch v.form {
	case formRef1, formRef2, formRef4, formRef8, formRefUdata:
		return u, v.number
	case formRefAddr:
	case formRefSup4, formRefSup8, formGNURefAlt:
		r = u.supplement()
	default:
		r = nil
	}
	if r == nil {
		return nil, 0
	}
	target := r.unitAround(v.number)
	if target == nil || v.number < target.offset {
		return nil, 0
	}
	return target.load(), v.number - target.offset
}
