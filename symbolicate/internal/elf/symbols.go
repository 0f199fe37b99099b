package elf

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"

	"github.com/ulikunitz/xz"

	"tokay/symbolicate/internal/object"
)

// functions is all that a file knows of its functions without DWARF.
type functions struct {
	*object.Table
	problems []string
}

func (f *file) readFunctions() functions {
	var problems []string
	symbols := f.appendSymbols(nil, f.symbolTable(f.ofKind(elf.SHT_SYMTAB)))
	symbols = f.appendSymbols(symbols, f.symbolTable(f.ofKind(elf.SHT_DYNSYM)))
	if packed := f.contents(f.named(".gnu_debugdata")); packed != nil {
		if mini, err := unpackMiniDebugInfo(packed); err != nil {
			problems = append(problems, fmt.Sprintf("The symbol table in .gnu_debugdata cannot be read: %v.", err))
		} else {
			symbols = f.appendSymbols(symbols, mini.symbolTable(mini.ofKind(elf.SHT_SYMTAB)))
		}
	}
	symbols = append(symbols, f.stubs(symbols)...)
	for _, table := range f.tables() {
		symbols = appendExtents(symbols, table)
	}
	return functions{object.NewTable(symbols, f.code), problems}
}

// unpackMiniDebugInfo opens the small ELF file that Fedora and Android embed in stripped ones.
func unpackMiniDebugInfo(packed []byte) (*headers, error) {
	limit := min(1<<30, 1<<20+100*int64(len(packed))) // symbol tables shrink about fivefold
	r, err := xz.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, limit))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) == limit {
		return nil, errors.New("it expands past the limit")
	}
	return parse(data)
}

type symbolTable struct {
	layout
	entries, names []byte
	nameBytesRead  int
}

type symbol struct {
	name        uint32
	info        byte
	section     elf.SectionIndex
	value, size uint64
}

func (h *headers) symbolTable(s *section) *symbolTable {
	return &symbolTable{layout: h.layout, entries: h.contents(s), names: h.contents(h.linked(s))}
}

func (l layout) symbolSize() uint64 { return 8 + 2*l.wordSize }

func (t *symbolTable) count() uint64 { return uint64(len(t.entries)) / t.symbolSize() }

func (t *symbolTable) at(index uint64) symbol {
	raw := t.entries[index*t.symbolSize():]
	rest := raw[12:]
	if t.wordSize == 8 {
		rest = raw[4:]
	}
	return symbol{
		name: t.order.Uint32(raw), info: rest[0], section: elf.SectionIndex(t.order.Uint16(rest[2:])),
		value: t.word(raw, 1), size: t.word(raw, 2),
	}
}

// name returns a symbol's name, which points into the file. Names may share their bytes, but
// not so much that finding their ends takes quadratic time.
func (t *symbolTable) name(s symbol) string {
	if t.nameBytesRead > 1<<20+16*len(t.names) {
		return ""
	}
	name := textAt(t.names, uint64(s.name))
	t.nameBytesRead += len(name)
	return name
}

// isFunction leaves out untyped symbols without a size, which are labels within functions.
func (s symbol) isFunction() bool {
	kind := elf.ST_TYPE(s.info)
	return s.section != elf.SHN_UNDEF && s.section != elf.SHN_ABS &&
		(kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC || kind == elf.STT_NOTYPE && s.size > 0)
}

func (s symbol) binding() object.Binding {
	switch elf.ST_BIND(s.info) {
	case elf.STB_LOCAL:
		return object.Local
	case elf.STB_WEAK:
		return object.Weak
	}
	return object.Global
}

func (f *file) appendSymbols(symbols []object.Symbol, table *symbolTable) []object.Symbol {
	// On 64-bit PowerPC a function's symbol can point at a descriptor, which points at the code.
	descriptors := f.named(".opd")
	for i := range table.count() {
		s := table.at(i)
		if !s.isFunction() {
			continue
		}
		if descriptors != nil {
			if descriptor := slice(f.contents(descriptors), s.value-descriptors.address, f.wordSize); descriptor != nil {
				s.value = f.word(descriptor, 0)
			}
		}
		address := f.relative(s.value)
		if _, isCode := f.codeAround(address); isCode {
			symbols = append(symbols, object.Symbol{Address: address, Size: s.size, Name: table.name(s), Binding: s.binding()})
		}
	}
	return symbols
}
