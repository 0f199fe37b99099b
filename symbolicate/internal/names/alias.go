package names

import (
	"math"
	"strings"

	"tokay/model"
)

// Hidden reports whether a symbol is the alias by which the GNU C library calls one of its own
// functions. It appears in no source code.
func Hidden(raw string) bool { return strings.HasPrefix(raw, "__GI_") }

// Obscurity ranks the aliases of one function: lowest is the name that its callers
// write, as "malloc" is beside "__libc_malloc" and "__GI___libc_malloc".
func Obscurity(raw string) int {
	if Hidden(raw) {
		return math.MaxInt
	}
	return len(raw) - len(strings.TrimLeft(raw, "_"))
}

// Improves reports whether a function's symbol names it better than debug information did
// with a name that is not mangled.
func Improves(symbol, described model.Call) bool {
	if described.Name == "" {
		return true
	}
	if !Mangled(symbol.RawName) {
		// The C library's own spelling of a public function is that name behind a prefix.
		return strings.HasPrefix(described.Name, "_") && strings.HasSuffix(described.Name, "_"+symbol.Name)
	}
	// Local C++ functions may have only a short name, such as "operator()". A symbol that
	// does not contain it is that of another function with the same code.
	short := described.Name
	if strings.HasSuffix(short, "::"+described.RawName) {
		short = described.RawName
	}
	word, _, _ := strings.Cut(short, "<")
	return strings.Contains(symbol.Name, strings.TrimSpace(word))
}

// MayRepeat reports whether two symbols of this name would be two functions. They would not in
// Rust, whose symbols are unique in a program, nor if they are stubs that jump to one function.
func MayRepeat(raw string) bool {
	if DisplaysAlike(raw) {
		return true
	}
	_, isRust := legacyRustPath(Stem(raw))
	return !isRust && !strings.HasPrefix(raw, "_R") && !strings.HasSuffix(raw, "@plt")
}

// DisplaysAlike reports whether Display leaves out what tells a symbol from those of other
// functions: the types of D's overloads, or the hash of a Rust closure.
func DisplaysAlike(raw string) bool {
	return isD(raw) || strings.Contains(raw, "$u7b$$u7b$closure$u7d$$u7d$17h")
}
