// Package jit reads the files in which a JIT compiler describes the code that it generates: jitdump
// files and perf maps. They are defined by jitdump-specification.txt and jit-interface.txt in
// tools/perf/Documentation of the Linux sources.
//
// Such code lies in no library, so samply lists the file itself as one. A function's relative address
// there is the sum of the sizes of the functions before it in the file, and this package counts alike.
package jit

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"sort"
	"strings"
	"sync"

	"tokay/internal/placeholder"
	"tokay/model"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/names"
	"tokay/symbolicate/internal/object"
)

// DumpMagics are the first bytes of a jitdump file, in either byte order.
var DumpMagics = []string{"DTiJ", "JiTD"}

const (
	dumpHeaderSize   = 40
	recordHeaderSize = 16

	recordCodeLoad  = 0
	recordCodeMove  = 1
	recordDebugInfo = 2

	// Where the fields of a record start. A load ends with its name and then its code.
	timeAt         = 8
	loadAddressAt  = 32
	loadSizeAt     = 40
	loadNumberAt   = 48
	loadNameAt     = 56
	moveAddressAt  = 40
	moveNumberAt   = 56
	moveSize       = 64
	debugAddressAt = 16
	debugCountAt   = 24
	debugEntriesAt = 32

	// maxFunctions bounds the memory for one file's index. Longer files are read up to there.
	maxFunctions = 1 << 24
)

// dumpHeader is what the first bytes of a jitdump file say.
type dumpHeader struct {
	order        binary.ByteOrder
	size         uint64
	machine, pid uint32
	timestamp    uint64
	fromV8       bool
	// hasCPUTimestamps is set if its times count the processor's cycles, and not nanoseconds.
	hasCPUTimestamps bool
}

func readDumpHeader(data []byte) (dumpHeader, error) {
	if len(data) < dumpHeaderSize {
		return dumpHeader{}, errors.New("the jitdump file is cut off in its header")
	}
	var order binary.ByteOrder
	switch string(data[:4]) {
	case DumpMagics[0]:
		order = binary.LittleEndian
	case DumpMagics[1]:
		order = binary.BigEndian
	default:
		return dumpHeader{}, errors.New("not a jitdump file")
	}
	const paddingOfV8 = 0xdeadbeef
	h := dumpHeader{
		order:     order,
		size:      uint64(order.Uint32(data[8:])),
		machine:   order.Uint32(data[12:]),
		fromV8:    order.Uint32(data[16:]) == paddingOfV8,
		pid:       order.Uint32(data[20:]),
		timestamp: order.Uint64(data[24:]),
	}
	h.hasCPUTimestamps = order.Uint64(data[32:])&1 != 0
	if h.size < dumpHeaderSize {
		return dumpHeader{}, errors.New("the jitdump file's header is damaged")
	}
	return h, nil
}

// archs names the machines, which are numbered as in ELF.
var archs = map[uint32]string{3: "x86", 40: "arm", 62: "x86_64", 183: "arm64", 243: "riscv64"}

// idMark starts the IDs that samply makes up for a jitdump file.
const idMark = "JITD"

func (h dumpHeader) info() object.Info {
	id := binary.LittleEndian.AppendUint32([]byte(idMark), h.pid)
	id = binary.LittleEndian.AppendUint64(id, h.timestamp)
	id = binary.LittleEndian.AppendUint32(id, h.machine)
	return object.Info{
		Format: object.JITDump, Arch: archs[h.machine], Detail: object.DebugInfo, HasCode: true,
		ID: object.DebugID(id, true, 0), CodeID: hex.EncodeToString(id),
	}
}

// NormalID spells a jitdump file's Breakpad ID as IdentifyDump does, with its first fields swapped.
// Profiles hold it in either order. Any other ID stays as it is.
func NormalID(id string) string {
	const guidDigits = 32
	guid, err := hex.DecodeString(id[:min(len(id), guidDigits)])
	if err != nil || !bytes.HasPrefix(guid, []byte(idMark)) {
		return id
	}
	return object.DebugID(guid, true, 0)
}

// IdentifyDump reads a jitdump file's header.
func IdentifyDump(r io.ReaderAt, _ int64) ([]object.Info, error) {
	data, err := le.ReadAt(r, 0, dumpHeaderSize)
	if err != nil {
		return nil, err
	}
	h, err := readDumpHeader(data)
	if err != nil {
		return nil, err
	}
	return []object.Info{h.info()}, nil
}

// dump is an open jitdump file. It is an object.Image without segments or unwind tables, since
// a runtime patches its code after writing it, and that code is no evidence for or against a stack.
type dump struct {
	dumpHeader
	data  le.Bytes
	index func() dumpIndex
}

// OpenDump reads a jitdump file's header. The result is an object.Image.
func OpenDump(source object.Source) (object.File, error) {
	h, err := readDumpHeader(source.Data)
	if err != nil {
		return nil, err
	}
	d := &dump{dumpHeader: h, data: source.Data}
	d.index = sync.OnceValue(d.readIndex)
	return d, nil
}

