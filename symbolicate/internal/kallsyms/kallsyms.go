// Package kallsyms reads Linux's list of its own symbols: /proc/kallsyms, a copy of it, or a System.map.
//
// Each line is "ADDRESS TYPE NAME" as nm(1) prints it, and then "[MODULE]" if the symbol is a module's.
// The kernel moves with each boot, so addresses count from the start of the kernel's or the module's code.
// The list holds no build ID. It reads only the bytes that it is given.
package kallsyms

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"

	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// KernelName is what perf and samply call the kernel among a recording's libraries.
const KernelName = "[kernel.kallsyms]"

// maxSize is ten times the list of a large kernel with its modules.
const maxSize = 256 << 20

var (
	errNotAList = errors.New("it is not a list of kernel symbols")
	errTooLarge = errors.New("the list of kernel symbols is larger than 256 MB")
	errNoKernel = errors.New("the list has no symbols that say where the kernel's code starts and ends")
	// ErrHidden means that the kernel wrote zeros for the addresses.
	ErrHidden = errors.New("its addresses are all zero, because the kernel hides them from the user who read it")
	// ErrNoModule means that a sound list has no code of some module.
	ErrNoModule = errors.New("the list of kernel symbols has no such module")
)

// entry is one line. Its texts point into the list.
type entry struct {
	address uint64
	kind    byte
	name    le.Bytes
	module  le.Bytes // in brackets; empty for the kernel itself
}

func parseEntry(line []byte) (entry, bool) {
	digits, rest, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	if len(digits) != 8 && len(digits) != 16 || len(rest) < 3 || rest[1] != ' ' {
		return entry{}, false
	}
	address, err := strconv.ParseUint(string(digits), 16, 64)
	// The kernel puts a tab before the module, which an editor or a terminal may have turned into spaces.
	name, _, _ := bytes.Cut(rest[2:], []byte("["))
	e := entry{address: address, kind: rest[0], name: bytes.TrimSpace(name), module: rest[2+len(name):]}
	return e, err == nil && len(e.name) > 0 && bytes.IndexByte(e.name, ' ') < 0
}

func withoutByteOrderMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

// Sniff reports whether a file starts with several entries. A single one could be a line of a perf map.
func Sniff(head []byte) bool {
	const linesNeeded = 4
	count := 0
	for line := range bytes.Lines(withoutByteOrderMark(head)) {
		_, isEntry := parseEntry(line)
		count++
		if !isEntry || count == linesNeeded {
			return isEntry
		}
	}
	return false
}

var kernelInfo = object.Info{Format: object.Kallsyms, Name: KernelName, Detail: object.SymbolTable}

// Identify reads the first lines, and describes the list as the kernel's.
func Identify(r io.ReaderAt, _ int64) ([]object.Info, error) {
	const headSize = 4096
	head, err := le.ReadAt(r, 0, headSize)
	if err != nil {
		return nil, err
	}
	if !Sniff(head) {
		return nil, errNotAList
	}
	return []object.Info{kernelInfo}, nil
}

// File is the symbols of the kernel or of one module.
type File struct {
	// Start is the address at which the code lay when the list was made.
	Start uint64
	// Ends holds the addresses at which the kernel's code and its data ended. It is empty for a module.
	Ends []uint64

	info  object.Info
	table *object.Table
}

// Open reads the symbols of the module that Source.Member names, as in "[ext4]", or else of the kernel.
// The result is a *File.
func Open(source object.Source) (object.File, error) {
	if len(source.Data) > maxSize {
		return nil, errTooLarge
	}
	var entries []entry
	isHidden := true
	for line := range bytes.Lines(withoutByteOrderMark(source.Data)) {
		e, isEntry := parseEntry(line)
		if isEntry && string(e.module) == source.Member {
			entries = append(entries, e)
			isHidden = isHidden && e.address == 0
		}
	}
	switch {
	case isHidden && len(entries) > 0:
		return nil, ErrHidden
	case source.Member != "":
		return readModule(entries, source.Member)
	}
	return readKernel(entries, source.Origin)
}

// Info implements object.File.
func (f *File) Info() object.Info { return f.info }

// Lookup implements object.File.
func (f *File) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	return f.table.Answer(ctx, addresses, nil)
}
