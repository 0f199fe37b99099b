package model

import (
	"slices"
	"strconv"
)

// Symbols is the layer of names over a Profile, indexed by LibID. A nil entry, or a
// nil Symbols, leaves the library as the profile saved it.
type Symbols []*LibNames

// With returns a copy in which one library's names are replaced.
func (s Symbols) With(lib LibID, names *LibNames) Symbols {
	next := slices.Clone(s)
	if missing := int(lib) + 1 - len(next); missing > 0 {
		next = append(next, make(Symbols, missing)...)
	}
	next[lib] = names
	return next
}

// Of returns the names in force for a library, or nil if it has none.
func (s Symbols) Of(p *Profile, lib LibID) *LibNames {
	if int(lib) < len(s) && s[lib] != nil {
		return s[lib]
	}
	return p.Libs[lib].Saved
}

// Locate returns what is known of one of a library's addresses.
func (s Symbols) Locate(p *Profile, lib LibID, address int32) Location {
	if names := s.Of(p, lib); names != nil {
		return names.Locations[address]
	}
	return Location{Address: p.Libs[lib].Addresses[address].Guess()}
}

// LibNames are the names of one library's addresses.
type LibNames struct {
	Locations []Location // one for each of Lib.Addresses
	// Settled is set if the addresses are known to be relative, and not a guess.
	Settled bool
	// ForcedFile names the file that gave the names, if the user chose it against its ID.
	ForcedFile string
	// Bias is the user's offset, which the Locations' addresses already include.
	Bias int64
}

// Location is what a symbol file knows about one address.
type Location struct {
	Address uint64 // relative to the library's base, and inside the call for a return address

	// The enclosing function, if HasFunc. It can be known without a name. Size is 0 if unknown.
	HasFunc             bool
	FuncStart, FuncSize uint64

	// Calls is the enclosing function and then each inlined call; empty if there is no name.
	Calls []Call
}

// Call is one level of a Location. File and Line are the position inside that function.
type Call struct {
	Name    string // demangled, without clone suffixes
	RawName string // as the symbol file spells it
	File    string
	Line    int32
	// Defined is where the function is defined. It is the same for every copy of the function,
	// inlined or not, and it tells apart functions that share a name.
	Defined Definition
}

// Definition is as much as a symbol file knows of where a function is defined. Any part may be
// empty, and the zero value means that nothing is known.
type Definition struct {
	File string
	Line int32
	// Column is set only for a lambda, since several can share a name and a line.
	Column int32
	// Start is the function's relative address. It is set only if there is no debug information
	// and other functions of the library may have the same name.
	Start uint64
}

// Placeholder stands in for the name of a Location that has none.
func (l *Location) Placeholder() string {
	if l.HasFunc {
		return "fun_" + strconv.FormatUint(l.FuncStart, 16)
	}
	return "0x" + strconv.FormatUint(l.Address, 16)
}
