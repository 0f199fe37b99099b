// Package gotable names addresses from the table of functions and lines that every Go program
// carries for its own stack traces, and that stripping therefore leaves in place.
//
// The table is defined by pcHeader, _func and moduledata in Go's runtime/symtab.go, and debug/gosym
// decodes it. This package finds it in a binary of any format, checks it, and works out the address
// that it counts from. It reads the tables of Go 1.16 and later.
package gotable

import (
	"context"
	"debug/gosym"
	"strings"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

// Binary is what the package needs to know of an ELF, Mach-O or PE file.
type Binary struct {
	Base uint64 // the link-time address of relative address 0
	// Entry and Text are the relative addresses of the entry point and of the main section of code.
	Entry, Text uint64
	// Sections are those that hold data.
	Sections []Section
	// Symbols are the functions that the file names by other means.
	Symbols *object.Table
}

// Section is a part of a binary at a link-time address.
type Section struct {
	Name    string
	Address uint64
	Data    []byte
}

// IsTableSection reports whether a section's name is one that the linker gives to the table.
func IsTableSection(name string) bool { return strings.HasSuffix(name, "gopclntab") }

const (
	damagedTable = "Go's table of functions is damaged, or is of a version before Go 1.16 or unknown to Tokay."
	unknownStart = "Go's table of functions was not used, because the binary does not say where the Go code starts."
)

// Lookup is like object.Table.Answer with the Go functions as its debug information. A line in
// inlined code is that of the inlined function, but the name is that of the function around it.
func (b *Binary) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	functions, shift, problem := b.readTable()
	if problem != "" {
		answer, err := b.Symbols.Answer(ctx, addresses, nil)
		answer.Problems = []string{problem}
		return answer, err
	}
	locations := make([]model.Location, len(addresses))
	for i, address := range addresses {
		if err := ctx.Err(); err != nil {
			return object.Answer{}, err
		}
		file, line, function := functions.PCToLine(address - shift)
		if function == nil || function.Name == "" {
			continue
		}
		call := model.Call{Name: function.Name, RawName: function.Name}
		if line > 0 {
			call.File = file
			call.Line = int32(line)
		}
		locations[i] = model.Location{
			HasFunc: true, FuncStart: function.Entry + shift, FuncSize: function.End - function.Entry,
			Calls: []model.Call{call},
		}
	}
	answer, err := b.Symbols.Answer(ctx, addresses, locations)
	answer.Symbols = max(answer.Symbols, len(functions.Funcs))
	return answer, err
}

// readTable returns the functions and what to add to their addresses to make them relative,
// or else a sentence that says why it cannot.
func (b *Binary) readTable() (functions *gosym.Table, shift uint64, problem string) {
	b.Sections = b.Sections[:min(len(b.Sections), maxSections)]
	found, ok := b.findTable()
	if !ok {
		return nil, 0, damagedTable
	}
	functions, err := gosym.NewTable(nil, gosym.NewLineTable(found.data, 0))
	if err != nil || len(functions.Funcs) == 0 {
		return nil, 0, damagedTable
	}
	if found.holdsAddresses {
		return functions, -b.Base, ""
	}
	shift, ok = b.codeStart(found, functions)
	if !ok {
		return nil, 0, unknownStart
	}
	return functions, shift, ""
}
