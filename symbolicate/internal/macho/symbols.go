package macho

import (
	"encoding/binary"
	"iter"
	"strings"

	"tokay/symbolicate/internal/dwarf"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// The bits of a symbol's type.
const (
	stabBits      = 0xe0
	placeBits     = 0x0e
	inSectionBits = 0x0e
	externalBit   = 0x01
)

// symbolTable is the entries and their names.
type symbolTable struct {
	entries, names le.Bytes
	entrySize      uint64
}

func (f *file) symbolTable() symbolTable {
	command, entrySize := f.commands[cmdSymbolTable], 8+f.pointerSize
	return symbolTable{
		entries:   f.data.Slice(command.U32(8), command.U32(12)*entrySize),
		names:     f.data.Slice(command.U32(16), command.U32(20)),
		entrySize: entrySize,
	}
}

func (t symbolTable) all() iter.Seq[le.Bytes] { return t.entries.Rows(int(t.entrySize)) }

func (t symbolTable) name(entry le.Bytes) string {
	if entry.U32(0) == 0 {
		return ""
	}
	return t.names.View(entry.U32(0))
}

// sourceName drops the underscore that the compiler puts before every name.
func sourceName(symbol string) string { return strings.TrimPrefix(symbol, "_") }

func (f *file) readTable() *object.Table {
	symbols := f.functionSymbols(f.symbolTable())
	if f.cache != nil {
		symbols = append(symbols, f.functionSymbols(f.movedLocals)...)
	}
	if f.info.Detail == object.Exports || f.cache != nil {
		symbols = append(symbols, f.unlistedExports(symbols)...)
	}
	symbols = append(symbols, f.stubs()...)
	symbols = append(symbols, f.functionStarts()...)
	symbols = append(symbols, dwarf.Extents(f.ehFrames(), f.base)...)
	if entry, found := f.entry(); found {
		symbols = append(symbols, object.Symbol{Address: entry})
	}
	return object.NewTable(symbols, f.Segments())
}

// functionSymbols lists the symbols that are defined in code.
func (f *file) functionSymbols(table symbolTable) (symbols []object.Symbol) {
	for entry := range table.all() {
		kind, index, address := entry.U8(4), entry.U8(5)-1, f.pointer(entry, 8)
		if kind&(stabBits|placeBits) != inSectionBits || index >= uint64(len(f.sections)) {
			continue
		}
		if s := &f.sections[index]; !s.isCode() || !s.holds(address) {
			continue
		}
		name, binding := table.name(entry), object.Global
		if kind&externalBit == 0 {
			binding = object.Local
		}
		if name == "<redacted>" { // A cache's builder leaves this in place of a local symbol.
			name = ""
		}
		if !strings.HasPrefix(name, "ltmp") { // the assembler's label for the start of a section
			symbol := object.Symbol{Address: address - f.base, Name: sourceName(name), Binding: binding}
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// stubs names the jumps to other libraries' functions, in the way that ELF's are named.
func (f *file) stubs() (symbols []object.Symbol) {
	const stubsType = 8
	table, dynamic := f.symbolTable(), f.commands[cmdDynamicSymbols]
	indirect := f.data.Slice(dynamic.U32(56), 4*dynamic.U32(60))
	for _, s := range f.sections {
		if s.flags&0xff != stubsType || s.stubSize == 0 {
			continue
		}
		indexes := indirect.From(4 * s.firstStub)
		for i := range min(s.size/s.stubSize, uint64(len(indexes)/4), uint64(len(indirect)/4-len(symbols))) {
			stub := object.Symbol{Address: s.address - f.base + i*s.stubSize, Size: s.stubSize}
			if name := table.name(table.entries.From(indexes.U32(4*i) * table.entrySize)); name != "" {
				stub.Name = sourceName(name) + "@plt"
			}
			symbols = append(symbols, stub)
		}
	}
	return symbols
}

// functionStarts reads the linker's list. Binaries older than that list have their unwind entries.
func (f *file) functionStarts() (starts []object.Symbol) {
	command := f.commands[cmdFunctionStarts]
	if command == nil {
		for _, entry := range f.compactEntries() {
			starts = append(starts, object.Symbol{Address: entry.start})
		}
		return starts
	}
	deltas := cursor{f.data.Slice(command.U32(8), command.U32(12))}
	for address := uint64(0); ; {
		delta := deltas.uleb()
		if delta == 0 {
			return starts
		}
		address += delta
		starts = append(starts, object.Symbol{Address: f.codeAddress(address)})
	}
}

// cursor reads fields of varying width. After the end, or a damaged number, it gives zeros.
type cursor struct{ rest le.Bytes }

func (c *cursor) take(size uint64) le.Bytes {
	field := c.rest.Slice(0, size)
	c.rest = c.rest[len(field):]
	return field
}

func (c *cursor) uleb() uint64 {
	value, size := binary.Uvarint(c.rest)
	if size <= 0 {
		size = len(c.rest)
	}
	c.take(uint64(size))
	return value
}
