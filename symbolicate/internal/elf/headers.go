// Package elf reads ELF binaries and debug files of any system, word size and byte order.
//
// It parses the headers itself: debug/elf reads and copies far more than identifying a file
// takes, and refuses a whole file for one odd section.
//
// The format is defined by the chapter "Object Files" of the System V ABI.
package elf

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"
)

// A fetcher returns a part of a file, or nothing unless the whole part is there.
type fetcher func(offset, size uint64) []byte

func slice(data []byte, offset, size uint64) []byte {
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil
	}
	return data[offset : offset+size]
}

// textAt returns the string from an offset to the next NUL or the end. It points into data.
func textAt(data []byte, offset uint64) string {
	if offset >= uint64(len(data)) {
		return ""
	}
	text, _, _ := bytes.Cut(data[offset:], []byte{0})
	return unsafe.String(&data[offset], len(text))
}

// A layout is a file's way of writing numbers.
type layout struct {
	order    binary.ByteOrder
	wordSize uint64
}

func (l layout) bigEndian() bool { return l.order == binary.BigEndian }

// word returns element number index of an array of pointer-sized numbers.
func (l layout) word(data []byte, index int) uint64 {
	if l.wordSize == 8 {
		return l.order.Uint64(data[8*index:])
	}
	return uint64(l.order.Uint32(data[4*index:]))
}

// headers describes a file. It has no OS/ABI field, since that says nothing about the format.
type headers struct {
	layout
	fetch    fetcher
	kind     elf.Type
	machine  elf.Machine
	entry    uint64
	segments []segment
	sections []section
}

type segment struct {
	kind                            elf.ProgType
	flags                           elf.ProgFlag
	offset, address, fileSize, size uint64
	align                           uint64
}

type section struct {
	name                  string
	kind                  elf.SectionType
	flags                 elf.SectionFlag
	address, offset, size uint64
	link, info            uint32
	align, entrySize      uint64
}

// stored reports whether a section has bytes in this file; in a debug file most have none.
func (s *section) stored() bool { return s != nil && s.kind != elf.SHT_NOBITS && s.size > 0 }

func (s *section) executable() bool {
	const loadedCode = elf.SHF_ALLOC | elf.SHF_EXECINSTR
	return s.flags&loadedCode == loadedCode
}

const (
	maxSections   = 1 << 20
	maxNamesSize  = 64 << 20
	escapedNumber = 0xffff // the real number is in section 0
)

var errCutShort = errors.New("the ELF file is cut short")

func readHeaders(fetch fetcher) (*headers, error) {
	h, err := readTables(fetch, true)
	if err == nil && h.isKernelModule() {
		h.reduceToModuleText()
	}
	return h, err
}

// readTables can leave out the section headers, which lie at the end of the file.
func readTables(fetch fetcher, withSections bool) (*headers, error) {
	ident := fetch(0, elf.EI_NIDENT)
	if !bytes.HasPrefix(ident, []byte(elf.ELFMAG)) {
		return nil, errors.New("not an ELF file")
	}
	class := elf.Class(ident[elf.EI_CLASS])
	order := elf.Data(ident[elf.EI_DATA])
	if class != elf.ELFCLASS32 && class != elf.ELFCLASS64 || order != elf.ELFDATA2LSB && order != elf.ELFDATA2MSB {
		return nil, fmt.Errorf("the ELF header is damaged (%v, %v)", class, order)
	}
	h := &headers{fetch: fetch, layout: layout{binary.LittleEndian, 4 * uint64(class)}}
	if order == elf.ELFDATA2MSB {
		h.order = binary.BigEndian
	}
	header := fetch(0, 40+3*h.wordSize)
	if header == nil {
		return nil, errCutShort
	}
	h.kind, h.machine = elf.Type(h.order.Uint16(header[16:])), elf.Machine(h.order.Uint16(header[18:]))
	words := header[24:]
	half := func(index uint64) uint64 { return uint64(h.order.Uint16(header[30+3*h.wordSize+2*index:])) }
	h.entry = h.word(words, 0)
	if withSections {
		if err := h.readSections(h.word(words, 2), half(2), half(3), half(4)); err != nil {
			return nil, err
		}
	}
	count := half(1)
	if count == escapedNumber && len(h.sections) > 0 {
		count = uint64(h.sections[0].info)
	}
	return h, h.readSegments(h.word(words, 1), half(0), count)
}

