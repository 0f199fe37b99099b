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
	word, _, _ := strings.Cut(described.Name, "<")
	return strings.Contains(symbol.Name, strings.TrimSpace(word))
}
