package elf

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strings"

	"tokay/symbolicate/internal/object"
)

// Identify reads a file's headers, which for most files takes two small reads.
func Identify(r io.ReaderAt, size int64) ([]object.Info, error) {
	parts := &partReader{source: r, size: uint64(size)}
	h, err := readHeaders(parts.fetch)
	if err != nil {
		return nil, cmp.Or(parts.err, err)
	}
	info := h.info()
	if parts.err != nil {
		return nil, parts.err
	}
	return []object.Info{info}, nil
}

// Glance finds a file's IDs in its first bytes, where linkers put the build ID. If ok is
// false, only Identify can tell.
func Glance(head []byte) (id, codeID string, ok bool) {
	h, err := readTables(func(offset, size uint64) []byte { return slice(head, offset, size) }, false)
	if err != nil {
		return "", "", false
	}
	identifier := h.buildID()
	return object.DebugID(identifier, !h.bigEndian(), 0), hex.EncodeToString(identifier), identifier != nil
}

// A partReader reads a little around what is asked for. Linkers put the notes just after the
// file's header, and the section names and the debug link just before the section headers.
type partReader struct {
	source io.ReaderAt
	size   uint64
	parts  []part
	err    error
}

type part struct {
	offset uint64
	data   []byte
}

func (p *partReader) fetch(offset, size uint64) []byte {
	const margin = 1024
	if offset > p.size || size > p.size-offset {
		return nil
	}
	for _, known := range p.parts {
		if data := slice(known.data, offset-known.offset, size); data != nil {
			return data
		}
	}
	from := offset - min(offset, margin)
	data := make([]byte, min(offset+size+margin, p.size)-from)
	if count, err := p.source.ReadAt(data, int64(from)); count < len(data) {
		if !errors.Is(err, io.EOF) {
			p.err = err
		}
		return nil
	}
	p.parts = append(p.parts, part{from, data})
	return slice(data, offset-from, size)
}

func (h *headers) info() object.Info {
	info := object.Info{Format: object.ELF, Arch: h.arch(), Detail: h.detail(), HasCode: h.hasCode()}
	identifier := h.buildID()
	info.CodeID = hex.EncodeToString(identifier)
	if len(identifier) == 0 && info.HasCode {
		identifier = h.textHash()
	}
	info.ID = object.DebugID(identifier, !h.bigEndian(), 0)
	if name, rest := h.link(".gnu_debuglink"); len(rest) >= 4 {
		info.DebugFile, info.DebugCRC = name, h.order.Uint32(rest[len(rest)-4:])
	}
	return info
}

var archNames = map[elf.Machine][2]string{ // for 32 and 64 bits
	elf.EM_386: {"x86", "x86"}, elf.EM_X86_64: {"x86_64", "x86_64"},
	elf.EM_ARM: {"arm", "arm"}, elf.EM_AARCH64: {"arm64", "arm64"},
	elf.EM_MIPS: {"mips", "mips64"}, elf.EM_RISCV: {"riscv32", "riscv64"},
	elf.EM_S390: {"s390", "s390x"}, elf.EM_LOONGARCH: {"loongarch32", "loongarch64"},
}

func (h *headers) arch() string {
	if names, known := archNames[h.machine]; known {
		return names[h.wordSize/8]
	}
	return strings.ToLower(strings.TrimPrefix(h.machine.String(), "EM_"))
}

func (h *headers) detail() object.Detail {
	switch {
	case h.hasDWARF():
		return object.DebugInfo
	case h.ofKind(elf.SHT_SYMTAB).stored() || h.named(".gnu_debugdata").stored() || h.isGo():
		return object.SymbolTable
	case h.ofKind(elf.SHT_DYNSYM).stored() || len(h.sections) == 0 && h.segment(elf.PT_DYNAMIC) != nil:
		return object.Exports
	}
	return object.NoSymbols
}

func (h *headers) hasDWARF() bool {
	return h.named(".debug_info").stored() || h.named(".zdebug_info").stored()
}

func (h *headers) hasCode() bool {
	if len(h.sections) == 0 {
		return slices.ContainsFunc(h.segments, segment.executable)
	}
	return h.kind != elf.ET_REL && slices.ContainsFunc(h.sections, func(s section) bool {
		return s.executable() && s.stored()
	})
}

// buildID prefers sections, since some tools leave a debug file's program headers pointing
// at where the notes were in the binary.
func (h *headers) buildID() []byte {
	if s := h.named(".note.gnu.build-id"); s.stored() {
		return h.findBuildID(s.offset, s.size, s.align)
	}
	const maxPlaces = 32
	var places []segment
	for _, s := range h.sections {
		if s.kind == elf.SHT_NOTE {
			places = append(places, segment{offset: s.offset, fileSize: s.size, align: s.align})
		}
	}
	for _, s := range h.segments {
		if s.kind == elf.PT_NOTE {
			places = append(places, s)
		}
	}
	for _, s := range places[:min(len(places), maxPlaces)] {
		if id := h.findBuildID(s.offset, s.fileSize, s.align); id != nil {
			return id
		}
	}
	return nil
}

func (h *headers) findBuildID(offset, size, align uint64) []byte {
	const maxRead = 16 << 10
	return BuildIDInNotes(h.fetch(offset, min(size, maxRead)), h.order, align)
}

// BuildIDInNotes returns the build ID in the content of a note section, or nil.
func BuildIDInNotes(notes []byte, order binary.ByteOrder, align uint64) []byte {
	const headerSize, typeBuildID = 12, 3
	if align != 8 {
		align = 4
	}
	aligned := func(at uint64) uint64 { return (at + align - 1) &^ (align - 1) }
	for at := uint64(0); at+headerSize <= uint64(len(notes)); {
		nameSize := uint64(order.Uint32(notes[at:]))
		size := uint64(order.Uint32(notes[at+4:]))
		body := aligned(at + headerSize + nameSize)
		if order.Uint32(notes[at+8:]) == typeBuildID && string(slice(notes, at+headerSize, nameSize)) == "GNU\x00" {
			return slice(notes, body, size)
		}
		at = aligned(body + size)
	}
	return nil
}

// textHash is what Breakpad and Gecko take as the ID of a file without a build ID.
func (h *headers) textHash() []byte {
	const hashed = 4096
	text := h.named(".text")
	if !text.stored() {
		return nil
	}
	hash := make([]byte, 16)
	for i, b := range h.fetch(text.offset, min(text.size, hashed)) {
		hash[i%len(hash)] ^= b
	}
	return hash
}

// link reads a section that holds a file's name and then something to check that file by.
func (h *headers) link(name string) (path string, rest []byte) {
	const maxSize = 8 << 10
	s := h.named(name)
	if s == nil || s.size > maxSize {
		return "", nil
	}
	return cutText(h.contents(s))
}

func cutText(data []byte) (text string, rest []byte) {
	first, rest, _ := bytes.Cut(data, []byte{0})
	return string(first), rest
}
