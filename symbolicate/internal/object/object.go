// Package object says what every format of binary and symbol file offers.
//
// Each format's package has two functions:
//
//	// Identify reads headers only, and returns one Info for each slice.
//	func Identify(r io.ReaderAt, size int64) ([]object.Info, error)
//	func Open(source object.Source) (object.File, error)
//
// Every address here is relative to the image's base unless it says otherwise.
package object

import (
	"context"
	"fmt"
	"iter"

	"tokay/internal/model/unwind"
	"tokay/model"
)

// Format is a kind of file, spelled for the user.
type Format string

// The formats.
const (
	ELF      Format = "ELF"
	MachO    Format = "Mach-O"
	PE       Format = "PE"
	PDB      Format = "PDB"
	Breakpad Format = "Breakpad"
	JITDump  Format = "jitdump"
	PerfMap  Format = "perf map"
	Kallsyms Format = "kallsyms"
	// DyldCache is a dyld shared cache as a whole. Each library in it is a MachO.
	DyldCache Format = "dyld shared cache"
)

// Detail ranks what a file can tell, poorest first.
type Detail uint8

// The levels of detail.
const (
	NoSymbols   Detail = iota // at most where functions start
	Exports                   // .dynsym, an export table, or public symbols
	SymbolTable               // internal functions too
	DebugInfo                 // lines and inlined calls too
)

// Info identifies one slice of a file.
type Info struct {
	Format Format
	Slice  int    // position in a fat Mach-O, else 0
	Arch   string // "x86", "x86_64", "x86_64h", "arm", "arm64", "arm64e" and so on
	ID     string // Breakpad ID in upper case; empty if the file has none
	CodeID string
	Name   string // what the file calls its module, if it says
	Detail Detail
	// HasCode tells a binary from a file that only describes one.
	HasCode bool
	// DebugFile is the separate debug file that a binary names: a .gnu_debuglink, with
	// the checksum of its target, or a PDB's path.
	DebugFile string
	DebugCRC  uint32
}

// Source is a file to open.
type Source struct {
	Path string
	// Data is usually mapped. It is valid until the File is dropped, so results must not
	// point into it, and reading it can fault, so goroutines read it under Guard.
	Data []byte
	// Stamp changes whenever the file does. It is empty if that cannot be told.
	Stamp  string
	Slice  int
	Finder Finder // may be nil
	// Member names one library if several share the file, as in a dyld shared cache.
	Member string
	// Beside loads a file from the same folder. It is set if Member is.
	Beside func(name string) ([]byte, error)
	// Origin, unless empty, is the symbol from which addresses count, in place of the start of the library.
	// Only the kernel has one. A reader that cannot place it must fail with UnknownOrigin.
	Origin string
}

// UnknownOrigin is the error for a file that lacks the symbol which is its Source's Origin.
func UnknownOrigin(origin string) error {
	return fmt.Errorf("it does not say where %s lies, from which the recorded addresses count", origin)
}

// Finder supplies the files that a symbol file refers to: dwz supplements, split DWARF,
// and the objects of a debug map. It is safe for concurrent use.
type Finder interface {
	// Find yields candidates, likeliest first; the caller checks that one fits. The path
	// is as recorded: relative to the referring file's folder unless absolute, and searched
	// for by its last part if it has moved. The build ID, in lower-case hex, may be empty.
	Find(path, buildID string) iter.Seq[Source]
}

// File is one open slice.
type File interface {
	Info() Info
	// Lookup returns one Location for each address. The addresses ascend and differ.
	// It reads only the parts of the file that they need.
	Lookup(ctx context.Context, addresses []uint64) (Answer, error)
}

// Answer is the outcome of a Lookup.
type Answer struct {
	Locations []model.Location
	Symbols   int // how many symbols the file holds
	// Problems are sentences on what cost names or detail without making the file
	// useless, such as a .dwo file that was not found.
	Problems []string
	// Notes holds more about some of the Locations, by their addresses.
	Notes map[uint64]Note
}

// Note is what a reader knows of a Location beyond what the Location can hold.
type Note struct {
	// EndIsGuessed means that the name is only that of the last symbol before the address.
	// The address may lie in another function, of which the file knows nothing.
	EndIsGuessed bool
	// InlinedName is the name that inlined copies of the enclosing function have. It is set if the
	// symbol table named the function better than the debug information, from which they are named.
	InlinedName string
}

// SetNote attaches a note to the Location at an index.
func (a *Answer) SetNote(index int, note Note) {
	if a.Notes == nil {
		a.Notes = map[uint64]Note{}
	}
	a.Notes[a.Locations[index].Address] = note
}

// Image is a File that knows the binary's layout: ELF, Mach-O and PE, debug files included.
type Image interface {
	File
	// Base is the link-time address of relative address 0.
	Base() uint64
	// Segments lists the executable parts. FileOffset is reliable only if Info().HasCode.
	Segments() []Segment
	// Code returns the bytes from an address to at most size bytes further or to the end of
	// its Segment, or nothing if the file has no code there. They point into Source.Data.
	Code(address, size uint64) []byte
	// Unwind measures the unwind tables.
	Unwind() Unwind
	// StartsThread reports whether an address lies in a function that has no caller: the
	// one at the file's entry address, or one whose unwind data says so.
	StartsThread(address uint64) bool
}

// Unwindable is an Image whose unwind tables Tokay can follow: ELF. It is safe for concurrent use.
type Unwindable interface {
	Image
	// RowAt returns the unwind rules at an address, or nil if no table covers it.
	RowAt(address uint64) *unwind.Row
	// BeginsFunction reports whether .eh_frame, which stripping leaves, has a function that starts at an address.
	BeginsFunction(address uint64) bool
	// FunctionStart returns the start of the function around an address, if a symbol tells.
	FunctionStart(address uint64) (start uint64, known bool)
}

// Segment is a range of executable code.
type Segment struct{ Address, Size, FileOffset uint64 }

// Unwind is how many bytes of code there are, and how many each table covers.
type Unwind struct{ Text, EHFrame, DebugFrame, ExIdx, PData, Compact uint64 }
