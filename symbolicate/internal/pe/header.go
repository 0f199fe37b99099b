package pe

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
	"strconv"
	"strings"

	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// The machines.
const (
	machineX86     = 0x14c
	machineARM     = 0x1c4
	machineX64     = 0x8664
	machineARM64   = 0xaa64
	machineARM64EC = 0xa641
	machineARM64X  = 0xa64e
)

// Arch names a machine of a PE or PDB header.
func Arch(machine uint64) string {
	switch machine {
	case machineX86:
		return "x86"
	case machineARM:
		return "arm"
	case machineX64:
		return "x86_64"
	case machineARM64, machineARM64EC, machineARM64X:
		return "arm64"
	}
	return ""
}

// The data directories.
const (
	exportDirectory    = 0
	exceptionDirectory = 3
	debugDirectory     = 6
)

const (
	fileHeaderSize    = 24 // with the signature
	sectionHeaderSize = 40
	symbolSize        = 18
)

type header struct {
	machine, timestamp     uint64
	isLibrary              bool
	base, imageSize, entry uint64
	directories            le.Bytes
	symbolsAt, symbolCount uint64
	sections               []section // in the file's order, which the loader requires to be by address
}

type section struct {
	name             string
	address, size    uint64
	offset, fileSize uint64
	code             bool
}

// reader remembers the first error of several reads.
type reader struct {
	io.ReaderAt
	err error
}

func (r *reader) read(offset, size uint64) le.Bytes {
	data, err := le.ReadAt(r, int64(offset), int64(size))
	if r.err == nil {
		r.err = err
	}
	return data
}

func readHeader(r *reader) (*header, error) {
	stub := r.read(0, 64)
	at := stub.U32(60)
	coff := r.read(at, fileHeaderSize)
	if !bytes.HasPrefix(stub, []byte("MZ")) || !bytes.HasPrefix(coff, []byte("PE\x00\x00")) {
		return nil, errors.New("not a PE file")
	}
	optionalSize := coff.U16(20)
	tableSize := sectionHeaderSize * coff.U16(6)
	rest := r.read(at+fileHeaderSize, optionalSize+tableSize)
	if uint64(len(rest)) < optionalSize+tableSize {
		return nil, errors.New("the PE file is cut off in its headers")
	}
	const libraryFlag, magic32, magic64 = 0x2000, 0x10b, 0x20b
	optional := rest[:optionalSize]
	h := &header{
		machine: coff.U16(4), timestamp: coff.U32(8), isLibrary: coff.U16(22)&libraryFlag != 0,
		symbolsAt: coff.U32(12), symbolCount: coff.U32(16),
		entry: optional.U32(16), imageSize: optional.U32(56),
	}
	switch optional.U16(0) {
	case magic32:
		h.base, h.directories = optional.U32(28), optional.Slice(96, 8*optional.U32(92))
	case magic64:
		h.base, h.directories = optional.U64(24), optional.Slice(112, 8*optional.U32(108))
	default:
		return nil, errors.New("the PE file has no optional header")
	}
	if h.symbolsAt == 0 {
		h.symbolCount = 0
	}
	for row := range rest.From(optionalSize).Rows(sectionHeaderSize) {
		h.sections = append(h.sections, h.readSection(r, row))
	}
	return h, nil
}

func (h *header) readSection(r *reader, row le.Bytes) section {
	const codeFlags, longestName = 0x20000020, 32
	s := section{
		name: row[:8].Text(0), size: row.U32(8), address: row.U32(12),
		fileSize: row.U32(16), offset: row.U32(20), code: row.U32(36)&codeFlags != 0,
	}
	if s.size == 0 {
		s.size = s.fileSize
	}
	s.fileSize = min(s.fileSize, s.size) // the rest is padding
	if digits, isLong := strings.CutPrefix(s.name, "/"); isLong {
		if offset, err := strconv.ParseUint(digits, 10, 32); err == nil {
			s.name = r.read(h.stringsAt()+offset, longestName).Text(0)
		}
	}
	return s
}

func (h *header) stringsAt() uint64 { return h.symbolsAt + symbolSize*h.symbolCount }

func (h *header) directory(index uint64) (address, size uint64) {
	return h.directories.U32(8 * index), h.directories.U32(8*index + 4)
}

// sectionAt returns the section around an address, or the zero section.
func (h *header) sectionAt(address uint64) section {
	i := sort.Search(len(h.sections), func(i int) bool { return h.sections[i].address > address }) - 1
	if i < 0 || address-h.sections[i].address >= h.sections[i].size {
		return section{}
	}
	return h.sections[i]
}

// stored tells where the file holds an address, and at most size bytes from there.
func (h *header) stored(address, size uint64) (offset, available uint64) {
	s := h.sectionAt(address)
	within := min(address-s.address, s.fileSize)
	return s.offset + within, min(size, s.fileSize-within)
}

func (h *header) identify(r *reader) object.Info {
	info := object.Info{
		Format: object.PE,
		Arch:   Arch(h.machine),
		CodeID: fmt.Sprintf("%08X%x", h.timestamp, h.imageSize),
	}
	info.ID, info.DebugFile = h.codeView(r)
	if _, size := h.directory(exportDirectory); size > 0 {
		info.Detail = object.Exports
	}
	if h.symbolCount > 0 {
		info.Detail = object.SymbolTable
	}
	for _, s := range h.sections {
		info.HasCode = info.HasCode || s.code && s.fileSize > 0
		if s.name == ".debug_info" || s.name == ".zdebug_info" {
			info.Detail = object.DebugInfo
		}
		if s.name == ".symtab" { // Only Go's linker writes this section, and a Go program names its functions.
			info.Detail = max(info.Detail, object.SymbolTable)
		}
	}
	return info
}

// codeView reads the ID and the path of the PDB that the linker wrote with this file.
func (h *header) codeView(r *reader) (id, path string) {
	const entrySize, maxEntries, typeCodeView, maxRecord = 28, 32, 2, 2048
	address, size := h.directory(debugDirectory)
	for entry := range r.read(h.stored(address, min(size, entrySize*maxEntries))).Rows(entrySize) {
		if entry.U32(12) != typeCodeView {
			continue
		}
		if record := r.read(entry.U32(24), min(entry.U32(16), maxRecord)); bytes.HasPrefix(record, []byte("RSDS")) {
			return object.DebugID(record.From(4), true, uint32(record.U32(20))), record.Text(24)
		}
	}
	return "", ""
}
