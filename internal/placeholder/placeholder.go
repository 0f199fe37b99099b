// Package placeholder recognises what other tools write where they have no name for a function.
//
// Showing such a text as a name would merge unrelated functions and hide that symbols are missing.
// The package imports nothing of Tokay's.
package placeholder

import (
	"strconv"
	"strings"
)

// Is reports whether a name only stands in for that of the function at a relative address.
func Is(name string, start uint64) bool {
	if name == "" {
		return true
	}
	switch name[0] {
	case '<':
		return inAngleBrackets(name)
	case '?':
		return name == "??" || name == "???"
	case '[', '(':
		return name == "[unknown]" || name == "(unknown)"
	case '_':
		// LLDB numbers the functions that it knows only from their starts.
		return strings.HasPrefix(name, "__") && strings.HasPrefix(strings.TrimLeft(name, "_"), "lldb_unnamed_")
	case 'f', 'F', 's', '0':
		return spellsAddress(name, start)
	}
	return false
}

// IsSection reports whether a name is the mark that dump_syms puts at the start of a section.
// It is a placeholder that does not even tell where a function starts.
func IsSection(name string) bool {
	return strings.HasPrefix(name, "<.") && strings.Contains(name, " section in ")
}

// inAngleBrackets must leave alone real names, such as Rust's "<Mesh as Draw>::draw".
func inAngleBrackets(name string) bool {
	switch name {
	case "<name omitted>", "<unknown>", "<unknown function>", "<unnamed>", "<no name>", "<invalid>", "<redacted>":
		return true
	}
	return strings.HasSuffix(name, ">") && (strings.HasPrefix(name, "<unknown in ") || IsSection(name))
}

// addressPrefixes are what samply, Ghidra, IDA, radare2 and debuggers put before an address.
var addressPrefixes = []string{"fun_", "FUN_", "sub_", "fcn.", "0x"}

// spellsAddress requires the digits to be the function's own address, since "fun_add" is a real name.
// Disassemblers add the image's base, which is a multiple of 64 KB or, in small programs, of a page.
func spellsAddress(name string, start uint64) bool {
	const pageSize, fewestDigitsWithBase = 0x1000, 5
	for _, prefix := range addressPrefixes {
		digits, found := strings.CutPrefix(name, prefix)
		if !found {
			continue
		}
		address, err := strconv.ParseUint(digits, 16, 64)
		if err != nil {
			return false
		}
		includesBase := len(digits) >= fewestDigitsWithBase && address > start && (address-start)%pageSize == 0
		return address == start || includesBase
	}
	return false
}
