package gotable

import (
	"debug/gosym"
	"strings"
)

// codeStart returns the relative address of the Go code. That is the start of the section only if Go's
// own linker made the file, since a C linker puts other code first. A guess would give wrong names.
func (b *Binary) codeStart(t table, functions *gosym.Table) (uint64, bool) {
	// Go's own linker makes the runtime's start-up function the entry point.
	entry := functions.PCToFunc(b.Entry - b.Text)
	if entry != nil && entry.Entry == b.Entry-b.Text && strings.HasPrefix(entry.Name, "_rt0_") {
		return b.Text, true
	}
	// A program that calls C exports these functions, so that C can call back.
	for _, name := range []string{"crosscall2", "_cgo_topofstack"} {
		symbol, exported := b.Symbols.Named(name)
		if function := functions.LookupFunc(name); exported && function != nil {
			return symbol.Address - function.Entry, true
		}
	}
	// Before Go 1.26 the header has the address, unless only the loader fills it in.
	if start := t.headerWord(2); start != 0 && start >= b.Base+b.Text {
		return start - b.Base, true
	}
	return b.startInModuleData(t)
}

// startInModuleData finds the runtime's description of the program. It starts with pointers to the
// table and to the names within it.
func (b *Binary) startInModuleData(t table) (uint64, bool) {
	const textField = 22
	namesAt, _ := t.parts()
	for _, s := range b.Sections {
		word := func(at uint64) uint64 { return t.number(s.Data, at, t.wordSize) }
		for at := uint64(0); at+(textField+1)*t.wordSize <= uint64(len(s.Data)); at += t.wordSize {
			if word(at) == t.address && word(at+t.wordSize) == t.address+namesAt {
				return word(at+textField*t.wordSize) - b.Base, true
			}
		}
	}
	return 0, false
}
