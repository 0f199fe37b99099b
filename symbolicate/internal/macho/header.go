package macho

import (
	"errors"
	"fmt"
	"io"
	"path"

	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

const (
	magic32 = 0xfeedface
	magic64 = 0xfeedfacf

	typeDSYM = 0xa

	// maxCommandsSize is a hundred times what the largest binaries have.
	maxCommandsSize = 8 << 20
)

// The load commands.
const (
	cmdSegment        = 0x1
	cmdSymbolTable    = 0x2
	cmdUnixThread     = 0x5
	cmdDynamicSymbols = 0xb
	cmdLibraryName    = 0xd
	cmdSegment64      = 0x19
	cmdUUID           = 0x1b
	cmdDyldInfo       = 0x22
	cmdFunctionStarts = 0x26
	cmdMain           = 0x28
	cmdExportTrie     = 0x33
	// cmdRequired is a flag that tells the loader not to ignore a command.
	cmdRequired = 0x80000000
)

// The processors.
const (
	cpuX86     = 7
	cpuARM     = 12
	cpuX64     = cpuX86 | 1<<24
	cpuARM64   = cpuARM | 1<<24
	cpuARM6432 = cpuARM | 2<<24
)

// header is what the load commands of one slice say.
type header struct {
	cpu, subtype, fileType uint64
	pointerSize            uint64
	base                   uint64
	storedSize             uint64 // from the slice's start to the end of its last segment
	// The segment that holds the linker's tables, such as the symbols.
	linkEditAddress, linkEditOffset uint64
	sections                        []section
	commands                        map[uint64]le.Bytes // the last of each kind
}

type section struct {
	name                  string
	address, size, offset uint64 // the address is a link-time one
	flags                 uint64
	firstStub, stubSize   uint64
}

func (s *section) isCode() bool {
	const instructionFlags = 0x80000400
	return s.flags&instructionFlags != 0 || s.name == "__text"
}

func (s *section) holds(address uint64) bool { return address-s.address < s.size }

func readHeader(r io.ReaderAt, s slice) (*header, error) {
	fixed, err := le.ReadAt(r, int64(s.offset), int64(min(s.size, 32)))
	if err != nil {
		return nil, err
	}
	h := &header{
		cpu:      fixed.U32(4),
		subtype:  fixed.U32(8) & 0xffffff,
		fileType: fixed.U32(12),
		commands: map[uint64]le.Bytes{},
	}
	switch fixed.U32(0) {
	case magic32:
		h.pointerSize = 4
	case magic64:
		h.pointerSize = 8
	default:
		return nil, errors.New("not a little-endian Mach-O file")
	}
	at := 24 + h.pointerSize
	size := fixed.U32(20)
	if size > maxCommandsSize || at+size > s.size {
		return nil, errors.New("the Mach-O file is cut off in its load commands")
	}
	rest, err := le.ReadAt(r, int64(s.offset+at), int64(size))
	for count := fixed.U32(16); count > 0 && rest.U32(4) >= 8; count-- {
		kind := rest.U32(0) &^ cmdRequired
		command := rest.Slice(0, rest.U32(4))
		if kind == cmdSegment || kind == cmdSegment64 {
			h.readSegment(command)
		}
		h.commands[kind] = command
		rest = rest[len(command):]
	}
	return h, err
}

// pointer reads a field that is as wide as the slice's addresses.
func (h *header) pointer(b le.Bytes, at uint64) uint64 {
	if h.pointerSize == 4 {
		return b.U32(at)
	}
	return b.U64(at)
}

func (h *header) readSegment(command le.Bytes) {
	const nameSize = 16
	switch command.Slice(8, nameSize).View(0) {
	case "__TEXT":
		h.base = h.pointer(command, 24)
	case "__LINKEDIT":
		h.linkEditAddress = h.pointer(command, 24)
		h.linkEditOffset = h.pointer(command, 24+2*h.pointerSize)
	}
	h.storedSize = max(h.storedSize, h.segmentEnd(command))
	wide := h.pointerSize
	for row := range command.From(40 + 4*wide).Rows(56 + 3*int(wide)) {
		tail := row.From(32 + 2*wide)
		h.sections = append(h.sections, section{
			name: row[:nameSize].Text(0), address: h.pointer(row, 32), size: h.pointer(row, 32+wide),
			offset: tail.U32(0), flags: tail.U32(16), firstStub: tail.U32(20), stubSize: tail.U32(24),
		})
	}
}

// section finds a section by its name, of which the file keeps 16 letters.
func (h *header) section(name string) *section {
	name = name[:min(len(name), 16)]
	for i := range h.sections {
		if h.sections[i].name == name {
			return &h.sections[i]
		}
	}
	return nil
}

func (h *header) arch() string {
	const haswell, pointerAuthentication = 8, 2
	switch {
	case h.cpu == cpuX86:
		return "x86"
	case h.cpu == cpuX64 && h.subtype == haswell:
		return "x86_64h"
	case h.cpu == cpuX64:
		return "x86_64"
	case h.cpu == cpuARM:
		return "arm"
	case h.cpu == cpuARM64 && h.subtype == pointerAuthentication:
		return "arm64e"
	case h.cpu == cpuARM64:
		return "arm64"
	case h.cpu == cpuARM6432:
		return "arm64_32"
	}
	return fmt.Sprintf("cpu%d", h.cpu)
}

func (h *header) identify(slice int) object.Info {
	uuid := h.commands[cmdUUID].Slice(8, 16)
	info := object.Info{
		Format: object.MachO, Slice: slice, Arch: h.arch(), ID: object.DebugID(uuid, false, 0),
		Detail: h.detail(), HasCode: h.fileType != typeDSYM,
	}
	if info.ID != "" {
		info.CodeID = fmt.Sprintf("%X", []byte(uuid))
	}
	if command := h.commands[cmdLibraryName]; command != nil {
		info.Name = path.Base(command.Text(command.U32(8)))
	}
	return info
}

// detail does not count a debug map, since the objects that it points at may be gone.
func (h *header) detail() object.Detail {
	symbols := h.commands[cmdSymbolTable].U32(12)
	dynamic := h.commands[cmdDynamicSymbols]
	// Apple's strip leaves one local symbol as its mark.
	hasLocals := dynamic.U32(12) > 1 || dynamic == nil && symbols > 0
	switch {
	case h.section("__debug_info") != nil || h.section("__zdebug_info") != nil:
		return object.DebugInfo
	case hasLocals || h.isGo():
		return object.SymbolTable
	}
	return object.Exports
}

// entry returns the relative address at which an executable starts.
func (h *header) entry() (address uint64, found bool) {
	if command := h.commands[cmdMain]; command != nil {
		return h.codeAddress(command.U64(8)), true
	}
	command := h.commands[cmdUnixThread]
	register := map[uint64]uint64{cpuX86: 10, cpuX64: 16, cpuARM: 15, cpuARM64: 32}[h.cpu]
	return h.codeAddress(h.pointer(command, 16+register*h.pointerSize) - h.base), command != nil
}

// codeAddress drops the bit that marks Thumb code.
func (h *header) codeAddress(address uint64) uint64 {
	if h.cpu == cpuARM {
		return address &^ 1
	}
	return address
}
