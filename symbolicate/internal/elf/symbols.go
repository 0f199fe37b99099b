package elf

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"strings"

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
	var list symbolList
	f.addSymbols(&list, f.symbolTable(f.ofKind(elf.SHT_SYMTAB)))
	f.addSymbols(&list, f.symbolTable(f.ofKind(elf.SHT_DYNSYM)))
	if packed := f.contents(f.named(".gnu_debugdata")); packed != nil {
		if mini, err := unpackMiniDebugInfo(packed); err != nil {
			problems = append(problems, fmt.Sprintf("The symbol table in .gnu_debugdata cannot be read: %v.", err))
		} else {
			f.addSymbols(&list, mini.symbolTable(mini.ofKind(elf.SHT_SYMTAB)))
		}
	}
	symbols := list.symbols
	symbols = append(symbols, f.stubs(symbols)...)
	for _, table := range f.tables() {
		symbols = appendExtents(symbols, table)
	}
	table := object.NewTable(symbols, f.code)
	table.Files = list.files
	return functions{table, problems}
}

// symbolList is the functions of one or more symbol tables, and the source files that they refer to.
type symbolList struct {
	symbols []object.Symbol
	files   []string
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
	sections       []section // that the symbols refer to
	nameBytesRead  int
}

type symbol struct {
	name        uint32
	info, other byte
	section     elf.SectionIndex
	value, size uint64
}

func (h *headers) symbolTable(s *section) *symbolTable {
	return &symbolTable{layout: h.layout, entries: h.contents(s), names: h.contents(h.linked(s)), sections: h.sections}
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
		name: t.order.Uint32(raw), info: rest[0], other: rest[1], section: elf.SectionIndex(t.order.Uint16(rest[2:])),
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

// mayBeFunction includes untyped symbols, which is what functions in assembly often have.
func (s symbol) mayBeFunction() bool {
	kind := elf.ST_TYPE(s.info)
	return s.section != elf.SHN_UNDEF && s.section != elf.SHN_ABS &&
		(kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC || kind == elf.STT_NOTYPE)
}

func (s symbol) isLabel() bool { return elf.ST_TYPE(s.info) == elf.STT_NOTYPE && s.size == 0 }

// labelsCode reports whether an untyped symbol without a size could be the start of a function.
func (t *symbolTable) labelsCode(s symbol, name string) bool {
	if int(s.section) < len(t.sections) && t.sections[0].kind == elf.SHT_NULL {
		// The linker marks the ends of sections, which are also the starts of others.
		own := &t.sections[s.section]
		if s.value-own.address >= own.size {
			return false
		}
	}
	// Mapping symbols such as "$x" mark the kind of code. Assemblers put a dot in local labels.
	isMarker := name == "" || name[0] == '$' || name[0] == '.'
	isLocalLabel := s.binding() == object.Local && strings.Contains(name, ".")
	isSectionBound := strings.HasPrefix(name, "__start_") || strings.HasPrefix(name, "__stop_")
	return !isMarker && !isLocalLabel && !isSectionBound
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

// addSymbols adds the functions of a table. Its local symbols follow the name of their source file.
func (f *file) addSymbols(list *symbolList, table *symbolTable) {
	// On 64-bit PowerPC a function's symbol can point at a descriptor, which points at the code.
	descriptors := f.named(".opd")
	var sourceFile int32
	for i := range table.count() {
		s := table.at(i)
		if elf.ST_TYPE(s.info) == elf.STT_FILE {
			sourceFile = list.addFile(table.name(s))
		}
		if !s.mayBeFunction() || f.isInOtherSection(s) {
			continue
		}
		pointer := s.value
		if descriptors != nil {
			descriptor := slice(f.contents(descriptors), s.value-descriptors.address, f.wordSize)
			if descriptor != nil {
				pointer = f.word(descriptor, 0)
			}
		}
		address := f.relative(pointer)
		if _, isCode := f.codeAround(address); !isCode {
			continue
		}
		function := object.Symbol{
			Address: address, Size: s.size, Name: table.name(s), Binding: s.binding(), IsLabel: s.isLabel(),
		}
		// A hidden symbol was global until the link, and may be listed under any file.
		if function.Binding == object.Local && elf.ST_VISIBILITY(s.other) == elf.STV_DEFAULT {
			function.File = sourceFile
		}
		if !function.IsLabel || table.labelsCode(s, function.Name) {
			list.symbols = append(list.symbols, function)
		}
	}
}

// addFile returns the number of a source file. The linker lists the symbols that it made local
// under an empty name, which gets 0.
func (l *symbolList) addFile(name string) int32 {
	if name == "" {
		return 0
	}
	l.files = append(l.files, name)
	return int32(len(l.files))
}
