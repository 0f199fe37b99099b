package pe

import (
	"math"
	"strings"

	"tokay/symbolicate/internal/object"
)

// Undecorate drops what a calling convention adds to a linker's name: on 32-bit x86,
// "_f", "_f@8" and "@f@8" are all "f", as "f@@8" is on any machine.
func Undecorate(name, arch string) string {
	if bare := withoutArgumentSize(name); bare != name || arch != "x86" || name == "_" {
		return bare
	}
	return strings.TrimPrefix(name, "_")
}

// withoutArgumentSize undecorates the names that end in the size of their arguments. It is
// all that an export needs, since the linker has dropped the underscore of the others.
func withoutArgumentSize(name string) string {
	bare, sized := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "@")
	if !sized || len(bare) < 2 || name[0] == '?' || strings.HasSuffix(name, "@") {
		return name
	}
	if vector, found := strings.CutSuffix(bare, "@"); found {
		return vector
	}
	// MinGW exports a stdcall C++ function without the convention's underscore.
	if bare[0] == '@' || bare[0] == '_' && !strings.HasPrefix(bare, "_ZN") {
		return bare[1:]
	}
	return bare
}

func (f *file) readTable() *object.Table {
	symbols := f.coffSymbols()
	if len(symbols) == 0 {
		symbols = f.exports()
	}
	symbols = append(symbols, f.functionExtents(symbols)...)
	symbols = append(symbols, f.ehFrames()...)
	symbols = append(symbols, object.Symbol{Address: f.codeAddress(f.entry)})
	return object.NewTable(symbols, f.Segments())
}

// exports lists the exported functions, and where those with only a number start.
func (f *file) exports() (symbols []object.Symbol) {
	address, size := f.directory(exportDirectory)
	directory := f.at(address, size)
	functions := f.at(directory.U32(28), 4*directory.U32(20))
	pointers := f.at(directory.U32(32), 4*directory.U32(24))
	ordinals := f.at(directory.U32(36), 2*directory.U32(24))

	add := func(target uint64, name string) {
		forwarded := target-address < size // then it points at the name of another library's export
		if !forwarded && f.sectionAt(target).code {
			symbols = append(symbols, object.Symbol{Address: f.codeAddress(target), Name: withoutArgumentSize(name)})
		}
	}
	hasName := map[uint64]bool{}
	for i := range uint64(min(len(pointers)/4, len(ordinals)/2)) {
		ordinal := ordinals.U16(2 * i)
		hasName[ordinal] = true
		add(functions.U32(4*ordinal), f.at(pointers.U32(4*i), math.MaxUint32).View(0))
	}
	for ordinal := range uint64(len(functions) / 4) {
		if !hasName[ordinal] {
			add(functions.U32(4*ordinal), "")
		}
	}
	return symbols
}

// coffSymbols lists the functions of the symbol table that GNU toolchains keep.
func (f *file) coffSymbols() (symbols []object.Symbol) {
	const functionType, externalClass = 0x20, 2
	longNames := f.data.From(f.stringsAt())
	rest := f.data.Slice(f.symbolsAt, symbolSize*f.symbolCount)
	for ; len(rest) >= symbolSize; rest = rest.From(symbolSize * (1 + rest.U8(17))) {
		index := rest.U16(12) - 1
		isFunction, isExternal := rest.U16(14) == functionType, rest.U8(16) == externalClass
		if index >= uint64(len(f.sections)) || !f.sections[index].code || !isFunction && !isExternal {
			continue
		}
		name := rest[:8].View(0)
		if name == "" {
			name = longNames.View(rest.U32(4))
		}
		s := object.Symbol{Address: f.codeAddress(f.sections[index].address + rest.U32(8)), Name: Undecorate(name, f.info.Arch)}
		if !isFunction || !isExternal {
			s.Binding = object.Local
		}
		symbols = append(symbols, s)
	}
	return symbols
}