// function is one load of code. Its fields point into the file.
type function struct {
	start      uint64 // relative
	name, code le.Bytes
	debugInfo  le.Bytes // the record of its lines, if it has one
}

// arrival is a function's coming to a run-time address, by a load or by a move.
type arrival struct {
	function      int // in dumpIndex.functions
	address, time uint64
}

type dumpIndex struct {
	functions []function // ascending
	arrivals  []arrival  // in the order of the file
	problems  []string
	// lineShift is how far the addresses of lines lie past the code that they describe.
	lineShift uint64
}

// readIndex lists the loads. The record of a function's lines comes before its load.
func (d *dump) readIndex() dumpIndex {
	var index dumpIndex
	var start uint64
	var debugInfo le.Bytes
	byNumber := map[uint64]int{}
	rest := d.data.From(d.size)
	for len(rest) >= recordHeaderSize && len(index.arrivals) < maxFunctions {
		size := uint64(d.order.Uint32(rest[4:]))
		if size < recordHeaderSize || size > uint64(len(rest)) {
			break
		}
		record := rest[:size]
		kind := d.order.Uint32(record)
		if kind == recordDebugInfo && size >= debugEntriesAt {
			debugInfo = record
		}
		time := d.order.Uint64(record[timeAt:])
		if kind == recordCodeMove && size >= moveSize {
			moved, isKnown := byNumber[d.order.Uint64(record[moveNumberAt:])]
			if isKnown {
				index.arrivals = append(index.arrivals, arrival{moved, d.order.Uint64(record[moveAddressAt:]), time})
			}
		}
		if kind == recordCodeLoad {
			loaded, ok := d.readLoad(record, debugInfo)
			if !ok {
				break // The addresses of all later functions depend on this one's size.
			}
			loaded.start = start
			start += uint64(len(loaded.code))
			added := len(index.functions)
			byNumber[d.order.Uint64(record[loadNumberAt:])] = added
			index.arrivals = append(index.arrivals, arrival{added, d.order.Uint64(record[loadAddressAt:]), time})
			index.functions = append(index.functions, loaded)
			debugInfo = nil
		}
		rest = rest[size:]
	}
	// A runtime that maps the file into memory may leave zeros behind its last record.
	if len(bytes.Trim(rest.Slice(0, recordHeaderSize), "\x00")) > 0 {
		index.problems = []string{
			"The jitdump file is cut off, damaged or too long, so its last functions are missing.",
		}
	}
	index.lineShift = d.lineShift(index.functions)
	return index
}

func (d *dump) readLoad(record, debugInfo le.Bytes) (function, bool) {
	if len(record) < loadNameAt {
		return function{}, false
	}
	name, code, _ := bytes.Cut(record[loadNameAt:], []byte{0})
	size := d.order.Uint64(record[loadSizeAt:])
	if size > uint64(len(code)) {
		return function{}, false
	}
	loaded := function{name: name, code: code[:size]}
	if debugInfo != nil && d.order.Uint64(debugInfo[debugAddressAt:]) == d.order.Uint64(record[loadAddressAt:]) {
		loaded.debugInfo = debugInfo
	}
	return loaded, true
}

func (x dumpIndex) at(address uint64) *function {
	i := sort.Search(len(x.functions), func(i int) bool { return x.functions[i].start > address }) - 1
	if i < 0 || address-x.functions[i].start >= uint64(len(x.functions[i].code)) {
		return nil
	}
	return &x.functions[i]
}

func (d *dump) Info() object.Info { return d.info() }

func (d *dump) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	index := d.index()
	locations := make([]model.Location, len(addresses))
	var current *function
	var name string
	var lines []line
	for i, address := range addresses {
		locations[i].Address = address
		f := index.at(address)
		if f == nil || ctx.Err() != nil {
			continue
		}
		if f != current {
			current = f
			name = f.name.Text(0)
			lines = d.readLines(f, index.lineShift)
		}
		locations[i] = locationIn(name, address, f.start, uint64(len(f.code)))
		if calls := locations[i].Calls; len(calls) > 0 {
			calls[0].File, calls[0].Line = lineAt(lines, address-f.start)
		}
	}
	return object.Answer{Locations: locations, Symbols: len(index.functions), Problems: index.problems}, ctx.Err()
}

// locationIn keeps a name as the runtime wrote it, unless that is a mangled one.
func locationIn(name string, address, start, size uint64) model.Location {
	location := model.Location{Address: address, HasFunc: true, FuncStart: start, FuncSize: size}
	if placeholder.Is(name, start) {
		return location
	}
	call := model.Call{Name: strings.ToValidUTF8(name, "\uFFFD"), RawName: name}
	if names.Mangled(name) {
		call.Name = names.Display(name)
	}
	location.Calls = []model.Call{call}
	return location
}

func (d *dump) Code(address, size uint64) []byte {
	f := d.index().at(address)
	if f == nil {
		return nil
	}
	return f.code.Slice(address-f.start, size)
}

func (d *dump) Base() uint64 { return 0 }

func (d *dump) Segments() []object.Segment { return nil }

func (d *dump) Unwind() object.Unwind { return object.Unwind{} }

func (d *dump) StartsThread(uint64) bool { return false }
