package dwarf

import (
	"context"
	"strings"
)

// Frame is the code that one entry of an unwind table covers, at link-time addresses.
type Frame struct {
	Start, Size uint64
	// Outermost is set if the entry says that there is no return address.
	Outermost bool
}

// Machine is what call frame information leaves for its container to say.
type Machine struct {
	BigEndian   bool
	PointerSize uint8
}

// EHFrames lists the entries of an .eh_frame section that is linked at an address.
// A damaged entry is left out, and a damaged length ends the list.
func EHFrames(data []byte, address uint64, machine Machine) []Frame {
	table := frameTable{Machine: machine, data: data, address: address, isEH: true}
	return table.frames()
}

// DebugFrames does the same for a .debug_frame section.
func DebugFrames(section Section, machine Machine) []Frame {
	s := newStream(context.Background(), "frame", section, machine.BigEndian)
	defer s.close() // a table that breaks off covers what came before
	table := frameTable{Machine: machine, data: s.from(0).data}
	return table.frames()
}

type frameTable struct {
	Machine
	data    []byte
	address uint64
	isEH    bool
}

// A cie is what a group of entries has in common.
type cie struct {
	pointerSize    uint8
	encoding       byte
	augmented      bool
	returnRegister uint64
	outermost      bool
	signal         bool // its entries cover code to which signal handlers return
	codeAlignment  uint64
	dataAlignment  int64
	instructions   cursor
}

// Pointer encodings.
const (
	encodingFormat     = 0x0f
	encodingRelativeTo = 0x70
	encodingPCRelative = 0x10
)

// An fde is one entry of a table.
type fde struct {
	Frame
	common       *cie
	instructions cursor
}

func (t *frameTable) frames() []Frame {
	var frames []Frame
	for _, entry := range t.entries {
		entry.Outermost = entry.common.losesReturnAddress(&entry.instructions)
		frames = append(frames, entry.Frame)
	}
	return frames
}

// entries yields each entry that covers some code, with its offset in the table.
func (t *frameTable) entries(yield func(uint64, fde) bool) {
	cies := map[uint64]*cie{}
	for c := (cursor{data: t.data, bigEndian: t.BigEndian}); c.more(); {
		start := uint64(c.at)
		record, idSize, ok := t.nextRecord(&c)
		if !ok {
			return
		}
		cieOffset, isCIE := t.readID(&record, idSize)
		if isCIE {
			cies[start] = t.readCIE(&record)
			continue
		}
		entry := t.readFDE(&record, cies[cieOffset])
		if entry.Size > 0 && !yield(start, entry) {
			return
		}
	}
}

// nextRecord moves a cursor over one record, and returns another that starts after the record's length
// and ends with the record. It reports false at the end of the table.
func (t *frameTable) nextRecord(c *cursor) (record cursor, idSize uint8, ok bool) {
	length, idSize := c.length()
	record = *c
	c.take(length)
	record.data = t.data[:c.at]
	return record, idSize, !c.failed && (length > 0 || !t.isEH)
}

func (t *frameTable) readID(c *cursor, size uint8) (cieOffset uint64, isCIE bool) {
	if t.isEH {
		here := uint64(c.at)
		distance := c.uint(4)
		return here - distance, distance == 0
	}
	id := c.uint(size)
	return id, id == allOnes(size)
}

func allOnes(size uint8) uint64 { return ^uint64(0) >> (64 - 8*size) }

// readCIE returns nil for a damaged record.
func (t *frameTable) readCIE(c *cursor) *cie {
	common := &cie{pointerSize: t.PointerSize}
	version, augmentation := c.byte(), c.text()
	if augmentation == "eh" {
		c.uint(t.PointerSize)
	}
	if version >= 4 {
		common.pointerSize = c.byte()
		c.byte() // segment selector size
	}
	common.codeAlignment = c.uleb()
	common.dataAlignment = c.sleb()
	if version == 1 {
		common.returnRegister = uint64(c.byte())
	} else {
		common.returnRegister = c.uleb()
	}
	if common.augmented = strings.HasPrefix(augmentation, "z"); common.augmented {
		extra := c.sub(c.uleb())
		for _, letter := range augmentation {
			switch letter {
			case 'L':
				extra.byte()
			case 'P':
				common.number(&extra, extra.byte())
			case 'R':
				common.encoding = extra.byte()
			case 'S':
				common.signal = true
			}
		}
	}
	if c.failed {
		return nil
	}
	common.instructions = *c
	common.outermost = common.losesReturnAddress(c)
	return common
}

// readFDE returns an entry of size 0 if the record or its cie is damaged.
func (t *frameTable) readFDE(c *cursor, common *cie) fde {
	if common == nil {
		return fde{}
	}
	entry := fde{common: common}
	entry.Start = t.readAddress(c, common)
	entry.Size = common.number(c, common.encoding)
	if common.augmented {
		c.take(c.uleb())
	}
	if c.failed {
		return fde{}
	}
	entry.instructions = *c
	return entry
}

func (t *frameTable) readAddress(c *cursor, common *cie) uint64 {
	var base uint64
	switch common.encoding & encodingRelativeTo {
	case 0:
	case encodingPCRelative:
		base = t.address + uint64(c.at)
	default:
		c.fail()
	}
	return (base + common.number(c, common.encoding)) & allOnes(common.pointerSize)
}

func (common *cie) number(c *cursor, encoding byte) uint64 {
	switch format := encoding & encodingFormat; format {
	case 0:
		return c.uint(common.pointerSize)
	case 1:
		return c.uleb()
	case 2, 3, 4:
		return c.uint(1 << (format - 1))
	case 9:
		return uint64(c.sleb())
	case 10, 11, 12:
		return uint64(c.int(1 << (format - 9)))
	}
	c.fail()
	return 0
}

// cfaOperands spells the operands of each call frame instruction that has any: "r" is the
// register whose rule it sets, "n" a LEB128 number, "b" a block, "p" a pointer, and a digit
// that many bytes.
var cfaOperands = [0x40]string{
	0x01: "p", 0x02: "1", 0x03: "2", 0x04: "4", 0x05: "rn", 0x06: "n", cfaUndefined: "r", 0x08: "r",
	0x09: "rn", 0x0c: "nn", 0x0d: "n", 0x0e: "n", 0x0f: "b", 0x10: "rb", 0x11: "rn", 0x12: "nn",
	0x13: "n", 0x14: "rn", 0x15: "rn", 0x16: "rb", 0x1d: "8", 0x2e: "n", 0x2f: "rn",
}

const (
	cfaUndefined = 0x07
	cfaOffset    = 0x80 // with the register in the low six bits
)

// losesReturnAddress runs instructions and reports whether the last rule for the return
// address is "undefined".
func (common *cie) losesReturnAddress(c *cursor) bool {
	undefined := common.outermost
	for c.more() {
		op := c.byte()
		if op&0xc0 == cfaOffset {
			c.uleb()
			undefined = undefined && uint64(op&0x3f) != common.returnRegister
		}
		if int(op) >= len(cfaOperands) {
			continue
		}
		for _, operand := range []byte(cfaOperands[op]) {
			switch operand {
			case 'r':
				if c.uleb() == common.returnRegister {
					undefined = op == cfaUndefined
				}
			case 'n':
				c.uleb()
			case 'b':
				c.take(c.uleb())
			case 'p':
				common.number(c, common.encoding)
			default:
				c.take(uint64(operand - '0'))
			}
		}
	}
	return undefined
}