// table fetches the entries of a header table, which must each have the standard size.
func (h *headers) table(offset, entrySize, standardSize, count uint64) ([]byte, error) {
	if entrySize != standardSize || count > maxSections {
		return nil, fmt.Errorf("the ELF header is damaged (a table of %d entries of %d bytes)", count, entrySize)
	}
	table := h.fetch(offset, entrySize*count)
	if table == nil {
		return nil, errCutShort
	}
	return table, nil
}

func (h *headers) readSegments(offset, entrySize, count uint64) error {
	if count == 0 {
		return nil
	}
	table, err := h.table(offset, entrySize, 8+6*h.wordSize, count)
	if err != nil {
		return err
	}
	h.segments = make([]segment, count)
	for i := range h.segments {
		raw := table[uint64(i)*entrySize:]
		flagsAt, alignIndex := 24, 7
		if h.wordSize == 8 {
			flagsAt, alignIndex = 4, 6
		}
		h.segments[i] = segment{
			kind: elf.ProgType(h.order.Uint32(raw)), flags: elf.ProgFlag(h.order.Uint32(raw[flagsAt:])),
			offset: h.word(raw, 1), address: h.word(raw, 2), fileSize: h.word(raw, 4), size: h.word(raw, 5),
			align: h.word(raw, alignIndex),
		}
	}
	return nil
}

func (h *headers) readSections(offset, entrySize, count, namesIndex uint64) error {
	if offset == 0 {
		return nil
	}
	standardSize := 16 + 6*h.wordSize
	if count == 0 || namesIndex == escapedNumber {
		first, err := h.table(offset, entrySize, standardSize, 1)
		if err != nil {
			return err
		}
		escape := h.parseSection(first, nil)
		if count == 0 {
			count = escape.size
		}
		if namesIndex == escapedNumber {
			namesIndex = uint64(escape.link)
		}
	}
	if count == 0 {
		return nil
	}
	table, err := h.table(offset, entrySize, standardSize, count)
	if err != nil {
		return err
	}
	var names []byte
	if namesIndex < count {
		if s := h.parseSection(table[namesIndex*entrySize:], nil); s.size <= maxNamesSize {
			names = h.contents(&s)
		}
	}
	h.sections = make([]section, count)
	for i := range h.sections {
		h.sections[i] = h.parseSection(table[uint64(i)*entrySize:], names)
	}
	return nil
}

func (h *headers) parseSection(raw, names []byte) section {
	const longestName = 64 // of those that are looked for
	name := names[min(uint64(h.order.Uint32(raw)), uint64(len(names))):]
	words, links := raw[8:], raw[8+4*h.wordSize:]
	return section{
		name: textAt(name[:min(len(name), longestName)], 0),
		kind: elf.SectionType(h.order.Uint32(raw[4:])), flags: elf.SectionFlag(h.word(words, 0)),
		address: h.word(words, 1), offset: h.word(words, 2), size: h.word(words, 3),
		link: h.order.Uint32(links), info: h.order.Uint32(links[4:]),
		align: h.word(links[8:], 0), entrySize: h.word(links[8:], 1),
	}
}

// named returns a section, or nil. Of several it takes the last, since a .dwo file has its
// type units in sections of the same name before that of its code.
func (h *headers) named(name string) *section {
	for i := len(h.sections) - 1; i >= 0; i-- {
		if h.sections[i].name == name {
			return &h.sections[i]
		}
	}
	return nil
}

func (h *headers) ofKind(kind elf.SectionType) *section {
	for i := range h.sections {
		if h.sections[i].kind == kind {
			return &h.sections[i]
		}
	}
	return nil
}

// linked returns the section that another one refers to, or nil.
func (h *headers) linked(s *section) *section {
	if s == nil || uint64(s.link) >= uint64(len(h.sections)) {
		return nil
	}
	return &h.sections[s.link]
}

func (h *headers) contents(s *section) []byte {
	if !s.stored() {
		return nil
	}
	return h.fetch(s.offset, s.size)
}

func (h *headers) segment(kind elf.ProgType) *segment {
	for i := range h.segments {
		if h.segments[i].kind == kind {
			return &h.segments[i]
		}
	}
	return nil
}

func (s segment) executable() bool { return s.kind == elf.PT_LOAD && s.flags&elf.PF_X != 0 }
