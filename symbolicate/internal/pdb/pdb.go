// Package pdb reads Microsoft's program databases.
//
// A lookup reads the list of which module contributed each piece of the image, and then
// only the modules, public symbols and types that the asked addresses lead to.
//
// The format is described by "The PDB File Format" in LLVM's documentation, and by cvinfo.h in
// Microsoft's repository microsoft-pdb.
package pdb

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/pe"
)

// The streams that have fixed numbers.
const (
	infoStream  = 1
	typeStream  = 2
	debugStream = 3
	idStream    = 4
)

const (
	infoHeaderSize  = 28
	debugHeaderSize = 64
	strippedFlag    = 2
)

// Identify reads the headers of two streams.
func Identify(r io.ReaderAt, size int64) ([]object.Info, error) {
	c, err := openContainer(r, size)
	if err != nil {
		return nil, err
	}
	info, err := identify(c)
	if err != nil {
		return nil, err
	}
	return []object.Info{info}, nil
}

func identify(c *container) (object.Info, error) {
	header := c.head(infoStream, infoHeaderSize).all()
	debug := c.head(debugStream, debugHeaderSize).all()
	if len(header) < infoHeaderSize || len(debug) < debugHeaderSize {
		return object.Info{}, errors.New("the PDB describes no linked binary")
	}
	// Tools that edit a PDB raise the first stream's age; the binary keeps the linker's.
	age := debug.U32(8)
	if age == 0 {
		age = header.U32(8)
	}
	info := object.Info{
		Format: object.PDB,
		Arch:   pe.Arch(debug.U16(58)),
		ID:     object.DebugID(header.From(12), true, uint32(age)),
		Detail: object.DebugInfo,
	}
	if debug.U16(56)&strippedFlag != 0 {
		info.Detail = object.SymbolTable // its public symbols go far beyond the exports
	}
	return info, nil
}

type file struct {
	*container
	info          object.Info
	layout        layout
	modules       []moduleEntry
	contributions func() le.Bytes
	publics       publics
	types         types
	names         stream
	exports       func() exports
}

// moduleEntry tells where one object file's symbols and lines are.
type moduleEntry struct {
	name                                         string
	stream, symbolBytes, oldLineBytes, lineBytes uint64
}

// Open reads the tables that every lookup needs.
func Open(source object.Source) (object.File, error) {
	c, err := openContainer(bytes.NewReader(source.Data), int64(len(source.Data)))
	if err != nil {
		return nil, err
	}
	c.whole = source.Data
	f := &file{container: c}
	f.info, err = identify(c)
	if err != nil {
		return nil, err
	}
	debug := c.stream(debugStream)
	header := debug.read(0, debugHeaderSize)
	modulesSize := header.U32(24)
	contributionsSize := header.U32(28)
	sectionMapAt := debugHeaderSize + modulesSize + contributionsSize
	extraAt := sectionMapAt + header.U32(32) + header.U32(36) + header.U32(40) + header.U32(52)

	f.modules = readModules(debug.read(debugHeaderSize, modulesSize))
	f.contributions = func() le.Bytes { return debug.read(debugHeaderSize+modulesSize, contributionsSize) }
	f.layout = readLayout(c, debug.read(extraAt, header.U32(48)))
	if len(f.layout.sections) == 0 {
		return nil, errors.New("the PDB does not say where its sections are")
	}
	f.publics = readPublics(c.stream(header.U16(16)), c.stream(header.U16(20)))
	f.types = types{readRecords(c, typeStream), readRecords(c, idStream)}
	f.names = c.stream(namedStream(c.stream(infoStream).all(), "/names"))
	f.exports = sync.OnceValue(f.readExports)
	return f, nil
}

func (f *file) Info() object.Info { return f.info }

func readModules(table le.Bytes) (modules []moduleEntry) {
	const fixedSize = 64
	for len(table) >= fixedSize {
		modules = append(modules, moduleEntry{
			name:         table.View(fixedSize),
			stream:       table.U16(34),
			symbolBytes:  table.U32(36),
			oldLineBytes: table.U32(40),
			lineBytes:    table.U32(44),
		})
		size := uint64(fixedSize)
		for range 2 { // the names of the object and of its archive
			size += uint64(len(table.View(size))) + 1
		}
		table = table.From(align4(size))
	}
	return modules
}

func align4(n uint64) uint64 { return (n + 3) &^ 3 }

// namedStream finds a stream's number in the hash table of the information stream.
func namedStream(info le.Bytes, name string) uint64 {
	names := info.Slice(infoHeaderSize+4, info.U32(infoHeaderSize))
	table := info.From(infoHeaderSize + 4 + uint64(len(names)))
	count := table.U32(0)
	table = table.From(8)
	for range 2 { // the bit vectors of present and deleted entries
		table = table.From(4 + 4*table.U32(0))
	}
	for entry := range table.Slice(0, 8*count).Rows(8) {
		if bytes.HasPrefix(names.From(entry.U32(0)), []byte(name+"\x00")) {
			return entry.U32(4)
		}
	}
	return maxStreams
}

// name reads the path of a source or object file.
func (f *file) name(offset uint64) string {
	const headerSize, longestPath = 12, 1024
	return f.names.read(headerSize+offset, longestPath).Text(0)
}
